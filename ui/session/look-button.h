/* A flat button that leads somewhere: it selects something, and shows a view arranged for it. */
#pragma once

#include "ui/session/session.h"

#include <gtk/gtk.h>

/* It copies the look. An empty selection leaves the session's as it is. */
GtkWidget *lts_look_button_new(LtsSession *session, GtkWidget *child, const LtsLook *look,
                               LtsSelection selection);
void lts_look_button_set_selection(GtkWidget *button, LtsSelection selection);
