#include "app/worker/code/loop-bodies.h"

#include "app/worker/code/trees.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* From each place in the function to the name of what is called there. That is empty if several
 * things are, as everywhere in a function without line tables that calls more than one. */
static GHashTable *list_calls(LLVMValueRef function) {
  GHashTable *calls = g_hash_table_new(NULL, NULL);
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block)) {
    for (LLVMValueRef next = LLVMGetFirstInstruction(block); next;
         next = LLVMGetNextInstruction(next)) {
      if (LLVMGetInstructionOpcode(next) != LLVMCall)
        continue;
      LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(next));
      const char *name = callee ? lts_llvm_get_name(callee) : "";
      if (g_str_has_prefix(name, "llvm.lifetime."))
        continue;
      gpointer key = lts_site_key(1, LLVMGetDebugLocLine(next), LLVMGetDebugLocColumn(next));
      const char *other = g_hash_table_lookup(calls, key);
      g_hash_table_insert(calls, key, (gpointer)(!other || other == name ? name : ""));
    }
  }
  return calls;
}

static gboolean is_vector_latch(LLVMValueRef branch) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(branch));
  LLVMValueRef loop =
      LLVMGetMetadata(branch, LLVMGetMDKindIDInContext(context, "llvm.loop", strlen("llvm.loop")));
  for (int i = 1; loop && i < LLVMGetNumOperands(loop); i++) {
    LLVMValueRef property = LLVMGetOperand(loop, (unsigned)i);
    LLVMValueRef first = property && LLVMIsAMDNode(property) && LLVMGetNumOperands(property) > 0
                             ? LLVMGetOperand(property, 0)
                             : NULL;
    unsigned length = 0;
    const char *name = first ? LLVMGetMDString(first, &length) : NULL;
    if (name && g_strstr_len(name, length, "llvm.loop.isvectorized"))
      return TRUE;
  }
  return FALSE;
}

/* The calls through which the instruction came into the function that has the loop. `home` is where
 * that function itself was inlined, or NULL. */
static void add_sites(LLVMValueRef instruction, LLVMMetadataRef home, guint64 function,
                      GHashTable *sites) {
  LLVMMetadataRef place = LLVMInstructionGetDebugLoc(instruction);
  LLVMMetadataRef first = place ? LLVMDILocationGetInlinedAt(place) : NULL, call = first;
  while (call && call != home)
    call = LLVMDILocationGetInlinedAt(call);
  for (; call == home && first != home; first = LLVMDILocationGetInlinedAt(first))
    g_hash_table_add(sites, lts_site_key(function, LLVMDILocationGetLine(first),
                                         LLVMDILocationGetColumn(first)));
}

/* A vectorized loop has no branches, so its latch is nearly always all of it. */
static void find_vector_sites(LLVMValueRef function, guint64 guid, GHashTable *sites) {
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block)) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    LLVMMetadataRef place = LLVMInstructionGetDebugLoc(branch);
    if (!place || !is_vector_latch(branch))
      continue;
    for (LLVMValueRef next = LLVMGetFirstInstruction(block); next;
         next = LLVMGetNextInstruction(next))
      if (LLVMGetTypeKind(LLVMTypeOf(next)) == LLVMVectorTypeKind)
        add_sites(next, LLVMDILocationGetInlinedAt(place), guid, sites);
  }
}

void lts_loop_bodies_inspect(LLVMModuleRef module, GArray *loops, const GArray *verdicts,
                             GHashTable *vector_sites, LtsRecorder *recorder) {
  g_autoptr(GHashTable) calls = NULL;
  LLVMValueRef listed = NULL, searched = NULL;
  for (guint i = 0; i < loops->len; i++) {
    LtsLoop *loop = &g_array_index(loops, LtsLoop, i);
    const LtsLoopVerdict *verdict = &g_array_index(verdicts, LtsLoopVerdict, i);
    LLVMValueRef function = LLVMGetNamedFunction(module, verdict->function);
    if (function && loop->width > 0 && function != searched)
      find_vector_sites(searched = function, loop->guid, vector_sites);
    if (!function || !verdict->is_call)
      continue;
    if (function != listed) {
      g_clear_pointer(&calls, g_hash_table_unref);
      calls = list_calls(listed = function);
    }
    const char *callee =
        g_hash_table_lookup(calls, lts_site_key(1, verdict->line, verdict->column));
    if (callee && *callee && !g_str_has_prefix(callee, "llvm."))
      loop->callee = lts_recorder_identify(recorder, callee)->name;
  }
}
