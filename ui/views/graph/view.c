/* The neighbourhood of the selection. A click selects and leaves the picture as it is; a selection
 * that is made elsewhere, a double click and Enter move the focus. */
#include "core/base/format.h"
#include "core/base/output.h"
#include "core/engine/forecast.h"
#include "core/export/export.h"
#include "core/report/graph/layout.h"
#include "ui/views/graph/canvas.h"
#include "ui/views/views.h"
#include "ui/widgets/dialogs.h"

typedef enum {
  SHOW_CALLS,
  SHOW_MODULE,
  SHOW_ALL_MODULES,
} Showing;

typedef struct {
  LtsView view;
  LtsGraphCanvas *canvas;
  GArray *unfoldings;
  LtsSelection focus;
} GraphView;

typedef struct {
  LtsGraphRequest request;
  gboolean steady;
  char *path; /* To save it under. */
} Drawing;

static gpointer draw(LtsJob *job, GError **error) {
  const Drawing *drawing = job->input;
  g_autoptr(LtsGraph) graph =
      lts_graph_new_neighbourhood(job->scene, job->store, &drawing->request, error);
  return graph && lts_graph_lay_out(graph, job->cancellable, error) ? g_steal_pointer(&graph)
                                                                    : NULL;
}

static gpointer write_picture(LtsJob *job, GError **error) {
  const Drawing *drawing = job->input;
  g_autoptr(LtsGraph) graph =
      lts_graph_new_neighbourhood(job->scene, job->store, &drawing->request, error);
  g_autoptr(GBytes) picture =
      graph ? lts_graph_render(graph, drawing->path, job->cancellable, error) : NULL;
  g_auto(GStrv) inputs = lts_export_dup_input_paths(job->store, job->scene->run);
  return picture && lts_output_save(drawing->path, picture, 0666, inputs, error) ? drawing->path
                                                                                 : NULL;
}

static LtsJob *new_job(GraphView *self, const LtsJobKind *kind, gboolean steady, const char *path) {
  Drawing *drawing = g_new(Drawing, 1);
  LtsJob *job = lts_view_new_job(self, kind, drawing);
  Showing showing = lts_view_get_choice(self, "showing");
  LtsSelection focus = self->focus;
  if (focus.module == LTS_NONE && focus.symbol != LTS_NONE)
    focus.module = lts_scene_get_module(job->scene, focus.symbol);
  LtsGraphRequest request = {
      .focus = showing == SHOW_CALLS ? focus.symbol : LTS_NONE,
      .partner = focus.caller,
      .module = showing == SHOW_ALL_MODULES ? LTS_NONE : focus.module,
      .depth = lts_view_get_choice(self, "depth") + 1,
      .with_references = gtk_toggle_button_get_active(lts_view_get(self, "references")),
      .unfoldings = lts_job_keep(job, g_array_copy(self->unfoldings), g_array_unref)};
  *drawing = (Drawing){request, steady, lts_job_keep(job, g_strdup(path), g_free)};
  return job;
}

/* NULL while the canvas still has a graph of another run. */
static const LtsGraph *get_graph(GraphView *self) {
  const LtsGraph *graph = lts_graph_canvas_get_graph(self->canvas);
  return graph && graph->scene == lts_view_get_scene(self) ? graph : NULL;
}

static gboolean is_of_modules(const LtsGraph *graph) {
  return lts_graph_get_node(graph, 0)->kind == LTS_NODE_MODULE;
}

static guint32 find_selected_node(GraphView *self, const LtsGraph *graph) {
  LtsSession *session = self->view.session;
  return lts_graph_find_node(graph, is_of_modules(graph)
                                        ? lts_session_get_module(session)
                                        : lts_session_get_selection(session).symbol);
}

static void show_selection(GraphView *self, const LtsGraph *graph) {
  LtsSymbolId caller = lts_session_get_selection(self->view.session).caller;
  guint32 node = find_selected_node(self, graph);
  guint32 from = is_of_modules(graph) ? LTS_NONE : lts_graph_find_node(graph, caller);
  lts_graph_canvas_select(self->canvas, node, lts_graph_find_arc(graph, from, node));
}

