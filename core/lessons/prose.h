/* A lesson's prose: plain text, with code between backticks. */
#pragma once

#include "core/analysis/graph/scene.h"
#include "core/lessons/lesson.h"

/* Text and code in turn, beginning with text. A backtick without a partner is text. */
GStrv lts_prose_split(const char *prose);
/* Without the backticks. */
char *lts_prose_dup_plain(const char *prose);

/* The symbol that `name` means or, failing that, the module; the other gets LTS_NONE. The error is
 * the symbol's. */
gboolean lts_prose_resolve(const LtsNames *names, const char *name, LtsSymbolId *symbol,
                           LtsModuleId *module, GError **error);
/* The same for the step's selection, where a symbol can have a module too. */
gboolean lts_lesson_step_resolve(const LtsLessonStep *step, const LtsScene *scene,
                                 LtsSymbolId *symbol, LtsModuleId *module, GError **error);
