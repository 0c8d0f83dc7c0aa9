/* A machine function after its last pass: all that the assembly printer, and the writers of DWARF
 * and exception tables that it drives, read of it on x86-64 ELF. They run as ever, so they lay out
 * the object and number its symbols, and the code of a function ties it to no other. */
#include "app/worker/llvm/step/coding.h"

#include <llvm/CodeGen/MachineConstantPool.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/MachineJumpTableInfo.h>
#include <llvm/CodeGen/TargetFrameLowering.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/MC/MCContext.h>

namespace lts {

namespace {

/* An operand starts with its kind and flags, as one word of bit fields. */
uint32_t get_header(const MachineOperand &operand) {
  uint32_t header = 0;
  memcpy(&header, &operand, sizeof header);
  return header;
}

/* Small negative numbers stay short. */
uint64_t fold_sign(int64_t number) {
  return static_cast<uint64_t>(number) << 1 ^ static_cast<uint64_t>(number >> 63);
}

int64_t get_signed(Input &in) {
  auto folded = in.get<uint64_t>();
  return static_cast<int64_t>(folded >> 1 ^ -(folded & 1));
}

/* The register and offset of a stack slot. */
std::pair<unsigned, int64_t> locate_slot(const MachineFunction &function, int slot) {
  Register base;
  StackOffset offset =
      function.getSubtarget().getFrameLowering()->getFrameIndexReference(function, slot, base);
  return {base.id(), offset.getFixed()};
}

/* Debug info counts from the CFA, and not from the stack pointer, if that moves in the body. */
bool counts_from_cfa(const MachineFunction &function) {
  return function.getSubtarget().getFrameLowering()->getDwarfFrameBase(function).Kind ==
         TargetFrameLowering::DwarfFrameBase::CFA;
}

/* The target notes such a move privately, when it writes an unwind rule for one. So we have it
 * probe two pages of stack, in a block that is then thrown away. */
void move_stack_pointer(MachineFunction &function) {
  constexpr int64_t two_pages = 8192;
  const TargetInstrInfo &instructions = *function.getSubtarget().getInstrInfo();
  static const unsigned probe = *find_if(seq(instructions.getNumOpcodes()), [&](unsigned opcode) {
    return instructions.getName(opcode) == "STACKALLOC_W_PROBING";
  });
  MachineBasicBlock *block = function.CreateMachineBasicBlock();
  BuildMI(block, DebugLoc(), instructions.get(probe)).addImm(two_pages);
  function.getSubtarget().getFrameLowering()->inlineStackProbe(function, *block);
  block->clear();
  function.deleteMachineBasicBlock(block);
  function.FrameInstructions.clear();
}

/* The line table lets no prologue end at such a load, if what it loads is constant. */
bool may_be_trivial_load(const MachineInstr &instruction) {
  return instruction.getDesc().isRematerializable() && instruction.getDesc().mayLoad();
}

class Writer {
public:
  Writer(Output &out, Table &table, const MachineFunction &function)
      : out(out), table(table), function(function) {
    for (const MachineBasicBlock &block : function)
      blocks.try_emplace(&block, blocks.size());
  }

  void put_frame() {
    const MachineFrameInfo &frame = function.getFrameInfo();
    out.put(frame.getStackSize(), Log2(frame.getMaxAlign()), frame.hasVarSizedObjects(),
            frame.hasOpaqueSPAdjustment(),
            function.getSubtarget().getFrameLowering()->hasFP(function), counts_from_cfa(function));
    auto slots = to_vector(function.getInStackSlotVariableDbgInfo());
    table.require(slots.size() == function.getVariableDbgInfo().size());
    out.put(slots.size());
    for (const MachineFunction::VariableDbgInfo &variable : slots) {
      auto [base, offset] = locate_slot(function, variable.getStackSlot());
      out.put(frame.isFixedObjectIndex(variable.getStackSlot()), base, fold_sign(offset));
    }
    for (const MachineFunction::VariableDbgInfo &variable : slots)
      for (const Metadata *part :
           std::initializer_list<const Metadata *>{variable.Var, variable.Expr, variable.Loc})
        out.put(table.define(part));
  }

