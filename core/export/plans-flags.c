/* The flags that make clang run a backend as the run did. */
#include "core/export/export.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/capture/command/input.h"
#include "core/settings/settings.h"

#include <string.h>

typedef struct {
  const LtsRun *run;
  const char *root;
  GStrvBuilder *words;
  GHashTable *inputs;
} Flags;

/* Adds `option` and `value` as one word. A value that names an input names its copy. */
static void add_valued(const Flags *flags, const char *option, const char *value) {
  g_autofree char *path = lts_path_resolve(flags->run->recipe->directory, value);
  g_autofree char *word = g_hash_table_contains(flags->inputs, value)
                              ? g_strconcat(option, flags->root, path, NULL)
                              : g_strconcat(option, value, NULL);
  g_strv_builder_add(flags->words, word);
}

/* lld takes the code generator's own options, which clang has under other names or not at all. */
static void add_llvm_option(const Flags *flags, const char *option) {
  const char *bare = option + strspn(option, "-");
  if (g_str_has_prefix(bare, "mcpu=")) {
    add_valued(flags, "-march=", bare + strlen("mcpu="));
    return;
  }
  if (g_str_has_prefix(bare, "function-sections") || g_str_has_prefix(bare, "data-sections"))
    return;
  const char *equals = strchr(option, '=');
  g_autofree char *name = g_strndup(option, equals ? (gsize)(equals + 1 - option) : 0);
  g_strv_builder_add(flags->words, "-mllvm");
  add_valued(flags, name, option + strlen(name));
}

static void add_backend_options(const Flags *flags, const LtsBackendOptions *backend) {
  if (backend->sample_profile)
    add_valued(flags, "-fprofile-sample-use=", backend->sample_profile);
  if (backend->cs_profile_generate)
    g_strv_builder_add(flags->words, "-fcs-profile-generate");
  else if (backend->cs_profile)
    add_valued(flags, "-fprofile-use=", backend->cs_profile);
  if (backend->block_sections) {
    gboolean listed =
        !g_strv_contains((const char *[]){"all", "none", NULL}, backend->block_sections);
    add_valued(flags, listed ? "-fbasic-block-sections=list=" : "-fbasic-block-sections=",
               backend->block_sections);
  }
  if (backend->block_address_map)
    g_strv_builder_add(flags->words, "-fbasic-block-address-map");
  if (backend->unique_block_section_names)
    g_strv_builder_add(flags->words, "-funique-basic-block-section-names");
  for (GStrv plugin = backend->pass_plugins; plugin && *plugin; plugin++)
    add_valued(flags, "-fpass-plugin=", *plugin);
  for (GStrv option = backend->llvm_options; option && *option; option++)
    add_llvm_option(flags, *option);
}

GStrv lts_plans_dup_clang_flags(const LtsRun *run, const char *root, gboolean includes) {
  const LtsSettings *settings = run->info->settings;
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_autofree char *level = g_strdup_printf("-O%d", (int)lts_settings_get(settings, LTS_KNOB_LTO_O));
  g_strv_builder_add_many(words, level, "-ffunction-sections", "-fdata-sections",
                          run->line->output_kind == LTS_OUTPUT_EXECUTABLE ? "-fno-pic" : "-fPIC",
                          NULL);
  g_autoptr(GHashTable) inputs = lts_input_array_index(run->inputs);
  add_backend_options(&(Flags){run, root, words, inputs}, &run->line->backend);
  /* The assembler appends the name of an included file to each of these, even an absolute name. */
  g_autofree char *relative = g_strconcat("-I", root, run->recipe->directory, NULL);
  g_autofree char *absolute = g_strconcat("-I", root, NULL);
  if (includes)
    g_strv_builder_add_many(words, "-Xclang", relative, "-Xclang", absolute, NULL);
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++) {
    if (!settings->is_set[knob] || !lts_knob_reaches_backends(knob) || knob == LTS_KNOB_LTO_O)
      continue;
    g_autofree char *option = lts_knob_dup_llvm_option(knob, settings->values[knob]);
    g_strv_builder_add_many(words, "-mllvm", option, NULL);
  }
  return g_strv_builder_end(words);
}
