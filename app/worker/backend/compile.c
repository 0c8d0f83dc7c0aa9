/* A backend: import, optimize, generate code. core/backend/workers/job.h describes the job.
 *
 * LLVM drives a thin backend, and calls us between the steps. For a partition it only applies each
 * module's plan; we then merge the modules and take the other steps ourselves.
 */
#include "app/worker/backend/canonical.h"
#include "app/worker/backend/job-files.h"
#include "app/worker/backend/listing.h"
#include "app/worker/backend/passes.h"
#include "app/worker/backend/rivals.h"
#include "app/worker/requests.h"
#include "core/backend/plan/backend-config.h"
#include "core/backend/workers/channel.h"
#include "core/backend/workers/probe.h"
#include "core/backend/workers/result.h"
#include "core/base/i18n.h"

#include <llvm-c/Linker.h>
#include <string.h>
#include <sys/mman.h>

#define TRACE_GRANULARITY_MICROSECONDS 50

typedef struct {
  GVariant *job;
  LtsPoint stop;
  LtsLlvmConfig config;
  LtsLlvmListener listener;
  LLVMContextRef context;
  LtsRecorder *recorder;
  LtsJobFiles files;
  LtsMeter meter;
  LtsUsage steps[LTS_N_STEPS];
  gboolean keeps_ir; /* It is not to be made canonical. */
  int dwarf;         /* An anonymous file, or -1. */
  GString *code;
  GBytes *product;
  GVariantDict *result;
  GError *error; /* Of a step that LLVM called. */
} Backend;

static gboolean get_flag(const Backend *backend, const char *key) {
  gboolean value = FALSE;
  g_variant_lookup(backend->job, key, "b", &value);
  return value;
}

static void insert_bytes(Backend *backend, const char *key, GBytes *bytes) {
  g_variant_dict_insert_value(backend->result, key, lts_variant_new_bytes(bytes));
}

static LtsLlvmRelocation get_relocation(LtsOutputKind output) {
  if (output == LTS_OUTPUT_RELOCATABLE)
    return LTS_LLVM_RELOCATION_OF_MODULE;
  return output == LTS_OUTPUT_EXECUTABLE ? LTS_LLVM_RELOCATION_STATIC : LTS_LLVM_RELOCATION_PIC;
}

static gboolean configure(Backend *backend, GError **error) {
  LtsLlvmConfig *config = &backend->config;
  const char **options;
  guint32 output;
  gboolean switches[4];
  g_variant_lookup(backend->job, "config", LTS_CONFIG_FORMAT, &options, &config->level,
                   &config->codegen_level, &output, &config->passes, &config->alias_analyses,
                   &config->sample_profile, &config->cs_profile, &switches[0], &switches[1],
                   &config->block_sections, &switches[2], &switches[3], &config->pass_plugins);
  config->relocation = get_relocation(output);
  config->cs_profile_generate = switches[0];
  config->pgo_warn_mismatch = switches[1];
  config->block_address_map = switches[2];
  config->unique_block_section_names = switches[3];
  config->assembly = backend->stop == LTS_POINT_ASSEMBLY;
  g_variant_lookup(backend->job, "dwarf-name", "^ay", &config->dwarf_name);
  config->dwarf_path = "";
  if (*config->dwarf_name && !config->assembly) {
    backend->dwarf = memfd_create("dwarf", 0);
    config->dwarf_path = g_strdup_printf("/proc/self/fd/%d", backend->dwarf);
  }
  /* A plugin and embedded bitcode would show the change. Other pipelines may leave dead code. */
  backend->keeps_ir = *config->pass_plugins || *config->passes || config->level == 0;
  for (const char **option = options; *option; option++) {
    if (!lts_llvm_set_option(*option))
      return lts_fail(error, LTS_ERROR_TOOL, _("LLVM does not accept the option %s"), *option);
    backend->keeps_ir |= strstr(*option, "lto-embed-bitcode") != NULL;
  }
  return TRUE;
}

/* Ends a probe at one of the points where the module is IR. Returns whether it did. */
static gboolean stop_at(Backend *backend, LtsPoint point, LLVMModuleRef module) {
  if (backend->stop != point)
    return FALSE;
  backend->listener.remark = NULL;
  const char *text;
  if (g_variant_lookup(backend->job, "passes", "&s", &text))
    lts_passes_run(module, &backend->config, text, &backend->error);
  if (g_variant_lookup(backend->job, "list", "^&ay", &text))
    backend->code = lts_listing_from_module(module, text, backend->recorder);
  else if (!get_flag(backend, "no-product"))
    lts_llvm_write_exactly(module, lts_llvm_append, backend->code);
  return TRUE;
}

