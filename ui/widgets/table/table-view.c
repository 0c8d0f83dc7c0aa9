#include "ui/widgets/table/table-view.h"

#include "core/base/order.h"
#include "ui/widgets/table/table-line.h"
#include "ui/widgets/widgets.h"

#include <string.h>

#define COLUMN_KEY "lts-column"

struct _LtsTableView {
  AdwBin parent;
  GtkColumnView *view; /* It has no rows: it is the header. */
  GtkWidget *list;
  GtkSingleSelection *selection;
  GListStore *rows; /* NULL while the owner's model is shown. */
  GPtrArray *columns;
  const LtsTableColumn *order;
  gboolean descending;
  gboolean is_quiet;
};

G_DEFINE_FINAL_TYPE(LtsTableView, lts_table_view, ADW_TYPE_BIN)

/* Has the lines follow the header. */
static void place_columns(LtsTableView *self) {
  GListModel *views = gtk_column_view_get_columns(self->view);
  gboolean has_moved = FALSE;
  int x = 0;
  for (guint i = 0; i < g_list_model_get_n_items(views); i++) {
    g_autoptr(GtkColumnViewColumn) view = g_list_model_get_item(views, i);
    LtsTableColumn *column = g_object_get_data(G_OBJECT(view), COLUMN_KEY);
    int room =
        gtk_column_view_column_get_visible(view) ? gtk_column_view_column_get_fixed_width(view) : 0;
    has_moved |= column->x != x || column->room != room;
    column->x = x;
    x += column->room = room;
  }
  for (GtkWidget *item = gtk_widget_get_first_child(self->list); item && has_moved;
       item = gtk_widget_get_next_sibling(item))
    if (gtk_widget_get_first_child(item))
      gtk_widget_queue_resize(gtk_widget_get_first_child(item));
}

static void fit_columns(LtsTableView *self, int room) {
  guint count = self->columns->len;
  g_autofree LtsColumnNeed *needs = g_new(LtsColumnNeed, count);
  g_autofree int *widths = g_new(int, count);
  for (guint i = 0; i < count; i++)
    needs[i] = lts_table_column_measure(self->columns->pdata[i]);
  lts_columns_share(needs, count, room, widths);
  for (guint i = 0; i < count; i++)
    lts_table_column_set_width(self->columns->pdata[i], widths[i]);
  place_columns(self);
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline) {
  gtk_widget_measure(adw_bin_get_child(ADW_BIN(widget)), orientation, for_size, minimum, natural,
                     NULL, NULL);
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline) {
  int least;
  fit_columns(LTS_TABLE_VIEW(widget), width);
  /* New widths have made GTK forget its measures. */
  measure(widget, GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL, NULL);
  gtk_widget_allocate(adw_bin_get_child(ADW_BIN(widget)), width, height, baseline, NULL);
}

/* GTK 4.8 does not say which column a view is sorted by. It does ask that column's sorter first,
 * and reverses the answer for a descending order. */
static int note_column(gconstpointer a, gconstpointer b, gpointer data) {
  const LtsTableColumn *column = data;
  LTS_TABLE_VIEW(column->table)->order = column;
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
  const LtsTableColumn *former = self->order;
  self->order = NULL;
  self->descending = gtk_sorter_compare(sorter, sorter, self) == GTK_ORDERING_LARGER;
  if (self->order && self->order != former && self->order->kind == LTS_COLUMN_NUMBER &&
      !self->descending) {
    gtk_column_view_sort_by_column(self->view, self->order->view, GTK_SORT_DESCENDING);
    return;
  }
  sort_rows(self);
  g_signal_emit_by_name(self, "sorted");
}

static void on_selected(LtsTableView *self) {
  g_autoptr(LtsRow) row =
      lts_table_item_dup_row(gtk_single_selection_get_selected_item(self->selection));
  if (row && !self->is_quiet)
    g_signal_emit_by_name(self, "chosen", row);
}

static void on_activate(LtsTableView *self, guint position) {
  g_autoptr(GObject) item = g_list_model_get_item(G_LIST_MODEL(self->selection), position);
  g_autoptr(LtsRow) row = lts_table_item_dup_row(item);
  g_signal_emit_by_name(self, "activated", row);
}

/* Right opens the selected row of a tree, and Left closes it. */
static gboolean on_key(LtsTableView *self, guint key, guint code, GdkModifierType state) {
  gpointer item = gtk_single_selection_get_selected_item(self->selection);
  if (!GTK_IS_TREE_LIST_ROW(item) || (state & (GDK_ALT_MASK | GDK_CONTROL_MASK)) ||
      (key != GDK_KEY_Left && key != GDK_KEY_Right))
    return FALSE;
  gtk_tree_list_row_set_expanded(item, key == GDK_KEY_Right);
  return TRUE;
}

