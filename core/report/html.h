/* The parts of a page that stands alone: no script, and nothing that it fetches. Every text is
 * escaped, and may be any bytes. */
#pragma once

#include <glib.h>

GString *lts_html_begin(const char *title);
char *lts_html_finish(GString *page);

/* `<TAG>text</TAG>` */
void lts_html_add(GString *page, const char *tag, const char *text);

/* A table is rows, the first of them its heading. `alignment` has `l` or `r` for each column. */
void lts_html_begin_table(GString *page, const char *alignment, const char *const *headings);
void lts_html_add_row(GString *page, const char *alignment, const char *const *cells);
void lts_html_end_table(GString *page);

/* A bar of a chart. It covers `start` to `start + length`, so bars can make a timeline. */
typedef struct {
  const char *label;
  double start;
  double length;
  char figure[64];
} LtsBar;

/* Draws the first `limit` of an array of LtsBar; nothing if it is empty. */
void lts_html_add_chart(GString *page, const char *title, GArray *bars, guint limit);
