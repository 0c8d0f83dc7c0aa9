/* What the keys of a lesson.ini mean. */
#pragma once

#include "core/lessons/lesson.h"

/* For each LtsLessonTaskKind, the key that has the task's claims. */
extern const char *const lts_task_keys[];

/* Completes a lesson that has its name and folder. An error names the line. */
gboolean lts_lesson_read(LtsLesson *lesson, const char *path, GError **error);
