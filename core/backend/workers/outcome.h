/* What a backend decided and produced, besides its object. It is cached with the object, so a
 * reused backend has its decisions too. */
#pragma once

#include "core/base/error.h"

typedef enum {
  LTS_INLINE_DONE,          /* The cost was below the threshold. */
  LTS_INLINE_ALWAYS,        /* Inlined whatever the cost: see `reason`. */
  LTS_INLINE_TOO_COSTLY,    /* LLVM stops counting at the threshold, so the cost is partial. */
  LTS_INLINE_NEVER,         /* See `reason`. */
  LTS_INLINE_NO_DEFINITION, /* The callee's body is not in the module. */
  LTS_INLINE_DEFERRED,      /* It would make the caller too costly to inline elsewhere. */
  LTS_INLINE_FAILED,        /* Advised, but the inliner could not do it: see `reason`. */
} LtsInlineVerdict;

/* One decision of the inliner. A call that it looks at twice has two. */
typedef struct {
  guint64 caller_guid; /* In the index, unless the optimizer made the function. */
  guint64 callee_guid;
  const char *caller; /* Names are without `.llvm.N`. */
  const char *callee;
  const char *reason; /* LLVM's words; empty if it gave none. */
  const char *file;   /* Empty without debug info. */
  guint32 line;
  guint32 column;
  gint32 cost; /* These two count only if `has_cost`. */
  gint32 threshold;
  gboolean has_cost;
  LtsInlineVerdict verdict;
} LtsInline;

/* A function or variable in the object. */
typedef struct {
  guint64 guid;
  const char *name;
  guint64 bytes;
  gboolean is_function;
} LtsEmitted;

typedef struct {
  GArray *inlines; /* LtsInline, in the inliner's order. */
  GArray *emitted; /* LtsEmitted */
  guint64 text_bytes;
  guint64 data_bytes;
  guint64 bss_bytes;
  GStringChunk *text; /* Holds the strings above, unless the outcome was unpacked. */
} LtsOutcome;

LtsOutcome *lts_outcome_new(void);
void lts_outcome_free(LtsOutcome *outcome);

GBytes *lts_outcome_pack(const LtsOutcome *outcome);
LtsOutcome *lts_outcome_unpack(GBytes *packed, GError **error);

static inline gboolean lts_inline_is_done(const LtsInline *decision) {
  return decision->verdict <= LTS_INLINE_ALWAYS;
}

/* The word that the workspace's views and JSON use. To show it, pass it through _(). */
const char *lts_inline_verdict_get_name(LtsInlineVerdict verdict);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsOutcome, lts_outcome_free)
