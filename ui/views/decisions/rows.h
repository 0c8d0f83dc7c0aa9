/* Decisions as the rows of a table view. Columns are in the order of LtsDecisionField. */
#pragma once

#include "core/analysis/graph/scene.h"
#include "core/store/decision-list.h"
#include "ui/views/decisions/paged-model.h"
#include "ui/widgets/table-view.h"

const LtsColumn *lts_decision_columns_get(LtsDecisionKind kind);
/* Takes the list. */
LtsPagedModel *lts_decision_rows_new(LtsScene *scene, LtsDecisionKind kind, LtsDecisionList *list);
