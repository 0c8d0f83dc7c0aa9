/* Lists of single calls in words. */
#pragma once

#include "core/export/replay.h"
#include "core/report/document.h"

/* The calls by source position, with the prices that the workspace has. `parent` is optional. */
LtsDoc *lts_report_calls(LtsDoc *parent, LtsStore *store, const LtsCallList *list,
                         const LtsNames *names);
LtsDoc *lts_report_replay_check(const LtsReplayCheck *check, const LtsNames *names,
                                gboolean is_refreshed);
