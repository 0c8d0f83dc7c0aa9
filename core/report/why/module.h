/* What became of one module, for the window's inspector. */
#pragma once

#include "core/analysis/graph/scene.h"
#include "core/report/document.h"

LtsDoc *lts_report_module(const LtsScene *scene, LtsModuleId module, const LtsOutcome *outcome);
