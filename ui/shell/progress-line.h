/* An activity's progress, with a button that cancels it. It is hidden when there is none. */
#pragma once

#include "ui/session/activity.h"

#include <gtk/gtk.h>

#define LTS_TYPE_PROGRESS_LINE (lts_progress_line_get_type())
G_DECLARE_FINAL_TYPE(LtsProgressLine, lts_progress_line, LTS, PROGRESS_LINE, GtkBox)

GtkWidget *lts_progress_line_new(LtsActivity *activity);
