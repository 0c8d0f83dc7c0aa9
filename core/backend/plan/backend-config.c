#include "core/backend/plan/backend-config.h"

#include "config.h"

#include "core/base/paths.h"
#include "core/capture/snapshot/snapshot.h"
#include "core/settings/flags.h"

#include <glib/gstdio.h>
#include <string.h>

/* Raise it when the worker makes something else of the same job. */
#define WORKER_REVISION 2

typedef struct {
  GPtrArray *inputs;
  LtsCache *cache;
} Snapshots;

LtsHash lts_toolchain_get_key(void) {
  /* A rebuilt LLVM of the same version comes with a rebuilt lld. */
  g_autofree char *lld = lts_paths_dup_llvm_tool("ld.lld");
  GStatBuf status = {0};
  g_stat(lld, &status);
  LtsHasher *hasher = lts_hasher_new("toolchain " LTS_VERSION " " LTS_LLVM_VERSION);
  lts_hasher_add_number(hasher, WORKER_REVISION);
  lts_hasher_add_number(hasher, (guint64)status.st_size);
  lts_hasher_add_number(hasher, (guint64)status.st_mtime);
  return lts_hasher_finish(hasher);
}

/* A snapshot is named by its content, so a key that covers the path covers the file. */
static char *to_snapshot(Snapshots snapshots, const char *text) {
  for (guint i = 0; text && i < snapshots.inputs->len; i++) {
    const LtsInput *input = snapshots.inputs->pdata[i];
    if (g_str_equal(input->path, text))
      return lts_cache_dup_file_path(snapshots.cache, input->content);
  }
  return g_strdup(text ? text : "");
}

static void add_option(GPtrArray *options, Snapshots snapshots, const char *option) {
  const char *equals = strchr(option, '=');
  const char *value = equals ? equals + 1 : option;
  g_autofree char *path = to_snapshot(snapshots, value);
  g_ptr_array_add(options, g_strdup_printf("%.*s%s", (int)(value - option), option, path));
}

static void add_knobs(GPtrArray *options, const LtsSettings *settings, LtsKnobGroup group) {
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    if (settings->is_set[knob] && lts_knob_get_info(knob)->group == group)
      g_ptr_array_add(options, lts_knob_dup_llvm_option(knob, settings->values[knob]));
}

static GVariant *make_value(const LtsLinkLine *line, const LtsSettings *settings,
                            Snapshots snapshots, const GPtrArray *options) {
  const LtsBackendOptions *backend = &line->backend;
  guint level = (guint)lts_settings_get(settings, LTS_KNOB_LTO_O);
  guint codegen_level = backend->codegen_level < 0 ? MAX(level, 2) : (guint)backend->codegen_level;
  g_autofree char *sample_profile = to_snapshot(snapshots, backend->sample_profile);
  /* A profile to generate is only a name, which goes into the program. */
  g_autofree char *cs_profile = backend->cs_profile_generate && backend->cs_profile
                                    ? g_strdup(backend->cs_profile)
                                    : to_snapshot(snapshots, backend->cs_profile);
  g_autofree char *block_sections = to_snapshot(snapshots, backend->block_sections);
  g_autoptr(GPtrArray) plugins = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  for (GStrv plugin = backend->pass_plugins; plugin && *plugin; plugin++)
    g_ptr_array_add(plugins, to_snapshot(snapshots, *plugin));
  return g_variant_ref_sink(g_variant_new(
      LTS_CONFIG_FORMAT, options->pdata, level, codegen_level, line->output_kind,
      backend->passes ? backend->passes : "",
      backend->alias_analyses ? backend->alias_analyses : "", sample_profile, cs_profile,
      backend->cs_profile_generate, backend->pgo_warn_mismatch, block_sections,
      backend->block_address_map, backend->unique_block_section_names, plugins->pdata));
}

static LtsHash make_key(GVariant *value) {
  LtsHasher *hasher = lts_hasher_new("backend configuration");
  lts_hasher_add_hash(hasher, lts_toolchain_get_key());
  lts_hasher_add_data(hasher, g_variant_get_data(value), g_variant_get_size(value));
  return lts_hasher_finish(hasher);
}

LtsConfig *lts_config_new(const LtsLinkLine *line, const LtsSettings *settings, GPtrArray *inputs,
                          const char *const *more_options, LtsCache *cache) {
  Snapshots snapshots = {inputs, cache};
  g_autoptr(GPtrArray) options = g_ptr_array_new_null_terminated(8, g_free, TRUE);
  for (GStrv option = line->backend.llvm_options; option && *option; option++)
    add_option(options, snapshots, *option);
  add_knobs(options, settings, LTS_KNOB_GROUP_CODEGEN);
  g_autoptr(GVariant) for_codegen = make_value(line, settings, snapshots, options);

  add_knobs(options, settings, LTS_KNOB_GROUP_INLINE);
  for (const char *const *option = more_options; option && *option; option++)
    g_ptr_array_add(options, g_strdup(*option));
  LtsConfig *config = g_new(LtsConfig, 1);
  config->value = make_value(line, settings, snapshots, options);
  config->dwo_directory = line->backend.dwo_directory;
  config->key = make_key(config->value);
  config->codegen_key = make_key(for_codegen);
  return config;
}

void lts_config_free(LtsConfig *config) {
  g_variant_unref(config->value);
  g_free(config);
}