static bool finish_import(LLVMModuleRef module, void *data) {
  Backend *backend = data;
  g_autoptr(GBytes) overrides = lts_variant_lookup_bytes(backend->job, "overrides");
  lts_passes_apply_overrides(module, overrides, backend->recorder);
  backend->steps[LTS_STEP_IMPORT] = lts_meter_lap(&backend->meter);
  backend->listener.remark = lts_recorder_add_remark;
  return !stop_at(backend, LTS_POINT_IMPORTED, module);
}

/* Equal IR, use lists included, gives an equal object. */
static GBytes *find_object(Backend *backend, LLVMModuleRef module) {
  LtsHash codegen_key;
  if (backend->dwarf >= 0 ||
      !lts_variant_lookup_data(backend->job, "codegen-key", &codegen_key, sizeof codegen_key))
    return NULL;
  if (!backend->keeps_ir)
    lts_canonicalize(module);
  g_autoptr(GString) bitcode = g_string_new(NULL);
  lts_llvm_write_exactly(module, lts_llvm_append, bitcode);
  LtsHasher *hasher = lts_hasher_new("optimized IR");
  lts_hasher_add_hash(hasher, codegen_key);
  lts_hasher_add_data(hasher, bitcode->str, bitcode->len);
  LtsHash key = lts_hasher_finish(hasher);
  g_variant_dict_insert_value(backend->result, "ir-key", lts_variant_new_data(&key, sizeof key));

  LtsCache *cache = get_flag(backend, "fresh") ? NULL : lts_cache_open(NULL);
  g_autoptr(GBytes) note = cache ? lts_cache_load_note(cache, key) : NULL;
  if (!note || g_bytes_get_size(note) != sizeof(LtsHash))
    return NULL;
  return lts_cache_load_file(cache, *(const LtsHash *)g_bytes_get_data(note, NULL));
}

static bool finish_optimization(LLVMModuleRef module, void *data) {
  Backend *backend = data;
  backend->listener.remark = NULL;
  backend->steps[LTS_STEP_OPTIMIZE] = lts_meter_lap(&backend->meter);
  GBytes *rivals = lts_rivals_list(module);
  if (rivals)
    insert_bytes(backend, "rivals", rivals);
  if (stop_at(backend, LTS_POINT_OPTIMIZED, module))
    return false;
  backend->product = find_object(backend, module);
  g_variant_dict_insert(backend->result, "skipped", "b", backend->product != NULL);
  return !backend->product;
}

static void finish_codegen(const char *data, size_t size, void *backend) {
  lts_llvm_append(data, size, ((Backend *)backend)->code);
}

static bool stop_after_import(LLVMModuleRef module, void *data) {
  return false;
}

static LLVMModuleRef load_module(Backend *backend, const char *path, guint64 *identity,
                                 GError **error) {
  guint position = lts_job_files_find(&backend->files, path);
  const LtsLlvmFile *file = &g_array_index(backend->files.files, LtsLlvmFile, position);
  LLVMModuleRef module = NULL;
  /* Each module is verified once, by its own backend, and not again wherever it is imported. */
  if (!lts_llvm_check(lts_llvm_load(backend->context, file, &module), error) ||
      !lts_passes_verify(module, error))
    return NULL;
  *identity = g_array_index(backend->files.identities, guint64, position);
  lts_recorder_add_statics(backend->recorder, module, *identity);
  return module;
}

static LLVMModuleRef run_plan(Backend *backend, GVariant *plans, gsize position, gboolean merging,
                              GError **error) {
  const char *path;
  g_autoptr(GVariant) bytes = NULL;
  g_variant_get_child(plans, position, "(&s@ay)", &path, &bytes);
  guint64 identity;
  LLVMModuleRef module = load_module(backend, path, &identity, error);
  LtsLlvmFile plan = {"plan", g_variant_get_data(bytes), g_variant_get_size(bytes)};
  LtsLlvmSteps steps = {merging ? stop_after_import : finish_import, finish_optimization,
                        finish_codegen, backend};
  const GArray *files = backend->files.files;
  if (!module ||
      !lts_llvm_check(lts_llvm_run_backend(&backend->config, module, &plan,
                                           (LtsLlvmFile *)files->data, files->len, &steps),
                      error))
    return NULL;
  if (merging)
    lts_passes_mark_statics(module, identity, backend->recorder);
  return module;
}

