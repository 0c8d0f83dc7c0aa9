/* The price of a flip. A knob moves every other decision near it too, so one call can cost a tenth
 * of the program's size. The thin link gives the imports exactly. For the size, a sample of the
 * modules that would change is compiled, each with a chance that follows its size. */
#include "core/analysis/why/why-private.h"

#include "core/base/format.h"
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
                             const GArray *changed, LtsFlip *flip, GError **error) {
  g_autoptr(GArray) picks = pick_modules(changed, inquiry->text_sizes);
  if (!lts_lab_for_each(picks->len, compile_pick, &(Sample){inquiry, settings, picks}, error))
    return FALSE;
  double change = 0;
  for (guint i = 0; i < picks->len; i++)
    change += g_array_index(picks, Pick, i).weight * g_array_index(picks, Pick, i).growth;
  flip->text_change = round(change);
  double text = (double)inquiry->run->info->text_bytes;
  LtsFigure bytes = lts_format_change((gint64)flip->text_change);
  LtsFigure share = lts_format_growth(text, text + flip->text_change);
  if (changed->len <= SAMPLE_SIZE)
    lts_text_continue(&flip->price, _("The objects' text changes by %s bytes (%s)."), bytes.text,
                      share.text);
  else
    lts_text_continue(&flip->price, _("Text changes by roughly %s, estimated from %u of them."),
                      share.text, picks->len);
  return TRUE;
}

gboolean lts_why_price_flip(const LtsInquiry *inquiry, LtsFlip *flip, gboolean measure,
                            GError **error) {
  g_autoptr(LtsSettings) settings = lts_flip_dup_settings(flip, inquiry->run);
  g_autoptr(LtsForecast) forecast = lts_engine_what_if(inquiry->run, settings);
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
    lts_text_continue(&flip->price, _("The program's imports go from %s to %s."),
                      lts_format_count(before).text, lts_format_count(after).text);
  lts_text_continue(
      &flip->price,
      lts_plural("%u backend is compiled again.", "%u backends are compiled again.", changed->len),
      changed->len);
  return !measure || measure_text(inquiry, settings, changed, flip, error);
}
