/* Definitions: each is a record that names only earlier ones. */
#include "app/worker/llvm/step/coding.h"

#include <llvm/IR/ConstantRangeList.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Operator.h>

namespace lts {

LtsLlvmKnows knows;

namespace {

constexpr unsigned max_depth = 500;
constexpr size_t max_things = 1 << 20;

enum Record : uint8_t {
  TYPE,
  ATTRIBUTE_SET,
  ATTRIBUTE_LIST,
  GLOBAL,
  CONSTANT,
  ASSEMBLY,
  METADATA_AS_VALUE,
  STRING,
  CONSTANT_AS_METADATA,
  TUPLE,
  DISTINCT_TUPLE,
  DISTINCT_OPERANDS, /* They come later, since they may name their tuple. */
  DEBUG_NODE,
};

bool is_known_as(LtsLlvmNamed what, StringRef name, StringRef value = {}) {
  return knows(what, {name.data(), name.size()}, {value.data(), value.size()});
}

void put_range(Output &out, const ConstantRange &range) {
  out.put_integer(range.getLower());
  out.put_integer(range.getUpper());
}

ConstantRange get_range(Input &in) {
  APInt lower = in.get_integer();
  return {lower, in.get_integer()};
}

template <typename Range> SmallVector<unsigned, 16> define_all(Table &table, const Range &range) {
  SmallVector<unsigned, 16> numbers;
  for (const auto &thing : range)
    numbers.push_back(table.define(thing));
  return numbers;
}

} // namespace

unsigned Table::add(const void *thing) {
  things.push_back(thing);
  return numbers[thing] = things.size() - 1;
}

/* `write` may add the thing itself, to let its parts name it. */
template <typename Thing, typename Write> unsigned Table::define_once(Thing *thing, Write write) {
  if (!thing)
    return 0;
  if (unsigned number = numbers.lookup(thing))
    return number;
  require(depth < max_depth && things.size() < max_things);
  if (!is_known)
    return 0;
  depth++;
  unsigned number = write();
  depth--;
  return number ? number : add(thing);
}

template <typename Thing> SmallVector<Thing *> Table::get_all(Input &in) {
  SmallVector<Thing *> all(in.get());
  for (Thing *&thing : all)
    thing = get<Thing>(in);
  return all;
}

unsigned Table::define_line(unsigned line) {
  require(!line || !is_result || lines.count(line));
  return line ? lines.try_emplace(line, lines.size() + 1).first->second : 0;
}

uint64_t Table::define_atom(uint64_t group) {
  if (group == 0)
    return 0;
  if (is_result && group >= first_new_atom)
    return 2 * (group - first_new_atom) + 1;
  require(!is_result || atoms.count(group));
  return uint64_t{2} * atoms.try_emplace(group, atoms.size() + 1).first->second;
}

void Table::write_type(Type *type) {
  auto parts = define_all(*this, type->subtypes());
  uint64_t detail = 0;
  if (auto *structure = dyn_cast<StructType>(type)) {
    require(structure->isLiteral() || !is_result);
    detail = structure->isPacked() + 2 * structure->isOpaque() + 4 * !structure->isLiteral();
  } else if (isa<ArrayType>(type)) {
    detail = type->getArrayNumElements();
  } else if (auto *vector = dyn_cast<FixedVectorType>(type)) {
    detail = vector->getNumElements();
  } else {
    /* An integer's width, a pointer's address space, or whether a function is variadic. */
    detail = type->getSubclassData();
    require(!isa<ScalableVectorType, TargetExtType>(type) && !type->isX86_AMXTy());
  }
  definitions.put(TYPE, type->getTypeID(), detail);
  definitions.put_list(parts);
}

Type *Table::make_type(Input &in) {
  auto kind = in.get<Type::TypeID>();
  auto detail = in.get<uint64_t>();
  auto parts = get_all<Type>(in);
  switch (kind) {
  case Type::StructTyID:
    return StructType::get(context, parts, detail);
  case Type::ArrayTyID:
    return ArrayType::get(parts[0], detail);
  case Type::FixedVectorTyID:
    return FixedVectorType::get(parts[0], detail);
  case Type::IntegerTyID:
    return IntegerType::get(context, detail);
  case Type::PointerTyID:
    return PointerType::get(context, detail);
  case Type::FunctionTyID:
    return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), detail);
  default:
    return Type::getPrimitiveType(context, kind);
  }
}

