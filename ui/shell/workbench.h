/* The window's content for a workspace: the header, the views, the inspector and the knobs. */
#pragma once

#include "ui/editor/editor.h"
#include "ui/session/session.h"

#include <gtk/gtk.h>

#define LTS_TYPE_WORKBENCH (lts_workbench_get_type())
G_DECLARE_FINAL_TYPE(LtsWorkbench, lts_workbench, LTS, WORKBENCH, GtkBox)

/* Takes the workspace. `preferences` remember the layout. */
GtkWidget *lts_workbench_new(LtsWorkspace *workspace, GSettings *preferences, GMenuModel *menu);
/* Puts a bar above the views. */
void lts_workbench_add_bar(LtsWorkbench *self, GtkWidget *bar);
/* Makes the sidebar three tabs: the lesson, the inspector and the knobs. */
void lts_workbench_add_lesson(LtsWorkbench *self, GtkWidget *lesson);
/* For a lesson's task. With a `cover`, that takes the place of all else that tells of the run. */
void lts_workbench_withhold(LtsWorkbench *self, gboolean inspector, GtkWidget *cover);
/* The view on show, as it is arranged. */
LtsLook *lts_workbench_dup_look(LtsWorkbench *self);
/* NULL unless the link is a playground's. It is shown and hidden like any widget, and by the action
 * "workbench.editor". A lesson gives it a step's files with lts_editor_move_to(). */
LtsEditor *lts_workbench_get_editor(LtsWorkbench *self);
LtsSession *lts_workbench_get_session(LtsWorkbench *self);
