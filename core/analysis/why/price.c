/* The price of a flip. A knob moves every other decision near it too, so one call can cost a tenth
 * of the program's size. The thin link gives the imports exactly. For the size, a sample of the
 * modules that would change is compiled, each with a chance that follows its size. */
#include "core/analysis/why/inquiry.h"

#include "core/engine/engine.h"

#include <math.h>

enum {
  SAMPLE_SIZE = 10
};

typedef struct {
  LtsModuleId module;
  double weight; /* How many bytes of text it stands for. */
  double growth; /* As a share of its own. */
} Pick;

/* Lays the modules end to end by size, and picks at even steps. */
static GArray *pick_modules(const GArray *changed, const guint64 *sizes) {
  GArray *picks = g_array_new(FALSE, FALSE, sizeof(Pick));
  double total = 0;
  for (guint i = 0; i < changed->len; i++)
    total += (double)sizes[g_array_index(changed, LtsModuleId, i)];
  double step = total / SAMPLE_SIZE;
  double next = step / 2;
  double end = 0;
  for (guint i = 0; i < changed->len; i++) {
    Pick pick = {g_array_index(changed, LtsModuleId, i)};
    end += (double)sizes[pick.module];
    while (next < end) {
      pick.weight += step;
      next += step;
    }
    if (changed->len <= SAMPLE_SIZE)
      pick.weight = (double)sizes[pick.module];
    if (pick.weight > 0)
      g_array_append_val(picks, pick);
  }
  return picks;
}

typedef struct {
  const LtsInquiry *inquiry;
  const LtsSettings *settings;
  GArray *picks;
} Sample;

static gboolean compile_pick(guint item, gpointer data, GError **error) {
  const Sample *sample = data;
  Pick *pick = &g_array_index(sample->picks, Pick, item);
  g_autoptr(LtsOutcome) outcome = lts_lab_make_outcome(sample->inquiry->lab, LTS_LAB_OUTCOME,
                                                       sample->settings, pick->module, error);
  if (outcome)
    pick->growth =
        (double)outcome->text_bytes / (double)sample->inquiry->text_sizes[pick->module] - 1;
  return outcome != NULL;
}

static gboolean measure_text(const LtsInquiry *inquiry, const LtsSettings *settings,
                             const GArray *changed, LtsChain *chain, GError **error) {
  g_autoptr(GArray) picks = pick_modules(changed, inquiry->text_sizes);
  if (!lts_lab_for_each(picks->len, compile_pick, &(Sample){inquiry, settings, picks}, error))
    return FALSE;
  double change = 0;
  for (guint i = 0; i < picks->len; i++)
    change += g_array_index(picks, Pick, i).weight * g_array_index(picks, Pick, i).growth;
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
  const LtsFlip *a = &((const LtsChain *)first)->flip;
  const LtsFlip *b = &((const LtsChain *)second)->flip;
  return a->n_knobs == b->n_knobs && a->knobs[0] == b->knobs[0] && a->knobs[1] == b->knobs[1] &&
         a->values[0] == b->values[0] && a->values[1] == b->values[1];
}

static void copy_price(const LtsChain *from, LtsChain *to) {
  for (guint i = 0; i < from->facts->len; i++)
    if (lts_why_kind_get_topic(g_array_index(from->facts, LtsWhyFact, i).kind) == LTS_TOPIC_PRICE)
      lts_chain_add_fact(to, &g_array_index(from->facts, LtsWhyFact, i));
}

/* Measuring takes many compiles, so only the first flip's size is measured. */
void lts_why_add_prices(LtsInquiry *inquiry) {
  g_autoptr(GPtrArray) priced = g_ptr_array_new();
  for (guint i = 0; i < inquiry->why->chains->len; i++) {
    LtsChain *chain = inquiry->why->chains->pdata[i];
    guint found;
    GError *failure = NULL;
    if (chain->flip.n_knobs == 0)
      continue;
    if (g_ptr_array_find_with_equal_func(priced, chain, have_same_flip, &found)) {
      copy_price(priced->pdata[found], chain);
      continue;
    }
    if (!add_price(inquiry, chain, inquiry->may_compile && priced->len == 0, &failure))
      lts_inquiry_tolerate(inquiry, failure);
    g_ptr_array_add(priced, chain);
  }
}
