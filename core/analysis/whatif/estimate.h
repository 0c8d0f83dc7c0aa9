#pragma once

#include "core/analysis/whatif/preview.h"

/* Adds the calls that would flip and, as far as the preview's state allows, the size. The preview
 * then borrows from the table, which is that of its run. */
void lts_preview_estimate(LtsPreview *preview, const LtsCallTable *table);
