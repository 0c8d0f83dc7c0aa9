#include "core/backend/workers/channel.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static gboolean write_all(int fd, const void *data, gsize size) {
  for (const char *next = data; size > 0;) {
    /* A worker that has died must not take us with it by SIGPIPE. */
    ssize_t count = TEMP_FAILURE_RETRY(send(fd, next, size, MSG_NOSIGNAL));
    if (count < 0 && errno == ENOTSOCK)
      count = TEMP_FAILURE_RETRY(write(fd, next, size));
    if (count <= 0)
      return FALSE;
    next += count;
    size -= (gsize)count;
  }
  return TRUE;
}

static gboolean read_all(int fd, void *data, gsize size) {
  for (char *next = data; size > 0;) {
    ssize_t count = TEMP_FAILURE_RETRY(read(fd, next, size));
    if (count <= 0)
      return FALSE;
    next += count;
    size -= (gsize)count;
  }
  return TRUE;
}

gboolean lts_channel_send(int fd, GVariant *message) {
  g_autoptr(GVariant) held = g_variant_ref_sink(message);
  guint64 size = g_variant_get_size(held);
  return write_all(fd, &size, sizeof size) && write_all(fd, g_variant_get_data(held), size);
}

GVariant *lts_channel_receive(int fd, const char *type) {
  guint64 size;
  if (!read_all(fd, &size, sizeof size))
    return NULL;
  g_autofree void *data = g_try_malloc(size);
  if (!data || !read_all(fd, data, size))
    return NULL;
  g_autoptr(GBytes) bytes = g_bytes_new_take(g_steal_pointer(&data), size);
  return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), bytes, FALSE));
}

GVariant *lts_variant_new_bytes(GBytes *bytes) {
  return g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bytes, TRUE);
}

GVariant *lts_variant_new_data(const void *data, gsize size) {
  return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, data, size, 1);
}

GBytes *lts_variant_lookup_bytes(GVariant *dictionary, const char *key) {
  g_autoptr(GVariant) value = g_variant_lookup_value(dictionary, key, G_VARIANT_TYPE_BYTESTRING);
  return value ? g_variant_get_data_as_bytes(value) : NULL;
}

gboolean lts_variant_lookup_data(GVariant *dictionary, const char *key, void *data, gsize size) {
  g_autoptr(GBytes) bytes = lts_variant_lookup_bytes(dictionary, key);
  if (!bytes || g_bytes_get_size(bytes) != size)
    return FALSE;
  memcpy(data, g_bytes_get_data(bytes, NULL), size);
  return TRUE;
}
