/* A run's single calls as a file for stock lld's inline replay, and that file after an edit. */
#pragma once

#include "core/analysis/call-list.h"
#include "core/engine/engine.h"

/* Writes the file, and returns the run's settings with lld's options for it in place of the rules.
 * It refuses a list with a call that is unsafe. */
LtsSettings *lts_replay_write(LtsStore *store, const LtsRun *run, const LtsCallList *list,
                              const char *path, GError **error);

/* Makes a run that nothing else holds into the same link as lld takes it, with the list at `path`.
 */
gboolean lts_replay_convert_run(LtsStore *store, LtsRun *run, const char *path, GError **error);

typedef enum {
  LTS_ENTRY_MATCHES,
  LTS_ENTRY_RENAMED, /* The callee has another `.llvm.N`. lld ignores this and the next two. */
  LTS_ENTRY_MOVED,
  LTS_ENTRY_GONE,
  LTS_ENTRY_UNSAFE,
  LTS_N_ENTRY_STATES,
} LtsEntryState;

typedef struct {
  LtsEntryState state;
  char *rule;   /* The entry's, at the place where its call is now. */
  char *hazard; /* Of an unsafe one. */
} LtsEntryCheck;

typedef struct {
  GArray *entries;       /* LtsReplayEntry */
  LtsEntryCheck *checks; /* One for each. */
  guint counts[LTS_N_ENTRY_STATES];
  LtsRun *run; /* Of the inputs as they are, with the calls that are found and safe. */
  LtsCallList *list;
} LtsReplayCheck;

/* Builds. Unless the link has a list of its own, the knobs that the file names apply. */
LtsReplayCheck *lts_replay_check(LtsStore *store, const LtsBuild *build, const char *path,
                                 GCancellable *cancellable, GError **error);
void lts_replay_check_free(LtsReplayCheck *check);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsReplayCheck, lts_replay_check_free)
