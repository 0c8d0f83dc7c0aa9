#include "app/worker/code/code-log.h"

#include "app/worker/code/loop-bodies.h"
#include "app/worker/code/trees.h"
#include "app/worker/llvm/dwarf.h"
#include "core/formats/elf.h"

#include <llvm-c/Target.h>
#include <string.h>

/* Variables that are inlined again and again can add up past any frame. */
#define MOST_LOCALS G_MAXUINT32

typedef struct {
  LtsFunctionCode code;
  guint64 culprit_locals;
  gboolean lacks_lines;
} Function;

struct LtsCodeLog {
  LtsRecorder *recorder;
  LtsCodeFacts *facts;
  GHashTable *functions;    /* Function, by GUID. */
  GHashTable *vector_sites; /* See trees.h. */
  GArray *verdicts;         /* LtsLoopVerdict, for each of the facts' loops. */
  LtsLoopVerdict next;      /* What has been said against the loop at hand, */
  const char *reason;       /* and the first such words; or NULL. */
};

LtsCodeLog *lts_code_log_new(LtsRecorder *recorder) {
  LtsCodeLog log = {recorder, lts_code_facts_new(), g_hash_table_new(NULL, NULL),
                    g_hash_table_new(NULL, NULL),
                    g_array_new(FALSE, FALSE, sizeof(LtsLoopVerdict))};
  return g_memdup2(&log, sizeof log);
}

static const char *keep(LtsCodeLog *log, LtsLlvmText text) {
  g_autofree char *copy = lts_llvm_dup_text(text);
  return g_string_chunk_insert_const(log->facts->text, copy);
}

static Function *find_function(const LtsCodeLog *log, guint64 guid) {
  return g_hash_table_lookup(log->functions, GSIZE_TO_POINTER(guid));
}

static Function *get_function(LtsCodeLog *log, const char *llvm_name) {
  const LtsOriginal *original = lts_recorder_identify(log->recorder, llvm_name);
  Function *function = find_function(log, original->guid);
  if (!function) {
    function = g_memdup2(&(Function){{original->guid, original->name, ""}}, sizeof(Function));
    g_hash_table_insert(log->functions, GSIZE_TO_POINTER(original->guid), function);
  }
  return function;
}

static guint64 measure_locals(LLVMValueRef function, LLVMTargetDataRef layout) {
  guint64 bytes = 0;
  for (LLVMValueRef next = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)); next;
       next = LLVMGetNextInstruction(next))
    if (LLVMIsAAllocaInst(next) && LLVMIsAConstantInt(LLVMGetOperand(next, 0)))
      bytes += LLVMABISizeOfType(layout, LLVMGetAllocatedType(next)) *
               LLVMConstIntGetZExtValue(LLVMGetOperand(next, 0));
  return bytes;
}

void lts_code_log_begin(LtsCodeLog *log, LLVMModuleRef module) {
  for (LLVMValueRef next = LLVMGetFirstFunction(module); next; next = LLVMGetNextFunction(next)) {
    if (LLVMIsDeclaration(next))
      continue;
    Function *function = get_function(log, lts_llvm_get_name(next));
    function->code.own_locals = measure_locals(next, LLVMGetModuleDataLayout(module));
    function->lacks_lines = !lts_llvm_has_line_table(next);
  }
}

static gboolean is(LtsLlvmText text, const char *word) {
  return text.size == strlen(word) && (text.size == 0 || memcmp(text.data, word, text.size) == 0);
}

static guint64 read_number(const LtsLlvmRemark *remark, const char *key) {
  LtsLlvmText text = lts_llvm_find_argument(remark, key);
  g_autofree char *digits = lts_llvm_dup_text(text);
  return g_ascii_strtoull(digits, NULL, 10);
}

/* Its first sentence: the others advise on pragmas. */
static const char *keep_reason(LtsCodeLog *log, const LtsLlvmRemark *remark) {
  static const char prefix[] = "loop not vectorized: ";
  g_autoptr(GString) words = g_string_new(NULL);
  for (size_t i = 0; i < remark->n_arguments; i++)
    g_string_append_len(words, remark->arguments[i].value.data,
                        (gssize)remark->arguments[i].value.size);
  const char *start = words->str + (g_str_has_prefix(words->str, prefix) ? strlen(prefix) : 0);
  const char *end = strstr(start, ". ");
  return keep(log, (LtsLlvmText){
                       start, MIN(end ? (size_t)(end - start) : G_MAXSIZE, strcspn(start, "\n"))});
}

