/* How one backend of a run went. */
#pragma once

#include "core/backend/reuse/reason.h"
#include "core/backend/workers/requests.h"
#include "core/base/hash.h"
#include "core/base/usage.h"

/* A run has one for each module, in the index's order. In the full and partitioned modes a group
 * of modules is compiled as one: its first module has the group's work, and the others name it as
 * their `leader` and have an empty object and outcome. */
typedef struct {
  guint32 leader;           /* The module whose backend compiled this one; in a thin run, itself. */
  gboolean reused;          /* Nothing was compiled, so `steps` and `worker` are zero. */
  gboolean codegen_skipped; /* Earlier builds had the code of all its functions. */
  LtsStepCounts counts;
  LtsReason *reason;    /* Why it was rebuilt, or reused. */
  LtsHash object;       /* Files in the cache. */
  LtsHash outcome;      /* For lts_outcome_unpack(). Equal hashes can share rows. */
  LtsHash dwarf;        /* The .dwo of -gsplit-dwarf; zero if there is none. */
  LtsStanding standing; /* The outcome's. Only a run that was read back has it. */
  guint worker;
  LtsUsage steps[LTS_N_STEPS];
} LtsBackendResult;

static inline double lts_backend_get_wall_seconds(const LtsBackendResult *backend) {
  double seconds = 0;
  for (int step = 0; step < LTS_N_STEPS; step++)
    seconds += backend->steps[step].wall_seconds;
  return seconds;
}

static inline void lts_backend_results_free(LtsBackendResult *results, guint count) {
  for (guint i = 0; results && i < count; i++)
    g_clear_pointer(&results[i].reason, g_variant_unref);
  g_free(results);
}
