/* Panes that divide their room by a share, whatever the size of the window and of its text. */
#pragma once

#include <gtk/gtk.h>

/* Gives a paned its children, of which the first gets `share` of the room. Returns the paned. */
GtkWidget *lts_split_fill(GtkWidget *paned, gpointer first, gpointer second, double share);
/* Takes a paned's share from a key of type double, and keeps it there when the user drags. */
void lts_split_remember(GtkWidget *paned, GSettings *preferences, const char *key);
