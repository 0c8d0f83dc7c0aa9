#include "core/lessons/claims/check.h"

#include "core/base/i18n.h"
#include "core/lessons/claims/sight.h"
#include "core/lessons/lesson-file.h"
#include "core/lessons/prose.h"
#include "core/playground/playground.h"

#include <string.h>

LtsLessonCheck *lts_lesson_check_new(void) {
  LtsLessonCheck check = {g_ptr_array_new_null_terminated(1, g_free, TRUE),
                          g_ptr_array_new_null_terminated(1, g_free, TRUE)};
  return g_memdup2(&check, sizeof check);
}

void lts_lesson_check_free(LtsLessonCheck *check) {
  g_ptr_array_unref(check->faults);
  g_ptr_array_unref(check->notes);
  g_free(check);
}

typedef struct {
  LtsLessonCheck *check;
  const LtsLessonPlace *place;
  const LtsLessonStep *step;
  LtsSight *sight;
  const char *key; /* What is being checked. */
} Checker;

static char *dup_prefix(const Checker *self) {
  guint line = lts_lesson_step_get_line(self->step, self->key);
  return g_strdup_printf(_("line %u, step %u: "),
                         line ? line : lts_lesson_step_get_line(self->step, ""),
                         self->place->position + 1);
}

G_GNUC_PRINTF(3, 4)
static void add(const Checker *self, GPtrArray *sentences, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *prefix = dup_prefix(self);
  g_ptr_array_add(sentences, g_strconcat(prefix, text, NULL));
}

static gboolean blame(const Checker *self, GError **error) {
  g_autofree char *prefix = dup_prefix(self);
  g_prefix_error(error, "%s/" LTS_LESSON_FILE ": %s", self->place->lesson->folder, prefix);
  return FALSE;
}

static GPtrArray *get_unshown(const Checker *self) {
  return self->place->lesson->arranges_views ? self->check->faults : self->check->notes;
}

static void check_shown(const Checker *self, const LtsClaim *claim, const char *text) {
  if (!lts_sight_shows_claim(self->sight, claim))
    add(self, get_unshown(self), _("“%s” is not among what the step shows"), text);
}

static gboolean check_claims(Checker *self, GError **error) {
  self->key = "Claims";
  for (GStrv text = self->step->claims; *text; text++) {
    g_autoptr(LtsClaim) claim = lts_claim_parse(*text, NULL);
    gboolean holds = FALSE;
    if (!lts_witness_judge(self->sight->witness, claim, &holds, error))
      return FALSE;
    self->check->n_claims++;
    self->check->n_false_claims += !holds;
    if (holds)
      check_shown(self, claim, *text);
    else
      add(self, self->check->faults, _("“%s” is false"), *text);
  }
  return TRUE;
}

static void check_names(Checker *self, const char *key, const char *prose, gboolean is_covered) {
  self->key = key;
  g_auto(GStrv) parts = lts_prose_split(prose ? prose : "");
  for (guint i = 0; parts[i]; i++)
    if (i % 2 == 1 && !lts_sight_shows_text(self->sight, parts[i], is_covered))
      add(self, get_unshown(self), _("“%s” is not among what the step shows"), parts[i]);
}

static void check_prose(Checker *self) {
  const LtsLessonStep *step = self->step;
  gboolean is_covered = step->task.kind == LTS_TASK_PREDICT;
  check_names(self, "Text", step->text, is_covered);
  check_names(self, "Task", step->task.question, is_covered);
  check_names(self, "Explain", step->task.explanation, FALSE);
  self->key = "Mark";
  for (const char *const *mark = step->look->marks; mark && *mark; mark++)
    if (!lts_sight_shows_text(self->sight, *mark, FALSE))
      add(self, self->check->faults, _("“%s” is not among what the step shows"), *mark);
}

/* What only the final link acts on cannot be tried without a build. */
static gboolean needs_build(LtsKnob knob) {
  return knob == LTS_KNOB_GC_SECTIONS || knob == LTS_KNOB_ICF;
}

static gboolean builds_otherwise(const Checker *self, const LtsSettings *settings,
                                 gboolean *differs, GError **error) {
  const LtsWitness *witness = self->sight->witness;
  gint64 run = lts_exercise_build(witness->exercise, settings, NULL, witness->cancellable, error);
  g_autoptr(LtsRunInfo) info = run ? lts_store_load_run_info(witness->store, run, error) : NULL;
  *differs =
      info && lts_run_info_count_bytes(info) != lts_run_info_count_bytes(witness->scene->run->info);
  return info != NULL;
}

