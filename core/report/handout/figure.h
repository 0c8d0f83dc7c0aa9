/* A step's evidence on paper: panes of code, a graph, or a table with bars. */
#pragma once

#include "core/lessons/claims/sight.h"

gboolean lts_figure_add(GString *page, const LtsLessonPlace *place, const LtsSight *sight,
                        GError **error);

/* Between these go elements that are a line each. */
void lts_figure_begin_code(GString *page, const char *title);
void lts_figure_end_code(GString *page);
