/* lld passes an option to LLVM in two ways, and they differ on a warm ThinLTO cache. An option
 * after -mllvm is part of every module's cache key; one after -plugin-opt= is not. Import lists are
 * in the key anyway, so import knobs take -plugin-opt= and rebuild only the modules that change.
 * Any other option needs -mllvm, or the cache would hand back the old code.
 *
 * Each flag is a single word, because CMake drops a word that repeats.
 */
#include "core/settings/flags.h"

char *lts_knob_dup_llvm_option(LtsKnob knob, double value) {
  g_autofree char *text = lts_knob_format_value(knob, value);
  return g_strconcat("-", lts_knob_get_info(knob)->name, "=", text, NULL);
}

char *lts_knob_dup_linker_flag(LtsKnob knob, double value) {
  LtsKnobGroup group = lts_knob_get_info(knob)->group;
  if (group == LTS_KNOB_GROUP_PARTITION)
    return NULL;
  if (knob == LTS_KNOB_GC_SECTIONS)
    return g_strdup(value != 0 ? "--gc-sections" : "--no-gc-sections");
  if (knob == LTS_KNOB_LTO_O)
    return g_strdup_printf("--lto-O%d", (int)value);
  g_autofree char *option = lts_knob_dup_llvm_option(knob, value);
  if (group == LTS_KNOB_GROUP_LINK)
    return g_strconcat("-", option, NULL);
  gboolean shapes_import_lists =
      group == LTS_KNOB_GROUP_IMPORT && knob != LTS_KNOB_DISABLE_THINLTO_FUNCATTRS;
  return g_strconcat(shapes_import_lists ? "-plugin-opt=" : "-mllvm=", option, NULL);
}

GStrv lts_settings_dup_linker_flags(const LtsSettings *settings) {
  g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++) {
    g_autofree char *flag =
        settings->is_set[knob] ? lts_knob_dup_linker_flag(knob, settings->values[knob]) : NULL;
    if (flag)
      g_strv_builder_add(flags, flag);
  }
  return g_strv_builder_end(flags);
}
