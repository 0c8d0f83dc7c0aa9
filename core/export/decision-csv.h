/* Decisions as a CSV file. Its headings and numbers are the same in every locale. */
#pragma once

#include "core/store/decision-list.h"

/* The file is replaced only when all of it has been written. */
gboolean lts_decisions_save_csv(const char *workspace, const LtsDecisionQuery *query,
                                const char *path, GCancellable *cancellable, GError **error);
