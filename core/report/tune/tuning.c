#include "core/report/tune/tuning.h"

#include "core/base/order.h"
#include "core/report/compare/comparison.h"
#include "core/report/flags.h"
#include "core/report/tune/rivals.h"
#include "core/settings/call-rules.h"

static const char *const difference_names[] = {
    [LTS_DIFFERENCE_UNMEASURED] = "unmeasured", [LTS_DIFFERENCE_NONE] = "same",
    [LTS_DIFFERENCE_NOISE] = "noise",           [LTS_DIFFERENCE_UNPROVEN] = "unproven",
    [LTS_DIFFERENCE_WORSE] = "slower",          [LTS_DIFFERENCE_BETTER] = "faster",
};

LtsField lts_score(const char *key, LtsScoreKind kind, LtsSample scores) {
  LtsFigure mean = kind == LTS_SCORE_TIME ? lts_format_seconds(scores.mean)
                                          : lts_format_count(llround(scores.mean));
  if (kind != LTS_SCORE_TIME && (scores.mean < 10000 || scores.mean > 1e18))
    g_snprintf(mean.text, sizeof mean.text, "%.5g", scores.mean);
  return lts_sampled(key, scores, mean);
}

static const LtsTunePoint *get_point(const LtsTuning *tuning, guint position) {
  return tuning->points->pdata[position];
}

static LtsField name_point(const LtsTunePoint *point) {
  return lts_text(NULL, *point->changes ? point->changes : _("(starting point)"));
}

LtsDoc *lts_report_tune_point(const LtsTuning *tuning, guint position) {
  const LtsTunePoint *point = get_point(tuning, position);
  return lts_doc_say(NULL, NULL,
                     point->failure   ? _("{}: disqualified")
                     : point->score.n ? _("{}: {bytes} bytes, score {score}")
                                      : _("{}: {bytes} bytes"),
                     name_point(point), lts_count("bytes", (gint64)point->bytes),
                     lts_score("score", tuning->score, point->score));
}

static const char *rate_point(const LtsTuning *tuning, const LtsTunePoint *point) {
  const char *word = lts_tuning_rate(tuning, point);
  return word ? _(word) : "";
}

static LtsDoc *add_table(LtsDoc *parent) {
  return lts_doc_only(lts_doc_table(parent, NULL, _("Run"), _("Bytes"), _("Growth"), _("Score"),
                                    _("Change"), _("Link time"), _("Verdict"), _("Settings")),
                      LTS_IN_WORDS);
}

static LtsDoc *add_row(LtsDoc *table, const LtsTuning *tuning, const LtsTunePoint *point) {
  const LtsTunePoint *baseline = get_point(tuning, 0);
  return lts_doc_row(
      table, point->run ? lts_id(NULL, point->run) : lts_missing(NULL),
      lts_measured(NULL, point->bytes ? (gint64)point->bytes : LTS_UNMEASURED),
      lts_growth(NULL, (double)baseline->bytes, point->bytes ? (double)point->bytes : NAN),
      lts_score(NULL, tuning->score, point->score),
      lts_growth(NULL, baseline->score.n ? baseline->score.mean : NAN,
                 point->score.n ? point->score.mean : NAN),
      lts_sampled(NULL, point->link, lts_format_seconds(point->link.mean)),
      lts_code(NULL, rate_point(tuning, point)), name_point(point));
}

LtsDoc *lts_report_tune_points(const LtsTuning *tuning) {
  LtsDoc *table = add_table(NULL);
  for (guint i = 0; i < tuning->points->len; i++) {
    const LtsTunePoint *point = get_point(tuning, i);
    LtsDoc *row = add_row(table, tuning, point);
    if (point->failure)
      lts_doc_say(row, NULL, "{}", lts_text(NULL, point->failure));
  }
  return table;
}

#define add_sentence(paragraph, format, ...) \
  lts_doc_append(lts_doc_append(paragraph, " "), format __VA_OPT__(, ) __VA_ARGS__)

/* Scripts look for it, so it is never broken between lines. */
static LtsField name_run(gint64 run) {
  g_autofree char *text = g_strdup_printf(_("(run %d)"), (int)run);
  return lts_code(NULL, text);
}

