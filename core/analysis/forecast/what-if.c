#include "core/analysis/forecast/what-if.h"

#include "core/analysis/forecast/predict.h"

gboolean lts_settings_differ_in_inlining(const LtsSettings *a, const LtsSettings *b) {
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    if ((lts_knob_get_info(knob)->group == LTS_KNOB_GROUP_INLINE || knob == LTS_KNOB_LTO_O) &&
        (a->is_set[knob] != b->is_set[knob] ||
         lts_settings_get(a, knob) != lts_settings_get(b, knob)))
      return TRUE;
  return FALSE;
}

static void count_imports(LtsWhatIf *what_if, const LtsThinLink *before) {
  const LtsThinLink *after = what_if->forecast->link;
  /* For each symbol, one more than the latest module that imported it before. */
  g_autofree guint32 *importer = g_new0(guint32, before->index->n_symbols);
  for (LtsModuleId module = 0; module < before->index->n_modules; module++) {
    const LtsImportList *old = &before->imports[module], *new = &after->imports[module];
    for (guint i = 0; i < old->n_entries; i++)
      if (lts_import_is_taken(&old->entries[i]))
        importer[old->entries[i].symbol] = module + 1;
    guint kept = 0;
    for (guint i = 0; i < new->n_entries; i++)
      kept +=
          lts_import_is_taken(&new->entries[i]) && importer[new->entries[i].symbol] == module + 1;
    what_if->imports_gained += new->n_imported - kept;
    what_if->imports_lost += old->n_imported - kept;
  }
}

static void predict_inlines(LtsWhatIf *what_if, const GArray *inlines, const LtsSettings *before,
                            const LtsSettings *after) {
  for (guint i = 0; i < inlines->len; i++) {
    const LtsTally *tally = &g_array_index(inlines, LtsTally, i);
    LtsInline decision = {.cost = tally->amount,
                          .threshold = tally->threshold,
                          .has_cost = TRUE,
                          .verdict = tally->taken ? LTS_INLINE_DONE : LTS_INLINE_TOO_COSTLY};
    LtsPrediction prediction = lts_inline_predict(&decision, before, after);
    if (prediction == LTS_PREDICT_UNSURE)
      what_if->inlines_unsure += tally->count;
    else if (prediction == LTS_PREDICT_FLIPS)
      *(tally->taken ? &what_if->inlines_lost : &what_if->inlines_gained) += tally->count;
  }
}

LtsWhatIf *lts_what_if_new(const LtsRun *run, const GArray *inlines, const LtsSettings *settings) {
  LtsWhatIf *what_if = g_new0(LtsWhatIf, 1);
  what_if->forecast = lts_engine_what_if(run, settings);
  count_imports(what_if, run->link);
  if (inlines)
    predict_inlines(what_if, inlines, run->info->settings, settings);
  return what_if;
}

void lts_what_if_free(LtsWhatIf *what_if) {
  lts_forecast_free(what_if->forecast);
  g_free(what_if);
}
