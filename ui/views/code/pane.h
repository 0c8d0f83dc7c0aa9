/* One text of code under a title: source with its calls' verdicts in the margin, IR or assembly. A
 * click on a verdict emits "call-chosen" with a pointer to its LtsSourceLine. */
#pragma once

#include "core/analysis/code/source.h"

#include <gtk/gtk.h>

#define LTS_TYPE_CODE_PANE (lts_code_pane_get_type())
G_DECLARE_FINAL_TYPE(LtsCodePane, lts_code_pane, LTS, CODE_PANE, GtkBox)

/* The names of GtkSourceView's languages. */
#define LTS_LANGUAGE_IR "lts-ir"
#define LTS_LANGUAGE_ASSEMBLY "lts-assembly"

/* `marked`, from lts_lines_find_own(), is optional. */
void lts_code_pane_show_listing(LtsCodePane *self, const char *title, const char *language,
                                const char *text, const GArray *marked);
/* It scrolls to the definition, or to the first line after that with a call of `callee`. */
void lts_code_pane_show_source(LtsCodePane *self, const char *title, const LtsSource *source,
                               LtsSymbolId callee);
/* A sentence in place of code. */
void lts_code_pane_show_remark(LtsCodePane *self, const char *title, const char *remark);

/* A window with two texts of assembly side by side. An empty one means that no code is left. */
void lts_code_panes_present(gpointer widget, const char *subject, const char *const titles[2],
                            const char *const texts[2]);
