/* What the window's bars say about a session and about work under way. */
#pragma once

#include "ui/session/session.h"

#include <gtk/gtk.h>

/* The run in figures, or what the knobs would change. */
char *lts_status_describe(LtsSession *session);
/* Fills a box with how well a profile still fits the run, and links to the stalest functions. */
void lts_profile_bar_fill(GtkWidget *bar, LtsSession *session);
/* Makes an empty box show an activity's progress, with a button that stops it. It is hidden while
 * the activity is idle. */
void lts_progress_bar_follow(GtkWidget *bar, LtsActivity *activity);
