/* Options of lld and LLVM that are no knobs, as people paste them from a link command. Each becomes
 * one word for lld, such as `-mllvm=-opt-bisect-limit=10` or `--undefined=main`. */
#pragma once

#include <glib.h>

/* Whether the text says itself whom it is for, as `-Wl,…`, `-Xlinker …` and `-mllvm …` do. */
gboolean lts_link_options_are_addressed(const char *text);

/* The words for lld. An option that stands alone is looked up among those that lld and LLVM list,
 * which takes a moment. Where neither has it, the result is NULL without an error. */
GStrv lts_link_options_parse(const char *text, GError **error);

/* The word as clang takes it, and as lts_link_options_parse() reads it back. */
char *lts_link_option_format(const char *word);
