/* How far the user has come in a lesson. It goes by the names of the lesson and its steps, so it
 * outlasts a revision of their text. */
#pragma once

#include "core/lessons/lesson.h"

typedef struct {
  guint position; /* The step to go on with. */
  guint n_done;
  /* For each step: it has been read or, if it has a task, that has been answered. */
  gboolean is_done[];
} LtsLessonProgress;

/* Free it with g_free(). Without a record, nothing is done. */
LtsLessonProgress *lts_lesson_progress_load(const LtsLesson *lesson);
/* Records that the user is at a step and, with `is_done`, has done it. */
gboolean lts_lesson_progress_note(const LtsLesson *lesson, guint position, gboolean is_done,
                                  GError **error);
gboolean lts_lesson_progress_forget(const LtsLesson *lesson, GError **error);
