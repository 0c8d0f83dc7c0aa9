/* Decisions as a CSV file. Its headings and numbers are the same in every locale. */
#pragma once

#include "core/store/decision-list.h"

/* `path` and `inputs` are as in output.h. */
gboolean lts_decisions_save_csv(const char *workspace, const LtsDecisionQuery *query,
                                const char *path, GStrv inputs, GCancellable *cancellable,
                                GError **error);
