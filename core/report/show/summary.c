#include "core/report/show/summary.h"

#include "core/analysis/why/gains.h"
#include "core/report/amounts.h"
#include "core/report/build/run.h"
#include "core/report/compare/comparison.h"
#include "core/report/sizes/sizes.h"
#include "core/settings/call-rules.h"
#include "core/store/outcomes.h"
#include "core/thinlink/partition/partition.h"

static gint64 count_imports(const LtsRun *run) {
  gint64 count = 0;
  for (LtsModuleId module = 0; module < run->info->n_modules; module++)
    count += run->link->imports[module].n_imported;
  return count;
}

static LtsDoc *describe_totals(const LtsRun *run, LtsDecisionTotals totals) {
  const LtsRunInfo *info = run->info;
  LtsDoc *doc = lts_doc_section(NULL, NULL, _("Run {id} of {output}"), lts_id("id", info->id),
                                lts_module_named("output", run->line->output));
  lts_report_run_data(doc, info);
  g_autofree char *settings = lts_settings_describe(info->settings);
  lts_doc_say(doc, _("Settings"), _("mode {}, {}"),
              lts_text(NULL, lts_mode_get_name(info->settings->mode)),
              lts_text(NULL, *settings ? settings : _("defaults")));
  if (info->label)
    lts_doc_say(doc, _("Label"), "{}", lts_text(NULL, info->label));
  if (info->commit)
    lts_doc_say(doc, _("Commit"), "{}", lts_code(NULL, info->commit));
  lts_doc_say(doc, _("Size"), _("text {}, data {}, bss {} bytes"),
              lts_count(NULL, (gint64)info->text_bytes), lts_count(NULL, (gint64)info->data_bytes),
              lts_count(NULL, lts_run_info_get_bss(info)));
  lts_doc_say(doc, _("Modules"), _("{modules}, of which {reused} reused"),
              lts_count("modules", info->n_modules), lts_count("reused", info->n_reused));
  lts_doc_say(doc, _("Symbols"),
              lts_plural("{symbols}, with {edges} call or reference",
                         "{symbols}, with {edges} calls and references", run->link->index->n_edges),
              lts_count("symbols", run->link->index->n_symbols),
              lts_count("edges", run->link->index->n_edges));
  LtsDoc *imports = lts_doc_say(lts_doc_section(doc, "imports", NULL), _("Imports"),
                                _("{total}: {functions} and {variables}; {refused} refused"),
                                lts_count("total", count_imports(run)),
                                lts_count_functions("functions", totals.n_functions_imported),
                                lts_count_variables("variables", totals.n_variables_imported),
                                lts_count("refused", totals.n_imports_refused));
  if (!run->link->optimized)
    lts_doc_only(imports, LTS_IN_JSON);
  lts_doc_say(lts_doc_section(doc, "inlines", NULL), _("Inlining"),
              _("{inlined} inlined; {refused} refused; {without_body} without a body"),
              lts_count_calls("inlined", totals.n_inlined),
              lts_count("refused", totals.n_inlines_refused),
              lts_count("without_body", totals.n_without_body));
  if (info->planned_by_lld)
    lts_doc_say(doc, _("Note"),
                _("An earlier release made this run, and did not record what lld devirtualized. "
                  "Its imports "
                  "and scopes are estimates; build it again to have them exact."));
  return doc;
}

static void add_phases(LtsDoc *doc, const LtsRun *run) {
  const LtsRunInfo *info = run->info;
  LtsDoc *section =
      lts_doc_section(doc, NULL, lts_plural("Time, with {} job", "Time, with {} jobs", info->jobs),
                      lts_count(NULL, info->jobs));
  LtsDoc *table = lts_doc_table(section, "phases", _("Phase"), _("Wall"), _("CPU"),
                                _("Peak memory"), _("Instructions"));
  table->bar_column = 1;
  lts_doc_only(lts_report_usage_data(lts_doc_row(table, lts_text(NULL, _("all"))), &info->usage),
               LTS_IN_WORDS);
  for (guint i = 0; i < run->phases->len; i++) {
    const LtsPhase *phase = &g_array_index(run->phases, LtsPhase, i);
    LtsDoc *row = lts_doc_row(table, lts_word("phase", phase->name, _(phase->name)));
    lts_report_usage_data(row, &phase->usage)->bar_start =
        (double)phase->usage.start / G_USEC_PER_SEC;
  }
  if (info->usage.instructions == LTS_UNMEASURED)
    lts_doc_toned(lts_doc_say(section, NULL, _("The count of instructions is unavailable.")),
                  LTS_TONE_QUIET);
  if (run->info->reused_work)
    lts_doc_say(section, NULL, _("Work was reused, so this is not the time of a whole build."));
}

