/* Paragraphs that grow a sentence at a time. */
#pragma once

#include <glib.h>

/* Adds a sentence to a text, which may be NULL. */
void lts_text_continue(char **text, const char *format, ...) G_GNUC_PRINTF(2, 3);
