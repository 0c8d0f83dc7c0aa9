#include "ui/views/view.h"

/* Work that ends sooner than this is not worth a spinner. */
#define BUSY_DELAY_MS 250

/* Each kind of view is a subclass of GtkBox, since actions belong to a widget's class. */
typedef struct {
  GtkBoxClass parent;
  const LtsViewKind *kind;
} ViewClass;

static const LtsViewKind *get_kind(gpointer view) {
  return ((const ViewClass *)G_OBJECT_GET_CLASS(view))->kind;
}

static void end_busy(LtsView *self) {
  g_clear_handle_id(&self->busy_timer, g_source_remove);
  gtk_widget_set_visible(self->spinner, FALSE);
  gtk_widget_remove_css_class(self->stack, "waiting");
}

static void begin_busy(gpointer view) {
  LtsView *self = view;
  self->busy_timer = 0;
  gtk_widget_set_visible(self->spinner, TRUE);
  gtk_widget_add_css_class(self->stack, "waiting");
}

/* `button` and `action` are optional. */
static void offer(LtsView *self, const char *title, const char *text, const char *button,
                  const char *action) {
  lts_jobs_cancel(self, self->started);
  end_busy(self);
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_autofree char *markup = g_markup_escape_text(valid, -1);
  GtkWidget *remedy =
      button ? lts_widget_style(lts_button_new(button, action), "pill suggested-action") : NULL;
  if (remedy)
    gtk_widget_set_halign(remedy, GTK_ALIGN_CENTER);
  if (!self->message) {
    self->message = lts_widget_style(adw_status_page_new(), "compact");
    gtk_stack_add_child(GTK_STACK(self->stack), self->message);
  }
  g_object_set(self->message, "title", title, "description", markup, "child", remedy, NULL);
  gtk_stack_set_visible_child(GTK_STACK(self->stack), self->message);
}

static void update_starter(gpointer view) {
  gtk_widget_action_set_enabled(view, get_kind(view)->starter,
                                !LTS_VIEW(view)->session->activity->job);
}

static void build(LtsView *self, const LtsViewKind *kind) {
  g_autofree char *path = g_strconcat("views/", kind->layout, NULL);
  self->layout = lts_layout_load(path);
  if (kind->build)
    kind->build(self);
  gtk_box_prepend(GTK_BOX(self), lts_view_get(self, "toolbar"));
  gtk_stack_add_child(GTK_STACK(self->stack), lts_view_get(self, "content"));
  lts_view_show_content(self);
  if (kind->starter) {
    lts_connect(self->session->activity, "changed", G_CALLBACK(update_starter), self);
    update_starter(self);
  }
}

static gboolean is_looked_at(LtsView *self) {
  const LtsViewKind *kind = get_kind(self);
  return kind->take_look && g_str_equal(self->session->look->view, kind->name);
}

