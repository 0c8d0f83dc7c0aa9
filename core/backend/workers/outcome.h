/* What a backend decided and produced, besides its object. It is cached with the object, so a
 * reused backend has its decisions too. */
#pragma once

#include "core/backend/workers/thresholds.h"
#include "core/base/error.h"

/* The numbers of these two types are part of the workspace format. */
typedef enum {
  LTS_INLINE_DONE,          /* The cost was below the threshold. */
  LTS_INLINE_ALWAYS,        /* Inlined whatever the cost: see `reason`. */
  LTS_INLINE_TOO_COSTLY,    /* It was not. */
  LTS_INLINE_NEVER,         /* See `reason`. */
  LTS_INLINE_NO_DEFINITION, /* The callee's body is not in the module. */
  LTS_INLINE_DEFERRED,      /* It would make the caller too costly to inline elsewhere. */
  LTS_INLINE_FAILED,        /* Advised, but the inliner could not do it: see `reason`. */
  /* These are only for calls that the inliner did not consider. */
  LTS_INLINE_OTHER_TYPE, /* The call's type is not the function's: see `conflict`. */
  LTS_INLINE_INDIRECT,
  LTS_INLINE_UNSEEN, /* It came about too late, or goes through an alias. */
  LTS_N_VERDICTS,
} LtsInlineVerdict;

/* What the code generator was given. */
typedef enum {
  LTS_END_UNKNOWN,
  LTS_END_CALL_LEFT, /* The caller, with a direct call of the callee: this one or another. */
  LTS_END_NO_CALL,   /* The caller, without one. */
  LTS_END_NO_CALLER, /* It was inlined wherever it is used, or was only a copy. */
} LtsCallEnd;

/* What a threshold was made of. None of it depends on the knobs that the decision stands under. */
typedef struct {
  LtsCallClass call; /* If it is unknown, only `last_call` counts. */
  LtsBonuses bonuses;
  gint32 last_call; /* Taken off the cost of a local function's last call. */
  gint32 turn;      /* The lowest base at which the call is inlined. */
  guint32 nested;   /* A bit for each class whose nested base the cost may depend on. */
} LtsThresholdOrigin;

/* An attribute, and its value on each side: "true" if it has none, and "" where it is absent. */
typedef struct {
  const char *attribute;
  const char *in_caller;
  const char *in_callee;
} LtsConflict;

#define LTS_NO_CONFLICT ((LtsConflict){"", "", ""})
#define LTS_CONFLICT_FEATURES "target-features" /* Each side has those that the other lacks. */
#define LTS_CONFLICT_TYPE "type"                /* Of the call, and of the function. */

/* The reasons of an LtsCallRuling. */
#define LTS_REASON_FORCED "call forced by a what-if"
#define LTS_REASON_FORBIDDEN "call forbidden by a what-if"

/* A link of a chain: `function` was inlined at this place. */
typedef struct {
  const char *function;
  const char *file; /* Empty without debug info. */
  guint32 line;
  guint32 column;
  guint32 outer; /* The frame of the function that has that place; 0 for the caller itself. */
} LtsFrame;

/* One decision of the inliner. A call that it looks at twice has two. */
typedef struct {
  guint64 caller_guid; /* In the index, unless the optimizer made the function. */
  guint64 callee_guid;
  const char *caller; /* Names are without `.llvm.N`. */
  const char *callee; /* Empty for an indirect call. */
  const char *reason; /* LLVM's words; empty if it gave none. */
  const char *file;   /* Empty without debug info. */
  guint32 line;
  guint32 column;
  gint32 cost;      /* These count only if `has_cost`. */
  gint32 threshold; /* Where the origin is known, lts_inline_settle() sets it. */
  gboolean has_cost;
  LtsInlineVerdict verdict;
  gboolean is_partial; /* LLVM stopped counting at the threshold, and nobody went on. */
  LtsThresholdOrigin origin;
  guint32 ordinal;      /* From 1, among the advisor's decisions about this caller and callee. */
  guint32 through;      /* The frame of the function whose source has the call, or 0. */
  gboolean knows_chain; /* Otherwise it may have come through more functions than that. */
  LtsCallEnd end;
  LtsConflict conflict;
  const char *site; /* As call-rules.h has it. Empty unless the settings have `calls`. */
} LtsInline;

/* A function or variable in the object. */
typedef struct {
  guint64 guid;
  const char *name;
  guint64 bytes;
  gboolean is_function;
} LtsEmitted;

typedef struct {
  GArray *inlines;   /* LtsInline, in the inliner's order. */
  GArray *unweighed; /* LtsInline: the calls that are left, and that no refusal accounts for. */
  GArray *frames;    /* LtsFrame. They are numbered from 1. */
  GArray *emitted;   /* LtsEmitted */
  LtsStanding standing;
  GBytes *code; /* A packed LtsCodeFacts. NULL without an object, and from the store. */
  guint64 text_bytes;
  guint64 data_bytes;
  guint64 bss_bytes;
  GStringChunk *text; /* Holds the strings above, unless the outcome was unpacked. */
} LtsOutcome;

LtsOutcome *lts_outcome_new(void);
void lts_outcome_free(LtsOutcome *outcome);

GBytes *lts_outcome_pack(const LtsOutcome *outcome);
/* `thresholds` are those of the run that it is part of. */
LtsOutcome *lts_outcome_unpack(GBytes *packed, const LtsThresholds *thresholds, GError **error);

static inline gboolean lts_inline_is_done(const LtsInline *decision) {
  return decision->verdict <= LTS_INLINE_ALWAYS;
}

/* One outcome serves all the thresholds that it stands under. This gives a decision its own. */
void lts_inline_settle(LtsInline *decision, const LtsThresholds *thresholds);

/* For sets of LtsInline: by caller and callee, and by their place as well. */
gboolean lts_inline_has_same_pair(gconstpointer first, gconstpointer second);
guint lts_inline_hash_pair(gconstpointer decision);
gboolean lts_inline_has_same_site(gconstpointer first, gconstpointer second);
guint lts_inline_hash_site(gconstpointer decision);

/* The word that the workspace's views and JSON use. To show it, pass it through _(). */
const char *lts_inline_verdict_get_name(LtsInlineVerdict verdict);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsOutcome, lts_outcome_free)