  void put_blocks() {
    out.put(Log2(function.getAlignment()), function.hasInlineAsm(), blocks.size());
    for (const MachineBasicBlock &block : function) {
      table.require(!block.hasAddressTaken() && !block.isInlineAsmBrIndirectTarget() &&
                    !block.getBBID() && !block.isEHFuncletEntry() && !block.isEHContTarget());
      out.put(Log2(block.getAlignment()), block.getMaxBytesForAlignment(), block.isEHPad(),
              block.hasLabelMustBeEmitted());
      put_block_list(block.Predecessors);
      put_block_list(block.Successors);
      out.put(block.size());
      for (const MachineInstr &instruction : block.instrs())
        put_instruction(instruction);
    }
  }

  void put_tables() {
    const MachineConstantPool &pool = *function.getConstantPool();
    out.put(pool.getConstants().size());
    for (const MachineConstantPoolEntry &entry : pool.getConstants()) {
      table.require(!entry.isMachineConstantPoolEntry());
      out.put(table.define(entry.Val.ConstVal), Log2(entry.getAlign()));
    }
    const MachineJumpTableInfo *jumps = function.getJumpTableInfo();
    out.put(jumps ? jumps->getJumpTables().size() : 0);
    for (const MachineJumpTableEntry &entry :
         jumps ? ArrayRef(jumps->getJumpTables()) : ArrayRef<MachineJumpTableEntry>()) {
      out.put(jumps->getEntryKind(), entry.Hotness);
      put_block_list(entry.MBBs);
    }
    out.put(function.getFrameInstructions().size());
    for (const MCCFIInstruction &rule : function.getFrameInstructions()) {
      const auto *fields = std::get_if<MCCFIInstruction::CommonFields>(&rule.ExtraFields);
      table.require(!rule.getLabel() && rule.getOperation() != MCCFIInstruction::OpLabel);
      out.put(rule.getOperation());
      if (fields)
        out.put(fields->Register + 1, fold_sign(fields->Offset), fields->Register2 + 1,
                fields->AddressSpace);
      else if (table.is_known)
        out.put_text(rule.getValues());
    }
  }

  void put_exceptions() {
    out.put(function.getLandingPads().size());
    for (const LandingPadInfo &pad : function.getLandingPads()) {
      out.put(name(pad.LandingPadLabel), pad.BeginLabels.size());
      for (auto [begin, end] : zip(pad.BeginLabels, pad.EndLabels))
        for (const MCSymbol *label : {begin, end})
          out.put(name(label));
      out.put_list(pad.TypeIds);
    }
    out.put(function.getTypeInfos().size());
    for (const GlobalValue *type : function.getTypeInfos())
      out.put(table.define(type));
    out.put_list(function.getFilterIds());
  }

private:
  unsigned name(const MCSymbol *label) {
    table.require(!label || label->getName().empty());
    return label ? labels.try_emplace(label, labels.size() + 1).first->second : 0;
  }

  void put_block(const MachineBasicBlock *block) {
    table.require(blocks.contains(block));
    out.put(blocks.lookup(block));
  }

  void put_block_list(ArrayRef<MachineBasicBlock *> list) {
    out.put(list.size());
    for (const MachineBasicBlock *block : list)
      put_block(block);
  }

