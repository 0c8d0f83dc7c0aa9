/* A bar that finds text in a source view, in any case. It is hidden until it is opened. */
#pragma once

#include <gtksourceview/gtksource.h>

#define LTS_TYPE_FIND_BAR (lts_find_bar_get_type())
G_DECLARE_FINAL_TYPE(LtsFindBar, lts_find_bar, LTS, FIND_BAR, GtkBox)

/* The view has to last as long as the bar is in use. */
GtkWidget *lts_find_bar_new(GtkSourceView *view);
void lts_find_bar_open(LtsFindBar *self);
