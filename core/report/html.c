#include "core/report/html.h"

#include "core/base/i18n.h"

#include <math.h>

enum {
  CHART_WIDTH = 1000, /* Coordinates are whole numbers, which no locale writes differently. */
};

static const char style[] =
    ":root{color-scheme:light dark}"
    "body{font:15px/1.45 system-ui,sans-serif;max-width:62em;margin:2em auto;padding:0 1em}"
    "h2{margin-top:2em;border-bottom:1px solid #8885}h3{margin-bottom:.3em}"
    "table{border-collapse:collapse;width:100%}"
    "th,td{padding:.15em .6em .15em 0;text-align:left;vertical-align:top}"
    "td,li{overflow-wrap:anywhere}"
    ".r{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}"
    ".chart{table-layout:fixed;break-inside:avoid}.chart td:first-child{width:32%}"
    ".chart .r{width:8em}svg{display:block;width:100%;height:1.3em}"
    "rect{fill:#3584e4}rect.less{fill:#e66100}"
    "pre{white-space:pre-wrap;background:#8882;padding:.6em;border-radius:6px}";

static void add_text(GString *page, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_autofree char *escaped = g_markup_escape_text(valid, -1);
  g_string_append(page, escaped);
}

void lts_html_add(GString *page, const char *tag, const char *text) {
  g_string_append_printf(page, "<%s>", tag);
  add_text(page, text);
  g_string_append_printf(page, "</%s>\n", tag);
}

GString *lts_html_begin(const char *title) {
  GString *page = g_string_new("<!DOCTYPE html>\n<html><head><meta charset=\"utf-8\"/>\n"
                               "<meta name=\"viewport\" content=\"width=device-width\"/>\n");
  lts_html_add(page, "title", title);
  g_string_append_printf(page, "<style>%s</style></head><body>\n", style);
  lts_html_add(page, "h1", title);
  return page;
}

char *lts_html_finish(GString *page) {
  return g_string_free(g_string_append(page, "</body></html>\n"), FALSE);
}

static void add_cell(GString *page, const char *tag, char alignment, const char *text) {
  g_string_append_printf(page, "<%s%s>", tag, alignment == 'r' ? " class=\"r\"" : "");
  add_text(page, text);
  g_string_append_printf(page, "</%s>", tag);
}

static void add_cells(GString *page, const char *tag, const char *alignment,
                      const char *const *cells) {
  g_string_append(page, "<tr>");
  for (gsize i = 0; alignment[i]; i++)
    add_cell(page, tag, alignment[i], cells[i]);
  g_string_append(page, "</tr>\n");
}

void lts_html_begin_table(GString *page, const char *alignment, const char *const *headings) {
  g_string_append(page, "<table>\n");
  add_cells(page, "th", alignment, headings);
}

void lts_html_add_row(GString *page, const char *alignment, const char *const *cells) {
  add_cells(page, "td", alignment, cells);
}

void lts_html_end_table(GString *page) {
  g_string_append(page, "</table>\n");
}

static void add_bar(GString *page, const LtsBar *bar, double low, double high) {
  double scale = high > low ? CHART_WIDTH / (high - low) : 0;
  long left = lround((bar->start + MIN(bar->length, 0) - low) * scale);
  long width = bar->length == 0 ? 0 : MAX(lround(fabs(bar->length) * scale), 2);
  g_string_append(page, "<tr>");
  add_cell(page, "td", 'l', bar->label);
  g_string_append_printf(page,
                         "<td><svg viewBox=\"0 0 %d 10\" preserveAspectRatio=\"none\">"
                         "<rect%s x=\"%ld\" y=\"1\" width=\"%ld\" height=\"8\"/></svg></td>",
                         CHART_WIDTH, bar->length < 0 ? " class=\"less\"" : "", left, width);
  add_cell(page, "td", 'r', bar->figure);
  g_string_append(page, "</tr>\n");
}

void lts_html_add_chart(GString *page, const char *title, GArray *bars, guint limit) {
  guint n_shown = MIN(bars->len, limit);
  if (n_shown == 0)
    return;
  double low = 0;
  double high = 0;
  for (guint i = 0; i < n_shown; i++) {
    const LtsBar *bar = &g_array_index(bars, LtsBar, i);
    low = MIN(low, bar->start + bar->length);
    high = MAX(high, bar->start + bar->length);
  }
  g_autofree char *heading = n_shown < bars->len
                                 ? g_strdup_printf(_("%s (%u of %u)"), title, n_shown, bars->len)
                                 : g_strdup(title);
  lts_html_add(page, "h3", heading);
  g_string_append(page, "<table class=\"chart\">\n");
  for (guint i = 0; i < n_shown; i++)
    add_bar(page, &g_array_index(bars, LtsBar, i), low, high);
  lts_html_end_table(page);
}
