/* The interpreter of a trial. A function of another module is taken to return a made-up value and
 * to write nothing, which is one thing that it might do. */
#include "app/worker/inspect/trials.h"

#include "app/worker/inspect/facts.h"
#include "core/formats/guid.h"

#include <string.h>

#define MOST_STEPS 600
#define DEEPEST_CALL 12
#define LONGEST_COPY 256

typedef struct {
  guint number;
  LLVMTargetDataRef layout;
  LtsTrialMemory *memory;
  LtsTrial *seen;
  guint n_steps;
  guint n_calls;
  guint depth;
} Trial;

/* From each LLVMValueRef that is known to its bits. */
typedef GHashTable Frame;

/* Each function that returns a gboolean says whether the trial goes on. */
static gboolean interpret(Trial *trial, LLVMValueRef function, Frame *frame, LtsScalar *result);
static LtsScalar get(Trial *trial, Frame *frame, LLVMValueRef value);

static void set(Frame *frame, LLVMValueRef name, LtsScalar value) {
  if (value.is_known)
    g_hash_table_insert(frame, name, GSIZE_TO_POINTER(value.bits));
  else
    g_hash_table_remove(frame, name);
}

static LtsScalar get_operand(Trial *trial, Frame *frame, LLVMValueRef user, unsigned position) {
  return get(trial, frame, LLVMGetOperand(user, position));
}

static LtsScalar find_element(Trial *trial, Frame *frame, LLVMValueRef element) {
  LtsScalar address = get_operand(trial, frame, element, 0);
  LLVMTypeRef type = LLVMGetGEPSourceElementType(element);
  for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(element); i++) {
    LtsScalar index = get_operand(trial, frame, element, i);
    if (!index.is_known || !address.is_known)
      return LTS_UNKNOWN;
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      address.bits += LLVMOffsetOfElement(trial->layout, type, (unsigned)index.bits);
      type = LLVMStructGetTypeAtIndex(type, (unsigned)index.bits);
      continue;
    }
    type = i > 1 ? LLVMGetElementType(type) : type;
    unsigned width = lts_scalar_get_width(LLVMTypeOf(LLVMGetOperand(element, i)));
    address.bits +=
        (guint64)lts_scalar_extend(index, width) * LLVMABISizeOfType(trial->layout, type);
  }
  return address;
}

static LtsScalar get(Trial *trial, Frame *frame, LLVMValueRef value) {
  unsigned width = lts_scalar_get_width(LLVMTypeOf(value));
  gpointer bits;
  if (g_hash_table_lookup_extended(frame, value, NULL, &bits))
    return lts_scalar(GPOINTER_TO_SIZE(bits), width);
  if (!width || !LLVMIsAConstant(value))
    return LTS_UNKNOWN;
  LLVMBool is_inexact;
  if (LLVMIsAConstantInt(value))
    return lts_scalar(LLVMConstIntGetZExtValue(value), width);
  if (LLVMIsAConstantFP(value))
    return lts_scalar_from_real(LLVMConstRealGetDouble(value, &is_inexact), LLVMTypeOf(value));
  if (LLVMIsAGlobalValue(value))
    return lts_trial_memory_locate(trial->memory, value);
  if (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr)
    return find_element(trial, frame, value);
  return LLVMIsNull(value) ? lts_scalar(0, width) : LTS_UNKNOWN;
}

static gboolean has_metadata(LLVMValueRef instruction, const char *name) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
  return LLVMGetMetadata(instruction,
                         LLVMGetMDKindIDInContext(context, name, (unsigned)strlen(name))) != NULL;
}