static void add_gains(LtsDoc *doc, const LtsRun *run, const LtsGainTotals *gains) {
  const struct {
    const char *key;
    guint count;
    const char *text;
  } rows[] = {
      {"dead", gains->n_dead, _("removed as dead")},
      {"internalized", gains->n_internalized, _("internalized")},
      {"dissolved", gains->n_dissolved,
       lts_plural("global function left without code of its own",
                  "global functions left without code of their own", gains->n_dissolved)},
      {"constant", gains->n_constant,
       lts_plural("variable that is only read, or only written",
                  "variables that are only read, or only written", gains->n_constant)},
      {"thread_local", gains->n_thread_local,
       lts_plural("thread-local variable known to be the program's own",
                  "thread-local variables known to be the program's own", gains->n_thread_local)},
      {"global_for_backends", gains->n_cross_module, _("kept global for another backend")},
      {"global_for_native_code", gains->n_outside, _("kept global for native code, or exported")},
  };
  LtsDoc *table = lts_doc_table(
      lts_doc_section(doc, "gains", _("What whole-program knowledge bought")), NULL, "", "");
  for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
    LtsDoc *row =
        lts_doc_row(table, lts_count(rows[i].key, rows[i].count), lts_text(NULL, rows[i].text));
    if (rows[i].count == 0 || run->info->settings->mode == LTS_MODE_NONE)
      lts_doc_only(row, LTS_IN_JSON);
  }
}

static void add_partitions(LtsDoc *doc, const LtsRun *run, const LtsNames *names, guint limit) {
  const LtsIndex *index = run->link->index;
  g_autoptr(LtsPartitionReport) report = lts_partition_report_new(run->link);
  if (!report)
    return;
  LtsDoc *both = lts_doc_section(doc, NULL, NULL);
  if (run->info->settings->mode != LTS_MODE_PARTITIONED)
    lts_doc_only(both, LTS_IN_JSON);
  LtsDoc *table =
      lts_doc_table(lts_doc_section(both, NULL, _("Partitions, within {imbalance} of even"),
                                    lts_percent("imbalance", report->imbalance)),
                    "partitions", _("First module"), _("Modules"), _("Instructions"),
                    _("Calls within"), _("Calls cut"));
  g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  for (LtsModuleId module = 0; module < index->n_modules; module++)
    g_ptr_array_add(members, g_ptr_array_new_null_terminated(1, NULL, TRUE));
  for (LtsModuleId module = 0; module < index->n_modules; module++)
    g_ptr_array_add(members->pdata[run->backends[module].leader],
                    index->modules[module].module->name);
  for (guint i = 0; i < report->partitions->len; i++) {
    const LtsPartition *part = &g_array_index(report->partitions, LtsPartition, i);
    const GPtrArray *modules = members->pdata[part->leader];
    lts_doc_row(table, lts_module(NULL, index, part->leader), lts_count(NULL, part->n_modules),
                lts_count("instructions", (gint64)part->instructions),
                lts_count("inner_calls", part->n_inner_calls),
                lts_count("cut_calls", part->n_cut_calls),
                lts_texts("modules", (const char *const *)modules->pdata));
  }

  LtsDoc *cut = lts_doc_section(both, NULL, _("Calls that were cut ({} in all)"),
                                lts_count(NULL, report->cut_calls->len));
  table = lts_doc_table(cut, "cut_calls", _("Caller"), _("Callee"), _("Imported"));
  for (guint i = 0; i < MIN(report->cut_calls->len, limit); i++) {
    const LtsCutCall *call = &g_array_index(report->cut_calls, LtsCutCall, i);
    lts_doc_row(table, lts_symbol("caller", names, index->defs[call->caller].symbol),
                lts_symbol("callee", names, index->defs[call->callee].symbol),
                lts_flag("imported", call->imported),
                lts_text("hotness", lts_hotness_get_name(call->hotness)));
  }
}

