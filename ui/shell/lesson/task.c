#include "ui/shell/lesson/task.h"

#include "core/playground/rebuild.h"
#include "ui/shell/lesson/parts.h"
#include "ui/widgets/widgets.h"

struct _LtsTaskBox {
  GtkBox parent;
  LtsSession *session;
  LtsEditor *editor;
  LtsLessonPlace place;
  const LtsLessonTask *task;
  LtsJob *keeper;
  GtkWidget *open; /* All that goes when it is solved. */
  GtkWidget *hints, *entry, *verdict, *hint_button, *reveal_button;
  guint n_hints;
  char *answer; /* One that waits for the session's build to end. */
};

G_DEFINE_FINAL_TYPE(LtsTaskBox, lts_task_box, GTK_TYPE_BOX)

typedef struct {
  LtsLessonPlace place;
  const char *answer;
  gint64 run;
} Attempt;

static LtsJob *new_job(LtsTaskBox *self, const LtsJobKind *kind) {
  Attempt *attempt = g_new(Attempt, 1);
  LtsJob *job = lts_job_new(self, kind, attempt);
  lts_job_keep(job, lts_job_ref(self->keeper), lts_job_unref);
  *attempt = (Attempt){self->place, lts_job_keep(job, g_steal_pointer(&self->answer), g_free)};
  attempt->place.cancellable = job->cancellable;
  return job;
}

static void say(LtsTaskBox *self, const char *text, const char *style) {
  lts_label_set(self->verdict, text);
  g_object_set(self->verdict, "css-classes", (const char *[]){style, NULL}, "visible", TRUE, NULL);
  g_signal_emit_by_name(self, "grew");
}

static void conclude(LtsTaskBox *self) {
  gtk_widget_set_visible(self->open, FALSE);
  /* Its names can be links now. */
  gtk_box_remove(GTK_BOX(self), gtk_widget_get_first_child(GTK_WIDGET(self)));
  gtk_box_prepend(GTK_BOX(self), lts_prose_new(self->task->question, self->session));
  if (self->task->explanation)
    lts_add(GTK_WIDGET(self),
            lts_named("explanation", lts_prose_new(self->task->explanation, self->session)));
  g_signal_emit_by_name(self, "solved");
  g_signal_emit_by_name(self, "grew");
}

static gpointer judge(LtsJob *job, GError **error) {
  Attempt *attempt = job->input;
  return lts_task_judge(&attempt->place, attempt->answer, &attempt->run, error) ? attempt : NULL;
}

static void show_verdict(gpointer owner, LtsJob *job) {
  LtsTaskBox *self = owner;
  const Attempt *attempt = job->input;
  if (!gtk_widget_get_visible(self->open))
    return;
  if (attempt->run)
    lts_session_show_run(self->session, attempt->run, self->task->kind == LTS_TASK_CHANGE);
  if (job->result) {
    const char *answer = self->task->kind == LTS_TASK_FIND      ? attempt->answer
                         : self->task->kind != LTS_TASK_PREDICT ? ""
                         : *attempt->answer == 'y'              ? _("Yes.")
                                                                : _("No.");
    g_autofree char *words =
        *answer ? g_strdup_printf(_("✓ Right: %s"), answer) : g_strdup(_("✓ Right"));
    say(self, words, "taken");
    conclude(self);
    return;
  }
  say(self, job->error ? job->error->message : "", "refused");
  gtk_widget_set_visible(self->reveal_button, TRUE);
}

/* An answer that has to be built takes its turn among the session's builds. */
static void judge_in_turn(LtsTaskBox *self) {
  static const LtsJobKind kind = {judge, show_verdict};
  if (self->answer && self->task->kind < LTS_TASK_CHANGE)
    lts_job_start(new_job(self, &kind));
  else if (self->answer && !self->session->activity->job)
    lts_activity_start(self->session->activity, _("Checking the answer"), new_job(self, &kind));
}

/* A refusal was about the code as it was. */
static void on_changed(LtsTaskBox *self, LtsChange changes) {
  const LtsScene *scene = lts_session_get_scene(self->session);
  if (changes & LTS_CHANGED_RUN && scene && lts_run_is_draft(scene->run->info) &&
      self->task->kind == LTS_TASK_CHANGE && gtk_widget_has_css_class(self->verdict, "refused"))
    gtk_widget_set_visible(self->verdict, FALSE);
}

static char *dup_answer(LtsTaskBox *self, GVariant *choice) {
  switch (self->task->kind) {
  case LTS_TASK_PREDICT:
    return g_variant_dup_string(choice, NULL);
  case LTS_TASK_FIND:
    return lts_entry_dup_text(self->entry);
  default:
    if (self->editor)
      lts_editor_get_sources(self->editor); /* It saves them. */
    return lts_settings_format(self->session->settings);
  }
}

static void check(GtkWidget *widget, const char *action, GVariant *choice) {
  LtsTaskBox *self = LTS_TASK_BOX(widget);
  char *answer = dup_answer(self, choice);
  g_free(self->answer);
  self->answer = answer;
  say(self, _("Checking…"), "dim-label");
  judge_in_turn(self);
}

static void on_entered(GtkWidget *widget) {
  check(widget, NULL, NULL);
}

static void give_hint(GtkWidget *widget, const char *action, GVariant *parameter) {
  LtsTaskBox *self = LTS_TASK_BOX(widget);
  lts_add(self->hints, lts_prose_new(self->task->hints[self->n_hints++], NULL));
  gtk_widget_set_visible(self->hints, TRUE);
  if (!self->task->hints[self->n_hints]) {
    gtk_widget_set_visible(self->reveal_button, TRUE);
    gtk_widget_set_visible(self->hint_button, FALSE);
  }
  g_signal_emit_by_name(self, "grew");
}

