/* Runs a user's command and stops each linker that it starts, for a look at the link. That finds
 * a linker however it is named: on the PATH, by -B, by --ld-path, or by rustc. */
#pragma once

#include "core/cache/cache.h"
#include "core/capture/record/intercept-protocol.h"

typedef struct {
  const char *const *words;
  const char *directory;
  gboolean quiet;    /* What it prints goes into the error, if it fails, and nowhere else. */
  GStrv environment; /* NULL for ours. */
} LtsUserCommand;

typedef struct {
  const char *directory;
  const char *linker;
  const char *const *arguments;
  const char *const *parent; /* The command of the process that started it. */
  const char *compile_level; /* As in LtsRecipe, so far. */
  GString *output;           /* For what the linker is to print in the build, if it does not run. */
} LtsLinkerCall;

/* Called on the caller's thread, for one linker at a time, while that linker waits. */
typedef LtsVerdict (*LtsLinkerFunc)(const LtsLinkerCall *call, gpointer data);

/* A command that runs and fails is an LTS_ERROR_TOOL. */
gboolean lts_intercept(const LtsUserCommand *command, LtsCache *cache, LtsLinkerFunc func,
                       gpointer data, GCancellable *cancellable, GError **error);
