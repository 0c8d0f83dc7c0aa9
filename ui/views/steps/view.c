/* Plays the import worklist of the selected module on a graph, one decision at a time, under the
 * knobs as they are. */
#include "core/analysis/graph/playback.h"
#include "core/report/graph/layout.h"
#include "core/report/graph/words.h"
#include "ui/views/graph/canvas.h"
#include "ui/views/views.h"

#define STEP_MILLISECONDS 1800

typedef struct {
  LtsView view;
  LtsGraphCanvas *canvas;
  guint n_done;
  guint timer;
} StepsView;

/* NULL while the canvas has nothing of the selection. */
static const LtsPlayback *get_playback(const StepsView *self) {
  return self->view.shown ? self->view.shown->result : NULL;
}

static void set_playing(StepsView *self, guint timer) {
  g_clear_handle_id(&self->timer, g_source_remove);
  self->timer = timer;
  gtk_button_set_icon_name(lts_view_get(self, "play"), timer ? "media-playback-pause-symbolic"
                                                             : "media-playback-start-symbolic");
}

static void pause_playing(StepsView *self) {
  set_playing(self, 0);
}

static void go_to(StepsView *self, int n_done) {
  const LtsPlayback *playback = get_playback(self);
  if (!playback)
    return;
  const LtsGraph *graph = lts_graph_canvas_get_graph(self->canvas);
  const LtsPlaybackStep *steps = (const LtsPlaybackStep *)playback->steps->data;
  self->n_done = (guint)CLAMP(n_done, 0, (int)playback->steps->len);
  LtsArcLook *looks = lts_graph_canvas_get_looks(self->canvas);
  for (guint i = 0; i < graph->arcs->len; i++)
    looks[i] = (LtsArcLook){LTS_FATE_KEPT, .faded = TRUE};
  for (guint i = 0; i < self->n_done; i++)
    looks[steps[i].arc] = (LtsArcLook){steps[i].fate};
  const LtsPlaybackStep *latest = self->n_done ? &steps[self->n_done - 1] : NULL;
  lts_graph_canvas_select(self->canvas,
                          latest ? lts_graph_get_arc(graph, latest->arc)->to : LTS_NONE,
                          latest ? latest->arc : LTS_NONE);
  g_autofree char *name =
      lts_module_name_shorten(lts_scene_get_module_name(graph->scene, self->view.shown->module));
  lts_label_printf(lts_view_get(self, "title"),
                   playback->steps->len < playback->n_in_module
                       ? _("Importing into %s: step %u of the first %u of %u")
                       : _("Importing into %s: step %u of %u"),
                   name, self->n_done, playback->steps->len, playback->n_in_module);
  g_autofree char *sentence =
      latest ? lts_import_step_describe(&latest->traced, graph->scene) : NULL;
  lts_label_set(lts_view_get(self, "sentence"),
                latest ? sentence
                       : _("The thin link looks at each call that leaves the module. What it "
                           "imports joins a worklist, "
                           "and the calls of that are looked at in turn, under a lower limit."));
  if (self->n_done == playback->steps->len)
    set_playing(self, 0);
}

static gboolean on_timer(gpointer self) {
  go_to(self, (int)((StepsView *)self)->n_done + 1);
  return G_SOURCE_CONTINUE;
}

static void play(gpointer view, GVariant *parameter) {
  StepsView *self = view;
  const LtsPlayback *playback = get_playback(self);
  set_playing(self,
              self->timer || !playback ? 0 : g_timeout_add(STEP_MILLISECONDS, on_timer, self));
  if (playback && self->timer)
    go_to(self, (int)(self->n_done % playback->steps->len) + 1);
}

static void move(gpointer view, GVariant *distance) {
  StepsView *self = view;
  set_playing(self, 0);
  go_to(self, (int)self->n_done + g_variant_get_int32(distance));
}

/* The input is a place that holds the thin link. */
static gpointer trace(LtsJob *job, GError **error) {
  LtsSymbolId root =
      job->selection.caller != LTS_NONE ? job->selection.caller : job->selection.symbol;
  LtsPlayback *playback =
      lts_playback_new(job->scene, *(LtsThinLink **)job->input, job->module, root);
  lts_job_keep(job, playback, lts_playback_free);
  return !playback->graph || lts_graph_lay_out(playback->graph, job->cancellable, error) ? playback
                                                                                         : NULL;
}

static void show_nothing(StepsView *self) {
  g_clear_pointer(&self->view.shown, lts_job_unref);
  lts_label_set(lts_view_get(self, "title"), NULL);
  lts_view_show_message(
      self, _("Nothing to Import"),
      _("Select a module, or a function of one, that calls functions of other modules. "
        "Only the thin and the partitioned modes import."));
}

static void show_playback(gpointer view, LtsJob *job) {
  StepsView *self = view;
  LtsPlayback *playback = job->result;
  if (!playback->graph) {
    show_nothing(self);
    return;
  }
  lts_graph_canvas_set_graph(self->canvas, g_steal_pointer(&playback->graph), FALSE);
  lts_graph_canvas_judge(self->canvas, *(LtsThinLink **)job->input);
  go_to(self, (int)self->n_done);
}

static void refresh(gpointer view, LtsChange changes) {
  static const LtsJobKind kind = {trace, show_playback};
  StepsView *self = view;
  const LtsPlayback *playback = get_playback(self);
  pause_playing(self);
  /* A knob that is turned at the end shows the new end. */
  if (changes != LTS_CHANGED_WHAT_IF)
    self->n_done = 0;
  else if (playback && self->n_done == playback->steps->len)
    self->n_done = LTS_PLAYBACK_MOST_STEPS;
  g_clear_pointer(&self->view.shown, lts_job_unref);
  if (lts_session_get_module(self->view.session) == LTS_NONE) {
    show_nothing(self);
    return;
  }
  LtsThinLink *link = lts_thin_link_ref(lts_session_get_link(self->view.session));
  LtsJob *job = lts_view_new_job(view, &kind, g_memdup2(&link, sizeof(LtsThinLink *)));
  lts_job_keep(job, link, lts_thin_link_unref);
  lts_view_start(job);
}

static void on_chosen(StepsView *self, guint item) {
  const LtsGraph *graph = lts_graph_canvas_get_graph(self->canvas);
  if (get_playback(self) && item < graph->nodes->len)
    lts_view_select(self, (LtsSelection){lts_graph_get_node(graph, item)->symbol, LTS_NONE,
                                         self->view.shown->module});
}

static void build(gpointer view) {
  StepsView *self = view;
  self->canvas =
      lts_drawing_new(LTS_TYPE_GRAPH_CANVAS, _("Call graph"), self, G_CALLBACK(on_chosen), NULL);
  gtk_box_prepend(lts_view_get(self, "content"), GTK_WIDGET(self->canvas));
  lts_drawing_add_zoom(self->canvas, lts_view_get(self, "toolbar"));
  lts_connect(self, "unmap", G_CALLBACK(pause_playing), self);
}

const LtsViewKind lts_steps_view = {
    "steps",
    "steps/view.ui",
    sizeof(StepsView),
    build,
    refresh,
    .watches = LTS_CHANGED_SELECTION | LTS_CHANGED_WHAT_IF,
    .actions = {{"steps.play", NULL, play}, {"steps.move", "i", move}}};
