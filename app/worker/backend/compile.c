/* A backend: import, optimize, generate code.
 *
 * LLVM drives a thin backend, and calls us between the steps. For a partition it only applies each
 * module's plan; we then merge the modules and take the other steps ourselves.
 */
#include "app/worker/backend/listing.h"
#include "app/worker/backend/orderings.h"
#include "app/worker/backend/passes.h"
#include "app/worker/backend/reads.h"
#include "app/worker/backend/recorder.h"
#include "app/worker/code/code-log.h"
#include "app/worker/inline/decisions.h"
#include "app/worker/llvm/dwarf.h"
#include "app/worker/requests.h"
#include "app/worker/reuse/functions.h"
#include "app/worker/reuse/imported.h"
#include "core/base/files.h"

#include <llvm-c/Linker.h>
#include <sys/mman.h>
#include <unistd.h>

#define TRACE_GRANULARITY_MICROSECONDS 50

typedef struct {
  const LtsCompileRequest *job;
  LtsCompileAnswer *answer;
  LtsLlvmOutput output;
  LtsLlvmListener listener;
  LLVMContextRef context;
  LtsRecorder *recorder;
  LtsDecisionLog *decisions;
  LtsCodeLog *code_log;
  LtsLlvmFile *bitcode; /* Of each of the job's modules. */
  LtsMeter meter;
  int dwarf; /* An anonymous file, or -1. */
  LtsLlvmSteps steps;
  LtsKept *kept; /* NULL if nothing is to be reused. */
  LtsFunctionReuse *functions;
  LtsImported *imported; /* As an earlier backend kept it. */
  GStrv statics;         /* These three are from before importing. */
  guint64 machine;
  guint64 n_side_effects;
  GString *code;
  LtsLister *lister;
} Backend;

static const LtsJobModule *get_module(const Backend *backend, guint position) {
  return &g_array_index(backend->job->modules, LtsJobModule, position);
}

/* The members of an archive share one mapping. It lasts as long as the process. */
static gboolean map_bitcode(Backend *backend, GError **error) {
  g_autoptr(GHashTable) mapped = g_hash_table_new(g_str_hash, g_str_equal);
  backend->bitcode = g_new(LtsLlvmFile, backend->job->modules->len);
  for (guint i = 0; i < backend->job->modules->len; i++) {
    const LtsJobModule *module = get_module(backend, i);
    GBytes *bytes = g_hash_table_lookup(mapped, module->file);
    if (!bytes && !(bytes = lts_file_map(module->file, error)))
      return FALSE;
    g_hash_table_insert(mapped, (gpointer)module->file, bytes);
    const void *data = g_bytes_get_region(bytes, 1, module->offset, module->size);
    if (!data)
      return lts_fail(error, LTS_ERROR_INPUT, _("%s: the file is truncated"), module->file);
    backend->bitcode[i] = (LtsLlvmFile){module->path, data, module->size};
    lts_recorder_add_source(backend->recorder, module->digits, module->source_file);
  }
  return TRUE;
}

static gboolean configure(Backend *backend, GError **error) {
  const LtsCompileRequest *job = backend->job;
  backend->output = (LtsLlvmOutput){job->stop == LTS_POINT_ASSEMBLY, job->dwarf_name};
  if (job->dwarf_name && !backend->output.assembly) {
    backend->dwarf = memfd_create("dwarf", 0);
    backend->output.dwarf_path = g_strdup_printf("/proc/self/fd/%d", backend->dwarf);
  }
  return lts_llvm_set_options(job->config.options) ||
         lts_fail(error, LTS_ERROR_TOOL, _("LLVM does not accept the link's options"));
}

static const char *const heard_passes[] = {LTS_DECISION_LOG_PASSES, LTS_CODE_LOG_PASSES, NULL};

static void hear(const LtsLlvmRemark *remark, void *data) {
  Backend *backend = data;
  if (!lts_code_log_add_remark(backend->code_log, remark))
    lts_decision_log_add_remark(remark, backend->decisions);
}

/* Ends a probe at one of the points where the module is IR. Returns whether it did. */
static gboolean stop_at(Backend *backend, LtsPoint point, LLVMModuleRef module) {
  const LtsCompileRequest *job = backend->job;
  if (job->listing && point == MIN(job->stop, LTS_POINT_OPTIMIZED))
    backend->lister = lts_lister_new(module, job->listing, job->listed_guid, backend->recorder);
  if (job->stop != point)
    return FALSE;
  if (job->want_product && !job->listing)
    lts_llvm_write_exactly(module, lts_llvm_append, backend->code);
  return TRUE;
}

