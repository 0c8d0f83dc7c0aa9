/* A run as one HTML page with charts. */
#include "core/base/order.h"
#include "core/report/compare/comparison.h"
#include "core/report/flags.h"
#include "core/report/show/summary.h"
#include "core/store/outcomes.h"

#define N_BARS 15
#define N_FINDINGS 10

typedef struct {
  const char *name;
  gint64 count;
} Bar;

static int longest_first(gconstpointer a, gconstpointer b, gpointer unused) {
  return LTS_COMPARE(((const Bar *)b)->count, ((const Bar *)a)->count);
}

static void add_chart(LtsDoc *page, const char *title, Bar *bars, guint n_bars) {
  LtsDoc *chart = lts_doc_table(lts_doc_section(page, NULL, title), NULL, "", "");
  chart->bar_column = 1;
  g_qsort_with_data(bars, (int)n_bars, sizeof(Bar), longest_first, NULL);
  for (guint i = 0; i < MIN(n_bars, N_BARS) && bars[i].count > 0; i++)
    lts_doc_row(chart, lts_module_named(NULL, bars[i].name), lts_count(NULL, bars[i].count));
}

static void add_charts(LtsDoc *page, const LtsThinLink *link, const GPtrArray *outcomes) {
  g_autofree Bar *modules = g_new(Bar, outcomes->len + 1);
  Bar reasons[LTS_IMPORT_FORBIDDEN + 1], verdicts[LTS_INLINE_FAILED + 1];
  for (LtsImportReason reason = 0; reason < G_N_ELEMENTS(reasons); reason++)
    reasons[reason] = (Bar){_(lts_import_reason_get_name(reason))};
  for (LtsInlineVerdict verdict = 0; verdict < G_N_ELEMENTS(verdicts); verdict++)
    verdicts[verdict] = (Bar){_(lts_inline_verdict_get_name(verdict))};
  for (LtsModuleId module = 0; module < outcomes->len; module++) {
    const LtsOutcome *outcome = outcomes->pdata[module];
    const LtsImportList *imports = &link->imports[module];
    modules[module] = (Bar){link->index->modules[module].module->name, (gint64)outcome->text_bytes};
    /* As in the totals, a symbol that no bitcode defines is not a refusal. */
    for (guint i = 0; i < imports->n_entries; i++)
      reasons[imports->entries[i].reason].count += imports->entries[i].copy != LTS_NONE;
    for (guint i = 0; i < outcome->inlines->len; i++)
      verdicts[g_array_index(outcome->inlines, LtsInline, i).verdict].count++;
  }
  add_chart(page, _("Largest modules, by bytes of text"), modules, outcomes->len);
  add_chart(page, _("Imports, by reason"), reasons, LTS_IMPORT_TOO_LARGE);
  add_chart(page, _("Refused imports, by reason"), reasons + LTS_IMPORT_TOO_LARGE,
            G_N_ELEMENTS(reasons) - LTS_IMPORT_TOO_LARGE);
  add_chart(page, _("The inliner's decisions"), verdicts, G_N_ELEMENTS(verdicts));
}

char *lts_report_format(LtsStore *store, LtsRun *run, LtsRun *baseline, GCancellable *cancellable,
                        GError **error) {
  g_autoptr(LtsNames) names = lts_names_load(store, run->link->index, error);
  g_autoptr(GPtrArray) outcomes = names ? lts_store_load_outcomes(store, run, error) : NULL;
  LtsDoc *opening = NULL;
  LtsFindingsRequest request = {.limit = N_FINDINGS};
  g_autoptr(LtsDoc) page = outcomes ? lts_report_show(store, run, names, &request, (LtsEffort){0},
                                                      &opening, cancellable, error)
                                    : NULL;
  g_autoptr(LtsComparison) comparison =
      page && baseline ? lts_compare_runs(store, baseline, run, cancellable, error) : NULL;
  if (!page || (baseline && !comparison))
    return NULL;
  lts_report_link_flags(lts_doc_section(opening, NULL, _("Reproducing it")), run->recipe,
                        run->info->settings);
  if (comparison)
    lts_report_comparison(opening, &(LtsComparisonReport){comparison, names, N_BARS, G_MAXUINT});
  add_charts(page, run->link, outcomes);
  return lts_doc_to_html(page);
}
