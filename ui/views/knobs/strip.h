/* A slider with a histogram above it, of where the run's decisions turn. Those between the run's
 * value and the slider's stand out. */
#pragma once

#include "core/analysis/whatif/spread.h"

#include <gtk/gtk.h>

#define LTS_TYPE_STRIP (lts_strip_get_type())
G_DECLARE_FINAL_TYPE(LtsStrip, lts_strip, LTS, STRIP, GtkWidget)

GtkWidget *lts_strip_new(GtkWidget *slider);
/* `spread` is NULL while it is not known. */
void lts_strip_show(LtsStrip *self, const LtsSpread *spread, double run_value);
