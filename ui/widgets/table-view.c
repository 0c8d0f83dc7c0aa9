#include "ui/widgets/table-view.h"

#include "core/base/order.h"
#include "ui/widgets/cells.h"
#include "ui/widgets/paint.h"
#include "ui/widgets/widgets.h"

#include <string.h>

/* A list makes widgets for some 200 rows whatever its height, and each cell costs a text layout. So
 * cells are inscriptions, which are laid out only when they are drawn. */

/* So many rows decide how wide text is. Later ones would move the columns as the user scrolls. */
#define ROWS_MEASURED 200

typedef struct {
  LtsTableView *table;
  int position;
  LtsColumnKind kind;
  double ems;
  GtkColumnViewColumn *view;
  GtkWidget *title;
  char *longest; /* Of the texts that it has shown. */
  guint n_measured;
  int width; /* As last given. If the view's differs, the user has dragged it. */
} Column;

struct _LtsTableView {
  AdwBin parent;
  GtkColumnView *view;
  GtkSingleSelection *selection;
  GListStore *rows;   /* NULL while the owner's model is shown. */
  GPtrArray *columns; /* Their factories own them. */
  GHashTable *marked; /* The row of each label that has a mark. */
  char *mark;
  const Column *order;
  gboolean descending;
  gboolean is_quiet;
};

G_DEFINE_FINAL_TYPE(LtsTableView, lts_table_view, ADW_TYPE_BIN)

#define COLUMN_KEY "lts-column"
#define ROW_KEY "lts-row"

static gboolean is_code(const Column *column) {
  return column->kind == LTS_COLUMN_CODE || column->kind == LTS_COLUMN_TREE;
}

static int measure_text(const Column *column, const char *text) {
  return lts_cell_measure(GTK_WIDGET(column->table->view), text, is_code(column));
}

static void note_text(Column *column, const char *text, guint depth) {
  gboolean counts = column->kind == LTS_COLUMN_NUMBER || column->kind == LTS_COLUMN_TREE ||
                    column->n_measured < ROWS_MEASURED;
  gsize indent = column->kind == LTS_COLUMN_TREE ? 3 * (gsize)(depth + 1) : 0;
  if (!counts || (column->n_measured++ > 0 && strlen(text) + indent <= strlen(column->longest)))
    return;
  g_free(column->longest);
  column->longest = g_strdup_printf("%*s%s", (int)indent, "", text);
  gtk_widget_queue_allocate(GTK_WIDGET(column->table));
}

static void show_cell(LtsRow *row, GtkWidget *label) {
  Column *column = g_object_get_data(G_OBJECT(label), COLUMN_KEY);
  LtsTableView *table = column->table;
  LtsCell cell = {"", 0, NULL};
  if ((guint)column->position < row->cells->len) {
    cell = g_array_index(row->cells, LtsCell, column->position);
    GtkTreeListRow *node =
        column->kind == LTS_COLUMN_TREE
            ? gtk_tree_expander_get_list_row(GTK_TREE_EXPANDER(gtk_widget_get_parent(label)))
            : NULL;
    note_text(column, cell.text, node ? gtk_tree_list_row_get_depth(node) : 0);
  }
  gboolean is_number = column->kind == LTS_COLUMN_NUMBER;
  const char *kind = is_code(column) ? "code" : is_number ? "numeric" : "text";
  gtk_widget_set_css_classes(label, (const char *[]){kind, cell.style, NULL});
  if (lts_cell_show(GTK_INSCRIPTION(label), cell.text, is_number ? NULL : table->mark,
                    is_code(column), GTK_WIDGET(table->view), column->width))
    g_hash_table_insert(table->marked, label, row);
}

static GtkWidget *get_label(GtkListItem *item) {
  GtkWidget *child = gtk_list_item_get_child(item);
  return GTK_IS_TREE_EXPANDER(child) ? gtk_tree_expander_get_child(GTK_TREE_EXPANDER(child))
                                     : child;
}

