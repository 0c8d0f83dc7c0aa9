#include "ui/widgets/table/table-column.h"

#include "ui/widgets/paint.h"
#include "ui/widgets/widgets.h"
#include "ui/widgets/words.h"

#include <string.h>

/* A list makes widgets for some 200 rows whatever its height, and each cell costs a text layout. So
 * cells are inscriptions, which are laid out only when they are drawn. */

/* So many rows decide how wide text is. Later ones would move the columns as the user scrolls. */
#define ROWS_MEASURED 200

/* Of a cell or a title, on both sides together, in pixels. */
#define CELL_PADDING 14
/* As the class `code` of style.css has it. */
#define CODE_SCALE 0.9

static int fill_to(const LtsColumnNeed *needs, guint n_columns, int level, int *widths) {
  int sum = 0;
  for (guint i = 0; i < n_columns; i++)
    sum += widths[i] = MIN(needs[i].least + (needs[i].expands ? level : level / 3), needs[i].whole);
  return sum;
}

/* All columns grow from their least widths, the wide ones faster, each until it is whole. */
void lts_columns_share(const LtsColumnNeed *needs, guint n_columns, int room, int *widths) {
  int level = 0;
  for (int step = 1 << 14; step > 0; step /= 2)
    if (fill_to(needs, n_columns, level + step, widths) <= room)
      level += step;
  int spare = room - fill_to(needs, n_columns, level, widths), n_expanding = 0;
  for (guint i = 0; i < n_columns; i++)
    n_expanding += needs[i].expands;
  for (guint i = 0; i < n_columns && spare > 0; i++)
    widths[i] += needs[i].expands ? spare / n_expanding : 0;
}

/* The width of a cell of `table` with that text. */
static int measure_cell(GtkWidget *table, const char *text, gboolean is_code) {
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(table, text);
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  if (is_code) {
    pango_attr_list_insert(attributes, pango_attr_family_new("monospace"));
    pango_attr_list_insert(attributes, pango_attr_scale_new(CODE_SCALE));
  } else {
    pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
  }
  pango_layout_set_attributes(layout, attributes);
  int width;
  pango_layout_get_pixel_size(layout, &width, NULL);
  /* Words of as many letters can be wider. */
  return width + (is_code ? 0 : width / 16) + CELL_PADDING;
}

/* Where to start so that the text up to `end` fits, but no later than `match`. */
static const char *find_start(const char *text, const char *match, const char *end,
                              gboolean is_code, GtkWidget *table, int width) {
  g_autofree char *head = g_strdup_printf("%.*s%s", (int)(end - text), text, *end ? "…" : "");
  int needed = measure_cell(table, head, is_code);
  if (needed <= width)
    return text;
  glong length = g_utf8_strlen(head, -1);
  glong n_fitting = length * MAX(width - CELL_PADDING, 0) / (needed - CELL_PADDING);
  glong n_dropped = length - n_fitting + 2;
  return n_dropped < g_utf8_pointer_to_offset(text, match)
             ? g_utf8_offset_to_pointer(text, n_dropped)
             : match;
}

/* Where the text has `mark`, which is optional, that is highlighted, and the text starts late
 * enough for it to be within `width`. Returns whether it has. */
static gboolean show_text(GtkInscription *cell, const char *text, const char *mark,
                          gboolean is_code, GtkWidget *table, int width) {
  const char *match = mark ? strcasestr(text, mark) : NULL;
  gtk_inscription_set_text_overflow(cell, is_code && !match
                                              ? lts_name_choose_overflow(text)
                                              : GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END);
  if (!match) {
    gtk_inscription_set_attributes(cell, NULL);
    gtk_inscription_set_text(cell, text);
    return FALSE;
  }
  const char *start = find_start(text, match, match + strlen(mark), is_code, table, width);
  g_autofree char *shown = g_strconcat(start > text ? "…" : "", start, NULL);
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  PangoAttribute *marker[] = {pango_attr_background_new(0xeaea, 0xaaaa, 0x1414),
                              pango_attr_background_alpha_new(0x6000)};
  for (gsize i = 0; i < G_N_ELEMENTS(marker); i++) {
    marker[i]->start_index = strlen(shown) - strlen(match);
    marker[i]->end_index = marker[i]->start_index + strlen(mark);
    pango_attr_list_insert(attributes, marker[i]);
  }
  gtk_inscription_set_attributes(cell, attributes);
  gtk_inscription_set_text(cell, shown);
  return TRUE;
}

