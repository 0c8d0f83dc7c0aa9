/* The playground of an exercise. lesson.h has the exercise itself. */
#pragma once

#include "core/lessons/lesson.h"
#include "core/playground/source-set.h"

/* The lesson's files and flags as a step, counted from 0, has them. */
LtsSourceSet *lts_lesson_load_sources(const LtsLesson *lesson, guint step, GError **error);
/* The same before that step's edit. */
LtsSourceSet *lts_lesson_load_sources_before(const LtsLesson *lesson, guint n_steps,
                                             GError **error);
/* Makes the step's sources the original of the playground in `folder`. */
gboolean lts_lesson_move_to_step(const char *folder, const LtsLesson *lesson, guint step,
                                 GError **error);
/* Blocks. A run of the playground as it is, with `own` on top of the link's settings; or 0. */
gint64 lts_exercise_build(const LtsExercise *exercise, const LtsSettings *own, const char *label,
                          GCancellable *cancellable, GError **error);

/* As lts_demo_prepare() for the window, where edits can be mended: a demo that has been edited and
 * has a workspace is not built, and its `runs` are 0. */
LtsExercise *lts_demo_open(LtsProgressFunc progress, gpointer data, GCancellable *cancellable,
                           GError **error);

/* As lts_demo_prepare(), for a small program in LTS_FILE_C or LTS_FILE_CXX. Each call makes a new
 * folder under $XDG_DATA_HOME, with one run. */
LtsExercise *lts_scratch_project_prepare(LtsFileKind language, LtsProgressFunc progress,
                                         gpointer data, GCancellable *cancellable, GError **error);
