/* What an author wants to know before a class: is the lesson true, and does it show what it says?
 */
#pragma once

#include "core/lessons/claims/task.h"

/* Each array has translated sentences that begin with the line and the step. */
typedef struct {
  GPtrArray *faults;
  GPtrArray *notes; /* What would be faults, if the lesson arranged its views. */
  guint n_claims;
  guint n_false_claims;
} LtsLessonCheck;

LtsLessonCheck *lts_lesson_check_new(void);
void lts_lesson_check_free(LtsLessonCheck *check);

/* Holds a step against its run: its claims, its evidence, its knob and its task. It changes nothing
 * in the exercise. FALSE if something could not be judged. */
gboolean lts_lesson_check_step(LtsLessonCheck *check, const LtsLessonPlace *place, GError **error);
/* The same for every step. It also builds the author's answers, so the exercise is a spare one. */
LtsLessonCheck *lts_lesson_check(const LtsLesson *lesson, const LtsExercise *exercise,
                                 GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsLessonCheck, lts_lesson_check_free)