static void show_staleness(GraphView *self, const LtsGraph *graph) {
  for (guint i = 0; i < graph->nodes->len; i++) {
    LtsNode *node = lts_graph_get_node(graph, i);
    node->is_stale = lts_session_is_stale(self->view.session, node->symbol);
  }
  gtk_widget_queue_draw(GTK_WIDGET(self->canvas));
}

/* Thresholds show at once. Any other knob has to wait for the whole thin link. */
static void recolour(GraphView *self, const LtsGraph *graph) {
  LtsSession *session = self->view.session;
  const LtsSettings *settings = session->settings;
  g_autoptr(GArray) modules = lts_graph_list_importers(graph);
  g_autoptr(LtsPartialLink) link = lts_session_is_tweaked(session)
                                       ? lts_forecast_imports(graph->scene->run, settings, modules)
                                       : NULL;
  lts_graph_canvas_judge(self->canvas, link ? link : lts_session_get_link(session));
}

static void show_drawing(gpointer view, LtsJob *job) {
  GraphView *self = view;
  LtsGraph *graph = g_steal_pointer(&job->result);
  lts_graph_canvas_set_graph(self->canvas, graph, ((const Drawing *)job->input)->steady);
  recolour(self, graph);
  show_selection(self, graph);
  show_staleness(self, graph);
  gtk_widget_set_visible(lts_view_get(self, "call_legend"), !is_of_modules(graph));
  if (graph->n_left_out)
    lts_label_printf(lts_view_get(self, "note"), _("The %u pairs with the most imports, of %s"),
                     graph->arcs->len, lts_format_count(graph->arcs->len + graph->n_left_out).text);
  else
    lts_label_set(lts_view_get(self, "note"), NULL);
}

static void redraw(GraphView *self, gboolean steady) {
  static const LtsJobKind kind = {draw, show_drawing, LTS_JOB_READS,
                                  (GDestroyNotify)lts_graph_free};
  Showing showing = lts_view_get_choice(self, "showing");
  gtk_widget_set_sensitive(lts_view_get(self, "references"),
                           showing == SHOW_CALLS && self->focus.symbol != LTS_NONE);
  gtk_widget_set_sensitive(lts_view_get(self, "depth"), showing != SHOW_ALL_MODULES);
  lts_view_start(new_job(self, &kind, steady, NULL));
}

static void refocus(GraphView *self) {
  self->focus = lts_session_get_selection(self->view.session);
  g_array_set_size(self->unfoldings, 0);
  redraw(self, FALSE);
}

static void on_option(GraphView *self) {
  redraw(self, FALSE);
}

static void set_showing(GraphView *self, Showing showing) {
  g_signal_handlers_block_by_func(lts_view_get(self, "showing"), (gpointer)refocus, self);
  gtk_drop_down_set_selected(lts_view_get(self, "showing"), showing);
  g_signal_handlers_unblock_by_func(lts_view_get(self, "showing"), (gpointer)refocus, self);
  refocus(self);
}

static void refresh(gpointer view, LtsChange changes) {
  GraphView *self = view;
  LtsSession *session = self->view.session;
  const LtsGraph *graph = get_graph(self);
  if (changes & LTS_CHANGED_LOOK)
    return;
  if (changes & (LTS_CHANGED_RUN | LTS_CHANGED_SELECTION))
    set_showing(self,
                lts_session_get_selection(session).symbol != LTS_NONE ? SHOW_CALLS : SHOW_MODULE);
  else if (graph && changes & LTS_CHANGED_OWN_SELECTION)
    show_selection(self, graph);
  if (graph && changes & LTS_CHANGED_PROFILE)
    show_staleness(self, graph);
  if (graph && changes & (LTS_CHANGED_SETTINGS | LTS_CHANGED_WHAT_IF))
    recolour(self, graph);
}

static void take_look(gpointer view, const LtsLook *look) {
  gtk_toggle_button_set_active(lts_view_get(view, "references"),
                               !g_strcmp0(look->table, "references"));
  set_showing(view, !g_strcmp0(look->table, "modules")  ? SHOW_ALL_MODULES
                    : !g_strcmp0(look->table, "module") ? SHOW_MODULE
                                                        : SHOW_CALLS);
}

