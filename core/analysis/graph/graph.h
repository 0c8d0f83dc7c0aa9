/* A graph to look at: a small part of a run's calls or imports, with the fate of each edge.
 *
 * neighbourhood.c or paths.c chooses the part; core/report/graph gives it labels and coordinates.
 * The time that a layout takes grows steeply with the edges, so a graph is capped, and what is left
 * out is folded into nodes that say how much.
 */
#pragma once

#include "core/analysis/graph/box.h"
#include "core/analysis/graph/scene.h"

#define LTS_GRAPH_MOST_NODES 160
#define LTS_GRAPH_MOST_ARCS 280
/* Labels are set in a fixed-width font of this size, in the layout's units. */
#define LTS_GRAPH_EM 12.0

typedef enum {
  LTS_FATE_INLINED,
  LTS_FATE_IMPORTED, /* The callee's body was there, and the call stayed. */
  LTS_FATE_REFUSED,
  LTS_FATE_KEPT,     /* A call that stayed, inside one backend. */
  LTS_FATE_SEPARATE, /* A call into another backend, whose import was never considered. */
  LTS_FATE_EXTERNAL, /* No bitcode defines the callee. */
  LTS_FATE_REFERENCE,
  LTS_FATE_VIRTUAL, /* A virtual call that may reach the callee. */
  LTS_FATE_FOLDED,  /* It stands for the edges that are left out. */
} LtsFate;

typedef enum {
  LTS_NODE_SYMBOL,
  LTS_NODE_MODULE,
  LTS_NODE_FOLD,
} LtsNodeKind;

typedef enum {
  LTS_TOWARDS_CALLERS,
  LTS_TOWARDS_CALLEES,
} LtsDirection;

typedef enum {
  LTS_RANK_BY_REACH, /* Hot calls, and then those that cross modules. */
  LTS_RANK_BY_BYTES,
  LTS_RANK_BY_HOTNESS,
} LtsRanking;

typedef enum {
  LTS_GRAPH_CLUSTERS,
  LTS_GRAPH_TWO_LINES, /* In these two, each node names its module. */
  LTS_GRAPH_ONE_LINE,
} LtsGraphStyle;

/* From one node of a column to the next. */
static inline double lts_graph_get_pitch(LtsGraphStyle style) {
  return (style == LTS_GRAPH_ONE_LINE ? 2.5 : 3.5) * LTS_GRAPH_EM;
}

typedef struct {
  LtsNodeKind kind;
  LtsSymbolId symbol; /* These are LTS_NONE where they do not apply. */
  LtsDefId def;
  LtsModuleId module;
  guint32 cluster;
  guint32 anchor; /* The node whose neighbours a fold stands for, in `direction`. */
  LtsDirection direction;
  gint64 count;      /* Its instructions, or the neighbours that a fold stands for. */
  guint64 bytes;     /* In its backend's object. */
  int column;        /* Nodes of one column other than 0 are equally wide. */
  const char *label; /* Both come with the layout, and are valid UTF-8. */
  const char *detail;
  gboolean is_focus;
  gboolean is_dead;
  gboolean is_stale; /* For the caller to set, from a profile's health. */
  LtsBox box;
} LtsNode;

typedef struct {
  guint32 from;
  guint32 to;
  LtsFate fate;
  LtsHotness hotness;
  int side;    /* Where it brought a new node into the graph, which is at its outer end; else 0. */
  guint count; /* Between modules, the functions imported; of a call, the inliner's decisions. */
  /* The inlining that came closest to failing or, if there was none, the refusal that came closest
   * to succeeding. It counts if `count` does, and has no text. */
  LtsInline closest;
  guint n_inlined;
  gboolean is_mixed;     /* Some of its calls were inlined, and some stayed. */
  guint64 inlined_bytes; /* Of the callee, in the caller. 0 where that was not recorded. */
  gboolean is_estimate;  /* Those bytes are scaled: see LTS_TREES_SCALED. */
  gboolean is_devirtualized;
  GArray *curve; /* LtsXy: a start, then three for each cubic piece. */
  LtsXy tip;     /* Of the arrowhead, past the curve's end. */
} LtsArc;

typedef struct {
  const char *label;
  LtsModuleId module;
  gboolean is_partition; /* That which the module leads. */
  int side;              /* As the graph's was when it was made. */
  LtsBox box;            /* Empty if the layout had to do without clusters. */
  LtsBox caption;        /* Where the label goes. */
} LtsCluster;

