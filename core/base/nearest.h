/* Finds the word that a mistyped one was meant to be. */
#pragma once

#include <glib.h>

/* How many bytes to insert, delete, change or swap to turn `a` into `b`, ignoring ASCII case. */
guint lts_edit_distance(const char *a, const char *b);

/* The nearest of `words`, which ends with NULL; the first wins a tie. A word that contains what was
 * typed is nearer than one that does not. NULL only if there are no words. */
const char *lts_nearest_word(const char *typed, const char *const *words);

/* Finds `typed` among `words`, ignoring ASCII case. Anything else is an LTS_ERROR_USAGE that lists
 * the words and names the nearest. */
gboolean lts_choose_word(const char *typed, const char *const *words, guint *position,
                         GError **error);