unsigned Table::define(Type *type) {
  return define_once(type, [&] { return write_type(type), 0; });
}

void Table::write_attribute(Attribute attribute) {
  if (attribute.isStringAttribute()) {
    require(
        is_known_as(LTS_LLVM_ATTRIBUTE, attribute.getKindAsString(), attribute.getValueAsString()));
    definitions.put(Attribute::None);
    definitions.put_text(attribute.getKindAsString());
    definitions.put_text(attribute.getValueAsString());
    return;
  }
  Attribute::AttrKind kind = attribute.getKindAsEnum();
  definitions.put(kind);
  if (Attribute::isIntAttrKind(kind)) {
    definitions.put(attribute.getValueAsInt());
  } else if (Attribute::isTypeAttrKind(kind)) {
    definitions.put(numbers.lookup(attribute.getValueAsType()));
  } else if (Attribute::isConstantRangeAttrKind(kind)) {
    put_range(definitions, attribute.getValueAsConstantRange());
  } else if (Attribute::isConstantRangeListAttrKind(kind)) {
    definitions.put(attribute.getValueAsConstantRangeList().size());
    for (const ConstantRange &range : attribute.getValueAsConstantRangeList())
      put_range(definitions, range);
  } else {
    require(Attribute::isEnumAttrKind(kind));
  }
}

Attribute Table::make_attribute(Input &in) {
  auto kind = in.get<Attribute::AttrKind>();
  if (kind == Attribute::None) {
    StringRef name = in.get_text();
    return Attribute::get(context, name, in.get_text());
  }
  if (Attribute::isTypeAttrKind(kind))
    return Attribute::get(context, kind, get<Type>(in));
  if (Attribute::isConstantRangeAttrKind(kind))
    return Attribute::get(context, kind, get_range(in));
  if (!Attribute::isConstantRangeListAttrKind(kind))
    return Attribute::get(context, kind, Attribute::isIntAttrKind(kind) ? in.get<uint64_t>() : 0);
  SmallVector<ConstantRange> ranges;
  for (unsigned n = in.get(); n > 0; n--)
    ranges.push_back(get_range(in));
  return Attribute::get(context, kind, ranges);
}

unsigned Table::define(AttributeSet set) {
  return define_once(set.SetNode, [&] {
    for (Attribute attribute : set)
      if (attribute.isTypeAttribute())
        define(attribute.getValueAsType());
    definitions.put(ATTRIBUTE_SET, set.getNumAttributes());
    for (Attribute attribute : set)
      write_attribute(attribute);
    return 0;
  });
}

unsigned Table::define(AttributeList list) {
  return define_once(list.pImpl, [&] {
    auto sets = define_all(*this, list);
    definitions.put(ATTRIBUTE_LIST);
    definitions.put_list(sets);
    return 0;
  });
}

void Table::write_constant(const Constant *constant) {
  unsigned type = define(constant->getType());
  auto parts = define_all(*this, constant->operand_values());
  const auto *address = dyn_cast<GEPOperator>(constant);
  unsigned source = address ? define(address->getSourceElementType()) : 0;
  definitions.put(CONSTANT, constant->getValueID(), type);
  definitions.put_list(parts);
  if (const auto *integer = dyn_cast<ConstantInt>(constant)) {
    require(integer->getType()->isIntegerTy());
    definitions.put_integer(integer->getValue());
  } else if (const auto *real = dyn_cast<ConstantFP>(constant)) {
    require(real->getType()->isFloatingPointTy());
    definitions.put_integer(real->getValue().bitcastToAPInt());
  } else if (const auto *data = dyn_cast<ConstantDataSequential>(constant)) {
    definitions.put_text(data->getRawDataValues());
  } else if (const auto *expression = dyn_cast<ConstantExpr>(constant)) {
    require(address || expression->isCast() || Instruction::isBinaryOp(expression->getOpcode()));
    auto range = address ? address->getInRange() : std::nullopt;
    definitions.put(expression->getOpcode(), expression->getRawSubclassOptionalData(), source,
                    range.has_value());
    if (range)
      put_range(definitions, *range);
  } else {
    require(
        isa<ConstantAggregate, ConstantAggregateZero, ConstantPointerNull, UndefValue>(constant));
  }
}