typedef struct {
  LtsScene *scene;
  GArray *nodes;       /* LtsNode */
  GArray *arcs;        /* LtsArc */
  GArray *clusters;    /* LtsCluster */
  GStringChunk *texts; /* Holds the labels. */
  /* Where new nodes go: -1 among the callers, 0 at the focus, 1 among the callees. A module has a
   * cluster on each side, so that calls run from left to right. */
  int side;
  guint n_left_out;      /* Arcs that are neither there nor folded. */
  guint32 shortest_path; /* In a graph of paths, its calls; LTS_NONE if there is none. */
  LtsGraphStyle style;
  LtsRanking ranking;
  LtsBox bounds;
} LtsGraph;

/* Shows more of one node's neighbours. Each repeat in a request shows more still. */
typedef struct {
  guint32 id; /* The node's symbol or module. */
  LtsDirection direction;
} LtsUnfolding;

typedef enum {
  LTS_BOTH_SIDES,
  LTS_CALLERS_ALONE,
  LTS_CALLEES_ALONE,
} LtsSides;

typedef struct {
  LtsSymbolId focus;   /* LTS_NONE for the graph of modules. */
  LtsSymbolId partner; /* A caller of the focus that is never folded away, or LTS_NONE. */
  LtsModuleId module;  /* The focus of the graph of modules; LTS_NONE for the busiest. */
  guint depth;
  gboolean with_references;
  const GArray *unfoldings; /* LtsUnfolding. Optional. */
  const GArray *marks;      /* The LtsSymbolId of what is drawn however far away it is. Optional. */
  LtsSides sides;
  LtsRanking ranking;
  LtsXy room; /* The size that it should fill, in the layout's units. Optional. */
} LtsGraphRequest;

/* A variable has no calls to show. */
static inline gboolean lts_graph_follows_references(const LtsScene *scene,
                                                    const LtsGraphRequest *request) {
  return request->with_references ||
         scene->index->symbols[request->focus].kind == LTS_KIND_VARIABLE;
}

/* Symbols are clustered by module, and modules by partition if the run has partitions. */
LtsGraph *lts_graph_new_neighbourhood(LtsScene *scene, LtsStore *store,
                                      const LtsGraphRequest *request, GError **error);
void lts_graph_free(LtsGraph *graph);

static inline LtsNode *lts_graph_get_node(const LtsGraph *graph, guint i) {
  return &g_array_index(graph->nodes, LtsNode, i);
}

static inline LtsArc *lts_graph_get_arc(const LtsGraph *graph, guint i) {
  return &g_array_index(graph->arcs, LtsArc, i);
}

/* The node's symbol or module. */
static inline guint32 lts_node_get_id(const LtsNode *node) {
  return node->kind == LTS_NODE_MODULE ? node->module : node->symbol;
}

/* Whether one more neighbour fits, with room left for the folds. */
gboolean lts_graph_has_room(const LtsGraph *graph);
/* These return a position, or LTS_NONE. The last three need a layout. */
guint32 lts_graph_find_node(const LtsGraph *graph, guint32 id);
guint32 lts_graph_find_arc(const LtsGraph *graph, guint32 from, guint32 to);
guint32 lts_graph_find_node_at(const LtsGraph *graph, LtsXy point);
/* The nearest arc that passes within `reach`. */
guint32 lts_graph_find_arc_at(const LtsGraph *graph, LtsXy point, double reach);
/* The next node from `from` in the direction of a unit vector; `from` itself at the rim. */
guint32 lts_graph_find_node_towards(const LtsGraph *graph, guint32 from, LtsXy towards);

/* The arc's fate if the run were built with the thin link and the settings of `link`. A change of
 * import is exact; a change of inlining is a prediction. */
LtsFate lts_graph_judge(const LtsGraph *graph, const LtsArc *arc, const LtsThinLink *link);
/* The module that a function was imported or refused from; LTS_NONE for any other entry. */
LtsModuleId lts_import_get_source(const LtsImport *import, const LtsIndex *index);
/* How many functions `importer` imports from `source`. */
guint lts_thin_link_count_imports_from(const LtsThinLink *link, LtsModuleId importer,
                                       LtsModuleId source);
/* The LtsModuleId of each module whose imports that looks at. */
GArray *lts_graph_list_importers(const LtsGraph *graph);
/* How often a benchmark made the call, or perf saw it. */
guint64 lts_graph_count_calls(const LtsGraph *graph, const LtsArc *arc);
/* How thick to draw it. */
double lts_graph_weigh_arc(const LtsGraph *graph, const LtsArc *arc);

/* For putting a graph together. These two return a position, and add nothing that is there. */
guint32 lts_graph_add_node(LtsGraph *graph, LtsNodeKind kind, guint32 id);
guint32 lts_graph_add_arc(LtsGraph *graph, LtsArc arc);
LtsGraph *lts_graph_new(LtsScene *scene);
/* What the thin link alone makes of a call: any fate but inlined. */
LtsFate lts_scene_judge_import(const LtsScene *scene, LtsModuleId module, LtsSymbolId callee,
                               const LtsThinLink *link);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsGraph, lts_graph_free)
