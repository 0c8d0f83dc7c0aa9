/* Brings the graph that the controls ask for onto the canvas. */
#include "core/analysis/graph/paths.h"
#include "core/base/output.h"
#include "core/export/export.h"
#include "core/report/graph/layout.h"
#include "core/report/graph/words.h"
#include "ui/views/graph/graph-view.h"

#include <math.h>

/* A smaller change of the room is not worth another graph: a note or a legend can cause one. */
#define LEAST_CHANGE (6 * LTS_GRAPH_EM)

typedef struct {
  LtsGraphRequest request;
  LtsShowing showing;
  LtsSymbolId other; /* The paths' other end. */
  gboolean steady;
  char *path; /* To save it under. */
} Drawing;

LtsShowing lts_graph_view_get_showing(LtsGraphView *self) {
  LtsShowing showing = lts_view_get_choice(self, "showing");
  return showing < LTS_SHOW_MODULE && self->focus.symbol == LTS_NONE ? LTS_SHOW_MODULE : showing;
}

LtsGraphRequest lts_graph_view_make_request(LtsGraphView *self, LtsJob *job) {
  LtsShowing showing = lts_graph_view_get_showing(self);
  LtsSelection focus = self->focus;
  if (focus.module == LTS_NONE && focus.symbol != LTS_NONE)
    focus.module = lts_scene_get_module(job->scene, focus.symbol);
  return (LtsGraphRequest){
      .focus = showing < LTS_SHOW_MODULE ? focus.symbol : LTS_NONE,
      .partner = focus.caller,
      .module = showing == LTS_SHOW_MAP ? LTS_NONE : focus.module,
      .depth = showing == LTS_SHOW_PATHS ? 1 : lts_view_get_choice(self, "depth") + 1,
      .with_references = gtk_toggle_button_get_active(lts_view_get(self, "references")),
      .unfoldings = lts_job_keep(job, g_array_copy(self->unfoldings), g_array_unref),
      .sides = showing == LTS_SHOW_CALLERS   ? LTS_CALLERS_ALONE
               : showing == LTS_SHOW_CALLEES ? LTS_CALLEES_ALONE
                                             : LTS_BOTH_SIDES,
      .ranking = lts_view_get_choice(self, "ranking"),
      .room = self->room};
}

static LtsGraph *new_graph(LtsJob *job, GError **error) {
  const Drawing *drawing = job->input;
  return drawing->showing == LTS_SHOW_PATHS && drawing->other != LTS_NONE
             ? lts_graph_new_paths(job->scene, job->store, &drawing->request, drawing->other, error)
             : lts_graph_new_neighbourhood(job->scene, job->store, &drawing->request, error);
}

static gpointer draw(LtsJob *job, GError **error) {
  g_autoptr(LtsGraph) graph = new_graph(job, error);
  return graph && lts_graph_lay_out(graph, job->cancellable, error) ? g_steal_pointer(&graph)
                                                                    : NULL;
}

static gpointer write_picture(LtsJob *job, GError **error) {
  const Drawing *drawing = job->input;
  g_autoptr(LtsGraph) graph = new_graph(job, error);
  g_autoptr(GBytes) picture =
      graph ? lts_graph_render(graph, drawing->path, job->cancellable, error) : NULL;
  g_auto(GStrv) inputs = lts_export_dup_input_paths(job->store, job->scene->run);
  return picture && lts_output_save(drawing->path, picture, 0666, inputs, error) ? drawing->path
                                                                                 : NULL;
}

static LtsJob *new_job(LtsGraphView *self, const LtsJobKind *kind, gboolean steady,
                       const char *path) {
  Drawing *drawing = g_new(Drawing, 1);
  LtsJob *job = lts_view_new_job(self, kind, drawing);
  *drawing = (Drawing){lts_graph_view_make_request(self, job), lts_graph_view_get_showing(self),
                       self->picked, steady, lts_job_keep(job, g_strdup(path), g_free)};
  const LtsSymbolId ends[] = {self->focus.symbol, self->picked};
  for (gsize i = 0; i < G_N_ELEMENTS(ends); i++)
    self->ends[i] = ends[i] == LTS_NONE ? 0 : job->scene->index->symbols[ends[i]].guid;
  GArray *marks = lts_job_keep(job, g_array_copy(self->marks), g_array_unref);
  drawing->request.marks = g_array_append_vals(marks, &self->picked, self->picked != LTS_NONE);
  return job;
}

const LtsGraph *lts_graph_view_get_graph(LtsGraphView *self) {
  const LtsGraph *graph = lts_graph_canvas_get_graph(self->canvas);
  return graph && graph->scene == lts_view_get_scene(self) ? graph : NULL;
}

static gboolean is_of_modules(const LtsGraph *graph) {
  return lts_graph_get_node(graph, 0)->kind == LTS_NODE_MODULE;
}

static guint32 find_selected(LtsGraphView *self, const LtsGraph *graph) {
  LtsSession *session = self->view.session;
  return lts_graph_find_node(graph, is_of_modules(graph)
                                        ? lts_session_get_module(session)
                                        : lts_session_get_selection(session).symbol);
}

