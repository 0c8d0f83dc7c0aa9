/* Sizes are exact. Costs are noisy, so a change in one is marked only by its significance. */
#include "core/analysis/compare/compare-private.h"

#include <math.h>

/* Two series are measured one after the other, and a machine's speed wanders in between by more
 * than either series shows. Each mean is allowed this share for that. */
static const double drifts[LTS_N_METRICS] = {[LTS_METRIC_INSTRUCTIONS] = 0.001,
                                             [LTS_METRIC_CPU] = 0.02,
                                             [LTS_METRIC_WALL] = 0.02,
                                             [LTS_METRIC_MEMORY] = 0.005};

double lts_metric_measure(LtsMetric metric, const LtsRunInfo *run) {
  const double values[LTS_N_METRICS] = {
      (double)run->text_bytes,          (double)run->data_bytes, (double)lts_run_info_get_bss(run),
      (double)run->usage.instructions,  run->usage.cpu_seconds,  run->usage.wall_seconds,
      (double)run->usage.peak_rss_bytes};
  return values[metric];
}

/* The other runs of a series never reuse work. */
static LtsSample collect(const LtsRunInfo *run, const GPtrArray *history, LtsMetric metric) {
  LtsSample sample = {0};
  if (metric > LTS_METRIC_BSS && run->reused_work)
    return sample;
  for (guint i = 0; i < history->len; i++) {
    const LtsRunInfo *other = history->pdata[i];
    gboolean is_repeat = run->repeat_of && other->repeat_of == run->repeat_of &&
                         other->status == LTS_RUN_DONE && metric > LTS_METRIC_BSS;
    if ((other->id == run->id || is_repeat) && lts_metric_measure(metric, other) >= 0)
      lts_sample_add(&sample, lts_metric_measure(metric, other));
  }
  return sample;
}

static LtsChangeVerdict judge(const LtsMetricChange *change, LtsMetric metric, gboolean reused) {
  if (metric <= LTS_METRIC_BSS)
    return change->before.mean == change->after.mean ? LTS_CHANGE_NONE : LTS_CHANGE_EXACT;
  if (reused)
    return LTS_CHANGE_REUSED;
  if (change->before.n == 0 || change->after.n == 0)
    return LTS_CHANGE_UNAVAILABLE;
  if (isnan(change->sigmas))
    return LTS_CHANGE_UNREPEATED;
  if (change->sigmas >= LTS_SIGMAS_CLEAR)
    return LTS_CHANGE_CLEAR;
  return change->sigmas >= LTS_SIGMAS_LIKELY ? LTS_CHANGE_LIKELY : LTS_CHANGE_NOISE;
}

LtsMetricChange lts_metric_compare(LtsMetric metric, const LtsRunInfo *before,
                                   const LtsRunInfo *after, const GPtrArray *history) {
  LtsMetricChange change = {collect(before, history, metric), collect(after, history, metric)};
  /* A run of format 1 does not know its padding, so then both have theirs. */
  if (metric == LTS_METRIC_BSS &&
      !(lts_run_info_has_sizes(before) && lts_run_info_has_sizes(after))) {
    change.before.mean = (double)before->bss_bytes;
    change.after.mean = (double)after->bss_bytes;
  }
  change.sigmas = lts_sample_count_sigmas(change.before, change.after, drifts[metric]);
  change.verdict = judge(&change, metric, before->reused_work || after->reused_work);
  return change;
}

gboolean lts_compare_metrics(LtsComparison *comparison, LtsStore *store, GError **error) {
  g_autoptr(GPtrArray) history = lts_store_list_runs(store, error);
  for (LtsMetric metric = 0; history && metric < LTS_N_METRICS; metric++)
    comparison->metrics[metric] =
        lts_metric_compare(metric, comparison->before->info, comparison->after->info, history);
  return history != NULL;
}

LtsGateVerdict lts_gate_judge(const LtsMetricChange *change, double limit) {
  if (change->verdict > LTS_CHANGE_NOISE)
    return LTS_GATE_UNJUDGED;
  gboolean is_over = change->after.mean - change->before.mean > change->before.mean * limit;
  return is_over && change->verdict != LTS_CHANGE_NOISE ? LTS_GATE_FAILED : LTS_GATE_PASSED;
}