static void add_column(LtsTableView *self, int position, const LtsColumn *spec) {
  LtsTableColumn *column = lts_table_column_append(GTK_WIDGET(self), self->view, position, spec);
  g_autoptr(GtkCustomSorter) sorter = gtk_custom_sorter_new(note_column, column, NULL);
  gtk_column_view_column_set_sorter(column->view, GTK_SORTER(sorter));
  g_object_set_data(G_OBJECT(column->view), COLUMN_KEY, column);
  g_ptr_array_add(self->columns, column);
}

static void dispose(GObject *object) {
  LtsTableView *self = LTS_TABLE_VIEW(object);
  self->is_quiet = TRUE;
  if (self->view) {
    g_signal_handlers_disconnect_by_data(gtk_column_view_get_sorter(self->view), self);
    /* Cells are unbound while their table is still there. */
    gtk_single_selection_set_model(self->selection, NULL);
  }
  self->view = NULL;
  g_clear_object(&self->rows);
  G_OBJECT_CLASS(lts_table_view_parent_class)->dispose(object);
}

static void finalize(GObject *object) {
  LtsTableView *self = LTS_TABLE_VIEW(object);
  g_ptr_array_unref(self->columns);
  G_OBJECT_CLASS(lts_table_view_parent_class)->finalize(object);
}

static void lts_table_view_class_init(LtsTableViewClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  GTK_WIDGET_CLASS(class)->measure = measure;
  GTK_WIDGET_CLASS(class)->size_allocate = size_allocate;
  G_OBJECT_CLASS(class)->dispose = dispose;
  lts_signal_new(class, "chosen", LTS_TYPE_ROW);
  lts_signal_new(class, "activated", LTS_TYPE_ROW);
  lts_signal_new(class, "sorted", G_TYPE_NONE);
}

static void lts_table_view_init(LtsTableView *self) {
  gtk_widget_set_layout_manager(GTK_WIDGET(self), NULL);
  self->columns = g_ptr_array_new_with_free_func((GDestroyNotify)lts_table_column_free);
  gtk_event_controller_set_propagation_phase(lts_widget_listen(GTK_WIDGET(self),
                                                               gtk_event_controller_key_new(),
                                                               "key-pressed", G_CALLBACK(on_key)),
                                             GTK_PHASE_CAPTURE);
  self->selection =
      g_object_new(GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "can-unselect", TRUE, NULL);
  self->view = GTK_COLUMN_VIEW(gtk_column_view_new(NULL));
  self->list = gtk_list_view_new(GTK_SELECTION_MODEL(self->selection),
                                 lts_table_line_new_factory(self->columns));
  gtk_column_view_set_reorderable(self->view, FALSE);
  lts_widget_style(GTK_WIDGET(self), "table");
  g_signal_connect_swapped(self->selection, "selection-changed", G_CALLBACK(on_selected), self);
  g_signal_connect_swapped(self->list, "activate", G_CALLBACK(on_activate), self);
  g_signal_connect(gtk_column_view_get_sorter(self->view), "changed", G_CALLBACK(on_sorter_changed),
                   self);
  GtkWidget *box = lts_vbox_new(0, NULL);
  GtkScrolledWindow *titles = g_object_new(
      GTK_TYPE_SCROLLED_WINDOW, "child", self->view, "can-focus", FALSE, "hscrollbar-policy",
      GTK_POLICY_EXTERNAL, "vscrollbar-policy", GTK_POLICY_NEVER, NULL);
  GtkScrolledWindow *lines =
      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "vexpand", TRUE, NULL);
  g_object_bind_property(gtk_scrolled_window_get_hadjustment(lines), "value",
                         gtk_scrolled_window_get_hadjustment(titles), "value",
                         G_BINDING_BIDIRECTIONAL);
  lts_add(box, GTK_WIDGET(titles));
  lts_add(box, GTK_WIDGET(lines));
  adw_bin_set_child(ADW_BIN(self), box);
  gtk_widget_set_vexpand(box, FALSE);
}

gpointer lts_table_view_new(const char *accessible_name, const LtsColumn *columns, gpointer owner,
                            GCallback chosen, GCallback activated) {
  LtsTableView *self = g_object_new(LTS_TYPE_TABLE_VIEW, NULL);
  lts_widget_label(self->list, accessible_name);
  for (int i = 0; columns[i].title; i++)
    add_column(self, i, &columns[i]);
  return lts_connect(lts_connect(self, "chosen", chosen, owner), "activated", activated, owner);
}