static gboolean compile_merged(Backend *backend, GVariant *plans, GBytes *internal,
                               GError **error) {
  LLVMModuleRef merged = LLVMModuleCreateWithNameInContext("ld-temp.o", backend->context);
  for (gsize i = 0; i < g_variant_n_children(plans); i++) {
    LLVMModuleRef module = run_plan(backend, plans, i, TRUE, error);
    if (!module)
      return FALSE;
    if (LLVMLinkModules2(merged, module))
      return lts_fail(error, LTS_ERROR_TOOL, _("the modules cannot be merged"));
  }
  lts_passes_distrust_weak(merged);
  lts_passes_internalize(merged, internal);
  if (!lts_passes_verify(merged, error))
    return FALSE;
  if (!finish_import(merged, backend))
    return TRUE;
  const LtsLlvmConfig *config = &backend->config;
  g_autofree char *pipeline = g_strdup_printf("lto<O%u>", config->level);
  if (!lts_passes_run(merged, config, *config->passes ? config->passes : pipeline, error))
    return FALSE;
  return !finish_optimization(merged, backend) ||
         lts_llvm_check(lts_llvm_generate(config, merged, finish_codegen, backend), error);
}

static gboolean take_steps(Backend *backend, GError **error) {
  if (backend->stop == LTS_POINT_LOADED) {
    const char *path;
    guint64 identity;
    g_variant_lookup(backend->job, "subject", "&s", &path);
    LLVMModuleRef module = load_module(backend, path, &identity, error);
    return module && stop_at(backend, LTS_POINT_LOADED, module);
  }
  g_autoptr(GVariant) plans = g_variant_lookup_value(backend->job, "plans", NULL);
  g_autoptr(GBytes) internal = lts_variant_lookup_bytes(backend->job, "merged");
  if (internal)
    return compile_merged(backend, plans, internal, error);
  return run_plan(backend, plans, 0, FALSE, error) != NULL;
}

static gboolean gather_result(Backend *backend, GError **error) {
  const char *name;
  if (backend->config.assembly && g_variant_lookup(backend->job, "list", "^&ay", &name))
    backend->code = lts_listing_from_assembly(backend->code->str, name, backend->recorder);
  if (!backend->product)
    backend->product = g_string_free_to_bytes(backend->code);
  if (backend->stop == LTS_POINT_OBJECT) {
    if (!lts_recorder_add_object(backend->recorder, backend->product, error))
      return FALSE;
    GMappedFile *dwarf =
        backend->dwarf < 0 ? NULL : g_mapped_file_new_from_fd(backend->dwarf, FALSE, NULL);
    if (dwarf)
      insert_bytes(backend, "dwarf", g_mapped_file_get_bytes(dwarf));
  }
  if (!get_flag(backend, "no-product"))
    insert_bytes(backend, "product", backend->product);
  if (get_flag(backend, "trace")) {
    GString *trace = g_string_new(NULL);
    lts_llvm_write_trace(lts_llvm_append, trace);
    insert_bytes(backend, "trace", g_string_free_to_bytes(trace));
  }
  insert_bytes(backend, "outcome", lts_outcome_pack(lts_recorder_get_outcome(backend->recorder)));
  backend->steps[LTS_STEP_CODEGEN] = lts_meter_lap(&backend->meter);
  g_variant_dict_insert_value(backend->result, "steps",
                              lts_variant_new_data(backend->steps, sizeof backend->steps));
  return TRUE;
}

GVariant *lts_serve_compile(GVariant *job, GError **error) {
  Backend backend = {job,         LTS_POINT_OBJECT,           .recorder = lts_recorder_new(),
                     .dwarf = -1, .code = g_string_new(NULL), .result = g_variant_dict_new(NULL)};
  lts_meter_start(&backend.meter);
  g_variant_lookup(job, "stop", "u", &backend.stop);
  if (get_flag(&backend, "trace"))
    lts_llvm_start_trace(TRACE_GRANULARITY_MICROSECONDS);
  backend.listener.user = backend.recorder;
  if (!configure(&backend, error) ||
      !lts_job_files_map(&backend.files, job, backend.recorder, error))
    return NULL;
  backend.context = lts_llvm_create_context(&backend.listener);
  if (!take_steps(&backend, error))
    return NULL;
  if (backend.error)
    g_propagate_error(error, backend.error);
  else if (backend.listener.failed)
    lts_fail(error, LTS_ERROR_TOOL, _("LLVM reported an error"));
  else if (gather_result(&backend, error))
    return g_variant_dict_end(backend.result);
  return NULL;
}
