/* The sizes or costs of decisions as a histogram, with the knob that they are held against. */
#pragma once

#include "core/store/outcomes.h"
#include "ui/widgets/plot.h"

/* `knob` is the import limit or the inline threshold: `used` in the run, and `wanted` now. */
void lts_histogram_show(LtsPlot *plot, const GArray *tallies, LtsKnob knob, double used,
                        double wanted);
