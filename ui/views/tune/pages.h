/* The pages of the Tune view. Each is a view of its own. */
#pragma once

#include "ui/views/view.h"

extern const LtsViewKind lts_tuner_page, lts_runs_page, lts_calls_page, lts_bisect_page;
