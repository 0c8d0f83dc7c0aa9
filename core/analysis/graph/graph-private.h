/* For the files that put a graph together. */
#pragma once

#include "core/analysis/graph/graph.h"

LtsGraph *lts_graph_new(LtsScene *scene);

/* Each returns the node's position. A symbol or module that is already there is not added. */
guint32 lts_graph_add_symbol(LtsGraph *graph, LtsSymbolId symbol);
guint32 lts_graph_add_module(LtsGraph *graph, LtsModuleId module);
/* The pointer is valid until the next arc is added. */
LtsArc *lts_graph_add_arc(LtsGraph *graph, guint32 from, guint32 to, LtsFate fate);
void lts_graph_add_fold(LtsGraph *graph, guint32 anchor, LtsDirection direction, guint count);

typedef struct {
  guint32 id;     /* A symbol or a module. */
  guint interest; /* The most interesting are shown, and the rest folded. */
  LtsFate fate;
  LtsHotness hotness;
  guint count;
} LtsNeighbour;

typedef struct {
  guint32 (*add_node)(LtsGraph *graph, guint32 id);
  /* Appends LtsNeighbour elements. Of those with one id, the most interesting counts. */
  void (*list_neighbours)(const LtsGraph *graph, const LtsGraphRequest *request, guint32 id,
                          LtsDirection direction, GArray *neighbours);
} LtsGraphKind;

/* Adds `focus` and what lies within the request's depth of it. */
void lts_graph_grow(LtsGraph *graph, const LtsGraphKind *kind, const LtsGraphRequest *request,
                    guint32 focus);

/* Who imports from whom. */
LtsGraph *lts_graph_new_modules(LtsScene *scene, const LtsGraphRequest *request);

/* What the thin link alone makes of a call: any fate but inlined. */
LtsFate lts_thin_link_judge_call(const LtsThinLink *link, const LtsRun *run, LtsModuleId module,
                                 LtsSymbolId callee);
