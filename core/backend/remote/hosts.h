/* Other machines for the backends, reached by ssh. */
#pragma once

#include "core/base/error.h"

#define LTS_MAX_HOSTS 256
#define LTS_MAX_SLOTS 1024

typedef struct {
  char *name;  /* As the user wrote it. */
  GStrv ssh;   /* Runs the shell command that is added to it on the host. NULL for this machine. */
  guint slots; /* Backends at once; 0 until it is known. */
} LtsHost;

/* An array of LtsHost, from `[SLOTS/][SSH COMMAND ][USER@]HOST[:PORT],…`, where `:` stands for this
 * machine. A mistake is an LTS_ERROR_USAGE. */
GPtrArray *lts_hosts_parse(const char *list, GError **error);

/* Asks each host for its toolchain and its processors. One that cannot be reached is removed, and
 * adds a sentence to `warnings`. Another toolchain than ours is an error, and so is no host left.
 */
gboolean lts_hosts_check(GPtrArray *hosts, GString *warnings, GCancellable *cancellable,
                         GError **error);

/* The shell command that starts a host's worker. */
char *lts_hosts_dup_worker_command(void);
