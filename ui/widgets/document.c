#include "ui/widgets/document.h"

#include "core/analysis/graph/scene.h"
#include "ui/widgets/links.h"
#include "ui/widgets/widgets.h"
#include "ui/widgets/words.h"

/* A grid asks for the height that its cells need at their narrowest, so few of them may wrap. */
#define LONGEST_UNWRAPPED 30

static const char *const tone_classes[] = {[LTS_TONE_PLAIN] = NULL,
                                           [LTS_TONE_QUIET] = "dim-label",
                                           [LTS_TONE_GOOD] = "taken",
                                           [LTS_TONE_BAD] = "refused"};

static LtsSelection get_selection(const LtsDoc *node) {
  return (LtsSelection){node->link.symbol, node->link.caller, node->link.module};
}

static char *dup_shown(const LtsField *span) {
  g_autofree char *brief =
      span->type == LTS_FIELD_MODULE ? lts_module_name_shorten(span->text) : NULL;
  return g_utf8_make_valid(span->label ? span->label : brief ? brief : span->text, -1);
}

/* A link's address is what it selects. The node's own symbol leads to the node's call. */
static void add_markup(GString *markup, const LtsDoc *node, const LtsField *span) {
  g_autofree char *shown = dup_shown(span);
  g_autofree char *text = g_markup_escape_text(shown, -1);
  if (span->id == LTS_NONE) {
    g_string_append_printf(markup, span->type == LTS_FIELD_CODE ? "<tt>%s</tt>" : "%s", text);
    return;
  }
  LtsSelection target = span->type == LTS_FIELD_MODULE  ? lts_selection_of_module(span->id)
                        : span->id == node->link.symbol ? get_selection(node)
                                                        : lts_selection_of_symbol(span->id);
  g_autofree char *whole = g_utf8_make_valid(span->whole ? span->whole : span->text, -1);
  /* The tooltip is markup itself, so it is escaped twice. */
  g_autofree char *tooltip = g_markup_escape_text(whole, -1);
  g_autofree char *link = g_markup_printf_escaped(
      "<a href='(%u, %u, %u)' title='%s'>", target.symbol, target.caller, target.module, tooltip);
  g_string_append_printf(markup, "%s%s</a>", link, text);
}

static gboolean follow_link(GtkWidget *label, const char *address) {
  g_autoptr(GVariant) target = g_variant_parse(G_VARIANT_TYPE("(uuu)"), address, NULL, NULL, NULL);
  gtk_widget_activate_action_variant(label, "session.select", target);
  return TRUE;
}

static GtkWidget *fill_label(GtkWidget *label, const LtsDoc *node, guint first, guint end) {
  g_autoptr(GString) markup = g_string_new(NULL);
  for (guint i = first; i < end; i++)
    add_markup(markup, node, lts_doc_get_span(node, i));
  gtk_label_set_markup(GTK_LABEL(label), markup->str);
  g_signal_connect(label, "activate-link", G_CALLBACK(follow_link), NULL);
  return label;
}

static GtkWidget *new_words(const LtsDoc *node, const char *classes) {
  return fill_label(lts_paragraph_new(NULL, classes), node, 0, node->spans->len);
}

static GtkWidget *new_node(const LtsDoc *node);

static GtkWidget *add_children(GtkWidget *box, const LtsDoc *node) {
  for (guint i = 0; i < node->children->len; i++)
    if (lts_doc_is_shown(node->children->pdata[i], LTS_IN_WINDOW))
      lts_add(box, new_node(node->children->pdata[i]));
  return box;
}

/* `row` is the table itself for the headings. */
static void attach_cells(GtkGrid *grid, int line, const LtsDoc *row, const LtsFieldType *types,
                         guint n_columns) {
  for (guint i = 0; i < n_columns; i++) {
    if (types[i] == LTS_FIELD_MISSING)
      continue;
    gboolean is_figure = types[i] == LTS_FIELD_FIGURE;
    const char *classes =
        row->type == LTS_DOC_TABLE ? "caption-heading dim-label" : tone_classes[row->tone];
    gboolean wraps = types[i] == LTS_FIELD_TEXT && i == n_columns - 1 &&
                     strlen(lts_doc_get_span(row, i)->text) > LONGEST_UNWRAPPED;
    GtkWidget *cell = (wraps ? lts_paragraph_new : lts_label_new)(NULL, classes);
    if (is_figure)
      g_object_set(lts_widget_style(cell, "numeric"), "xalign", 1.0, "ellipsize",
                   PANGO_ELLIPSIZE_NONE, NULL);
    if (lts_doc_get_span(row, i)->type == LTS_FIELD_SYMBOL && !wraps)
      gtk_label_set_ellipsize(GTK_LABEL(cell),
                              lts_name_choose_ellipsis(lts_doc_get_span(row, i)->text));
    gtk_widget_set_valign(cell, GTK_ALIGN_BASELINE);
    gtk_grid_attach(grid, fill_label(cell, row, i, i + 1), (int)i, line, 1, 1);
  }
}

