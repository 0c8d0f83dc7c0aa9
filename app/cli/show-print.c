#include "app/cli/show-print.h"

#include "app/cli/table.h"
#include "core/base/format.h"

#define COUNT(number) lts_format_count((gint64)(number)).text

G_GNUC_PRINTF(3, 4)
static void add_line(LtsTable *table, const char *label, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  lts_table_add_row(table, label, text);
}

static void print_summary(const LtsRunReport *report) {
  const LtsRunInfo *info = report->run->info;
  const LtsDecisionTotals *decisions = &report->decisions;
  g_autofree char *settings = lts_settings_format(info->settings);
  lts_cli_print(_("Run %d of %s\n"), (int)info->id, report->run->line->output);
  g_autoptr(LtsTable) table = lts_table_new("lw");
  add_line(table, _("Settings"), _("mode %s, %s"), lts_mode_get_name(info->settings->mode),
           *settings ? settings : _("defaults"));
  if (info->label)
    add_line(table, _("Label"), "%s", info->label);
  if (info->commit)
    add_line(table, _("Commit"), "%s", info->commit);
  add_line(table, _("Size"), _("text %s, data %s, bss %s bytes"), COUNT(info->text_bytes),
           COUNT(info->data_bytes), COUNT(info->bss_bytes));
  add_line(table, _("Modules"), _("%s, of which %s reused"), COUNT(info->n_modules),
           COUNT(info->n_reused));
  add_line(table, _("Symbols"), _("%s, with %s calls and references"),
           COUNT(report->run->link->index->n_symbols), COUNT(report->run->link->index->n_edges));
  if (report->run->link->optimized)
    add_line(table, _("Imports"), _("%s functions and %s variables; %s refused"),
             COUNT(decisions->n_functions_imported), COUNT(decisions->n_variables_imported),
             COUNT(decisions->n_imports_refused));
  add_line(table, _("Inlining"), _("%s calls inlined; %s refused; %s without a body"),
           COUNT(decisions->n_inlined), COUNT(decisions->n_inlines_refused),
           COUNT(decisions->n_without_body));
  if (info->planned_by_lld)
    add_line(table, _("Note"), "%s",
             _("lld's thin link planned this run. Sizes, times and inlining are real; imports, "
               "liveness and scopes are ltoscope's estimate of lld's."));
  lts_table_print(table, "  ");
}

static void add_usage(LtsTable *table, const char *name, const LtsUsage *usage) {
  lts_table_add_row(table, name, lts_format_seconds(usage->wall_seconds).text,
                    lts_format_seconds(usage->cpu_seconds).text,
                    lts_format_peak(usage->peak_rss_bytes).text,
                    usage->instructions < 0 ? _("unavailable") : COUNT(usage->instructions));
}

static void print_phases(const LtsRun *run) {
  g_autoptr(LtsTable) table = lts_table_new("lrrrr");
  lts_table_add_row(table, _("Phase"), _("Wall"), _("CPU"), _("Peak memory"), _("Instructions"));
  for (guint i = 0; i < run->phases->len; i++) {
    const LtsPhase *phase = &g_array_index(run->phases, LtsPhase, i);
    add_usage(table, _(phase->name), &phase->usage);
  }
  add_usage(table, _("all"), &run->info->usage);
  lts_cli_print(lts_plural("\nTime, with %u job\n", "\nTime, with %u jobs\n", run->info->jobs),
                run->info->jobs);
  lts_table_print(table, "  ");
  if (run->info->n_reused > 0)
    lts_cli_print("  %s\n", _("Backends were reused, so this is not the time of a whole build."));
}

static void print_gains(const LtsRunReport *report) {
  const LtsGainTotals *gains = &report->gains;
  if (report->run->info->settings->mode == LTS_MODE_NONE)
    return;
  const struct {
    guint count;
    const char *text;
  } rows[] = {
      {gains->n_dead, _("removed as dead")},
      {gains->n_internalized, _("internalized")},
      {gains->n_dissolved, _("global functions left without code of their own")},
      {gains->n_constant, _("variables that are only read, or only written")},
      {gains->n_thread_local, _("thread-local variables known to be the program's own")},
      {gains->n_cross_module, _("kept global for another backend")},
      {gains->n_outside, _("kept global for native code, or exported")},
  };
  g_autoptr(LtsTable) table = lts_table_new("rl");
  for (gsize i = 0; i < G_N_ELEMENTS(rows); i++)
    if (rows[i].count > 0)
      lts_table_add_row(table, COUNT(rows[i].count), rows[i].text);
  lts_cli_print("\n%s\n", _("What whole-program knowledge bought"));
  lts_table_print(table, "  ");
}

static void print_partitions(const LtsRunReport *report) {
  const LtsPartitionReport *partitions = report->partitions;
  const LtsIndex *index = report->run->link->index;
  if (!partitions || report->run->info->settings->mode != LTS_MODE_PARTITIONED)
    return;
  lts_cli_print(_("\nPartitions, within %s of even\n"),
                lts_format_percent(partitions->imbalance).text);
  g_autoptr(LtsTable) table = lts_table_new("lrrrr");
  lts_table_add_row(table, _("First module"), _("Modules"), _("Instructions"), _("Calls within"),
                    _("Calls cut"));
  for (guint i = 0; i < partitions->partitions->len; i++) {
    const LtsPartition *part = &g_array_index(partitions->partitions, LtsPartition, i);
    lts_table_add_row(table, index->modules[part->leader].module->name, COUNT(part->n_modules),
                      COUNT(part->instructions), COUNT(part->n_inner_calls),
                      COUNT(part->n_cut_calls));
  }
  lts_table_print(table, "  ");
  if (partitions->cut_calls->len > 0)
    lts_cli_print(_("\nCalls that were cut (%s in all)\n"), COUNT(partitions->cut_calls->len));
  for (guint i = 0; i < MIN(partitions->cut_calls->len, report->limit); i++) {
    const LtsCutCall *call = &g_array_index(partitions->cut_calls, LtsCutCall, i);
    lts_cli_print(call->imported ? _("  %s calls %s, and has a copy of it to inline.\n")
                                 : _("  %s calls %s.\n"),
                  lts_names_get_short(report->names, index->defs[call->caller].symbol),
                  lts_names_get_short(report->names, index->defs[call->callee].symbol));
  }
}

static void print_findings(const GPtrArray *findings) {
  const LtsFinding *last = NULL;
  for (guint i = 0; i < findings->len; last = findings->pdata[i++]) {
    const LtsFinding *finding = findings->pdata[i];
    gboolean is_first = !last || last->kind != finding->kind;
    if (is_first)
      lts_cli_print("\n%s\n", lts_finding_kind_get_label(finding->kind));
    if (finding->group && (is_first || g_strcmp0(last->group, finding->group) != 0))
      lts_cli_print("  %s\n", finding->group);
    g_autofree char *line =
        finding->assignment
            ? g_strdup_printf(_("%s Try --set %s."), finding->sentence, finding->assignment)
            : g_strdup(finding->sentence);
    g_autoptr(LtsTable) table = lts_table_new("w");
    lts_table_add_row(table, line);
    lts_table_print(table, finding->group ? "    " : "  ");
  }
}

void lts_run_report_print(const LtsRunReport *report) {
  print_summary(report);
  print_phases(report->run);
  print_partitions(report);
  print_gains(report);
  print_findings(report->findings);
}
