/* The metrics of two runs in words, and a gate's verdict on them. */
#include "core/report/compare/comparison.h"

#include <math.h>

const char *const lts_metric_names[] = {"text", "data", "bss",    "instructions",
                                        "cpu",  "wall", "memory", NULL};
const LtsMetric lts_main_metrics[] = {LTS_METRIC_TEXT, LTS_METRIC_WALL, LTS_METRIC_MEMORY};

/* For JSON, and for people. */
static const char *const verdicts[][2] = {
    [LTS_CHANGE_NONE] = {"none", N_("no change")},
    [LTS_CHANGE_EXACT] = {"exact", N_("{growth} ({change})")},
    [LTS_CHANGE_CLEAR] = {"clear", N_("{growth}, clearly ({sigmas}σ)")},
    [LTS_CHANGE_LIKELY] = {"likely", N_("{growth}, probably ({sigmas}σ)")},
    [LTS_CHANGE_NOISE] = {"noise", N_("within noise ({sigmas}σ)")},
    [LTS_CHANGE_UNREPEATED] = {"unrepeated", N_("not judged: measured once")},
    [LTS_CHANGE_REUSED] = {"reused", N_("not judged: part of a build came from the cache")},
    [LTS_CHANGE_UNAVAILABLE] = {"unavailable", N_("unavailable")},
};
static const char *const gate_names[] = {"passed", "unjudged", "failed"};

const char *lts_metric_get_title(LtsMetric metric) {
  static const char *const titles[] = {
      N_("Text size"),      N_("Data size"),  N_("BSS size"),   N_("Build instructions"),
      N_("Build CPU time"), N_("Build time"), N_("Peak memory")};
  return _(titles[metric]);
}

LtsFigure lts_metric_format(LtsMetric metric, double value) {
  if (metric == LTS_METRIC_CPU || metric == LTS_METRIC_WALL)
    return lts_format_seconds(value);
  return metric == LTS_METRIC_INSTRUCTIONS ? lts_format_count(llround(value))
                                           : lts_format_bytes((guint64)value);
}

/* "+3.1%, clearly (5.2σ)" */
static char *describe_change(const LtsMetricChange *change) {
  g_autofree char *sigmas = g_strdup_printf("%.1f", change->sigmas);
  g_autoptr(LtsDoc) words =
      lts_doc_say(NULL, NULL, _(verdicts[change->verdict][1]), lts_text("sigmas", sigmas),
                  lts_growth("growth", change->before.mean, change->after.mean),
                  lts_change("change", llround(change->after.mean - change->before.mean)));
  return lts_doc_dup_words(words, FALSE);
}

char *lts_metric_dup_obstacle(LtsMetric metric, const LtsRunInfo *before, const LtsRunInfo *after,
                              const GPtrArray *history) {
  LtsMetricChange change = lts_metric_compare(metric, before ? before : after, after, history);
  if (change.verdict == LTS_CHANGE_REUSED)
    return after->reused_work
               ? g_strdup(_("with help from the cache"))
               : g_strdup_printf(_("not compared: run %d used the cache"), (int)before->id);
  return before && change.verdict >= LTS_CHANGE_NOISE ? describe_change(&change) : NULL;
}

LtsField lts_sampled(const char *key, LtsSample sample, LtsFigure mean) {
  if (sample.n == 0)
    return lts_missing(key);
  double margin = lts_sample_get_margin(sample);
  g_autofree char *text =
      g_strdup_printf("%s ± %s", mean.text, lts_format_percent(margin / sample.mean).text);
  g_autoptr(LtsDoc) members = lts_doc_section(
      NULL, NULL, NULL, lts_count("n", sample.n), lts_number("mean", sample.mean),
      lts_number("deviation", lts_sample_get_deviation(sample)), lts_number("margin", margin));
  return lts_figure(key, sample.mean, sample.n > 1 ? text : mean.text, lts_doc_to_json(members));
}

/* Sizes are given to the byte. */
static LtsField describe_sample(const char *key, LtsMetric metric, LtsSample sample) {
  return lts_sampled(key, sample,
                     metric <= LTS_METRIC_BSS ? lts_format_count(llround(sample.mean))
                                              : lts_metric_format(metric, sample.mean));
}

static void add_metric(LtsDoc *table, LtsMetric metric, const LtsMetricChange *change) {
  g_autofree char *verdict = describe_change(change);
  LtsDoc *row = lts_doc_row(table, lts_text(NULL, lts_metric_get_title(metric)),
                            describe_sample("before", metric, change->before),
                            describe_sample("after", metric, change->after),
                            lts_word("verdict", verdicts[change->verdict][0], verdict),
                            lts_number("sigmas", change->sigmas));
  lts_doc_keyed(row, lts_metric_names[metric]);
  if (change->verdict > LTS_CHANGE_NOISE)
    lts_doc_only(row, LTS_IN_JSON);
  else if (change->verdict != LTS_CHANGE_NONE && change->verdict != LTS_CHANGE_NOISE)
    lts_doc_toned(row, change->after.mean > change->before.mean ? LTS_TONE_BAD : LTS_TONE_GOOD);
}

