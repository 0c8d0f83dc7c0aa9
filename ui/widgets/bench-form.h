/* The fields for a user's benchmark: its command, and how it is scored. */
#pragma once

#include "core/tune/bench.h"

#include <gtk/gtk.h>

#define LTS_TYPE_BENCH_FORM (lts_bench_form_get_type())
G_DECLARE_FINAL_TYPE(LtsBenchForm, lts_bench_form, LTS, BENCH_FORM, GtkBox)

/* The benchmark runs in the folder of the recorded command. Free its texts with
 * lts_bench_spec_clear(). */
LtsBenchSpec lts_bench_form_read(LtsBenchForm *self, const LtsRecipe *recipe);
void lts_bench_spec_clear(LtsBenchSpec *spec);
