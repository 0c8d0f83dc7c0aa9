/* One knob: its name, its control, a reset and a sentence on what it does. */
#pragma once

#include "core/analysis/whatif/spread.h"
#include "ui/session/session.h"

#include <gtk/gtk.h>

#define LTS_TYPE_KNOB_ROW (lts_knob_row_get_type())
G_DECLARE_FINAL_TYPE(LtsKnobRow, lts_knob_row, LTS, KNOB_ROW, GtkBox)

/* Its value or, for an inline threshold that is not set, the optimization level's. */
double lts_knob_get_shown(const LtsSettings *settings, LtsKnob knob);

/* The widget is named after the knob. */
GtkWidget *lts_knob_row_new(LtsSession *session, LtsKnob knob);
/* Shows the session's value. */
void lts_knob_row_update(LtsKnobRow *self);
/* That of the run on show, or NULL while it is not known. */
void lts_knob_row_show_spread(LtsKnobRow *self, const LtsSpread *spread);
