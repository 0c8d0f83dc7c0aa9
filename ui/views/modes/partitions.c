/* How the partitioned mode divides the program under the knobs as they are. That takes summaries
 * alone, so it needs no build and follows the knobs. */
#include "core/base/format.h"
#include "core/thinlink/partition/partition.h"
#include "ui/views/views.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/split.h"
#include "ui/widgets/table-view.h"

#define MOST_ROWS 5000
#define MOST_MODULES_NAMED 12

struct _LtsPartitionsView {
  LtsView parent;
  GtkWidget *summary;
  LtsPlot *plot;
  LtsTableView *cuts;
};

G_DEFINE_FINAL_TYPE(LtsPartitionsView, lts_partitions_view, LTS_TYPE_VIEW)

typedef struct {
  LtsScene *scene;
  LtsSettings *settings;
  LtsThinLink *link;
  LtsPartitionReport *report;
  GPtrArray *rows;
} Dividing;

static LtsRow *new_row(const Dividing *job, const LtsCutCall *call) {
  const LtsDef *caller = &job->scene->index->defs[call->caller],
               *callee = &job->scene->index->defs[call->callee];
  guint32 from = job->link->partition_of[caller->module] + 1,
          to = job->link->partition_of[callee->module] + 1;
  LtsRow *row = lts_row_new((LtsSelection){callee->symbol, caller->symbol, caller->module});
  g_autofree char *cut = g_strdup_printf("%u → %u", from, to);
  lts_row_add_text(row, lts_names_get_short(job->scene->names, caller->symbol));
  lts_row_add_text(row, lts_names_get_short(job->scene->names, callee->symbol));
  lts_row_add_number(row, (double)from * job->link->n_partitions + to, cut);
  g_autofree char *fate = g_strjoin(", ", call->imported ? _("imported") : _("not imported"),
                                    call->hotness >= LTS_HOTNESS_HOT ? _("hot") : NULL, NULL);
  lts_row_add_text(row, fate)->style = call->imported ? "taken" : "refused";
  return row;
}

static gboolean divide(gpointer state, GCancellable *cancellable, GError **error) {
  Dividing *job = state;
  job->settings->mode = LTS_MODE_PARTITIONED;
  job->link = lts_thin_link_run(job->scene->index, job->settings, g_get_num_processors());
  job->report = lts_partition_report_new(job->link);
  job->rows = lts_row_array_new();
  for (guint i = 0; i < MIN(job->report->cut_calls->len, MOST_ROWS); i++)
    g_ptr_array_add(job->rows, new_row(job, &g_array_index(job->report->cut_calls, LtsCutCall, i)));
  return TRUE;
}

static char *describe(const Dividing *job, guint position) {
  const LtsPartition *partition = &g_array_index(job->report->partitions, LtsPartition, position);
  GString *text = g_string_new(NULL);
  g_string_printf(
      text,
      _("Partition %u\nInstructions: %s. Modules: %u. Calls between them: %s. Calls cut: %s.\n"),
      position + 1, lts_format_count((gint64)partition->instructions).text, partition->n_modules,
      lts_format_count(partition->n_inner_calls).text,
      lts_format_count(partition->n_cut_calls).text);
  guint n_named = 0;
  for (LtsModuleId module = partition->leader;
       module < job->scene->index->n_modules && n_named < MOST_MODULES_NAMED; module++) {
    if (job->link->partition_of[module] != position)
      continue;
    g_autofree char *name = lts_module_name_shorten(lts_scene_get_module_name(job->scene, module));
    g_string_append_printf(text, "%s%s", n_named++ ? ", " : "", name);
  }
  return g_string_free(g_string_append(text, n_named < partition->n_modules ? ", …" : ""), FALSE);
}

