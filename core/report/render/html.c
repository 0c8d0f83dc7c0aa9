/* A document as a page that stands alone: no script, and nothing that it fetches. Every text is
 * escaped, and may be any bytes. */
#include "core/report/render/html.h"

#include <math.h>

#define CHART_WIDTH 1000 /* Coordinates are whole numbers, which no locale writes differently. */

static const char style[] =
    ":root{color-scheme:light dark}"
    "body{font:15px/1.45 system-ui,sans-serif;max-width:62em;margin:2em auto;padding:0 1em}"
    "h2{margin-top:2em;border-bottom:1px solid #8885}h3{margin-bottom:.3em}p{margin:.3em 0}"
    "table{border-collapse:collapse;margin:.6em 0}"
    "th,td{padding:.15em 1em .15em 0;text-align:left;vertical-align:top}"
    "td,p{overflow-wrap:break-word;max-width:62em}td>span{overflow-wrap:anywhere}"
    ".r{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}"
    ".labelled{display:flex}.labelled>b{flex:0 0 13em}.quiet{opacity:.65}"
    ".under{padding:0 0 .5em 1.5em;font-size:.92em}"
    "svg{display:block;width:16em;height:1.3em}rect{fill:#3584e4}rect.less{fill:#e66100}"
    "pre{white-space:pre-wrap;background:#8882;padding:.6em;border-radius:6px}";

static char *escape(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  return g_markup_escape_text(valid, -1);
}

static void add_span(GString *page, const LtsField *span) {
  g_autofree char *text = escape(span->text);
  g_autofree char *whole = escape(span->whole ? span->whole : span->text);
  if (span->type == LTS_FIELD_SYMBOL || span->type == LTS_FIELD_MODULE)
    g_string_append_printf(page, "<span title=\"%s\">%s</span>", whole, text);
  else
    g_string_append_printf(page, span->type == LTS_FIELD_CODE ? "<code>%s</code>" : "%s", text);
}

static void add_words(GString *page, const char *tag, const LtsDoc *node) {
  g_string_append_printf(page, "<%s%s>", tag,
                         node->tone == LTS_TONE_QUIET ? " class=\"quiet\"" : "");
  for (guint i = 0; i < node->spans->len; i++)
    add_span(page, lts_doc_get_span(node, i));
  g_string_append_printf(page, "</%s>\n", tag);
}

static void add_node(GString *page, const LtsDoc *node, int level);

static void add_children(GString *page, const LtsDoc *node, int level) {
  for (guint i = 0; i < node->children->len; i++)
    if (lts_doc_is_shown(node->children->pdata[i], LTS_IN_HTML))
      add_node(page, node->children->pdata[i], level);
}

static void add_cells(GString *page, const LtsDoc *row, const LtsFieldType *types,
                      guint n_columns) {
  const char *tag = row->type == LTS_DOC_TABLE ? "th" : "td";
  g_string_append(page, "<tr>");
  for (guint i = 0; i < n_columns; i++) {
    if (types[i] == LTS_FIELD_MISSING)
      continue;
    g_string_append_printf(page, "<%s%s>", tag, types[i] == LTS_FIELD_FIGURE ? " class=\"r\"" : "");
    add_span(page, lts_doc_get_span(row, i));
    g_string_append_printf(page, "</%s>", tag);
  }
}

static void add_bar(GString *page, double start, double length, double low, double high) {
  double scale = high > low ? CHART_WIDTH / (high - low) : 0;
  long left = lround((start + MIN(length, 0) - low) * scale);
  long width = length == 0 ? 0 : MAX(lround(fabs(length) * scale), 2);
  g_string_append_printf(page,
                         "<td><svg viewBox=\"0 0 %d 10\" preserveAspectRatio=\"none\">"
                         "<rect%s x=\"%ld\" y=\"1\" width=\"%ld\" height=\"8\"/></svg></td>",
                         CHART_WIDTH, length < 0 ? " class=\"less\"" : "", left, width);
}

static void add_table(GString *page, const LtsDoc *table, int level) {
  guint n_columns = table->spans->len;
  g_autofree LtsFieldType *types = g_new(LtsFieldType, n_columns);
  for (guint i = 0; i < n_columns; i++)
    types[i] = lts_doc_get_column_type(table, i, LTS_IN_HTML);
  double low = 0, high = 0;
  for (guint i = 0; table->bar_column && i < table->children->len; i++) {
    const LtsDoc *row = table->children->pdata[i];
    double end = row->media & LTS_IN_HTML
                     ? row->bar_start + lts_doc_get_span(row, table->bar_column)->number
                     : 0;
    low = MIN(low, end);
    high = MAX(high, end);
  }
  g_string_append(page, "<table>\n");
  if (lts_doc_has_headings(table)) {
    add_cells(page, table, types, n_columns);
    g_string_append(page, "</tr>\n");
  }
  for (guint i = 0; i < table->children->len; i++) {
    const LtsDoc *row = table->children->pdata[i];
    if (!(row->media & LTS_IN_HTML))
      continue;
    add_cells(page, row, types, n_columns);
    if (table->bar_column)
      add_bar(page, row->bar_start, lts_doc_get_span(row, table->bar_column)->number, low, high);
    g_string_append(page, "</tr>\n");
    g_autoptr(GString) under = g_string_new(NULL);
    add_children(under, row, level);
    if (under->len > 0)
      g_string_append_printf(page, "<tr><td class=\"under\" colspan=\"%u\">%s</td></tr>\n",
                             n_columns + 1, under->str);
  }
  g_string_append(page, "</table>\n");
}

static void add_node(GString *page, const LtsDoc *node, int level) {
  if (node->type == LTS_DOC_TABLE) {
    add_table(page, node, level);
    return;
  }
  if (node->label) {
    g_autofree char *label = escape(node->label);
    g_string_append_printf(page, "<div class=\"labelled\"><b>%s</b>", label);
    add_words(page, "span", node);
    g_string_append(page, "</div>\n");
  } else if (node->type == LTS_DOC_SENTENCE || node->type == LTS_DOC_LISTING) {
    add_words(page, node->type == LTS_DOC_LISTING ? "pre" : "p", node);
  } else if (node->spans->len > 0) {
    add_words(page, (char[]){'h', (char)('0' + MIN(level, 6)), '\0'}, node);
    level++;
  }
  add_children(page, node, level);
}

void lts_html_add_text(GString *page, const char *text) {
  g_autofree char *escaped = escape(text);
  g_string_append(page, escaped);
}

void lts_html_add_element(GString *page, const char *tag, const char *text) {
  g_autofree char *escaped = escape(text);
  g_string_append_printf(page, "<%s>%s</%s>", tag, escaped, tag);
}

void lts_html_add_doc(GString *page, const LtsDoc *document, int level) {
  add_node(page, document, level);
}

GString *lts_html_begin(const char *title, const char *more_style) {
  GString *page = g_string_new("<!DOCTYPE html>\n<html><head><meta charset=\"utf-8\"/>\n"
                               "<meta name=\"viewport\" content=\"width=device-width\"/>\n<title>");
  lts_html_add_text(page, title);
  g_string_append_printf(page, "</title>\n<style>%s%s</style></head><body>\n", style, more_style);
  return page;
}

char *lts_html_finish(GString *page) {
  return g_string_free(g_string_append(page, "</body></html>\n"), FALSE);
}

char *lts_doc_to_html(const LtsDoc *document) {
  g_autofree char *title = lts_doc_dup_words(document, FALSE);
  GString *page = lts_html_begin(title, "");
  add_node(page, document, 1);
  return lts_html_finish(page);
}