static void take_step(LtsLlvmStep *step, void *data) {
  Backend *backend = data;
  if (backend->functions)
    lts_function_reuse_take(backend->functions, step);
  else
    lts_llvm_step_run(step);
}

static bool start_optimization(Backend *backend, LLVMModuleRef module) {
  lts_passes_apply_overrides(module, backend->job->overrides, backend->recorder);
  if (backend->job->adds_lines)
    lts_llvm_add_line_tables(module);
  lts_code_log_begin(backend->code_log, module);
  backend->answer->steps[LTS_STEP_IMPORT] = lts_meter_lap(&backend->meter);
  backend->listener.remark = hear;
  return !stop_at(backend, LTS_POINT_IMPORTED, module);
}

static bool finish_import(LLVMModuleRef module, void *data) {
  Backend *backend = data;
  if (lts_imported_digest_machine(module) != backend->machine)
    backend->functions = NULL;
  if (backend->functions && (backend->job->reuse.keeps_import || backend->imported) &&
      lts_kept_count_side_effects(backend->kept) == backend->n_side_effects)
    lts_imported_keep(backend->kept, backend->job, module, (const char *const *)backend->statics,
                      backend->imported);
  return start_optimization(backend, module);
}

static bool finish_optimization(LLVMModuleRef module, void *data) {
  Backend *backend = data;
  lts_code_log_inspect(backend->code_log, module);
  lts_decision_log_finish(backend->decisions, module);
  backend->answer->steps[LTS_STEP_OPTIMIZE] = lts_meter_lap(&backend->meter);
  return !stop_at(backend, LTS_POINT_OPTIMIZED, module);
}

static void finish_codegen(const char *data, size_t size, void *backend) {
  lts_llvm_append(data, size, ((Backend *)backend)->code);
}

static bool stop_after_import(LLVMModuleRef module, void *data) {
  return false;
}

static LLVMModuleRef load_module(Backend *backend, guint position, GError **error) {
  LLVMModuleRef module = NULL;
  /* Each module is verified once, by its own backend, and not again wherever it is imported. */
  if (!lts_llvm_check(lts_llvm_load(backend->context, &backend->bitcode[position], &module),
                      error) ||
      !lts_passes_verify(module, error))
    return NULL;
  const LtsJobModule *own = get_module(backend, position);
  backend->statics = lts_llvm_list_statics(module);
  lts_recorder_add_statics(backend->recorder, (const char *const *)backend->statics, own->digits,
                           own->source_file);
  backend->machine = lts_imported_digest_machine(module);
  return module;
}

