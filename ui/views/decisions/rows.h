/* Decisions as the rows of a table view. Columns are in the order of LtsDecisionOrder. */
#pragma once

#include "core/analysis/graph/scene.h"
#include "core/store/decision-list.h"
#include "ui/widgets/table-view.h"

const LtsColumn *lts_decision_columns_get(LtsDecisionKind kind);
LtsRow *lts_decision_row_new(const LtsScene *scene, LtsDecisionKind kind,
                             const LtsListedDecision *decision);
