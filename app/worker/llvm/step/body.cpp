/* A body: first the shape of each instruction, then what each names, so that nothing is named
 * before it exists. An instruction's flags, predicate, alignment, ordering and calling convention
 * all lie in two fields of Value, which are copied whole. */
#include "app/worker/llvm/step/coding.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/IR/DebugInfo.h>

namespace lts {

namespace {

/* The uses of one constant that are searched for the function's own. */
constexpr unsigned max_uses = 8192;

enum Named : uint8_t {
  ARGUMENT,
  INSTRUCTION,
  BLOCK,
  OUTSIDE,
  N_NAMED
};
enum Location : uint8_t {
  DEFINED,
  LOCAL,
  LIST
};
constexpr unsigned label_record = static_cast<unsigned>(DbgVariableRecord::LocationType::End);

/* Some passes go through the uses of a variable, or of a static function. */
bool has_ordered_uses(const Value *outside) {
  const auto *function = dyn_cast<Function>(outside);
  return function ? function->hasLocalLinkage() : isa<Constant>(outside) && outside->hasUseList();
}

/* The place that each key would have if they were sorted. */
template <typename Key> SmallVector<unsigned, 0> rank(const SmallVectorImpl<Key> &keys) {
  auto sorted = to_vector(seq<unsigned>(keys.size()));
  sort(sorted, [&](unsigned a, unsigned b) { return keys[a] < keys[b]; });
  SmallVector<unsigned, 0> ranks(keys.size());
  for (auto [place, position] : enumerate(sorted))
    ranks[position] = place;
  return ranks;
}

at::AssignmentInstRange list_fellows(const Instruction &instruction) {
  auto *id = cast_or_null<DIAssignID>(instruction.getMetadata(LLVMContext::MD_DIAssignID));
  return id ? at::getAssignmentInsts(id) : at::AssignmentInstRange(nullptr, nullptr);
}

} // namespace

/* LLVM asks of an instruction's `Order` only that it rises through the block. */
void Body::number() {
  blocks.clear();
  instructions.clear();
  constant_uses.clear();
  has_records = false;
  block_positions.resize(function.getMaxBlockNumber());
  for (BasicBlock &block : function) {
    table.require(!block.hasAddressTaken() && !block.hasName());
    block_positions[block.getNumber()] = blocks.size();
    blocks.push_back(&block);
    for (Instruction &instruction : block) {
      instruction.Order = instructions.size();
      instructions.push_back(&instruction);
    }
  }
}

bool Body::is_inside(const Value *value) const {
  const auto *instruction = dyn_cast<Instruction>(value);
  return instruction && instruction->getParent() && instruction->getFunction() == &function;
}

uint64_t Body::name(const Value *value) {
  if (const auto *instruction = dyn_cast_or_null<Instruction>(value)) {
    table.require(is_inside(instruction));
    return uint64_t{instruction->Order} * N_NAMED + INSTRUCTION;
  }
  if (const auto *block = dyn_cast_or_null<BasicBlock>(value)) {
    table.require(block->getParent() == &function);
    return table.is_known ? uint64_t{block_positions[block->getNumber()]} * N_NAMED + BLOCK : 0;
  }
  if (const auto *argument = dyn_cast_or_null<Argument>(value)) {
    table.require(argument->getParent() == &function);
    return uint64_t{argument->getArgNo()} * N_NAMED + ARGUMENT;
  }
  return uint64_t{table.define(value)} * N_NAMED + OUTSIDE;
}

Value *Body::find(uint64_t name) {
  switch (name % N_NAMED) {
  case INSTRUCTION:
    return instructions[name / N_NAMED];
  case BLOCK:
    return blocks[name / N_NAMED];
  case ARGUMENT:
    return function.getArg(name / N_NAMED);
  default:
    return static_cast<Value *>(const_cast<void *>(table.things[name / N_NAMED]));
  }
}

void Body::put_shape(Output &out, const Instruction &instruction) {
  out.put(instruction.getOpcode(), table.define(instruction.getType()),
          instruction.getNumOperands(), instruction.SubclassData, instruction.SubclassOptionalData);
  table.require(!instruction.hasName() &&
                getAtomicSyncScopeID(&instruction).value_or(SyncScope::System) ==
                    SyncScope::System);
  switch (instruction.getOpcode()) {
  case Instruction::Call:
  case Instruction::Invoke: {
    const auto &call = cast<CallBase>(instruction);
    out.put(table.define(call.getFunctionType()));
    out.put(table.define(call.getAttributes()), call.arg_size(), call.getNumOperandBundles());
    for (const CallBase::BundleOpInfo &bundle : call.bundle_op_infos()) {
      StringRef tag = bundle.Tag->getKey();
      table.require(knows(LTS_LLVM_BUNDLE, {tag.data(), tag.size()}, {}));
      out.put_text(tag);
      out.put(bundle.End - bundle.Begin);
    }
    break;
  }
  case Instruction::GetElementPtr:
    out.put(table.define(cast<GetElementPtrInst>(instruction).getSourceElementType()));
    out.put(table.define(cast<GetElementPtrInst>(instruction).getResultElementType()));
    break;
  case Instruction::Alloca:
    out.put(table.define(cast<AllocaInst>(instruction).getAllocatedType()));
    break;
  case Instruction::PHI:
    for (const BasicBlock *block : cast<PHINode>(instruction).blocks())
      out.put(name(block));
    break;
  case Instruction::Switch:
    for (const auto &one : cast<SwitchInst>(instruction).cases())
      out.put(table.define(one.getCaseValue()));
    break;
  case Instruction::ShuffleVector:
    out.put_list(cast<ShuffleVectorInst>(instruction).getShuffleMask());
    break;
  case Instruction::ExtractValue:
    out.put(table.define(instruction.getOperand(0)->getType()));
    out.put_list(cast<ExtractValueInst>(instruction).getIndices());
    break;
  case Instruction::InsertValue:
    out.put_list(cast<InsertValueInst>(instruction).getIndices());
    break;
  default:
    table.require(isa<LoadInst, StoreInst, BranchInst, BinaryOperator, CastInst, CmpInst,
                      SelectInst, ReturnInst, UnreachableInst, ResumeInst, LandingPadInst,
                      UnaryOperator, FreezeInst, VAArgInst, ExtractElementInst, InsertElementInst,
                      FenceInst, AtomicCmpXchgInst, AtomicRMWInst>(instruction));
  }
}

namespace {

/* An instruction that has no state but its operands and the two fields. `any` is of its type. */
Instruction *make_plain(unsigned opcode, unsigned n_operands, Value *any, BasicBlock *block) {
  LLVMContext &context = any->getContext();
  constexpr AtomicOrdering ordering = AtomicOrdering::SequentiallyConsistent;
  switch (opcode) {
  case Instruction::Load:
    return new LoadInst(any->getType(), any, "", false, Align());
  case Instruction::Store:
    return new StoreInst(any, any, false, Align());
  case Instruction::Br:
    return n_operands == 1 ? BranchInst::Create(block) : BranchInst::Create(block, block, any);
  case Instruction::ICmp:
    return new ICmpInst(CmpInst::ICMP_EQ, any, any);
  case Instruction::FCmp:
    return new FCmpInst(CmpInst::FCMP_OEQ, any, any);
  case Instruction::Select:
    return SelectInst::Create(any, any, any);
  case Instruction::Ret:
    return ReturnInst::Create(context, n_operands ? any : nullptr);
  case Instruction::Unreachable:
    return new UnreachableInst(context);
  case Instruction::Resume:
    return ResumeInst::Create(any);
  case Instruction::FNeg:
    return UnaryOperator::Create(Instruction::FNeg, any);
  case Instruction::Freeze:
    return new FreezeInst(any);
  case Instruction::VAArg:
    return new VAArgInst(any, any->getType());
  case Instruction::InsertElement:
    return InsertElementInst::Create(any, any, any);
  case Instruction::ExtractElement:
    return ExtractElementInst::Create(PoisonValue::get(FixedVectorType::get(any->getType(), 1)),
                                      any);
  case Instruction::Fence:
    return new FenceInst(context, ordering);
  case Instruction::AtomicCmpXchg:
    return new AtomicCmpXchgInst(any, any, any, Align(), ordering, ordering, SyncScope::System);
  case Instruction::AtomicRMW:
    return new AtomicRMWInst(AtomicRMWInst::Xchg, any, any, Align(), ordering, SyncScope::System);
  case Instruction::LandingPad: {
    LandingPadInst *pad = LandingPadInst::Create(any->getType(), n_operands);
    while (pad->getNumClauses() < n_operands)
      pad->addClause(cast<Constant>(any));
    return pad;
  }
  default:
    if (Instruction::isCast(opcode))
      return CastInst::Create(static_cast<Instruction::CastOps>(opcode), any, any->getType());
    return BinaryOperator::Create(static_cast<Instruction::BinaryOps>(opcode), any, any);
  }
}

} // namespace

/* Its operands are stand-ins, whose types the constructors of a release of LLVM do not check. */
Instruction *Body::get_shape(Input &in) {
  unsigned opcode = in.get();
  Type *type = table.get<Type>(in);
  unsigned n_operands = in.get();
  auto data = in.get<unsigned short>();
  auto flags = in.get<unsigned char>();
  Value *any = ConstantInt::getFalse(table.context);
  BasicBlock *block = blocks.front();
  Instruction *made = nullptr;
  switch (opcode) {
  case Instruction::Call:
  case Instruction::Invoke: {
    auto *called = table.get<FunctionType>(in);
    AttributeList attributes = table.get_list(in);
    SmallVector<Value *, 8> arguments(in.get(), any);
    SmallVector<OperandBundleDef, 0> bundles;
    for (unsigned n = in.get(); n > 0; n--) {
      StringRef tag = in.get_text();
      bundles.emplace_back(tag.str(), std::vector<Value *>(in.get(), any));
    }
    if (opcode == Instruction::Call)
      made = CallInst::Create(called, any, arguments, bundles);
    else
      made = InvokeInst::Create(called, any, block, block, arguments, bundles);
    cast<CallBase>(made)->setAttributes(attributes);
    break;
  }
  case Instruction::GetElementPtr: {
    auto *address =
        GetElementPtrInst::Create(any->getType(), any, SmallVector<Value *>(n_operands - 1, any));
    address->setSourceElementType(table.get<Type>(in));
    address->setResultElementType(table.get<Type>(in));
    made = address;
    break;
  }
  case Instruction::Alloca:
    made = new AllocaInst(table.get<Type>(in), 0, any, Align());
    break;
  case Instruction::PHI:
    made = PHINode::Create(type, n_operands);
    while (made->getNumOperands() < n_operands)
      cast<PHINode>(made)->addIncoming(any, cast<BasicBlock>(find(in.get())));
    break;
  case Instruction::Switch:
    made = SwitchInst::Create(any, block, n_operands - 2);
    while (made->getNumOperands() < n_operands)
      cast<SwitchInst>(made)->addCase(table.get<ConstantInt>(in), block);
    break;
  case Instruction::ShuffleVector:
    made = new ShuffleVectorInst(PoisonValue::get(type), in.get_list<int>());
    break;
  case Instruction::ExtractValue:
    any = PoisonValue::get(table.get<Type>(in));
    made = ExtractValueInst::Create(any, in.get_list<unsigned>());
    break;
  case Instruction::InsertValue:
    made = InsertValueInst::Create(any, any, in.get_list<unsigned>());
    break;
  default:
    made = make_plain(opcode, n_operands, any, block);
  }
  made->mutateType(type);
  made->SubclassData = data;
  made->SubclassOptionalData = flags;
  return made;
}

void Body::put_location(Output &out, const Metadata *location) {
  if (const auto *value = dyn_cast_or_null<LocalAsMetadata>(location)) {
    out.put(LOCAL, name(value->getValue()));
  } else if (const auto *list = dyn_cast_or_null<DIArgList>(location)) {
    out.put(LIST, list->getArgs().size());
    for (const ValueAsMetadata *argument : list->getArgs())
      out.put(name(argument->getValue()));
  } else {
    out.put(DEFINED, table.define(location));
  }
}

Metadata *Body::get_location(Input &in) {
  auto kind = in.get<Location>();
  if (kind == DEFINED)
    return table.get<Metadata>(in);
  SmallVector<ValueAsMetadata *> values(kind == LIST ? in.get() : 1);
  for (ValueAsMetadata *&value : values)
    value = ValueAsMetadata::get(find(in.get()));
  return kind == LIST ? static_cast<Metadata *>(DIArgList::get(table.context, values)) : values[0];
}

void Body::put_records(Output &out, const Instruction &instruction) {
  for (const DbgRecord &record : instruction.getDbgRecordRange()) {
    has_records = true;
    const auto *variable = dyn_cast<DbgVariableRecord>(&record);
    out.put(1 + (variable ? static_cast<unsigned>(variable->Type) : label_record),
            table.define(record.DbgLoc.get()));
    if (!variable) {
      out.put(table.define(cast<DbgLabelRecord>(record).getRawLabel()));
      continue;
    }
    for (const Metadata *part : {variable->getRawVariable(), variable->getRawExpression(),
                                 variable->getRawAddressExpression()})
      out.put(table.define(part));
    for (const Metadata *location : variable->DebugValues)
      put_location(out, location);
  }
  out.put(0);
}

void Body::get_records(Input &in, Instruction &instruction) {
  while (unsigned kind = in.get()) {
    has_records = true;
    auto *place = table.get<DILocation>(in);
    DbgRecord *record = nullptr;
    if (kind - 1 == label_record) {
      record = new DbgLabelRecord(table.get<DILabel>(in), DebugLoc(place));
    } else {
      std::array parts{table.get<MDNode>(in), table.get<MDNode>(in), table.get<MDNode>(in)};
      std::array values{get_location(in), get_location(in), get_location(in)};
      record = DbgVariableRecord::createUnresolvedDbgVariableRecord(
          static_cast<DbgVariableRecord::LocationType>(kind - 1), values[0], parts[0], parts[1],
          cast_or_null<MDNode>(values[2]), values[1], parts[2], place);
    }
    instruction.getParent()->insertDbgRecordBefore(record, instruction.getIterator());
  }
}

void Body::put_instructions(Output &out) {
  number();
  table.require(!function.hasPrefixData() && !function.hasPrologueData());
  SmallVector<std::pair<unsigned, MDNode *>, 8> attachments;
  function.getAllMetadata(attachments);
  out.put(table.define(function.getAttributes()));
  out.put(table.define(function.hasPersonalityFn() ? function.getPersonalityFn() : nullptr));
  table.put_attachments(out, attachments);
  out.put(blocks.size());
  for (const BasicBlock *block : blocks) {
    out.put(block->back().Order + 1);
    for (const Instruction &instruction : *block)
      put_shape(out, instruction);
  }
  for (const Instruction *instruction : instructions) {
    for (const Value *operand : instruction->operand_values()) {
      uint64_t named = name(operand);
      out.put(named);
      if (named % N_NAMED == OUTSIDE && has_ordered_uses(operand))
        constant_uses[operand]++;
    }
    out.put(table.define(instruction->getDebugLoc().get()));
    attachments.clear();
    if (instruction->hasMetadataOtherThanDebugLoc())
      instruction->getAllMetadataOtherThanDebugLoc(attachments);
    table.put_attachments(out, attachments);
    put_records(out, *instruction);
  }
}

/* The first `count` of its uses that lie in the function. */
void Body::put_uses(Output &out, const Value &value, unsigned count) {
  if (count < 2)
    return;
  out.put(count);
  bool is_constant = isa<Constant>(value);
  unsigned n_seen = 0;
  for (const Use &use : value.uses()) {
    if (is_inside(use.getUser())) {
      out.put(cast<Instruction>(use.getUser())->Order, use.getOperandNo());
      if (--count == 0)
        return;
    } else if (!is_constant || ++n_seen > max_uses) {
      break;
    }
  }
  table.require(false);
}

SmallVector<Body::Tracker, 0> Body::list_trackers() const {
  SmallVector<Tracker, 0> trackers;
  SmallPtrSet<DIArgList *, 8> lists;
  for (Instruction *instruction : instructions) {
    for (DbgVariableRecord &record : filterDbgVars(instruction->getDbgRecordRange())) {
      for (Metadata *&place : record.DebugValues) {
        if (isa_and_present<LocalAsMetadata, DIArgList, DIAssignID>(place))
          trackers.push_back({ReplaceableMetadataImpl::getIfExists(*place), &place});
        if (auto *list = dyn_cast_or_null<DIArgList>(place); list && lists.insert(list).second)
          for (ValueAsMetadata *&argument : list->Args)
            if (isa<LocalAsMetadata>(argument))
              trackers.push_back({ReplaceableMetadataImpl::getIfExists(*argument), &argument});
      }
    }
  }
  return trackers;
}

void Body::put_debug_orders(Output &out) {
  DenseMap<ReplaceableMetadataImpl *, unsigned> targets;
  SmallVector<std::pair<unsigned, uint64_t>, 0> ages;
  for (Tracker tracker : list_trackers())
    ages.emplace_back(targets.try_emplace(tracker.target, targets.size()).first->second,
                      tracker.target->UseMap.lookup(tracker.place).second);
  out.put_list(rank(ages));
  for (const Instruction *instruction : instructions) {
    auto fellows = list_fellows(*instruction);
    if (size(fellows) > 1 && *fellows.begin() == instruction) {
      out.put(size(fellows));
      for (const Instruction *fellow : fellows)
        out.put(name(fellow));
    }
  }
  out.put(0);
}

void Body::put_orders(Output &out) {
  out.put_list(rank(map_to_vector(blocks, [](BasicBlock *block) { return block->getNumber(); })));
  for (const Argument &argument : function.args())
    put_uses(out, argument, argument.getNumUses());
  for (const BasicBlock *block : blocks)
    put_uses(out, *block, block->getNumUses());
  for (const Instruction *instruction : instructions)
    if (!instruction->use_empty() && !instruction->hasOneUse())
      put_uses(out, *instruction, instruction->getNumUses());
  for (auto [constant, count] : constant_uses)
    put_uses(out, *constant, count);
  out.put(0);
  if (has_records)
    put_debug_orders(out);
  out.put_list(rank(to_vector(make_first_range(table.atoms))));
}

void Body::get_orders(Input &in) {
  function.NextBlockNum = in.get();
  function.BlockNumEpoch++;
  for (BasicBlock *block : blocks)
    block->Number = in.get();
  SmallVector<Use *, 16> uses;
  while (unsigned count = in.get()) {
    uses.resize(count);
    for (Use *&use : uses) {
      Instruction *user = instructions[in.get()];
      use = &user->getOperandUse(in.get());
    }
    /* A use that is set comes first. */
    for (Use *use : reverse(uses))
      use->set(use->get());
  }
  if (has_records) {
    auto trackers = list_trackers();
    for (auto [tracker, age] : zip(trackers, in.get_list<unsigned>()))
      tracker.target->UseMap[tracker.place].second = tracker.target->NextIndex + age;
    for (Tracker tracker : trackers)
      tracker.target->NextIndex += trackers.size();
    while (unsigned count = in.get()) {
      SmallVector<Instruction *> fellows(count);
      for (Instruction *&fellow : fellows)
        fellow = cast<Instruction>(find(in.get()));
      copy(fellows, list_fellows(*fellows[0]).begin());
    }
  }
  in.get_list<unsigned>();
}

void Body::put_assumptions(Output &out, const AssumptionCache *cache) {
  out.put(cache && cache->Scanned);
  if (!cache || !cache->Scanned)
    return;
  out.put(cache->AssumeHandles.size());
  for (const Value *assumption : cache->AssumeHandles)
    out.put(name(assumption));
  SmallVector<std::pair<uint64_t, ArrayRef<AssumptionCache::ResultElem>>> affected;
  size_t n_things = table.things.size();
  for (const auto &[value, assumptions] : cache->AffectedValues)
    affected.emplace_back(name(value), assumptions);
  /* The map's order is that of addresses, so it must not give anything its number. */
  table.require(table.things.size() == n_things);
  sort(affected, less_first());
  out.put(affected.size());
  for (auto [value, assumptions] : affected) {
    out.put(value, assumptions.size());
    for (const AssumptionCache::ResultElem &assumption : assumptions)
      out.put(name(assumption), assumption.Index);
  }
}

void Body::get_assumptions(Input &in, AssumptionCache &cache) {
  cache.clear();
  cache.Scanned = true;
  for (unsigned n = in.get(); n > 0; n--)
    cache.AssumeHandles.emplace_back(find(in.get()));
  for (unsigned n = in.get(); n > 0; n--) {
    auto &assumptions = cache.getOrInsertAffectedValues(find(in.get()));
    for (unsigned count = in.get(); count > 0; count--)
      assumptions.push_back({find(in.get()), in.get()});
  }
}

void Body::get(Input in) {
  for (Instruction *instruction : instructions) {
    instruction->dropDbgRecords();
    instruction->dropAllReferences();
  }
  for (BasicBlock *block : blocks)
    block->eraseFromParent();
  instructions.clear();
  has_records = false;

  function.setAttributes(table.get_list(in));
  if (auto *personality = table.get<Constant>(in); personality || function.hasPersonalityFn())
    function.setPersonalityFn(personality);
  function.clearMetadata();
  table.get_attachments(in,
                        [&](unsigned kind, MDNode *node) { function.addMetadata(kind, *node); });
  blocks.resize(in.get());
  for (BasicBlock *&block : blocks)
    block = BasicBlock::Create(table.context, "", &function);
  for (BasicBlock *block : blocks) {
    for (unsigned end = in.get(); instructions.size() < end;) {
      instructions.push_back(get_shape(in));
      instructions.back()->insertInto(block, block->end());
    }
  }
  for (Instruction *instruction : instructions) {
    for (Use &use : instruction->operands())
      use.set(find(in.get()));
    if (auto *place = table.get<DILocation>(in))
      instruction->setDebugLoc(place);
    table.get_attachments(
        in, [&](unsigned kind, MDNode *node) { instruction->setMetadata(kind, node); });
    get_records(in, *instruction);
  }
  get_orders(in);
}

} // namespace lts
