#include "ui/widgets/table/table-column.h"

#include "ui/widgets/paint.h"
#include "ui/widgets/widgets.h"
#include "ui/widgets/words.h"

#include <string.h>

/* So many rows decide how wide text is. Later ones would move the columns as the user scrolls. */
#define ROWS_MEASURED 200

/* Of a cell or a title, on both sides together, in pixels. */
#define CELL_PADDING (2 * LTS_CELL_MARGIN + 2)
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

static gboolean is_code(const LtsTableColumn *column) {
  return column->kind == LTS_COLUMN_CODE || column->kind == LTS_COLUMN_TREE;
}

static PangoLayout *new_layout(const LtsTableColumn *column, const char *text) {
  PangoLayout *layout = gtk_widget_create_pango_layout(column->table, text);
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  if (is_code(column)) {
    pango_attr_list_insert(attributes, pango_attr_family_new("monospace"));
    pango_attr_list_insert(attributes, pango_attr_scale_new(CODE_SCALE));
  } else if (column->kind == LTS_COLUMN_NUMBER) {
    pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
    pango_layout_set_alignment(layout, PANGO_ALIGN_RIGHT);
  }
  pango_layout_set_attributes(layout, attributes);
  pango_layout_set_single_paragraph_mode(layout, TRUE);
  return layout;
}

static int measure_text(const LtsTableColumn *column, const char *text) {
  g_autoptr(PangoLayout) layout = new_layout(column, text);
  int width;
  pango_layout_get_pixel_size(layout, &width, NULL);
  /* Words of as many letters can be wider. */
  return width + (is_code(column) ? 0 : width / 16);
}

int lts_table_column_measure_height(const LtsTableColumn *column) {
  PangoFontMetrics *font =
      pango_context_get_metrics(gtk_widget_get_pango_context(column->table), NULL, NULL);
  int height = pango_font_metrics_get_ascent(font) + pango_font_metrics_get_descent(font);
  pango_font_metrics_unref(font);
  return PANGO_PIXELS_CEIL(height);
}

/* Where to start so that the text up to the mark's end fits, but no later than `match`. */
static const char *find_start(const LtsTableColumn *column, const char *text, const char *match,
                              int width) {
  const char *end = match + strlen(column->mark);
  g_autofree char *head = g_strdup_printf("%.*s%s", (int)(end - text), text, *end ? "…" : "");
  int needed = measure_text(column, head);
  if (needed <= width)
    return text;
  glong length = g_utf8_strlen(head, -1);
  glong n_dropped = length - length * width / needed + 2;
  return n_dropped < g_utf8_pointer_to_offset(text, match)
             ? g_utf8_offset_to_pointer(text, n_dropped)
             : match;
}

PangoLayout *lts_table_column_lay_out(const LtsTableColumn *column, const char *text, int width) {
  const char *match = column->mark ? strcasestr(text, column->mark) : NULL;
  const char *start = match ? find_start(column, text, match, width) : text;
  g_autofree char *shown = g_strconcat(start > text ? "…" : "", start, NULL);
  PangoLayout *layout = new_layout(column, shown);
  pango_layout_set_width(layout, width * PANGO_SCALE);
  pango_layout_set_ellipsize(layout, match             ? PANGO_ELLIPSIZE_END
                                     : is_code(column) ? lts_name_choose_ellipsis(text)
                                     : column->kind == LTS_COLUMN_MODULE ? PANGO_ELLIPSIZE_MIDDLE
                                                                         : PANGO_ELLIPSIZE_END);
  if (!match)
    return layout;
  PangoAttribute *marker[] = {pango_attr_background_new(0xeaea, 0xaaaa, 0x1414),
                              pango_attr_background_alpha_new(0x6000)};
  for (gsize i = 0; i < G_N_ELEMENTS(marker); i++) {
    marker[i]->start_index = strlen(shown) - strlen(match);
    marker[i]->end_index = marker[i]->start_index + strlen(column->mark);
    pango_attr_list_insert(pango_layout_get_attributes(layout), marker[i]);
  }
  return layout;
}

/* New widths ask all the table's ancestors for a layout, which is lost on those that the layout
 * under way has skipped. So the table has them all laid out, from before a frame. */
static gboolean resize(GtkWidget *table, GdkFrameClock *clock, gpointer data) {
  gtk_widget_queue_resize(table);
  return G_SOURCE_REMOVE;
}

/* Bytes stand in for a width, but “613 ms” is wider than “1.82 s”. */
static gsize guess_width(const LtsTableColumn *column, const char *text) {
  return strlen(text) + (column->kind == LTS_COLUMN_NUMBER && strpbrk(text, "mM"));
}

void lts_table_column_note(LtsTableColumn *column, const char *text, guint depth) {
  gboolean counts = column->kind == LTS_COLUMN_NUMBER || column->kind == LTS_COLUMN_TREE ||
                    column->n_measured < ROWS_MEASURED;
  gsize indent = column->kind == LTS_COLUMN_TREE ? 3 * (gsize)(depth + 1) : 0;
  if (!counts || (column->n_measured++ > 0 &&
                  guess_width(column, text) + indent <= guess_width(column, column->longest)))
    return;
  g_free(column->longest);
  column->longest = g_strdup_printf("%*s%s", (int)indent, "", text);
  gtk_widget_add_tick_callback(column->table, resize, NULL, NULL);
}

LtsColumnNeed lts_table_column_measure(const LtsTableColumn *column) {
  int fixed = gtk_column_view_column_get_fixed_width(column->view), title = 0;
  if (!gtk_column_view_column_get_visible(column->view))
    return (LtsColumnNeed){0};
  if (fixed != column->width)
    return (LtsColumnNeed){fixed, fixed};
  gtk_widget_measure(column->title, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &title, NULL, NULL);
  title += CELL_PADDING;
  int whole = MAX(title, measure_text(column, column->longest) + CELL_PADDING);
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
}

void lts_table_column_mark(LtsTableColumn *column, const char *text) {
  g_free(column->mark);
  column->mark = text && *text && column->kind != LTS_COLUMN_NUMBER ? g_strdup(text) : NULL;
}

void lts_table_column_free(LtsTableColumn *column) {
  g_free(column->longest);
  g_free(column->mark);
  g_free(column);
}

LtsTableColumn *lts_table_column_append(GtkWidget *table, GtkColumnView *header, int position,
                                        const LtsColumn *spec) {
  LtsTableColumn *column = g_new(LtsTableColumn, 1);
  g_autoptr(GtkColumnViewColumn) view = gtk_column_view_column_new(_(spec->title), NULL);
  g_object_set(view, "resizable", TRUE, "fixed-width", 0, NULL);
  gtk_column_view_append_column(header, view);
  GtkWidget *titles = gtk_widget_get_first_child(GTK_WIDGET(header));
  GtkWidget *title = gtk_widget_get_first_child(gtk_widget_get_last_child(titles));
  *column = (LtsTableColumn){table, position, spec->kind, spec->width, view, title, g_strdup("")};
  /* A title stands over its figures. GTK has no property for that. */
  if (spec->kind == LTS_COLUMN_NUMBER)
    gtk_widget_set_halign(title, GTK_ALIGN_END);
  return column;
}
