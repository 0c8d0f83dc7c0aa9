/* A comparison in words. */
#include "core/analysis/compare.h"

#include "core/base/format.h"
#include "core/base/i18n.h"

#include <math.h>

const char *const lts_metric_names[] = {"text", "data", "bss",    "instructions",
                                        "cpu",  "wall", "memory", NULL};

const char *lts_change_verdict_get_name(LtsChangeVerdict verdict) {
  static const char *const names[] = {"none",  "exact",      "clear",  "likely",
                                      "noise", "unrepeated", "reused", "unavailable"};
  return names[verdict];
}

const char *lts_flip_cause_get_name(LtsFlipCause cause) {
  static const char *const names[] = {"import", "threshold", "cost", "rule", "calls"};
  return names[cause];
}

const char *lts_metric_get_title(LtsMetric metric) {
  static const char *const titles[] = {N_("Text"),
                                       N_("Data"),
                                       N_("BSS"),
                                       N_("Build instructions"),
                                       N_("Build CPU time"),
                                       N_("Build wall time"),
                                       N_("Build peak memory")};
  return _(titles[metric]);
}

char *lts_metric_format_sample(LtsMetric metric, LtsSample sample) {
  LtsFigure mean = lts_format_count(llround(sample.mean));
  if (metric == LTS_METRIC_CPU || metric == LTS_METRIC_WALL)
    mean = lts_format_seconds(sample.mean);
  else if (metric == LTS_METRIC_MEMORY)
    mean = lts_format_bytes((guint64)sample.mean);
  return lts_sample_format(sample, mean);
}

char *lts_metric_change_describe(const LtsMetricChange *change) {
  LtsFigure growth = lts_format_growth(change->before.mean, change->after.mean);
  switch (change->verdict) {
  case LTS_CHANGE_NONE:
    return g_strdup(_("no change"));
  case LTS_CHANGE_EXACT:
    return g_strdup_printf(
        "%s (%s)", growth.text,
        lts_format_change(llround(change->after.mean - change->before.mean)).text);
  case LTS_CHANGE_CLEAR:
    return g_strdup_printf(_("%s, clearly (%.1fσ)"), growth.text, change->sigmas);
  case LTS_CHANGE_LIKELY:
    return g_strdup_printf(_("%s, probably (%.1fσ)"), growth.text, change->sigmas);
  case LTS_CHANGE_NOISE:
    return g_strdup_printf(_("within noise (%.1fσ)"), change->sigmas);
  case LTS_CHANGE_UNREPEATED:
    return g_strdup(_("not judged: measured once"));
  case LTS_CHANGE_REUSED:
    return g_strdup(_("not judged: work was reused"));
  case LTS_CHANGE_UNAVAILABLE:
    return g_strdup(_("unavailable"));
  }
  g_assert_not_reached();
}

static char *describe_import(const LtsFlippedCall *flip, gboolean gained) {
  if (flip->taken_cost < 0 || flip->refused_cost < 0)
    return g_strdup(gained ? _("its body is now in the module")
                           : _("its body is no longer in the module"));
  if (gained)
    return g_strdup_printf(_("it is now imported (size %d, threshold %u → %u)"),
                           (int)flip->taken_cost, (guint)flip->refused_threshold,
                           (guint)flip->taken_threshold);
  return g_strdup_printf(_("it is no longer imported (size %d, threshold %u → %u)"),
                         (int)flip->refused_cost, (guint)flip->taken_threshold,
                         (guint)flip->refused_threshold);
}

/* A refused call's cost is partial, so only that of the inlined one is given. */
static char *describe_cause(const LtsFlippedCall *flip) {
  gboolean gained = flip->n_after > flip->n_before;
  int refused = (int)flip->refused_threshold;
  int taken = (int)flip->taken_threshold;
  switch (flip->cause) {
  case LTS_FLIP_IMPORT:
    return describe_import(flip, gained);
  case LTS_FLIP_THRESHOLD:
    return g_strdup_printf(_("the threshold moved (cost %d, threshold %d → %d)"),
                           (int)flip->taken_cost, gained ? refused : taken,
                           gained ? taken : refused);
  case LTS_FLIP_COST:
    return g_strdup_printf(gained ? _("its cost fell to %d, below the threshold of %d")
                                  : _("its cost rose from %d past the threshold of %d"),
                           (int)flip->taken_cost, gained ? taken : refused);
  case LTS_FLIP_RULE:
    return g_strdup(_("an attribute or another rule decided, not the cost"));
  case LTS_FLIP_CALLS:
    return g_strdup(gained ? _("other inlining or an edit brought the calls")
                           : _("other inlining or an edit took the calls away"));
  }
  g_assert_not_reached();
}

char *lts_flipped_call_describe(const LtsFlippedCall *flip, const LtsNames *names) {
  g_autofree char *cause = describe_cause(flip);
  return g_strdup_printf(
      _("Inlined calls from %s to %s: %u → %u, as %s."), lts_names_demangle(names, flip->caller),
      lts_names_demangle(names, flip->callee), flip->n_before, flip->n_after, cause);
}
