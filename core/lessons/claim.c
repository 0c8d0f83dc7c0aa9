/* A claim: what a lesson says of a run, as `[not] VERB NAME`, which the engine can confirm. */
#include "core/lessons/lesson.h"

#include "core/analysis/lab.h"
#include "core/analysis/names/names.h"
#include "core/analysis/profile/profile.h"
#include "core/base/i18n.h"
#include "core/base/nearest.h"
#include "core/store/outcomes.h"

#include <string.h>

typedef struct {
  const LtsRun *run;
  GPtrArray *outcomes;
  const LtsIndex *index;
  const LtsNames *names;
  const char *profile;
  GCancellable *cancellable;
  GError **error;
  /* What the claim at hand is about. */
  LtsSymbolId symbol;
  LtsDefId def;
  LtsModuleId module;
  const char *text; /* What follows the name, for a verb that takes more. */
  LtsPoint point;   /* Of the listing that it searches. */
} Evidence;

static gboolean is_imported(const Evidence *evidence) {
  LtsModuleId first = 0;
  LtsModuleId last = evidence->index->n_modules - 1;
  if (*evidence->text)
    first = last = lts_names_find_module(evidence->names, evidence->text, evidence->error);
  for (LtsModuleId module = first; module != LTS_NONE && module <= last; module++) {
    const LtsImport *import =
        lts_thin_link_find_import(evidence->run->link, module, evidence->symbol);
    if (import && lts_import_is_taken(import))
      return TRUE;
  }
  return FALSE;
}

static gboolean is_inlined(const Evidence *evidence) {
  for (guint module = 0; module < evidence->outcomes->len; module++) {
    const GArray *inlines = ((LtsOutcome *)evidence->outcomes->pdata[module])->inlines;
    for (guint i = 0; i < inlines->len; i++) {
      const LtsInline *decision = &g_array_index(inlines, LtsInline, i);
      if (decision->callee_guid == evidence->index->symbols[evidence->symbol].guid &&
          lts_inline_is_done(decision))
        return TRUE;
    }
  }
  return FALSE;
}

static gboolean is_emitted(const Evidence *evidence) {
  LtsModuleId leader = evidence->run->backends[evidence->module].leader;
  const GArray *emitted = ((LtsOutcome *)evidence->outcomes->pdata[leader])->emitted;
  for (guint i = 0; i < emitted->len; i++)
    if (g_array_index(emitted, LtsEmitted, i).guid ==
        evidence->index->symbols[evidence->symbol].guid)
      return TRUE;
  return FALSE;
}

static gboolean is_live(const Evidence *evidence) {
  return evidence->run->link->symbols[evidence->symbol].liveness != LTS_DEAD;
}

static gboolean is_internalized(const Evidence *evidence) {
  return lts_def_fate_is_internalized(&evidence->run->link->defs[evidence->def]);
}

static gboolean is_hot(const Evidence *evidence) {
  for (guint32 i = 0; i < evidence->index->n_edges; i++)
    if (evidence->index->edges[i].target == evidence->symbol &&
        evidence->index->edges[i].hotness >= LTS_HOTNESS_HOT)
      return TRUE;
  return FALSE;
}

static gboolean is_stale(const Evidence *evidence) {
  if (!evidence->profile)
    return lts_fail(evidence->error, LTS_ERROR_INPUT, _("the lesson needs Train=true for that"));
  g_autoptr(LtsProfileHealth) health = lts_profile_check(evidence->profile, evidence->run->link,
                                                         evidence->cancellable, evidence->error);
  for (guint i = 0; health && i < health->n_functions[LTS_PROFILE_STALE]; i++)
    if (g_array_index(health->functions, LtsProfiledFunction, i).symbol == evidence->symbol)
      return TRUE;
  return FALSE;
}

static gboolean is_rebuilt(const Evidence *evidence) {
  return !evidence->run->backends[evidence->module].reused;
}

static gboolean listing_has(const Evidence *evidence) {
  const LtsRun *run = evidence->run;
  g_autoptr(LtsLab) lab =
      lts_lab_new(run, lts_consent_get(run->recipe->owner), evidence->cancellable);
  g_autofree char *listing =
      lts_lab_list(lab, run->info->settings, evidence->module, evidence->point,
                   evidence->index->symbols[evidence->symbol].name, evidence->error);
  return listing && strstr(g_strdelimit(listing, "\t", ' '), evidence->text);
}

typedef enum {
  OF_SYMBOL,
  OF_MODULE,
  OF_SYMBOL_AND_TEXT,
  OF_SYMBOL_AND_ANY_MODULE,
} Operands;