#define COLUMN_KEY "lts-column"
#define ROW_KEY "lts-row"

static gboolean is_code(const LtsTableColumn *column) {
  return column->kind == LTS_COLUMN_CODE || column->kind == LTS_COLUMN_TREE;
}

static int measure_text(const LtsTableColumn *column, const char *text) {
  return measure_cell(column->list, text, is_code(column));
}

/* New widths ask all the table's ancestors for a layout, which is lost on those that the layout
 * under way has skipped. So the table has them all laid out, from before a frame. */
static gboolean resize(GtkWidget *table, GdkFrameClock *clock, gpointer data) {
  gtk_widget_queue_resize(table);
  return G_SOURCE_REMOVE;
}

static void note_text(LtsTableColumn *column, const char *text, guint depth) {
  gboolean counts = column->kind == LTS_COLUMN_NUMBER || column->kind == LTS_COLUMN_TREE ||
                    column->n_measured < ROWS_MEASURED;
  gsize indent = column->kind == LTS_COLUMN_TREE ? 3 * (gsize)(depth + 1) : 0;
  if (!counts || (column->n_measured++ > 0 && strlen(text) + indent <= strlen(column->longest)))
    return;
  g_free(column->longest);
  column->longest = g_strdup_printf("%*s%s", (int)indent, "", text);
  gtk_widget_add_tick_callback(column->table, resize, NULL, NULL);
}

static void show_cell(LtsRow *row, GtkWidget *label) {
  LtsTableColumn *column = g_object_get_data(G_OBJECT(label), COLUMN_KEY);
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
  if (show_text(GTK_INSCRIPTION(label), cell.text, column->mark, is_code(column), column->list,
                column->width))
    g_hash_table_insert(column->marked, label, row);
  else if (column->kind == LTS_COLUMN_MODULE)
    gtk_inscription_set_text_overflow(GTK_INSCRIPTION(label),
                                      GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE);
}

static GtkWidget *get_label(GtkListItem *item) {
  GtkWidget *child = gtk_list_item_get_child(item);
  return GTK_IS_TREE_EXPANDER(child) ? gtk_tree_expander_get_child(GTK_TREE_EXPANDER(child))
                                     : child;
}

LtsRow *lts_table_item_dup_row(gpointer item) {
  if (GTK_IS_TREE_LIST_ROW(item))
    return gtk_tree_list_row_get_item(item);
  return item ? g_object_ref(item) : NULL;
}

static gboolean on_tooltip(GtkListItem *item, int x, int y, gboolean by_key, GtkTooltip *tooltip,
                           GObject *label) {
  const LtsTableColumn *column = g_object_get_data(label, COLUMN_KEY);
  const LtsRow *row = g_object_get_data(G_OBJECT(item), ROW_KEY);
  if (!row || (guint)column->position >= row->cells->len)
    return FALSE;
  const char *text = g_array_index(row->cells, LtsCell, column->position).text;
  gtk_tooltip_set_text(tooltip, text);
  return *text != '\0';
}

