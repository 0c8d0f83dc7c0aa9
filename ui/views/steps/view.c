/* Plays the import worklist of the selected module on a graph, one decision at a time, under the
 * knobs as they are. */
#include "core/analysis/graph/playback.h"
#include "core/report/graph/layout.h"
#include "core/report/graph/words.h"
#include "ui/views/graph/canvas.h"
#include "ui/views/views.h"

#define STEP_MILLISECONDS 1800

struct _LtsStepsView {
  LtsView parent;
  LtsGraphCanvas *canvas;
  GtkWidget *play;
  GtkWidget *position;
  GtkWidget *sentence;
  GArray *steps; /* LtsPlaybackStep; NULL while the canvas has nothing of this run. */
  LtsModuleId module;
  guint n_in_module;
  guint n_done;
  guint timer;
};

G_DEFINE_FINAL_TYPE(LtsStepsView, lts_steps_view, LTS_TYPE_VIEW)

typedef struct {
  LtsScene *scene;
  LtsThinLink *link;
  LtsModuleId module;
  LtsSymbolId root;
  LtsPlayback *playback;
} Tracing;

static void set_playing(LtsStepsView *self, guint timer) {
  g_clear_handle_id(&self->timer, g_source_remove);
  self->timer = timer;
  gtk_button_set_icon_name(GTK_BUTTON(self->play), timer ? "media-playback-pause-symbolic"
                                                         : "media-playback-start-symbolic");
}

static void go_to(LtsStepsView *self, int n_done) {
  if (!self->steps)
    return;
  const LtsGraph *graph = lts_graph_canvas_get_graph(self->canvas);
  const LtsPlaybackStep *steps = (const LtsPlaybackStep *)self->steps->data;
  self->n_done = (guint)CLAMP(n_done, 0, (int)self->steps->len);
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
      lts_module_name_shorten(lts_scene_get_module_name(graph->scene, self->module));
  lts_label_printf(self->position,
                   self->steps->len < self->n_in_module
                       ? _("Importing into %s: step %u of the first %u of %u")
                       : _("Importing into %s: step %u of %u"),
                   name, self->n_done, self->steps->len, self->n_in_module);
  g_autofree char *sentence =
      latest ? lts_import_step_describe(&latest->traced, graph->scene) : NULL;
  lts_label_set(self->sentence,
                latest ? sentence
                       : _("The thin link looks at each call that leaves the module. What it "
                           "imports joins a worklist, "
                           "and the calls of that are looked at in turn, under a lower limit."));
  if (self->n_done == self->steps->len)
    set_playing(self, 0);
}

static gboolean on_timer(gpointer self) {
  go_to(self, (int)LTS_STEPS_VIEW(self)->n_done + 1);
  return G_SOURCE_CONTINUE;
}

static void play(GtkWidget *widget, const char *action, GVariant *parameter) {
  LtsStepsView *self = LTS_STEPS_VIEW(widget);
  set_playing(self,
              self->timer || !self->steps ? 0 : g_timeout_add(STEP_MILLISECONDS, on_timer, self));
  if (self->timer)
    go_to(self, (int)(self->n_done % self->steps->len) + 1);
}

static void move(GtkWidget *widget, const char *action, GVariant *distance) {
  LtsStepsView *self = LTS_STEPS_VIEW(widget);
  set_playing(self, 0);
  go_to(self, (int)self->n_done + g_variant_get_int32(distance));
}

static gboolean trace(gpointer state, GCancellable *cancellable, GError **error) {
  Tracing *job = state;
  job->playback = lts_playback_new(job->scene, job->link, job->module, job->root);
  return !job->playback->graph || lts_graph_lay_out(job->playback->graph, cancellable, error);
}

static void show_nothing(LtsStepsView *self) {
  lts_label_set(self->position, NULL);
  lts_view_show_message(
      self, _("Nothing to Import"),
      _("Select a module, or a function of one, that calls functions of other modules. "
        "Only the thin and the partitioned modes import."),
      NULL, NULL);
}

static void show_playback(gpointer owner, gpointer state, const GError *error) {
  LtsStepsView *self = owner;
  const Tracing *job = state;
  if (!lts_view_check(self, error))
    return;
  if (!job->playback->graph) {
    show_nothing(self);
    return;
  }
  self->steps = g_array_ref(job->playback->steps);
  self->module = job->module;
  self->n_in_module = job->playback->n_in_module;
  lts_graph_canvas_set_graph(self->canvas, g_steal_pointer(&job->playback->graph), FALSE);
  lts_graph_canvas_judge(self->canvas, job->link);
  go_to(self, (int)self->n_done);
}

