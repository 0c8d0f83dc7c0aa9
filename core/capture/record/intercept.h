/* Runs a user's command and stops each linker and build tool that it starts, for a look. That finds
 * a linker however it is named: on the PATH, by -B, by --ld-path, or by rustc. */
#pragma once

#include "core/cache/cache.h"
#include "core/capture/command/intercept-protocol.h"

typedef struct {
  const char *const *words;
  const char *directory;
  gboolean quiet;    /* What it prints goes into the error, if it fails, and nowhere else. */
  GStrv environment; /* NULL for ours. */
} LtsUserCommand;

typedef struct {
  LtsTool tool;
  const char *directory;
  const char *program;
  const char *const *arguments;
  GStrv environment;         /* Without what ltoscope has added. */
  const char *const *parent; /* The command of the process that started it. */
  const char *compile_level; /* As in LtsRecipe, so far. */
  GString *output;           /* For what the linker is to print in the build, if it does not run. */
} LtsToolCall;

/* Called on the caller's thread, for one tool at a time, while that tool waits. */
typedef LtsVerdict (*LtsToolFunc)(const LtsToolCall *call, gpointer data);

/* A command that runs and fails is an LTS_ERROR_TOOL. A build tool is kept from working in a
 * copied CMake folder, which would build the original. */
gboolean lts_intercept(const LtsUserCommand *command, LtsCache *cache, LtsToolFunc func,
                       gpointer data, GCancellable *cancellable, GError **error);