static void show_partitions(gpointer owner, gpointer state, const GError *error) {
  LtsPartitionsView *self = owner;
  const Dividing *job = state;
  const GArray *partitions = job->report->partitions;
  lts_view_show_content(self);
  lts_label_printf(self->summary, _("Partitions: %u, within %s of even. Calls cut: %s."),
                   partitions->len, lts_format_percent(job->report->imbalance).text,
                   lts_format_count(job->report->cut_calls->len).text);
  lts_plot_reset(self->plot, (LtsAxis){_("Partition")}, (LtsAxis){_("Instructions")});
  for (guint i = 0; i < partitions->len; i++) {
    const LtsPartition *partition = &g_array_index(partitions, LtsPartition, i);
    lts_plot_add(self->plot, (LtsMark){.x = i + 1,
                                       .y = (double)partition->instructions,
                                       .width = 0.8,
                                       .colour = LTS_COLOUR_BLUE,
                                       .id = partition->leader,
                                       .description = describe(job, i)});
  }
  lts_table_view_set_rows(self->cuts, job->rows);
}

static void free_dividing(gpointer state) {
  Dividing *job = state;
  g_clear_pointer(&job->rows, g_ptr_array_unref);
  g_clear_pointer(&job->report, lts_partition_report_free);
  g_clear_pointer(&job->link, lts_thin_link_unref);
  lts_settings_free(job->settings);
  lts_scene_unref(job->scene);
  g_free(job);
}

static void refresh(LtsView *view, LtsChange changes) {
  static const LtsJobKind kind = {divide, show_partitions, free_dividing};
  if (changes & LTS_CHANGED_RUN) {
    lts_table_view_set_model(LTS_PARTITIONS_VIEW(view)->cuts, NULL);
    lts_plot_reset(LTS_PARTITIONS_VIEW(view)->plot, (LtsAxis){""}, (LtsAxis){""});
  }
  Dividing job = {lts_scene_ref(lts_view_get_scene(view)),
                  lts_settings_copy(lts_session_get_settings(lts_view_get_session(view)))};
  lts_view_start(view, &kind, g_memdup2(&job, sizeof job));
}

static void on_partition_chosen(LtsPartitionsView *self, guint leader) {
  lts_session_select(lts_view_get_session(self), lts_selection_of_module(leader));
}

static void use_partitions(GtkWidget *widget, const char *action, GVariant *parameter) {
  lts_session_set_mode(lts_view_get_session(widget), LTS_MODE_PARTITIONED);
  gtk_widget_activate_action(widget, "workbench.knob", "s",
                             lts_knob_get_info(LTS_KNOB_PARTITIONS)->name);
}

static GtkWidget *build(LtsView *view) {
  static const LtsColumn columns[] = {
      {N_("Cut Call From"), LTS_COLUMN_CODE, 9},
      {N_("To"), LTS_COLUMN_CODE, 9},
      {N_("Cut"), LTS_COLUMN_NUMBER, 4.5},
      {N_("Callee"), LTS_COLUMN_TEXT, 7},
      {NULL},
  };
  LtsPartitionsView *self = LTS_PARTITIONS_VIEW(view);
  self->summary = lts_add_filling(lts_view_get_toolbar(view), lts_label_new(NULL, "heading"));
  lts_add(lts_view_get_toolbar(view), lts_button_new(_("Use _Partitions"), "partitions.use"));
  self->plot = LTS_PLOT(lts_widget_style(lts_plot_new(_("Sizes of the partitions")), "view"));
  self->cuts = LTS_TABLE_VIEW(lts_table_view_new(_("Calls that are cut"), columns));
  g_signal_connect_swapped(self->plot, "activated", G_CALLBACK(on_partition_chosen), self);
  g_signal_connect_swapped(self->cuts, "chosen", G_CALLBACK(lts_view_select_row), self);
  return lts_split_new(GTK_ORIENTATION_HORIZONTAL, GTK_WIDGET(self->plot), GTK_WIDGET(self->cuts),
                       0.38);
}

static void lts_partitions_view_class_init(LtsPartitionsViewClass *class) {
  class->parent_class.build = build;
  class->parent_class.refresh = refresh;
  class->parent_class.watches = LTS_CHANGED_SETTINGS;
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "partitions.use", NULL, use_partitions);
}

static void lts_partitions_view_init(LtsPartitionsView *self) {}
