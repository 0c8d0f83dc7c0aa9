/* A scratch project for a test: a folder with a cache of its own, and a shell to work in it.
 *
 * In its scripts, `ltoscope` is the one under test, and `clang`, `clang++`, `ld.lld`, `llvm-ar`
 * and the rest are those of the LLVM that it was built with. Any command that fails ends
 * the test, on the left of && and inside $(…) too: see strict-script.h.
 */
#pragma once

#include "core/base/process.h"

#include <json-glib/json-glib.h>

typedef struct {
  char *root;      /* Holds the two below. */
  char *directory; /* Where scripts run, with the workspace project.ltoscope. */
  char *cache;     /* $XDG_CACHE_HOME, in the test's own process too. */
} LtsProject;

LtsProject *lts_project_new(void);
void lts_project_free(LtsProject *project);

char *lts_project_dup_path(const LtsProject *project, const char *name);
/* Makes the file's folders too. */
void lts_project_write(const LtsProject *project, const char *name, const char *text);

/* Runs a bash script that must succeed, and returns its trimmed standard output. */
char *lts_project_read(const LtsProject *project, const char *format, ...) G_GNUC_PRINTF(2, 3);
void lts_project_run(const LtsProject *project, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The same for a script that prints JSON. */
JsonNode *lts_project_read_json(const LtsProject *project, const char *format, ...)
    G_GNUC_PRINTF(2, 3);
/* Runs a script that must exit with `status`, and returns its standard error. */
char *lts_project_fail(const LtsProject *project, int status, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* What those rest on. Returns what went wrong, or NULL if the script exited with `status`. */
char *lts_project_try(const LtsProject *project, const char *script, int status,
                      LtsProcessResult *result);

/* Asserts what an SQL query of the workspace prints: a row a line, columns parted by `|`. */
void lts_project_assert_query(const LtsProject *project, const char *sql, const char *expected);

#define lts_assert_contains(text, part)                           \
  G_STMT_START {                                                  \
    if (!strstr(text, part))                                      \
      g_error("%s: expected “%s” in:\n%s", G_STRLOC, part, text); \
  }                                                               \
  G_STMT_END

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsProject, lts_project_free)
