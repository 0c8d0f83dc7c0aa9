/* The real window on an X server of its own, worked with real keys and clicks. The application runs
 * in this process, so that a test can also see what the widgets hold. */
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
#define lts_wait_for_text(part) lts_wait_for(lts_screen_find_text(part))
void lts_screen_spin(gint64 since, const char *what);
/* Returns when a frame has been painted that began after the call. */
void lts_screen_await_frame(void);
/* Returns when all input has been handled, no job is left, and the result is on the screen. */
void lts_screen_settle(void);

/* These look through the widgets that are on screen, in all windows. NULL if there is none. */
GtkWidget *lts_screen_find_text(const char *part);
gpointer lts_screen_find_type(GType type);
/* The first of that type in the widget with that name. */
gpointer lts_screen_find_in(const char *name, GType type);
LtsSession *lts_screen_get_session(void);

/* `keys` are in xdotool's spelling, parted by spaces: "ctrl+f Down Return". */
void lts_screen_press(const char *keys);
void lts_screen_type(const char *text);
/* Types a name into the search field, and takes the first match. */
void lts_screen_search(const char *name);
/* Picks from the drop-down that shows `current`. */
void lts_screen_choose(const char *current, const char *wanted);
/* Waits for a label with exactly this text, and clicks it. */
void lts_screen_click_text(const char *text);
void lts_screen_click_at(gpointer widget, LtsXy point, int n_clicks);
void lts_screen_drag(gpointer widget, LtsXy from, LtsXy to);
