/* Flags that do nothing, switch inlining off, or link at a lower level than the compile. */
#include "core/analysis/findings/review.h"

#include <string.h>

#define FEWEST_FUNCTIONS 3 /* With fewer, a module may well be all noinline on purpose. */

static LtsFinding *add_flag(LtsReview *review, LtsFlagProblem problem, const char *name,
                            int value) {
  LtsFinding *finding = lts_review_add(review, LTS_FINDING_FLAG, name);
  finding->problem = problem;
  finding->amount = value;
  return finding;
}

/* Whether the linker gets that option of LLVM's by another way. */
static gboolean reaches_linker(const GArray *arguments, const char *option) {
  option += strspn(option, "-");
  for (guint i = 0; i < arguments->len; i++) {
    const LtsArgument *argument = &g_array_index(arguments, LtsArgument, i);
    if (argument->role == LTS_ARGUMENT_LLVM &&
        g_str_equal(argument->value + strspn(argument->value, "-"), option))
      return TRUE;
  }
  return FALSE;
}

/* Flags that clang takes for a link, and does not pass on. */
static void review_driver(LtsReview *review, const GArray *arguments) {
  for (GStrv word = review->run->recipe->driver; word && *word; word++) {
    if (g_str_equal(*word, "-Xlinker") || g_str_equal(*word, "-Xclang"))
      word += word[1] != NULL;
    else if (g_str_equal(*word, "-mllvm") && word[1] && !reaches_linker(arguments, word[1]))
      add_flag(review, LTS_FLAG_DROPPED, word[1], 0);
    else if (g_str_equal(*word, "-Os") || g_str_equal(*word, "-Oz"))
      add_flag(review, LTS_FLAG_SIZE_LEVEL, *word, 0);
    else if (g_str_has_prefix(*word, "-finline-limit") || g_str_has_prefix(*word, "-fno-inline"))
      add_flag(review, LTS_FLAG_IGNORED, *word, 0);
  }
}

static void review_linker(LtsReview *review, const GArray *arguments) {
  gboolean is_set[LTS_N_KNOBS] = {0};
  gboolean is_in_key[LTS_N_KNOBS] = {0}; /* lld's cache sees -mllvm, and not -plugin-opt=. */
  const char *values[LTS_N_KNOBS] = {0};
  gboolean has_cache = FALSE;
  for (guint i = 0; i < arguments->len; i++) {
    const LtsArgument *argument = &g_array_index(arguments, LtsArgument, i);
    g_autofree char *text = lts_argument_dup_text(argument);
    has_cache =
        has_cache || (argument->role == LTS_ARGUMENT_NO_EFFECT && strstr(text, "cache-dir="));
    if (argument->role == LTS_ARGUMENT_LLVM && strstr(argument->value, "-force-attribute="))
      add_flag(review, LTS_FLAG_IGNORED, text, 0);
    LtsKnob knob;
    const char *value;
    if (!lts_link_line_find_knob(argument, &knob, &value))
      continue;
    /* clang itself passes a level, which people then override. */
    if (is_set[knob] && knob != LTS_KNOB_LTO_O && g_strcmp0(values[knob], value) != 0)
      add_flag(review, LTS_FLAG_OVERRIDDEN, lts_knob_get_info(knob)->name, 0);
    is_set[knob] = TRUE;
    is_in_key[knob] = is_in_key[knob] || !strstr(argument->word, "plugin-opt");
    values[knob] = value;
  }
  for (LtsKnob knob = 0; has_cache && knob < LTS_N_KNOBS; knob++)
    if (is_set[knob] && !is_in_key[knob] && lts_knob_get_info(knob)->group == LTS_KNOB_GROUP_INLINE)
      add_flag(review, LTS_FLAG_STALE_CACHE, lts_knob_get_info(knob)->name, 0);
}

static gboolean has_imports(const LtsSettings *settings) {
  return settings->mode == LTS_MODE_THIN || settings->mode == LTS_MODE_PARTITIONED;
}

static void review_idle_knobs(LtsReview *review) {
  const LtsSettings *settings = review->run->info->settings;
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++) {
    const LtsKnobInfo *info = lts_knob_get_info(knob);
    gboolean needs_profile =
        (knob >= LTS_KNOB_IMPORT_HOT_EVOLUTION_FACTOR && knob <= LTS_KNOB_IMPORT_COLD_MULTIPLIER) ||
        knob == LTS_KNOB_HOT_CALLSITE_THRESHOLD;
    if (!settings->is_set[knob])
      continue;
    if ((info->group == LTS_KNOB_GROUP_IMPORT && !has_imports(settings)) ||
        (info->group == LTS_KNOB_GROUP_PARTITION && settings->mode != LTS_MODE_PARTITIONED))
      add_flag(review, LTS_FLAG_WRONG_MODE, info->name, 0);
    else if (needs_profile && !review->has_profile)
      add_flag(review, LTS_FLAG_NO_PROFILE, info->name, 0);
  }
}

/* These remedies are settings, which hold whether the link or `--set` gave the value, and in any
 * build system. */
static void review_levels(LtsReview *review) {
  const LtsSettings *settings = review->run->info->settings;
  const char *compiled = review->run->recipe->compile_level;
  int level = (int)lts_settings_get(settings, LTS_KNOB_LTO_O);
  int wanted = compiled && g_ascii_isdigit(*compiled) ? MIN(*compiled - '0', 3) : 2;
  int threshold = lts_settings_get_inline_threshold(settings);
  if (level == 0 || (compiled && level < wanted))
    add_flag(review, level ? LTS_FLAG_LEVEL_LOWER : LTS_FLAG_LEVEL_ZERO, compiled, level)
        ->assignment = g_strdup_printf("lto-O=%d", wanted ? wanted : 2);
  if (level > 0 && has_imports(settings) &&
      lts_settings_get(settings, LTS_KNOB_IMPORT_INSTR_LIMIT) == 0)
    add_flag(review, LTS_FLAG_NO_IMPORTS, NULL, 0)->assignment =
        g_strdup("import-instr-limit=unset");
  if (level > 0 && threshold <= 0)
    add_flag(review, LTS_FLAG_NO_INLINING, NULL, threshold)->assignment =
        g_strdup("inline-threshold=unset");
}

static void review_unoptimized(LtsReview *review) {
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
    add_flag(review, LTS_FLAG_ALL_NOINLINE, NULL, (int)n_modules)->module = first;
}

void lts_review_flags(LtsReview *review) {
  g_autoptr(GArray) arguments =
      lts_arguments_split((const char *const *)review->run->recipe->arguments, NULL);
  review_levels(review);
  review_unoptimized(review);
  if (arguments) {
    review_driver(review, arguments);
    review_linker(review, arguments);
  }
  review_idle_knobs(review);
}