/* `item` is a row, an item of a tree, or NULL. */
static LtsRow *dup_row(gpointer item) {
  if (GTK_IS_TREE_LIST_ROW(item))
    return gtk_tree_list_row_get_item(item);
  return item ? g_object_ref(item) : NULL;
}

static gboolean on_tooltip(GtkListItem *item, int x, int y, gboolean by_key, GtkTooltip *tooltip,
                           GObject *label) {
  const Column *column = g_object_get_data(label, COLUMN_KEY);
  const LtsRow *row = g_object_get_data(G_OBJECT(item), ROW_KEY);
  if (!row || (guint)column->position >= row->cells->len)
    return FALSE;
  const char *text = g_array_index(row->cells, LtsCell, column->position).text;
  gtk_tooltip_set_text(tooltip, text);
  return *text != '\0';
}

static void on_setup(GtkListItemFactory *factory, GtkListItem *item, Column *column) {
  gboolean is_number = column->kind == LTS_COLUMN_NUMBER;
  GtkWidget *label = g_object_new(GTK_TYPE_INSCRIPTION, "xalign", is_number ? 1.0 : 0.0,
                                  "has-tooltip", !is_number, "hexpand", TRUE, NULL);
  g_object_set_data(G_OBJECT(label), COLUMN_KEY, column);
  lts_connect(label, "query-tooltip", G_CALLBACK(on_tooltip), item);
  gtk_list_item_set_child(
      item, column->kind == LTS_COLUMN_TREE
                ? g_object_new(GTK_TYPE_TREE_EXPANDER, "child", label, "focusable", FALSE, NULL)
                : label);
}

static void on_bind(GtkListItemFactory *factory, GtkListItem *item, Column *column) {
  gpointer node = gtk_list_item_get_item(item);
  LtsRow *row = dup_row(node);
  GtkWidget *label = get_label(item);
  if (column->kind == LTS_COLUMN_TREE)
    gtk_tree_expander_set_list_row(GTK_TREE_EXPANDER(gtk_list_item_get_child(item)),
                                   GTK_IS_TREE_LIST_ROW(node) ? node : NULL);
  /* A tree's item has lost its row by the time it is unbound. */
  g_object_set_data_full(G_OBJECT(item), ROW_KEY, row, g_object_unref);
  show_cell(row, label);
  g_signal_connect(row, "filled", G_CALLBACK(show_cell), label);
}

static void on_unbind(GtkListItemFactory *factory, GtkListItem *item, Column *column) {
  g_autoptr(LtsRow) row = g_object_steal_data(G_OBJECT(item), ROW_KEY);
  g_signal_handlers_disconnect_by_data(row, get_label(item));
  g_hash_table_remove(column->table->marked, get_label(item));
  if (column->kind == LTS_COLUMN_TREE)
    gtk_tree_expander_set_list_row(GTK_TREE_EXPANDER(gtk_list_item_get_child(item)), NULL);
}

static LtsColumnNeed measure_column(const Column *column) {
  int fixed = gtk_column_view_column_get_fixed_width(column->view), title = 0;
  if (!gtk_column_view_column_get_visible(column->view))
    return (LtsColumnNeed){0};
  if (fixed != column->width)
    return (LtsColumnNeed){fixed, fixed};
  gtk_widget_measure(column->title, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &title, NULL, NULL);
  title += LTS_CELL_PADDING;
  int whole = MAX(title, measure_text(column, column->longest));
  if (column->kind == LTS_COLUMN_NUMBER)
    return (LtsColumnNeed){whole, whole};
  /* A word of fewer letters than the longest text can be wider, by more than a share of so little.
   */
  if (column->kind == LTS_COLUMN_TEXT && whole > title)
    whole += (int)lts_widget_get_em(GTK_WIDGET(column->table));
  /* Wide columns give way before the table has to scroll, and text more than names do. */
  gboolean is_wide = column->ems >= LTS_WIDE_COLUMN;
  double share = !is_wide ? 1 : is_code(column) ? 0.85 : 0.6;
  int least = (int)(share * column->ems * lts_widget_get_em(GTK_WIDGET(column->table)));
  return (LtsColumnNeed){CLAMP(least, title, whole), whole, is_wide};
}

