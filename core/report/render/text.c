/* A document as lines for a terminal. Sentences wrap between words. A table that is too wide gives
 * up the middles of its longest names. What people would type stays in one piece. */
#include "core/report/document.h"

#include "core/base/format.h"
#include "core/formats/name-forms.h"

#include <string.h>

enum {
  INDENT = 2,
  GAP = 2,
  NARROWEST = 12, /* No name is cut, and no sentence wrapped, to fewer columns. */
};

typedef struct {
  GString *text;
  int width;
  int column;
  gboolean is_fresh;  /* Nothing has followed the last heading. */
  gboolean wants_gap; /* A block has ended. */
} Page;

static char *dup_cut(const LtsField *field, int room) {
  return field->type == LTS_FIELD_SYMBOL ? lts_name_shorten(field->text, room)
                                         : lts_text_cut(field->text, room);
}

/* A name or a label can hold anything, and must not steer the terminal. */
static void put(Page *page, const char *text) {
  for (const char *at = text; *at; at++)
    g_string_append_c(page->text, g_ascii_iscntrl(*at) ? ' ' : *at);
  page->column += lts_text_measure(text);
}

static void move_to(Page *page, int column) {
  for (; page->column < column; page->column++)
    g_string_append_c(page->text, ' ');
}

static void end_line(Page *page) {
  while (page->text->len > 0 && page->text->str[page->text->len - 1] == ' ')
    g_string_truncate(page->text, page->text->len - 1);
  g_string_append_c(page->text, '\n');
  page->column = 0;
  page->is_fresh = FALSE;
}

static void begin_block(Page *page, gboolean stands_apart) {
  if ((stands_apart || page->wants_gap) && !page->is_fresh)
    end_line(page);
  page->wants_gap = FALSE;
}

static void put_word(Page *page, GString *word, int margin) {
  if (page->column > margin && lts_text_measure(word->str) > page->width - page->column)
    end_line(page);
  move_to(page, margin);
  put(page, word->str);
  g_string_truncate(word, 0);
}

static void put_wrapped(Page *page, const LtsField *spans, guint n_spans, int margin) {
  g_autoptr(GString) word = g_string_new(NULL);
  gboolean has_code = FALSE;
  int room = MAX(page->width - margin, NARROWEST);
  for (const LtsField *span = spans; span < spans + n_spans; span++) {
    if (span->type == LTS_FIELD_SYMBOL || span->type == LTS_FIELD_MODULE) {
      /* Punctuation may follow it. */
      g_autofree char *cut = dup_cut(span, room - 3);
      g_string_append(word, cut);
      continue;
    }
    for (const char *at = span->text; *at; at++) {
      /* A word that no line can hold is broken, between two letters. */
      if (span->type == LTS_FIELD_TEXT && !has_code && (*at & 0xc0) != 0x80 &&
          word->len >= (gsize)room && lts_text_measure(word->str) >= room)
        put_word(page, word, margin);
      has_code = (has_code && word->len > 0) || span->type == LTS_FIELD_CODE;
      if (span->type != LTS_FIELD_TEXT || (*at != ' ' && *at != '\n')) {
        g_string_append_c(word, *at);
        continue;
      }
      put_word(page, word, margin);
      if (*at == '\n')
        end_line(page);
      else
        put(page, " ");
    }
  }
  put_word(page, word, margin);
}

static void put_words(Page *page, const LtsDoc *node, int margin) {
  put_wrapped(page, lts_doc_get_span(node, 0), node->spans->len, margin);
  end_line(page);
}

/* The room for the labels of the sentences that stand directly under one heading. */
static int measure_labels(const Page *page, const LtsDoc *node) {
  int room = 0;
  for (guint i = 0; i < node->children->len; i++) {
    const LtsDoc *child = node->children->pdata[i];
    if (!(child->media & LTS_IN_TEXT))
      continue;
    int own = child->label ? lts_text_measure(child->label) + GAP : 0;
    int inner = child->spans->len == 0 ? measure_labels(page, child) : 0;
    room = MAX(room, MAX(own, inner));
  }
  return MIN(room, MAX(page->width * 2 / 5, NARROWEST + GAP));
}

static void put_node(Page *page, const LtsDoc *node, int margin, int label_room);

static void put_children(Page *page, const LtsDoc *node, int margin, int label_room) {
  for (guint i = 0; i < node->children->len; i++)
    if (lts_doc_is_shown(node->children->pdata[i], LTS_IN_TEXT))
      put_node(page, node->children->pdata[i], margin, label_room);
}

typedef struct {
  LtsFieldType type;
  int width;
} Column;

/* The column's width once its cells are cut to `room`. */
static int measure_column(const LtsDoc *table, guint column, int room) {
  int width = lts_text_measure(lts_doc_get_span(table, column)->text);
  for (guint i = 0; i < table->children->len; i++) {
    const LtsDoc *row = table->children->pdata[i];
    g_autofree char *cut =
        row->media & LTS_IN_TEXT ? dup_cut(lts_doc_get_span(row, column), room) : NULL;
    width = MAX(width, cut ? lts_text_measure(cut) : 0);
  }
  return width;
}

