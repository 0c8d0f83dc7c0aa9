/* Sweeps or searches the knobs, starting from their present values. Between sessions it shows the
 * latest that the workspace has. */
#include "core/base/shell.h"
#include "core/report/tune/rivals.h"
#include "core/report/tune/tuning.h"
#include "core/tune/saved.h"
#include "ui/views/tune/form.h"
#include "ui/views/tune/pages.h"
#include "ui/views/tune/results.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/document.h"
#include "ui/widgets/split.h"

typedef struct {
  LtsView view;
  LtsPlot *plot;
  LtsTableView *table;
  gint64 session;         /* The latest saved one that has been asked for. */
  gboolean is_edited;     /* The fields are the user's, and no saved session replaces them. */
  gboolean needs_consent; /* They came from a stranger's session. */
  gboolean has_error;     /* The message is about this window's latest session. */
} Tuner;

typedef struct {
  LtsTuneRequest request;
  guint n_candidates;
  gint64 start;
} Tuning;

typedef struct {
  LtsSavedTuning *saved;
  LtsTuneResults *results;
} Restored;

/* `text` is NULL for nothing. */
static void say(Tuner *self, const char *text, gboolean is_error) {
  GtkWidget *label = lts_view_get(self, "message");
  self->has_error = is_error;
  lts_label_set(label, text ? text : "");
  gtk_widget_set_css_classes(label, (const char *[]){is_error ? "error" : NULL, NULL});
  gtk_widget_set_visible(label, text != NULL);
}

static void show_results(Tuner *self, const LtsTuneResults *results) {
  gboolean has_ring = FALSE, has_bars = FALSE;
  for (guint i = 0; i < results->marks->len; i++) {
    has_ring |= g_array_index(results->marks, LtsMark, i).ringed;
    has_bars |= g_array_index(results->marks, LtsMark, i).margin > 0;
  }
  gtk_widget_set_visible(lts_view_get(self, "ring"), has_ring);
  gtk_widget_set_visible(lts_view_get(self, "bars"), has_bars);
  gtk_widget_set_visible(lts_view_get(self, "introduction"), FALSE);
  lts_table_view_set_rows(self->table, results->rows);
  lts_table_view_hide_empty_columns(self->table);
  lts_plot_show(self->plot, results->marks, results->x, results->y);
}

static void show_progress(Tuner *self, const char *text, double fraction) {
  g_object_set(lts_view_get(self, "progress"), "visible", TRUE, "text", text, "fraction",
               CLAMP(fraction, 0.0, 1.0), NULL);
}

static void take_news(LtsJob *job, gpointer news) {
  const LtsTuneResults *results = news;
  show_results(job->owner, results);
  show_progress(job->owner, results->step, results->fraction);
}

static void on_point(const LtsTuning *tuning, guint position, gpointer data) {
  LtsJob *job = data;
  const Tuning *input = job->input;
  LtsTuneResults *results = lts_tune_results_new(tuning);
  double seconds = (double)(g_get_monotonic_time() - input->start) / G_USEC_PER_SEC;
  lts_tune_results_add_step(results, tuning, input->n_candidates,
                            seconds / input->request.budget_seconds);
  lts_activity_retitle(job, results->step);
  lts_job_post(job, take_news, results, (GDestroyNotify)lts_tune_results_free);
}

static gpointer tune(LtsJob *job, GError **error) {
  Tuning *input = job->input;
  input->request.build = job->build;
  input->request.on_point = on_point;
  input->n_candidates = lts_tune_count_candidates(&input->request);
  input->start = g_get_monotonic_time();
  return lts_tune(job->store, &input->request, job->cancellable, error);
}

/* The result is shown as the workspace has saved it. */
static void end_tuning(gpointer view, LtsJob *job) {
  Tuner *self = view;
  gtk_widget_set_visible(lts_view_get(self, "progress"), FALSE);
  if (job->error)
    say(self, job->error->message, TRUE);
  self->session = -1;
  lts_session_reload(self->view.session);
}

static const LtsJobKind tuning_kind = {tune, end_tuning, LTS_JOB_BUILDS,
                                       (GDestroyNotify)lts_tuning_free};

