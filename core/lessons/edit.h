/* A step's edit, as a diff. */
#pragma once

#include "core/lessons/exercise.h"

/* The lines that differ, with one more on each side. Each begins with `+`, `-` or a space or, if it
 * names the file or the flags that follow, with `@`. Not for the main loop. */
GStrv lts_sources_diff(const LtsSourceSet *before, const LtsSourceSet *after,
                       GCancellable *cancellable, GError **error);
/* No lines if the step changes nothing. */
GStrv lts_lesson_diff_step(const LtsLesson *lesson, guint position, GCancellable *cancellable,
                           GError **error);
/* No lines if the set lacks the file. */
GStrv lts_sources_dup_lines(const LtsSourceSet *sources, const char *name);
