/* The base of every view and panel: a toolbar above either the content or a message.
 *
 * A view is refreshed only while it is on screen. Changes that it missed are saved up for when it
 * is shown again.
 */
#pragma once

#include "core/tune/bench/bench.h"
#include "ui/session/session.h"
#include "ui/widgets/table/row.h"
#include "ui/widgets/widgets.h"

typedef struct {
  const char *name;
  const char *parameter_type;
  void (*activate)(gpointer view, GVariant *parameter);
} LtsViewAction;

typedef struct {
  const char *name;
  const char *layout; /* A .ui file below views/, with a "toolbar" and a "content". */
  guint16 size;       /* Of its struct, which begins with an LtsView. */
  /* Optional. Completes the layout, once, when the view is first shown. */
  void (*build)(gpointer view);
  /* Optional. Called only when the session has a run, unless `needs_no_run`. */
  void (*refresh)(gpointer view, LtsChange changes);
  /* Optional. Sets its controls as the look says. A refresh for all that it watches follows. */
  void (*take_look)(gpointer view, const LtsLook *look);
  LtsChange watches; /* Besides LTS_CHANGED_RUN. */
  LtsViewAction actions[8];
  gboolean needs_no_run;
  gboolean needs_program; /* Which a failed run lacks. */
  const char *starter;    /* An action that is disabled while the session has long work. */
  /* Optional. The reverse of `take_look`, with texts that its controls own. */
  void (*give_look)(gpointer view, LtsLook *look);
} LtsViewKind;

typedef struct {
  GtkBox parent;
  LtsSession *session;
  LtsJob *shown; /* The job whose result is on show. NULL once the run has changed. */
  /* Private. */
  LtsChange missed;
  gboolean is_held;
  gboolean is_selecting;
  const LtsJobKind *started;
  guint busy_timer;
  GtkBuilder *layout;
  GtkWidget *stack, *message, *spinner;
} LtsView;

#define LTS_VIEW(view) ((LtsView *)(view))

GtkWidget *lts_view_new(const LtsViewKind *kind, LtsSession *session);

/* These take any view. */
/* While it is held, it is neither built nor refreshed. */
void lts_view_hold(gpointer view, gboolean is_held);
LtsScene *lts_view_get_scene(gpointer view);
LtsLook *lts_view_dup_look(gpointer view);
/* An object of the layout, and what is chosen in a drop-down of it. */
gpointer lts_view_get(gpointer view, const char *id);
guint lts_view_get_choice(gpointer view, const char *id);
/* Connects a signal of such an object, with the view as the handler's first argument. */
void lts_view_connect(gpointer view, const char *id, const char *signal, GCallback handler);
/* From the fields "benchmark" and "score" of the job's view. The job keeps the texts. */
LtsBenchSpec lts_view_read_benchmark(LtsJob *job);
/* Whether the workspace may run things. If not, it asks the user. */
gboolean lts_view_check_trust(gpointer view);
/* For a selection that the view shows already: see LTS_CHANGED_OWN_SELECTION. */
void lts_view_select(gpointer view, LtsSelection selection);
/* A handler for a table view's "chosen". */
void lts_view_select_row(gpointer view, const LtsRow *row);

LtsJob *lts_view_new_job(gpointer view, const LtsJobKind *kind, gpointer input);
/* Starts the job that fills the view, which looks busy if that takes more than a moment. Unless the
 * job has a `done` of its own, it ends in lts_view_show(). */
void lts_view_start(LtsJob *job);
/* Shows the job's error. Without one it keeps the job as `shown`, and calls its kind's `done`. */
void lts_view_show(gpointer view, LtsJob *job);
/* The `done` of a job whose result is the path of the file that it saved. */
void lts_view_report_saving(gpointer view, LtsJob *job);

void lts_view_show_content(gpointer view);
/* Cancels the job too. */
void lts_view_show_message(gpointer view, const char *title, const char *text);
/* With its remedy. */
void lts_view_show_error(gpointer view, const GError *error);
/* The message of a view that needs a second run. */
void lts_view_ask_for_baseline(gpointer view);
