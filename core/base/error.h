/* The errors that ltoscope reports. A message names the file, the cause and, where there is one,
 * the remedy. */
#pragma once

#include <gio/gio.h>

#define LTS_ERROR (lts_error_quark())

typedef enum {
  LTS_ERROR_USAGE,       /* The command line is wrong: exit status 2. */
  LTS_ERROR_INPUT,       /* A file is missing, damaged or not what it should be. */
  LTS_ERROR_UNSUPPORTED, /* Valid input that ltoscope cannot build as lld would. */
  LTS_ERROR_TOOL,        /* lld, LLVM or a user's command failed. */
  LTS_ERROR_WORKSPACE,   /* The workspace cannot be read or written. */
  LTS_ERROR_NOT_FOUND,   /* No such run, symbol or module, or a cache entry is gone. */
  LTS_ERROR_UNTRUSTED,   /* A workspace from elsewhere needs consent before it runs anything. */
  LTS_ERROR_CHECK,       /* The work was done, and a check that was asked for is not met. */
  LTS_ERROR_HOST,        /* Another machine cannot run backends, whatever their settings. */
} LtsError;

GQuark lts_error_quark(void);

/* Sets `error` and returns FALSE, for `return lts_fail(...)`. */
gboolean lts_fail(GError **error, LtsError code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Reports errno as "PATH: cause" and returns FALSE. */
gboolean lts_fail_errno(GError **error, const char *path);
