#include "core/lessons/claims/task.h"

#include "core/base/i18n.h"
#include "core/base/nearest.h"
#include "core/lessons/claims/witness.h"
#include "core/lessons/edit.h"
#include "core/playground/playground.h"

/* `unmet` gets the first claim that is false, or NULL. */
static gboolean find_unmet(const LtsLessonPlace *place, gint64 run, const char *answer,
                           const char **unmet, GError **error) {
  const LtsLessonStep *step = lts_place_get_step(place);
  g_autoptr(LtsWitness) witness =
      lts_witness_new(place->exercise, step, run, place->cancellable, error);
  *unmet = NULL;
  for (GStrv text = step->task.claims; witness && *text && !*unmet; text++) {
    g_autoptr(LtsClaim) claim = lts_claim_parse(*text, NULL);
    gboolean holds = FALSE;
    if (!lts_claim_fill(claim, answer, error) || !lts_witness_judge(witness, claim, &holds, error))
      return FALSE;
    *unmet = holds ? NULL : *text;
  }
  return witness != NULL;
}

gboolean lts_task_is_met(const LtsLessonPlace *place, const char *answer, gboolean *is_met,
                         GError **error) {
  const char *unmet = NULL;
  gboolean ok = find_unmet(place, place->exercise->runs[place->position], answer, &unmet, error);
  *is_met = !unmet;
  return ok;
}

static gboolean judge_prediction(const LtsLessonPlace *place, const char *answer, GError **error) {
  g_autofree char *word = g_strstrip(g_strdup(answer));
  guint choice = 0;
  gboolean is_met = FALSE;
  return lts_choose_word(word, (const char *[]){"no", "yes", "n", "y", NULL}, &choice, error) &&
         lts_task_is_met(place, NULL, &is_met, error) &&
         (is_met == (choice % 2 == 1) ||
          lts_fail(error, LTS_ERROR_CHECK, _("That is not what happens.")));
}

static gboolean judge_value(const LtsLessonPlace *place, const char *answer, GError **error) {
  gboolean is_met = FALSE;
  return lts_task_is_met(place, answer, &is_met, error) &&
         (is_met || lts_fail(error, LTS_ERROR_CHECK, _("That is not it.")));
}

/* A change is built with the step's knobs, and knobs with the step's code, so that neither can
 * stand in for the other. */
static gboolean check_sources(const LtsLessonPlace *place, GError **error) {
  const char *folder = place->exercise->folder;
  g_autoptr(LtsSourceSet) original = lts_lesson_load_sources(place->lesson, place->position, error);
  g_autoptr(LtsPlayground) playground = original && lts_playground_move_to(folder, original, error)
                                            ? lts_playground_load(folder, error)
                                            : NULL;
  if (!playground)
    return FALSE;
  const LtsSourceSet *sources = playground->sources;
  if (lts_place_get_step(place)->task.kind == LTS_TASK_TUNE)
    return lts_source_sets_are_equal(original, sources) ||
           lts_fail(error, LTS_ERROR_CHECK,
                    _("This task is for the knobs alone. Reset the code in the editor first."));
  return (g_str_equal(original->compile_flags, sources->compile_flags) &&
          g_str_equal(original->link_flags, sources->link_flags)) ||
         lts_fail(error, LTS_ERROR_CHECK,
                  _("This task is for the code alone. Put the flags back as they were."));
}

/* A step that has a knob wants that one turned. */
static gboolean check_knobs(const LtsLessonPlace *place, const LtsSettings *settings,
                            GError **error) {
  const LtsLessonStep *step = lts_place_get_step(place);
  if (step->knob == LTS_N_KNOBS)
    return TRUE;
  g_autoptr(LtsStore) store = lts_store_open(place->exercise->workspace, LTS_STORE_EXISTING, error);
  g_autoptr(LtsRunInfo) info =
      store ? lts_store_load_run_info(store, place->exercise->runs[place->position], error) : NULL;
  if (!info)
    return FALSE;
  gboolean is_alone = settings->overrides->len == step->settings->overrides->len &&
                      !settings->options && !settings->calls;
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    is_alone &= knob == step->knob || !settings->is_set[knob] ||
                settings->values[knob] == lts_settings_get(info->settings, knob);
  return is_alone || lts_fail(error, LTS_ERROR_CHECK, _("Turn %s, and leave the rest as it was."),
                              lts_knob_get_info(step->knob)->name);
}