static GtkWidget *new_table(const LtsDoc *table) {
  GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 16, "row-spacing", 2, NULL);
  guint n_columns = table->spans->len;
  g_autofree LtsFieldType *types = g_new(LtsFieldType, n_columns);
  for (guint i = 0; i < n_columns; i++)
    types[i] = lts_doc_get_column_type(table, i, LTS_IN_WINDOW);
  int line = 0;
  if (lts_doc_has_headings(table))
    attach_cells(grid, line++, table, types, n_columns);
  for (guint i = 0; i < table->children->len; i++) {
    const LtsDoc *row = table->children->pdata[i];
    if (!(row->media & LTS_IN_WINDOW))
      continue;
    int own = line++;
    attach_cells(grid, own, row, types, n_columns);
    for (guint j = 0; j < row->children->len; j++) {
      const LtsDoc *child = row->children->pdata[j];
      if (child->type == LTS_DOC_OFFER)
        gtk_grid_attach(grid, new_node(child), (int)n_columns, own, 1, 1);
      else if (lts_doc_is_shown(child, LTS_IN_WINDOW))
        gtk_grid_attach(grid, new_node(child), 0, line++, (int)n_columns, 1);
    }
  }
  return GTK_WIDGET(grid);
}

/* An item with nothing in it is a button that leads to what it stands for. */
static GtkWidget *new_item(const LtsDoc *item) {
  gboolean is_closed = item->children->len == 0 && !lts_selection_is_empty(get_selection(item));
  GtkWidget *heading = lts_hbox_new(6, NULL);
  if (item->tone >= LTS_TONE_GOOD) {
    gboolean is_good = item->tone == LTS_TONE_GOOD;
    GtkWidget *icon = gtk_image_new_from_icon_name(is_good ? "object-select-symbolic"
                                                           : "action-unavailable-symbolic");
    gtk_widget_set_valign(lts_widget_label(icon, is_good ? _("yes") : _("no")), GTK_ALIGN_START);
    lts_add(heading, lts_widget_style(icon, tone_classes[item->tone]));
  }
  g_autoptr(GString) title = g_string_new(NULL);
  for (guint i = 0; i < item->spans->len; i++) {
    g_autofree char *shown = dup_shown(lts_doc_get_span(item, i));
    g_string_append(title, shown);
  }
  lts_add_filling(heading,
                  is_closed ? lts_paragraph_new(title->str, NULL) : new_words(item, "heading"));
  if (is_closed)
    return lts_link_to(
        lts_widget_style(g_object_new(GTK_TYPE_BUTTON, "child", heading, NULL), "flat call-link"),
        get_selection(item));
  GtkWidget *card = lts_vbox_new(6, "card chain");
  lts_add(card, heading);
  return add_children(card, item);
}

static GtkWidget *new_sentence(const LtsDoc *sentence) {
  GtkWidget *box = lts_vbox_new(0, sentence->label ? "step" : NULL);
  /* A labelled sentence shows its tone in the bar beside it. */
  gboolean is_barred = sentence->label && sentence->tone == LTS_TONE_GOOD;
  if (sentence->label)
    lts_add(box, lts_label_new(sentence->label, "caption-heading dim-label"));
  lts_add(box, new_words(sentence, is_barred ? NULL : tone_classes[sentence->tone]));
  return add_children(lts_widget_style(box, is_barred ? "gained" : NULL), sentence);
}

static GtkWidget *new_section(const LtsDoc *section) {
  GtkWidget *box = lts_vbox_new(6, section->spans->len > 0 ? "headed" : NULL);
  if (section->spans->len > 0)
    lts_add(box, new_words(section, "section"));
  return add_children(box, section);
}

static GtkWidget *new_offer(const LtsDoc *offer) {
  g_autofree const char **assignments = g_new0(const char *, offer->spans->len + 1);
  for (guint i = 0; i < offer->spans->len; i++)
    assignments[i] = lts_doc_get_span(offer, i)->text;
  return lts_assign_button_new(offer->label, assignments);
}

static GtkWidget *new_unnamed(const LtsDoc *node) {
  switch (node->type) {
  case LTS_DOC_TABLE:
    return new_table(node);
  case LTS_DOC_SENTENCE:
    return new_sentence(node);
  case LTS_DOC_LISTING:
    return lts_paragraph_new(lts_doc_get_span(node, 0)->text, "code");
  case LTS_DOC_OFFER:
    return new_offer(node);
  default:
    return node->type == LTS_DOC_ITEM && node->spans->len > 0 ? new_item(node) : new_section(node);
  }
}

static GtkWidget *new_node(const LtsDoc *node) {
  GtkWidget *widget = new_unnamed(node);
  if (node->key)
    gtk_widget_set_name(widget, node->key);
  return widget;
}

GtkWidget *lts_document_new(const LtsDoc *document) {
  return lts_widget_style(new_node(document), "document");
}

static void collect_sentences(GString *text, const LtsDoc *node) {
  for (guint i = 0; i < node->children->len; i++) {
    const LtsDoc *child = node->children->pdata[i];
    if (!(child->media & LTS_IN_WINDOW))
      continue;
    g_autofree char *words = lts_doc_dup_words(child, FALSE);
    g_string_append_printf(text, "%s%s", text->len && *words ? " " : "", words);
    collect_sentences(text, child);
  }
}

GPtrArray *lts_document_list_rows(const LtsDoc *table) {
  GPtrArray *rows = lts_row_array_new();
  for (guint i = 0; i < table->children->len; i++) {
    const LtsDoc *source = table->children->pdata[i];
    LtsRow *row = lts_row_new(get_selection(source));
    for (guint j = 0; j < table->spans->len; j++) {
      const LtsField *cell = lts_doc_get_span(source, j);
      g_autofree char *text = dup_shown(cell);
      lts_row_add_number(row, cell->number, text)->style =
          j > 0 && (int)j == table->bar_column ? tone_classes[source->tone] : NULL;
    }
    g_autoptr(GString) sentences = g_string_new(NULL);
    collect_sentences(sentences, source);
    lts_row_add_text(row, sentences->str);
    g_ptr_array_add(rows, row);
  }
  return rows;
}
