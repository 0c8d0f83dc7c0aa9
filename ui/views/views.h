/* The workbench's views and panels. */
#pragma once

#include "ui/views/view.h"

extern const LtsViewKind lts_overview_view, lts_functions_view, lts_graph_view, lts_decisions_view,
    lts_code_view, lts_timeline_view, lts_size_view, lts_compare_view, lts_tune_view,
    lts_modes_view, lts_steps_view;
/* It is a part of the modes' view. */
extern const LtsViewKind lts_partitions_view;
extern const LtsViewKind lts_inspector, lts_knob_panel;

/* Scrolls to the knob and gives it the focus. */
void lts_knob_panel_reveal(gpointer panel, LtsKnob knob);
