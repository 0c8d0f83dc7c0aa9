#include "core/thinlink/partition/partition.h"

#include <math.h>

static void count_calls(const LtsThinLink *link, LtsDefId caller, const guint32 *imported_by,
                        LtsPartitionReport *report) {
  const LtsIndex *index = link->index;
  const LtsDef *def = &index->defs[caller];
  guint32 home = link->partition_of[def->module];
  LtsPartition *partition = &g_array_index(report->partitions, LtsPartition, home);
  for (guint32 i = 0; i < def->n_calls; i++) {
    const LtsEdge *call = &lts_index_get_calls(index, def)[i];
    LtsDefId callee = index->symbols[call->target].prevailing;
    if (callee == LTS_NONE || index->defs[callee].module == def->module)
      continue;
    if (link->partition_of[index->defs[callee].module] == home) {
      partition->n_inner_calls++;
      continue;
    }
    partition->n_cut_calls++;
    LtsCutCall cut = {caller, callee, call->hotness, imported_by[call->target] == def->module + 1};
    g_array_append_val(report->cut_calls, cut);
  }
}

static void add_module(const LtsThinLink *link, LtsModuleId module, guint32 *imported_by,
                       LtsPartitionReport *report) {
  LtsPartition *partition =
      &g_array_index(report->partitions, LtsPartition, link->partition_of[module]);
  if (partition->n_modules++ == 0)
    partition->leader = module;
  partition->instructions += lts_thin_link_weigh_module(link, module);

  const LtsImportList *list = &link->imports[module];
  for (guint32 i = 0; i < list->n_imported; i++)
    imported_by[link->index->defs[list->copies[i]].symbol] = module + 1;
  const LtsIndexModule *own = &link->index->modules[module];
  for (LtsDefId def = own->first_def; def < own->first_def + own->summary.n_defs; def++)
    imported_by[link->index->defs[def].symbol] = module + 1;
  for (LtsDefId def = own->first_def; def < own->first_def + own->summary.n_defs; def++)
    if (lts_thin_link_emits(link, def))
      count_calls(link, def, imported_by, report);
}

static int compare_heat(gconstpointer a, gconstpointer b) {
  static const int heat[] = {
      [LTS_HOTNESS_COLD] = -1, [LTS_HOTNESS_HOT] = 1, [LTS_HOTNESS_CRITICAL] = 2};
  return heat[((const LtsCutCall *)b)->hotness] - heat[((const LtsCutCall *)a)->hotness];
}

static double measure_imbalance(const GArray *partitions) {
  double total = 0;
  for (guint i = 0; i < partitions->len; i++)
    total += (double)g_array_index(partitions, LtsPartition, i).instructions;
  double worst = 0;
  for (guint i = 0; total > 0 && i < partitions->len; i++) {
    double size = (double)g_array_index(partitions, LtsPartition, i).instructions;
    worst = fmax(worst, fabs(size * partitions->len / total - 1));
  }
  return worst;
}

LtsPartitionReport *lts_partition_report_new(const LtsThinLink *link) {
  if (!link->partition_of)
    return NULL;
  LtsPartitionReport *report = g_new(LtsPartitionReport, 1);
  report->partitions = g_array_new(FALSE, TRUE, sizeof(LtsPartition));
  g_array_set_size(report->partitions, link->n_partitions);
  report->cut_calls = g_array_new(FALSE, FALSE, sizeof(LtsCutCall));
  g_autofree guint32 *imported_by = g_new0(guint32, link->index->n_symbols + 1);
  for (LtsModuleId module = 0; module < link->index->n_modules; module++)
    add_module(link, module, imported_by, report);
  g_array_sort(report->cut_calls, compare_heat);
  report->imbalance = measure_imbalance(report->partitions);
  return report;
}

void lts_partition_report_free(LtsPartitionReport *report) {
  g_array_unref(report->partitions);
  g_array_unref(report->cut_calls);
  g_free(report);
}
