/* A lesson above the views: its question, and the text of one step at a time. Going to a step shows
 * its run, its view and its symbol, and the lesson's knob. */
#pragma once

#include "core/lessons/lesson.h"
#include "ui/shell/workbench.h"

#define LTS_TYPE_LESSON_BAR (lts_lesson_bar_get_type())
G_DECLARE_FINAL_TYPE(LtsLessonBar, lts_lesson_bar, LTS, LESSON_BAR, GtkBox)

/* Goes to the first step. `job` is the one that keeps the lesson and the exercise. */
void lts_lesson_bar_add(LtsWorkbench *workbench, const LtsLesson *lesson,
                        const LtsExercise *exercise, LtsJob *job);
