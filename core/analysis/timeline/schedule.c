#include "core/analysis/timeline/schedule.h"

#include "core/base/order.h"

LtsInterval lts_usage_get_interval(const LtsUsage *usage) {
  double start = (double)usage->start / G_USEC_PER_SEC;
  return (LtsInterval){start, start + usage->wall_seconds};
}

LtsInterval lts_backend_get_interval(const LtsBackendResult *backend) {
  LtsInterval whole = {0};
  for (LtsStep step = 0; step < LTS_N_STEPS; step++) {
    LtsInterval part = lts_usage_get_interval(&backend->steps[step]);
    if (part.end > part.start)
      whole = (LtsInterval){whole.end > 0 ? whole.start : part.start, part.end};
  }
  return whole;
}

guint32 lts_run_find_critical_worker(const LtsRun *run) {
  guint32 worker = LTS_NONE;
  double latest = 0;
  for (guint i = 0; i < run->info->n_modules; i++) {
    double end = lts_backend_get_interval(&run->backends[i]).end;
    if (end > latest) {
      latest = end;
      worker = run->backends[i].worker;
    }
  }
  return worker;
}

static int by_time(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(((const LtsLevel *)a)->time, ((const LtsLevel *)b)->time);
}

GArray *lts_run_trace_memory(const LtsRun *run) {
  GArray *levels = g_array_new(FALSE, FALSE, sizeof(LtsLevel));
  for (const LtsBackendResult *backend = run->backends;
       backend < run->backends + run->info->n_modules; backend++) {
    /* One process does all steps, so each replaces the level of the one before. */
    double held = 0;
    for (const LtsUsage *step = backend->steps; step < backend->steps + LTS_N_STEPS; step++) {
      if (step->wall_seconds <= 0)
        continue;
      g_array_append_val(levels, ((LtsLevel){lts_usage_get_interval(step).start,
                                             (double)step->peak_rss_bytes - held}));
      held = (double)step->peak_rss_bytes;
    }
    if (held > 0)
      g_array_append_val(levels, ((LtsLevel){lts_backend_get_interval(backend).end, -held}));
  }
  g_array_sort(levels, by_time);
  for (guint i = 1; i < levels->len; i++)
    g_array_index(levels, LtsLevel, i).bytes += g_array_index(levels, LtsLevel, i - 1).bytes;
  return levels;
}
