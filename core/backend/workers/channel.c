#include "core/backend/workers/channel.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

const LtsSchema lts_request_schema =
    LTS_SCHEMA(LtsRequest, LTS_MEMBER(LtsRequest, kind), LTS_MEMBER(LtsRequest, body));
const LtsSchema lts_response_schema =
    LTS_SCHEMA(LtsResponse, LTS_MEMBER(LtsResponse, wait_status), LTS_MEMBER(LtsResponse, messages),
               LTS_MEMBER(LtsResponse, body));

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

gboolean lts_channel_send(int fd, const LtsSchema *schema, gconstpointer message) {
  g_autoptr(GBytes) bytes = lts_encode(schema, message);
  guint64 size = g_bytes_get_size(bytes);
  return write_all(fd, &size, sizeof size) && write_all(fd, g_bytes_get_data(bytes, NULL), size);
}

gpointer lts_channel_receive(int fd, const LtsSchema *schema) {
  guint64 size;
  if (!read_all(fd, &size, sizeof size))
    return NULL;
  g_autofree void *data = g_try_malloc(size);
  if (!data || !read_all(fd, data, size))
    return NULL;
  g_autoptr(GBytes) bytes = g_bytes_new_take(g_steal_pointer(&data), size);
  return lts_decode(schema, bytes);
}
