/* The drop-downs of the finished runs. */
#pragma once

#include "ui/session/session.h"

#include <gtk/gtk.h>

typedef enum {
  LTS_PICK_RUN,
  LTS_PICK_BASELINE,
} LtsPick;

/* Makes an empty drop-down show and choose the run on show, or the baseline. */
void lts_run_picker_follow(GtkDropDown *choice, LtsSession *session, LtsPick pick);

/* The same for a project's links. Choosing one opens the workspace anew, at the run on show. */
void lts_target_picker_follow(GtkDropDown *choice, LtsSession *session);