Value *Table::make_constant(Input &in) {
  unsigned kind = in.get();
  Type *type = get<Type>(in);
  auto parts = get_all<Constant>(in);
  switch (kind) {
  case Value::ConstantIntVal:
    return ConstantInt::get(context, in.get_integer());
  case Value::ConstantFPVal:
    return ConstantFP::get(context, APFloat(type->getFltSemantics(), in.get_integer()));
  case Value::ConstantDataArrayVal:
  case Value::ConstantDataVectorVal:
    return ConstantDataSequential::getImpl(in.get_text(), type);
  case Value::ConstantArrayVal:
    return ConstantArray::get(cast<ArrayType>(type), parts);
  case Value::ConstantStructVal:
    return ConstantStruct::get(cast<StructType>(type), parts);
  case Value::ConstantVectorVal:
    return ConstantVector::get(parts);
  case Value::UndefValueVal:
    return UndefValue::get(type);
  case Value::PoisonValueVal:
    return PoisonValue::get(type);
  case Value::ConstantExprVal:
    break;
  default:
    return Constant::getNullValue(type);
  }
  unsigned opcode = in.get();
  unsigned flags = in.get();
  Type *source = get<Type>(in);
  auto range = in.get() ? std::optional(get_range(in)) : std::nullopt;
  if (source)
    return ConstantExpr::getGetElementPtr(source, parts[0], ArrayRef(parts).drop_front(),
                                          GEPNoWrapFlags::fromRaw(flags), range);
  return parts.size() == 1 ? ConstantExpr::getCast(opcode, parts[0], type)
                           : ConstantExpr::get(opcode, parts[0], parts[1], flags);
}

unsigned Table::define(const Value *outside) {
  return define_once(outside, [&] {
    if (const auto *global = dyn_cast<GlobalValue>(outside)) {
      globals.push_back(const_cast<GlobalValue *>(global));
      definitions.put(GLOBAL);
    } else if (const auto *constant = dyn_cast<Constant>(outside)) {
      write_constant(constant);
    } else if (const auto *assembly = dyn_cast<InlineAsm>(outside)) {
      require(!is_result);
      definitions.put(ASSEMBLY, define(assembly->getFunctionType()), assembly->hasSideEffects(),
                      assembly->isAlignStack(), assembly->getDialect(), assembly->canThrow());
      definitions.put_text(assembly->getAsmString());
      definitions.put_text(assembly->getConstraintString());
    } else {
      const auto *wrapper = dyn_cast<MetadataAsValue>(outside);
      require(wrapper);
      definitions.put(METADATA_AS_VALUE, wrapper ? define(wrapper->getMetadata()) : 0);
    }
    return 0;
  });
}

/* Scopes, variables and files belong to the module, so a result can only name the input's. Of
 * those we write what function passes and the code generator read, which is never a name. */
