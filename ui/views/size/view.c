/* Where the program's bytes are: all of it, a folder, or the symbols of one input. */
#include "core/base/format.h"
#include "ui/session/totals.h"
#include "ui/views/size/treemap.h"
#include "ui/views/views.h"

typedef struct {
  LtsView view;
  LtsTreemap *treemap;
  /* The position of each part that has been opened, from the program inwards. */
  guint path[LTS_DEEPEST_FOLDER + 2];
  guint depth;
} SizeView;

typedef struct {
  LtsTotals *totals; /* NULL for the first picture, which does not wait for the trees. */
  gboolean is_estimate;
} Weighing;

static gpointer weigh(LtsJob *job, GError **error) {
  Weighing *weighing = job->input;
  const LtsFunctionTable *table =
      weighing->totals ? lts_totals_load(weighing->totals, job, TRUE, error) : NULL;
  if (weighing->totals && !table)
    return NULL;
  weighing->is_estimate = table && lts_inlined_code_is_estimate(table->code);
  return lts_sizes_load(job->store, job->scene, job->baseline, table, error);
}

static void add_key(GtkWidget *legend, const char *swatch, const char *text) {
  gtk_widget_set_valign(lts_add(legend, lts_widget_style(lts_hbox_new(0, "swatch"), swatch)),
                        GTK_ALIGN_CENTER);
  gtk_widget_set_margin_end(lts_add(legend, lts_label_new(text, "caption")), 8);
}

static void show_legend(SizeView *self, LtsTint tint, const LtsJob *job) {
  const Weighing *weighing = job->input;
  const LtsRunInfo *info = job->scene->run->info;
  GtkWidget *legend = lts_view_get(self, "legend");
  lts_remove_all(legend);
  if (tint == LTS_TINT_CHANGE) {
    add_key(legend, "blue", _("Shrank"));
    add_key(legend, "grey", _("The same"));
    add_key(legend, "red", _("Grew"));
  } else {
    add_key(legend, "share",
            !weighing->totals       ? _("Reading what was inlined…")
            : weighing->is_estimate ? _("0 to 100 percent inlined (≈)")
                                    : _("0 to 100 percent inlined"));
    add_key(legend, "grey", _("Data or native code"));
  }
  GtkWidget *sum = lts_add_filling(legend, lts_label_new(NULL, "caption dim-label"));
  gtk_label_set_xalign(GTK_LABEL(sum), 1);
  if (self->depth == 0)
    lts_label_printf(
        sum, _("Text %s + data %s + BSS and padding %s"), lts_format_bytes(info->text_bytes).text,
        lts_format_bytes(info->data_bytes).text, lts_format_bytes(info->bss_bytes).text);
}

static void show_opened(SizeView *self) {
  const LtsJob *job = self->view.shown;
  if (!job)
    return;
  const LtsCodeSize *program = job->result, *shown = program;
  g_autoptr(GString) name = g_string_new(NULL);
  for (guint i = 0; i < self->depth; i++) {
    shown = &g_array_index(shown->parts, LtsCodeSize, self->path[i]);
    g_string_append_printf(name, "%s%s", i ? " › " : "", lts_treemap_get_name(shown));
  }
  g_autofree char *title =
      self->depth == 0
          ? g_strdup_printf(_("The whole program: %s"), lts_format_bytes(program->bytes).text)
          : g_strdup_printf(_("%s: %s, %s of the program"), name->str,
                            lts_format_bytes(shown->bytes).text,
                            lts_format_percent((double)shown->bytes / (double)program->bytes).text);
  lts_label_set(lts_view_get(self, "title"), title);
  LtsTint tint = job->baseline ? lts_view_get_choice(self, "tint") : LTS_TINT_INLINED;
  gtk_widget_set_visible(lts_view_get(self, "tint"), job->baseline != NULL);
  show_legend(self, tint, job);
  lts_treemap_show(self->treemap, shown, tint, ((const Weighing *)job->input)->is_estimate);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "size.up", self->depth > 0);
}

static void show_sizes(gpointer view, LtsJob *job);

