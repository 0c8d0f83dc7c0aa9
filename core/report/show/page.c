#include "core/report/show/page.h"

#include "core/base/order.h"
#include "core/report/compare/comparison.h"
#include "core/report/flags.h"
#include "core/report/show/findings.h"
#include "core/report/show/summary.h"

enum {
  N_BARS = 15,
  N_FINDINGS = 10,
};

static LtsDoc *add_chart(LtsDoc *page, const char *title) {
  LtsDoc *chart = lts_doc_table(lts_doc_section(page, NULL, title), NULL, "", "");
  chart->bar_column = 1;
  return chart;
}

static int longest_first(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(lts_doc_get_span(*(LtsDoc *const *)b, 1)->number,
                     lts_doc_get_span(*(LtsDoc *const *)a, 1)->number);
}

static void rank(LtsDoc *chart) {
  g_ptr_array_sort(chart->children, longest_first);
  g_ptr_array_set_size(chart->children, (int)MIN(chart->children->len, N_BARS));
}

static void add_charts(LtsDoc *page, const LtsRun *run, const GPtrArray *outcomes) {
  LtsDoc *modules = add_chart(page, _("Largest modules, by bytes of text"));
  LtsDoc *taken = add_chart(page, _("Imports, by reason"));
  LtsDoc *refused = add_chart(page, _("Refused imports, by reason"));
  LtsDoc *inlines = add_chart(page, _("The inliner's decisions"));
  gint64 by_reason[G_MAXUINT8 + 1] = {0};
  gint64 by_verdict[LTS_INLINE_FAILED + 1] = {0};
  for (LtsModuleId module = 0; module < outcomes->len; module++) {
    const LtsOutcome *outcome = outcomes->pdata[module];
    const LtsImportList *imports = &run->link->imports[module];
    if (outcome->text_bytes > 0)
      lts_doc_row(modules, lts_module(NULL, run->link->index, module),
                  lts_count(NULL, (gint64)outcome->text_bytes));
    /* As in the totals, a symbol that no bitcode defines is not a refusal. */
    for (guint i = 0; i < imports->n_entries; i++)
      by_reason[imports->entries[i].reason] += imports->entries[i].copy != LTS_NONE;
    for (guint i = 0; i < outcome->inlines->len; i++)
      by_verdict[g_array_index(outcome->inlines, LtsInline, i).verdict]++;
  }
  for (LtsImportReason reason = 0; reason < G_N_ELEMENTS(by_reason); reason++)
    if (by_reason[reason] > 0)
      lts_doc_row(reason < LTS_IMPORT_TOO_LARGE ? taken : refused,
                  lts_text(NULL, _(lts_import_reason_get_name(reason))),
                  lts_count(NULL, by_reason[reason]));
  for (LtsInlineVerdict verdict = 0; verdict < G_N_ELEMENTS(by_verdict); verdict++)
    if (by_verdict[verdict] > 0)
      lts_doc_row(inlines, lts_text(NULL, _(lts_inline_verdict_get_name(verdict))),
                  lts_count(NULL, by_verdict[verdict]));
  rank(modules);
  rank(taken);
  rank(refused);
  rank(inlines);
}

char *lts_report_format(LtsStore *store, LtsRun *run, LtsRun *baseline, GCancellable *cancellable,
                        GError **error) {
  g_autoptr(LtsNames) names = lts_names_load(store, run->link->index, error);
  g_autoptr(GPtrArray) outcomes = names ? lts_store_load_outcomes(store, run, error) : NULL;
  LtsFindingsRequest request = {.limit = N_FINDINGS};
  g_autoptr(LtsFindings) findings =
      outcomes ? lts_findings_list(store, run, names, &request, cancellable, error) : NULL;
  g_autoptr(LtsComparison) comparison =
      findings && baseline ? lts_compare_runs(store, baseline, run, cancellable, error) : NULL;
  g_autoptr(LtsDoc) page =
      findings && (comparison || !baseline) ? lts_report_totals(store, run, error) : NULL;
  if (!page)
    return NULL;
  lts_report_link_flags(lts_doc_section(page, NULL, _("Reproducing it")), run->recipe,
                        run->info->settings);
  if (comparison)
    lts_report_comparison(page, &(LtsComparisonReport){comparison, names, N_BARS});
  if (!lts_report_details(page, store, run, names, N_FINDINGS, error))
    return NULL;
  lts_report_findings(page, run, names, findings);
  add_charts(page, run, outcomes);
  return lts_doc_to_html(page);
}