static void free_tracing(gpointer state) {
  Tracing *job = state;
  g_clear_pointer(&job->playback, lts_playback_free);
  lts_thin_link_unref(job->link);
  lts_scene_unref(job->scene);
  g_free(job);
}

static void refresh(LtsView *view, LtsChange changes) {
  static const LtsJobKind kind = {trace, show_playback, free_tracing};
  LtsStepsView *self = LTS_STEPS_VIEW(view);
  LtsSession *session = lts_view_get_session(view);
  set_playing(self, 0);
  /* A knob that is turned at the end shows the new end. */
  if (changes != LTS_CHANGED_WHAT_IF)
    self->n_done = 0;
  else if (self->steps && self->n_done == self->steps->len)
    self->n_done = LTS_PLAYBACK_MOST_STEPS;
  g_clear_pointer(&self->steps, g_array_unref);
  LtsSelection selection = lts_session_get_selection(session);
  if (lts_session_get_module(session) == LTS_NONE) {
    show_nothing(self);
    return;
  }
  Tracing job = {lts_scene_ref(lts_view_get_scene(view)),
                 lts_thin_link_ref(lts_session_get_link(session)), lts_session_get_module(session),
                 selection.caller != LTS_NONE ? selection.caller : selection.symbol};
  lts_view_start(view, &kind, g_memdup2(&job, sizeof job));
}

static void on_node_chosen(LtsStepsView *self, guint position) {
  if (!self->steps)
    return;
  const LtsNode *node = lts_graph_get_node(lts_graph_canvas_get_graph(self->canvas), position);
  lts_view_select(self, (LtsSelection){node->symbol, LTS_NONE, self->module});
}

static void zoom(GtkWidget *widget, const char *action, GVariant *factor) {
  lts_graph_canvas_zoom(LTS_STEPS_VIEW(widget)->canvas, g_variant_get_double(factor));
}

static GtkWidget *build(LtsView *view) {
  LtsStepsView *self = LTS_STEPS_VIEW(view);
  lts_view_add_tool(view, "go-first-symbolic", _("To the Start"), "steps.move(-1000)", "<Alt>Home");
  lts_view_add_tool(view, "go-previous-symbolic", _("One Step Back"), "steps.move(-1)",
                    "<Control>bracketleft");
  self->play = lts_view_add_tool(view, "media-playback-start-symbolic", _("Play or Pause"),
                                 "steps.play", "<Control>Return");
  lts_view_add_tool(view, "go-next-symbolic", _("One Step On"), "steps.move(1)",
                    "<Control>bracketright");
  lts_view_add_tool(view, "go-last-symbolic", _("To the End"), "steps.move(1000)", "<Alt>End");
  self->position =
      lts_add_filling(lts_view_get_toolbar(view), lts_label_new(NULL, "heading numeric"));
  lts_view_add_zoom(view, "steps.zoom");
  GtkWidget *content = lts_vbox_new(0, "view");
  self->canvas = LTS_GRAPH_CANVAS(lts_add_filling(content, lts_graph_canvas_new()));
  g_signal_connect_swapped(self->canvas, "node-chosen", G_CALLBACK(on_node_chosen), self);
  self->sentence = lts_add(content, lts_paragraph_new(NULL, "narration"));
  return content;
}

static void unmap(GtkWidget *widget) {
  if (LTS_STEPS_VIEW(widget)->timer)
    set_playing(LTS_STEPS_VIEW(widget), 0);
  GTK_WIDGET_CLASS(lts_steps_view_parent_class)->unmap(widget);
}

static void finalize(GObject *object) {
  g_clear_pointer(&LTS_STEPS_VIEW(object)->steps, g_array_unref);
  G_OBJECT_CLASS(lts_steps_view_parent_class)->finalize(object);
}

static void lts_steps_view_class_init(LtsStepsViewClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  widget_class->unmap = unmap;
  class->parent_class.build = build;
  class->parent_class.refresh = refresh;
  class->parent_class.watches = LTS_CHANGED_SELECTION | LTS_CHANGED_WHAT_IF;
  gtk_widget_class_install_action(widget_class, "steps.play", NULL, play);
  gtk_widget_class_install_action(widget_class, "steps.move", "i", move);
  gtk_widget_class_install_action(widget_class, "steps.zoom", "d", zoom);
}

static void lts_steps_view_init(LtsStepsView *self) {}
