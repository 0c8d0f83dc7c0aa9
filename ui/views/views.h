/* The workbench's views. None has an interface beyond LtsView's and its actions. */
#pragma once

#include "ui/views/view.h"

G_DECLARE_FINAL_TYPE(LtsOverviewView, lts_overview_view, LTS, OVERVIEW_VIEW, LtsView)
G_DECLARE_FINAL_TYPE(LtsGraphView, lts_graph_view, LTS, GRAPH_VIEW, LtsView)
G_DECLARE_FINAL_TYPE(LtsDecisionsView, lts_decisions_view, LTS, DECISIONS_VIEW, LtsView)
G_DECLARE_FINAL_TYPE(LtsCodeView, lts_code_view, LTS, CODE_VIEW, LtsView)
G_DECLARE_FINAL_TYPE(LtsTimelineView, lts_timeline_view, LTS, TIMELINE_VIEW, LtsView)
G_DECLARE_FINAL_TYPE(LtsSizeView, lts_size_view, LTS, SIZE_VIEW, LtsView)
G_DECLARE_FINAL_TYPE(LtsCompareView, lts_compare_view, LTS, COMPARE_VIEW, LtsView)
G_DECLARE_FINAL_TYPE(LtsTuneView, lts_tune_view, LTS, TUNE_VIEW, LtsView)
G_DECLARE_FINAL_TYPE(LtsModesView, lts_modes_view, LTS, MODES_VIEW, LtsView)
G_DECLARE_FINAL_TYPE(LtsStepsView, lts_steps_view, LTS, STEPS_VIEW, LtsView)
/* It is a part of the modes' view. */
G_DECLARE_FINAL_TYPE(LtsPartitionsView, lts_partitions_view, LTS, PARTITIONS_VIEW, LtsView)
