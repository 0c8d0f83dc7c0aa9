/* Where the code's bytes are: all modules, or the functions of one. */
#include "core/base/format.h"
#include "ui/views/size/treemap.h"
#include "ui/views/views.h"

struct _LtsSizeView {
  LtsView parent;
  LtsTreemap *treemap;
  GtkWidget *title;
  GtkWidget *legend;
  GArray *sizes;
};

G_DEFINE_FINAL_TYPE(LtsSizeView, lts_size_view, LTS_TYPE_VIEW)

typedef struct {
  LtsScene *scene;
  LtsScene *baseline;
  GArray *sizes;
} Weighing;

static gboolean weigh(gpointer state, GCancellable *cancellable, GError **error) {
  Weighing *job = state;
  g_autoptr(LtsStore) store = lts_scene_open_store(job->scene, error);
  job->sizes = store ? lts_sizes_load(store, job->scene, job->baseline, error) : NULL;
  return job->sizes != NULL;
}

static void free_weighing(gpointer state) {
  Weighing *job = state;
  lts_scene_unref(job->scene);
  g_clear_pointer(&job->baseline, lts_scene_unref);
  g_clear_pointer(&job->sizes, g_array_unref);
  g_free(job);
}

/* LTS_NONE shows them all. */
static void show_module(LtsSizeView *self, LtsModuleId module) {
  const LtsCodeSize *shown = NULL;
  guint64 total = 0;
  for (guint i = 0; i < self->sizes->len; i++) {
    const LtsCodeSize *size = &g_array_index(self->sizes, LtsCodeSize, i);
    total += size->bytes;
    if (size->module == module)
      shown = size;
  }
  lts_label_printf(self->title, _("%s: %s in functions"), shown ? shown->name : _("All modules"),
                   lts_format_bytes(shown ? shown->bytes : total).text);
  lts_treemap_set_sizes(self->treemap, shown ? shown->parts : self->sizes);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "size.all", shown != NULL);
}

static void show_sizes(gpointer owner, gpointer state, const GError *error) {
  LtsSizeView *self = owner;
  Weighing *job = state;
  if (!lts_view_check(self, error))
    return;
  g_clear_pointer(&self->sizes, g_array_unref);
  self->sizes = g_steal_pointer(&job->sizes);
  gtk_widget_set_visible(self->legend, job->baseline != NULL);
  show_module(self, LTS_NONE);
}

static void refresh(LtsView *view, LtsChange changes) {
  static const LtsJobKind kind = {weigh, show_sizes, free_weighing};
  LtsSizeView *self = LTS_SIZE_VIEW(view);
  LtsSession *session = lts_view_get_session(view);
  LtsSelection selection = lts_session_get_selection(session);
  selection.module = lts_session_get_module(session);
  lts_treemap_select(self->treemap, selection);
  if (changes & LTS_CHANGED_RUN)
    lts_treemap_set_sizes(self->treemap, NULL);
  if (changes & (LTS_CHANGED_RUN | LTS_CHANGED_BASELINE)) {
    LtsScene *baseline = lts_session_get_baseline(session);
    Weighing job = {lts_scene_ref(lts_view_get_scene(view)),
                    baseline ? lts_scene_ref(baseline) : NULL};
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "size.all", FALSE);
    lts_view_start(view, &kind, g_memdup2(&job, sizeof job));
  }
}

static void on_chosen(LtsSizeView *self, const LtsCodeSize *size) {
  lts_session_select(lts_view_get_session(self),
                     (LtsSelection){size->symbol, LTS_NONE, size->module});
}

static void on_activated(LtsSizeView *self, const LtsCodeSize *size) {
  show_module(self, size->module);
}

static void show_all(GtkWidget *widget, const char *action, GVariant *parameter) {
  show_module(LTS_SIZE_VIEW(widget), LTS_NONE);
}

static GtkWidget *build(LtsView *view) {
  LtsSizeView *self = LTS_SIZE_VIEW(view);
  GtkWidget *toolbar = lts_view_get_toolbar(view);
  lts_view_add_tool(view, "go-up-symbolic", _("All Modules"), "size.all", "<Alt>Up");
  self->title = lts_add_filling(toolbar, lts_label_new(NULL, "heading"));
  self->legend = lts_add(toolbar, lts_hbox_new(12, NULL));
  lts_add(self->legend, lts_swatch_new("blue", _("Shrank")));
  lts_add(self->legend, lts_swatch_new("grey", _("The same")));
  lts_add(self->legend, lts_swatch_new("red", _("Grew")));
  self->treemap = LTS_TREEMAP(lts_widget_style(lts_treemap_new(), "view"));
  g_signal_connect_swapped(self->treemap, "chosen", G_CALLBACK(on_chosen), self);
  g_signal_connect_swapped(self->treemap, "activated", G_CALLBACK(on_activated), self);
  return GTK_WIDGET(self->treemap);
}

static void finalize(GObject *object) {
  g_clear_pointer(&LTS_SIZE_VIEW(object)->sizes, g_array_unref);
  G_OBJECT_CLASS(lts_size_view_parent_class)->finalize(object);
}

static void lts_size_view_class_init(LtsSizeViewClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  class->parent_class.build = build;
  class->parent_class.refresh = refresh;
  class->parent_class.watches = LTS_CHANGED_SELECTION | LTS_CHANGED_BASELINE;
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "size.all", NULL, show_all);
}

static void lts_size_view_init(LtsSizeView *self) {}
