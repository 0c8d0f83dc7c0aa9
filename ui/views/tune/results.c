#include "ui/views/tune/results.h"

#include "core/base/format.h"
#include "core/base/order.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/sheet.h"
#include "ui/widgets/split.h"
#include "ui/widgets/widgets.h"

#define NOT_SETTLED G_MAXUINT

struct _LtsTuneResults {
  AdwBin parent;
  LtsPlot *plot;
  LtsSheet *sheet;
  GPtrArray *points; /* LtsTunePoint, by position; NULL for one that has not been reported. */
  LtsScoreKind score;
  guint recommended; /* A position, or NOT_SETTLED. */
};

G_DEFINE_FINAL_TYPE(LtsTuneResults, lts_tune_results, ADW_TYPE_BIN)

static guint adopted_signal;

LtsTunePoint *lts_tune_point_copy(const LtsTunePoint *point) {
  LtsTunePoint *copy = g_memdup2(point, sizeof *point);
  copy->changes = g_strdup(*point->changes ? point->changes : _("The knobs as they were"));
  copy->failure = g_strdup(point->failure);
  copy->settings = NULL;
  return copy;
}

void lts_tune_point_free_copy(gpointer data) {
  LtsTunePoint *point = data;
  if (!point)
    return;
  g_free(point->changes);
  g_free(point->failure);
  g_free(point);
}

/* What size is traded against: the benchmark's score or else the link's time. Empty for neither. */
static LtsSample get_other(const LtsTuneResults *self, const LtsTunePoint *point) {
  const LtsTunePoint *baseline = self->points->pdata[0];
  return baseline && baseline->link.n && !baseline->score.n ? point->link : point->score;
}

/* Whether an earlier point has the same figures. That one counts, as it has no more changes. */
static gboolean is_repeat(const LtsTuneResults *self, const LtsTunePoint *point) {
  for (guint i = 0; self->points->pdata[i] != point; i++) {
    const LtsTunePoint *earlier = self->points->pdata[i];
    if (earlier && !earlier->failure && earlier->bytes == point->bytes &&
        get_other(self, earlier).mean == get_other(self, point).mean)
      return TRUE;
  }
  return FALSE;
}

static gboolean is_on_front(const LtsTuneResults *self, const LtsTunePoint *point) {
  double sign = self->score == LTS_SCORE_RATE && point->score.n ? -1 : 1;
  double cost = sign * get_other(self, point).mean;
  for (guint i = 0; i < self->points->len; i++) {
    const LtsTunePoint *rival = self->points->pdata[i];
    if (!rival || rival->failure || !get_other(self, rival).n != !get_other(self, point).n)
      continue;
    double its = sign * get_other(self, rival).mean;
    if (rival->bytes <= point->bytes && its <= cost && (rival->bytes < point->bytes || its < cost))
      return FALSE;
  }
  return !is_repeat(self, point);
}

static int by_x(gconstpointer a, gconstpointer b) {
  double x = ((const LtsMark *)a)->x, y = ((const LtsMark *)b)->x;
  return LTS_COMPARE(x, y);
}

static void show_plot(LtsTuneResults *self, const LtsTunePoint *baseline) {
  gboolean has_two = get_other(self, baseline).n > 0;
  LtsAxis size = {_("Text and data"), LTS_UNIT_BYTES};
  LtsAxis other = !baseline->score.n ? (LtsAxis){_("Link time"), LTS_UNIT_SECONDS}
                  : self->score == LTS_SCORE_TIME
                      ? (LtsAxis){_("Benchmark time"), LTS_UNIT_SECONDS}
                      : (LtsAxis){_("Benchmark score"), LTS_UNIT_NUMBER};
  lts_plot_reset(self->plot, has_two ? size : (LtsAxis){_("Run")}, has_two ? other : size);
  g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(LtsMark));
  for (guint i = 0; i < self->points->len; i++) {
    const LtsTunePoint *point = self->points->pdata[i];
    if (!point || point->failure ||
        (has_two && (!get_other(self, point).n || is_repeat(self, point))))
      continue;
    gboolean on_front = is_on_front(self, point);
    LtsMark mark = {.x = has_two ? (double)point->bytes : (double)point->run,
                    .y = has_two ? get_other(self, point).mean : (double)point->bytes,
                    .colour = i == 0     ? LTS_COLOUR_YELLOW
                              : on_front ? LTS_COLOUR_BLUE
                                         : LTS_COLOUR_GREY,
                    .joined = has_two && on_front,
                    .ringed = i == self->recommended,
                    .id = i,
                    .description =
                        g_strdup_printf(_("%s\n%s bytes; click to adopt it"), point->changes,
                                        lts_format_count((gint64)point->bytes).text)};
    g_array_append_val(marks, mark);
  }
  g_array_sort(marks, by_x);
  for (guint i = 0; i < marks->len; i++)
    lts_plot_add(self->plot, g_array_index(marks, LtsMark, i));
}