static void fit_columns(LtsTableView *self, int room) {
  guint count = self->columns->len;
  g_autofree LtsColumnNeed *needs = g_new(LtsColumnNeed, count);
  g_autofree int *widths = g_new(int, count);
  for (guint i = 0; i < count; i++)
    needs[i] = measure_column(self->columns->pdata[i]);
  lts_columns_share(needs, count, room, widths);
  for (guint i = 0; i < count; i++) {
    Column *column = self->columns->pdata[i];
    if (gtk_column_view_column_get_fixed_width(column->view) == column->width)
      gtk_column_view_column_set_fixed_width(column->view, column->width = widths[i]);
  }
  g_autoptr(GList) labels = g_hash_table_get_keys(self->marked);
  for (const GList *label = labels; label; label = label->next)
    show_cell(g_hash_table_lookup(self->marked, label->data), label->data);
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
  const Column *former = self->order;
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
  g_autoptr(LtsRow) row = dup_row(gtk_single_selection_get_selected_item(self->selection));
  if (row && !self->is_quiet)
    g_signal_emit_by_name(self, "chosen", row);
}

static void on_activate(LtsTableView *self, guint position) {
  g_autoptr(GObject) item = g_list_model_get_item(G_LIST_MODEL(self->selection), position);
  g_autoptr(LtsRow) row = dup_row(item);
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

static void free_column(gpointer column) {
  g_free(((Column *)column)->longest);
  g_free(column);
}

static void add_column(LtsTableView *self, int position, const LtsColumn *spec) {
  Column *column = g_new(Column, 1);
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  g_object_set_data_full(G_OBJECT(factory), COLUMN_KEY, column, free_column);
  g_signal_connect(factory, "setup", G_CALLBACK(on_setup), column);
  g_signal_connect(factory, "bind", G_CALLBACK(on_bind), column);
  g_signal_connect(factory, "unbind", G_CALLBACK(on_unbind), column);
  g_autoptr(GtkColumnViewColumn) view = gtk_column_view_column_new(_(spec->title), factory);
  g_autoptr(GtkCustomSorter) sorter = gtk_custom_sorter_new(note_column, column, NULL);
  g_object_set(view, "sorter", sorter, "resizable", TRUE, "fixed-width", 0, NULL);
  gtk_column_view_append_column(self->view, view);
  GtkWidget *header = gtk_widget_get_first_child(GTK_WIDGET(self->view));
  GtkWidget *title = gtk_widget_get_first_child(gtk_widget_get_last_child(header));
  *column = (Column){self, position, spec->kind, spec->width, view, title, g_strdup("")};
  g_ptr_array_add(self->columns, column);
  /* A title stands over its figures. GTK has no property for that. */
  if (spec->kind == LTS_COLUMN_NUMBER)
    gtk_widget_set_halign(title, GTK_ALIGN_END);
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
  g_hash_table_unref(self->marked);
  g_free(self->mark);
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
  self->columns = g_ptr_array_new();
  self->marked = g_hash_table_new(NULL, NULL);
  gtk_event_controller_set_propagation_phase(lts_widget_listen(GTK_WIDGET(self),
                                                               gtk_event_controller_key_new(),
                                                               "key-pressed", G_CALLBACK(on_key)),
                                             GTK_PHASE_CAPTURE);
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
  for (guint i = 0; i < self->columns->len; i++) {
    Column *column = self->columns->pdata[i];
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
  gtk_column_view_column_set_visible(((Column *)self->columns->pdata[column])->view, is_shown);
  gtk_widget_queue_allocate(GTK_WIDGET(self));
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

void lts_table_view_explain(LtsTableView *self, guint column, const char *text) {
  lts_tooltip_set(gtk_widget_get_parent(((Column *)self->columns->pdata[column])->title), text);
}

void lts_table_view_mark(LtsTableView *self, const char *text) {
  g_free(self->mark);
  self->mark = text && *text ? g_strdup(text) : NULL;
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
