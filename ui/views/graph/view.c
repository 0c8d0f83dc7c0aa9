/* The neighbourhood of the selection. A click selects and leaves the picture as it is; a selection
 * that is made elsewhere, a double click and Enter move the focus. */
#include "core/base/format.h"
#include "core/base/output.h"
#include "core/engine/forecast.h"
#include "core/export/inputs.h"
#include "core/report/graph/layout.h"
#include "ui/views/graph/canvas.h"
#include "ui/views/views.h"
#include "ui/widgets/dialogs.h"

typedef enum {
  SHOW_CALLS,
  SHOW_MODULE,
  SHOW_ALL_MODULES,
} Showing;

struct _LtsGraphView {
  LtsView parent;
  LtsGraphCanvas *canvas;
  GtkWidget *showing;
  GtkWidget *depth;
  GtkWidget *references;
  GtkWidget *note;
  GtkWidget *call_legend;
  GtkWidget *module_legend;
  GArray *unfoldings;
  LtsSelection focus;
  LtsJob saving;
};

G_DEFINE_FINAL_TYPE(LtsGraphView, lts_graph_view, LTS_TYPE_VIEW)

typedef struct {
  LtsScene *scene;
  LtsGraphRequest request;
  GArray *unfoldings;
  gboolean steady;
  char *path; /* To save it under, instead of laying it out. */
  LtsGraph *graph;
} Drawing;

static gboolean draw(gpointer state, GCancellable *cancellable, GError **error) {
  Drawing *job = state;
  g_autoptr(LtsStore) store = lts_scene_open_store(job->scene, error);
  job->graph = store ? lts_graph_new_neighbourhood(job->scene, store, &job->request, error) : NULL;
  if (!job->graph || !job->path)
    return job->graph && lts_graph_lay_out(job->graph, cancellable, error);
  g_autoptr(GBytes) picture = lts_graph_render(job->graph, job->path, cancellable, error);
  g_auto(GStrv) inputs = lts_export_dup_input_paths(store, job->scene->run);
  return picture && lts_output_save(job->path, picture, 0666, inputs, error);
}

static void free_drawing(gpointer state) {
  Drawing *job = state;
  lts_scene_unref(job->scene);
  g_array_unref(job->unfoldings);
  g_free(job->path);
  g_clear_pointer(&job->graph, lts_graph_free);
  g_free(job);
}

static Drawing *new_drawing(LtsGraphView *self) {
  LtsScene *scene = lts_view_get_scene(self);
  Showing showing = lts_choice_get(self->showing);
  LtsSelection focus = self->focus;
  if (focus.module == LTS_NONE && focus.symbol != LTS_NONE)
    focus.module = lts_scene_get_module(scene, focus.symbol);
  Drawing job = {lts_scene_ref(scene), .unfoldings = g_array_copy(self->unfoldings)};
  job.request = (LtsGraphRequest){
      .focus = showing == SHOW_CALLS ? focus.symbol : LTS_NONE,
      .partner = focus.caller,
      .module = showing == SHOW_ALL_MODULES ? LTS_NONE : focus.module,
      .depth = lts_choice_get(self->depth) + 1,
      .with_references = gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(self->references)),
      .unfoldings = job.unfoldings};
  return g_memdup2(&job, sizeof job);
}

/* NULL while the canvas still has a graph of another run. */
static const LtsGraph *get_graph(LtsGraphView *self) {
  const LtsGraph *graph = lts_graph_canvas_get_graph(self->canvas);
  return graph && graph->scene == lts_view_get_scene(self) ? graph : NULL;
}

static gboolean is_of_modules(const LtsGraph *graph) {
  return lts_graph_get_node(graph, 0)->kind == LTS_NODE_MODULE;
}

static guint32 find_selected_node(LtsGraphView *self, const LtsGraph *graph) {
  LtsSession *session = lts_view_get_session(self);
  return lts_graph_find_node(graph, is_of_modules(graph)
                                        ? lts_session_get_module(session)
                                        : lts_session_get_selection(session).symbol);
}

static void show_selection(LtsGraphView *self, const LtsGraph *graph) {
  LtsSymbolId caller = lts_session_get_selection(lts_view_get_session(self)).caller;
  guint32 node = find_selected_node(self, graph);
  guint32 from = is_of_modules(graph) ? LTS_NONE : lts_graph_find_node(graph, caller);
  lts_graph_canvas_select(self->canvas, node, lts_graph_find_arc(graph, from, node));
}

static void show_staleness(LtsGraphView *self, const LtsGraph *graph) {
  for (guint i = 0; i < graph->nodes->len; i++)
    lts_graph_canvas_mark_stale(
        self->canvas, i,
        lts_session_is_stale(lts_view_get_session(self), lts_graph_get_node(graph, i)->symbol));
}