/* At the ends of its slider. */
static void check_knob(Checker *self) {
  LtsWitness *witness = self->sight->witness;
  const LtsKnobInfo *info = lts_knob_get_info(self->step->knob);
  const double ends[] = {MAX(info->minimum, 0), info->slider_maximum};
  gboolean differs = FALSE;
  self->key = "Knob";
  for (gsize i = 0; i < G_N_ELEMENTS(ends) && !differs; i++) {
    g_autoptr(LtsSettings) settings = lts_settings_copy(witness->scene->run->info->settings);
    lts_settings_set(settings, self->step->knob, ends[i]);
    g_autoptr(GError) error = NULL;
    if (!(needs_build(self->step->knob)
              ? builds_otherwise(self, settings, &differs, &error)
              : lts_witness_compare(witness, settings, &differs, &error))) {
      add(self, get_unshown(self), _("the knob %s cannot be turned: %s"), info->name,
          error->message);
      return;
    }
  }
  if (!differs)
    add(self, get_unshown(self), _("the knob %s changes nothing in this step"), info->name);
}

static gboolean has_word(const char *prose, const char *word) {
  g_autofree char *escaped = g_regex_escape_string(word, -1);
  g_autofree char *pattern = g_strdup_printf("(?<![\\w.-])%s(?!\\w|\\.\\w)", escaped);
  return g_regex_match_simple(pattern, prose, 0, 0);
}

static void check_secret(Checker *self) {
  const LtsLessonTask *task = &self->step->task;
  gboolean is_out =
      has_word(self->step->text, task->answer) || has_word(task->question, task->answer);
  for (GStrv text = task->claims; *text; text++) {
    g_autoptr(LtsClaim) claim = lts_claim_parse(*text, NULL);
    is_out |= claim->blank && claim->verb < LTS_VERB_SMALLEST &&
              lts_claim_fill(claim, task->answer, NULL) &&
              lts_sight_shows_claim(self->sight, claim);
  }
  if (is_out)
    add(self, self->check->faults, _("the step's text or its view gives the answer away"));
}

static gboolean check_task(Checker *self, GError **error) {
  const LtsLessonTask *task = &self->step->task;
  gboolean is_met = FALSE;
  self->key = lts_task_keys[task->kind];
  if (!lts_task_is_met(self->place, task->answer, &is_met, error))
    return FALSE;
  if (task->kind == LTS_TASK_PREDICT) {
    for (GStrv text = task->claims; *text; text++) {
      g_autoptr(LtsClaim) claim = lts_claim_parse(*text, NULL);
      claim->is_denied ^= !is_met;
      check_shown(self, claim, *text);
    }
  } else if (task->kind == LTS_TASK_FIND) {
    check_secret(self);
    self->key = "Answer";
    if (!is_met)
      add(self, self->check->faults, _("the answer “%s” is wrong"), task->answer);
  } else if (is_met) {
    add(self, self->check->faults, _("the task is done before the student begins"));
  }
  return TRUE;
}

static gboolean check_solution(Checker *self, GError **error) {
  const LtsLessonPlace *place = self->place;
  const LtsLessonTask *task = &self->step->task;
  const char *folder = place->exercise->folder;
  self->key = "Answer";
  if (task->kind == LTS_TASK_CHANGE) {
    g_autoptr(LtsSolution) solution = lts_task_solve(place, error);
    g_autoptr(LtsSourceSet) original =
        solution ? lts_playground_load_original(folder, error) : NULL;
    if (!original || !lts_playground_change(folder, original, solution->sources, error))
      return FALSE;
  }
  g_autoptr(GError) verdict = NULL;
  if (!lts_task_judge(place, task->answer, &(gint64){0}, &verdict))
    add(self, self->check->faults, _("the answer “%s” is wrong. %s"), task->answer,
        verdict->message);
  return lts_playground_reset(folder, NULL, error);
}

static gboolean check_step(LtsLessonCheck *check, const LtsLessonPlace *place, gboolean may_build,
                           GError **error) {
  const LtsLessonStep *step = lts_place_get_step(place);
  g_autoptr(LtsSight) sight = lts_sight_new(place, error);
  Checker self = {check, place, step, sight, "Select"};
  if (!sight || !check_claims(&self, error))
    return blame(&self, error);
  check_prose(&self);
  if (step->knob != LTS_N_KNOBS && (may_build || !needs_build(step->knob)))
    check_knob(&self);
  gboolean solves = may_build && step->task.kind >= LTS_TASK_CHANGE;
  return ((!step->task.kind || check_task(&self, error)) &&
          (!solves || check_solution(&self, error))) ||
         blame(&self, error);
}

gboolean lts_lesson_check_step(LtsLessonCheck *check, const LtsLessonPlace *place, GError **error) {
  return check_step(check, place, FALSE, error);
}

LtsLessonCheck *lts_lesson_check(const LtsLesson *lesson, const LtsExercise *exercise,
                                 GCancellable *cancellable, GError **error) {
  g_autoptr(LtsLessonCheck) check = lts_lesson_check_new();
  for (guint i = 0; i < lesson->steps->len; i++)
    if (!lts_lesson_move_to_step(exercise->folder, lesson, i, error) ||
        !check_step(check, &(LtsLessonPlace){lesson, exercise, i, cancellable}, TRUE, error))
      return NULL;
  return g_steal_pointer(&check);
}
