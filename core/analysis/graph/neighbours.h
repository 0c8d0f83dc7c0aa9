/* All callers or callees of one symbol, or all that one module exchanges imports with, by rank. */
#pragma once

#include "core/analysis/graph/graph.h"

typedef struct {
  guint32 id; /* A symbol or a module, */
  guint32 of; /* and the one that it is next to. */
  LtsArc arc; /* Without its ends. */
  guint64 bytes;
  guint64 calls;  /* As a benchmark counted them, or perf saw them. */
  guint64 weight; /* What is ranked by, */
  guint interest; /* and what settles ties. */
} LtsNeighbour;

/* These return arrays of LtsNeighbour, with each neighbour once. A direct call's fate is still
 * LTS_FATE_KEPT here, and nothing has bytes. */
GArray *lts_neighbours_find(LtsScene *scene, LtsSymbolId symbol, LtsDirection direction,
                            gboolean with_references);
GArray *lts_neighbours_find_modules(const LtsThinLink *link, LtsModuleId module,
                                    LtsDirection direction);
/* Those of lts_neighbours_find(), in the request's ranking, and its marks and partner first. */
GArray *lts_neighbours_rank(LtsScene *scene, LtsStore *store, const LtsGraphRequest *request,
                            LtsSymbolId symbol, LtsDirection direction, GError **error);
/* The same with their bytes, and with the fate of each call. */
GArray *lts_neighbours_list(LtsScene *scene, LtsStore *store, const LtsGraphRequest *request,
                            LtsSymbolId symbol, LtsDirection direction, GError **error);

int lts_neighbours_compare(gconstpointer a, gconstpointer b);
