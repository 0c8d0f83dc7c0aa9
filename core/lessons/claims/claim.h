/* A claim: what a lesson says of a run, as `[not] VERB OPERAND…`. See docs/lesson-files.md. */
#pragma once

#include "core/settings/knobs.h"

typedef enum {
  LTS_VERB_IMPORTED,
  LTS_VERB_INLINED,
  LTS_VERB_EMITTED,
  LTS_VERB_LIVE,
  LTS_VERB_INTERNALIZED,
  LTS_VERB_HOT,
  LTS_VERB_IR,
  LTS_VERB_ASSEMBLY,
  LTS_VERB_SIZE,
  LTS_VERB_THRESHOLD,
  LTS_VERB_COST,
  LTS_VERB_BYTES,
  /* From here on they need a run that was built, so `smallest` cannot try them. */
  LTS_VERB_COPIES,
  LTS_VERB_COPY_BYTES,
  LTS_VERB_STALE,
  LTS_VERB_REBUILT,
  LTS_VERB_SMALLEST,
  /* These run the program. */
  LTS_VERB_PRINTS,
  LTS_VERB_CULPRIT,
} LtsVerb;

/* Operands that the verb lacks are NULL. */
typedef struct LtsClaim {
  LtsVerb verb;
  gboolean is_denied;
  char *symbol;
  char *caller;
  char *module;
  char *text;
  char *number; /* Digits, perhaps after `<` or `>`. */
  LtsKnob knob;
  struct LtsClaim *inner; /* Of `smallest`. */
  char **blank;           /* The operand that is `?`, or NULL. */
} LtsClaim;

LtsClaim *lts_claim_parse(const char *text, GError **error);
void lts_claim_free(LtsClaim *claim);
/* Puts an answer, as people type one, in place of any `?`. LTS_ERROR_USAGE if it cannot be one. */
gboolean lts_claim_fill(LtsClaim *claim, const char *answer, GError **error);
/* Whether `value` is as the claim's number says. */
gboolean lts_claim_admits(const LtsClaim *claim, gint64 value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsClaim, lts_claim_free)