LtsDoc *lts_report_show(LtsStore *store, const LtsRun *run, const LtsNames *names,
                        const LtsFindingsRequest *request, LtsEffort effort, LtsDoc **opening,
                        GCancellable *cancellable, GError **error) {
  LtsDecisionTotals totals;
  LtsGainTotals gains;
  g_autoptr(LtsFindings) findings =
      lts_findings_list(store, run, names, request, cancellable, error);
  if (findings && run->info->status == LTS_RUN_FAILED) {
    LtsDoc *doc =
        lts_doc_section(NULL, NULL, _("Run {id} of {output}, which failed"),
                        lts_id("id", run->info->id), lts_module_named("output", run->line->output));
    lts_report_run_data(doc, run->info);
    lts_report_findings(doc, run, names, findings);
    return doc;
  }
  if (!findings || !lts_store_count_decisions(store, run, &totals, error) ||
      !lts_gains_count(store, run, &gains, error))
    return NULL;
  g_autoptr(LtsInlinedCode) code =
      lts_inlined_code_load(store, run, NULL, effort, cancellable, error);
  if (!code)
    return NULL;
  LtsDoc *doc = describe_totals(run, totals);
  if (opening)
    *opening = lts_doc_section(doc, NULL, NULL);
  lts_report_program_sizes(
      doc, &(LtsSizeReport){code, names, request->limit, opening ? LTS_IN_HTML : LTS_IN_TEXT});
  add_phases(doc, run);
  add_partitions(doc, run, names, request->limit);
  add_gains(doc, run, &gains);
  lts_report_findings(doc, run, names, findings);
  return doc;
}

static LtsField measure(LtsMetric metric, const LtsRun *run) {
  double value =
      run && run->info->status == LTS_RUN_DONE ? lts_metric_measure(metric, run->info) : -1;
  return value < 0 ? lts_missing(NULL)
                   : lts_figure(NULL, value, lts_metric_format(metric, value).text, NULL);
}

/* `obstacle` is what to say in place of a change. Optional. */
static void add_figure(LtsDoc *table, const char *title, LtsField value, LtsField before,
                       const char *obstacle) {
  if (!obstacle && (value.type == LTS_FIELD_MISSING || before.type == LTS_FIELD_MISSING))
    obstacle = value.type == LTS_FIELD_MISSING ? _("unavailable") : _("no baseline");
  g_autofree char *change = g_strdup_printf(
      _("%s, was %s"), lts_format_growth(before.number, value.number).text, before.text);
  lts_doc_row(table, lts_text(NULL, title), value, lts_text(NULL, obstacle ? obstacle : change),
              before);
}

LtsDoc *lts_report_headline(LtsStore *store, const LtsRun *run, const LtsRun *baseline,
                            GError **error) {
  LtsDecisionTotals totals, before = {.n_inlined = -1};
  if (!lts_store_count_decisions(store, run, &totals, error) ||
      (baseline && !lts_store_count_decisions(store, baseline, &before, error)))
    return NULL;
  g_autoptr(GPtrArray) history = lts_store_list_runs(store, error);
  if (!history)
    return NULL;
  LtsDoc *table = lts_doc_table(NULL, NULL, "", "", "");
  for (gsize i = 0; i < G_N_ELEMENTS(lts_main_metrics); i++) {
    LtsMetric metric = lts_main_metrics[i];
    g_autofree char *obstacle =
        lts_metric_dup_obstacle(metric, baseline ? baseline->info : NULL, run->info, history);
    add_figure(table, lts_metric_get_title(metric), measure(metric, run), measure(metric, baseline),
               obstacle);
  }
  add_figure(table, _("Imports"), lts_count(NULL, count_imports(run)),
             lts_measured(NULL, baseline ? count_imports(baseline) : -1), NULL);
  add_figure(table, _("Inlined calls"),
             lts_measured(NULL, run->info->status == LTS_RUN_DONE ? totals.n_inlined : -1),
             lts_measured(NULL, before.n_inlined), NULL);
  return table;
}
