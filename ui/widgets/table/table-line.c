#include "ui/widgets/table/table-line.h"

#include "ui/widgets/widgets.h"

/* Between a tree's arrow and its text, in pixels. */
#define ARROW_GAP 4

struct _LtsTableLine {
  GtkWidget parent;
  GPtrArray *columns;
  LtsRow *row;                /* NULL while it is not bound. */
  const LtsTableColumn *tree; /* These two are NULL unless the table has a tree. */
  GtkWidget *arrow;
};

G_DEFINE_FINAL_TYPE(LtsTableLine, lts_table_line, GTK_TYPE_WIDGET)

LtsRow *lts_table_item_dup_row(gpointer item) {
  if (GTK_IS_TREE_LIST_ROW(item))
    return gtk_tree_list_row_get_item(item);
  return item ? g_object_ref(item) : NULL;
}

static guint count_cells(const LtsTableLine *self) {
  return self->row ? MIN(self->row->cells->len, self->columns->len) : 0;
}

/* NULL if it is empty or hidden. */
static const LtsCell *get_cell(const LtsTableLine *self, guint position) {
  const LtsTableColumn *column = self->columns->pdata[position];
  const LtsCell *cell = &g_array_index(self->row->cells, LtsCell, position);
  return *cell->text && gtk_column_view_column_get_visible(column->view) ? cell : NULL;
}

char *lts_table_line_dup_text(LtsTableLine *self) {
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < count_cells(self); i++) {
    const LtsTableColumn *column = self->columns->pdata[i];
    if (get_cell(self, i))
      g_string_append_printf(text, "%s\t%s\n", gtk_column_view_column_get_title(column->view),
                             get_cell(self, i)->text);
  }
  return g_string_free(text, FALSE);
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline) {
  const GPtrArray *columns = LTS_TABLE_LINE(widget)->columns;
  int width = 0;
  for (guint i = 0; i < columns->len; i++)
    width += ((const LtsTableColumn *)columns->pdata[i])->room;
  *minimum = *natural = orientation == GTK_ORIENTATION_HORIZONTAL
                            ? width
                            : lts_table_column_measure_height(columns->pdata[0]);
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline) {
  LtsTableLine *self = LTS_TABLE_LINE(widget);
  GtkRequisition size;
  if (!self->arrow)
    return;
  gtk_widget_get_preferred_size(self->arrow, NULL, &size);
  GtkAllocation place = {self->tree->x + LTS_CELL_MARGIN, 0, size.width, MAX(size.height, height)};
  gtk_widget_size_allocate(self->arrow, &place, -1);
}

static GdkRGBA get_colour(GtkWidget *widget, const char *style) {
  GtkStyleContext *context = gtk_widget_get_style_context(widget);
  GdkRGBA colour;
  /* That class sets an opacity. */
  gboolean is_dim = g_strcmp0(style, "dim-label") == 0, is_tinted = style && !is_dim;
  if (is_tinted) {
    gtk_style_context_save(context);
    gtk_style_context_add_class(context, style);
  }
  gtk_style_context_get_color(context, &colour);
  if (is_tinted)
    gtk_style_context_restore(context);
  if (is_dim)
    colour.alpha *=
        adw_style_manager_get_high_contrast(adw_style_manager_get_default()) ? 0.9F : 0.55F;
  return colour;
}

static void draw_cell(LtsTableLine *self, GtkSnapshot *snapshot, const LtsTableColumn *column,
                      const LtsCell *cell) {
  GtkWidget *widget = GTK_WIDGET(self);
  int indent = 0, height = gtk_widget_get_height(widget), text_height;
  if (column == self->tree) {
    gtk_snapshot_push_clip(snapshot, &GRAPHENE_RECT_INIT(column->x, 0, column->room, height));
    gtk_widget_snapshot_child(widget, self->arrow, snapshot);
    gtk_snapshot_pop(snapshot);
    indent = gtk_widget_get_width(self->arrow) + ARROW_GAP;
  }
  int width = column->room - 2 * LTS_CELL_MARGIN - indent;
  if (width <= 0)
    return;
  g_autoptr(PangoLayout) layout = lts_table_column_lay_out(column, cell->text, width);
  GdkRGBA colour = get_colour(widget, cell->style);
  pango_layout_get_pixel_size(layout, NULL, &text_height);
  int top = (height - text_height + 1) / 2;
  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(column->x + LTS_CELL_MARGIN + indent, top));
  gtk_snapshot_append_layout(snapshot, layout, &colour);
  gtk_snapshot_restore(snapshot);
}

