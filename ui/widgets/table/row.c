#include "ui/widgets/table/row.h"

#include "core/base/order.h"

G_DEFINE_FINAL_TYPE(LtsRow, lts_row, G_TYPE_OBJECT)

static guint filled_signal;

static void clear_cell(gpointer cell) {
  g_free(((LtsCell *)cell)->text);
}

static void finalize(GObject *object) {
  g_array_unref(LTS_ROW(object)->cells);
  g_clear_object(&LTS_ROW(object)->children);
  G_OBJECT_CLASS(lts_row_parent_class)->finalize(object);
}

static void lts_row_class_init(LtsRowClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  filled_signal =
      g_signal_new("filled", LTS_TYPE_ROW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void lts_row_init(LtsRow *self) {
  self->cells = g_array_new(FALSE, FALSE, sizeof(LtsCell));
  g_array_set_clear_func(self->cells, clear_cell);
}

LtsRow *lts_row_new(LtsSelection selection) {
  LtsRow *self = g_object_new(LTS_TYPE_ROW, NULL);
  self->selection = selection;
  return self;
}

LtsCell *lts_row_add_number(LtsRow *self, double number, const char *text) {
  LtsCell cell = {g_utf8_make_valid(text ? text : "", -1), number, NULL};
  g_array_append_val(self->cells, cell);
  return &g_array_index(self->cells, LtsCell, self->cells->len - 1);
}

LtsCell *lts_row_add_text(LtsRow *self, const char *text) {
  return lts_row_add_number(self, 0, text);
}

void lts_row_fill(LtsRow *self, LtsRow *other) {
  g_array_unref(self->cells);
  self->cells = g_array_ref(other->cells);
  self->selection = other->selection;
  self->id = other->id;
  g_signal_emit(self, filled_signal, 0);
}

GPtrArray *lts_row_array_new(void) {
  return g_ptr_array_new_with_free_func(g_object_unref);
}

static int by_number(gconstpointer a, gconstpointer b, gpointer column) {
  double x = g_array_index((*(LtsRow *const *)a)->cells, LtsCell, GPOINTER_TO_UINT(column)).number;
  double y = g_array_index((*(LtsRow *const *)b)->cells, LtsCell, GPOINTER_TO_UINT(column)).number;
  return LTS_COMPARE(y, x);
}

void lts_row_array_rank(GPtrArray *rows, guint column) {
  g_ptr_array_sort_with_data(rows, by_number, GUINT_TO_POINTER(column));
}