static gboolean access_memory(Trial *trial, Frame *frame, LLVMValueRef access, LtsScalar *result) {
  gboolean stores = LLVMIsAStoreInst(access) != NULL;
  LtsScalar address = get_operand(trial, frame, access, stores ? 1 : 0);
  LLVMTypeRef type = LLVMTypeOf(stores ? LLVMGetOperand(access, 0) : access);
  guint64 size = LLVMStoreSizeOfType(trial->layout, type);
  if (!address.is_known || size > LONGEST_COPY || address.bits % MAX(LLVMGetAlignment(access), 1))
    return FALSE;
  if (stores) {
    LtsScalar value = get_operand(trial, frame, access, 0);
    return lts_trial_memory_store(trial->memory, address.bits, (guint)size, value);
  }
  LtsScalar value;
  if (!lts_trial_memory_load(trial->memory, address.bits, (guint)MIN(size, 8), &value))
    return FALSE;
  *result = value.is_known ? lts_scalar(value.bits, lts_scalar_get_width(type)) : LTS_UNKNOWN;
  /* The optimizer has relied on such promises. Most ranges are a bool's. */
  return !(value.bits > 1 && has_metadata(access, "range")) &&
         !(value.bits == 0 && has_metadata(access, "nonnull"));
}

static gboolean fill_memory(Trial *trial, Frame *frame, LLVMValueRef call, gboolean copies) {
  LtsScalar target = get_operand(trial, frame, call, 0);
  LtsScalar source = get_operand(trial, frame, call, 1);
  LtsScalar size = get_operand(trial, frame, call, 2);
  LtsScalar bytes[LONGEST_COPY];
  gboolean goes_on =
      target.is_known && source.is_known && size.is_known && size.bits <= LONGEST_COPY;
  for (guint i = 0; goes_on && i < size.bits; i++) {
    bytes[i] = source;
    goes_on = !copies || lts_trial_memory_load(trial->memory, source.bits + i, 1, &bytes[i]);
  }
  for (guint i = 0; goes_on && i < size.bits; i++)
    goes_on = lts_trial_memory_store(trial->memory, target.bits + i, 1, bytes[i]);
  return goes_on;
}

static gboolean call_intrinsic(Trial *trial, Frame *frame, LLVMValueRef call, const char *name,
                               LtsScalar *result) {
  if (g_str_has_prefix(name, "llvm.lifetime.") || g_str_has_prefix(name, "llvm.invariant.") ||
      g_str_has_prefix(name, "llvm.experimental.noalias."))
    return TRUE;
  if (g_str_has_prefix(name, "llvm.mem"))
    return fill_memory(trial, frame, call, !g_str_has_prefix(name, "llvm.memset."));
  unsigned count = LLVMGetNumArgOperands(call);
  LtsScalar a = count > 0 ? get_operand(trial, frame, call, 0) : LTS_UNKNOWN;
  LtsScalar b = count > 1 ? get_operand(trial, frame, call, 1) : a;
  if (g_str_equal(name, "llvm.assume"))
    return a.is_known && a.bits;
  unsigned width = lts_scalar_get_width(LLVMTypeOf(call));
  if (a.is_known && b.is_known && width)
    *result = lts_scalar_compute_intrinsic(name, width, a, b);
  return result->is_known;
}

static gboolean has_attribute(LLVMValueRef call, LLVMAttributeIndex position, const char *name) {
  unsigned kind = lts_llvm_get_attribute_kind(name);
  return LLVMGetCallSiteEnumAttribute(call, position, kind) ||
         LLVMGetEnumAttributeAtIndex(LLVMGetCalledValue(call), position, kind);
}

/* The optimizer may remove, merge or move a call of what it knows: an allocation, or a function
 * whose effects are declared. */
