/* The workbench's views and panels. */
#pragma once

#include "core/analysis/view-list.h"
#include "ui/views/view.h"

#define LTS_DECLARE_VIEW(name, title, key) extern const LtsViewKind lts_##name##_view;
LTS_FOR_EACH_VIEW(LTS_DECLARE_VIEW)

/* It is a part of the modes' view. */
extern const LtsViewKind lts_partitions_view;
extern const LtsViewKind lts_inspector, lts_knob_panel;

/* Scrolls to the knob and gives it the focus. */
void lts_knob_panel_reveal(gpointer panel, LtsKnob knob);
