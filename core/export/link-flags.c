/* The flags go after those of the recorded link, so they have to overrule what it sets. */
#include "core/export/link-flags.h"

#include "core/base/i18n.h"
#include "core/base/shell.h"
#include "core/capture/command/build-system.h"
#include "core/capture/command/link-line.h"
#include "core/capture/record/linker.h"
#include "core/settings/link-options.h"
#include "core/settings/settings.h"

#include <string.h>

const char *const lts_build_system_names[] = {"clang", "cmake", "meson", "cargo", NULL};

/* LLVM asks whether these were given at all, so no value stands for "unset". */
static gboolean counts_by_presence(const LtsSettings *settings, LtsKnob knob) {
  return knob == LTS_KNOB_INLINE_THRESHOLD ||
         (knob == LTS_KNOB_INLINECOLD_THRESHOLD && settings->is_set[LTS_KNOB_INLINE_THRESHOLD]);
}

/* lld reads -mllvm after -plugin-opt=, wherever they stand, so only -mllvm is sure to overrule. */
static char *dup_flag(LtsKnob knob, double value, gboolean overrules) {
  if (!overrules || lts_knob_get_info(knob)->group != LTS_KNOB_GROUP_IMPORT)
    return lts_knob_dup_linker_flag(knob, value);
  g_autofree char *option = lts_knob_dup_llvm_option(knob, value);
  return g_strconcat("-mllvm=", option, NULL);
}

/* Takes lld's word. LLVM's plugin has one option for all that is LLVM's, and the last one wins. */
static char *respell_for_plugin(char *word) {
  g_autofree char *own = word;
  if (g_str_has_prefix(own, "-mllvm="))
    return g_strconcat("-plugin-opt=", own + strlen("-mllvm="), NULL);
  if (g_str_has_prefix(own, "--lto-O"))
    return g_strconcat("-plugin-opt=", own + strlen("--lto-"), NULL);
  return g_steal_pointer(&own);
}

static void choose_flags(LtsLinkFlags *result, const LtsRecipe *recipe, const LtsSettings *recorded,
                         const LtsSettings *settings) {
  g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  LtsLinkerKind linker = lts_linker_get_kind(recipe);
  result->needs_lld = linker == LTS_LINKER_GNU && lts_settings_get(settings, LTS_KNOB_ICF) != 0;
  gboolean has_plugin =
      linker == LTS_LINKER_GOLD || (linker == LTS_LINKER_GNU && !result->needs_lld);
  for (GStrv word = recipe->arguments; has_plugin && *word; word++)
    result->has_blind_cache |= strstr(*word, "cache-dir=") != NULL;
  if (linker == LTS_LINKER_UNKNOWN || result->needs_lld)
    g_strv_builder_add(flags, "-fuse-ld=lld");
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++) {
    if (!settings->is_set[knob] && !recorded->is_set[knob])
      continue;
    if (!settings->is_set[knob] && counts_by_presence(settings, knob)) {
      result->obstacle = knob;
      continue;
    }
    double value = lts_settings_get(settings, knob);
    g_autofree char *flag =
        dup_flag(knob, value, recorded->is_set[knob] && recorded->values[knob] != value);
    if (!flag || (knob == LTS_KNOB_ICF && has_plugin && linker == LTS_LINKER_GNU))
      continue;
    flag = has_plugin ? respell_for_plugin(flag) : flag;
    g_autofree char *for_driver = g_strconcat("-Wl,", flag, NULL);
    g_strv_builder_add(flags, for_driver);
    g_strv_builder_add(words, flag);
  }
  for (GStrv option = settings->options; option && *option; option++) {
    g_autofree char *word = has_plugin ? respell_for_plugin(g_strdup(*option)) : g_strdup(*option);
    g_autofree char *for_driver = lts_link_option_format(word);
    g_strv_builder_add(words, word);
    g_strv_builder_add(flags, for_driver);
  }
  result->flags = g_strv_builder_end(flags);
  result->words = g_strv_builder_end(words);
}

/* The target that most likely makes this output: `libfoo.so.1` is `foo`. */
static char *guess_cmake_target(const LtsRecipe *recipe, const LtsLinkLine *line) {
  char *known = lts_build_system_dup_cmake_target(recipe);
  g_autofree char *name = known ? known : g_path_get_basename(line->output);
  char *suffix = strstr(name, ".so");
  gboolean is_library = !known && suffix && line->output_kind == LTS_OUTPUT_SHARED;
  if (is_library)
    *suffix = '\0';
  char *target = g_strdup(name + (is_library && g_str_has_prefix(name, "lib") ? 3 : 0));
  return g_strcanon(target, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.+-", '_');
}

/* An option's value can be any text, such as $ORIGIN. */
static char *quote(const char *flag, LtsBuildSystem system) {
  if (system == LTS_FOR_CLANG)
    return lts_shell_join((const char *[]){flag, NULL});
  const char *special = system == LTS_FOR_MESON   ? "\\'"
                        : system == LTS_FOR_CARGO ? ""
                                                  : "\\\"$;#() ";
  GString *text = g_string_new(NULL);
  for (; *flag; flag++)
    g_string_append_printf(text, "%s%c", strchr(special, *flag) ? "\\" : "", *flag);
  return g_string_free(text, FALSE);
}

/* Without a recipe, it is for every link. */
static char *format_text(GStrv flags, LtsBuildSystem system, const LtsRecipe *recipe,
                         const LtsLinkLine *line) {
  static const char *const separators[] = {" ", " ", "', '", " -Clink-arg="};
  g_autoptr(GString) words = g_string_new(NULL);
  for (GStrv flag = flags; *flag; flag++) {
    g_autofree char *quoted = quote(*flag, system);
    g_string_append_printf(words, "%s%s", flag > flags ? separators[system] : "", quoted);
  }
  g_autofree char *joined = g_strdup(words->str);
  if (!*flags || system == LTS_FOR_CLANG)
    return g_steal_pointer(&joined);
  if (system == LTS_FOR_MESON)
    return g_strdup_printf(recipe ? "link_args: ['%s'],"
                                  : "add_project_link_arguments(['%s'], language: ['c', 'cpp'])",
                           joined);
  if (system == LTS_FOR_CARGO)
    return g_strconcat("-Clink-arg=", joined, NULL);
  if (!recipe)
    return g_strdup_printf("add_link_options(%s)", joined);
  g_autofree char *target = guess_cmake_target(recipe, line);
  return g_strdup_printf("target_link_options(%s PRIVATE %s)", target, joined);
}

LtsLinkFlags *lts_link_flags_new(const LtsRecipe *recipe, const LtsSettings *settings,
                                 LtsBuildSystem system, GError **error) {
  if (!lts_settings_check_reproducible(settings, error))
    return NULL;
  g_autoptr(LtsLinkLine) line = lts_link_line_parse((const char *const *)recipe->arguments, error);
  if (!line)
    return NULL;
  LtsLinkFlags *result = g_new(LtsLinkFlags, 1);
  *result = (LtsLinkFlags){system, .obstacle = LTS_N_KNOBS};
  choose_flags(result, recipe, line->settings, settings);
  result->text = format_text(result->flags, system, recipe, line);
  return result;
}

void lts_link_flags_widen(LtsLinkFlags *flags) {
  g_free(flags->text);
  flags->text = format_text(flags->flags, flags->system, NULL, NULL);
  flags->is_for_all = TRUE;
}

void lts_link_flags_free(LtsLinkFlags *flags) {
  g_strfreev(flags->words);
  g_strfreev(flags->flags);
  g_free(flags->text);
  g_free(flags);
}
