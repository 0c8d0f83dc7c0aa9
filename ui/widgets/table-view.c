#include "ui/widgets/table-view.h"

#include "core/base/order.h"
#include "ui/widgets/paint.h"
#include "ui/widgets/widgets.h"

#include <string.h>

/* A list makes widgets for some 200 rows whatever its height, and each cell costs a text layout. So
 * cells are inscriptions, which are laid out only when they are drawn. */

typedef struct {
  LtsTableView *table;
  int position;
  LtsColumnKind kind;
  gboolean is_wide;
  int width; /* At the least, in pixels. */
} Column;

struct _LtsTableView {
  AdwBin parent;
  GtkColumnView *view;
  GtkSingleSelection *selection;
  GListStore *rows; /* NULL while the owner's model is shown. */
  const Column *order;
  gboolean descending;
  gboolean is_quiet;
};

G_DEFINE_FINAL_TYPE(LtsTableView, lts_table_view, ADW_TYPE_BIN)

#define COLUMN_KEY "lts-column"

static void show_cell(LtsRow *row, GtkWidget *label) {
  const Column *column = g_object_get_data(G_OBJECT(label), COLUMN_KEY);
  LtsCell cell = {"", 0, NULL};
  if ((guint)column->position < row->cells->len)
    cell = g_array_index(row->cells, LtsCell, column->position);
  static const char *const kinds[] = {"text", "code", "numeric"};
  gtk_widget_set_css_classes(label, (const char *[]){kinds[column->kind], cell.style, NULL});
  gtk_inscription_set_text(GTK_INSCRIPTION(label), cell.text);
}

static gboolean on_tooltip(GtkInscription *label, int x, int y, gboolean by_key,
                           GtkTooltip *tooltip) {
  const char *text = gtk_inscription_get_text(label);
  gtk_tooltip_set_text(tooltip, text);
  return text && *text;
}

static void on_setup(GtkListItemFactory *factory, GtkListItem *item, Column *column) {
  gboolean is_number = column->kind == LTS_COLUMN_NUMBER;
  /* Names in one scope differ at their ends. */
  GtkInscriptionOverflow overflow = column->kind == LTS_COLUMN_CODE
                                        ? GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE
                                        : GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END;
  GtkWidget *label = g_object_new(GTK_TYPE_INSCRIPTION, "text-overflow", overflow, "xalign",
                                  is_number ? 1.0 : 0.0, "has-tooltip", !is_number, NULL);
  g_object_set_data(G_OBJECT(label), COLUMN_KEY, column);
  g_signal_connect(label, "query-tooltip", G_CALLBACK(on_tooltip), NULL);
  gtk_list_item_set_child(item, label);
}

static void on_bind(GtkListItemFactory *factory, GtkListItem *item) {
  LtsRow *row = gtk_list_item_get_item(item);
  show_cell(row, gtk_list_item_get_child(item));
  g_signal_connect(row, "filled", G_CALLBACK(show_cell), gtk_list_item_get_child(item));
}

static void on_unbind(GtkListItemFactory *factory, GtkListItem *item) {
  g_signal_handlers_disconnect_by_data(gtk_list_item_get_item(item), gtk_list_item_get_child(item));
}

/* GTK 4.8 does not say which column a view is sorted by. It does ask that column's sorter first,
 * and reverses the answer for a descending order. */
static int note_column(gconstpointer a, gconstpointer b, gpointer data) {
  const Column *column = data;
  column->table->order = column;
  return -1;
}

static int compare_rows(gconstpointer a, gconstpointer b, gpointer data) {
  const LtsTableView *self = data;
  const LtsCell *x = &g_array_index(((const LtsRow *)a)->cells, LtsCell, self->order->position);
  const LtsCell *y = &g_array_index(((const LtsRow *)b)->cells, LtsCell, self->order->position);
  int order = self->order->kind == LTS_COLUMN_NUMBER ? LTS_COMPARE(x->number, y->number)
                                                     : g_ascii_strcasecmp(x->text, y->text);
  return self->descending ? -order : order;
}

static void sort_rows(LtsTableView *self) {
  self->is_quiet = TRUE;
  if (self->rows && self->order)
    g_list_store_sort(self->rows, compare_rows, self);
  self->is_quiet = FALSE;
}