static const LtsJobKind weighing_kind = {weigh, show_sizes, LTS_JOB_READS,
                                         (GDestroyNotify)lts_sizes_free};

/* The second picture has the tiles of the first, so what has been opened stays open. */
static void show_sizes(gpointer view, LtsJob *job) {
  SizeView *self = view;
  gboolean is_first = !((const Weighing *)job->input)->totals;
  if (is_first)
    self->depth = 0;
  show_opened(self);
  if (!is_first)
    return;
  LtsJob *second = lts_view_new_job(view, &weighing_kind, g_new0(Weighing, 1));
  ((Weighing *)second->input)->totals = lts_totals_lend(self->view.session, second);
  second->baseline =
      job->baseline ? lts_job_keep(second, lts_scene_ref(job->baseline), lts_scene_unref) : NULL;
  second->done = lts_view_show;
  lts_job_start(second);
}

static void refresh(gpointer view, LtsChange changes) {
  SizeView *self = view;
  LtsSession *session = self->view.session;
  LtsSelection selection = lts_session_get_selection(session);
  selection.module = lts_session_get_module(session);
  lts_treemap_select(self->treemap, selection);
  if (changes & LTS_CHANGED_RUN) {
    lts_treemap_show(self->treemap, NULL, LTS_TINT_INLINED, FALSE);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "size.up", FALSE);
  }
  if (changes & (LTS_CHANGED_RUN | LTS_CHANGED_BASELINE | LTS_CHANGED_TREES))
    lts_view_start(lts_view_new_job(view, &weighing_kind, g_new0(Weighing, 1)));
}

static void on_chosen(SizeView *self, guint tile) {
  const LtsCodeSize *size = lts_treemap_get_size(self->treemap, tile);
  if (size->symbol != LTS_NONE || size->module != LTS_NONE)
    lts_session_select(self->view.session, (LtsSelection){size->symbol, LTS_NONE, size->module});
}

/* Opens `wanted` or, for a symbol, its input. Returns whether `whole` has it. */
static gboolean open_part(SizeView *self, const LtsCodeSize *whole, guint depth,
                          const LtsCodeSize *wanted) {
  for (guint i = 0; whole->parts && i < whole->parts->len; i++) {
    const LtsCodeSize *part = &g_array_index(whole->parts, LtsCodeSize, i);
    if (part == wanted)
      self->depth = depth + (part->parts != NULL);
    if (part == wanted || open_part(self, part, depth + 1, wanted)) {
      self->path[depth] = i;
      return TRUE;
    }
  }
  return FALSE;
}

/* A function of the input that is open already leads on, to what it is made of. */
static void on_activated(SizeView *self, guint tile) {
  const LtsCodeSize *size = lts_treemap_get_size(self->treemap, tile);
  guint former = self->depth;
  if (!self->view.shown || !open_part(self, self->view.shown->result, 0, size))
    return;
  if (self->depth != former)
    show_opened(self);
  else if (size->code > 0 && size->symbol != LTS_NONE)
    lts_session_look(self->view.session, &(LtsLook){"functions", "top-down"});
}

static void go_up(gpointer view, GVariant *parameter) {
  ((SizeView *)view)->depth--;
  show_opened(view);
}

static void build(gpointer view) {
  SizeView *self = view;
  self->treemap = lts_drawing_new(LTS_TYPE_TREEMAP, _("Map of code sizes"), self,
                                  G_CALLBACK(on_chosen), G_CALLBACK(on_activated));
  adw_bin_set_child(lts_view_get(self, "map"), GTK_WIDGET(self->treemap));
  lts_view_connect(self, "tint", "notify::selected", G_CALLBACK(show_opened));
}

const LtsViewKind lts_size_view = {"size",
                                   "size/view.ui",
                                   sizeof(SizeView),
                                   build,
                                   refresh,
                                   .watches = LTS_CHANGED_TREES | LTS_CHANGED_SELECTION |
                                              LTS_CHANGED_BASELINE,
                                   .actions = {{"size.up", NULL, go_up}},
                                   .needs_program = TRUE};
