/* Lessons and the demo, in words. */
#pragma once

#include "core/lessons/claims/check.h"
#include "core/report/compare/comparison.h"

/* `lessons` is an array of LtsLesson. */
LtsDoc *lts_report_lessons(const GPtrArray *lessons);
/* With the steps from `first` up to `end`. It gives no answer away. */
LtsDoc *lts_report_exercise(const LtsLesson *lesson, const LtsExercise *exercise, guint first,
                            guint end, GError **error);
LtsDoc *lts_report_hints(const LtsLessonTask *task);
LtsDoc *lts_report_right_answer(const LtsLessonPlace *place);
LtsDoc *lts_report_lesson_check(const LtsLesson *lesson, const LtsLessonCheck *check);

/* The command that shows what the step's view does, without “ltoscope”. */
char *lts_lesson_dup_suggestion(const LtsLesson *lesson, const LtsExercise *exercise,
                                guint position);
/* The title after the number. */
char *lts_lesson_dup_heading(const LtsLesson *lesson);
/* NULL if nothing is done. */
char *lts_lesson_dup_progress(const LtsLesson *lesson, guint n_done);

/* With `names_workspace`, the commands that it suggests have a -w. */
LtsDoc *lts_report_demo(const LtsExercise *demo, const LtsComparisonReport *report,
                        const LtsSample seconds[2], gboolean names_workspace);