const LtsNode *lts_graph_view_get_selected(LtsGraphView *self) {
  const LtsGraph *graph = lts_graph_view_get_graph(self);
  guint32 node = graph ? find_selected(self, graph) : LTS_NONE;
  return node == LTS_NONE ? NULL : lts_graph_get_node(graph, node);
}

static void show_selection(LtsGraphView *self, const LtsGraph *graph) {
  LtsSymbolId caller = lts_session_get_selection(self->view.session).caller;
  guint32 node = find_selected(self, graph);
  guint32 from = is_of_modules(graph) ? LTS_NONE : lts_graph_find_node(graph, caller);
  lts_graph_canvas_select(self->canvas, node, lts_graph_find_arc(graph, from, node));
}

static void show_staleness(LtsGraphView *self, const LtsGraph *graph) {
  for (guint i = 0; i < graph->nodes->len; i++) {
    LtsNode *node = lts_graph_get_node(graph, i);
    node->is_stale = lts_session_is_stale(self->view.session, node->symbol);
  }
  gtk_widget_queue_draw(GTK_WIDGET(self->canvas));
}

/* Thresholds show at once. Any other knob has to wait for the whole thin link. */
static void recolour(LtsGraphView *self, const LtsGraph *graph) {
  LtsSession *session = self->view.session;
  const LtsSettings *settings = session->settings;
  g_autoptr(GArray) modules = lts_graph_list_importers(graph);
  g_autoptr(LtsPartialLink) link = lts_session_is_tweaked(session)
                                       ? lts_forecast_imports(graph->scene->run, settings, modules)
                                       : NULL;
  lts_graph_canvas_judge(self->canvas, link ? link : lts_session_get_link(session));
}

void lts_graph_view_touch_up(LtsGraphView *self, LtsChange changes) {
  const LtsGraph *graph = lts_graph_view_get_graph(self);
  if (graph && changes & LTS_CHANGED_OWN_SELECTION)
    show_selection(self, graph);
  if (graph && changes & LTS_CHANGED_PROFILE)
    show_staleness(self, graph);
  if (graph && changes & (LTS_CHANGED_SETTINGS | LTS_CHANGED_WHAT_IF))
    recolour(self, graph);
}

static char *dup_note(const Drawing *drawing, const LtsGraph *graph) {
  if (drawing->showing == LTS_SHOW_PATHS)
    return drawing->other == LTS_NONE ? g_strdup(_("Choose the other end of the paths below."))
                                      : lts_graph_describe_paths(graph);
  gboolean knows_heat = graph->scene->counts->calls->len > 0;
  for (guint i = 0; i < graph->arcs->len; i++)
    knows_heat |= lts_graph_get_arc(graph, i)->hotness != LTS_HOTNESS_UNKNOWN;
  return graph->ranking == LTS_RANK_BY_HOTNESS && !is_of_modules(graph) && !knows_heat
             ? g_strdup(
                   _("Neither a profile nor a benchmark’s counts say how hot these calls are."))
             : NULL;
}

static void show_drawing(gpointer view, LtsJob *job) {
  LtsGraphView *self = view;
  LtsGraph *graph = g_steal_pointer(&job->result);
  lts_graph_canvas_set_graph(self->canvas, graph, ((const Drawing *)job->input)->steady);
  lts_graph_view_touch_up(self, LTS_CHANGED_ALL | LTS_CHANGED_OWN_SELECTION);
  gtk_widget_set_visible(lts_view_get(self, "call_legend"), !is_of_modules(graph));
  g_autofree char *note = dup_note(job->input, graph);
  lts_label_set(lts_view_get(self, "note"), note);
  gtk_widget_set_visible(lts_view_get(self, "note"), note != NULL);
}

static const LtsJobKind drawing_kind = {draw, show_drawing, LTS_JOB_READS,
                                        (GDestroyNotify)lts_graph_free};

/* A canvas that has no size yet asks again when it gets one. */
void lts_graph_view_redraw(LtsGraphView *self, gboolean steady) {
  self->room = lts_graph_canvas_get_room(self->canvas);
  if (lts_graph_view_get_showing(self) == LTS_SHOW_MAP) {
    lts_jobs_cancel(self, &drawing_kind);
    lts_view_show_content(self);
  } else if (self->room.y > 0) {
    lts_view_start(new_job(self, &drawing_kind, steady, NULL));
  } else {
    lts_view_show_content(self);
  }
}

void lts_graph_view_fit(LtsGraphView *self) {
  LtsXy room = lts_graph_canvas_get_room(self->canvas);
  if (fabs(room.y - self->room.y) >= LEAST_CHANGE ||
      fabs(room.x - self->room.x) >= 3 * LEAST_CHANGE || (self->room.y == 0 && room.y > 0))
    lts_graph_view_redraw(self, FALSE);
}

void lts_graph_view_save(gpointer view, const char *const *paths) {
  static const LtsJobKind kind = {write_picture, lts_view_report_saving,
                                  LTS_JOB_READS | LTS_JOB_PERSISTS};
  lts_job_start(new_job(view, &kind, FALSE, paths[0]));
}
