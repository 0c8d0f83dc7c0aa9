/* Two ids as one key of a GHashTable that hashes pointers, of which it takes only the low half. */
#pragma once

#include <glib.h>

static inline gpointer lts_pair_key(guint32 first, guint32 second) {
  return GSIZE_TO_POINTER((gsize)first << 32 | (first * 0x9e3779b1U ^ second));
}
