#include "ui/views/tune/results.h"

#include "core/base/order.h"
#include "core/report/tune/tuning.h"
#include "ui/widgets/document.h"

const LtsColumn lts_tune_columns[] = {
    {N_("Run"), LTS_COLUMN_NUMBER, 3},    {N_("Bytes"), LTS_COLUMN_NUMBER, 6},
    {N_("Growth"), LTS_COLUMN_NUMBER, 4}, {N_("Score"), LTS_COLUMN_NUMBER, 8},
    {N_("Change"), LTS_COLUMN_NUMBER, 4}, {N_("Link time"), LTS_COLUMN_NUMBER, 8},
    {N_("Verdict"), LTS_COLUMN_TEXT, 20}, {N_("Settings"), LTS_COLUMN_TEXT, 15},
    {N_("Failure"), LTS_COLUMN_TEXT, 12}, {NULL},
};

/* What size is traded against: the benchmark's score or else the link's time. Empty for neither. */
static LtsSample get_trade(const LtsTunePoint *baseline, const LtsTunePoint *point) {
  return baseline->score.n ? point->score : point->link;
}

/* Of points in one place the earliest counts, as it has no more changes. */
static gboolean is_covered(const GArray *marks, LtsMark mark) {
  for (guint i = 0; i < marks->len; i++)
    if (g_array_index(marks, LtsMark, i).x == mark.x &&
        g_array_index(marks, LtsMark, i).y == mark.y)
      return TRUE;
  return FALSE;
}

static void add_mark(GArray *marks, const LtsTuning *tuning, guint position) {
  const LtsTunePoint *baseline = tuning->points->pdata[0];
  const LtsTunePoint *point = tuning->points->pdata[position];
  gboolean has_trade = get_trade(baseline, baseline).n > 0;
  LtsMark mark = {.x = has_trade ? (double)point->bytes : (double)point->run,
                  .y = has_trade ? get_trade(baseline, point).mean : (double)point->bytes,
                  .colour = position == 0     ? LTS_COLOUR_YELLOW
                            : point->on_front ? LTS_COLOUR_BLUE
                                              : LTS_COLOUR_GREY,
                  .joined = has_trade && point->on_front,
                  .ringed = tuning->is_done && position == tuning->verdict.recommended,
                  .id = (guint)point->run};
  if (point->failure || (has_trade && !get_trade(baseline, point).n) || is_covered(marks, mark))
    return;
  if (get_trade(baseline, point).n > 1)
    mark.margin = lts_sample_get_margin(get_trade(baseline, point));
  g_autoptr(LtsDoc) sentence = lts_report_tune_point(tuning, position);
  mark.description = lts_doc_dup_words(sentence, FALSE);
  g_array_append_val(marks, mark);
}

static int by_x(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(((const LtsMark *)a)->x, ((const LtsMark *)b)->x);
}

LtsTuneResults *lts_tune_results_new(const LtsTuning *tuning) {
  const LtsTunePoint *baseline = tuning->points->pdata[0];
  g_autoptr(LtsDoc) table = lts_report_tune_points(tuning);
  LtsAxis size = {_("Text and data"), LTS_UNIT_BYTES};
  LtsTuneResults *results = g_new(LtsTuneResults, 1);
  *results = (LtsTuneResults){lts_document_list_rows(table), lts_marks_new(), size};
  if (baseline->score.n && tuning->score == LTS_SCORE_TIME) {
    results->y = (LtsAxis){_("Benchmark time"), LTS_UNIT_SECONDS};
  } else if (baseline->score.n) {
    results->y = (LtsAxis){tuning->score == LTS_SCORE_INSTRUCTIONS ? _("Instructions")
                                                                   : _("Benchmark score"),
                           LTS_UNIT_NUMBER};
  } else if (baseline->link.n) {
    results->y = (LtsAxis){_("Link time"), LTS_UNIT_SECONDS};
  } else {
    results->x = (LtsAxis){_("Run")};
    results->y = size;
  }
  /* No other point may cover the recommended one. */
  guint first = tuning->is_done ? tuning->verdict.recommended : 0;
  add_mark(results->marks, tuning, first);
  for (guint i = 0; i < tuning->points->len; i++)
    add_mark(results->marks, tuning, i);
  g_array_sort(results->marks, by_x);
  return results;
}

void lts_tune_results_add_step(LtsTuneResults *results, const LtsTuning *tuning, guint n_candidates,
                               double spent) {
  guint n_built = tuning->points->len, n_finalists = 0, n_ahead = 0, round = G_MAXUINT;
  for (guint i = 0; i < n_built; i++) {
    const LtsTunePoint *point = tuning->points->pdata[i];
    if (!point->finalist || point->failure)
      continue;
    guint n_measured = get_trade(tuning->points->pdata[0], point).n;
    n_ahead = n_measured < round ? n_finalists : n_ahead + (n_measured > round);
    round = MIN(round, n_measured);
    n_finalists++;
  }
  g_autofree char *step = NULL;
  if (n_finalists > 0) {
    step = g_strdup_printf(_("Final, round %u: finalist %u of %u"), round + 1, n_ahead + 1,
                           n_finalists);
    results->fraction = (double)n_ahead / n_finalists;
  } else if (tuning->is_search) {
    step = g_strdup_printf(_("Searching, candidate %u"), n_built + 1);
    results->fraction = spent;
  } else {
    step = g_strdup_printf(_("Sweeping, candidate %u of %u"), MIN(n_built + 1, n_candidates),
                           n_candidates);
    results->fraction = (double)n_built / MAX(n_candidates, 1);
  }
  results->step = g_intern_string(step);
}

void lts_tune_results_free(LtsTuneResults *results) {
  g_array_unref(results->marks);
  g_ptr_array_unref(results->rows);
  g_free(results);
}