static void unfold(GraphView *self, const LtsNode *node, LtsDirection direction) {
  g_array_append_val(self->unfoldings, ((LtsUnfolding){lts_node_get_id(node), direction}));
}

static void choose_node(GraphView *self, const LtsGraph *graph, const LtsNode *node) {
  if (node->kind == LTS_NODE_FOLD) {
    unfold(self, lts_graph_get_node(graph, node->anchor), node->direction);
    redraw(self, TRUE);
  } else {
    lts_view_select(self, is_of_modules(graph) ? lts_selection_of_module(node->module)
                                               : lts_selection_of_symbol(node->symbol));
  }
}

static void choose_arc(GraphView *self, const LtsGraph *graph, const LtsArc *arc) {
  const LtsNode *from = lts_graph_get_node(graph, arc->from),
                *to = lts_graph_get_node(graph, arc->to);
  if (arc->fate != LTS_FATE_FOLDED)
    lts_view_select(self, (LtsSelection){to->symbol, from->symbol, from->module});
}

static void on_chosen(GraphView *self, guint item) {
  const LtsGraph *graph = get_graph(self);
  if (graph && item < graph->nodes->len)
    choose_node(self, graph, lts_graph_get_node(graph, item));
  else if (graph)
    choose_arc(self, graph, lts_graph_get_arc(graph, item - graph->nodes->len));
}

static void on_activated(GraphView *self, guint item) {
  const LtsGraph *graph = get_graph(self);
  on_chosen(self, item);
  if (graph && item < graph->nodes->len && lts_graph_get_node(graph, item)->kind != LTS_NODE_FOLD)
    set_showing(self, is_of_modules(graph) ? SHOW_MODULE : SHOW_CALLS);
}

static void expand(gpointer view, GVariant *parameter) {
  GraphView *self = view;
  const LtsGraph *graph = get_graph(self);
  guint32 node = graph ? find_selected_node(self, graph) : LTS_NONE;
  if (node == LTS_NONE)
    return;
  unfold(self, lts_graph_get_node(graph, node), LTS_TOWARDS_CALLERS);
  unfold(self, lts_graph_get_node(graph, node), LTS_TOWARDS_CALLEES);
  redraw(self, TRUE);
}

static void save_as(gpointer view, const char *const *paths) {
  static const LtsJobKind kind = {write_picture, lts_view_report_saving,
                                  LTS_JOB_READS | LTS_JOB_PERSISTS};
  lts_job_start(new_job(view, &kind, FALSE, paths[0]));
}

static void save(gpointer view, GVariant *parameter) {
  lts_choose_files(view, LTS_CHOOSE_NEW_FILE, _("Save as SVG, PNG or DOT"), "graph.svg", save_as);
}

static void build(gpointer view) {
  GraphView *self = view;
  self->unfoldings = g_array_new(FALSE, FALSE, sizeof(LtsUnfolding));
  g_object_set_data_full(view, "unfoldings", self->unfoldings, (GDestroyNotify)g_array_unref);
  self->canvas = lts_drawing_new(LTS_TYPE_GRAPH_CANVAS, _("Call graph"), self,
                                 G_CALLBACK(on_chosen), G_CALLBACK(on_activated));
  gtk_box_prepend(lts_view_get(self, "content"), GTK_WIDGET(self->canvas));
  lts_drawing_add_zoom(self->canvas, lts_view_get(self, "toolbar"));
  lts_graph_legends_fill(lts_view_get(self, "call_legend"), lts_view_get(self, "module_legend"));
  lts_view_connect(self, "showing", "notify::selected", G_CALLBACK(refocus));
  lts_view_connect(self, "depth", "notify::selected", G_CALLBACK(on_option));
  lts_view_connect(self, "references", "toggled", G_CALLBACK(on_option));
}

const LtsViewKind lts_graph_view = {
    "graph",
    "graph/view.ui",
    sizeof(GraphView),
    build,
    refresh,
    take_look,
    .watches = LTS_CHANGED_SELECTION | LTS_CHANGED_OWN_SELECTION | LTS_CHANGED_PROFILE |
               LTS_CHANGED_SETTINGS | LTS_CHANGED_WHAT_IF,
    .actions = {{"graph.expand", NULL, expand}, {"graph.save", NULL, save}}};
