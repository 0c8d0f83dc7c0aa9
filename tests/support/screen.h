/* The real window on an X server of its own, worked with real keys and clicks. The application runs
 * in this process, so that a test can also see what the widgets hold.
 *
 * A test finds a widget by a name that is never translated. A widget's names are:
 *   - what lts_named() gave it; each view has its own, as "graph", and so has "inspector";
 *   - without that, its type's name, as "LtsWindow";
 *   - the key of its node, in a document;
 *   - its action, with or without the target: "session.rebuild", "session.view::code".
 * Text is looked for only to check what a named widget says.
 */
#pragma once

#include "tests/support/project.h"
#include "ui/shell/workbench.h"
#include "ui/views/graph/canvas.h"

/* Starts the server and the application. Call it once, before anything of GTK's. `home` is a folder
 * for what the application keeps for its user. */
void lts_screen_start(const char *home);
/* `workspace` is NULL for the start page. It returns at once. */
GtkWindow *lts_screen_open(const char *workspace);
/* Opens the project's workspace, and waits until it is on show. */
LtsSession *lts_screen_open_project(const LtsProject *project);
/* Runs the test cases on a screen, and returns what main() should. */
int lts_screen_run_tests(void);
/* Closes every window, and waits for their work to end. */
void lts_screen_close(void);

/* Runs the main loop until the condition holds. After a minute it fails, with the screen's text. */
#define lts_wait_for(condition)                               \
  for (gint64 since_ = g_get_monotonic_time(); !(condition);) \
  lts_screen_spin(since_, G_STRLOC ": " #condition)
#define lts_wait_for_text(name, part) lts_wait_for(lts_screen_shows(name, part))
void lts_screen_spin(gint64 since, const char *what);
/* Returns when a frame has been painted that began after the call. */
void lts_screen_await_frame(void);
/* Returns when all input has been handled, no job is left, and the result is on the screen. */
void lts_screen_settle(void);

/* These look through the widgets that are on screen, the newest window first. */
gboolean lts_screen_shows(const char *name, const char *part);
/* The first of that type in the widget with that name, which can be itself. NULL if there is none.
 */
gpointer lts_screen_find_in(const char *name, GType type);
gpointer lts_screen_find_type(GType type);
LtsSession *lts_screen_get_session(void);

/* `keys` are in xdotool's spelling, parted by spaces: "ctrl+f Down Return". */
void lts_screen_press(const char *keys);
void lts_screen_type(const char *text);
/* Types a name into the search field, and takes the first match. */
void lts_screen_search(const char *name);

/* Each of these waits until its widget is there and all is settled. */
void lts_screen_click(const char *name);
void lts_screen_click_in(const char *name, GType type);
void lts_screen_focus_in(const char *name, GType type);
/* Positions count from 0: the entries of a drop-down, the rows of a list or a table, its columns.
 */
void lts_screen_choose(const char *name, guint position);
void lts_screen_click_row(const char *name, guint position);
void lts_screen_sort(const char *name, guint column);
/* Answers the message dialog: "close", "trust". */
void lts_screen_respond(const char *response);
/* Answers the file chooser. */
void lts_screen_choose_file(const char *path);

/* For what a widget draws itself. */
void lts_screen_click_at(gpointer widget, LtsXy point, int n_clicks);
void lts_screen_right_click_at(gpointer widget, LtsXy point);
void lts_screen_drag(gpointer widget, LtsXy from, LtsXy to);
