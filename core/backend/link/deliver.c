#include "core/backend/link/deliver.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gstdio.h>

static gboolean write_and_close(int fd, const char *path, GBytes *bytes, GError **error) {
  if (fd < 0)
    return lts_fail_errno(error, path);
  g_autoptr(GOutputStream) stream = g_unix_output_stream_new(fd, TRUE);
  gsize size;
  const void *data = g_bytes_get_data(bytes, &size);
  if (g_output_stream_write_all(stream, data, size, NULL, NULL, error) &&
      g_output_stream_close(stream, NULL, error))
    return TRUE;
  g_prefix_error(error, "%s: ", path);
  return FALSE;
}

gboolean lts_deliver_file(LtsCache *cache, LtsHash content, const char *path, int mode,
                          GError **error) {
  g_autoptr(GBytes) bytes = lts_cache_load_file(cache, content);
  if (!bytes)
    return lts_fail_uncached(error, path);
  /* Something like /dev/null is written to, not replaced. */
  if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return write_and_close(g_open(path, O_WRONLY | O_CLOEXEC, 0), path, bytes, error);

  /* GLib's own replacement would wait for the disk, which no linker does. The draft has one name,
   * so that a killed build's is gone after the next. */
  g_autofree char *draft = g_strconcat(path, ".ltoscope-draft", NULL);
  g_unlink(draft);
  int fd = g_open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (write_and_close(fd, path, bytes, error) &&
      (g_rename(draft, path) == 0 || lts_fail_errno(error, path)))
    return TRUE;
  if (fd >= 0)
    g_unlink(draft);
  return FALSE;
}