  void put_operand(const MachineOperand &operand) {
    if (operand.isReg())
      return out.put(get_header(operand) >> 20 << 8, operand.getReg().id());
    out.put(operand.getType() | operand.getTargetFlags() << 8);
    switch (operand.getType()) {
    case MachineOperand::MO_Immediate:
      return out.put(fold_sign(operand.getImm()));
    case MachineOperand::MO_CImmediate:
      return out.put(table.define(operand.getCImm()));
    case MachineOperand::MO_FPImmediate:
      return out.put(table.define(operand.getFPImm()));
    case MachineOperand::MO_MachineBasicBlock:
      return put_block(operand.getMBB());
    case MachineOperand::MO_JumpTableIndex:
      return out.put(operand.getIndex());
    case MachineOperand::MO_FrameIndex:
      /* Nothing reads the slot of a DBG_PHI any more. */
      return table.require(operand.getParent()->isDebugPHI());
    case MachineOperand::MO_CFIIndex:
      return out.put(operand.getCFIIndex());
    case MachineOperand::MO_Metadata:
      return out.put(table.define(operand.getMetadata()));
    case MachineOperand::MO_MCSymbol:
      return out.put(name(operand.getMCSymbol()));
    case MachineOperand::MO_DbgInstrRef:
      return out.put(operand.getInstrRefInstrIndex(), operand.getInstrRefOpIndex());
    case MachineOperand::MO_RegisterMask: {
      auto masks = function.getSubtarget().getRegisterInfo()->getRegMasks();
      table.require(is_contained(masks, operand.getRegMask()));
      return out.put(find(masks, operand.getRegMask()) - masks.begin());
    }
    case MachineOperand::MO_ConstantPoolIndex:
      out.put(operand.getIndex());
      break;
    case MachineOperand::MO_GlobalAddress:
      out.put(table.define(operand.getGlobal()));
      break;
    case MachineOperand::MO_ExternalSymbol:
      out.put_text(operand.getSymbolName());
      break;
    default:
      return table.require(false);
    }
    out.put(fold_sign(operand.getOffset()));
  }

  void put_instruction(const MachineInstr &instruction) {
    table.require(!instruction.getPreInstrSymbol() && !instruction.getPostInstrSymbol() &&
                  !instruction.getPCSections() && !instruction.getCFIType() &&
                  !instruction.isBundled());
    out.put(instruction.getOpcode(), table.define(instruction.getDebugLoc().get()),
            instruction.getFlags(), instruction.getNumOperands());
    for (const MachineOperand &operand : instruction.operands()) {
      table.require(!operand.isReg() || !operand.getSubReg());
      put_operand(operand);
    }
    if (instruction.isCall())
      out.put(table.define(instruction.getHeapAllocMarker()));
    if (may_be_trivial_load(instruction))
      out.put(instruction.isDereferenceableInvariantLoad());
  }

  Output &out;
  Table &table;
  const MachineFunction &function;
  DenseMap<const MachineBasicBlock *, unsigned> blocks;
  DenseMap<const MCSymbol *, unsigned> labels;
};

class Reader {
public:
  Reader(Input &in, Table &table, MachineFunction &function)
      : in(in), table(table), function(function) {}

  void get_variables() {
    for (MachineFunction::VariableDbgInfo &variable : function.getVariableDbgInfo()) {
      variable.Var = table.get<DILocalVariable>(in);
      variable.Expr = table.get<DIExpression>(in);
      variable.Loc = table.get<DILocation>(in);
    }
  }

  void get_blocks() {
    function.setAlignment(get_alignment());
    function.setHasInlineAsm(in.get());
    for (unsigned n = in.get(); n > 0; n--)
      function.push_back(function.CreateMachineBasicBlock());
    for (MachineBasicBlock &block : function) {
      block.setAlignment(get_alignment());
      block.setMaxBytesForAlignment(in.get());
      block.setIsEHPad(in.get());
      block.LabelMustBeEmitted = in.get();
      get_block_list(block.Predecessors);
      get_block_list(block.Successors);
      for (unsigned n = in.get(); n > 0; n--)
        block.push_back(get_instruction());
    }
  }

