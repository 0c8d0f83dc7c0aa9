/* A lesson in the sidebar, one step at a time: its text, its task and its knob. Going to a step
 * shows its sources, its run, its look and its selection, with its edit above the view. Until a
 * prediction is made, the program's sources stand in the place of all that. */
#pragma once

#include "core/lessons/lesson.h"
#include "ui/shell/workbench.h"

#define LTS_TYPE_LESSON_PANEL (lts_lesson_panel_get_type())
G_DECLARE_FINAL_TYPE(LtsLessonPanel, lts_lesson_panel, LTS, LESSON_PANEL, GtkBox)

/* Goes to the step at which the user left off. `job` keeps the lesson and the exercise. */
void lts_lesson_panel_add(LtsWorkbench *workbench, const LtsLesson *lesson,
                          const LtsExercise *exercise, LtsJob *job);