static gboolean call_outside(Trial *trial, Frame *frame, LLVMValueRef call, const char *name,
                             LtsScalar *result) {
  if (g_str_has_prefix(name, "_Znw") || g_str_has_prefix(name, "_Zna") ||
      g_str_equal(name, "malloc")) {
    *result = lts_trial_memory_allocate(trial->memory);
    return TRUE;
  }
  if (g_str_has_prefix(name, "_Zdl") || g_str_has_prefix(name, "_Zda") || g_str_equal(name, "free"))
    return TRUE;
  if (trial->n_calls == LTS_TRIAL_CALLS || has_attribute(call, LTS_ON_FUNCTION, "memory"))
    return FALSE;
  guint64 callee = lts_guid_compute(name, NULL);
  guint64 digest = 1;
  gboolean is_comparable = TRUE;
  gboolean shares_own_memory = FALSE;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    LtsScalar argument = get_operand(trial, frame, call, i);
    guint64 meaning = lts_trial_memory_digest_value(trial->memory, argument.bits);
    /* Without noundef it may be a struct, with padding; byval is a copy in any place. */
    gboolean is_plain =
        has_attribute(call, i + 1, "noundef") && !has_attribute(call, i + 1, "byval");
    is_comparable &= !is_plain || argument.is_known;
    shares_own_memory |= !argument.is_known || meaning == 0;
    digest = lts_mix(digest, is_plain ? meaning : 0);
  }
  trial->seen->callees[trial->n_calls] = callee;
  trial->seen->arguments[trial->n_calls++] = is_comparable ? digest | 1 : 0;
  LLVMTypeRef type = LLVMTypeOf(call);
  guint64 chance = lts_mix(callee, trial->n_calls + trial->number * LTS_TRIAL_CALLS);
  if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
    *result = lts_scalar((chance >> 24) << 8, 64);
  else if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind)
    *result = lts_scalar(trial->number == 1 ? 0 : chance % 97, lts_scalar_get_width(type));
  return !shares_own_memory && !has_attribute(call, LTS_ON_FUNCTION, "noreturn") &&
         !(LLVMGetNumArgOperands(call) > 0 && has_attribute(call, 1, "returned"));
}

static gboolean make_call(Trial *trial, Frame *frame, LLVMValueRef call, LtsScalar *result) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  if (!LLVMIsAFunction(callee) || LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee))
    return FALSE;
  const char *name = lts_llvm_get_name(callee);
  if (LLVMGetIntrinsicID(callee))
    return call_intrinsic(trial, frame, call, name, result);
  if (LLVMIsDeclaration(callee))
    return call_outside(trial, frame, call, name, result);
  g_autoptr(GHashTable) inner = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < LLVMCountParams(callee); i++) {
    if (has_attribute(call, i + 1, "byval"))
      return FALSE;
    set(inner, LLVMGetParam(callee, i), get_operand(trial, frame, call, i));
  }
  return LLVMGetLinkage(callee) != LLVMWeakAnyLinkage && interpret(trial, callee, inner, result);
}

static gboolean execute(Trial *trial, Frame *frame, LLVMValueRef next, LtsScalar *result) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(next);
  if (opcode == LLVMCall || opcode == LLVMInvoke)
    return make_call(trial, frame, next, result);
  if (opcode == LLVMLoad || opcode == LLVMStore)
    return access_memory(trial, frame, next, result);
  if (opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg || opcode == LLVMVAArg)
    return FALSE;
  if (opcode == LLVMAlloca) {
    *result = lts_trial_memory_allocate(trial->memory);
  } else if (opcode == LLVMGetElementPtr) {
    *result = find_element(trial, frame, next);
  } else if (LLVMGetNumOperands(next) > 0 && !LLVMIsATerminatorInst(next)) {
    LtsScalar a = get_operand(trial, frame, next, 0);
    LtsScalar b = LLVMGetNumOperands(next) > 1 ? get_operand(trial, frame, next, 1) : a;
    if (opcode == LLVMSelect && a.is_known)
      *result = a.bits ? b : get_operand(trial, frame, next, 2);
    else if (a.is_known && b.is_known)
      *result = lts_scalar_compute(next, a, b);
  }
  return TRUE;
}

/* NULL where the trial ends. */
static LLVMBasicBlockRef find_successor(Trial *trial, Frame *frame, LLVMValueRef end) {
  if (LLVMIsAInvokeInst(end))
    return LLVMGetNormalDest(end);
  if (LLVMIsABranchInst(end) && !LLVMIsConditional(end))
    return LLVMGetSuccessor(end, 0);
  LtsScalar condition = LLVMIsABranchInst(end)   ? get(trial, frame, LLVMGetCondition(end))
                        : LLVMIsASwitchInst(end) ? get_operand(trial, frame, end, 0)
                                                 : LTS_UNKNOWN;
  if (!condition.is_known)
    return NULL;
  if (LLVMIsABranchInst(end))
    return LLVMGetSuccessor(end, condition.bits ? 0 : 1);
  for (unsigned i = 1; i < LLVMGetNumSuccessors(end); i++)
    if (get(trial, frame, LLVMGetSwitchCaseValue(end, i)).bits == condition.bits)
      return LLVMGetSuccessor(end, i);
  return LLVMGetSuccessor(end, 0);
}

