/* Runs a user's command and stops each linker and build tool that it starts, for a look. That finds
 * a linker however it is named: on the PATH, by -B, by --ld-path, or by rustc. */
#pragma once

#include "core/cache/cache.h"
#include "core/capture/command/intercept-protocol.h"
#include "core/capture/snapshot/survey.h"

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

/* One link of a user's build, seen just before its linker ran. */
typedef struct {
  LtsRecipe *recipe;
  char *output; /* An absolute path. */
  LtsSurvey survey;
  gboolean uses_lto;
  gboolean outdated;     /* Its output is missing, or older than an input. */
  gint64 earlier_output; /* When its output had last been written; 0 if there was none. */
  GPtrArray *inputs;     /* LtsInput: copies of the files that it names, if it uses LTO. */
} LtsObservedLink;

/* For the call of a linker. */
LtsRecipe *lts_tool_call_dup_recipe(const LtsToolCall *call, const LtsUserCommand *command,
                                    GError **error);

/* Takes `recipe`. NULL without an error if it links nothing, as `ld --version`. */
LtsObservedLink *lts_observed_link_new(LtsRecipe *recipe, LtsCache *cache, GError **error);
void lts_observed_link_free(LtsObservedLink *link);

/* For when the build has ended: whether the output is there, and newer than before the link. */
gboolean lts_observed_link_has_written(const LtsObservedLink *link);

/* For when the build has ended: has the recipe keep the inputs that are gone, and forget the
 * response files that are. */
gboolean lts_observed_link_keep_lost_inputs(LtsObservedLink *link, LtsCache *cache, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsObservedLink, lts_observed_link_free)
