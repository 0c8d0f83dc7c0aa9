#include "ui/widgets/cells.h"

#include <string.h>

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

int lts_cell_measure(GtkWidget *table, const char *text, gboolean is_code) {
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
  return width + (is_code ? 0 : width / 16) + LTS_CELL_PADDING;
}

/* Where to start so that the text up to `end` fits, but no later than `match`. */
static const char *find_start(const char *text, const char *match, const char *end,
                              gboolean is_code, GtkWidget *table, int width) {
  g_autofree char *head = g_strdup_printf("%.*s%s", (int)(end - text), text, *end ? "…" : "");
  int needed = lts_cell_measure(table, head, is_code);
  if (needed <= width)
    return text;
  glong length = g_utf8_strlen(head, -1);
  glong n_fitting = length * MAX(width - LTS_CELL_PADDING, 0) / (needed - LTS_CELL_PADDING);
  glong n_dropped = length - n_fitting + 2;
  return n_dropped < g_utf8_pointer_to_offset(text, match)
             ? g_utf8_offset_to_pointer(text, n_dropped)
             : match;
}

gboolean lts_cell_show(GtkInscription *cell, const char *text, const char *mark, gboolean is_code,
                       GtkWidget *table, int width) {
  const char *match = mark ? strcasestr(text, mark) : NULL;
  /* Names in one scope differ at their ends, unless arguments follow. */
  gtk_inscription_set_text_overflow(cell, is_code && !match && !strchr(text, '(')
                                              ? GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE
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