/* Thresholds show at once. Any other knob has to wait for the whole thin link. */
static void recolour(LtsGraphView *self, const LtsGraph *graph) {
  LtsSession *session = lts_view_get_session(self);
  const LtsSettings *settings = lts_session_get_settings(session);
  g_autoptr(GArray) modules = lts_graph_list_importers(graph);
  g_autoptr(LtsPartialLink) link = lts_session_is_tweaked(session)
                                       ? lts_forecast_imports(graph->scene->run, settings, modules)
                                       : NULL;
  lts_graph_canvas_judge(self->canvas, link ? link : lts_session_get_link(session));
}

static void show_drawing(gpointer owner, gpointer state, const GError *error) {
  LtsGraphView *self = owner;
  Drawing *job = state;
  if (!lts_view_check(self, error))
    return;
  LtsGraph *graph = g_steal_pointer(&job->graph);
  lts_graph_canvas_set_graph(self->canvas, graph, job->steady);
  recolour(self, graph);
  show_selection(self, graph);
  show_staleness(self, graph);
  gtk_widget_set_visible(self->call_legend, !is_of_modules(graph));
  if (graph->n_left_out)
    lts_label_printf(self->note, _("The %u pairs with the most imports, of %s"), graph->arcs->len,
                     lts_format_count(graph->arcs->len + graph->n_left_out).text);
  else
    lts_label_set(self->note, NULL);
}

static void redraw(LtsGraphView *self, gboolean steady) {
  static const LtsJobKind kind = {draw, show_drawing, free_drawing};
  Drawing *job = new_drawing(self);
  job->steady = steady;
  gtk_widget_set_sensitive(self->references, job->request.focus != LTS_NONE);
  gtk_widget_set_sensitive(self->depth, lts_choice_get(self->showing) != SHOW_ALL_MODULES);
  lts_view_start(self, &kind, job);
}

static void refocus(LtsGraphView *self) {
  self->focus = lts_session_get_selection(lts_view_get_session(self));
  g_array_set_size(self->unfoldings, 0);
  redraw(self, FALSE);
}

static void on_option(LtsGraphView *self) {
  redraw(self, FALSE);
}

static void set_showing(LtsGraphView *self, Showing showing) {
  g_signal_handlers_block_by_func(self->showing, (gpointer)refocus, self);
  gtk_drop_down_set_selected(GTK_DROP_DOWN(self->showing), showing);
  g_signal_handlers_unblock_by_func(self->showing, (gpointer)refocus, self);
  refocus(self);
}