static LtsLlvmFile to_file(const char *path, GBytes *bytes) {
  return (LtsLlvmFile){path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
}

static LLVMModuleRef run_plan(Backend *backend, guint position, GError **error) {
  const LtsCompileRequest *job = backend->job;
  LtsLlvmFile plan = to_file("plan", get_module(backend, position)->plan);
  LLVMModuleRef module = load_module(backend, position, error);
  return module && lts_llvm_check(lts_llvm_run_backend(&job->config, &backend->output, module,
                                                       &plan, backend->bitcode, job->modules->len,
                                                       &backend->steps),
                                  error)
             ? module
             : NULL;
}

static gboolean resume_after_import(Backend *backend, GError **error) {
  const LtsJobModule *own = get_module(backend, 0);
  LtsLlvmFile file = to_file(own->path, backend->imported->bitcode);
  LtsLlvmFile plan = to_file("plan", own->plan);
  LLVMModuleRef module = NULL;
  if (!lts_llvm_check(lts_llvm_load_again(backend->context, &file, &module), error))
    return FALSE;
  *lts_llvm_get_name_counter(module) = backend->imported->name_counter;
  lts_recorder_add_statics(backend->recorder, backend->imported->statics, own->digits,
                           own->source_file);
  return !start_optimization(backend, module) ||
         lts_llvm_check(lts_llvm_resume_backend(&backend->job->config, &backend->output, module,
                                                &plan, &backend->steps),
                        error);
}

static gboolean compile_thin(Backend *backend, GError **error) {
  if (backend->kept) {
    backend->imported = lts_imported_load(backend->kept, backend->job);
    backend->n_side_effects = lts_kept_count_side_effects(backend->kept);
  }
  return backend->imported && !backend->job->reuse.checks ? resume_after_import(backend, error)
                                                          : run_plan(backend, 0, error) != NULL;
}

static gboolean compile_merged(Backend *backend, GError **error) {
  const LtsCompileRequest *job = backend->job;
  LLVMModuleRef merged = LLVMModuleCreateWithNameInContext("ld-temp.o", backend->context);
  for (guint i = 0; i < job->modules->len && get_module(backend, i)->plan; i++) {
    LLVMModuleRef module = run_plan(backend, i, error);
    if (!module)
      return FALSE;
    lts_passes_mark_statics(module, get_module(backend, i)->digits, backend->recorder);
    if (LLVMLinkModules2(merged, module))
      return lts_fail(error, LTS_ERROR_TOOL, _("the modules cannot be merged"));
  }
  lts_passes_distrust_weak(merged);
  lts_passes_internalize(merged, job->merged);
  if (!lts_passes_verify(merged, error))
    return FALSE;
  return !start_optimization(backend, merged) ||
         lts_llvm_check(
             lts_llvm_run_merged(&job->config, &backend->output, merged, &backend->steps), error);
}

static gboolean take_steps(Backend *backend, GError **error) {
  const LtsCompileRequest *job = backend->job;
  backend->kept = lts_kept_open(job, backend->answer);
  backend->steps = (LtsLlvmSteps){job->merged ? stop_after_import : finish_import,
                                  finish_optimization, finish_codegen, backend};
  if (backend->kept) {
    backend->functions = lts_function_reuse_new(backend->kept, job->merged != NULL,
                                                &backend->listener, &backend->answer->counts);
    backend->steps.take = take_step;
  }
  return (job->merged ? compile_merged : compile_thin)(backend, error) &&
         (!backend->kept || lts_kept_close(backend->kept, error));
}

static gboolean gather_answer(Backend *backend, GError **error) {
  const LtsCompileRequest *job = backend->job;
  LtsCompileAnswer *answer = backend->answer;
  answer->product = g_string_free_to_bytes(backend->code);
  if (job->stop == LTS_POINT_OBJECT &&
      !lts_recorder_add_object(backend->recorder, answer->product, error))
    return FALSE;
  if (job->stop == LTS_POINT_OBJECT)
    lts_recorder_get_outcome(backend->recorder)->code =
        lts_code_log_finish(backend->code_log, answer->product, backend->dwarf >= 0);
  if (!job->want_product)
    answer->product = NULL;
  GMappedFile *dwarf =
      backend->dwarf < 0 ? NULL : g_mapped_file_new_from_fd(backend->dwarf, FALSE, NULL);
  answer->dwarf = dwarf ? g_mapped_file_get_bytes(dwarf) : NULL;
  if (job->want_trace) {
    GString *trace = g_string_new(NULL);
    lts_llvm_write_trace(lts_llvm_append, trace);
    answer->trace = g_string_free_to_bytes(trace);
  }
  answer->outcome = lts_outcome_pack(lts_recorder_get_outcome(backend->recorder));
  if (backend->lister && backend->output.assembly) {
    g_autofree char *assembly =
        g_strndup(g_bytes_get_data(answer->product, NULL), g_bytes_get_size(answer->product));
    lts_lister_add_assembly(backend->lister, assembly, answer->outcome);
  }
  if (backend->lister)
    answer->product = lts_lister_encode(backend->lister);
  answer->standing = lts_recorder_get_outcome(backend->recorder)->standing;
  answer->n_warnings = backend->listener.n_warnings;
  answer->steps[LTS_STEP_CODEGEN] = lts_meter_lap(&backend->meter);
  return TRUE;
}

gboolean lts_serve_compile(gconstpointer request, gpointer answer, GError **error) {
  Backend backend = {request, answer, .recorder = lts_recorder_new(), .dwarf = -1,
                     .code = g_string_new(NULL)};
  const LtsCompileRequest *job = request;
  lts_meter_start(&backend.meter);
  if (!map_bitcode(&backend, error))
    return FALSE;
  /* Without the folder, as for a run of long ago, the job still has all that the run read. */
  if (job->directory && chdir(job->directory) != 0 && chdir("/") != 0)
    return lts_fail_errno(error, job->directory);
  backend.answer->reads = g_array_new(FALSE, FALSE, sizeof(LtsJobFile));
  backend.answer->orderings = g_array_new(FALSE, FALSE, sizeof(LtsOrdering));
  lts_reads_watch(job, backend.answer->reads);
  if (job->want_trace)
    lts_llvm_start_trace(TRACE_GRANULARITY_MICROSECONDS);
  if (!configure(&backend, error))
    return FALSE;
  backend.listener.passes = heard_passes;
  backend.listener.user = &backend;
  backend.code_log = lts_code_log_new(backend.recorder);
  backend.decisions = lts_decision_log_new(backend.recorder, job);
  backend.context = lts_llvm_create_context(&backend.listener);
  lts_orderings_watch(backend.answer->orderings);
  if (!take_steps(&backend, error))
    return FALSE;
  return backend.listener.failed ? lts_fail(error, LTS_ERROR_TOOL, _("LLVM reported an error"))
                                 : gather_answer(&backend, error);
}
