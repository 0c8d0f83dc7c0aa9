/* A function's calls that summaries say too little about: looped, indirect and already inlined. */
#include "app/worker/inspect/dispatch.h"

#include <llvm-c/DebugInfo.h>

typedef struct {
  GArray *sites;
  LLVMValueRef function;
  LLVMContextRef context;
  GHashTable *owners;
  GHashTable *seen; /* The places of inlined calls that have been added. */
  GHashTable *marked;
} Writer;

static const char *name_global(LLVMValueRef value) {
  return value && LLVMIsAGlobalValue(value) ? lts_llvm_get_name(value) : "";
}

/* The linker's name of the function whose source has that location. Line tables alone have only
 * the plain name, which has to do for a function that is no longer in the module. */
static const char *name_function_at(const Writer *writer, LLVMMetadataRef location) {
  LLVMValueRef scope = location ? lts_find_subprogram(writer->context, location) : NULL;
  LLVMValueRef owner =
      scope ? g_hash_table_lookup(writer->owners, LLVMValueAsMetadata(scope)) : NULL;
  return owner ? name_global(owner) : lts_get_subprogram_name(scope);
}

static void add_site(const Writer *writer, LtsSiteKind kind, const char *callee,
                     LLVMMetadataRef location, guint loop_depth) {
  LLVMMetadataRef file = location ? LLVMDIScopeGetFile(LLVMDILocationGetScope(location)) : NULL;
  unsigned size = 0;
  const char *path = file ? LLVMDIFileGetFilename(file, &size) : NULL;
  const char *within =
      name_function_at(writer, location && LLVMDILocationGetInlinedAt(location) ? location : NULL);
  LtsSiteFacts site = {lts_llvm_get_name(writer->function),
                       callee,
                       within,
                       size ? path : "",
                       location ? LLVMDILocationGetLine(location) : 0,
                       location ? LLVMDILocationGetColumn(location) : 0,
                       loop_depth,
                       kind};
  g_array_append_val(writer->sites, site);
}

static void add_inlined_sites(const Writer *writer, LLVMMetadataRef location, guint loop_depth) {
  for (LLVMMetadataRef site; location && (site = LLVMDILocationGetInlinedAt(location)) &&
                             g_hash_table_add(writer->seen, site);
       location = site)
    add_site(writer, LTS_SITE_GONE, name_function_at(writer, location), site, loop_depth);
}

/* The address that a pointer was loaded from, without its offsets; NULL if it was not loaded. */
static LLVMValueRef find_table(LLVMValueRef pointer) {
  if (!LLVMIsALoadInst(pointer))
    return NULL;
  LLVMValueRef address = LLVMGetOperand(pointer, 0);
  /* Unreachable code can hold an instruction that uses itself. */
  for (int depth = 0; depth < 8; depth++)
    if (LLVMIsAGetElementPtrInst(address) || LLVMIsAConstantExpr(address))
      address = LLVMGetOperand(address, 0);
  return address;
}

static void add_call(const Writer *writer, LLVMValueRef call, guint loop_depth) {
  LLVMValueRef target = LLVMGetCalledValue(call);
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(call);
  if (LLVMIsAInlineAsm(target) || LLVMIsAIntrinsicInst(call))
    return;
  if (!LLVMIsAGlobalValue(target)) {
    LtsDispatch dispatch;
    gboolean is_virtual = lts_read_dispatch(call, writer->marked, &dispatch);
    add_site(writer, is_virtual ? LTS_SITE_VIRTUAL : LTS_SITE_INDIRECT,
             name_global(find_table(target)), location, loop_depth);
    g_array_index(writer->sites, LtsSiteFacts, writer->sites->len - 1).dispatch = dispatch;
  } else if (loop_depth > 0) {
    add_site(writer, LTS_SITE_LOOPED, name_global(target), location, loop_depth);
  }
}

void lts_add_sites(GArray *sites, LLVMValueRef function, GHashTable *owners) {
  g_autoptr(GHashTable) depths = lts_find_loop_depths(function);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) marked = lts_find_marked_calls(function);
  Writer writer = {sites,  function, LLVMGetModuleContext(LLVMGetGlobalParent(function)),
                   owners, seen,     marked};
  for (LLVMBasicBlockRef basic = LLVMGetFirstBasicBlock(function); basic;
       basic = LLVMGetNextBasicBlock(basic)) {
    guint depth = GPOINTER_TO_UINT(g_hash_table_lookup(depths, basic));
    for (LLVMValueRef next = LLVMGetFirstInstruction(basic); next;
         next = LLVMGetNextInstruction(next)) {
      add_inlined_sites(&writer, LLVMInstructionGetDebugLoc(next), depth);
      if (lts_is_call(next))
        add_call(&writer, next, depth);
    }
  }
}