void Table::write_debug_node(const MDNode *node) {
  SmallVector<uint64_t, 8> facts;
  auto note = [&](auto... more) { (facts.push_back(static_cast<uint64_t>(more)), ...); };
  if (const auto *place = dyn_cast<DILocation>(node)) {
    for (const Metadata *part : {place->getRawScope(), place->getRawInlinedAt()})
      note(define(part));
    note(define_line(place->getLine()), place->getColumn(), place->isImplicitCode());
    note(define_atom(place->getAtomGroup()), place->getAtomRank());
  } else if (const auto *expression = dyn_cast<DIExpression>(node)) {
    facts.assign(expression->elements_begin(), expression->elements_end());
  } else if (const auto *stretch = dyn_cast<DILexicalBlockFile>(node)) {
    for (const Metadata *part : {stretch->getRawScope(), stretch->getRawFile()})
      note(define(part));
    note(stretch->getDiscriminator());
    require(!is_result || !node->isDistinct());
  } else if (is_result || isa<DIAssignID>(node)) {
    require(isa<DIAssignID>(node));
  } else if (const auto *block = dyn_cast<DILexicalBlock>(node)) {
    for (const Metadata *part : {block->getRawScope(), block->getRawFile()})
      note(define(part));
    note(define_line(block->getLine()), block->getColumn());
  } else if (const auto *program = dyn_cast<DISubprogram>(node)) {
    for (const Metadata *part : {program->getRawUnit(), program->getRawFile()})
      note(define(part));
    for (unsigned line : {program->getLine(), program->getScopeLine()})
      note(define_line(line));
    note(program->getFlags(), program->getSPFlags(), program->getKeyInstructionsEnabled());
  } else if (const auto *unit = dyn_cast<DICompileUnit>(node)) {
    note(unit->getEmissionKind(), unit->getDebugInfoForProfiling(), unit->isOptimized());
  } else if (const auto *variable = dyn_cast<DILocalVariable>(node)) {
    auto signedness = variable->getSignedness();
    note(define(variable->getRawScope()), variable->getArg(), variable->getFlags(),
         variable->getSizeInBits().value_or(0), signedness ? static_cast<int>(*signedness) + 1 : 0);
  } else if (const auto *label = dyn_cast<DILabel>(node)) {
    note(define(label->getRawScope()));
  } else if (const auto *file = dyn_cast<DIFile>(node)) {
    files.push_back(file);
  } else {
    require(isa<DIType>(node));
  }
  definitions.put(DEBUG_NODE, node->getMetadataID(), node->isDistinct());
  definitions.put_list(facts);
}

Metadata *Table::make_debug_node(Input &in) {
  unsigned kind = in.get();
  auto storage = in.get() ? Metadata::Distinct : Metadata::Uniqued;
  if (kind == Metadata::DIExpressionKind)
    return DIExpression::get(context, in.get_list<uint64_t>());
  if (in.get() == 0)
    return DIAssignID::getDistinct(context);
  auto *scope = get<Metadata>(in);
  auto *second = get<Metadata>(in);
  if (kind == Metadata::DILexicalBlockFileKind)
    return DILexicalBlockFile::get(context, scope, second, in.get());
  unsigned line = in.get();
  unsigned column = in.get();
  bool is_implicit = in.get();
  auto atom = in.get<uint64_t>();
  uint64_t group = atom % 2 ? first_new_atom + atom / 2
                   : atom   ? atoms.begin()[static_cast<ptrdiff_t>(atom / 2 - 1)].first
                            : 0;
  return DILocation::getImpl(context, line ? lines.begin()[line - 1].first : 0, column, scope,
                             second, is_implicit, group, in.get<uint8_t>(), storage);
}

unsigned Table::define(const Metadata *metadata) {
  return define_once(metadata, [&] {
    unsigned number = 0;
    if (const auto *string = dyn_cast<MDString>(metadata)) {
      definitions.put(STRING);
      definitions.put_text(string->getString());
    } else if (const auto *constant = dyn_cast<ConstantAsMetadata>(metadata)) {
      definitions.put(CONSTANT_AS_METADATA, define(constant->getValue()));
    } else if (const auto *tuple = dyn_cast<MDTuple>(metadata)) {
      if (tuple->isDistinct()) {
        definitions.put(DISTINCT_TUPLE, tuple->getNumOperands());
        number = add(tuple);
      }
      SmallVector<unsigned, 16> parts;
      for (const Metadata *part : tuple->operands())
        parts.push_back(define(part));
      number ? definitions.put(DISTINCT_OPERANDS, number) : definitions.put(TUPLE);
      definitions.put_list(parts);
    } else if (const auto *node = dyn_cast<MDNode>(metadata)) {
      write_debug_node(node);
    } else {
      require(false);
    }
    return number;
  });
}