  void get_tables() {
    for (unsigned n = in.get(); n > 0; n--) {
      auto *constant = table.get<Constant>(in);
      function.getConstantPool()->Constants.emplace_back(constant, get_alignment());
    }
    for (unsigned n = in.get(); n > 0; n--) {
      auto &entry = function.getOrCreateJumpTableInfo(in.get())->JumpTables.emplace_back(
          std::vector<MachineBasicBlock *>());
      entry.Hotness = in.get<MachineFunctionDataHotness>();
      get_block_list(entry.MBBs);
    }
    for (unsigned n = in.get(); n > 0; n--) {
      auto operation = in.get<MCCFIInstruction::OpType>();
      function.FrameInstructions.push_back(
          operation == MCCFIInstruction::OpEscape
              ? MCCFIInstruction::createEscape(nullptr, in.get_text())
              : MCCFIInstruction(operation, nullptr,
                                 MCCFIInstruction::CommonFields{in.get() - 1, get_signed(in),
                                                                in.get() - 1, in.get()},
                                 SMLoc()));
    }
  }

  void get_exceptions() {
    for (unsigned n = in.get(); n > 0; n--) {
      LandingPadInfo &pad = function.LandingPads.emplace_back(nullptr);
      pad.LandingPadLabel = get_label();
      for (unsigned count = in.get(); count > 0; count--) {
        pad.BeginLabels.push_back(get_label());
        pad.EndLabels.push_back(get_label());
      }
      append_range(pad.TypeIds, in.get_list<int>());
    }
    for (unsigned n = in.get(); n > 0; n--)
      function.TypeInfos.push_back(table.get<GlobalValue>(in));
    append_range(function.FilterIds, in.get_list<unsigned>());
  }

private:
  Align get_alignment() {
    return Align(uint64_t{1} << in.get());
  }

  MCSymbol *get_label() {
    unsigned number = in.get();
    if (number == labels.size())
      labels.push_back(function.getContext().createTempSymbol());
    return labels[number];
  }

  template <typename List> void get_block_list(List &list) {
    for (unsigned n = in.get(); n > 0; n--)
      list.push_back(function.getBlockNumbered(in.get()));
  }

  MachineOperand get_with_offset(MachineOperand operand) {
    operand.setOffset(get_signed(in));
    return operand;
  }

  MachineOperand get_value(unsigned kind) {
    switch (kind) {
    case MachineOperand::MO_Immediate:
      return MachineOperand::CreateImm(get_signed(in));
    case MachineOperand::MO_CImmediate:
      return MachineOperand::CreateCImm(table.get<ConstantInt>(in));
    case MachineOperand::MO_FPImmediate:
      return MachineOperand::CreateFPImm(table.get<ConstantFP>(in));
    case MachineOperand::MO_MachineBasicBlock:
      return MachineOperand::CreateMBB(function.getBlockNumbered(in.get()));
    case MachineOperand::MO_JumpTableIndex:
      return MachineOperand::CreateJTI(in.get());
    case MachineOperand::MO_FrameIndex:
      return MachineOperand::CreateFI(0);
    case MachineOperand::MO_CFIIndex:
      return MachineOperand::CreateCFIIndex(in.get());
    case MachineOperand::MO_Metadata:
      return MachineOperand::CreateMetadata(table.get<MDNode>(in));
    case MachineOperand::MO_MCSymbol:
      return MachineOperand::CreateMCSymbol(get_label());
    case MachineOperand::MO_DbgInstrRef: {
      unsigned instruction = in.get();
      return MachineOperand::CreateDbgInstrRef(instruction, in.get());
    }
    case MachineOperand::MO_RegisterMask:
      return MachineOperand::CreateRegMask(
          function.getSubtarget().getRegisterInfo()->getRegMasks()[in.get()]);
    case MachineOperand::MO_ConstantPoolIndex:
      return get_with_offset(MachineOperand::CreateCPI(in.get(), 0));
    case MachineOperand::MO_GlobalAddress:
      return get_with_offset(MachineOperand::CreateGA(table.get<GlobalValue>(in), 0));
    default:
      return get_with_offset(
          MachineOperand::CreateES(function.createExternalSymbolName(in.get_text())));
    }
  }

