#include "core/report/page.h"

#include "core/analysis/compare/compare.h"
#include "core/analysis/findings/findings.h"
#include "core/base/i18n.h"
#include "core/base/order.h"
#include "core/export/link-flags.h"
#include "core/report/html.h"
#include "core/store/outcomes.h"

#include <math.h>

enum {
  N_BARS = 15,
  N_FINDINGS = 5,
};

typedef struct {
  GString *page;
  const LtsRun *run;
  const LtsNames *names;
  GPtrArray *outcomes;
  GArray *bars; /* LtsBar, of the chart that is being made. */
} Report;

static void add_bar(Report *report, const char *label, double start, double length,
                    LtsFigure figure) {
  LtsBar bar = {label, start, length};
  g_strlcpy(bar.figure, figure.text, sizeof bar.figure);
  g_array_append_val(report->bars, bar);
}

static void add_count(Report *report, const char *label, guint64 count) {
  if (count > 0)
    add_bar(report, label, 0, (double)count, lts_format_count((gint64)count));
}

static int longest_first(gconstpointer a, gconstpointer b) {
  double one = fabs(((const LtsBar *)a)->length);
  double other = fabs(((const LtsBar *)b)->length);
  return LTS_COMPARE(other, one);
}

static void draw(Report *report, const char *title) {
  lts_html_add_chart(report->page, title, report->bars, N_BARS);
  g_array_set_size(report->bars, 0);
}

static void draw_ranked(Report *report, const char *title) {
  g_array_sort(report->bars, longest_first);
  draw(report, title);
}

static void add_fact(Report *report, const char *name, const char *value) {
  if (value && *value)
    lts_html_add_row(report->page, "ll", (const char *[]){name, value});
}

static void add_summary(Report *report) {
  const LtsRun *run = report->run;
  const LtsRunInfo *info = run->info;
  g_autofree char *settings = lts_settings_format(info->settings);
  g_autofree char *sizes = g_strdup_printf(_("text %s, data %s, BSS %s"),
                                           lts_format_count((gint64)info->text_bytes).text,
                                           lts_format_count((gint64)info->data_bytes).text,
                                           lts_format_count((gint64)info->bss_bytes).text);
  g_autofree char *cost =
      g_strdup_printf(_("%s, with %u of %u modules reused; %s of CPU time; a peak of %s"),
                      lts_format_seconds(info->usage.wall_seconds).text, info->n_reused,
                      info->n_modules, lts_format_seconds(info->usage.cpu_seconds).text,
                      lts_format_peak(info->usage.peak_rss_bytes).text);
  g_string_append(report->page, "<table>\n");
  add_fact(report, _("Label"), info->label);
  add_fact(report, _("Commit"), info->commit);
  add_fact(report, _("Mode"), lts_mode_get_name(info->settings->mode));
  add_fact(report, _("Settings"), settings);
  add_fact(report, _("Bytes"), sizes);
  add_fact(report, _("Build"), cost);
  lts_html_end_table(report->page);

  g_autoptr(GError) refusal = NULL;
  g_autoptr(LtsLinkFlags) flags =
      lts_link_flags_new(run->recipe, info->settings, LTS_FOR_CLANG, &refusal);
  lts_html_add(report->page, "h2", _("Link flags"));
  lts_html_add(report->page, "p", flags ? flags->advice : refusal->message);
  if (flags && *flags->text)
    lts_html_add(report->page, "pre", flags->text);
  if (flags && flags->obstacle)
    lts_html_add(report->page, "p", flags->obstacle);
}

static void add_size_changes(Report *report, GArray *changes, const char *title) {
  for (guint i = 0; i < changes->len; i++) {
    const LtsSizeChange *change = &g_array_index(changes, LtsSizeChange, i);
    gint64 growth = (gint64)(change->after - change->before);
    add_bar(report, change->name ? lts_names_demangle(report->names, change->name) : change->module,
            0, (double)growth, lts_format_change(growth));
  }
  draw(report, title);
}

static void add_comparison(Report *report, const LtsComparison *comparison) {
  GString *page = report->page;
  g_autofree char *title =
      g_strdup_printf(_("Changes since run %d"), (int)comparison->before->info->id);
  lts_html_add(page, "h2", title);
  lts_html_begin_table(page, "lrrr", (const char *[]){"", _("Before"), _("After"), _("Change")});
  for (guint i = 0; i < comparison->settings->len; i++) {
    const LtsSettingChange *change = &g_array_index(comparison->settings, LtsSettingChange, i);
    lts_html_add_row(page, "lrrr",
                     (const char *[]){change->name, change->before ? change->before : _("unset"),
                                      change->after ? change->after : _("unset"), ""});
  }
  for (LtsMetric metric = 0; metric < LTS_N_METRICS; metric++) {
    const LtsMetricChange *change = &comparison->metrics[metric];
    g_autofree char *before = lts_metric_format_sample(metric, change->before);
    g_autofree char *after = lts_metric_format_sample(metric, change->after);
    g_autofree char *verdict = lts_metric_change_describe(change);
    lts_html_add_row(page, "lrrr",
                     (const char *[]){lts_metric_get_title(metric), before, after, verdict});
  }
  lts_html_end_table(page);
  add_size_changes(report, comparison->modules, _("Modules, by change in bytes of code"));
  add_size_changes(report, comparison->functions, _("Functions, by change in bytes of code"));
  if (comparison->functions->len == 0)
    return;
  lts_html_begin_table(page, "ll", (const char *[]){_("Function"), _("Cause")});
  for (guint i = 0; i < MIN(comparison->functions->len, N_BARS); i++) {
    const LtsSizeChange *function = &g_array_index(comparison->functions, LtsSizeChange, i);
    g_auto(GStrv) causes = lts_size_change_explain(function, comparison, report->names, 1);
    g_autofree char *text = g_strjoinv(" ", causes);
    add_fact(report, lts_names_demangle(report->names, function->name), text);
  }
  lts_html_end_table(page);
}

