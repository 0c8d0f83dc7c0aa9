/* Holds a run against the real lld: the same inputs and settings, linked from scratch by the
 * user's own command. Objects and programs have to be equal byte for byte. */
#pragma once

#include "core/store/run.h"

typedef struct {
  guint n_objects;
  guint n_equal;
  const char *module;       /* The first whose object differs, or NULL. Borrowed from the run. */
  char *object_difference;  /* How it differs. */
  char *program_difference; /* NULL if the programs are equal. */
  char *linker_version;     /* What the lld that was run says of itself. */
  LtsUsage linker;          /* What lld used. */
} LtsVerification;

/* `jobs` may be 0. A difference is a result, not an error. */
LtsVerification *lts_verify_run(const LtsRun *run, const LtsConsent *consent, guint jobs,
                                GCancellable *cancellable, GError **error);
void lts_verification_free(LtsVerification *verification);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsVerification, lts_verification_free)
