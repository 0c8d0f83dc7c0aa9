/* One run in words: its totals, its phases, its partitions and what whole-program knowledge
 * bought. */
#pragma once

#include "core/report/document.h"
#include "core/store/outcomes.h"

/* A new document. */
LtsDoc *lts_report_totals(LtsStore *store, const LtsRun *run, GError **error);
/* Adds the rest. It lists at most `limit` calls. */
gboolean lts_report_details(LtsDoc *parent, LtsStore *store, const LtsRun *run,
                            const LtsNames *names, guint limit, GError **error);

/* A table of a run's five main figures: a title, the value, and how it compares with `baseline`,
 * which is optional. */
LtsDoc *lts_report_headline(LtsStore *store, const LtsRun *run, const LtsRun *baseline,
                            GError **error);