static gpointer restore(LtsJob *job, GError **error) {
  LtsSavedTuning *saved = lts_job_keep(
      job, lts_saved_tuning_load(job->store, *(gint64 *)job->input, error), lts_saved_tuning_free);
  if (!saved)
    return NULL;
  Restored restored = {
      saved, lts_job_keep(job, lts_tune_results_new(saved->tuning), lts_tune_results_free)};
  return g_memdup2(&restored, sizeof restored);
}

static void show_verdict(Tuner *self, const LtsTuning *tuning) {
  g_autoptr(LtsDoc) verdict = lts_report_verdict(NULL, tuning);
  g_autoptr(LtsDoc) rivals = lts_doc_section(NULL, NULL, NULL);
  lts_report_rivals(rivals, tuning, self->view.session->workspace->recipe);
  g_autofree char *words = lts_doc_dup_words(verdict, FALSE);
  lts_label_set(lts_view_get(self, "verdict"), words);
  gboolean descending;
  if (lts_table_view_get_order(self->table, &descending) < 0)
    lts_table_view_reveal_row(self->table, tuning->verdict.recommended);
  lts_remove_all(lts_view_get(self, "rivals"));
  lts_add(lts_view_get(self, "rivals"), lts_document_new(rivals));
  gboolean has_pgo = tuning->rivals->pgo.position || tuning->rivals->pgo.failure;
  g_object_set(lts_view_get(self, "details"), "visible", lts_doc_is_shown(rivals, LTS_IN_WINDOW),
               "label", has_pgo ? _("What PGO Gave") : _("What Your Own Linker Gave"), NULL);
  g_autofree char *label =
      g_strdup_printf(_("Use Run %d"), (int)self->view.session->workspace->tuning.chosen);
  gtk_button_set_label(lts_view_get(self, "use"), label);
}

static void show_restored(gpointer view, LtsJob *job) {
  Tuner *self = view;
  const Restored *restored = job->result;
  if (!restored) {
    say(self, job->error->message, TRUE);
    return;
  }
  const LtsSavedTuning *saved = restored->saved;
  if (!self->is_edited) {
    lts_tune_form_fill(self, &saved->request, saved->is_own);
    self->is_edited = FALSE;
    self->needs_consent = !saved->is_own;
  }
  show_results(self, restored->results);
  gtk_widget_set_visible(lts_view_get(self, "outcome"), saved->tuning->is_done);
  if (saved->tuning->is_done)
    show_verdict(self, saved->tuning);
  if (!self->has_error)
    say(self,
        saved->tuning->is_done
            ? NULL
            : _("Stopped. Starting again with the same knobs and fields resumes it."),
        FALSE);
}

static const LtsJobKind restoring = {restore, show_restored, LTS_JOB_READS, g_free};

static void clear_results(Tuner *self) {
  lts_jobs_cancel(self, &restoring);
  lts_table_view_set_model(self->table, NULL);
  lts_plot_clear(self->plot);
  gtk_widget_set_visible(lts_view_get(self, "outcome"), FALSE);
  gtk_widget_set_visible(lts_view_get(self, "introduction"), TRUE);
}

static void refresh(gpointer view, LtsChange changes) {
  Tuner *self = view;
  const LtsWorkspace *workspace = self->view.session->workspace;
  const LtsTuningRow *latest = &workspace->tuning;
  gtk_widget_set_visible(lts_view_get(self, "use"),
                         lts_workspace_has_run(workspace, latest->chosen) &&
                             workspace->scene->run->info->id != latest->chosen);
  if (latest->session == self->session || lts_jobs_are_running(self, &tuning_kind))
    return;
  self->session = latest->session;
  if (self->session)
    lts_job_start(
        lts_view_new_job(self, &restoring, g_memdup2(&self->session, sizeof self->session)));
  else
    clear_results(self);
}

static void on_consent(Tuner *self) {
  self->needs_consent = FALSE;
  gtk_widget_activate_action(GTK_WIDGET(self), "tune.start", NULL);
}