  MachineOperand get_operand() {
    unsigned header = in.get();
    if (header % 256 != MachineOperand::MO_Register) {
      MachineOperand operand = get_value(header % 256);
      operand.setTargetFlags(header / 256);
      return operand;
    }
    MachineOperand operand = MachineOperand::CreateReg(in.get(), false);
    header <<= 12;
    memcpy(static_cast<void *>(&operand), &header, sizeof header);
    return operand;
  }

  /* addOperand() would reorder and tie them. */
  MachineInstr *get_instruction() {
    const MCInstrDesc &description = function.getSubtarget().getInstrInfo()->get(in.get());
    MachineInstr *instruction =
        function.CreateMachineInstr(description, table.get<DILocation>(in), true);
    instruction->setFlags(in.get());
    unsigned count = in.get();
    if (count > 0 && (!instruction->Operands || count > instruction->CapOperands.getSize())) {
      instruction->CapOperands = MachineInstr::OperandCapacity::get(count);
      instruction->Operands = function.allocateOperandArray(instruction->CapOperands);
    }
    for (unsigned i = 0; i < count; i++)
      (new (&instruction->Operands[i]) MachineOperand(get_operand()))->ParentMI = instruction;
    instruction->NumOperands = count;
    if (instruction->isCall(MachineInstr::IgnoreBundle))
      instruction->setHeapAllocMarker(function, table.get<MDNode>(in));
    if (may_be_trivial_load(*instruction) && in.get())
      instruction->addMemOperand(
          function, function.getMachineMemOperand(MachinePointerInfo::getConstantPool(function),
                                                  MachineMemOperand::MOLoad, LLT(), Align()));
    return instruction;
  }

  Input &in;
  Table &table;
  MachineFunction &function;
  SmallVector<MCSymbol *> labels{nullptr};
};

} // namespace

void put_machine_function(Output &out, Table &table, const MachineFunction &function) {
  const TargetRegisterInfo &registers = *function.getSubtarget().getRegisterInfo();
  table.require(function.getCallSitesInfo().empty() && !function.hasBBSections() &&
                !function.hasEHFunclets() && !function.getFrameInfo().hasStackMap() &&
                !function.getFrameInfo().hasPatchPoint() &&
                registers.hasStackRealignment(function) == registers.shouldRealignStack(function));
  Writer writer(out, table, function);
  writer.put_frame();
  writer.put_blocks();
  writer.put_tables();
  writer.put_exceptions();
}

/* The target keeps a part of the frame's layout to itself. So we make a frame that gives the same
 * answers, and see that it does. */
bool get_machine_frame(Input &in, MachineFunction &function) {
  MachineFrameInfo &frame = function.getFrameInfo();
  frame.setStackSize(in.get<uint64_t>());
  frame.MaxAlignment = Align(uint64_t{1} << in.get());
  frame.HasVarSizedObjects = in.get();
  frame.setHasOpaqueSPAdjustment(in.get());
  bool has_frame_pointer = in.get();
  frame.setFrameAddressIsTaken(has_frame_pointer);
  bool is_alike = function.getSubtarget().getFrameLowering()->hasFP(function) == has_frame_pointer;
  if (in.get()) {
    move_stack_pointer(function);
    is_alike &= counts_from_cfa(function);
  }
  for (unsigned n = in.get(); n > 0; n--) {
    int slot =
        in.get() ? frame.CreateFixedObject(1, 0, true) : frame.CreateStackObject(1, Align(), false);
    auto [base, offset] = locate_slot(function, slot);
    is_alike &= base == in.get();
    frame.setObjectOffset(slot, get_signed(in) - offset);
    function.setVariableDbgInfo(nullptr, nullptr, slot, nullptr);
  }
  return is_alike;
}

void get_machine_function(Input &in, Table &table, MachineFunction &function) {
  Reader reader(in, table, function);
  reader.get_variables();
  reader.get_blocks();
  reader.get_tables();
  reader.get_exceptions();
}

} // namespace lts
