#include "core/report/sizes/functions.h"

#include "core/base/i18n.h"
#include "core/capture/command/build-system.h"

LtsFigure lts_report_amount(gint64 amount, gboolean is_estimate) {
  LtsFigure figure = {""};
  if (amount != 0)
    g_snprintf(figure.text, sizeof figure.text, "%s%s", is_estimate ? "≈" : "",
               lts_format_count(amount).text);
  return figure;
}

LtsFigure lts_report_function_figure(const LtsRanking *ranking, guint position,
                                     LtsFunctionKey key) {
  static const char *const classes[] = {[LTS_HOTNESS_COLD] = N_("cold"),
                                        [LTS_HOTNESS_NONE] = N_("lukewarm"),
                                        [LTS_HOTNESS_HOT] = N_("hot"),
                                        [LTS_HOTNESS_CRITICAL] = N_("critical")};
  gint64 amount = lts_ranking_get_figure(ranking, position, key);
  LtsFigure figure = lts_report_amount(amount, lts_ranking_is_estimate(ranking, position, key));
  if (amount != 0 && key == LTS_KEY_CHANGE)
    return lts_format_change(amount);
  if (amount != 0 && key == LTS_KEY_HOTNESS && ranking->table->hot_by == LTS_HOT_BY_PROFILE)
    g_strlcpy(figure.text, _(classes[amount]), sizeof figure.text);
  return figure;
}

static const char *word_trees(const LtsFunctionTable *table) {
  if (!table->code)
    return _("Reading what was inlined…");
  if (!table->code->has_rows)
    return _("An earlier release made this run, so it has no stack frames, and inlined bytes are "
             "estimates (≈). Rebuild to have both.");
  if (table->code->methods & 1U << LTS_TREES_FROM_SUMMARY)
    return lts_build_system_is_rust(table->scene->run->recipe)
               ? _("Inlined bytes are estimates (≈) until you measure them: some code, such as "
                   "rustc’s "
                   "allocator, has no line tables.")
               : _("Without line tables, only the link’s inlining counts, as an estimate (≈). "
                   "Measure "
                   "it, or compile everything with -gline-tables-only.");
  if (table->code->methods & 1U << LTS_TREES_SCALED)
    return _("Line tables changed some functions, whose inlined bytes are estimates (≈).");
  return table->code->methods & 1U << LTS_TREES_ON_THE_SIDE
             ? _("In code without debug info, what was inlined before the link counts as own code.")
             : "";
}

char *lts_report_dup_function_gaps(const LtsFunctionTable *table) {
  static const char *const sources[] = {
      [LTS_HOT_BY_NOTHING] = N_("Hotness needs a profile, or a benchmark’s counts."),
      [LTS_HOT_BY_PROFILE] = N_("Hotness is the profile’s, of the hottest call to it or in it."),
      [LTS_HOT_BY_CALLS] = N_("Hotness is the benchmark’s calls that were not inlined."),
      [LTS_HOT_BY_SAMPLES] = N_("Hotness is the benchmark’s samples.")};
  return g_strchug(g_strconcat(word_trees(table), " ", _(sources[table->hot_by]), NULL));
}
