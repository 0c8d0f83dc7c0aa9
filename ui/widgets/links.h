/* Buttons that act on the session from anywhere inside the workbench. */
#pragma once

#include "ui/widgets/selection.h"

#include <gtk/gtk.h>

/* Makes a button or a list row select something when it is activated. Returns the widget. */
GtkWidget *lts_link_to(GtkWidget *actionable, LtsSelection selection);
/* A name that selects. */
GtkWidget *lts_link_new(const char *text, LtsSelection selection);
/* Turns knobs, or adds what-ifs: a list that ends with NULL. Without `label`, it shows them. */
GtkWidget *lts_assign_button_new(const char *label, const char *const *assignments);
