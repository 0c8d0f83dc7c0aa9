#include "app/cli/show-print.h"

#include "app/cli/workspace.h"

static void add_totals(JsonBuilder *json, const LtsRunReport *report) {
  const LtsDecisionTotals *decisions = &report->decisions;
  const LtsGainTotals *gains = &report->gains;
  lts_json_begin_object(json, "imports");
  lts_json_add_int(json, "functions", decisions->n_functions_imported);
  lts_json_add_int(json, "variables", decisions->n_variables_imported);
  lts_json_add_int(json, "refused", decisions->n_imports_refused);
  json_builder_end_object(json);
  lts_json_begin_object(json, "inlines");
  lts_json_add_int(json, "inlined", decisions->n_inlined);
  lts_json_add_int(json, "refused", decisions->n_inlines_refused);
  lts_json_add_int(json, "without_body", decisions->n_without_body);
  json_builder_end_object(json);
  lts_json_begin_object(json, "gains");
  lts_json_add_int(json, "dead", gains->n_dead);
  lts_json_add_int(json, "internalized", gains->n_internalized);
  lts_json_add_int(json, "dissolved", gains->n_dissolved);
  lts_json_add_int(json, "constant", gains->n_constant);
  lts_json_add_int(json, "thread_local", gains->n_thread_local);
  lts_json_add_int(json, "global_for_backends", gains->n_cross_module);
  lts_json_add_int(json, "global_for_native_code", gains->n_outside);
  json_builder_end_object(json);
}

static void add_phases(JsonBuilder *json, const GArray *phases) {
  lts_json_begin_array(json, "phases");
  for (guint i = 0; i < phases->len; i++) {
    lts_json_begin_object(json, NULL);
    lts_json_add_text(json, "phase", g_array_index(phases, LtsPhase, i).name);
    lts_cli_add_usage_json(json, &g_array_index(phases, LtsPhase, i).usage);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}

static void add_module(JsonBuilder *json, const char *name, const LtsRun *run, LtsModuleId module) {
  lts_json_add_text(json, name,
                    module == LTS_NONE ? NULL : run->link->index->modules[module].module->name);
}

static void add_partitions(JsonBuilder *json, const LtsRunReport *report) {
  const LtsPartitionReport *partitions = report->partitions;
  const LtsIndex *index = report->run->link->index;
  lts_json_add_double(json, "imbalance", partitions->imbalance);
  lts_json_begin_array(json, "partitions");
  for (guint i = 0; i < partitions->partitions->len; i++) {
    const LtsPartition *part = &g_array_index(partitions->partitions, LtsPartition, i);
    lts_json_begin_object(json, NULL);
    lts_json_begin_array(json, "modules");
    for (LtsModuleId module = 0; module < index->n_modules; module++)
      if (report->run->backends[module].leader == part->leader)
        add_module(json, NULL, report->run, module);
    json_builder_end_array(json);
    lts_json_add_int(json, "instructions", (gint64)part->instructions);
    lts_json_add_int(json, "inner_calls", part->n_inner_calls);
    lts_json_add_int(json, "cut_calls", part->n_cut_calls);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  lts_json_begin_array(json, "cut_calls");
  for (guint i = 0; i < MIN(partitions->cut_calls->len, report->limit); i++) {
    const LtsCutCall *call = &g_array_index(partitions->cut_calls, LtsCutCall, i);
    lts_json_begin_object(json, NULL);
    lts_cli_add_symbol_json(json, "caller", report->names, index->defs[call->caller].symbol);
    lts_cli_add_symbol_json(json, "callee", report->names, index->defs[call->callee].symbol);
    lts_json_add_text(json, "hotness", lts_hotness_get_name(call->hotness));
    lts_json_add_bool(json, "imported", call->imported);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}

static void add_findings(JsonBuilder *json, const LtsRunReport *report) {
  lts_json_begin_array(json, "findings");
  for (guint i = 0; i < report->findings->len; i++) {
    const LtsFinding *finding = report->findings->pdata[i];
    lts_json_begin_object(json, NULL);
    lts_json_add_text(json, "kind", lts_finding_kind_get_name(finding->kind));
    lts_json_add_text(json, "cause", finding->cause);
    lts_json_add_text(json, "sentence", finding->sentence);
    lts_json_add_double(json, "weight", finding->weight);
    lts_cli_add_symbol_json(json, "symbol", report->names, finding->symbol);
    lts_cli_add_symbol_json(json, "caller", report->names, finding->caller);
    add_module(json, "module", report->run, finding->module);
    lts_json_add_text(json, "set", finding->assignment);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}

void lts_run_report_print_json(const LtsRunReport *report) {
  g_autoptr(JsonBuilder) json = json_builder_new();
  lts_json_begin_object(json, NULL);
  lts_cli_add_run_json(json, report->run->info);
  lts_json_add_text(json, "output", report->run->line->output);
  add_totals(json, report);
  add_phases(json, report->run->phases);
  if (report->partitions)
    add_partitions(json, report);
  add_findings(json, report);
  json_builder_end_object(json);
  lts_cli_print_json(json);
}
