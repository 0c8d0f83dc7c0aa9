#include "app/worker/inline/chains.h"

#include "app/worker/inspect/facts.h"
#include "core/settings/call-rules.h"

#include <llvm-c/DebugInfo.h>

/* What lies around a call, and so around all that inlining puts in its place. */
typedef struct {
  LLVMValueRef call; /* These two are only compared, since inlining may delete them. */
  LLVMValueRef after;
  LLVMValueRef before; /* Optional. */
  LLVMBasicBlockRef block;
  LLVMBasicBlockRef next_block;
  gboolean callee_has_lines;
} Mark;

struct LtsChains {
  LtsRecorder *recorder;
  GHashTable *frames;  /* From an LtsFrame to its number. */
  GHashTable *brought; /* From a call that inlining has made to the number of its frame. */
  GHashTable *unlined; /* Those of them that have the place of another call. */
  Mark mark;
};

/* The recorder keeps each text once, so pointers can be compared. */
static guint hash_frame(gconstpointer data) {
  const LtsFrame *frame = data;
  return g_direct_hash(frame->function) * 31 + frame->outer * 8191 + frame->line * 127 +
         frame->column;
}

static gboolean equal_frames(gconstpointer first, gconstpointer second) {
  const LtsFrame *a = first, *b = second;
  return a->function == b->function && a->file == b->file && a->line == b->line &&
         a->column == b->column && a->outer == b->outer;
}

LtsChains *lts_chains_new(LtsRecorder *recorder) {
  LtsChains *chains = g_new(LtsChains, 1);
  *chains = (LtsChains){recorder, g_hash_table_new(hash_frame, equal_frames),
                        g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
  return chains;
}

static guint32 add_frame(LtsChains *chains, LtsFrame frame) {
  guint32 number = GPOINTER_TO_UINT(g_hash_table_lookup(chains->frames, &frame));
  if (!number) {
    number = g_array_append_val(lts_recorder_get_outcome(chains->recorder)->frames, frame)->len;
    g_hash_table_insert(chains->frames, g_memdup2(&frame, sizeof frame), GUINT_TO_POINTER(number));
  }
  return number;
}

static const char *keep_file(const LtsChains *chains, LLVMMetadataRef location) {
  LLVMMetadataRef file = location ? LLVMDIScopeGetFile(LLVMDILocationGetScope(location)) : NULL;
  unsigned size = 0;
  const char *path = file ? LLVMDIFileGetFilename(file, &size) : NULL;
  return lts_recorder_keep(chains->recorder, size ? path : "");
}

static const char *keep_function(const LtsChains *chains, LLVMContextRef context,
                                 LLVMMetadataRef location) {
  const char *name = lts_get_subprogram_name(lts_find_subprogram(context, location));
  return lts_recorder_identify(chains->recorder, name)->name;
}

const char *lts_chains_keep_site(const LtsChains *chains, LLVMValueRef call) {
  g_autoptr(GString) site = g_string_new(NULL);
  for (LLVMMetadataRef location = LLVMInstructionGetDebugLoc(call); location;
       location = LLVMDILocationGetInlinedAt(location)) {
    LLVMValueRef function = lts_find_subprogram(LLVMGetTypeContext(LLVMTypeOf(call)), location);
    g_string_append_printf(
        site, "%s%s:%u:%u", site->len ? LTS_SITE_SEPARATOR : "", lts_get_subprogram_name(function),
        LLVMDILocationGetLine(location) - LLVMDISubprogramGetLine(LLVMValueAsMetadata(function)),
        LLVMDILocationGetColumn(location));
  }
  return lts_recorder_keep(chains->recorder, strpbrk(site->str, ";\r\n") ? "" : site->str);
}

static guint32 add_frames(LtsChains *chains, LLVMContextRef context, LLVMMetadataRef location) {
  if (!LLVMDILocationGetInlinedAt(location))
    return 0;
  g_autoptr(GPtrArray) inwards = g_ptr_array_new();
  for (; location; location = LLVMDILocationGetInlinedAt(location))
    g_ptr_array_add(inwards, location);
  guint32 number = 0;
  for (guint i = inwards->len - 1; i > 0; i--) {
    LLVMMetadataRef site = inwards->pdata[i];
    number = add_frame(chains, (LtsFrame){keep_function(chains, context, inwards->pdata[i - 1]),
                                          keep_file(chains, site), LLVMDILocationGetLine(site),
                                          LLVMDILocationGetColumn(site), number});
  }
  return number;
}

void lts_chains_locate(LtsChains *chains, LLVMValueRef call, LtsInline *decision) {
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(call);
  decision->file = keep_file(chains, location);
  decision->line = location ? LLVMDILocationGetLine(location) : 0;
  decision->column = location ? LLVMDILocationGetColumn(location) : 0;
  /* Line 0 is for a call that was merged from several, and has only the chain that they share. */
  decision->knows_chain = decision->line > 0 && !g_hash_table_contains(chains->unlined, call);
  decision->through = decision->knows_chain
                          ? add_frames(chains, LLVMGetTypeContext(LLVMTypeOf(call)), location)
                          : GPOINTER_TO_UINT(g_hash_table_lookup(chains->brought, call));
}

void lts_chains_mark(LtsChains *chains, LLVMValueRef call) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(call);
  chains->mark = (Mark){
      call,  LLVMGetNextInstruction(call), LLVMGetPreviousInstruction(call),
      block, LLVMGetNextBasicBlock(block), LLVMGetSubprogram(LLVMGetCalledValue(call)) != NULL};
}

/* LLVM splits the call's block there, and puts the callee's blocks between the halves. */
void lts_chains_add_inlined(LtsChains *chains, const LtsInline *decision) {
  const Mark *mark = &chains->mark;
  g_hash_table_remove(chains->brought, mark->call);
  gboolean has_lines = !g_hash_table_remove(chains->unlined, mark->call) && mark->callee_has_lines;
  guint32 number = 0;
  for (LLVMBasicBlockRef block = mark->block; block && block != mark->next_block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef next = block == mark->block && mark->before
                                 ? LLVMGetNextInstruction(mark->before)
                                 : LLVMGetFirstInstruction(block);
         next; next = LLVMGetNextInstruction(next)) {
      if (next == mark->after)
        return;
      if (!lts_is_call(next))
        continue;
      if (!number)
        number = add_frame(chains, (LtsFrame){decision->callee, decision->file, decision->line,
                                              decision->column, decision->through});
      g_hash_table_insert(chains->brought, next, GUINT_TO_POINTER(number));
      if (!has_lines)
        g_hash_table_add(chains->unlined, next);
    }
}

void lts_chains_forget_calls(LtsChains *chains) {
  g_hash_table_remove_all(chains->brought);
  g_hash_table_remove_all(chains->unlined);
}