static void ask_for_consent(Tuner *self, const LtsTuneRequest *request) {
  g_autoptr(GString) commands = g_string_new(NULL);
  g_autofree char *build = request->pgo.words ? lts_shell_join(request->pgo.words) : NULL;
  const char *lines[] = {request->bench.command, request->check_command, build};
  g_string_printf(commands, "cd %s\n", request->bench.directory);
  for (gsize i = 0; i < G_N_ELEMENTS(lines); i++)
    if (lines[i])
      g_string_append_printf(commands, "%s\n", lines[i]);
  AdwMessageDialog *dialog = lts_dialog_new(self, _("Run These Commands?"),
                                            _("They come from a tuning by another user or on "
                                              "another machine, and can do anything that you can."),
                                            commands->str);
  adw_message_dialog_add_responses(dialog, "close", _("_Cancel"), "run", _("_Run"), NULL);
  adw_message_dialog_set_response_appearance(dialog, "run", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_default_response(dialog, "close");
  lts_connect(dialog, "response::run", G_CALLBACK(on_consent), self);
  gtk_window_present(GTK_WINDOW(dialog));
}

static void start(gpointer view, GVariant *parameter) {
  Tuner *self = view;
  if (!lts_view_check_trust(self))
    return;
  Tuning *input = g_new0(Tuning, 1);
  LtsJob *job = lts_view_new_job(self, &tuning_kind, input);
  const char *refusal = lts_tune_form_read(job, &input->request);
  gboolean asks = !refusal && self->needs_consent && input->request.bench.command;
  say(self, refusal, refusal != NULL);
  if (asks)
    ask_for_consent(self, &input->request);
  if (refusal || asks) {
    lts_job_discard(job);
    return;
  }
  self->is_edited = TRUE;
  clear_results(self);
  show_progress(self, _("Building the starting point"), 0);
  lts_activity_start(self->view.session->activity, _("Tuning"), job);
}

/* A candidate is best held against where its session started. */
static void adopt(Tuner *self, guint run) {
  LtsSession *session = self->view.session;
  gint64 start = session->workspace->tuning.start;
  gboolean is_saved = !lts_jobs_are_running(self, &tuning_kind);
  if (!run || (is_saved && !lts_workspace_has_run(session->workspace, run))) {
    lts_session_tell(session, "%s",
                     run ? _("That run has been deleted") : _("That candidate has no run"));
    return;
  }
  if (is_saved && run != start && !session->baseline_is_pinned &&
      lts_workspace_has_run(session->workspace, start))
    lts_session_choose_baseline(session, start, TRUE);
  lts_session_show_run(session, run, TRUE);
  lts_session_tell(session, _("Adopted the settings of run %u"), run);
}

static void use_recommended(gpointer view, GVariant *parameter) {
  adopt(view, (guint)LTS_VIEW(view)->session->workspace->tuning.chosen);
}

static void on_row(Tuner *self, const LtsRow *row) {
  const LtsCell *run = &g_array_index(row->cells, LtsCell, 0);
  adopt(self, *run->text ? (guint)run->number : 0);
}

static void on_edited(Tuner *self) {
  self->is_edited = TRUE;
}

static void build(gpointer view) {
  Tuner *self = view;
  lts_tune_form_build(self);
  lts_view_connect(self, "sweep", "changed", G_CALLBACK(on_edited));
  lts_view_connect(self, "benchmark", "changed", G_CALLBACK(on_edited));
  self->plot = lts_plot_new(_("Pareto plot"), self, G_CALLBACK(adopt));
  self->table =
      lts_table_view_new(_("Candidates"), lts_tune_columns, self, NULL, G_CALLBACK(on_row));
  gtk_overlay_set_child(lts_view_get(self, "chart"), GTK_WIDGET(self->plot));
  lts_split_fill(lts_view_get(self, "results"), lts_view_get(self, "chart"), self->table, 0.55);
}

const LtsViewKind lts_tuner_page = {
    "tuner",
    "tune/tuner.ui",
    sizeof(Tuner),
    build,
    refresh,
    .watches = LTS_CHANGED_HISTORY,
    .actions = {{"tune.start", NULL, start}, {"tune.use", NULL, use_recommended}},
    .needs_no_run = TRUE,
    .starter = "tune.start"};
