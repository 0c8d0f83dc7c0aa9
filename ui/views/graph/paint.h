/* How a graph looks: each fate has a colour, a line and an arrowhead of its own, so that none is
 * told from another by colour alone. */
#pragma once

#include "core/analysis/graph/graph.h"
#include "ui/widgets/paint.h"

typedef struct {
  LtsFate fate;
  gboolean changed; /* The knobs give it another fate than the run did. */
  gboolean faded;
  gboolean emphasised;
} LtsArcLook;

typedef struct {
  gboolean selected;
  gboolean hovered;
} LtsNodeLook;

void lts_paint_cluster(const LtsPainter *painter, const LtsCluster *cluster);
void lts_paint_arc(const LtsPainter *painter, const LtsArc *arc, double weight, LtsArcLook look);
void lts_paint_node(const LtsPainter *painter, const LtsNode *node, LtsNodeLook look);

/* Fills two flow boxes with those looks, for a graph of symbols and for one of modules. */
void lts_graph_legends_fill(GtkWidget *calls, GtkWidget *modules);
