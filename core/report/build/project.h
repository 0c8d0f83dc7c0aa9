/* A project's runs in words: a total, and a row for each link. */
#pragma once

#include "core/report/document.h"
#include "core/store/targets.h"

/* For a run that is done, on a store that is not narrowed. */
LtsDoc *lts_report_project_run(LtsStore *store, const LtsRunInfo *whole, GError **error);

/* `names` are the links of either run. `failures` is NULL without a gate; else it has, for each
 * name, the GError by which that link failed it, or NULL. */
LtsDoc *lts_report_project_change(LtsStore *store, const LtsRunInfo *before,
                                  const LtsRunInfo *after, GStrv names, GPtrArray *failures);