void Table::make(Input in, const LLVMValueRef *more_globals) {
  while (!in.is_empty()) {
    const void *thing = nullptr;
    switch (in.get<Record>()) {
    case TYPE:
      thing = make_type(in);
      break;
    case ATTRIBUTE_SET: {
      SmallVector<Attribute, 16> attributes(in.get());
      for (Attribute &attribute : attributes)
        attribute = make_attribute(in);
      thing = AttributeSet::get(context, attributes).SetNode;
      break;
    }
    case ATTRIBUTE_LIST: {
      SmallVector<AttributeSet, 8> sets(in.get());
      for (AttributeSet &set : sets)
        set = get_set(in);
      thing = AttributeList::getImpl(context, sets).pImpl;
      break;
    }
    case GLOBAL:
      thing = unwrap(*more_globals++);
      break;
    case CONSTANT:
      thing = make_constant(in);
      break;
    case METADATA_AS_VALUE:
      thing = MetadataAsValue::get(context, get<Metadata>(in));
      break;
    case STRING:
      thing = MDString::get(context, in.get_text());
      break;
    case CONSTANT_AS_METADATA:
      thing = static_cast<Metadata *>(ConstantAsMetadata::get(get<Constant>(in)));
      break;
    case TUPLE:
      thing = MDTuple::get(context, get_all<Metadata>(in));
      break;
    case DISTINCT_TUPLE:
      thing = MDTuple::getDistinct(context, SmallVector<Metadata *>(in.get()));
      break;
    case DISTINCT_OPERANDS: {
      auto *tuple = get<MDTuple>(in);
      for (auto [position, part] : enumerate(get_all<Metadata>(in)))
        tuple->replaceOperandWith(position, part);
      continue;
    }
    case DEBUG_NODE:
      thing = make_debug_node(in);
      break;
    case ASSEMBLY:
      llvm_unreachable("no result defines assembly");
    }
    things.push_back(thing);
  }
}

/* A kind's number is the context's own, so its name is defined as a string. */
void Table::put_attachments(Output &out, ArrayRef<std::pair<unsigned, MDNode *>> attachments) {
  static const LLVMContext *named;
  static SmallVector<const MDString *> kinds; /* Null if it is not known. */
  out.put(attachments.size());
  for (auto [kind, node] : attachments) {
    if (named != &context || kind >= kinds.size()) {
      SmallVector<StringRef> names;
      context.getMDKindNames(names);
      named = &context;
      kinds = map_to_vector(names, [&](StringRef name) -> const MDString * {
        return is_known_as(LTS_LLVM_METADATA_KIND, name) ? MDString::get(context, name) : nullptr;
      });
    }
    require(kinds[kind]);
    bool is_fixed = kind <= LLVMContext::MD_implicit_ref;
    out.put(is_fixed ? 2 * kind : 2 * define(kinds[kind]) + 1);
    out.put(define(node));
  }
}

void Table::get_attachments(Input &in, function_ref<void(unsigned, MDNode *)> attach) {
  for (unsigned n = in.get(); n > 0; n--) {
    unsigned kind = in.get();
    attach(kind % 2
               ? context.getMDKindID(static_cast<const MDString *>(things[kind / 2])->getString())
               : kind / 2,
           get<MDNode>(in));
  }
}

/* lts_llvm_declare() reads the first five. The body has the attributes and metadata of its own
 * function. */
void Table::put_global(Output &out, const GlobalValue &global, bool is_own) {
  const auto *function = dyn_cast<Function>(&global);
  out.put(define(global.getValueType()));
  out.put(function && !is_own ? define(function->getAttributes()) : 0);
  out.put(function ? function->getCallingConv() : 0, global.isDSOLocal(), global.getUnnamedAddr());
  out.put(global.getValueID(), global.getAddressSpace(), global.getLinkage(),
          global.getVisibility(), global.getDLLStorageClass(), global.getThreadLocalMode(),
          global.isDeclaration(), global.hasComdat());
  require(!global.hasPartition() && !global.hasSanitizerMetadata() && !isa<GlobalIFunc>(global) &&
          !(function && function->hasGC()));
  if (const auto *variable = dyn_cast<GlobalVariable>(&global))
    out.put(variable->isConstant(), variable->isExternallyInitialized(),
            variable->getCodeModelRaw(), define(variable->getAttributes()));
  const auto *object = dyn_cast<GlobalObject>(&global);
  if (!object)
    return;
  out.put(encode(object->getAlign()));
  out.put_text(object->getSection());
  SmallVector<std::pair<unsigned, MDNode *>, 4> attachments;
  if (!is_own)
    object->getAllMetadata(attachments);
  erase_if(attachments, [](auto attachment) { return attachment.first == LLVMContext::MD_dbg; });
  put_attachments(out, attachments);
}

} // namespace lts
