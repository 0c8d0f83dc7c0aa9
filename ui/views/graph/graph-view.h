/* The state of the graph's view, for the files of this folder. view.c calls on the other two, and
 * those on drawing.c. */
#pragma once

#include "ui/views/graph/canvas.h"
#include "ui/views/view.h"
#include "ui/widgets/table/table-view.h"

/* In the order of the drop-down. */
typedef enum {
  LTS_SHOW_CALLS,
  LTS_SHOW_CALLERS,
  LTS_SHOW_CALLEES,
  LTS_SHOW_PATHS,
  LTS_SHOW_MODULE,
  LTS_SHOW_MAP,
} LtsShowing;

typedef struct {
  LtsView view;
  LtsGraphCanvas *canvas;
  GtkWidget *map; /* These three are made when they are first needed. */
  GtkWidget *menu;
  LtsTableView *list;
  LtsSelection focus;
  GArray *unfoldings;
  GArray *marks;
  LtsSymbolId picked;        /* In the list: a neighbour to draw, or the paths' other end. */
  guint64 ends[2];           /* The GUIDs of the latest paths' two ends, or 0. */
  LtsUnfolding listed;       /* Whose neighbours the list has. */
  LtsXy room;                /* That of the latest drawing. */
  gboolean enter_is_pending; /* The user was quicker than the list's filter. */
  gboolean is_quiet;         /* The controls are being set. */
  gboolean has_look;         /* One has been taken since the last refresh. */
} LtsGraphView;

/* drawing.c */
LtsShowing lts_graph_view_get_showing(LtsGraphView *self);
/* For a job, which keeps its arrays. */
LtsGraphRequest lts_graph_view_make_request(LtsGraphView *self, LtsJob *job);
/* NULL while the canvas still has a graph of another run. */
const LtsGraph *lts_graph_view_get_graph(LtsGraphView *self);
/* The node of the selection, or NULL. */
const LtsNode *lts_graph_view_get_selected(LtsGraphView *self);
/* With `steady`, the node that the user is at stays in its place. */
void lts_graph_view_redraw(LtsGraphView *self, gboolean steady);
/* Shows those changes that need no new layout. */
void lts_graph_view_touch_up(LtsGraphView *self, LtsChange changes);
/* A handler of the canvas's "resized". */
void lts_graph_view_fit(LtsGraphView *self);
void lts_graph_view_save(gpointer view, const char *const *paths);

/* list.c: the list under the graph. It has all neighbours of a node, or the ends of paths. */
void lts_graph_list_build(LtsGraphView *self);
void lts_graph_list_open(LtsGraphView *self, LtsUnfolding listed);
void lts_graph_list_update(LtsGraphView *self);
void lts_graph_list_close(LtsGraphView *self);

/* menu.c: the context menus, and their actions. */
void lts_graph_menu_build(LtsGraphView *self);
