/* A lesson as one HTML page to print: its program, and each step's text, evidence and task. */
#pragma once

#include "core/lessons/lesson.h"

/* Blocks. Without answers, a prediction's evidence is left out too. */
gboolean lts_handout_save(const LtsLesson *lesson, const LtsExercise *exercise,
                          gboolean with_answers, const char *path, GCancellable *cancellable,
                          GError **error);
