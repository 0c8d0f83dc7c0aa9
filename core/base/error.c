#include "core/base/error.h"

#include <errno.h>

G_DEFINE_QUARK(ltoscope, lts_error)

gboolean lts_fail(GError **error, LtsError code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_propagate_error(error, g_error_new_valist(LTS_ERROR, (int)code, format, arguments));
  va_end(arguments);
  return FALSE;
}

gboolean lts_fail_errno(GError **error, const char *path) {
  int cause = errno;
  g_set_error(error, G_IO_ERROR, g_io_error_from_errno(cause), "%s: %s", path, g_strerror(cause));
  return FALSE;
}
