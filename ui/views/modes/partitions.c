/* How the partitioned mode divides the program under the knobs as they are. That takes summaries
 * alone, so it needs no build and follows the knobs. */
#include "core/base/format.h"
#include "core/thinlink/partition/partition.h"
#include "ui/views/views.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/split.h"
#include "ui/widgets/table/table-view.h"

#define MOST_ROWS 5000
#define MOST_MODULES_NAMED 12

typedef struct {
  LtsView view;
  LtsPlot *plot;
  LtsTableView *cuts;
} PartitionsView;

typedef struct {
  const LtsScene *scene;
  const LtsThinLink *link; /* These two are gone when the job is done. */
  const LtsPartitionReport *report;
  GPtrArray *rows;
  GArray *marks;
} Division;

static LtsRow *new_row(const Division *division, const LtsCutCall *call) {
  const LtsDef *caller = &division->scene->index->defs[call->caller],
               *callee = &division->scene->index->defs[call->callee];
  guint32 from = division->link->partition_of[caller->module] + 1,
          to = division->link->partition_of[callee->module] + 1;
  LtsRow *row = lts_row_new((LtsSelection){callee->symbol, caller->symbol, caller->module});
  g_autofree char *cut = g_strdup_printf("%u → %u", from, to);
  lts_row_add_text(row, lts_names_get_short(division->scene->names, caller->symbol));
  lts_row_add_text(row, lts_names_get_short(division->scene->names, callee->symbol));
  lts_row_add_number(row, (double)from * division->link->n_partitions + to, cut);
  g_autofree char *fate = g_strjoin(", ", call->imported ? _("imported") : _("not imported"),
                                    call->hotness >= LTS_HOTNESS_HOT ? _("hot") : NULL, NULL);
  lts_row_add_text(row, fate)->style = call->imported ? "taken" : "refused";
  return row;
}

static char *describe(const Division *division, guint position) {
  const LtsPartition *partition =
      &g_array_index(division->report->partitions, LtsPartition, position);
  GString *text = g_string_new(NULL);
  g_string_printf(
      text,
      _("Partition %u\nInstructions: %s. Modules: %u. Calls between them: %s. Calls cut: %s.\n"),
      position + 1, lts_format_count((gint64)partition->instructions).text, partition->n_modules,
      lts_format_count(partition->n_inner_calls).text,
      lts_format_count(partition->n_cut_calls).text);
  guint n_named = 0;
  for (LtsModuleId module = partition->leader;
       module < division->scene->index->n_modules && n_named < MOST_MODULES_NAMED; module++) {
    if (division->link->partition_of[module] != position)
      continue;
    const char *name = lts_scene_get_module_label(division->scene, module);
    g_string_append_printf(text, "%s%s", n_named++ ? ", " : "", name);
  }
  return g_string_free(g_string_append(text, n_named < partition->n_modules ? ", …" : ""), FALSE);
}

/* Fills the input, and returns a summary in words. */
static gpointer divide(LtsJob *job, GError **error) {
  job->settings->mode = LTS_MODE_PARTITIONED;
  LtsThinLink *link = lts_thin_link_run(job->scene->index, job->settings, g_get_num_processors());
  g_autoptr(LtsPartitionReport) report = lts_partition_report_new(link);
  Division *division = job->input;
  *division = (Division){job->scene, link, report,
                         lts_job_keep(job, lts_row_array_new(), g_ptr_array_unref),
                         lts_job_keep(job, lts_marks_new(), g_array_unref)};
  for (guint i = 0; i < MIN(report->cut_calls->len, MOST_ROWS); i++)
    g_ptr_array_add(division->rows,
                    new_row(division, &g_array_index(report->cut_calls, LtsCutCall, i)));
  for (guint i = 0; i < report->partitions->len; i++) {
    const LtsPartition *partition = &g_array_index(report->partitions, LtsPartition, i);
    LtsMark mark = {i + 1,
                    (double)partition->instructions,
                    .width = 0.8,
                    .colour = LTS_COLOUR_BLUE,
                    .id = partition->leader,
                    .description = describe(division, i)};
    g_array_append_val(division->marks, mark);
  }
  lts_thin_link_unref(link);
  return g_strdup_printf(_("Partitions: %u, within %s of even. Calls cut: %s."),
                         report->partitions->len, lts_format_percent(report->imbalance).text,
                         lts_format_count(report->cut_calls->len).text);
}

static void show_partitions(gpointer view, LtsJob *job) {
  PartitionsView *self = view;
  const Division *division = job->input;
  lts_label_set(lts_view_get(self, "title"), job->result);
  lts_plot_show(self->plot, division->marks, (LtsAxis){_("Partition")},
                (LtsAxis){_("Instructions")});
  lts_table_view_set_rows(self->cuts, division->rows);
}

static void refresh(gpointer view, LtsChange changes) {
  static const LtsJobKind kind = {divide, show_partitions, LTS_JOB_PLAIN, g_free};
  if (changes & LTS_CHANGED_RUN) {
    lts_table_view_set_model(((PartitionsView *)view)->cuts, NULL);
    lts_plot_clear(((PartitionsView *)view)->plot);
  }
  lts_view_start(lts_view_new_job(view, &kind, g_new(Division, 1)));
}

static void on_partition_chosen(PartitionsView *self, guint leader) {
  lts_session_select(self->view.session, lts_selection_of_module(leader));
}

static void use_partitions(gpointer view, GVariant *parameter) {
  lts_session_set_mode(LTS_VIEW(view)->session, LTS_MODE_PARTITIONED);
  gtk_widget_activate_action(view, "workbench.knob", "s",
                             lts_knob_get_info(LTS_KNOB_PARTITIONS)->name);
}

static void build(gpointer view) {
  static const LtsColumn columns[] = {
      {N_("Caller"), LTS_COLUMN_CODE, 9},
      {N_("Callee"), LTS_COLUMN_CODE, 9},
      {N_("Across"), LTS_COLUMN_NUMBER, 4.5},
      {N_("Import"), LTS_COLUMN_TEXT, 7},
      {NULL},
  };
  PartitionsView *self = view;
  self->plot = lts_plot_new(_("Sizes of the partitions"), self, G_CALLBACK(on_partition_chosen));
  self->cuts = lts_table_view_new(_("Calls that are cut"), columns, self,
                                  G_CALLBACK(lts_view_select_row), NULL);
  lts_split_fill(lts_view_get(self, "content"), self->plot, self->cuts, 0.3);
}

const LtsViewKind lts_partitions_view = {"cuts",
                                         "modes/partitions.ui",
                                         sizeof(PartitionsView),
                                         build,
                                         refresh,
                                         .watches = LTS_CHANGED_SETTINGS,
                                         .actions = {{"partitions.use", NULL, use_partitions}}};
