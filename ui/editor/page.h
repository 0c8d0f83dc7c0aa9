/* One file in the editor: its text, with the errors and warnings at their lines. */
#pragma once

#include "core/playground/diagnostics.h"

#include <gtksourceview/gtksource.h>

#define LTS_TYPE_EDITOR_PAGE (lts_editor_page_get_type())
G_DECLARE_FINAL_TYPE(LtsEditorPage, lts_editor_page, LTS, EDITOR_PAGE, GtkBox)

LtsEditorPage *lts_editor_page_new(const char *name, GtkSourceBuffer *buffer);
const char *lts_editor_page_get_name(LtsEditorPage *self);
/* Unless `is_text`, it says why it cannot be edited. */
void lts_editor_page_set_editable(LtsEditorPage *self, gboolean is_text, gboolean is_locked);

/* Marks those of the LtsDiagnostic that are in its file. Returns whether one is an error. */
gboolean lts_editor_page_mark(LtsEditorPage *self, const GPtrArray *diagnostics);
/* Puts the cursor and the focus there. */
void lts_editor_page_go_to(LtsEditorPage *self, const LtsDiagnostic *diagnostic);
