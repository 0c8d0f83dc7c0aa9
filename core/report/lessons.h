/* Lessons and the demo, in words. */
#pragma once

#include "core/lessons/lesson.h"
#include "core/report/compare/comparison.h"

/* `lessons` is an array of LtsLesson. */
LtsDoc *lts_report_lessons(const GPtrArray *lessons);
LtsDoc *lts_report_exercise(const LtsLesson *lesson, const LtsExercise *exercise);
LtsDoc *lts_report_lesson_check(const LtsLesson *lesson, guint n_false_claims);

/* With `names_workspace`, the commands that it suggests have a -w. */
LtsDoc *lts_report_demo(const LtsExercise *demo, const LtsComparisonReport *report,
                        const LtsSample seconds[2], gboolean names_workspace);
