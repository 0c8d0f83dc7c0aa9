/* Where the program's bytes are: all inputs, or the symbols of one. */
#include "core/base/format.h"
#include "ui/views/size/treemap.h"
#include "ui/views/views.h"

typedef struct {
  LtsView view;
  LtsTreemap *treemap;
} SizeView;

static gpointer weigh(LtsJob *job, GError **error) {
  return lts_sizes_load(job->store, job->scene, job->baseline, error);
}

/* NULL shows them all. */
static void show_input(SizeView *self, const LtsCodeSize *shown) {
  GArray *sizes = self->view.shown->result;
  guint64 total = 0;
  for (guint i = 0; i < sizes->len; i++)
    total += g_array_index(sizes, LtsCodeSize, i).bytes;
  lts_label_printf(lts_view_get(self, "title"), "%s: %s",
                   shown ? lts_treemap_get_name(shown) : _("The whole program"),
                   lts_format_bytes(shown ? shown->bytes : total).text);
  lts_treemap_set_sizes(self->treemap, shown ? shown->parts : sizes);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "size.all", shown != NULL);
}

static void show_sizes(gpointer view, LtsJob *job) {
  gtk_widget_set_visible(lts_view_get(view, "legend"), job->baseline != NULL);
  show_input(view, NULL);
}

static void refresh(gpointer view, LtsChange changes) {
  static const LtsJobKind kind = {weigh, show_sizes, LTS_JOB_READS, (GDestroyNotify)g_array_unref};
  SizeView *self = view;
  LtsSession *session = self->view.session;
  LtsSelection selection = lts_session_get_selection(session);
  selection.module = lts_session_get_module(session);
  lts_treemap_select(self->treemap, selection);
  if (changes & LTS_CHANGED_RUN)
    lts_treemap_set_sizes(self->treemap, NULL);
  if (changes & (LTS_CHANGED_RUN | LTS_CHANGED_BASELINE)) {
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "size.all", FALSE);
    lts_view_start(lts_view_new_job(view, &kind, NULL));
  }
}

static void on_chosen(SizeView *self, guint tile) {
  const LtsCodeSize *size = lts_treemap_get_size(self->treemap, tile);
  lts_session_select(self->view.session, (LtsSelection){size->symbol, LTS_NONE, size->module});
}

static void on_activated(SizeView *self, guint tile) {
  while (tile > 0 && !lts_treemap_get_size(self->treemap, tile)->parts)
    tile--;
  if (lts_treemap_get_size(self->treemap, tile)->parts)
    show_input(self, lts_treemap_get_size(self->treemap, tile));
}

static void show_all(gpointer view, GVariant *parameter) {
  show_input(view, NULL);
}

static void build(gpointer view) {
  SizeView *self = view;
  self->treemap = lts_drawing_new(LTS_TYPE_TREEMAP, _("Map of code sizes"), self,
                                  G_CALLBACK(on_chosen), G_CALLBACK(on_activated));
  adw_bin_set_child(lts_view_get(self, "content"), GTK_WIDGET(self->treemap));
}

const LtsViewKind lts_size_view = {"size",
                                   "size/view.ui",
                                   sizeof(SizeView),
                                   build,
                                   refresh,
                                   .watches = LTS_CHANGED_SELECTION | LTS_CHANGED_BASELINE,
                                   .actions = {{"size.all", NULL, show_all}},
                                   .needs_program = TRUE};
