/* The encoder and the decoder of step.h. These files are compiled without access control, since
 * much that decides a pass's result, such as the order of a block's number, is private. */
#pragma once

#include "app/worker/llvm/step.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/LEB128.h>

namespace llvm {
class AssumptionCache;
class MachineFunction;
} // namespace llvm

namespace lts {

using namespace llvm;

class Output {
public:
  template <typename... Numbers> void put(Numbers... numbers) {
    (put_one(static_cast<uint64_t>(numbers)), ...);
  }
  template <typename Range> void put_list(const Range &numbers) {
    put(std::size(numbers));
    for (auto number : numbers)
      put(number);
  }
  void put_text(StringRef text) {
    put(text.size());
    bytes.append(text.begin(), text.end());
  }
  void put_integer(const APInt &integer) {
    put(integer.getBitWidth());
    put_list(ArrayRef(integer.getRawData(), integer.getNumWords()));
  }

  SmallVector<char, 0> bytes;

private:
  void put_one(uint64_t number) {
    for (; number >= 0x80; number >>= 7)
      bytes.push_back(static_cast<char>(number | 0x80));
    bytes.push_back(static_cast<char>(number));
  }
};

/* It reads only what an Output of this very program wrote, and the cache has checked. */
class Input {
public:
  explicit Input(LtsLlvmText text)
      : next(reinterpret_cast<const uint8_t *>(text.data)), end(next + text.size) {}

  bool is_empty() const {
    return next == end;
  }
  template <typename Number = unsigned> Number get() {
    return static_cast<Number>(*next < 0x80 ? *next++ : decodeULEB128AndIncUnsafe(next));
  }
  template <typename Number> SmallVector<Number> get_list() {
    SmallVector<Number> numbers(get());
    for (Number &number : numbers)
      number = get<Number>();
    return numbers;
  }
  StringRef get_text() {
    size_t size = get<size_t>();
    return {reinterpret_cast<const char *>(std::exchange(next, next + size)), size};
  }
  LtsLlvmText get_rest() const {
    return {reinterpret_cast<const char *>(next), static_cast<size_t>(end - next)};
  }
  APInt get_integer() {
    unsigned width = get();
    return {width, get_list<uint64_t>()};
  }

private:
  const uint8_t *next;
  const uint8_t *end;
};

extern LtsLlvmKnows knows;

/* The things that a step has defined, by number. Null is 0. */
class Table {
public:
  explicit Table(LLVMContext &context) : context(context) {}

  unsigned define(Type *type);
  unsigned define(AttributeSet set);
  unsigned define(AttributeList list);
  unsigned define(const Value *outside); /* A constant, assembly or metadata. */
  unsigned define(const Metadata *metadata);
  unsigned define_line(unsigned line);

  void put_attachments(Output &out, ArrayRef<std::pair<unsigned, MDNode *>> attachments);
  void get_attachments(Input &in, function_ref<void(unsigned, MDNode *)> attach);
  void put_global(Output &out, const GlobalValue &global, bool is_own);

  /* Reads definitions, and makes each thing. */
  void make(Input in, const LLVMValueRef *more_globals);

  template <typename Thing> Thing *get(Input &in) {
    return static_cast<Thing *>(const_cast<void *>(things[in.get()]));
  }
  AttributeSet get_set(Input &in) {
    return AttributeSet(get<AttributeSetNode>(in));
  }
  AttributeList get_list(Input &in) {
    return AttributeList(get<AttributeListImpl>(in));
  }

  void require(bool condition) {
    is_known &= condition;
  }

  LLVMContext &context;
  Output definitions;
  bool is_known = true;
  bool is_result = false;
  std::vector<const void *> things{nullptr};
  SmallVector<GlobalValue *, 32> globals;
  MapVector<unsigned, unsigned> lines;
  /* Atoms are ordered by their groups, and a new group comes after all others. */
  MapVector<uint64_t, unsigned> atoms;
  uint64_t first_new_atom = 0;
  SmallVector<const DIFile *> files;

private:
  template <typename Thing, typename Write> unsigned define_once(Thing *thing, Write write);
  unsigned add(const void *thing);
  void write_type(Type *type);
  void write_attribute(Attribute attribute);
  void write_constant(const Constant *constant);
  void write_debug_node(const MDNode *node);
  uint64_t define_atom(uint64_t group);
  Type *make_type(Input &in);
  Attribute make_attribute(Input &in);
  Value *make_constant(Input &in);
  Metadata *make_debug_node(Input &in);
  template <typename Thing> SmallVector<Thing *> get_all(Input &in);

  DenseMap<const void *, unsigned> numbers{256};
  unsigned depth = 0;
};

/* A function's body. get() reads its instructions and their orders. */
class Body {
public:
  Body(Function &function, Table &table) : function(function), table(table) {}

  void put_instructions(Output &out);
  void put_orders(Output &out);
  void put_assumptions(Output &out, const AssumptionCache *cache);
  void get(Input in);
  void get_assumptions(Input &in, AssumptionCache &cache);

private:
  /* A place from which debug info follows a value, and whose order among its fellows matters. */
  struct Tracker {
    ReplaceableMetadataImpl *target;
    void *place;
  };

  void number();
  bool is_inside(const Value *value) const;
  uint64_t name(const Value *value);
  Value *find(uint64_t name);
  void put_shape(Output &out, const Instruction &instruction);
  Instruction *get_shape(Input &in);
  void put_location(Output &out, const Metadata *location);
  Metadata *get_location(Input &in);
  void put_records(Output &out, const Instruction &instruction);
  void get_records(Input &in, Instruction &instruction);
  void put_uses(Output &out, const Value &value, unsigned count);
  SmallVector<Tracker, 0> list_trackers() const;
  void put_debug_orders(Output &out);
  void get_orders(Input &in);

  Function &function;
  Table &table;
  SmallVector<BasicBlock *, 0> blocks;
  SmallVector<unsigned, 0> block_positions; /* By LLVM's number. */
  SmallVector<Instruction *, 0> instructions;
  MapVector<const Value *, unsigned> constant_uses;
  bool has_records = false;
};

void put_machine_function(Output &out, Table &table, const MachineFunction &function);
/* The frame comes first, and needs no table. */
bool get_machine_frame(Input &in, MachineFunction &function);
void get_machine_function(Input &in, Table &table, MachineFunction &function);

} // namespace lts