static void draw(GtkWidget *widget, GtkSnapshot *snapshot) {
  LtsTableLine *self = LTS_TABLE_LINE(widget);
  for (guint i = 0; i < count_cells(self); i++)
    if (get_cell(self, i))
      draw_cell(self, snapshot, self->columns->pdata[i], get_cell(self, i));
}

static gboolean query_tooltip(GtkWidget *widget, int x, int y, gboolean by_key,
                              GtkTooltip *tooltip) {
  LtsTableLine *self = LTS_TABLE_LINE(widget);
  for (guint i = 0; i < count_cells(self); i++) {
    const LtsTableColumn *column = self->columns->pdata[i];
    GdkRectangle area = {column->x, 0, column->room, gtk_widget_get_height(widget)};
    if (column->kind == LTS_COLUMN_NUMBER || !get_cell(self, i) ||
        !gdk_rectangle_contains_point(&area, x, y))
      continue;
    gtk_tooltip_set_text(tooltip, get_cell(self, i)->text);
    gtk_tooltip_set_tip_area(tooltip, &area);
    return TRUE;
  }
  return FALSE;
}

static void show_row(LtsTableLine *self) {
  GtkTreeListRow *node =
      self->arrow ? gtk_tree_expander_get_list_row(GTK_TREE_EXPANDER(self->arrow)) : NULL;
  for (guint i = 0; i < count_cells(self); i++)
    lts_table_column_note(self->columns->pdata[i], g_array_index(self->row->cells, LtsCell, i).text,
                          node ? gtk_tree_list_row_get_depth(node) : 0);
  g_autofree char *text = lts_table_line_dup_text(self);
  lts_widget_label(gtk_widget_get_parent(GTK_WIDGET(self)), text);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_setup(GtkListItemFactory *factory, GtkListItem *item, GPtrArray *columns) {
  LtsTableLine *self = g_object_new(LTS_TYPE_TABLE_LINE, "has-tooltip", TRUE, NULL);
  self->columns = g_ptr_array_ref(columns);
  for (guint i = 0; i < columns->len; i++)
    if (((const LtsTableColumn *)columns->pdata[i])->kind == LTS_COLUMN_TREE)
      self->tree = columns->pdata[i];
  if (self->tree) {
    self->arrow = g_object_new(GTK_TYPE_TREE_EXPANDER, "focusable", FALSE, NULL);
    gtk_widget_set_parent(self->arrow, GTK_WIDGET(self));
  }
  gtk_list_item_set_child(item, GTK_WIDGET(self));
}

static void on_bind(GtkListItemFactory *factory, GtkListItem *item) {
  LtsTableLine *self = LTS_TABLE_LINE(gtk_list_item_get_child(item));
  gpointer node = gtk_list_item_get_item(item);
  if (self->arrow && GTK_IS_TREE_LIST_ROW(node))
    gtk_tree_expander_set_list_row(GTK_TREE_EXPANDER(self->arrow), node);
  self->row = lts_table_item_dup_row(node);
  g_signal_connect_swapped(self->row, "filled", G_CALLBACK(show_row), self);
  show_row(self);
}

static void on_unbind(GtkListItemFactory *factory, GtkListItem *item) {
  LtsTableLine *self = LTS_TABLE_LINE(gtk_list_item_get_child(item));
  g_signal_handlers_disconnect_by_data(self->row, self);
  g_clear_object(&self->row);
  if (self->arrow)
    gtk_tree_expander_set_list_row(GTK_TREE_EXPANDER(self->arrow), NULL);
}

GtkListItemFactory *lts_table_line_new_factory(GPtrArray *columns) {
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  g_signal_connect(factory, "setup", G_CALLBACK(on_setup), columns);
  g_signal_connect(factory, "bind", G_CALLBACK(on_bind), NULL);
  g_signal_connect(factory, "unbind", G_CALLBACK(on_unbind), NULL);
  return factory;
}

static void dispose(GObject *object) {
  LtsTableLine *self = LTS_TABLE_LINE(object);
  g_clear_pointer(&self->arrow, gtk_widget_unparent);
  g_clear_pointer(&self->columns, g_ptr_array_unref);
  G_OBJECT_CLASS(lts_table_line_parent_class)->dispose(object);
}

static void lts_table_line_class_init(LtsTableLineClass *class) {
  G_OBJECT_CLASS(class)->dispose = dispose;
  GTK_WIDGET_CLASS(class)->measure = measure;
  GTK_WIDGET_CLASS(class)->size_allocate = size_allocate;
  GTK_WIDGET_CLASS(class)->snapshot = draw;
  GTK_WIDGET_CLASS(class)->query_tooltip = query_tooltip;
}

static void lts_table_line_init(LtsTableLine *self) {}
