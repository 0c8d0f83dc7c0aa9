/* The base of every view and panel: a toolbar above either the content or a message.
 *
 * A view is refreshed only while it is on screen. Changes that it missed are saved up for when it
 * is shown again.
 */
#pragma once

#include "ui/session/job.h"
#include "ui/session/session.h"
#include "ui/widgets/row.h"
#include "ui/widgets/widgets.h"

#define LTS_TYPE_VIEW (lts_view_get_type())
G_DECLARE_DERIVABLE_TYPE(LtsView, lts_view, LTS, VIEW, GtkBox)

struct _LtsViewClass {
  GtkBoxClass parent;
  /* Makes the content, once, when the view is first shown. */
  GtkWidget *(*build)(LtsView *view);
  /* Optional. Called only when the session has a run, unless `needs_no_run`. */
  void (*refresh)(LtsView *view, LtsChange changes);
  LtsChange watches; /* Besides LTS_CHANGED_RUN. */
  gboolean needs_no_run;
};

GtkWidget *lts_view_new(GType type, LtsSession *session);

/* These take any view. */
LtsSession *lts_view_get_session(gpointer view);
LtsScene *lts_view_get_scene(gpointer view);
GtkWidget *lts_view_get_toolbar(gpointer view);
/* Adds a button to the toolbar, and a shortcut for it. */
GtkWidget *lts_view_add_tool(gpointer view, const char *icon, const char *tooltip,
                             const char *action, const char *trigger);
/* Adds the three zoom buttons. `action` takes a factor, which is 0 for all to fit. */
void lts_view_add_zoom(gpointer view, const char *action);
/* Adds the button that starts the view's long work. `action` is disabled while there is any. */
void lts_view_add_starter(gpointer view, const char *label, const char *action);
/* Whether the workspace may run things. If not, it asks the user. */
gboolean lts_view_check_trust(gpointer view);
/* For a selection that the view shows already: see LTS_CHANGED_OWN_SELECTION. */
void lts_view_select(gpointer view, LtsSelection selection);
/* A handler for a table view's "chosen". */
void lts_view_select_row(gpointer view, const LtsRow *row);
/* Starts a request in the view's job. The view looks busy if that takes more than a moment. */
void lts_view_start(gpointer view, const LtsJobKind *kind, gpointer state);

void lts_view_show_content(gpointer view);
/* Cancels the job too. `button` and `action` are optional. */
void lts_view_show_message(gpointer view, const char *title, const char *text, const char *button,
                           const char *action);
/* Shows the error with its remedy, or else the content. Returns whether there was no error. */
gboolean lts_view_check(gpointer view, const GError *error);
/* The message of a view that needs a second run. */
void lts_view_ask_for_baseline(gpointer view);