static const struct {
  const char *name;
  gboolean (*holds)(const Evidence *evidence);
  Operands operands;
  LtsPoint point;
} verbs[] = {
    {"imported", is_imported, OF_SYMBOL_AND_ANY_MODULE},
    {"inlined", is_inlined},
    {"emitted", is_emitted},
    {"live", is_live},
    {"internalized", is_internalized},
    {"hot", is_hot},
    {"stale", is_stale},
    {"rebuilt", is_rebuilt, OF_MODULE},
    {"ir", listing_has, OF_SYMBOL_AND_TEXT, LTS_POINT_OPTIMIZED},
    {"assembly", listing_has, OF_SYMBOL_AND_TEXT, LTS_POINT_ASSEMBLY},
};

/* Returns the verb, the name and the text, or NULL. */
static GStrv parse(const char *claim, guint *verb, GError **error) {
  g_auto(GStrv) words = g_regex_split_simple("^(?:not +)?+(\\S+)\\s+(\\S+)\\s*", claim, 0, 0);
  const char *names[G_N_ELEMENTS(verbs) + 1] = {0};
  for (gsize i = 0; i < G_N_ELEMENTS(verbs); i++)
    names[i] = verbs[i].name;
  gboolean split = words && g_strv_length(words) == 4;
  if (split && !lts_choose_word(words[1], names, verb, error))
    return NULL;
  if (split && (verbs[*verb].operands == OF_SYMBOL_AND_ANY_MODULE ||
                (*words[3] != '\0') == (verbs[*verb].operands == OF_SYMBOL_AND_TEXT)))
    return g_strdupv(words + 1);
  lts_fail(error, LTS_ERROR_INPUT,
           _("“%s” is no claim: write a verb and a name, and after “ir” or “assembly” a text too"),
           claim);
  return NULL;
}

gboolean lts_claim_check_form(const char *claim, GError **error) {
  g_auto(GStrv) words = parse(claim, &(guint){0}, error);
  return words != NULL;
}

static gboolean find_symbol(Evidence *evidence, const char *name) {
  evidence->symbol = lts_names_find_symbol(evidence->names, name, evidence->error);
  if (evidence->symbol == LTS_NONE)
    return FALSE;
  evidence->def = lts_symbol_get_home(evidence->index, evidence->symbol);
  if (evidence->def == LTS_NONE)
    return lts_fail(evidence->error, LTS_ERROR_INPUT, _("no bitcode defines “%s”"), name);
  evidence->module = evidence->index->defs[evidence->def].module;
  return TRUE;
}

/* The answer counts only if no error is set. */
static gboolean holds(Evidence *evidence, const char *claim) {
  guint verb = 0;
  g_auto(GStrv) words = parse(claim, &verb, evidence->error);
  evidence->text = words[2];
  evidence->point = verbs[verb].point;
  if (verbs[verb].operands == OF_MODULE)
    evidence->module = lts_names_find_module(evidence->names, words[1], evidence->error);
  else
    find_symbol(evidence, words[1]);
  return !*evidence->error && verbs[verb].holds(evidence) != g_str_has_prefix(claim, "not ");
}

GStrv lts_lesson_check(const LtsLesson *lesson, const LtsExercise *exercise,
                       GCancellable *cancellable, GError **error) {
  g_autoptr(LtsStore) store = lts_store_open(exercise->workspace, LTS_STORE_EXISTING, error);
  if (!store)
    return NULL;
  g_autoptr(GPtrArray) failures = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  for (guint i = 0; i < lesson->steps->len; i++) {
    g_autoptr(LtsRun) run = lts_store_load_run(store, exercise->runs[i], error);
    g_autoptr(LtsNames) names = run ? lts_names_load(store, run->link->index, error) : NULL;
    g_autoptr(GPtrArray) outcomes = names ? lts_store_load_outcomes(store, run, error) : NULL;
    if (!outcomes)
      return NULL;
    GError *trouble = NULL;
    Evidence evidence = {run,         outcomes, run->link->index, names, exercise->profile,
                         cancellable, &trouble};
    const LtsLessonStep *step = lesson->steps->pdata[i];
    if (step->symbol)
      find_symbol(&evidence, step->symbol);
    for (GStrv claim = step->claims; *claim && !trouble; claim++)
      if (!holds(&evidence, *claim))
        g_ptr_array_add(failures, g_strdup_printf(_("step %u: “%s” is false"), i + 1, *claim));
    if (trouble) {
      g_propagate_prefixed_error(error, trouble, _("step %u: "), i + 1);
      return NULL;
    }
  }
  return g_strdupv((GStrv)failures->pdata);
}
