/* Text for people: figures in their locale, and widths on their terminal. JSON, CSV and flags never
 * use these. */
#pragma once

#include <glib.h>

/* Returned by value, so `lts_format_bytes(n).text` can stand in a call to printf(). */
typedef struct {
  char text[64];
} LtsFigure;

LtsFigure lts_format_count(gint64 count);     /* 1,234,567 where the locale groups digits */
LtsFigure lts_format_change(gint64 change);   /* +1,234 or -56 or 0 */
LtsFigure lts_format_bytes(guint64 bytes);    /* 1.2 MB */
LtsFigure lts_format_peak(gint64 bytes);      /* The same, or "unavailable" for LTS_UNMEASURED. */
LtsFigure lts_format_seconds(double seconds); /* 0.4 ms, 35 ms, 1.25 s, 93.5 s */
LtsFigure lts_format_percent(double share);   /* 0.125 is 12.5% */
/* +12.5% or -0.03% or 0%; "new" if `before` alone is zero. */
LtsFigure lts_format_growth(double before, double after);

/* In columns. A byte that is not UTF-8 takes one. */
int lts_text_measure(const char *text);

/* The text in at most `width` columns, with `…` for its middle if need be. More of the end is
 * kept, which says most: a function comes after its scopes, and a file after its folders. */
char *lts_text_cut(const char *text, int width);
