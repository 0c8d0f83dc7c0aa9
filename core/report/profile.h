/* A profile's health as a document. */
#pragma once

#include "core/analysis/profile/profile.h"
#include "core/report/document.h"

/* Without `all`, people read only the first of each list. It may start a worker to demangle. */
LtsDoc *lts_report_profile(const LtsProfileHealth *health, const LtsIndex *index, gboolean all,
                           GCancellable *cancellable, GError **error);
