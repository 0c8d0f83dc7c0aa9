/* Finds the decisions of the run on show that make a test fail. */
#include "core/report/tune/bisection.h"
#include "ui/views/tune/pages.h"
#include "ui/widgets/document.h"

#include <math.h>

typedef struct {
  LtsView view;
  gint64 run; /* That the result is about. */
} BisectPage;

static void say(gpointer view, const char *text, const char *style) {
  GtkWidget *label = lts_view_get(view, "message");
  lts_label_set(label, text);
  gtk_widget_set_css_classes(label, (const char *[]){style, NULL});
  gtk_widget_set_visible(label, *text != '\0');
  gtk_widget_set_visible(lts_view_get(view, "introduction"), FALSE);
}

/* The latest step is first, where it is in sight. */
static void show_step(LtsJob *job, gpointer line) {
  GtkWidget *steps = lts_view_get(job->owner, "steps");
  g_autofree char *text = g_strjoin("\n", line, gtk_label_get_text(GTK_LABEL(steps)), NULL);
  lts_label_set(steps, g_strchomp(text));
}

static void on_step(const LtsBisectStep *step, gpointer job) {
  lts_job_post(job, show_step, lts_report_bisect_step(step), g_free);
}

static gpointer bisect(LtsJob *job, GError **error) {
  LtsBisectRequest *request = job->input;
  request->progress = job->build.progress;
  request->on_step = on_step;
  request->data = job;
  const LtsConsent *consent = lts_store_check_trust(job->store, FALSE, error);
  g_autoptr(LtsBisection) bisection =
      consent ? lts_bisect(job->store, job->scene->run, consent, request, job->cancellable, error)
              : NULL;
  return bisection ? lts_report_bisection(bisection, job->scene->run, job->scene->names) : NULL;
}

/* The result's links lead to symbols of its own run. */
static void refresh(gpointer view, LtsChange changes) {
  const LtsScene *scene = lts_view_get_scene(view);
  gtk_widget_set_sensitive(lts_view_get(view, "result"),
                           scene && scene->run->info->id == ((BisectPage *)view)->run);
}

static void show_result(gpointer view, LtsJob *job) {
  if (job->result)
    lts_add(lts_view_get(view, "result"), lts_document_new(job->result));
  say(view,
      job->error    ? job->error->message
      : job->result ? ""
                    : _("Stopped. Starting again with the same test resumes it."),
      job->error ? "error" : NULL);
  refresh(view, LTS_CHANGED_RUN);
}

static const char *read_timeout(gpointer view, double *seconds) {
  g_autofree char *text = lts_entry_dup_text(lts_view_get(view, "timeout"));
  char *end = text;
  *seconds = g_strtod(text, &end);
  return !*text ||
                 (*seconds > 0 && isfinite(*seconds) && (!*end || g_str_equal(g_strchug(end), "s")))
             ? NULL
             : _("The timeout is a number of seconds, such as 30.");
}

static void start(gpointer view, GVariant *parameter) {
  static const LtsJobKind kind = {bisect, show_result, LTS_JOB_READS, (GDestroyNotify)lts_doc_free};
  const LtsScene *scene = lts_view_get_scene(view);
  g_autofree char *command = lts_entry_dup_text(lts_view_get(view, "test"));
  LtsBisectRequest request = {command};
  const char *refusal = !scene || scene->run->info->status != LTS_RUN_DONE
                            ? _("There is no program to test. Rebuild first.")
                        : !*command ? _("Enter a test that fails, such as “{} --self-check”.")
                                    : read_timeout(view, &request.timeout_seconds);
  if (refusal)
    say(view, refusal, "error");
  if (refusal || !scene || !lts_view_check_trust(view))
    return;
  LtsJob *job = lts_view_new_job(view, &kind, g_memdup2(&request, sizeof request));
  lts_job_keep(job, g_steal_pointer(&command), g_free);
  ((BisectPage *)view)->run = scene->run->info->id;
  lts_remove_all(lts_view_get(view, "result"));
  lts_label_set(lts_view_get(view, "steps"), "");
  g_autofree char *title = g_strdup_printf(_("Bisecting run %d…"), (int)scene->run->info->id);
  say(view, title, "heading");
  lts_activity_start(LTS_VIEW(view)->session->activity, _("Bisecting"), job);
}

static void on_entered(GtkWidget *view) {
  gtk_widget_activate_action(view, "bisect.start", NULL);
}

static void build(gpointer view) {
  lts_view_connect(view, "test", "activate", G_CALLBACK(on_entered));
}

const LtsViewKind lts_bisect_page = {"bisect",
                                     "tune/bisect.ui",
                                     sizeof(BisectPage),
                                     build,
                                     refresh,
                                     .actions = {{"bisect.start", NULL, start}},
                                     .needs_no_run = TRUE,
                                     .starter = "bisect.start"};
