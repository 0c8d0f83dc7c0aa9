/* Profile health: which functions of a link still get the counts of an instrumentation profile.
 *
 * The compiler drops a function's counts when a hash of its control flow differs from the
 * profile's. The bitcode shows where it did, and the profile shows what was dropped.
 */
#pragma once

#include "core/thinlink/thinlink.h"

/* In the order of a report. */
typedef enum {
  LTS_PROFILE_STALE,   /* In the profile, but changed since: its counts were dropped. */
  LTS_PROFILE_NEW,     /* Not in the profile. */
  LTS_PROFILE_GONE,    /* Only in the profile. */
  LTS_PROFILE_MATCHED, /* Its hash matches, which says nothing of constants or callees. */
  /* No bitcode shows whether it matches: the compiler may have inlined it away, or it is native
   * code, or it was not compiled with this profile. */
  LTS_PROFILE_UNCHECKED,
  LTS_N_PROFILE_STATES,
} LtsProfileState;

typedef struct {
  char *name;         /* The linker's. */
  LtsSymbolId symbol; /* These two are LTS_NONE for a function that the link does not have. */
  LtsModuleId module;
  LtsProfileState state;
  guint64 counts; /* The sum of its counters in the profile. */
  gboolean hot;   /* The profile has a hot block in it. */
} LtsProfiledFunction;

/* A call in a stale function, which therefore has no hotness. */
typedef struct {
  LtsSymbolId caller;
  LtsSymbolId callee;
  LtsModuleId module;
  gboolean was_hot;  /* An estimate: the profile has hot blocks in both caller and callee. */
  gboolean at_stake; /* It was hot, and only a hot call's threshold would import the callee. */
  guint32 size;      /* With `at_stake`: the callee's instructions, and the two thresholds. */
  guint32 threshold;
  guint32 hot_threshold;
} LtsLostCall;

typedef struct {
  gboolean ir_level; /* For -fprofile-use; otherwise for -fprofile-instr-use. */
  GArray *functions; /* LtsProfiledFunction, by state and then by falling counts. */
  GArray *calls;     /* LtsLostCall, in the order of their callers. */
  guint n_functions[LTS_N_PROFILE_STATES];
  guint64 counts[LTS_N_PROFILE_STATES];
  guint n_unprofiled; /* Modules that were not compiled with this profile, and one of them. */
  LtsModuleId unprofiled;
} LtsProfileHealth;

/* Blocks, but runs nothing of the workspace's. `path` is what llvm-profdata merged. The link's
 * bitcode has to be in the cache: otherwise LTS_ERROR_NOT_FOUND. */
LtsProfileHealth *lts_profile_check(const char *path, const LtsThinLink *link,
                                    GCancellable *cancellable, GError **error);
void lts_profile_health_free(LtsProfileHealth *health);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsProfileHealth, lts_profile_health_free)