static const char *get_module_name(const Report *report, LtsModuleId module) {
  return report->run->link->index->modules[module].module->name;
}

static void add_sizes(Report *report) {
  lts_html_add(report->page, "h2", _("Size"));
  for (guint i = 0; i < report->outcomes->len; i++)
    add_count(report, get_module_name(report, i),
              ((const LtsOutcome *)report->outcomes->pdata[i])->text_bytes);
  draw_ranked(report, _("Modules, by bytes of text"));
  for (guint i = 0; i < report->outcomes->len; i++) {
    GArray *all = ((const LtsOutcome *)report->outcomes->pdata[i])->emitted;
    for (guint j = 0; j < all->len; j++) {
      const LtsEmitted *emitted = &g_array_index(all, LtsEmitted, j);
      if (emitted->is_function)
        add_count(report, lts_names_demangle(report->names, emitted->name), emitted->bytes);
    }
  }
  draw_ranked(report, _("Functions, by bytes"));
}

static void add_decisions(Report *report) {
  guint64 by_reason[G_MAXUINT8 + 1] = {0};
  guint64 by_verdict[LTS_INLINE_FAILED + 1] = {0};
  for (guint i = 0; i < report->outcomes->len; i++) {
    const LtsImportList *imports = &report->run->link->imports[i];
    for (guint j = 0; j < imports->n_entries; j++)
      by_reason[imports->entries[j].reason]++;
    GArray *inlines = ((const LtsOutcome *)report->outcomes->pdata[i])->inlines;
    for (guint j = 0; j < inlines->len; j++)
      by_verdict[g_array_index(inlines, LtsInline, j).verdict]++;
  }
  lts_html_add(report->page, "h2", _("Decisions"));
  for (LtsImportReason reason = 0; reason < G_N_ELEMENTS(by_reason); reason++) {
    if (reason == LTS_IMPORT_TOO_LARGE)
      draw_ranked(report, _("Imports, by reason"));
    if (by_reason[reason] > 0)
      add_count(report, _(lts_import_reason_get_name(reason)), by_reason[reason]);
  }
  draw_ranked(report, _("Refused imports, by reason"));
  for (LtsInlineVerdict verdict = 0; verdict < G_N_ELEMENTS(by_verdict); verdict++)
    add_count(report, _(lts_inline_verdict_get_name(verdict)), by_verdict[verdict]);
  draw_ranked(report, _("The inliner's decisions"));
}

static void add_times(Report *report) {
  const LtsRun *run = report->run;
  lts_html_add(report->page, "h2", _("Time"));
  for (guint i = 0; i < run->phases->len; i++) {
    const LtsPhase *phase = &g_array_index(run->phases, LtsPhase, i);
    add_bar(report, _(phase->name), (double)phase->usage.start / G_USEC_PER_SEC,
            phase->usage.wall_seconds, lts_format_seconds(phase->usage.wall_seconds));
  }
  draw(report, _("Phases"));
  for (LtsModuleId module = 0; module < run->info->n_modules; module++) {
    double seconds = lts_backend_get_wall_seconds(&run->backends[module]);
    if (seconds > 0)
      add_bar(report, get_module_name(report, module), 0, seconds, lts_format_seconds(seconds));
  }
  draw_ranked(report, _("Backends that were compiled"));
}

/* The charts above already rank what is costliest. */
static void add_findings(Report *report, GPtrArray *findings) {
  const LtsFinding *last = NULL;
  for (guint i = 0; i < findings->len; i++) {
    const LtsFinding *finding = findings->pdata[i];
    if (finding->kind >= LTS_FINDING_MODULE)
      break;
    if (!last)
      lts_html_add(report->page, "h2", _("Worth a look"));
    if (!last || last->kind != finding->kind)
      lts_html_add(report->page, "h3", lts_finding_kind_get_label(finding->kind));
    if (finding->group && (!last || g_strcmp0(last->group, finding->group) != 0))
      lts_html_add(report->page, "h4", finding->group);
    lts_html_add(report->page, "p", finding->sentence);
    last = finding;
  }
}

char *lts_report_format(LtsStore *store, LtsRun *run, LtsRun *baseline, GCancellable *cancellable,
                        GError **error) {
  g_autoptr(LtsNames) names = lts_names_load(store, run->link->index, error);
  g_autoptr(GPtrArray) outcomes = names ? lts_store_load_outcomes(store, run, error) : NULL;
  LtsFindingsRequest request = {.limit = N_FINDINGS};
  g_autoptr(GPtrArray) findings =
      outcomes ? lts_findings_list(store, run, names, &request, cancellable, error) : NULL;
  g_autoptr(LtsComparison) comparison =
      findings && baseline ? lts_compare_runs(store, baseline, run, cancellable, error) : NULL;
  if (!findings || (baseline && !comparison))
    return NULL;

  g_autofree char *program = g_path_get_basename(run->line->output);
  g_autofree char *title = g_strdup_printf(_("%s, run %d"), program, (int)run->info->id);
  g_autoptr(GArray) bars = g_array_new(FALSE, FALSE, sizeof(LtsBar));
  Report report = {lts_html_begin(title), run, names, outcomes, bars};
  add_summary(&report);
  if (comparison)
    add_comparison(&report, comparison);
  add_sizes(&report);
  add_decisions(&report);
  add_times(&report);
  add_findings(&report, findings);
  return lts_html_finish(report.page);
}