static void on_sorter_changed(GtkSorter *sorter, GtkSorterChange change, LtsTableView *self) {
  self->order = NULL;
  self->descending = gtk_sorter_compare(sorter, sorter, self) == GTK_ORDERING_LARGER;
  sort_rows(self);
  g_signal_emit_by_name(self, "sorted");
}

static void on_selected(LtsTableView *self) {
  LtsRow *row = gtk_single_selection_get_selected_item(self->selection);
  if (row && !self->is_quiet)
    g_signal_emit_by_name(self, "chosen", row);
}

static void on_activate(LtsTableView *self, guint position) {
  g_autoptr(LtsRow) row = g_list_model_get_item(G_LIST_MODEL(self->selection), position);
  g_signal_emit_by_name(self, "activated", row);
}

static void add_column(LtsTableView *self, int position, const LtsColumn *spec) {
  gboolean is_wide = spec->kind != LTS_COLUMN_NUMBER && spec->width >= LTS_WIDE_COLUMN;
  Column *column = g_new(Column, 1);
  *column = (Column){self, position, spec->kind, is_wide};
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  g_object_set_data_full(G_OBJECT(factory), COLUMN_KEY, column, g_free);
  g_signal_connect(factory, "setup", G_CALLBACK(on_setup), column);
  g_signal_connect(factory, "bind", G_CALLBACK(on_bind), NULL);
  g_signal_connect(factory, "unbind", G_CALLBACK(on_unbind), NULL);
  g_autoptr(GtkColumnViewColumn) view_column = gtk_column_view_column_new(_(spec->title), factory);
  g_autoptr(GtkCustomSorter) sorter = gtk_custom_sorter_new(note_column, column, NULL);
  double em = lts_widget_get_em(GTK_WIDGET(self));
  double title = 0.52 * (double)g_utf8_strlen(_(spec->title), -1) + 1.6;
  /* Wide columns give way before the table has to scroll, and text more than names do. */
  double share = !is_wide ? 1 : spec->kind == LTS_COLUMN_CODE ? 0.85 : 0.6;
  column->width = (int)(MAX(share * spec->width, title) * em);
  g_object_set(view_column, "sorter", sorter, "resizable", TRUE, "fixed-width", column->width,
               "expand", is_wide, NULL);
  gtk_column_view_append_column(self->view, view_column);
  /* A title stands over its figures. GTK has no property for that. */
  GtkWidget *heading =
      gtk_widget_get_last_child(gtk_widget_get_first_child(GTK_WIDGET(self->view)));
  if (spec->kind == LTS_COLUMN_NUMBER && heading && gtk_widget_get_first_child(heading))
    gtk_widget_set_halign(gtk_widget_get_first_child(heading), GTK_ALIGN_END);
}

static void dispose(GObject *object) {
  LtsTableView *self = LTS_TABLE_VIEW(object);
  if (self->view)
    g_signal_handlers_disconnect_by_data(gtk_column_view_get_sorter(self->view), self);
  self->view = NULL;
  self->is_quiet = TRUE;
  g_clear_object(&self->rows);
  G_OBJECT_CLASS(lts_table_view_parent_class)->dispose(object);
}

static void lts_table_view_class_init(LtsTableViewClass *class) {
  G_OBJECT_CLASS(class)->dispose = dispose;
  lts_signal_new(class, "chosen", LTS_TYPE_ROW);
  lts_signal_new(class, "activated", LTS_TYPE_ROW);
  lts_signal_new(class, "sorted", G_TYPE_NONE);
}

static void lts_table_view_init(LtsTableView *self) {
  self->selection =
      g_object_new(GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "can-unselect", TRUE, NULL);
  self->view = GTK_COLUMN_VIEW(gtk_column_view_new(GTK_SELECTION_MODEL(self->selection)));
  gtk_column_view_set_reorderable(self->view, FALSE);
  lts_widget_style(GTK_WIDGET(self->view), "data-table");
  g_signal_connect_swapped(self->selection, "selection-changed", G_CALLBACK(on_selected), self);
  g_signal_connect_swapped(self->view, "activate", G_CALLBACK(on_activate), self);
  g_signal_connect(gtk_column_view_get_sorter(self->view), "changed", G_CALLBACK(on_sorter_changed),
                   self);
  adw_bin_set_child(ADW_BIN(self),
                    g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->view, NULL));
}

