/* What several views call a mode or a run. All of it is translated. */
#pragma once

#include "core/store/run.h"

const char *lts_mode_get_title(LtsMode mode);
const char *lts_mode_get_explanation(LtsMode mode);

/* Its label, mode and settings, in one line. */
char *lts_run_info_describe(const LtsRunInfo *info);
