/* One run in words. */
#pragma once

#include "core/analysis/findings/findings.h"
#include "core/analysis/sizes/trees.h"
#include "core/report/document.h"

/* Its totals, bytes, phases and partitions, what whole-program knowledge bought, and its findings.
 * `opening`, if given, gets an empty section that follows the totals. */
LtsDoc *lts_report_show(LtsStore *store, const LtsRun *run, const LtsNames *names,
                        const LtsFindingsRequest *request, LtsEffort effort, LtsDoc **opening,
                        GCancellable *cancellable, GError **error);
/* A section for each kind, and one array in JSON. Without a `parent` it is for the window.
 * Returns the list, in which the sections about something wrong have LTS_TONE_BAD. */
LtsDoc *lts_report_findings(LtsDoc *parent, const LtsRun *run, const LtsNames *names,
                            const LtsFindings *findings);
/* A table of five main figures: a title, the value, and its change from an optional `baseline`. */
LtsDoc *lts_report_headline(LtsStore *store, const LtsRun *run, const LtsRun *baseline,
                            GError **error);
/* One HTML page with charts, for a code review or a handout. With a `baseline`, it opens with what
 * changed since that run. Needs the workspace alone. */
char *lts_report_format(LtsStore *store, LtsRun *run, LtsRun *baseline, GCancellable *cancellable,
                        GError **error);