static void describe_winner(LtsDoc *text, const LtsTuning *tuning) {
  static const char *const speeds[] = {
      [LTS_DIFFERENCE_UNMEASURED] =
          N_("No benchmark ran it, so test the program before you commit this."),
      [LTS_DIFFERENCE_NONE] = N_("Its score is the same."),
      [LTS_DIFFERENCE_NOISE] = N_("Its score differs by {}, which is noise."),
      [LTS_DIFFERENCE_UNPROVEN] =
          N_("Its score differs by {}, but the scores vary too much to tell whether that is real."),
      [LTS_DIFFERENCE_WORSE] = N_("It is slower: the score changes by {}."),
      [LTS_DIFFERENCE_BETTER] = N_("It is faster: the score changes by {}."),
  };
  const LtsTuneVerdict *verdict = &tuning->verdict;
  const LtsTunePoint *baseline = get_point(tuning, 0);
  const LtsTunePoint *point = get_point(tuning, verdict->recommended);
  lts_doc_append(text, _("Use {} {}. Against the starting point its size changes by {}."),
                 name_point(point), name_run(point->run),
                 lts_growth(NULL, (double)baseline->bytes, (double)point->bytes));
  if (tuning->goal == LTS_GOAL_LINK_TIME)
    add_sentence(text, _("Its link time changes by {}."),
                 lts_growth(NULL, baseline->link.mean, point->link.mean));
  add_sentence(text, _(speeds[verdict->speed]),
               lts_growth(NULL, baseline->score.mean, point->score.mean));
  static const char *const checks[] = {
      [LTS_DIFFERENCE_NONE] = N_("On the second benchmark its score is the same."),
      [LTS_DIFFERENCE_NOISE] =
          N_("On the second benchmark its score differs by {}, which is noise."),
      [LTS_DIFFERENCE_UNPROVEN] =
          N_("On the second benchmark its score differs by {}, but that is too noisy to tell."),
      [LTS_DIFFERENCE_WORSE] = N_("On the second benchmark it is slower: the score changes by {}."),
      [LTS_DIFFERENCE_BETTER] =
          N_("On the second benchmark it is faster: the score changes by {}."),
  };
  if (checks[verdict->check])
    add_sentence(text, _(checks[verdict->check]),
                 lts_growth(NULL, baseline->check.mean, point->check.mean));
  if (!isnan(verdict->worst_slowdown))
    add_sentence(text,
                 _("The noise leaves room for it to be {} slower, which is past the limit; more "
                   "rounds or a steadier score would settle that."),
                 lts_percent(NULL, verdict->worst_slowdown));
}

LtsDoc *lts_report_verdict(LtsDoc *parent, const LtsTuning *tuning) {
  const LtsTuneVerdict *verdict = &tuning->verdict;
  gboolean is_noise = verdict->best != verdict->recommended;
  LtsDoc *text = lts_doc_say(parent, NULL, "", lts_flag("is_noise", is_noise),
                             lts_text("speed", difference_names[verdict->speed]),
                             lts_percent("worst_slowdown", verdict->worst_slowdown),
                             lts_text("check", difference_names[verdict->check]),
                             lts_flag("out_of_time", verdict->out_of_time));
  if (verdict->recommended > 0)
    describe_winner(text, tuning);
  else if (!get_point(tuning, 0)->within_limits)
    lts_doc_append(text, _("Nothing that was tried is within the limits."));
  else
    lts_doc_append(
        text, is_noise
                  ? _("Keep the starting point.")
                  : _("Keep the starting point: nothing that was tried and allowed beats it."));
  if (is_noise)
    add_sentence(
        text,
        verdict->lead == LTS_DIFFERENCE_NOISE
            ? _("{} measured best, but its difference from the starting point is noise.")
            : _("{} measured best, by {}, but the measurements vary too much to tell whether "
                "that is real; more rounds or an idle machine would settle it."),
        name_point(get_point(tuning, verdict->best)), lts_percent(NULL, verdict->lead_share));
  for (guint i = 0; i < tuning->points->len; i++)
    if (get_point(tuning, i)->is_undecided && get_point(tuning, i)->on_front)
      add_sentence(
          text,
          _("Whether {} is within the limit is too noisy to tell; scoring by instructions, or "
            "an idle machine, would settle it."),
          name_point(get_point(tuning, i)));
  if (verdict->out_of_time)
    add_sentence(text, _("The budget ended the search; a larger one may find more."));
  return lts_doc_keyed(text, "verdict");
}

