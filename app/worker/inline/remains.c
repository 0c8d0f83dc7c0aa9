#include "app/worker/inline/remains.h"

#include "app/worker/inspect/facts.h"

typedef struct {
  LtsRecorder *recorder;
  LtsChains *chains;
  GHashTable *bodies;
  GHashTable *refused; /* These are sets of LtsInline, by caller and callee. */
  GHashTable *left;    /* The same. A callee of zero says that the caller is left. */
  GHashTable *listed;  /* By place too. */
} Scan;

static gboolean have_same_record(gconstpointer first, gconstpointer second) {
  const LtsInline *a = first, *b = second;
  return lts_inline_has_same_site(a, b) && a->verdict == b->verdict && a->through == b->through;
}

static gboolean add_new(GHashTable *set, const LtsInline *call) {
  return !g_hash_table_contains(set, call) && g_hash_table_add(set, g_memdup2(call, sizeof *call));
}

static const char *keep_type(const Scan *scan, LLVMTypeRef type) {
  char *text = LLVMPrintTypeToString(type);
  const char *kept = lts_recorder_keep(scan->recorder, text);
  LLVMDisposeMessage(text);
  return kept;
}

static void add_call(const Scan *scan, LLVMValueRef caller, LLVMValueRef instruction) {
  LLVMValueRef callee = LLVMGetCalledValue(instruction);
  gboolean is_function = LLVMIsAFunction(callee) != NULL;
  if (LLVMIsAInlineAsm(callee) || (is_function && LLVMGetIntrinsicID(callee)))
    return;
  gboolean is_direct = LLVMIsAGlobalValue(callee) != NULL;
  LtsInline call = lts_recorder_name_call(scan->recorder, lts_llvm_get_name(caller),
                                          is_direct ? lts_llvm_get_name(callee) : NULL);
  LLVMTypeRef type = LLVMGetCalledFunctionType(instruction);
  gboolean had_body =
      is_direct && (!LLVMIsDeclaration(callee) ||
                    g_hash_table_contains(scan->bodies, GSIZE_TO_POINTER(call.callee_guid)));
  call.end = LTS_END_CALL_LEFT;
  if (!is_direct) {
    call.verdict = LTS_INLINE_INDIRECT;
  } else if (is_function && had_body && LLVMGlobalGetValueType(callee) != type) {
    call.verdict = LTS_INLINE_OTHER_TYPE;
    call.conflict = (LtsConflict){LTS_CONFLICT_TYPE, keep_type(scan, type),
                                  keep_type(scan, LLVMGlobalGetValueType(callee))};
  } else {
    add_new(scan->left, &call);
    if (g_hash_table_contains(scan->refused, &call))
      return;
    call.verdict = had_body ? LTS_INLINE_UNSEEN : LTS_INLINE_NO_DEFINITION;
  }
  lts_chains_locate(scan->chains, instruction, &call);
  if (add_new(scan->listed, &call))
    g_array_append_val(lts_recorder_get_outcome(scan->recorder)->unweighed, call);
}

static void add_function(const Scan *scan, LLVMValueRef function) {
  if (LLVMIsDeclaration(function) || LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
    return;
  LtsInline whole = lts_recorder_name_call(scan->recorder, lts_llvm_get_name(function), NULL);
  add_new(scan->left, &whole);
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef next = LLVMGetFirstInstruction(block); next;
         next = LLVMGetNextInstruction(next))
      if (lts_is_call(next))
        add_call(scan, function, next);
}

void lts_remains_record(LtsRecorder *recorder, LtsChains *chains, GHashTable *bodies,
                        LLVMModuleRef module) {
  g_autoptr(GHashTable) refused = g_hash_table_new(lts_inline_hash_pair, lts_inline_has_same_pair);
  g_autoptr(GHashTable) left =
      g_hash_table_new_full(lts_inline_hash_pair, lts_inline_has_same_pair, g_free, NULL);
  g_autoptr(GHashTable) listed =
      g_hash_table_new_full(lts_inline_hash_site, have_same_record, g_free, NULL);
  GArray *decisions = lts_recorder_get_outcome(recorder)->inlines;
  for (guint i = 0; i < decisions->len; i++)
    if (!lts_inline_is_done(&g_array_index(decisions, LtsInline, i)))
      g_hash_table_add(refused, &g_array_index(decisions, LtsInline, i));
  for (LLVMValueRef next = LLVMGetFirstFunction(module); next; next = LLVMGetNextFunction(next))
    add_function(&(Scan){recorder, chains, bodies, refused, left, listed}, next);
  for (guint i = 0; i < decisions->len; i++) {
    LtsInline *decision = &g_array_index(decisions, LtsInline, i);
    decision->end = g_hash_table_contains(left, decision) ? LTS_END_CALL_LEFT
                    : g_hash_table_contains(left, &(LtsInline){decision->caller_guid})
                        ? LTS_END_NO_CALL
                        : LTS_END_NO_CALLER;
  }
}
