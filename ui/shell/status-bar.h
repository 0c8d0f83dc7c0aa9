/* The bottom line: the run in figures, what the knobs would change, or the work under way. */
#pragma once

#include "ui/session/session.h"

#include <gtk/gtk.h>

#define LTS_TYPE_STATUS_BAR (lts_status_bar_get_type())
G_DECLARE_FINAL_TYPE(LtsStatusBar, lts_status_bar, LTS, STATUS_BAR, GtkBox)

GtkWidget *lts_status_bar_new(LtsSession *session);
