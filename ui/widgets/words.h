/* What several views call a mode or a run. All of it is translated. */
#pragma once

#include "core/store/run.h"

/* By LtsMode, to pass through _(). It ends with NULL. */
extern const char *const lts_mode_titles[];

const char *lts_mode_get_title(LtsMode mode);
const char *lts_mode_get_explanation(LtsMode mode);

/* Its label, mode and settings, in one line. */
char *lts_run_info_describe(const LtsRunInfo *info);
