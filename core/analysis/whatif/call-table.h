/* A run's inline decisions in little memory, so that every what-if can go through all of them. It
 * never changes, so threads can share it. */
#pragma once

#include "core/store/outcomes.h"

typedef struct {
  const char *caller_name;
  const char *callee_name;
  const char *file;
  guint32 line;
  LtsSymbolId caller; /* LTS_NONE if the optimizer made the function. */
  LtsSymbolId callee;
  gint32 cost; /* Without the bonus for a last call. 0 if it has none. */
  LtsThresholdOrigin origin;
  LtsInlineVerdict verdict;
} LtsTabledCall;

/* What the run shows of a function. */
typedef struct {
  guint32 bytes; /* Of its body in an object; 0 if none has it. */
  gint32 cost;   /* The highest at which a call of it was weighed, if `is_weighed`. */
  guint8 one_block;
  guint8 is_weighed;
  guint8 is_referred_to; /* Its address is taken, so its body stays. */
  guint32 n_refusals;    /* In any module, but for those that a caller takes with it. */
} LtsTabledFunction;

typedef struct {
  GArray *calls;  /* LtsTabledCall, in the inliner's order. Those without a body in bitcode are left
                     out. */
  GArray *bodies; /* LtsSymbolId: what its object has. */
} LtsTabledModule;

typedef struct {
  guint n_modules;
  LtsTabledModule *modules;
  LtsTabledFunction *functions; /* For each symbol. */
  double bytes_per_cost;        /* Of an inlined copy, by the functions that have both. */
  GStringChunk *text;
} LtsCallTable;

LtsCallTable *lts_call_table_load(LtsStore *store, const LtsRun *run, GCancellable *cancellable,
                                  GError **error);
void lts_call_table_free(LtsCallTable *table);

/* The decision, as far as the table has it. */
LtsInline lts_tabled_call_expand(const LtsTabledCall *call);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsCallTable, lts_call_table_free)