static const char *judge(const LtsTuneResults *self, guint position) {
  const LtsTunePoint *point = self->points->pdata[position];
  if (point->failure)
    return point->failure;
  if (position == self->recommended)
    return _("Recommended");
  if (self->recommended != NOT_SETTLED && !point->within_limits)
    return _("Past a limit");
  return is_on_front(self, point) ? _("On the front") : "";
}

static LtsRow *new_row(const LtsTuneResults *self, guint position, const LtsTunePoint *baseline) {
  const LtsTunePoint *point = self->points->pdata[position];
  LtsRow *row = lts_row_new(lts_selection_of_symbol(LTS_NONE));
  LtsSample other = get_other(self, point);
  g_autofree char *measure = lts_score_format(point->score.n ? self->score : LTS_SCORE_TIME, other);
  row->id = position;
  lts_row_add_number(row, (double)point->run, point->run ? lts_format_count(point->run).text : "–");
  lts_row_add_text(row, point->changes);
  lts_row_add_number(row, (double)point->bytes,
                     point->run ? lts_format_count((gint64)point->bytes).text : "–");
  lts_row_add_number(
      row, (double)point->bytes,
      point->run ? lts_format_growth((double)baseline->bytes, (double)point->bytes).text : "–");
  lts_row_add_number(row, other.mean, measure);
  lts_row_add_text(row, judge(self, position))->style = point->failure ? "refused" : NULL;
  return row;
}

static void update(LtsTuneResults *self) {
  const LtsTunePoint *baseline = self->points->len ? self->points->pdata[0] : NULL;
  g_autoptr(GPtrArray) rows = lts_row_array_new();
  for (guint i = 0; baseline && i < self->points->len; i++)
    if (self->points->pdata[i])
      g_ptr_array_add(rows, new_row(self, i, baseline));
  lts_sheet_set_rows(self->sheet, rows);
  if (baseline)
    show_plot(self, baseline);
  else
    lts_plot_reset(self->plot, (LtsAxis){""}, (LtsAxis){""});
}

void lts_tune_results_reset(LtsTuneResults *self, LtsScoreKind score) {
  g_ptr_array_set_size(self->points, 0);
  self->score = score;
  lts_tune_results_recommend(self, NOT_SETTLED);
}

void lts_tune_results_set_point(LtsTuneResults *self, guint position, LtsTunePoint *point) {
  g_ptr_array_set_size(self->points, (int)MAX(self->points->len, position + 1));
  lts_tune_point_free_copy(self->points->pdata[position]);
  self->points->pdata[position] = point;
  update(self);
}

void lts_tune_results_recommend(LtsTuneResults *self, guint position) {
  self->recommended = position;
  update(self);
}

static void adopt(LtsTuneResults *self, guint position) {
  const LtsTunePoint *point = self->points->pdata[position];
  if (point->run)
    g_signal_emit(self, adopted_signal, 0, point);
}

static void on_row(LtsTuneResults *self, const LtsRow *row) {
  adopt(self, (guint)row->id);
}

static void finalize(GObject *object) {
  g_ptr_array_unref(LTS_TUNE_RESULTS(object)->points);
  G_OBJECT_CLASS(lts_tune_results_parent_class)->finalize(object);
}

static void lts_tune_results_class_init(LtsTuneResultsClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  adopted_signal = g_signal_new("adopted", LTS_TYPE_TUNE_RESULTS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void lts_tune_results_init(LtsTuneResults *self) {
  static const LtsColumn columns[] = {
      {N_("Run"), LTS_COLUMN_NUMBER, 3},
      {N_("Changes"), LTS_COLUMN_TEXT, 15},
      {N_("Bytes"), LTS_COLUMN_NUMBER, 6},
      {N_("Growth"), LTS_COLUMN_NUMBER, 5},
      {N_("Time or Score"), LTS_COLUMN_NUMBER, 8},
      {N_("Verdict"), LTS_COLUMN_TEXT, 8},
      {NULL},
  };
  self->points = g_ptr_array_new_with_free_func(lts_tune_point_free_copy);
  self->plot = LTS_PLOT(lts_widget_style(lts_plot_new(_("Pareto plot")), "view"));
  self->sheet = LTS_SHEET(lts_sheet_new(_("Candidates"), columns));
  g_signal_connect_swapped(self->plot, "activated", G_CALLBACK(adopt), self);
  g_signal_connect_swapped(self->sheet, "activated", G_CALLBACK(on_row), self);
  adw_bin_set_child(ADW_BIN(self), lts_split_new(GTK_ORIENTATION_VERTICAL, GTK_WIDGET(self->plot),
                                                 GTK_WIDGET(self->sheet), 0.58));
}