static void add_point_data(LtsDoc *node, const LtsTuning *tuning, const LtsTunePoint *point) {
  g_autofree char *settings = lts_settings_format(point->settings);
  lts_doc_data(node, lts_text("changes", point->changes), lts_text("settings", settings),
               lts_text("failure", point->failure));
  if (point->run)
    lts_doc_data(node, lts_id("run", point->run), lts_count("bytes", (gint64)point->bytes));
  else if (point->bytes)
    lts_doc_data(node, lts_count("bytes", (gint64)point->bytes));
  lts_doc_data(node, lts_score("score", tuning->score, point->score),
               lts_score("link_seconds", LTS_SCORE_TIME, point->link),
               lts_flag("finalist", point->finalist),
               lts_flag("within_limits", point->within_limits),
               lts_flag("on_front", point->on_front), lts_flag("too_noisy", point->is_undecided),
               lts_score("check_score", tuning->score, point->check),
               lts_count("single_calls", lts_settings_count_calls(point->settings)));
}

static int smallest_first(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE((*(const LtsTunePoint *const *)a)->bytes,
                     (*(const LtsTunePoint *const *)b)->bytes);
}

/* A sweep shows all that it was asked for; a search, only its front. */
static void add_points(LtsDoc *doc, const LtsTuning *tuning) {
  g_autoptr(GPtrArray) shown = g_ptr_array_new();
  LtsDoc *all = lts_doc_only(lts_doc_list(doc, "points", NULL), LTS_IN_JSON);
  for (guint i = 0; i < tuning->points->len; i++) {
    LtsTunePoint *point = tuning->points->pdata[i];
    add_point_data(lts_doc_item(all, NULL), tuning, point);
    if (!point->failure && (!tuning->is_search || !point->run || point->on_front || i == 0 ||
                            i == tuning->verdict.recommended))
      g_ptr_array_add(shown, point);
  }
  g_ptr_array_sort(shown, smallest_first);
  LtsDoc *table = add_table(doc);
  for (guint i = 0; i < shown->len; i++)
    add_row(table, tuning, shown->pdata[i]);
  LtsDoc *note = lts_doc_say(
      doc, NULL,
      lts_plural("{} setting was built.", "{} settings were built.", tuning->points->len),
      lts_count(NULL, tuning->points->len));
  if (tuning->n_recalled)
    add_sentence(note, _("Taken from earlier sessions: {}."), lts_count(NULL, tuning->n_recalled));
  if (get_point(tuning, 0)->score.n || get_point(tuning, 0)->link.n)
    /* xgettext:no-c-format */
    add_sentence(note, _("± is a 95% confidence interval."));
}

LtsDoc *lts_report_tuning(const LtsTuning *tuning, const LtsRecipe *recipe) {
  const LtsTunePoint *recommended = get_point(tuning, tuning->verdict.recommended);
  LtsDoc *doc = lts_doc_section(NULL, NULL, NULL, lts_text("goal", lts_goal_names[tuning->goal]),
                                lts_count("resumed", tuning->n_resumed),
                                lts_count("recalled", tuning->n_recalled));
  add_point_data(lts_doc_section(doc, "recommended", NULL), tuning, recommended);
  lts_report_verdict(doc, tuning);
  g_autofree char *command =
      g_strdup_printf("ltoscope flags %d --calls calls.txt", (int)recommended->run);
  LtsDoc *flags = recommended->settings->calls
                      ? lts_doc_say(doc, NULL, _("For the list of calls and the link flags: {}"),
                                    lts_code(NULL, command), lts_missing("flags"))
                      : lts_report_link_flags(doc, recipe, recommended->settings);
  if (tuning->verdict.recommended == 0)
    lts_doc_only(flags, LTS_IN_JSON);
  add_points(doc, tuning);
  lts_report_rivals(doc, tuning, recipe);
  LtsDoc *failures = lts_doc_section(doc, NULL, _("Disqualified"));
  for (guint i = 0; i < tuning->points->len; i++)
    if (get_point(tuning, i)->failure)
      lts_doc_say(failures, NULL, "{}: {}", name_point(get_point(tuning, i)),
                  lts_text(NULL, get_point(tuning, i)->failure));
  return doc;
}
