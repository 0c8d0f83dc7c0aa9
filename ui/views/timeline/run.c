/* A run on the timeline. */
#include "core/analysis/timeline/schedule.h"
#include "core/base/format.h"
#include "core/base/i18n.h"
#include "core/report/build/rebuilds.h"
#include "ui/views/timeline/rows.h"

const LtsColumn lts_backend_columns[] = {
    {N_("Module"), LTS_COLUMN_CODE, 11},
    {N_("Time"), LTS_COLUMN_NUMBER, 4.5},
    {N_("Import"), LTS_COLUMN_NUMBER, 4.5},
    {N_("Optimize"), LTS_COLUMN_NUMBER, 4.5},
    {N_("Codegen"), LTS_COLUMN_NUMBER, 4.5},
    {N_("Memory"), LTS_COLUMN_NUMBER, 5},
    {N_("Why Compiled or Reused"), LTS_COLUMN_TEXT, 12},
    {NULL},
};

static char *describe(const char *title, const LtsUsage *usage) {
  return g_strdup_printf(_("%s\n%s, with %s of CPU time and a peak of %s"), title,
                         lts_format_seconds(usage->wall_seconds).text,
                         lts_format_seconds(usage->cpu_seconds).text,
                         lts_format_peak(usage->peak_rss_bytes).text);
}

static LtsUsage sum_steps(const LtsBackendResult *backend) {
  LtsUsage sum = {0};
  for (LtsStep step = 0; step < LTS_N_STEPS; step++) {
    sum.wall_seconds += backend->steps[step].wall_seconds;
    lts_usage_include(&sum, &backend->steps[step]);
  }
  return sum;
}

static void underline(LtsLanes *lanes, guint lane, LtsInterval when) {
  lts_lanes_add(lanes, (LtsBar){lane, when.start, when.end, LTS_BAR_UNDERLINE, LTS_COLOUR_RED});
}

static void add_phases(LtsLanes *lanes, const LtsRun *run, gboolean has_backends) {
  guint lane = lts_lanes_add_lane(lanes, _("Link"));
  for (guint i = 0; i < run->phases->len; i++) {
    const LtsPhase *phase = &g_array_index(run->phases, LtsPhase, i);
    LtsInterval when = lts_usage_get_interval(&phase->usage);
    lts_lanes_add(lanes, (LtsBar){lane, when.start, when.end, LTS_BAR_SOLID, LTS_COLOUR_GREY,
                                  .id = LTS_NONE, g_strdup(_(phase->name)),
                                  describe(_(phase->name), &phase->usage)});
    if (!has_backends || !g_str_equal(phase->name, "backends"))
      underline(lanes, lane, when);
  }
}

/* A partition is compiled as one, and goes by its first module. */
static char *dup_backend_label(const LtsScene *scene, LtsModuleId leader) {
  const char *label = lts_scene_get_module_label(scene, leader);
  guint n_others = 0;
  for (LtsModuleId module = 0; scene->run->link->partition_of && module < scene->index->n_modules;
       module++)
    n_others += module != leader && scene->run->backends[module].leader == leader;
  return n_others ? g_strdup_printf(_("%s and %u more"), label, n_others) : g_strdup(label);
}

static void add_backend(LtsLanes *lanes, const LtsScene *scene, LtsModuleId module, guint lane,
                        const char *reason) {
  static const LtsColour colours[] = {LTS_COLOUR_YELLOW, LTS_COLOUR_BLUE, LTS_COLOUR_GREEN};
  const LtsBackendResult *backend = &scene->run->backends[module];
  for (LtsStep step = 0; step < LTS_N_STEPS; step++) {
    LtsInterval when = lts_usage_get_interval(&backend->steps[step]);
    lts_lanes_add(lanes, (LtsBar){lane, when.start, when.end, LTS_BAR_SOLID, colours[step]});
  }
  LtsInterval when = lts_backend_get_interval(backend);
  LtsUsage usage = sum_steps(backend);
  const char *name = lts_scene_get_module_name(scene, module);
  g_autofree char *title = g_strdup_printf("%s: %s", name, reason);
  lts_lanes_add(lanes, (LtsBar){lane, when.start, when.end, LTS_BAR_FRAME, .id = module,
                                dup_backend_label(scene, module), describe(title, &usage)});
}

