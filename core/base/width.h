/* Text as a terminal shows it. A byte that is not UTF-8 takes one column. */
#pragma once

#include <glib.h>

int lts_text_measure(const char *text);

/* The text in at most `width` columns, with `…` for its middle if need be. More of the end is
 * kept, which says most: a function comes after its scopes, and a file after its folders. */
char *lts_text_cut(const char *text, int width);
