/* The panel in which a playground's files and flags are edited, beside the views. */
#pragma once

#include "core/playground/source-set.h"
#include "ui/session/session.h"

#include <gtk/gtk.h>

#define LTS_TYPE_EDITOR (lts_editor_get_type())
G_DECLARE_FINAL_TYPE(LtsEditor, lts_editor, LTS, EDITOR, GtkBox)

/* NULL unless the session's link is a playground's. The panel shows itself when a build that the
 * user asked for fails. */
LtsEditor *lts_editor_new(LtsSession *session, GSettings *preferences);

/* For a place that is wide and low: the errors and flags go beside the text, not below it. */
void lts_editor_set_wide(LtsEditor *self, gboolean is_wide);

/* Saves, compiles what has changed, and builds a run that stays. */
void lts_editor_rebuild(LtsEditor *self, gboolean afresh);

/* Makes these the original, as for a lesson's step. What the user has edited stays as it is. */
void lts_editor_move_to(LtsEditor *self, const LtsSourceSet *original);
/* Saves, and returns the sources as they are until the next edit. */
const LtsSourceSet *lts_editor_get_sources(LtsEditor *self);
gboolean lts_editor_is_edited(LtsEditor *self);
/* Brings that file to the front, if there is one. */
void lts_editor_show_file(LtsEditor *self, const char *name);