static void narrow(const LtsDoc *table, Column *columns, int room) {
  int excess = -GAP - room;
  for (guint i = 0; i < table->spans->len; i++) {
    gboolean stays_cut = i == 0 && columns[i].type == LTS_FIELD_SYMBOL;
    columns[i].width = measure_column(table, i, stays_cut ? columns[i].width : G_MAXINT);
    columns[i].width = MIN(columns[i].width, MAX(room, NARROWEST));
    excess += columns[i].type == LTS_FIELD_MISSING ? 0 : columns[i].width + GAP;
  }
  for (; excess > 0; excess--) {
    Column *widest = NULL;
    for (Column *column = columns; column < columns + table->spans->len; column++)
      if (column->type != LTS_FIELD_FIGURE && column->type != LTS_FIELD_MISSING &&
          column->type != LTS_FIELD_CODE && column->width > (widest ? widest->width : NARROWEST))
        widest = column;
    if (!widest)
      return;
    widest->width--;
  }
}

static void put_cells(Page *page, const LtsDoc *row, const Column *columns, guint n_columns,
                      int margin) {
  for (guint i = 0; i < n_columns; i++) {
    const LtsField *cell = lts_doc_get_span(row, i);
    if (columns[i].type == LTS_FIELD_MISSING)
      continue;
    gboolean is_figure = columns[i].type == LTS_FIELD_FIGURE;
    if (i == n_columns - 1 && !is_figure && cell->type == LTS_FIELD_TEXT &&
        strchr(cell->text, ' ')) {
      put_wrapped(page, cell, 1, margin);
      break;
    }
    g_autofree char *text =
        dup_cut(cell, cell->type == LTS_FIELD_CODE ? G_MAXINT : columns[i].width);
    move_to(page, margin + (is_figure ? columns[i].width - lts_text_measure(text) : 0));
    put(page, text);
    put(page, " ");
    margin += columns[i].width + GAP;
  }
  end_line(page);
}

static void put_table(Page *page, const LtsDoc *table, int margin) {
  guint n_columns = table->spans->len;
  g_autofree Column *columns = g_new(Column, n_columns);
  for (guint i = 0; i < n_columns; i++)
    columns[i] = (Column){lts_doc_get_column_type(table, i, LTS_IN_TEXT), G_MAXINT};
  /* A row's name is cut by whole parts. The second round hands out the room that this frees. */
  narrow(table, columns, page->width - margin);
  narrow(table, columns, page->width - margin);
  begin_block(page, lts_doc_has_headings(table));
  if (lts_doc_has_headings(table))
    put_cells(page, table, columns, n_columns, margin);
  /* What is said of a row stands under its name, which follows a leading figure. */
  int inset = INDENT + (columns[0].type == LTS_FIELD_FIGURE ? columns[0].width + GAP : 0);
  for (guint i = 0; i < table->children->len; i++) {
    const LtsDoc *row = table->children->pdata[i];
    if (!(row->media & LTS_IN_TEXT))
      continue;
    put_cells(page, row, columns, n_columns, margin);
    put_children(page, row, margin + inset, measure_labels(page, row));
  }
}

static void put_node(Page *page, const LtsDoc *node, int margin, int label_room) {
  if (node->type == LTS_DOC_TABLE) {
    put_table(page, node, margin);
  } else if (node->type == LTS_DOC_LISTING) {
    begin_block(page, FALSE);
    for (const char *line = lts_doc_get_span(node, 0)->text; *line; line += *line == '\n') {
      move_to(page, margin + INDENT);
      for (; *line && *line != '\n'; line++)
        g_string_append_c(page->text, *line);
      end_line(page);
    }
  } else if (node->spans->len == 0) {
    put_children(page, node, margin, label_room);
  } else if (node->type == LTS_DOC_SENTENCE) {
    begin_block(page, FALSE);
    if (node->label) {
      g_autofree char *label = lts_text_cut(node->label, label_room - GAP);
      move_to(page, margin);
      put(page, label);
      margin += label_room;
    }
    put_words(page, node, margin);
    put_children(page, node, margin + INDENT, measure_labels(page, node));
  } else {
    begin_block(page, TRUE);
    put_words(page, node, margin);
    page->is_fresh = TRUE;
    put_children(page, node, margin + INDENT, measure_labels(page, node));
    page->wants_gap = !page->is_fresh;
  }
}

char *lts_doc_to_text(const LtsDoc *document, guint width) {
  Page page = {g_string_new(NULL), width ? (int)width : G_MAXINT / 4, .is_fresh = TRUE};
  if (document->type == LTS_DOC_TABLE || document->type == LTS_DOC_SENTENCE) {
    put_node(&page, document, 0, document->label ? lts_text_measure(document->label) + GAP : 0);
    return g_string_free(page.text, FALSE);
  }
  /* Nothing is indented under the title, which would only cost room. */
  if (document->spans->len > 0)
    put_words(&page, document, 0);
  put_children(&page, document, 0, measure_labels(&page, document));
  return g_string_free(page.text, FALSE);
}