/* The vectorizer gives its reasons against a loop, and then a verdict. */
static void add_loop_remark(LtsCodeLog *log, const LtsLlvmRemark *remark) {
  const char *name = keep(log, remark->name), *function = keep(log, remark->function);
  gboolean is_done = g_str_equal(name, "Vectorized");
  gboolean has_reason = g_str_equal(name, "VectorizationNotBeneficial") ||
                        g_str_equal(name, "MissedExplicitlyDisabled");
  if (g_str_has_prefix(name, "Interleav") || g_str_equal(name, "AllDisabled"))
    return;
  if (log->next.function != function || !log->reason || has_reason) {
    gboolean is_call = strstr(name, "Libcall") || g_str_equal(name, "CantVectorizeCall");
    log->next = (LtsLoopVerdict){function, is_call, remark->line, remark->column};
    log->reason = g_str_equal(name, "MissedDetails") ? "" : keep_reason(log, remark);
  }
  if (!is_done && !has_reason && !g_str_equal(name, "MissedDetails"))
    return;
  LtsFunctionCode *code = &get_function(log, function)->code;
  LtsLoop loop = {code->guid,
                  code->name,
                  keep(log, remark->file),
                  is_done ? "" : log->reason,
                  "",
                  remark->line,
                  remark->column,
                  is_done ? MAX(read_number(remark, "VectorizationFactor"), 1) : 0};
  ++*(is_done ? &code->n_vectorized : &code->n_scalar);
  log->next.is_call &= !is_done;
  g_array_append_val(log->facts->loops, loop);
  g_array_append_val(log->verdicts, log->next);
  log->reason = NULL;
}

gboolean lts_code_log_add_remark(LtsCodeLog *log, const LtsLlvmRemark *remark) {
  if (is(remark->pass, "loop-vectorize") || is(remark->pass, ""))
    add_loop_remark(log, remark);
  else if (!is(remark->pass, "prologepilog"))
    return FALSE;
  else if (is(remark->name, "StackSize"))
    get_function(log, keep(log, remark->function))->code.stack =
        read_number(remark, "NumStackBytes");
  return TRUE;
}

void lts_code_log_inspect(LtsCodeLog *log, LLVMModuleRef module) {
  lts_loop_bodies_inspect(module, log->facts->loops, log->verdicts, log->vector_sites,
                          log->recorder);
}

/* The inliner works from callees to callers, so a callee has all of its own by then. Returns how
 * the trees can be made. */
static LtsTreeMethod follow_inlines(LtsCodeLog *log, const GArray *decisions) {
  LtsTreeMethod method = LTS_TREES_EMPTY;
  for (guint i = 0; i < decisions->len; i++) {
    const LtsInline *call = &g_array_index(decisions, LtsInline, i);
    if (!lts_inline_is_done(call))
      continue;
    Function *caller = find_function(log, call->caller_guid);
    const Function *callee = find_function(log, call->callee_guid);
    if (method != LTS_TREES_MISSING)
      method = (caller && caller->lacks_lines) || (callee && callee->lacks_lines)
                   ? LTS_TREES_MISSING
                   : LTS_TREES_FROM_LINES;
    if (!caller || !callee)
      continue;
    guint64 brought = callee->code.own_locals + callee->code.inlined_locals;
    caller->code.inlined_locals = MIN(caller->code.inlined_locals + brought, MOST_LOCALS);
    if (brought > caller->culprit_locals) {
      caller->culprit_locals = brought;
      caller->code.culprit = call->callee;
    }
  }
  return method;
}

GBytes *lts_code_log_finish(LtsCodeLog *log, GBytes *object, gboolean is_split) {
  const LtsOutcome *outcome = lts_recorder_get_outcome(log->recorder);
  LtsCodeFacts *facts = log->facts;
  facts->method = follow_inlines(log, outcome->inlines);
  for (guint i = 0; i < outcome->emitted->len; i++) {
    const Function *function =
        find_function(log, g_array_index(outcome->emitted, LtsEmitted, i).guid);
    if (function &&
        (function->code.stack || function->code.n_vectorized || function->code.n_scalar))
      g_array_append_val(facts->functions, function->code);
  }
  LtsElf elf;
  Elf64_Shdr info;
  gboolean has_info =
      lts_elf_open(&elf, g_bytes_get_data(object, NULL), g_bytes_get_size(object)) &&
      lts_elf_find_section(&elf, ".debug_info", &info);
  if (has_info && is_split)
    facts->method = LTS_TREES_MISSING;
  else if (has_info && facts->method != LTS_TREES_MISSING) {
    facts->method = LTS_TREES_FROM_LINES;
    lts_trees_read(&elf, log->recorder, log->vector_sites, facts);
  }
  return lts_code_facts_pack(facts);
}