static void on_setup(GtkListItemFactory *factory, GtkListItem *item, LtsTableColumn *column) {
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

static void on_bind(GtkListItemFactory *factory, GtkListItem *item, LtsTableColumn *column) {
  gpointer node = gtk_list_item_get_item(item);
  LtsRow *row = lts_table_item_dup_row(node);
  GtkWidget *label = get_label(item);
  if (column->kind == LTS_COLUMN_TREE)
    gtk_tree_expander_set_list_row(GTK_TREE_EXPANDER(gtk_list_item_get_child(item)),
                                   GTK_IS_TREE_LIST_ROW(node) ? node : NULL);
  /* A tree's item has lost its row by the time it is unbound. */
  g_object_set_data_full(G_OBJECT(item), ROW_KEY, row, g_object_unref);
  show_cell(row, label);
  g_signal_connect(row, "filled", G_CALLBACK(show_cell), label);
}

static void on_unbind(GtkListItemFactory *factory, GtkListItem *item, LtsTableColumn *column) {
  g_autoptr(LtsRow) row = g_object_steal_data(G_OBJECT(item), ROW_KEY);
  g_signal_handlers_disconnect_by_data(row, get_label(item));
  g_hash_table_remove(column->marked, get_label(item));
  if (column->kind == LTS_COLUMN_TREE)
    gtk_tree_expander_set_list_row(GTK_TREE_EXPANDER(gtk_list_item_get_child(item)), NULL);
}

LtsColumnNeed lts_table_column_measure(const LtsTableColumn *column) {
  int fixed = gtk_column_view_column_get_fixed_width(column->view), title = 0;
  if (!gtk_column_view_column_get_visible(column->view))
    return (LtsColumnNeed){0};
  if (fixed != column->width)
    return (LtsColumnNeed){fixed, fixed};
  gtk_widget_measure(column->title, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &title, NULL, NULL);
  title += CELL_PADDING;
  int whole = MAX(title, measure_text(column, column->longest));
  if (column->kind == LTS_COLUMN_NUMBER)
    return (LtsColumnNeed){whole, whole};
  /* A word of fewer letters than the longest text can be wider, by more than a share of so little.
   */
  if ((column->kind == LTS_COLUMN_TEXT || column->kind == LTS_COLUMN_MODULE) && whole > title)
    whole += (int)lts_widget_get_em(column->table);
  /* Wide columns give way before the table has to scroll, and text more than names do. */
  gboolean is_wide = column->ems >= LTS_WIDE_COLUMN;
  double share = !is_wide ? 1 : is_code(column) ? 0.85 : 0.6;
  int least = (int)(share * column->ems * lts_widget_get_em(column->table));
  return (LtsColumnNeed){CLAMP(least, title, whole), whole, is_wide};
}

void lts_table_column_set_width(LtsTableColumn *column, int width) {
  if (gtk_column_view_column_get_fixed_width(column->view) == column->width)
    gtk_column_view_column_set_fixed_width(column->view, column->width = width);
  g_autoptr(GList) labels = g_hash_table_get_keys(column->marked);
  for (const GList *label = labels; label; label = label->next)
    show_cell(g_hash_table_lookup(column->marked, label->data), label->data);
}

void lts_table_column_mark(LtsTableColumn *column, const char *text) {
  g_free(column->mark);
  column->mark = text && *text && column->kind != LTS_COLUMN_NUMBER ? g_strdup(text) : NULL;
}

static void free_column(gpointer data) {
  LtsTableColumn *column = data;
  g_free(column->longest);
  g_free(column->mark);
  g_hash_table_unref(column->marked);
  g_free(column);
}

LtsTableColumn *lts_table_column_append(GtkWidget *table, GtkColumnView *list, int position,
                                        const LtsColumn *spec) {
  LtsTableColumn *column = g_new(LtsTableColumn, 1);
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  g_object_set_data_full(G_OBJECT(factory), COLUMN_KEY, column, free_column);
  g_signal_connect(factory, "setup", G_CALLBACK(on_setup), column);
  g_signal_connect(factory, "bind", G_CALLBACK(on_bind), column);
  g_signal_connect(factory, "unbind", G_CALLBACK(on_unbind), column);
  g_autoptr(GtkColumnViewColumn) view = gtk_column_view_column_new(_(spec->title), factory);
  g_object_set(view, "resizable", TRUE, "fixed-width", 0, NULL);
  gtk_column_view_append_column(list, view);
  GtkWidget *header = gtk_widget_get_first_child(GTK_WIDGET(list));
  GtkWidget *title = gtk_widget_get_first_child(gtk_widget_get_last_child(header));
  *column = (LtsTableColumn){table,      GTK_WIDGET(list), position,
                             spec->kind, spec->width,      view,
                             title,      g_strdup(""),     g_hash_table_new(NULL, NULL)};
  /* A title stands over its figures. GTK has no property for that. */
  if (spec->kind == LTS_COLUMN_NUMBER)
    gtk_widget_set_halign(title, GTK_ALIGN_END);
  return column;
}
