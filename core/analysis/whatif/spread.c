#include "core/analysis/whatif/spread.h"

#include <math.h>

/* Imports can lead round in a circle. */
#define LONGEST_CHAIN 32

static void add(LtsSpread *spreads, LtsKnob knob, double value, guint64 count) {
  double share = value / lts_knob_get_info(knob)->slider_maximum;
  LtsSpread *spread = &spreads[knob];
  if (share > 1) {
    spread->n_beyond += count;
  } else if (share > 0) {
    spread->bins[MIN((guint)(share * LTS_SPREAD_BINS), LTS_SPREAD_BINS - 1)] += count;
    spread->n_within += count;
  }
}

typedef struct {
  LtsSpread *spreads;
  LtsRange reaches[LTS_N_KNOBS][LTS_N_CLASSES];
} Inlining;

static void add_inline(const LtsInline *decision, guint64 count, gpointer data) {
  Inlining *inlining = data;
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++) {
    LtsRange reach = inlining->reaches[knob][decision->origin.call];
    if (decision->origin.turn > reach.low && decision->origin.turn <= reach.high)
      add(inlining->spreads, knob, decision->origin.turn, count);
  }
}

/* A threshold is the limit, times an evolution factor for each import on the way, times the call's
 * multiplier. `entries` has the module's, by symbol. */
static void add_import(LtsSpread *spreads, const LtsThinLink *link, const LtsImport *import,
                       const LtsImport **entries) {
  static const LtsKnob multipliers[] = {[LTS_HOTNESS_UNKNOWN] = LTS_N_KNOBS,
                                        [LTS_HOTNESS_COLD] = LTS_KNOB_IMPORT_COLD_MULTIPLIER,
                                        [LTS_HOTNESS_NONE] = LTS_N_KNOBS,
                                        [LTS_HOTNESS_HOT] = LTS_KNOB_IMPORT_HOT_MULTIPLIER,
                                        [LTS_HOTNESS_CRITICAL] =
                                            LTS_KNOB_IMPORT_CRITICAL_MULTIPLIER};
  const LtsDef *defs = link->index->defs;
  guint powers[LTS_N_KNOBS + 1] = {[LTS_KNOB_IMPORT_INSTR_LIMIT] = 1};
  powers[multipliers[import->hotness]] = 1;
  const LtsImport *step = import;
  for (guint i = 0;
       i < LONGEST_CHAIN && step->by_import && (step = entries[defs[step->caller].symbol]); i++)
    powers[step->hotness == LTS_HOTNESS_HOT ? LTS_KNOB_IMPORT_HOT_EVOLUTION_FACTOR
                                            : LTS_KNOB_IMPORT_INSTR_EVOLUTION_FACTOR]++;
  for (LtsKnob knob = 0; knob < LTS_KNOB_DISABLE_THINLTO_FUNCATTRS; knob++) {
    double rest = 1;
    for (LtsKnob other = 0; powers[knob] && other < LTS_KNOB_DISABLE_THINLTO_FUNCATTRS; other++)
      if (other != knob && powers[other])
        rest *= pow(lts_settings_get(link->settings, other), powers[other]);
    if (powers[knob] && rest > 0)
      add(spreads, knob, pow(defs[defs[import->copy].base].instructions / rest, 1.0 / powers[knob]),
          1);
  }
}

LtsSpread *lts_spreads_new(const LtsRun *run, const LtsTurns *turns) {
  const LtsThinLink *link = run->link;
  Inlining inlining = {g_new0(LtsSpread, LTS_N_KNOBS)};
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    for (LtsCallClass call = 1;
         lts_knob_get_info(knob)->group == LTS_KNOB_GROUP_INLINE && call < LTS_N_CLASSES; call++)
      inlining.reaches[knob][call] = lts_call_class_get_reach(call, knob, run->info->settings);
  lts_turns_for_each(turns, add_inline, &inlining);
  g_autofree const LtsImport **entries = g_new0(const LtsImport *, link->index->n_symbols);
  for (LtsModuleId module = 0; module < link->index->n_modules; module++) {
    const LtsImportList *list = &link->imports[module];
    for (guint i = 0; i < list->n_entries; i++)
      entries[list->entries[i].symbol] = &list->entries[i];
    for (guint i = 0; i < list->n_entries; i++)
      if (list->entries[i].reason == LTS_IMPORT_FITS ||
          list->entries[i].reason == LTS_IMPORT_TOO_LARGE)
        add_import(inlining.spreads, link, &list->entries[i], entries);
  }
  return inlining.spreads;
}