static void add_memory(LtsLanes *lanes, const LtsRun *run) {
  g_autoptr(GArray) array = lts_run_trace_memory(run);
  const LtsLevel *levels = (const LtsLevel *)array->data;
  double peak = 1;
  for (guint i = 0; i < array->len; i++)
    peak = MAX(peak, levels[i].bytes);
  g_autofree char *title = g_strdup_printf(_("Memory ≤ %s"), lts_format_bytes((guint64)peak).text);
  guint lane = lts_lanes_add_lane(lanes, title);
  for (guint i = 0; i + 1 < array->len; i++)
    lts_lanes_add(lanes,
                  (LtsBar){lane, levels[i].time, levels[i + 1].time, LTS_BAR_LEVEL,
                           LTS_COLOUR_PURPLE, levels[i].bytes / peak, LTS_NONE, NULL,
                           g_strdup_printf(_("The backends under way hold at most %s"),
                                           lts_format_bytes((guint64)levels[i].bytes).text)});
}

GStrv lts_timeline_dup_reasons(const LtsScene *scene) {
  GStrv reasons = g_new0(char *, scene->index->n_modules + 1);
  for (LtsModuleId module = 0; module < scene->index->n_modules; module++) {
    LtsModuleId leader = scene->run->backends[module].leader;
    reasons[module] = leader == module ? lts_report_dup_reason(scene->run, scene->names, module)
                                       : g_strdup_printf(_("merged with %s"),
                                                         lts_scene_get_module_label(scene, leader));
  }
  return reasons;
}

void lts_timeline_add_run(LtsLanes *lanes, const LtsScene *scene, char *const *reasons) {
  const LtsRun *run = scene->run;
  guint32 critical = lts_run_find_critical_worker(run);
  add_phases(lanes, run, critical != LTS_NONE);
  guint n_workers = 0;
  for (LtsModuleId module = 0; module < run->info->n_modules; module++) {
    const LtsBackendResult *backend = &run->backends[module];
    LtsInterval when = lts_backend_get_interval(backend);
    if (when.end == 0)
      continue;
    guint worker = MIN(backend->worker, run->info->n_modules);
    for (; n_workers <= worker; n_workers++) {
      g_autofree char *title = g_strdup_printf(_("Worker %u"), n_workers + 1);
      lts_lanes_add_lane(lanes, title);
    }
    add_backend(lanes, scene, module, 1 + worker, reasons[module]);
    if (backend->worker == critical)
      underline(lanes, 1 + worker, when);
  }
  if (n_workers)
    add_memory(lanes, run);
}

static void add_seconds(LtsRow *row, double seconds) {
  lts_row_add_number(row, seconds, seconds > 0 ? lts_format_seconds(seconds).text : "–");
}

GPtrArray *lts_timeline_list_backends(const LtsScene *scene, char *const *reasons) {
  GPtrArray *rows = lts_row_array_new();
  for (LtsModuleId module = 0; module < scene->index->n_modules; module++) {
    const LtsBackendResult *backend = &scene->run->backends[module];
    LtsUsage usage = sum_steps(backend);
    LtsRow *row = lts_row_new(lts_selection_of_module(module));
    lts_row_add_text(row, lts_scene_get_module_label(scene, module));
    add_seconds(row, usage.wall_seconds);
    for (LtsStep step = 0; step < LTS_N_STEPS; step++)
      add_seconds(row, backend->steps[step].wall_seconds);
    lts_row_add_number(row, (double)usage.peak_rss_bytes,
                       usage.peak_rss_bytes ? lts_format_bytes((guint64)usage.peak_rss_bytes).text
                                            : "–");
    lts_row_add_text(row, reasons[module])->style = backend->reused ? "dim-label" : NULL;
    g_ptr_array_add(rows, row);
  }
  lts_row_array_rank(rows, 1);
  return rows;
}