gpointer lts_table_view_new(const char *accessible_name, const LtsColumn *columns, gpointer owner,
                            GCallback chosen, GCallback activated) {
  LtsTableView *self = g_object_new(LTS_TYPE_TABLE_VIEW, NULL);
  lts_widget_label(GTK_WIDGET(self->view), accessible_name);
  for (int i = 0; columns[i].title; i++)
    add_column(self, i, &columns[i]);
  return lts_connect(lts_connect(self, "chosen", chosen, owner), "activated", activated, owner);
}

static void show_model(LtsTableView *self, GListModel *model) {
  self->is_quiet = TRUE;
  /* Across one change a list would look through all rows for those that it had. */
  gtk_single_selection_set_model(self->selection, NULL);
  gtk_single_selection_set_model(self->selection, model);
  self->is_quiet = FALSE;
}

void lts_table_view_set_model(LtsTableView *self, GListModel *model) {
  g_clear_object(&self->rows);
  show_model(self, model);
}

void lts_table_view_set_rows(LtsTableView *self, GPtrArray *rows) {
  g_clear_object(&self->rows);
  self->rows = g_list_store_new(LTS_TYPE_ROW);
  g_list_store_splice(self->rows, 0, 0, rows->pdata, rows->len);
  sort_rows(self);
  show_model(self, G_LIST_MODEL(self->rows));
}

void lts_table_view_hide_empty_columns(LtsTableView *self) {
  GListModel *columns = gtk_column_view_get_columns(self->view);
  for (guint i = 0; i < g_list_model_get_n_items(columns); i++) {
    gboolean is_filled = FALSE;
    for (guint j = 0; j < g_list_model_get_n_items(G_LIST_MODEL(self->rows)) && !is_filled; j++) {
      g_autoptr(LtsRow) row = g_list_model_get_item(G_LIST_MODEL(self->rows), j);
      is_filled = *g_array_index(row->cells, LtsCell, i).text != '\0';
    }
    g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, i);
    const Column *own =
        g_object_get_data(G_OBJECT(gtk_column_view_column_get_factory(column)), COLUMN_KEY);
    /* GTK gives a hidden column its width, and its share of the spare room too. */
    if (is_filled != gtk_column_view_column_get_visible(column))
      g_object_set(column, "visible", is_filled, "expand", is_filled && own->is_wide, "fixed-width",
                   is_filled ? own->width : 0, NULL);
  }
}

GListModel *lts_table_view_get_model(LtsTableView *self) {
  return G_LIST_MODEL(self->selection);
}

int lts_table_view_get_order(LtsTableView *self, gboolean *descending) {
  *descending = self->descending;
  return self->order ? self->order->position : -1;
}

static gboolean has_selection(const LtsRow *row, LtsSelection selection) {
  return row && memcmp(&row->selection, &selection, sizeof selection) == 0;
}

/* A list that is scrolled before its rows have been placed is left blank, so this waits a frame. */
static gboolean scroll_to_selected(GtkWidget *widget, GdkFrameClock *clock, gpointer has_waited) {
  LtsTableView *self = LTS_TABLE_VIEW(widget);
  if (!*(gboolean *)has_waited) {
    *(gboolean *)has_waited = TRUE;
    return G_SOURCE_CONTINUE;
  }
  guint position = gtk_single_selection_get_selected(self->selection);
  if (position != GTK_INVALID_LIST_POSITION && gtk_widget_get_height(widget) > 0)
    gtk_widget_activate_action(gtk_widget_get_last_child(GTK_WIDGET(self->view)),
                               "list.scroll-to-item", "u", position);
  return G_SOURCE_REMOVE;
}

void lts_table_view_reveal(LtsTableView *self, LtsSelection selection) {
  if (!self->rows ||
      has_selection(gtk_single_selection_get_selected_item(self->selection), selection))
    return;
  guint found = GTK_INVALID_LIST_POSITION;
  for (guint i = g_list_model_get_n_items(G_LIST_MODEL(self->rows)); i-- > 0;) {
    g_autoptr(LtsRow) row = g_list_model_get_item(G_LIST_MODEL(self->rows), i);
    if (has_selection(row, selection))
      found = i;
  }
  self->is_quiet = TRUE;
  gtk_single_selection_set_selected(self->selection, found);
  self->is_quiet = FALSE;
  gtk_widget_add_tick_callback(GTK_WIDGET(self), scroll_to_selected, g_new0(gboolean, 1), g_free);
}
