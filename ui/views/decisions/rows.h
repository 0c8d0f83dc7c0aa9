/* Decisions and their groups as the rows of a table view. */
#pragma once

#include "core/analysis/graph/scene.h"
#include "core/store/decision-list.h"
#include "ui/widgets/table/table-view.h"

/* In the order of LtsDecisionOrder. */
const LtsColumn *lts_decision_columns_get(LtsDecisionKind kind);
/* One for each part that can be grouped by, of which one is shown, and then the three counts. */
#define LTS_N_GROUPINGS (LTS_PART_REASON + 1)
extern const LtsColumn lts_group_columns[];

LtsRow *lts_decision_row_new(const LtsScene *scene, const LtsDecisionQuery *query,
                             const LtsListedDecision *decision);
/* NULL while the row is still being read. */
const char *lts_group_row_get_key(const LtsRow *row);

/* What the rows show of each part. `data` is the scene. */
char *lts_decision_part_word(LtsDecisionPart part, const char *text, gconstpointer data);
