/* A drop-down of the finished runs, for the run on show or for the baseline. */
#pragma once

#include "ui/session/session.h"

#include <adwaita.h>

#define LTS_TYPE_RUN_PICKER (lts_run_picker_get_type())
G_DECLARE_FINAL_TYPE(LtsRunPicker, lts_run_picker, LTS, RUN_PICKER, AdwBin)

typedef enum {
  LTS_PICK_RUN,
  LTS_PICK_BASELINE,
} LtsPick;

GtkWidget *lts_run_picker_new(LtsSession *session, LtsPick pick);
