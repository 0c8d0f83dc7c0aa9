/* Where a run's bytes are, and what inlining cost: for the whole program, or for one symbol. */
#pragma once

#include "core/analysis/sizes/effects.h"
#include "core/analysis/sizes/trees.h"

/* A symbol's bytes in the program. */
typedef struct {
  guint64 bytes[LTS_N_BYTE_KINDS];
  LtsLinkFate fate;
  guint64 removed_bytes; /* If it was dropped or folded. */
  const char *twin;      /* What it was folded into, or NULL. */
} LtsFootprint;

/* The copies of one function within those that are in the program. */
typedef struct {
  guint64 guid;
  const char *name;
  guint64 copies; /* These four are of what the link inlined. */
  guint64 bytes;  /* With what was inlined into the copies. */
  guint64 own_bytes;
  guint n_functions;
  guint64 early_copies; /* These two are of what the compiler had inlined before. */
  guint64 early_bytes;
  guint n_importers;
  LtsFootprint body;
  gconstpointer last_function; /* Private. */
} LtsCalleeCost;

/* Its copies' bytes, less one copy if they took the place of its own body: that one had to be. */
static inline guint64 lts_callee_cost_get_net(const LtsCalleeCost *cost) {
  gboolean has_body = cost->body.bytes[LTS_BYTES_FUNCTION] > 0 || cost->body.fate == LTS_FOLDED;
  return cost->bytes - (has_body ? 0 : cost->bytes / MAX(cost->copies, 1));
}

/* The copies of the symbol in one function. */
typedef struct {
  guint64 guid;
  const char *name;
  guint64 copies;
  guint64 bytes;
} LtsHost;

typedef struct {
  gboolean has_rows; /* Else the run is of format 1, which knew only the backends' objects. */
  guint methods;     /* A bit for each LtsTreeMethod that its trees were made by. */
  GArray *effects;   /* LtsEffect */
  /* For the whole program, the sum of all rows. */
  LtsFootprint footprint;

  /* For the whole program. */
  guint64 named_bytes; /* Those that have a symbol. */
  guint64 dropped_bytes;
  guint64 folded_bytes;
  GPtrArray *callees; /* LtsCalleeCost, the highest net cost first. */

  /* For one symbol. */
  LtsCalleeCost copies;
  guint n_callers; /* These two are as before the link. */
  guint n_callees;
  GArray *hosts;        /* LtsHost, the largest first. */
  GArray *tree;         /* LtsInlineNode: what went into it. Empty if nothing did. */
  GPtrArray *folded;    /* The names of what was folded into it. */
  LtsFunctionCode code; /* Its `name` is NULL if it has neither a frame nor a loop. */
  GArray *loops;        /* LtsLoop */

  GPtrArray *kept; /* These two hold the names. */
  GStringChunk *text;
} LtsInlinedCode;

/* `symbol` need not be in the index, and is NULL for the whole program. */
LtsInlinedCode *lts_inlined_code_load(LtsStore *store, const LtsRun *run, const LtsSymbol *symbol,
                                      LtsEffort effort, GCancellable *cancellable, GError **error);
void lts_inlined_code_free(LtsInlinedCode *code);

static inline gboolean lts_inlined_code_is_estimate(const LtsInlinedCode *code) {
  return code->methods >= 1U << LTS_TREES_SCALED;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsInlinedCode, lts_inlined_code_free)