static gpointer solve(LtsJob *job, GError **error) {
  return lts_task_solve(&((const Attempt *)job->input)->place, error);
}

static void show_solution(gpointer owner, LtsJob *job) {
  LtsTaskBox *self = owner;
  const LtsSolution *solution = job->result;
  if (!solution) {
    say(self, job->error->message, "refused");
    return;
  }
  g_autofree char *words = g_strdup_printf(_("Answer: %s"), solution->words);
  gtk_widget_set_visible(self->verdict, FALSE);
  lts_add(owner, lts_named("solution", lts_prose_new(words, NULL)));
  lts_add(owner, lts_diff_new(solution->edit, "%s"));
  conclude(self);
}

static void reveal(GtkWidget *widget, const char *action, GVariant *parameter) {
  static const LtsJobKind kind = {solve, show_solution, LTS_JOB_PLAIN,
                                  (GDestroyNotify)lts_solution_free};
  lts_jobs_cancel(widget, NULL);
  lts_job_start(new_job(LTS_TASK_BOX(widget), &kind));
}

static void unroot(GtkWidget *widget) {
  LtsTaskBox *self = LTS_TASK_BOX(widget);
  g_clear_pointer(&self->answer, g_free);
  if (self->session->activity->job && self->session->activity->job->owner == self)
    lts_activity_abandon(self->session->activity);
  lts_jobs_cancel(self, NULL);
  GTK_WIDGET_CLASS(lts_task_box_parent_class)->unroot(widget);
}

static void finalize(GObject *object) {
  lts_job_unref(LTS_TASK_BOX(object)->keeper);
  g_object_unref(LTS_TASK_BOX(object)->session);
  G_OBJECT_CLASS(lts_task_box_parent_class)->finalize(object);
}

static void lts_task_box_class_init(LtsTaskBoxClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  widget_class->unroot = unroot;
  lts_signal_new(class, "solved", G_TYPE_NONE);
  lts_signal_new(class, "grew", G_TYPE_NONE);
  gtk_widget_class_install_action(widget_class, "task.predict", "s", check);
  gtk_widget_class_install_action(widget_class, "task.check", NULL, check);
  gtk_widget_class_install_action(widget_class, "task.hint", NULL, give_hint);
  gtk_widget_class_install_action(widget_class, "task.reveal", NULL, reveal);
}

static void lts_task_box_init(LtsTaskBox *self) {}

static GtkWidget *add_button(GtkWidget *row, const char *label, const char *action, gboolean flat) {
  return lts_add(row, lts_widget_style(lts_button_new(label, action),
                                       flat ? "small flat" : "small suggested-action"));
}

static void add_controls(LtsTaskBox *self) {
  self->hints = lts_add(self->open, lts_named("hints", lts_vbox_new(4, "dim-label")));
  gtk_widget_set_visible(self->hints, FALSE);
  GtkWidget *row = lts_add(self->open, lts_hbox_new(6, NULL));
  if (self->task->kind == LTS_TASK_FIND) {
    self->entry =
        g_object_new(GTK_TYPE_ENTRY, "name", "answer", "width-chars", 6, "max-width-chars", 6,
                     "hexpand", TRUE, "placeholder-text", _("Your answer"), NULL);
    lts_add(row, lts_widget_label(self->entry, _("Your answer")));
    lts_connect(self->entry, "activate", G_CALLBACK(on_entered), self);
  }
  if (self->task->kind == LTS_TASK_PREDICT) {
    add_button(row, _("Yes"), "task.predict::yes", FALSE);
    add_button(row, _("No"), "task.predict::no", FALSE);
  } else {
    add_button(row, _("Check"), "task.check", FALSE);
  }
  self->hint_button = add_button(row, _("Hint"), "task.hint", TRUE);
  self->reveal_button = add_button(row, _("Give Up"), "task.reveal", TRUE);
  gtk_widget_set_visible(self->hint_button, *self->task->hints != NULL);
  gtk_widget_set_visible(self->reveal_button, FALSE);
}

GtkWidget *lts_task_box_new(LtsWorkbench *workbench, LtsLessonPlace place, LtsJob *keeper,
                            gboolean is_done) {
  LtsTaskBox *self = g_object_new(LTS_TYPE_TASK_BOX, "orientation", GTK_ORIENTATION_VERTICAL,
                                  "spacing", 6, "name", "task", NULL);
  GtkWidget *box = lts_widget_style(GTK_WIDGET(self), "task");
  self->session = g_object_ref(lts_workbench_get_session(workbench));
  self->editor = lts_workbench_get_editor(workbench);
  self->place = place;
  self->task = &lts_place_get_step(&place)->task;
  self->keeper = lts_job_ref(keeper);
  gboolean is_covered = self->task->kind == LTS_TASK_PREDICT && !is_done;
  lts_add(box, lts_prose_new(self->task->question, is_covered ? NULL : self->session));
  self->open = lts_add(box, lts_vbox_new(6, NULL));
  self->verdict = lts_add(box, lts_named("verdict", lts_paragraph_new(NULL, NULL)));
  lts_paragraph_limit(self->verdict, 5);
  gtk_widget_set_visible(self->verdict, FALSE);
  if (is_done)
    reveal(box, NULL, NULL);
  else
    add_controls(self);
  lts_connect(self->session, "changed", G_CALLBACK(on_changed), self);
  lts_connect(self->session->activity, "changed", G_CALLBACK(judge_in_turn), self);
  return box;
}