/* A block's phis all take their values at once. Returns the first instruction after them. */
static LLVMValueRef enter_block(Trial *trial, Frame *frame, LLVMBasicBlockRef from,
                                LLVMValueRef phi) {
  if (!LLVMIsAPHINode(phi))
    return phi;
  LtsScalar value = LTS_UNKNOWN;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    if (LLVMGetIncomingBlock(phi, i) == from)
      value = get(trial, frame, LLVMGetIncomingValue(phi, i));
  LLVMValueRef rest = ++trial->n_steps < MOST_STEPS
                          ? enter_block(trial, frame, from, LLVMGetNextInstruction(phi))
                          : NULL;
  set(frame, phi, value);
  return rest;
}

static gboolean interpret(Trial *trial, LLVMValueRef function, Frame *frame, LtsScalar *result) {
  LLVMValueRef next = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
  if (++trial->depth > DEEPEST_CALL)
    return FALSE;
  while (next && !LLVMIsAReturnInst(next)) {
    LtsScalar value = LTS_UNKNOWN;
    if (++trial->n_steps > MOST_STEPS || !execute(trial, frame, next, &value))
      return FALSE;
    set(frame, next, value);
    LLVMBasicBlockRef block =
        LLVMIsATerminatorInst(next) ? find_successor(trial, frame, next) : NULL;
    next = block ? enter_block(trial, frame, LLVMGetInstructionParent(next),
                               LLVMGetFirstInstruction(block))
                 : LLVMGetNextInstruction(next);
  }
  if (next && LLVMGetNumOperands(next) > 0)
    *result = get_operand(trial, frame, next, 0);
  trial->depth--;
  return next != NULL;
}

static gboolean has_own_attribute(LLVMValueRef function, LLVMAttributeIndex position,
                                  const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, position, lts_llvm_get_attribute_kind(name)) != NULL;
}

static LtsScalar make_up_argument(Trial *trial, LLVMValueRef function, unsigned position) {
  static const gint64 numbers[LTS_N_TRIALS] = {3, 0, -2, 41};
  LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(function, position));
  gint64 number = numbers[trial->number] * (position + 1) + (trial->number == 1 ? 0 : position);
  if (has_own_attribute(function, position + 1, "byval"))
    return lts_trial_memory_allocate(trial->memory);
  if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
    return lts_scalar((guint64)(position + 1) << 52, 64);
  return LLVMGetTypeKind(type) == LLVMIntegerTypeKind
             ? lts_scalar((guint64)number, lts_scalar_get_width(type))
             : lts_scalar_from_real((double)number, type);
}

static void run_trial(Trial *trial, LLVMValueRef function) {
  g_autoptr(GHashTable) frame = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    set(frame, LLVMGetParam(function, i), make_up_argument(trial, function, i));
  LtsScalar result = LTS_UNKNOWN;
  if (!interpret(trial, function, frame, &result))
    return;
  trial->seen->returned = TRUE;
  if (result.is_known && has_own_attribute(function, LLVMAttributeReturnIndex, "noundef"))
    trial->seen->result = lts_trial_memory_digest_value(trial->memory, result.bits);
  lts_trial_memory_list_stores(trial->memory, trial->seen);
}

GBytes *lts_run_trials(LLVMValueRef function, LLVMTargetDataRef layout) {
  LtsTrial *seen = g_new0(LtsTrial, LTS_N_TRIALS);
  for (guint number = 0; number < LTS_N_TRIALS; number++) {
    Trial trial = {number, layout, lts_trial_memory_new(number, layout), &seen[number]};
    run_trial(&trial, function);
    lts_trial_memory_free(trial.memory);
  }
  return g_bytes_new_take(seen, LTS_N_TRIALS * sizeof *seen);
}
