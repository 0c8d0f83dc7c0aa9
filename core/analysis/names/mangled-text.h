/* Texts that have linker's names in them, as the reasons for rebuilds do. */
#pragma once

#include "core/analysis/names/names.h"

/* The text with the short form of each name. */
char *lts_names_shorten_text(const LtsNames *names, const char *text);

/* The same for each text of an array, where no run has the names yet. NULL entries stay so. */
GPtrArray *lts_texts_shorten(const GPtrArray *texts, GCancellable *cancellable, GError **error);