static void show_model(LtsTableView *self, GListModel *model) {
  self->is_quiet = TRUE;
  /* Across one change a list would look through all rows for those that it had. */
  gtk_single_selection_set_model(self->selection, NULL);
  for (guint i = 0; i < self->columns->len; i++) {
    LtsTableColumn *column = self->columns->pdata[i];
    column->n_measured = 0;
  }
  gtk_single_selection_set_model(self->selection, model);
  self->is_quiet = FALSE;
}

void lts_table_view_set_model(LtsTableView *self, GListModel *model) {
  g_clear_object(&self->rows);
  show_model(self, model);
}

static GListModel *open_row(gpointer row, gpointer data) {
  GListModel *children = LTS_ROW(row)->children;
  return children ? g_object_ref(children) : NULL;
}

void lts_table_view_set_tree(LtsTableView *self, GListModel *roots, guint n_open) {
  g_autoptr(GtkTreeListModel) tree =
      gtk_tree_list_model_new(g_object_ref(roots), FALSE, FALSE, open_row, NULL, NULL);
  for (guint i = 0; i < n_open; i++) {
    g_autoptr(GtkTreeListRow) row = gtk_tree_list_model_get_row(tree, i);
    if (row && gtk_tree_list_row_get_depth(row) == i)
      gtk_tree_list_row_set_expanded(row, TRUE);
  }
  lts_table_view_set_model(self, G_LIST_MODEL(tree));
}

void lts_table_view_set_rows(LtsTableView *self, GPtrArray *rows) {
  g_clear_object(&self->rows);
  self->rows = g_list_store_new(LTS_TYPE_ROW);
  g_list_store_splice(self->rows, 0, 0, rows->pdata, rows->len);
  sort_rows(self);
  show_model(self, G_LIST_MODEL(self->rows));
}

void lts_table_view_show_column(LtsTableView *self, guint column, gboolean is_shown) {
  gtk_column_view_column_set_visible(((LtsTableColumn *)self->columns->pdata[column])->view,
                                     is_shown);
  gtk_widget_queue_resize(GTK_WIDGET(self));
}

void lts_table_view_hide_empty_columns(LtsTableView *self) {
  for (guint i = 0; i < self->columns->len; i++) {
    gboolean is_filled = FALSE;
    for (guint j = 0; j < g_list_model_get_n_items(G_LIST_MODEL(self->rows)) && !is_filled; j++) {
      g_autoptr(LtsRow) row = g_list_model_get_item(G_LIST_MODEL(self->rows), j);
      is_filled = *g_array_index(row->cells, LtsCell, i).text != '\0';
    }
    lts_table_view_show_column(self, i, is_filled);
  }
}

void lts_table_view_sort(LtsTableView *self, guint column, gboolean descending) {
  /* GTK 4.8 would leave the arrow on the column before. */
  GtkSorter *sorter = gtk_column_view_get_sorter(self->view);
  g_signal_handlers_block_by_func(sorter, on_sorter_changed, self);
  gtk_column_view_sort_by_column(self->view, NULL, GTK_SORT_ASCENDING);
  g_signal_handlers_unblock_by_func(sorter, on_sorter_changed, self);
  self->order = self->columns->pdata[column];
  gtk_column_view_sort_by_column(self->view, self->order->view,
                                 descending ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
}

void lts_table_view_move_column(LtsTableView *self, guint column, guint place) {
  gtk_column_view_insert_column(self->view, place,
                                ((LtsTableColumn *)self->columns->pdata[column])->view);
  gtk_widget_queue_resize(GTK_WIDGET(self));
}

void lts_table_view_explain(LtsTableView *self, guint column, const char *text) {
  lts_tooltip_set(gtk_widget_get_parent(((LtsTableColumn *)self->columns->pdata[column])->title),
                  text);
}

void lts_table_view_mark(LtsTableView *self, const char *text) {
  for (guint i = 0; i < self->columns->len; i++)
    lts_table_column_mark(self->columns->pdata[i], text);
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
    gtk_widget_activate_action(self->list, "list.scroll-to-item", "u", position);
  return G_SOURCE_REMOVE;
}

void lts_table_view_select_row(LtsTableView *self, guint position) {
  self->is_quiet = TRUE;
  gtk_single_selection_set_selected(self->selection, position);
  self->is_quiet = FALSE;
}

void lts_table_view_reveal_row(LtsTableView *self, guint position) {
  lts_table_view_select_row(self, position);
  gtk_widget_add_tick_callback(GTK_WIDGET(self), scroll_to_selected, g_new0(gboolean, 1), g_free);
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
  lts_table_view_reveal_row(self, found);
}
