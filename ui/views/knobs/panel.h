/* The mode and every knob, in groups, and the what-ifs about single functions. */
#pragma once

#include "ui/views/view.h"

#define LTS_TYPE_KNOB_PANEL (lts_knob_panel_get_type())
G_DECLARE_FINAL_TYPE(LtsKnobPanel, lts_knob_panel, LTS, KNOB_PANEL, LtsView)

/* Scrolls to the knob and gives it the focus. */
void lts_knob_panel_reveal(LtsKnobPanel *self, LtsKnob knob);
