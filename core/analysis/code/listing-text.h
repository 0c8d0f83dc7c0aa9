/* Makes what LLVM prints fit to read. */
#pragma once

#include "core/backend/workers/listing.h"
#include "core/summary/names/names.h"

#include <gio/gio.h>

/* The line without comments, metadata and directives that say nothing of the code. NULL if that is
 * all that it has. */
char *lts_listing_line_clean(const char *line, gboolean is_assembly);

/* Replaces each mangled name in the texts with a readable one: in lines with its arguments, as far
 * as they fit, and otherwise with its short form. `names` is optional, and saves work. */
gboolean lts_texts_demangle(GPtrArray *texts, gboolean are_lines, const LtsNames *names,
                            GCancellable *cancellable, GError **error);

/* Its assembly or, without that, its IR, as LLVM printed it. */
char *lts_listing_dup_text(const LtsListing *listing);
