/* A comparison in words. */
#include "core/analysis/compare/compare.h"

#include "core/analysis/whole-costs.h"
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

const char *lts_influence_kind_get_name(LtsInfluenceKind kind) {
  static const char *const names[] = {"edit", "body", "value", "scope", "liveness"};
  return names[kind];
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

/* The figures are negative where the import was not decided by size. */
static char *describe_import(gboolean gained, gint64 size, gint64 old_threshold,
                             gint64 new_threshold) {
  if (old_threshold < 0 || new_threshold < 0)
    return g_strdup(gained ? _("its body is now in the module")
                           : _("its body is no longer in the module"));
  return g_strdup_printf(gained ? _("it is now imported (size %d, threshold %u → %u)")
                                : _("it is no longer imported (size %d, threshold %u → %u)"),
                         (int)size, (guint)old_threshold, (guint)new_threshold);
}

/* A refused call's cost is partial, so only that of the inlined one is given. */
static char *describe_cause(const LtsFlippedCall *flip) {
  gboolean gained = flip->n_after > flip->n_before;
  int refused = (int)flip->refused_threshold;
  int taken = (int)flip->taken_threshold;
  switch (flip->cause) {
  case LTS_FLIP_IMPORT:
    return gained ? describe_import(TRUE, flip->taken_cost, flip->refused_threshold,
                                    flip->taken_threshold)
                  : describe_import(FALSE, flip->refused_cost, flip->taken_threshold,
                                    flip->refused_threshold);
  case LTS_FLIP_THRESHOLD:
    return g_strdup_printf(_("the threshold moved (cost %d, threshold %d → %d)"),
                           (int)flip->taken_cost, gained ? refused : taken,
                           gained ? taken : refused);
  case LTS_FLIP_COST:
    if (lts_cost_shows_last_call(flip->taken_cost))
      return g_strdup(gained ? _("it is now the last call of a local function")
                             : _("it is no longer the last call of a local function"));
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
  g_autofree char *caller = lts_names_dup_short(names, flip->caller);
  g_autofree char *callee = lts_names_dup_short(names, flip->callee);
  return g_strdup_printf(_("Inlined calls from %s to %s: %u → %u, as %s."), caller, callee,
                         flip->n_before, flip->n_after, cause);
}

static char *describe_edit(const LtsInfluence *edit, const char *name) {
  if (edit->sizes[0] >= 0 && edit->sizes[1] >= 0)
    return g_strdup_printf(_("%s changed before the link, from %d to %d instructions."), name,
                           (int)edit->sizes[0], (int)edit->sizes[1]);
  return g_strdup_printf(
      edit->gained ? _("%s is new in the bitcode.") : _("%s is gone from the bitcode."), name);
}

static char *describe_scope(const LtsInfluence *scope, const char *name, const char *user) {
  if (!user)
    return g_strdup_printf(scope->gained ? _("%s is now local to its backend.")
                                         : _("%s is no longer local to its backend."),
                           name);
  return g_strdup_printf(
      scope->gained ? _("%s is now local to its backend, as no other one imports %s any more.")
                    : _("%s is no longer local to its backend, as another one now imports %s."),
      name, user);
}

static char *describe_influence(const LtsInfluence *influence, const LtsNames *names) {
  g_autofree char *name = lts_names_dup_short(names, influence->symbol);
  g_autofree char *user = influence->user ? lts_names_dup_short(names, influence->user) : NULL;
  if (influence->kind == LTS_INFLUENCE_EDIT)
    return describe_edit(influence, name);
  if (influence->kind == LTS_INFLUENCE_SCOPE)
    return describe_scope(influence, name, user);
  if (influence->kind == LTS_INFLUENCE_LIVENESS)
    return g_strdup_printf(influence->gained ? _("%s is no longer removed as dead.")
                                             : _("%s is now removed as dead."),
                           name);
  if (!user)
    return g_strdup_printf(influence->gained ? _("%s is now in this backend.")
                                             : _("%s is no longer in this backend."),
                           name);
  if (influence->kind == LTS_INFLUENCE_VALUE)
    return g_strdup_printf(influence->gained
                               ? _("%s uses %s, whose definition is now in the module.")
                               : _("%s uses %s, whose definition is no longer in the module."),
                           user, name);
  g_autofree char *import = describe_import(influence->gained, influence->sizes[1],
                                            influence->thresholds[0], influence->thresholds[1]);
  return g_strdup_printf(_("%s calls %s; %s. No inlining flipped, but the optimizer infers "
                           "attributes from a body."),
                         user, name, import);
}

GStrv lts_size_change_explain(const LtsSizeChange *function, const LtsComparison *comparison,
                              const LtsNames *names, guint limit) {
  GPtrArray *texts = g_ptr_array_new();
  for (guint i = 0; i < MIN(function->flips->len, limit); i++) {
    guint flip = g_array_index(function->flips, guint, i);
    g_ptr_array_add(texts, lts_flipped_call_describe(
                               &g_array_index(comparison->flips, LtsFlippedCall, flip), names));
  }
  for (guint i = 0; i < function->influences->len && texts->len < limit; i++)
    g_ptr_array_add(
        texts, describe_influence(&g_array_index(function->influences, LtsInfluence, i), names));
  guint n_more = function->flips->len + function->influences->len - texts->len;
  if (n_more > 0)
    g_ptr_array_add(texts,
                    g_strdup_printf(lts_plural("And %u more.", "And %u more.", n_more), n_more));
  else if (texts->len == 0)
    g_ptr_array_add(texts, g_strdup(_("No decision differs for it, or for what it uses.")));
  g_ptr_array_add(texts, NULL);
  return (GStrv)g_ptr_array_free(texts, FALSE);
}
