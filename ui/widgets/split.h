/* Panes that divide their room by a share, whatever the size of the window and of its text. */
#pragma once

#include <gtk/gtk.h>

/* The first child gets `share` of the room. */
GtkWidget *lts_split_new(GtkOrientation orientation, GtkWidget *first, GtkWidget *second,
                         double share);
/* Takes the share from a key of type double, and keeps it there when the user drags. */
GtkWidget *lts_split_new_remembered(GtkOrientation orientation, GtkWidget *first, GtkWidget *second,
                                    GSettings *preferences, const char *key);
