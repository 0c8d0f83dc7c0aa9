/* Flags that do nothing, switch inlining off, or link at a lower level than the compile. */
#include "core/analysis/findings/findings-private.h"

#include "core/analysis/forecast/predict.h"

#include <string.h>

#define ADD_FLAG(cause, ...) lts_review_add(review, LTS_FINDING_FLAG, cause, 0, __VA_ARGS__)

/* Flags that clang takes for a link, and does not pass on. */
static void review_driver(LtsReview *review) {
  for (GStrv word = review->run->recipe->driver; word && *word; word++) {
    if (g_str_equal(*word, "-Xlinker") || g_str_equal(*word, "-Xclang"))
      word += word[1] != NULL;
    else if (g_str_equal(*word, "-mllvm") && word[1])
      ADD_FLAG("dropped",
               _("“-mllvm %s” does not reach the link: clang keeps it for compiling. "
                 "Write -Wl,-mllvm,%s."),
               word[1], word[1]);
    else if (g_str_equal(*word, "-Os") || g_str_equal(*word, "-Oz"))
      ADD_FLAG("no effect",
               _("At the link, %s means -O2. Only functions that were compiled with "
                 "it are optimized for size."),
               *word);
    else if (g_str_has_prefix(*word, "-finline-limit") || g_str_has_prefix(*word, "-fno-inline"))
      ADD_FLAG("no effect", _("%s has no effect on the link."), *word);
  }
}

static void review_linker(LtsReview *review) {
  g_autoptr(GArray) arguments =
      lts_arguments_split((const char *const *)review->run->recipe->arguments, NULL);
  const LtsArgument *setters[LTS_N_KNOBS] = {0};
  const char *values[LTS_N_KNOBS];
  gboolean has_cache = FALSE;
  for (guint i = 0; arguments && i < arguments->len; i++) {
    const LtsArgument *argument = &g_array_index(arguments, LtsArgument, i);
    g_autofree char *text = lts_argument_dup_text(argument);
    has_cache =
        has_cache || (argument->role == LTS_ARGUMENT_NO_EFFECT && strstr(text, "cache-dir="));
    if (argument->role == LTS_ARGUMENT_LLVM && strstr(argument->value, "-force-attribute="))
      ADD_FLAG("no effect", _("%s has no effect on the link."), text);
    LtsKnob knob;
    const char *value;
    if (!lts_link_line_find_knob(argument, &knob, &value))
      continue;
    /* clang itself passes a level, which people then override. */
    if (setters[knob] && knob != LTS_KNOB_LTO_O && g_strcmp0(values[knob], value) != 0)
      ADD_FLAG("overridden", _("The link sets %s more than once, so only one of them counts."),
               lts_knob_get_info(knob)->name);
    setters[knob] = argument;
    values[knob] = value;
  }
  for (LtsKnob knob = 0; has_cache && knob < LTS_N_KNOBS; knob++)
    if (setters[knob] && lts_knob_get_info(knob)->group == LTS_KNOB_GROUP_INLINE &&
        strstr(setters[knob]->word, "plugin-opt"))
      ADD_FLAG("stale cache",
               _("%s is set with -plugin-opt=, which lld's cache does not see: a "
                 "change of it returns the old code. Set it with -Wl,-mllvm,."),
               lts_knob_get_info(knob)->name);
}

static void review_idle_knobs(LtsReview *review) {
  const LtsSettings *settings = review->run->info->settings;
  gboolean imports = settings->mode == LTS_MODE_THIN || settings->mode == LTS_MODE_PARTITIONED;
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++) {
    const LtsKnobInfo *info = lts_knob_get_info(knob);
    gboolean needs_profile =
        (knob >= LTS_KNOB_IMPORT_HOT_EVOLUTION_FACTOR && knob <= LTS_KNOB_IMPORT_COLD_MULTIPLIER) ||
        knob == LTS_KNOB_HOT_CALLSITE_THRESHOLD;
    if (!settings->is_set[knob])
      continue;
    if ((info->group == LTS_KNOB_GROUP_IMPORT && !imports) ||
        (info->group == LTS_KNOB_GROUP_PARTITION && settings->mode != LTS_MODE_PARTITIONED))
      ADD_FLAG("no effect", _("%s has no effect in the mode “%s”."), info->name,
               lts_mode_get_name(settings->mode));
    else if (needs_profile && !review->has_profile)
      ADD_FLAG("no effect", _("%s has no effect, since no module was compiled with a profile."),
               info->name);
  }
}

static void review_levels(LtsReview *review) {
  const LtsSettings *settings = review->run->info->settings;
  const char *compiled = review->run->recipe->compile_level;
  int level = (int)lts_settings_get(settings, LTS_KNOB_LTO_O);
  int wanted = compiled && g_ascii_isdigit(*compiled) ? MIN(*compiled - '0', 3) : 2;
  LtsFinding *finding = NULL;
  if (level == 0)
    finding = ADD_FLAG("inlining off", _("The link is at lto-O=0, so nothing is imported, inlined "
                                         "or optimized. Give the link an -O flag."));
  else if (compiled && level < wanted)
    finding = ADD_FLAG("lower level",
                       _("The code was compiled with -O%s, but is linked at -O%d, "
                         "where most optimizing happens. Give the link -O%d too."),
                       compiled, level, wanted);
  if (finding)
    finding->assignment = g_strdup_printf("lto-O=%d", wanted ? wanted : 2);
  if (level > 0 && review->run->link->optimized &&
      lts_settings_get(settings, LTS_KNOB_IMPORT_INSTR_LIMIT) == 0)
    ADD_FLAG("inlining off", _("import-instr-limit=0 switches off inlining across modules."))
        ->assignment = g_strdup("import-instr-limit=unset");
  if (level > 0 && lts_settings_get_inline_threshold(settings) <= 0)
    ADD_FLAG("inlining off",
             _("inline-threshold=%d lets ordinary calls be inlined only where that "
               "costs nothing."),
             lts_settings_get_inline_threshold(settings))
        ->assignment = g_strdup("inline-threshold=unset");
}

static void review_unoptimized(LtsReview *review) {
  enum {
    FEWEST_FUNCTIONS = 3
  };
  guint n_modules = 0;
  LtsModuleId first = LTS_NONE;
  for (LtsModuleId module = 0; module < review->index->n_modules; module++) {
    const LtsSummary *summary = &review->index->modules[module].summary;
    guint n_functions = 0;
    guint n_noinline = 0;
    for (const LtsSummaryDef *def = summary->defs; def < summary->defs + summary->n_defs; def++) {
      n_functions += def->kind == LTS_KIND_FUNCTION;
      n_noinline += def->kind == LTS_KIND_FUNCTION && (def->flags & LTS_DEF_NO_INLINE);
    }
    if (n_noinline == n_functions && n_functions >= FEWEST_FUNCTIONS && n_modules++ == 0)
      first = module;
  }
  if (n_modules > 0)
    ADD_FLAG("inlining off",
             lts_plural("In %u module, %s, every function is noinline, as -O0 and -fno-inline make "
                        "them.",
                        "In %u modules, such as %s, every function is noinline, as -O0 and "
                        "-fno-inline make them.",
                        n_modules),
             n_modules, review->index->modules[first].module->name)
        ->module = first;
}

void lts_review_flags(LtsReview *review) {
  review_levels(review);
  review_unoptimized(review);
  review_driver(review);
  review_linker(review);
  review_idle_knobs(review);
}
