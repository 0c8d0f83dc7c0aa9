/* What became of calls in a run, and what they cost.
 *
 * A call is judged in the backend that compiles its caller's own copy; `why` tells how it fared in
 * the backends that import the caller. */
#pragma once

#include "core/analysis/graph/graph.h"

typedef struct {
  LtsSymbolId caller;
  LtsSymbolId callee;
} LtsCallEnds;

typedef struct {
  const LtsScene *scene;
  LtsStore *store;
  GHashTable *decisions; /* The LtsDecisions that it has read, by callee and backend. */
} LtsCallReader;

LtsCallReader lts_call_reader_begin(const LtsScene *scene, LtsStore *store);
void lts_call_reader_clear(LtsCallReader *reader);

/* Gives an arc whose fate is LTS_FATE_KEPT its true one, and the inliner's decisions. */
gboolean lts_call_reader_settle(LtsCallReader *reader, LtsCallEnds ends, LtsArc *arc,
                                GError **error);
/* Gives it its `inlined_bytes`. */
gboolean lts_call_reader_measure_call(LtsCallReader *reader, LtsCallEnds ends, LtsArc *arc,
                                      GError **error);
gboolean lts_call_reader_measure_symbol(LtsCallReader *reader, LtsSymbolId symbol, guint64 *bytes,
                                        GError **error);

/* All of that for a graph of symbols. */
gboolean lts_graph_settle(LtsGraph *graph, LtsStore *store, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsCallReader, lts_call_reader_clear)
