/* Answers to a step's task. The engine judges each; the author's answer is never compared with. */
#pragma once

#include "core/lessons/exercise.h"

typedef struct {
  const LtsLesson *lesson;
  const LtsExercise *exercise;
  guint position; /* Of the step. */
  GCancellable *cancellable;
} LtsLessonPlace;

static inline const LtsLessonStep *lts_place_get_step(const LtsLessonPlace *place) {
  return lts_lesson_get_step(place->lesson, place->position);
}

/* Blocks. `answer` is “yes” or “no”, a value, or assignments of knobs; a change needs none, as it
 * is in the playground. The last two kinds are built, and `run` gets that run. A wrong answer is an
 * LTS_ERROR_CHECK that gives nothing away. */
gboolean lts_task_judge(const LtsLessonPlace *place, const char *answer, gint64 *run,
                        GError **error);
/* Whether the claims of the task hold in the step's own run, with `answer` for any `?`. */
gboolean lts_task_is_met(const LtsLessonPlace *place, const char *answer, gboolean *is_met,
                         GError **error);

typedef struct {
  char *words;           /* Prose. */
  LtsSourceSet *sources; /* With the author's change; NULL for another kind of task. */
  GStrv edit;            /* That change, as edit.h has one. Never NULL. */
} LtsSolution;

/* Blocks. */
LtsSolution *lts_task_solve(const LtsLessonPlace *place, GError **error);
void lts_solution_free(LtsSolution *solution);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsSolution, lts_solution_free)