/* Refreshes the view for the changes that it has missed. */
static void catch_up(LtsView *self) {
  const LtsViewKind *kind = get_kind(self);
  if (!self->missed || self->is_held || !gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  gboolean is_empty = !kind->needs_no_run && !lts_view_get_scene(self);
  gboolean has_failed = !is_empty && kind->needs_program &&
                        lts_view_get_scene(self)->run->info->status == LTS_RUN_FAILED;
  /* The tools work on a run. */
  if (self->layout)
    gtk_widget_set_sensitive(lts_view_get(self, "toolbar"), !is_empty && !has_failed);
  if (is_empty) {
    offer(self, _("No Run Yet"), _("The link has been recorded. Build it to see what it does."),
          _("_Build"), "session.rebuild");
    return;
  }
  if (has_failed) {
    offer(self, _("No Program"), _("This run has failed. The Overview says why."), NULL, NULL);
    return;
  }
  if (!self->layout)
    build(self, kind);
  LtsChange changes = self->missed;
  self->missed = 0;
  if (changes & LTS_CHANGED_LOOK && is_looked_at(self)) {
    kind->take_look(self, self->session->look);
    changes |= kind->watches;
  }
  if (kind->refresh)
    kind->refresh(self, changes);
}

static void on_changed(LtsView *self, LtsChange changes) {
  /* What is under way is about the old run, whose symbols have other numbers. */
  if (changes & LTS_CHANGED_RUN && self->started) {
    lts_jobs_cancel(self, self->started);
    g_clear_pointer(&self->shown, lts_job_unref);
  }
  if (self->is_selecting && changes == LTS_CHANGED_SELECTION)
    changes = LTS_CHANGED_OWN_SELECTION;
  self->missed |= changes & (get_kind(self)->watches | LTS_CHANGED_RUN);
  if (changes & LTS_CHANGED_LOOK && is_looked_at(self))
    self->missed |= LTS_CHANGED_LOOK;
  catch_up(self);
}

/* On what the content has first, past the toolbar. */
static gboolean grab_focus(GtkWidget *widget) {
  GtkWidget *stack = LTS_VIEW(widget)->stack;
  return gtk_widget_get_focus_child(stack) || gtk_widget_child_focus(stack, GTK_DIR_TAB_FORWARD) ||
         gtk_widget_child_focus(widget, GTK_DIR_TAB_FORWARD);
}

static void unroot(GtkWidget *widget) {
  lts_jobs_cancel(widget, NULL);
  end_busy(LTS_VIEW(widget));
  GTK_WIDGET_CLASS(g_type_class_peek(GTK_TYPE_BOX))->unroot(widget);
}

static void finalize(GObject *object) {
  g_clear_pointer(&LTS_VIEW(object)->shown, lts_job_unref);
  g_clear_object(&LTS_VIEW(object)->layout);
  g_object_unref(LTS_VIEW(object)->session);
  G_OBJECT_CLASS(g_type_class_peek(GTK_TYPE_BOX))->finalize(object);
}

static void activate(GtkWidget *widget, const char *name, GVariant *parameter) {
  const LtsViewAction *action = get_kind(widget)->actions;
  while (!g_str_equal(action->name, name))
    action++;
  action->activate(widget, parameter);
}

static void init_class(gpointer class, gpointer data) {
  const LtsViewKind *kind = ((ViewClass *)class)->kind = data;
  G_OBJECT_CLASS(class)->finalize = finalize;
  GTK_WIDGET_CLASS(class)->unroot = unroot;
  GTK_WIDGET_CLASS(class)->grab_focus = grab_focus;
  for (gsize i = 0; i < G_N_ELEMENTS(kind->actions) && kind->actions[i].name; i++)
    gtk_widget_class_install_action(class, kind->actions[i].name, kind->actions[i].parameter_type,
                                    activate);
}

static GType get_type(const LtsViewKind *kind) {
  g_autofree char *name = g_strconcat("LtsView-", kind->name, NULL);
  GTypeInfo info = {sizeof(ViewClass), .class_init = init_class, .class_data = kind,
                    .instance_size = kind->size};
  GType known = g_type_from_name(name);
  return known ? known : g_type_register_static(GTK_TYPE_BOX, name, &info, 0);
}

GtkWidget *lts_view_new(const LtsViewKind *kind, LtsSession *session) {
  LtsView *self = g_object_new(get_type(kind), "name", kind->name, "orientation",
                               GTK_ORIENTATION_VERTICAL, NULL);
  g_autoptr(GtkBuilder) layout = lts_layout_load("views/view.ui");
  self->session = g_object_ref(session);
  self->missed = LTS_CHANGED_ALL;
  self->stack = lts_layout_get(layout, "stack");
  self->spinner = lts_layout_get(layout, "spinner");
  lts_add(GTK_WIDGET(self), lts_layout_get(layout, "overlay"));
  lts_connect(session, "changed", G_CALLBACK(on_changed), self);
  return lts_connect(self, "map", G_CALLBACK(catch_up), self);
}

void lts_view_hold(gpointer view, gboolean is_held) {
  LTS_VIEW(view)->is_held = is_held;
  catch_up(view);
}

LtsScene *lts_view_get_scene(gpointer view) {
  return lts_session_get_scene(LTS_VIEW(view)->session);
}

LtsLook *lts_view_dup_look(gpointer view) {
  LtsLook look = {get_kind(view)->name};
  if (get_kind(view)->give_look && LTS_VIEW(view)->layout)
    get_kind(view)->give_look(view, &look);
  return lts_look_copy(&look);
}

gpointer lts_view_get(gpointer view, const char *id) {
  return lts_layout_get(LTS_VIEW(view)->layout, id);
}

guint lts_view_get_choice(gpointer view, const char *id) {
  return gtk_drop_down_get_selected(lts_view_get(view, id));
}

void lts_view_connect(gpointer view, const char *id, const char *signal, GCallback handler) {
  lts_connect(lts_view_get(view, id), signal, handler, view);
}

LtsBenchSpec lts_view_read_benchmark(LtsJob *job) {
  LtsView *self = job->owner;
  const char *command =
      lts_job_keep(job, lts_entry_dup_text(lts_view_get(self, "benchmark")), g_free);
  char *folder = g_strdup(self->session->workspace->recipe->command_directory);
  return (LtsBenchSpec){*command ? command : NULL, lts_job_keep(job, folder, g_free),
                        lts_view_get_choice(self, "score")};
}

gboolean lts_view_check_trust(gpointer view) {
  gboolean is_trusted = LTS_VIEW(view)->session->workspace->trusted;
  if (!is_trusted)
    gtk_widget_activate_action(view, "session.trust", NULL);
  return is_trusted;
}

void lts_view_select(gpointer view, LtsSelection selection) {
  LtsView *self = view;
  self->is_selecting = TRUE;
  lts_session_select(self->session, selection);
  self->is_selecting = FALSE;
}

void lts_view_select_row(gpointer view, const LtsRow *row) {
  lts_session_select(LTS_VIEW(view)->session, row->selection);
}

LtsJob *lts_view_new_job(gpointer view, const LtsJobKind *kind, gpointer input) {
  return lts_session_new_job(LTS_VIEW(view)->session, view, kind, input);
}

void lts_view_start(LtsJob *job) {
  LtsView *self = job->owner;
  if (!self->busy_timer)
    self->busy_timer = g_timeout_add_once(BUSY_DELAY_MS, begin_busy, self);
  self->started = job->kind;
  if (job->done == job->kind->done)
    job->done = lts_view_show;
  lts_job_start(job);
}

void lts_view_show(gpointer view, LtsJob *job) {
  if (job->error) {
    lts_view_show_error(view, job->error);
    return;
  }
  lts_view_show_content(view);
  LtsJob *old = LTS_VIEW(view)->shown;
  LTS_VIEW(view)->shown = lts_job_ref(job);
  job->kind->done(view, job);
  g_clear_pointer(&old, lts_job_unref);
}

void lts_view_report_saving(gpointer view, LtsJob *job) {
  g_autofree char *name = job->result ? g_path_get_basename(job->result) : NULL;
  if (name)
    lts_session_tell(LTS_VIEW(view)->session, _("Saved %s"), name);
  else
    lts_session_fail(LTS_VIEW(view)->session, job->error);
}

void lts_view_show_content(gpointer view) {
  end_busy(view);
  gtk_stack_set_visible_child(GTK_STACK(LTS_VIEW(view)->stack), lts_view_get(view, "content"));
}

void lts_view_show_message(gpointer view, const char *title, const char *text) {
  offer(view, title, text, NULL, NULL);
}

void lts_view_show_error(gpointer view, const GError *error) {
  if (g_error_matches(error, LTS_ERROR, LTS_ERROR_UNTRUSTED))
    offer(view, _("This Needs Your Consent"),
          _("This view runs the compiler as the workspace says, and the workspace "
            "comes from another user or machine."),
          _("_Review…"), "session.trust");
  else
    lts_view_show_message(view, _("This Cannot Be Shown"), error->message);
}

void lts_view_ask_for_baseline(gpointer view) {
  offer(view, _("Nothing to Compare With"),
        _("Turn a knob and rebuild. This run then becomes the baseline."), _("Go to the _Knobs"),
        "workbench.knob::import-instr-limit");
}
