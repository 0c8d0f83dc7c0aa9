#include "core/backend/plan/backend-config.h"

#include "config.h"
#include "core/backend/workers/requests.h"
#include "core/base/paths.h"
#include "core/settings/call-rules.h"
#include "revision.h"

#include <glib/gstdio.h>

LtsHash lts_toolchain_get_key(void) {
  /* A rebuilt LLVM of the same version comes with a rebuilt lld. */
  g_autofree char *lld = lts_paths_dup_llvm_tool("ld.lld");
  GStatBuf status = {0};
  g_stat(lld, &status);
  LtsHasher *hasher = lts_hasher_new("toolchain " LTS_LLVM_VERSION " " LTS_WORKER_REVISION);
  lts_hasher_add_number(hasher, (guint64)status.st_size);
  lts_hasher_add_number(hasher, (guint64)status.st_mtime);
  return lts_hasher_finish(hasher);
}

static LtsRelocation get_relocation(LtsOutputKind output) {
  if (output == LTS_OUTPUT_RELOCATABLE)
    return LTS_RELOCATION_OF_MODULE;
  return output == LTS_OUTPUT_EXECUTABLE ? LTS_RELOCATION_STATIC : LTS_RELOCATION_PIC;
}

static void add_knobs(GPtrArray *options, const LtsSettings *settings, LtsKnobGroup group) {
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    if (settings->is_set[knob] && lts_knob_get_info(knob)->group == group)
      g_ptr_array_add(options, lts_knob_dup_llvm_option(knob, settings->values[knob]));
}

/* Rules about single calls take the place of the link's own list. */
static void add_options(GPtrArray *options, GStrv more, const LtsSettings *settings) {
  for (; more && *more; more++)
    if (!settings->calls || !g_str_has_prefix(*more + strspn(*more, "-"), LTS_REPLAY_OPTION))
      g_ptr_array_add(options, g_strdup(*more));
}

static LtsHash make_key(LtsLlvmConfig llvm, const GPtrArray *options) {
  llvm.options = (const char *const *)options->pdata;
  g_autoptr(GBytes) encoded = lts_encode(&lts_llvm_config_schema, &llvm);
  LtsHasher *hasher = lts_hasher_new("backend configuration");
  lts_hasher_add_hash(hasher, lts_toolchain_get_key());
  lts_hasher_add_hash(hasher, lts_hash_bytes(encoded));
  return lts_hasher_finish(hasher);
}

/* What clang and rustc pass by themselves. Each only chooses how code is generated, is blind to the
 * names of symbols, and prints nothing. */
static gboolean has_known_passes(const LtsBackendOptions *backend, GStrv options) {
  static const char *const known[] = {"code-model",
                                      "crash-diagnostics-dir",
                                      "data-sections",
                                      "debugger-tune",
                                      "emulated-tls",
                                      "fp-contract",
                                      "function-sections",
                                      "generate-arange-section",
                                      "mattr",
                                      "mcpu",
                                      "relax-elf-relocations",
                                      "relocation-model",
                                      "stack-size-section",
                                      "x86-relax-relocations",
                                      NULL};
  for (GStrv option = options; option && *option; option++) {
    const char *start = *option + strspn(*option, "-");
    g_autofree char *name = g_strndup(start, strcspn(start, "="));
    if (!g_strv_contains(known, name))
      return FALSE;
  }
  return !backend->passes && !*backend->pass_plugins;
}

LtsConfig *lts_config_new(const LtsLinkLine *line, const LtsSettings *settings) {
  const LtsBackendOptions *backend = &line->backend;
  guint level = (guint)lts_settings_get(settings, LTS_KNOB_LTO_O);
  LtsConfig *config = g_new(LtsConfig, 1);
  config->line = line;
  config->llvm = (LtsLlvmConfig){
      .level = level,
      .codegen_level = backend->codegen_level < 0 ? MAX(level, 2) : (guint)backend->codegen_level,
      .relocation = get_relocation(line->output_kind),
      .passes = backend->passes,
      .alias_analyses = backend->alias_analyses,
      .sample_profile = backend->sample_profile,
      .cs_profile = backend->cs_profile,
      .cs_profile_generate = backend->cs_profile_generate,
      .pgo_warn_mismatch = backend->pgo_warn_mismatch,
      .block_sections = backend->block_sections,
      .block_address_map = backend->block_address_map,
      .unique_block_section_names = backend->unique_block_section_names,
      .pass_plugins = (const char *const *)backend->pass_plugins};
  GPtrArray *options = g_ptr_array_new_null_terminated(8, NULL, TRUE);
  add_options(options, backend->llvm_options, settings);
  gboolean is_known = has_known_passes(backend, (GStrv)options->pdata);
  add_knobs(options, settings, LTS_KNOB_GROUP_CODEGEN);
  config->function_key = is_known ? make_key(config->llvm, options) : (LtsHash){0};
  add_knobs(options, settings, LTS_KNOB_GROUP_INLINE);
  config->is_usual = is_known && !backend->sample_profile;
  config->key = config->is_usual ? config->function_key : make_key(config->llvm, options);
  config->knobs = (LtsSettings){0};
  memcpy(config->knobs.is_set, settings->is_set, sizeof settings->is_set);
  memcpy(config->knobs.values, settings->values, sizeof settings->values);
  config->thresholds = lts_thresholds_from_settings(settings);
  config->llvm.options = (const char *const *)g_ptr_array_free(options, FALSE);
  return config;
}

void lts_config_free(LtsConfig *config) {
  g_strfreev((GStrv)config->llvm.options);
  g_free(config);
}
