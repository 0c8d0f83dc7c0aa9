/* For a page that has more than a document. */
#pragma once

#include "core/report/document.h"

GString *lts_html_begin(const char *title, const char *more_style);
/* Escapes it. It may be any bytes. */
void lts_html_add_text(GString *page, const char *text);
void lts_html_add_element(GString *page, const char *tag, const char *text);
/* Its first heading is of that level. */
void lts_html_add_doc(GString *page, const LtsDoc *document, int level);
/* Frees `page`. */
char *lts_html_finish(GString *page);
