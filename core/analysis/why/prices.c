/* What does a flip cost?
 *
 * A knob moves every other decision near it too, so one call can cost a tenth of the program's
 * size. The thin link gives the imports exactly. For the size, a sample of the modules that would
 * change is compiled, each with a chance that follows its size. */
#include "core/analysis/why/inquiry.h"

#include "core/analysis/counts/counts.h"
#include "core/engine/forecast.h"

#include <math.h>

#define SAMPLE_SIZE 10

/* The run's settings with the flip's. */
LtsSettings *lts_flip_dup_settings(const LtsFlip *flip, const LtsRun *run) {
  LtsSettings *settings = lts_settings_copy(run->info->settings);
  for (const char *const *assignment = flip->set; *assignment; assignment++)
    lts_settings_assign(settings, *assignment, NULL);
  return settings;
}

/* Lays the modules end to end by size, and picks at even steps. Each pick's weight is how many
 * bytes of text it stands for. */
static GArray *pick_modules(const GArray *changed, const guint64 *sizes, double *weights) {
  GArray *picks = g_array_new(FALSE, FALSE, sizeof(LtsModuleId));
  double step = 0;
  for (guint i = 0; i < changed->len; i++)
    step += (double)sizes[g_array_index(changed, LtsModuleId, i)] / SAMPLE_SIZE;
  double start = 0;
  for (guint i = 0; step > 0 && i < changed->len; i++) {
    LtsModuleId module = g_array_index(changed, LtsModuleId, i);
    double size = (double)sizes[module];
    double n_steps = round((start + size) / step) - round(start / step);
    start += size;
    weights[picks->len] = changed->len <= SAMPLE_SIZE ? size : n_steps * step;
    if (weights[picks->len] > 0)
      g_array_append_val(picks, module);
  }
  return picks;
}

static gboolean measure_text(const LtsInquiry *inquiry, const LtsSettings *settings,
                             const GArray *changed, LtsChain *chain, GError **error) {
  double weights[SAMPLE_SIZE + 1];
  g_autoptr(GArray) picks = pick_modules(changed, inquiry->text_sizes, weights);
  g_autoptr(GPtrArray) outcomes =
      lts_lab_make_outcomes(inquiry->lab, LTS_LAB_OUTCOME, settings, picks, error);
  if (!outcomes)
    return FALSE;
  double change = 0;
  for (guint i = 0; i < picks->len; i++) {
    double before = (double)inquiry->text_sizes[g_array_index(picks, LtsModuleId, i)];
    change += weights[i] * ((double)((LtsOutcome *)outcomes->pdata[i])->text_bytes / before - 1);
  }
  gint64 text = (gint64)inquiry->run->info->text_bytes;
  lts_chain_add(chain,
                changed->len <= SAMPLE_SIZE ? LTS_WHY_PRICE_TEXT : LTS_WHY_PRICE_TEXT_ESTIMATE,
                .count = picks->len, .before = text, .after = text + llround(change));
  return TRUE;
}

static gboolean add_price(const LtsInquiry *inquiry, LtsChain *chain, gboolean measure,
                          GError **error) {
  g_autoptr(LtsSettings) settings = lts_flip_dup_settings(&chain->flip, inquiry->run);
  g_autoptr(LtsForecast) forecast = lts_forecast_what_if(inquiry->run, settings);
  g_autoptr(GArray) changed = g_array_new(FALSE, FALSE, sizeof(LtsModuleId));
  gint64 before = 0;
  gint64 after = 0;
  for (LtsModuleId module = 0; module < inquiry->index->n_modules; module++) {
    before += inquiry->link->imports[module].n_imported;
    after += forecast->link->imports[module].n_imported;
    if (forecast->reasons->pdata[module] && lts_index_has_backend(inquiry->index, module) &&
        inquiry->run->backends[module].leader == module) {
      g_array_append_val(changed, module);
      measure = measure && lts_inquiry_may_compile(inquiry, module);
    }
  }
  if (before != after)
    lts_chain_add(chain, LTS_WHY_PRICE_IMPORTS, .before = before, .after = after);
  lts_chain_add(chain, LTS_WHY_PRICE_BACKENDS, .count = changed->len);
  return !measure || measure_text(inquiry, settings, changed, chain, error);
}

static gboolean have_same_flip(gconstpointer first, gconstpointer second) {
  const LtsChain *a = first, *b = second;
  return memcmp((const void *)a->flip.set, (const void *)b->flip.set, sizeof a->flip.set) == 0;
}

static void add_savings(LtsInquiry *inquiry) {
  g_autoptr(LtsCallCounts) counts = lts_store_load_counts(inquiry->store, inquiry->run, NULL);
  for (guint i = 0; counts && i < inquiry->why->chains->len; i++) {
    LtsChain *chain = inquiry->why->chains->pdata[i];
    const LtsCountedCall *call =
        lts_call_counts_find(counts, chain->caller, inquiry->request->symbol);
    if (!call || chain->inlined || !chain->flip.set[0])
      continue;
    gint64 count = (gint64)call->count;
    if (counts->is_sampled)
      lts_chain_add(chain, LTS_WHY_PRICE_SAMPLES, .count = count);
    else
      lts_chain_add(chain, LTS_WHY_PRICE_INSTRUCTIONS, .count = count,
                    .size = count * LTS_INSTRUCTIONS_OF_A_CALL);
  }
}

/* Measuring takes many compiles, so only the first flip's size is measured. */
void lts_why_add_prices(LtsInquiry *inquiry) {
  g_autoptr(GPtrArray) priced = g_ptr_array_new();
  for (guint i = 0; i < inquiry->why->chains->len; i++) {
    LtsChain *chain = inquiry->why->chains->pdata[i];
    guint found;
    GError *failure = NULL;
    if (!chain->flip.set[0])
      continue;
    if (!g_ptr_array_find_with_equal_func(priced, chain, have_same_flip, &found)) {
      if (!add_price(inquiry, chain, inquiry->may_compile && priced->len == 0, &failure))
        lts_inquiry_tolerate(inquiry, failure);
      g_ptr_array_add(priced, chain);
      continue;
    }
    const GArray *facts = ((LtsChain *)priced->pdata[found])->facts;
    for (guint j = 0; j < facts->len; j++)
      if (lts_why_kind_get_topic(g_array_index(facts, LtsWhyFact, j).kind) == LTS_TOPIC_PRICE)
        lts_chain_add_fact(chain, g_array_index(facts, LtsWhyFact, j));
  }
  add_savings(inquiry);
}
