/* Messages between ltoscope and its workers: a length, then a GVariant.
 *
 * A request is `(sv)`: the kind of work, and what that kind needs. A reply is `(iaymv)`: the wait
 * status of the process that did the work, what it printed, and its result if it got that far.
 */
#pragma once

#include "core/base/error.h"

#define LTS_REQUEST_TYPE "(sv)"
#define LTS_REPLY_TYPE "(iaymv)"

/* Consumes a floating `message`. */
gboolean lts_channel_send(int fd, GVariant *message);
/* NULL at the end of the stream, or if it ends within a message. */
GVariant *lts_channel_receive(int fd, const char *type);

/* Bytes as `ay`, without a copy. Floating. */
GVariant *lts_variant_new_bytes(GBytes *bytes);
/* Copies a struct or an array of them into `ay`. Floating. */
GVariant *lts_variant_new_data(const void *data, gsize size);
/* The `ay` under `key` in an `a{sv}`, or NULL. */
GBytes *lts_variant_lookup_bytes(GVariant *dictionary, const char *key);
/* Copies the `ay` under `key` to `data`, if it is there and has that size. */
gboolean lts_variant_lookup_data(GVariant *dictionary, const char *key, void *data, gsize size);
