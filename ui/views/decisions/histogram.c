#include "ui/views/decisions/histogram.h"

#include "core/base/format.h"
#include "core/base/i18n.h"

#include <math.h>

#define MOST_BINS 100

typedef struct {
  double low;
  double step;
  int n_bins;
  guint64 counts[MOST_BINS][2]; /* Refused and taken. The bins at both ends take all beyond. */
} Bins;

static void add_bars(GArray *marks, const Bins *bins, int i, gboolean of_imports) {
  const guint64 *counts = bins->counts[i];
  double from = bins->low + i * bins->step, taken = (double)counts[TRUE];
  g_autofree char *range = i == bins->n_bins - 1 ? g_strdup_printf(_("%'.0f or more"), from)
                           : i == 0 && from < 0
                               ? g_strdup_printf(_("Below %'.0f"), from + bins->step)
                               : g_strdup_printf(_("%'.0f to %'.0f"), from, from + bins->step - 1);
  g_autofree char *description = g_strdup_printf(
      of_imports ? _("%s: %s imported, %s refused") : _("%s: %s inlined, %s refused"), range,
      lts_format_count((gint64)counts[TRUE]).text, lts_format_count((gint64)counts[FALSE]).text);
  for (int is_taken = 0; is_taken < 2; is_taken++)
    if (counts[is_taken] || (is_taken && (i == 0 || i == bins->n_bins - 1)))
      g_array_append_val(
          marks, ((LtsMark){from + bins->step / 2, is_taken ? taken : taken + (double)counts[FALSE],
                            .base = is_taken ? 0 : taken, .width = bins->step,
                            .colour = is_taken ? LTS_COLOUR_GREEN : LTS_COLOUR_RED,
                            .description = g_strdup(description)}));
}

static void add_rule(GArray *marks, const Bins *bins, const char *format, LtsKnob knob,
                     double value) {
  LtsMark rule = {.x = CLAMP(value, bins->low, bins->low + bins->n_bins * bins->step),
                  .is_rule = TRUE,
                  .description = g_strdup_printf(format, lts_knob_get_info(knob)->name, value)};
  g_array_append_val(marks, rule);
}

void lts_histogram_show(LtsPlot *plot, const GArray *tallies, LtsKnob knob, double used,
                        double wanted) {
  gboolean of_imports = knob == LTS_KNOB_IMPORT_INSTR_LIMIT;
  /* The range is that of the slider, so the bars stand still while it moves. */
  double high = MAX(lts_knob_get_info(knob)->slider_maximum, 1.25 * used);
  Bins bins = {.step = lts_paint_choose_step(high, 0.6 * MOST_BINS)};
  bins.low = of_imports ? 0 : -4 * bins.step;
  bins.n_bins = (int)ceil((high - bins.low) / bins.step) + 1;
  for (guint i = 0; i < tallies->len; i++) {
    const LtsTally *tally = &g_array_index(tallies, LtsTally, i);
    double bin = floor((tally->amount - bins.low) / bins.step);
    bins.counts[(int)CLAMP(bin, 0, bins.n_bins - 1)][tally->taken] += tally->count;
  }
  g_autoptr(GArray) marks = lts_marks_new();
  lts_plot_show(plot, marks,
                (LtsAxis){of_imports ? _("Size in instructions; the last bar has all beyond")
                                     : _("Cost; the bars at both ends have all beyond")},
                (LtsAxis){of_imports
                              ? _("Functions imported (green, below) and refused (orange, above)")
                              : _("Calls inlined (green, below) and refused (orange, above)")});
  for (int i = 0; i < bins.n_bins; i++)
    add_bars(marks, &bins, i, of_imports);
  add_rule(marks, &bins, _("%s %.0f in this run"), knob, used);
  if (wanted != used)
    add_rule(marks, &bins, _("%s %.0f now"), knob, wanted);
}