/* What is so instead of the claim. */
static gboolean fail_unmet(const char *text, GError **error) {
  g_autoptr(LtsClaim) claim = lts_claim_parse(text, NULL);
  gboolean is_so = claim->is_denied;
  const char *place = claim->module ? claim->module : claim->caller;
  const char *first = claim->symbol, *second = place ? place : claim->text, *format = NULL;
  if (claim->verb == LTS_VERB_IMPORTED && place)
    format = is_so ? _("Not yet: %s is still imported into %s.")
                   : _("Not yet: %s is not imported into %s.");
  else if (claim->verb == LTS_VERB_IMPORTED)
    format = is_so ? _("Not yet: %s is still imported.") : _("Not yet: %s is not imported.");
  else if (claim->verb == LTS_VERB_INLINED && !place)
    format = is_so ? _("Not yet: %s is still inlined.") : _("Not yet: %s is not inlined.");
  else if (claim->verb == LTS_VERB_LIVE)
    format = is_so ? _("Not yet: %s is still live.") : _("Not yet: %s is dead.");
  else if (claim->verb == LTS_VERB_IR || claim->verb == LTS_VERB_ASSEMBLY)
    format = is_so ? _("Not yet: the code of %s still has “%s”.")
                   : _("Not yet: the code of %s has no “%s”.");
  else if (claim->verb == LTS_VERB_PRINTS && !is_so)
    return lts_fail(error, LTS_ERROR_CHECK, _("Not yet: the program does not print “%s”."), second);
  else
    return lts_fail(error, LTS_ERROR_CHECK, _("Not yet: “%s” does not hold."), text);
  return lts_fail(error, LTS_ERROR_CHECK, format, first, second);
}

static gboolean judge_build(const LtsLessonPlace *place, const char *answer, gint64 *run,
                            GError **error) {
  const LtsLessonStep *step = lts_place_get_step(place);
  g_autofree char *own = lts_settings_format(step->settings);
  const char *typed = step->task.kind == LTS_TASK_TUNE ? answer : "";
  g_autofree char *assignments =
      step->knob < LTS_N_KNOBS && g_ascii_isdigit(*typed)
          ? g_strconcat(lts_knob_get_info(step->knob)->name, "=", typed, NULL)
          : g_strdup(typed);
  g_autoptr(LtsSettings) turned = lts_settings_parse(assignments, LTS_MODE_THIN, error);
  g_autofree char *theirs = turned ? lts_settings_format(turned) : NULL;
  g_autofree char *all = g_strjoin(" ", own, theirs, NULL);
  g_autoptr(LtsSettings) settings =
      turned ? lts_settings_parse(all, step->settings->mode, error) : NULL;
  g_autofree char *label = g_strdup_printf(_("answer to step %u"), place->position + 1);
  const char *unmet = NULL;
  return settings && check_knobs(place, settings, error) && check_sources(place, error) &&
         (*run = lts_exercise_build(place->exercise, settings, label, place->cancellable, error)) &&
         find_unmet(place, *run, NULL, &unmet, error) && (!unmet || fail_unmet(unmet, error));
}

gboolean lts_task_judge(const LtsLessonPlace *place, const char *answer, gint64 *run,
                        GError **error) {
  *run = 0;
  switch (lts_place_get_step(place)->task.kind) {
  case LTS_TASK_NONE:
    return lts_fail(error, LTS_ERROR_USAGE, _("step %u has no task"), place->position + 1);
  case LTS_TASK_PREDICT:
    return judge_prediction(place, answer, error);
  case LTS_TASK_FIND:
    return judge_value(place, answer, error);
  default:
    return judge_build(place, answer, run, error);
  }
}

LtsSolution *lts_task_solve(const LtsLessonPlace *place, GError **error) {
  const LtsLessonTask *task = &lts_place_get_step(place)->task;
  g_autoptr(LtsSolution) solution = g_new0(LtsSolution, 1);
  gboolean is_met = FALSE;
  if (task->kind == LTS_TASK_PREDICT && !lts_task_is_met(place, NULL, &is_met, error))
    return NULL;
  solution->words = task->kind == LTS_TASK_PREDICT  ? g_strdup(is_met ? _("Yes.") : _("No."))
                    : task->kind == LTS_TASK_CHANGE ? g_strdup(_("This edit is one way."))
                                                    : g_strdup_printf("`%s`", task->answer);
  if (task->kind != LTS_TASK_CHANGE) {
    solution->edit = g_new0(char *, 1);
    return g_steal_pointer(&solution);
  }
  g_autoptr(LtsSourceSet) before = lts_lesson_load_sources(place->lesson, place->position, error);
  g_autofree char *folder = g_build_filename(place->lesson->folder, task->answer, NULL);
  solution->sources = before ? lts_source_set_copy(before) : NULL;
  if (before && lts_source_set_add_folder(solution->sources, folder, error))
    solution->edit = lts_sources_diff(before, solution->sources, place->cancellable, error);
  return solution->edit ? g_steal_pointer(&solution) : NULL;
}

void lts_solution_free(LtsSolution *solution) {
  g_free(solution->words);
  g_clear_pointer(&solution->sources, lts_source_set_free);
  g_strfreev(solution->edit);
  g_free(solution);
}