static void refresh(LtsView *view, LtsChange changes) {
  LtsGraphView *self = LTS_GRAPH_VIEW(view);
  LtsSession *session = lts_view_get_session(view);
  const LtsGraph *graph = get_graph(self);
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

static void unfold(LtsGraphView *self, const LtsNode *node, LtsDirection direction) {
  g_array_append_val(self->unfoldings, ((LtsUnfolding){lts_node_get_id(node), direction}));
}

static void on_node_chosen(LtsGraphView *self, guint position) {
  const LtsGraph *graph = get_graph(self);
  const LtsNode *node = graph ? lts_graph_get_node(graph, position) : NULL;
  if (node && node->kind == LTS_NODE_FOLD) {
    unfold(self, lts_graph_get_node(graph, node->anchor), node->direction);
    redraw(self, TRUE);
  } else if (node) {
    lts_view_select(self, is_of_modules(graph) ? lts_selection_of_module(node->module)
                                               : lts_selection_of_symbol(node->symbol));
  }
}

static void on_node_activated(LtsGraphView *self, guint position) {
  const LtsGraph *graph = get_graph(self);
  on_node_chosen(self, position);
  if (graph && lts_graph_get_node(graph, position)->kind != LTS_NODE_FOLD)
    set_showing(self, is_of_modules(graph) ? SHOW_MODULE : SHOW_CALLS);
}

static void on_arc_chosen(LtsGraphView *self, guint position) {
  const LtsGraph *graph = get_graph(self);
  const LtsArc *arc = graph ? lts_graph_get_arc(graph, position) : NULL;
  if (!arc || arc->fate == LTS_FATE_FOLDED)
    return;
  const LtsNode *from = lts_graph_get_node(graph, arc->from);
  lts_view_select(
      self, (LtsSelection){lts_graph_get_node(graph, arc->to)->symbol, from->symbol, from->module});
}

static void expand(GtkWidget *widget, const char *action, GVariant *parameter) {
  LtsGraphView *self = LTS_GRAPH_VIEW(widget);
  const LtsGraph *graph = get_graph(self);
  guint32 node = graph ? find_selected_node(self, graph) : LTS_NONE;
  if (node == LTS_NONE)
    return;
  unfold(self, lts_graph_get_node(graph, node), LTS_TOWARDS_CALLERS);
  unfold(self, lts_graph_get_node(graph, node), LTS_TOWARDS_CALLEES);
  redraw(self, TRUE);
}

static void zoom(GtkWidget *widget, const char *action, GVariant *factor) {
  lts_graph_canvas_zoom(LTS_GRAPH_VIEW(widget)->canvas, g_variant_get_double(factor));
}

static void report_saving(gpointer self, gpointer state, const GError *error) {
  lts_session_report_saving(lts_view_get_session(self), ((Drawing *)state)->path, error);
}

static void save_as(gpointer self, const char *const *paths) {
  static const LtsJobKind kind = {draw, report_saving, free_drawing};
  Drawing *job = new_drawing(self);
  job->path = g_strdup(paths[0]);
  lts_job_queue(&LTS_GRAPH_VIEW(self)->saving, self, &kind, job);
}

static void save(GtkWidget *widget, const char *action, GVariant *parameter) {
  lts_choose_files(widget, LTS_CHOOSE_NEW_FILE, _("Save as SVG, PNG or DOT"), "graph.svg", save_as);
}

static void build_toolbar(LtsGraphView *self, GtkWidget *toolbar) {
  static const char *const showings[] = {N_("Calls"), N_("This Module"), N_("All Modules"), NULL};
  static const char *const depths[] = {N_("Depth 1"), N_("Depth 2"), N_("Depth 3"), NULL};
  self->showing =
      lts_add(toolbar, lts_named("showing", lts_choice_new(_("What the graph shows"), showings)));
  self->depth = lts_add(toolbar, lts_choice_new(_("How many steps from the focus"), depths));
  self->references = lts_add(
      toolbar, lts_named("references", gtk_toggle_button_new_with_mnemonic(_("_References"))));
  g_signal_connect_swapped(self->showing, "notify::selected", G_CALLBACK(refocus), self);
  g_signal_connect_swapped(self->depth, "notify::selected", G_CALLBACK(on_option), self);
  g_signal_connect_swapped(self->references, "toggled", G_CALLBACK(on_option), self);
  self->note = lts_add_filling(toolbar, lts_label_new(NULL, "caption dim-label"));
  lts_view_add_tool(self, "lts-expand-symbolic", _("Expand the Selected Node"), "graph.expand",
                    "<Control>e");
  lts_view_add_zoom(self, "graph.zoom");
  lts_view_add_tool(self, "document-save-symbolic", _("Save the Picture…"), "graph.save",
                    "<Control>s");
}

static GtkWidget *build(LtsView *view) {
  LtsGraphView *self = LTS_GRAPH_VIEW(view);
  build_toolbar(self, lts_view_get_toolbar(view));
  GtkWidget *content = lts_vbox_new(0, "view");
  self->canvas = LTS_GRAPH_CANVAS(lts_add_filling(content, lts_graph_canvas_new()));
  g_signal_connect_swapped(self->canvas, "node-chosen", G_CALLBACK(on_node_chosen), self);
  g_signal_connect_swapped(self->canvas, "node-activated", G_CALLBACK(on_node_activated), self);
  g_signal_connect_swapped(self->canvas, "arc-chosen", G_CALLBACK(on_arc_chosen), self);
  self->call_legend = lts_add(content, lts_graph_legend_new(LTS_NODE_SYMBOL));
  self->module_legend = lts_add(content, lts_graph_legend_new(LTS_NODE_MODULE));
  g_object_bind_property(self->call_legend, "visible", self->module_legend, "visible",
                         G_BINDING_SYNC_CREATE | G_BINDING_INVERT_BOOLEAN);
  return content;
}

static void finalize(GObject *object) {
  g_array_unref(LTS_GRAPH_VIEW(object)->unfoldings);
  G_OBJECT_CLASS(lts_graph_view_parent_class)->finalize(object);
}

static void lts_graph_view_class_init(LtsGraphViewClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  class->parent_class.build = build;
  class->parent_class.refresh = refresh;
  class->parent_class.watches = LTS_CHANGED_SELECTION | LTS_CHANGED_OWN_SELECTION |
                                LTS_CHANGED_PROFILE | LTS_CHANGED_SETTINGS | LTS_CHANGED_WHAT_IF;
  gtk_widget_class_install_action(widget_class, "graph.expand", NULL, expand);
  gtk_widget_class_install_action(widget_class, "graph.zoom", "d", zoom);
  gtk_widget_class_install_action(widget_class, "graph.save", NULL, save);
}

static void lts_graph_view_init(LtsGraphView *self) {
  self->unfoldings = g_array_new(FALSE, FALSE, sizeof(LtsUnfolding));
}