LtsDoc *lts_report_metrics(LtsDoc *parent, const LtsComparison *comparison) {
  g_autofree char *first = g_strdup_printf(_("Run %d"), (int)comparison->before->info->id);
  g_autofree char *second = g_strdup_printf(_("Run %d"), (int)comparison->after->info->id);
  LtsDoc *section = lts_doc_section(parent, "metrics", NULL);
  LtsDoc *table = lts_doc_table(section, NULL, "", first, second, _("Change"));
  for (LtsMetric metric = 0; metric < LTS_N_METRICS; metric++)
    add_metric(table, metric, &comparison->metrics[metric]);
  return table;
}

void lts_report_unjudged(LtsDoc *parent, const LtsComparison *comparison, const char *remedy) {
  /* What keeps the time from being judged keeps all costs from it. */
  LtsChangeVerdict wall = comparison->metrics[LTS_METRIC_WALL].verdict;
  const char *unjudged[LTS_N_METRICS + 1] = {NULL};
  for (guint metric = 0, n = 0; metric < LTS_N_METRICS; metric++)
    if (comparison->metrics[metric].verdict > LTS_CHANGE_NOISE)
      unjudged[n++] = lts_metric_get_title(metric);
  if (!*unjudged)
    return;
  const char *format = _("Unavailable: {_metrics}.");
  const LtsRunInfo *reuser =
      comparison->after->info->reused_work ? comparison->after->info : comparison->before->info;
  if (wall == LTS_CHANGE_REUSED && reuser->n_reused > 0)
    format = _("Build costs are not judged: run {_run} took {_reused} of its {_modules} modules "
               "from the cache.");
  else if (wall == LTS_CHANGE_REUSED)
    format = _("Build costs are not judged: run {_run} compiled every module, but took code within "
               "them from the cache.");
  else if (wall == LTS_CHANGE_UNREPEATED)
    format = _("Build costs are not judged: measured once.");
  LtsDoc *note =
      lts_doc_say(parent, NULL, format, lts_texts("_metrics", unjudged), lts_id("_run", reuser->id),
                  lts_count("_reused", reuser->n_reused), lts_count("_modules", reuser->n_modules));
  if (remedy && (wall == LTS_CHANGE_REUSED || wall == LTS_CHANGE_UNREPEATED))
    lts_doc_append(note, _(" Use “{}”."), lts_code(NULL, remedy));
  note->tone = LTS_TONE_QUIET;
}

static LtsDoc *add_gate(LtsDoc *parent) {
  return lts_doc_only(lts_doc_section(parent, "gate", NULL), LTS_IN_JSON);
}

gboolean lts_report_gate(LtsDoc *parent, const LtsComparison *comparison,
                         const double limits[LTS_N_METRICS], GError **error) {
  LtsDoc *gate = add_gate(parent);
  LtsDoc *checks = lts_doc_list(gate, "checks", NULL);
  LtsGateVerdict worst = LTS_GATE_PASSED;
  LtsMetric culprit = 0;
  for (LtsMetric metric = 0; metric < LTS_N_METRICS; metric++) {
    const LtsMetricChange *change = &comparison->metrics[metric];
    if (isinf(limits[metric]))
      continue;
    LtsGateVerdict verdict = lts_gate_judge(change, limits[metric]);
    lts_doc_item(checks, NULL, lts_text("metric", lts_metric_names[metric]),
                 lts_percent("limit", limits[metric]),
                 lts_growth("growth", verdict == LTS_GATE_UNJUDGED ? NAN : change->before.mean,
                            change->after.mean),
                 lts_text("verdict", gate_names[verdict]));
    if (verdict > worst) {
      worst = verdict;
      culprit = metric;
    }
  }
  lts_doc_data(gate, lts_text("verdict", gate_names[worst]));
  g_autofree char *change = describe_change(&comparison->metrics[culprit]);
  if (worst == LTS_GATE_UNJUDGED)
    return lts_fail(error, LTS_ERROR_USAGE, _("--fail-over cannot check %s (%s)"),
                    lts_metric_names[culprit], change);
  return worst == LTS_GATE_PASSED ||
         lts_fail(error, LTS_ERROR_CHECK, _("%s is over its limit of %s: %s"),
                  lts_metric_names[culprit], lts_format_percent(limits[culprit]).text, change);
}

gboolean lts_report_gate_obstacle(LtsDoc *parent, const LtsRunInfo *before, const LtsRunInfo *after,
                                  GError **error) {
  const LtsRunInfo *run = after->status != LTS_RUN_DONE ? after : before;
  const char *obstacle = "unfinished";
  if (run->status != LTS_RUN_DONE) {
    lts_fail(error, LTS_ERROR_USAGE,
             run->status == LTS_RUN_FAILED
                 ? _("--fail-over cannot check run %d, which failed")
                 : _("--fail-over cannot check run %d, which has not finished"),
             (int)run->id);
  } else if (before->id == after->id) {
    obstacle = "same-run";
    lts_fail(error, LTS_ERROR_USAGE,
             _("--fail-over would hold run %d against itself; “ltoscope runs” shows whether "
               "the last build made a run"),
             (int)before->id);
  } else if (before->repeat_of && before->repeat_of == after->repeat_of) {
    obstacle = "same-series";
    lts_fail(error, LTS_ERROR_USAGE,
             _("--fail-over would hold a build against itself: runs %d and %d are repeats "
               "of one “build --repeat”"),
             (int)before->id, (int)after->id);
  } else {
    return TRUE;
  }
  lts_doc_data(add_gate(parent), lts_text("verdict", gate_names[LTS_GATE_UNJUDGED]),
               lts_text("obstacle", obstacle));
  return FALSE;
}
