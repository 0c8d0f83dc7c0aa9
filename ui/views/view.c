#include "ui/views/view.h"

/* Work that ends sooner than this is not worth a spinner. */
#define BUSY_DELAY_MS 250

typedef struct {
  LtsSession *session;
  LtsChange missed;
  gboolean is_selecting;
  LtsJob job;
  guint busy_timer;
  GtkWidget *toolbar;
  GtkWidget *stack;
  GtkWidget *content;
  GtkWidget *message;
  GtkWidget *spinner;
  const char *starter; /* An action's name. */
} LtsViewPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(LtsView, lts_view, GTK_TYPE_BOX)

static LtsViewPrivate *get_private(gpointer view) {
  return lts_view_get_instance_private(LTS_VIEW(view));
}

static void end_busy(LtsViewPrivate *private) {
  g_clear_handle_id(&private->busy_timer, g_source_remove);
  gtk_widget_set_visible(private->spinner, FALSE);
  gtk_widget_remove_css_class(private->stack, "waiting");
}

static void begin_busy(gpointer view) {
  LtsViewPrivate *private = get_private(view);
  private->busy_timer = 0;
  gtk_widget_set_visible(private->spinner, TRUE);
  gtk_widget_add_css_class(private->stack, "waiting");
}

/* Refreshes the view as if these had changed. */
static void invalidate(gpointer view, LtsChange changes) {
  LtsViewPrivate *private = get_private(view);
  LtsViewClass *class = LTS_VIEW_GET_CLASS(view);
  private->missed |= changes;
  if (!private->missed || !gtk_widget_get_mapped(view))
    return;
  gboolean is_empty = !class->needs_no_run && !lts_session_get_scene(private->session);
  /* The tools work on a run. */
  gtk_widget_set_sensitive(private->toolbar, !is_empty);
  if (is_empty) {
    lts_view_show_message(view, _("No Run Yet"),
                          _("The link has been recorded. Build it to see what it does."),
                          _("_Build"), "session.rebuild");
    return;
  }
  if (!private->content) {
    private->content = class->build(view);
    gtk_stack_add_child(GTK_STACK(private->stack), private->content);
    gtk_widget_set_visible(private->toolbar, gtk_widget_get_first_child(private->toolbar) != NULL);
    lts_view_show_content(view);
  }
  changes = private->missed;
  private->missed = 0;
  if (class->refresh)
    class->refresh(view, changes);
}

static void on_changed(LtsView *view, LtsChange changes) {
  /* What is under way is about the old run, whose symbols have other numbers. */
  if (changes & LTS_CHANGED_RUN)
    lts_job_cancel(&get_private(view)->job);
  if (get_private(view)->is_selecting && changes == LTS_CHANGED_SELECTION)
    changes = LTS_CHANGED_OWN_SELECTION;
  invalidate(view, changes & (LTS_VIEW_GET_CLASS(view)->watches | LTS_CHANGED_RUN));
}

static void map(GtkWidget *widget) {
  GTK_WIDGET_CLASS(lts_view_parent_class)->map(widget);
  invalidate(widget, 0);
}

/* On what the content has first, past the toolbar. */
static gboolean grab_focus(GtkWidget *widget) {
  GtkWidget *stack = get_private(widget)->stack;
  return gtk_widget_get_focus_child(stack) || gtk_widget_child_focus(stack, GTK_DIR_TAB_FORWARD) ||
         gtk_widget_child_focus(widget, GTK_DIR_TAB_FORWARD);
}

static void unroot(GtkWidget *widget) {
  LtsViewPrivate *private = get_private(widget);
  lts_job_cancel(&private->job);
  g_clear_handle_id(&private->busy_timer, g_source_remove);
  GTK_WIDGET_CLASS(lts_view_parent_class)->unroot(widget);
}

static void finalize(GObject *object) {
  g_object_unref(get_private(object)->session);
  G_OBJECT_CLASS(lts_view_parent_class)->finalize(object);
}

static void lts_view_class_init(LtsViewClass *class) {
  GTK_WIDGET_CLASS(class)->unroot = unroot;
  G_OBJECT_CLASS(class)->finalize = finalize;
  GTK_WIDGET_CLASS(class)->map = map;
  GTK_WIDGET_CLASS(class)->grab_focus = grab_focus;
}

static void lts_view_init(LtsView *view) {
  LtsViewPrivate *private = get_private(view);
  private->missed = LTS_CHANGED_ALL;
  gtk_orientable_set_orientation(GTK_ORIENTABLE(view), GTK_ORIENTATION_VERTICAL);
  private->toolbar = lts_add(GTK_WIDGET(view), lts_hbox_new(6, "toolbar view-toolbar"));
  gtk_widget_set_visible(private->toolbar, FALSE);

  private->stack = g_object_new(GTK_TYPE_STACK, "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);
  private->message = lts_widget_style(adw_status_page_new(), "compact");
  gtk_stack_add_child(GTK_STACK(private->stack), private->message);

  private->spinner = g_object_new(GTK_TYPE_SPINNER, "spinning", TRUE, "visible", FALSE, "halign",
                                  GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER, "width-request", 32,
                                  "height-request", 32, "can-target", FALSE, NULL);
  GtkWidget *overlay = lts_add_filling(GTK_WIDGET(view), gtk_overlay_new());
  gtk_overlay_set_child(GTK_OVERLAY(overlay), private->stack);
  gtk_overlay_add_overlay(GTK_OVERLAY(overlay), private->spinner);
}

GtkWidget *lts_view_new(GType type, LtsSession *session) {
  GtkWidget *view = g_object_new(type, NULL);
  get_private(view)->session = g_object_ref(session);
  g_signal_connect_object(session, "changed", G_CALLBACK(on_changed), view, G_CONNECT_SWAPPED);
  return view;
}

LtsSession *lts_view_get_session(gpointer view) {
  return get_private(view)->session;
}

LtsScene *lts_view_get_scene(gpointer view) {
  return lts_session_get_scene(get_private(view)->session);
}

GtkWidget *lts_view_get_toolbar(gpointer view) {
  return get_private(view)->toolbar;
}

GtkWidget *lts_view_add_tool(gpointer view, const char *icon, const char *tooltip,
                             const char *action, const char *trigger) {
  GtkWidget *button = lts_icon_button_new(icon, tooltip, action);
  lts_widget_add_shortcut(button, trigger, action);
  return lts_add(get_private(view)->toolbar, button);
}

void lts_view_add_zoom(gpointer view, const char *action) {
  static const char *const tools[][4] = {
      {"zoom-out-symbolic", N_("Zoom Out"), "(0.8)", "<Control>minus"},
      {"zoom-in-symbolic", N_("Zoom In"), "(1.25)", "<Control>plus|<Control>equal"},
      {"zoom-fit-best-symbolic", N_("Fit"), "(0.0)", "<Control>0"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(tools); i++) {
    g_autofree char *detailed = g_strconcat(action, tools[i][2], NULL);
    lts_view_add_tool(view, tools[i][0], _(tools[i][1]), detailed, tools[i][3]);
  }
}

static void update_starter(gpointer view) {
  LtsViewPrivate *private = get_private(view);
  gtk_widget_action_set_enabled(view, private->starter,
                                !lts_activity_is_busy(lts_session_get_activity(private->session)));
}

void lts_view_add_starter(gpointer view, const char *label, const char *action) {
  LtsViewPrivate *private = get_private(view);
  private->starter = action;
  GtkWidget *button = lts_add(private->toolbar,
                              lts_widget_style(lts_button_new(label, action), "suggested-action"));
  lts_widget_add_shortcut(button, "<Control>Return", action);
  g_signal_connect_object(lts_session_get_activity(private->session), "changed",
                          G_CALLBACK(update_starter), view, G_CONNECT_SWAPPED);
  update_starter(view);
}

gboolean lts_view_check_trust(gpointer view) {
  gboolean is_trusted = lts_session_get_workspace(get_private(view)->session)->trusted;
  if (!is_trusted)
    gtk_widget_activate_action(view, "session.trust", NULL);
  return is_trusted;
}

void lts_view_select(gpointer view, LtsSelection selection) {
  LtsViewPrivate *private = get_private(view);
  private->is_selecting = TRUE;
  lts_session_select(private->session, selection);
  private->is_selecting = FALSE;
}

void lts_view_select_row(gpointer view, const LtsRow *row) {
  lts_session_select(get_private(view)->session, row->selection);
}

void lts_view_start(gpointer view, const LtsJobKind *kind, gpointer state) {
  LtsViewPrivate *private = get_private(view);
  if (!private->busy_timer)
    private->busy_timer = g_timeout_add_once(BUSY_DELAY_MS, begin_busy, view);
  lts_job_start(&private->job, view, kind, state);
}

void lts_view_show_content(gpointer view) {
  LtsViewPrivate *private = get_private(view);
  end_busy(private);
  gtk_stack_set_visible_child(GTK_STACK(private->stack), private->content);
}

void lts_view_show_message(gpointer view, const char *title, const char *text, const char *button,
                           const char *action) {
  LtsViewPrivate *private = get_private(view);
  lts_job_cancel(&private->job);
  end_busy(private);
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_autofree char *markup = g_markup_escape_text(valid, -1);
  GtkWidget *remedy =
      button ? lts_widget_style(lts_button_new(button, action), "pill suggested-action") : NULL;
  if (remedy)
    gtk_widget_set_halign(remedy, GTK_ALIGN_CENTER);
  g_object_set(private->message, "title", title, "description", markup, "child", remedy, NULL);
  gtk_stack_set_visible_child(GTK_STACK(private->stack), private->message);
}

gboolean lts_view_check(gpointer view, const GError *error) {
  if (!error)
    lts_view_show_content(view);
  else if (g_error_matches(error, LTS_ERROR, LTS_ERROR_UNTRUSTED))
    lts_view_show_message(view, _("This Needs Your Consent"),
                          _("This view runs the compiler as the workspace says, and the workspace "
                            "comes from another user or machine."),
                          _("_Review…"), "session.trust");
  else
    lts_view_show_message(view, _("This Cannot Be Shown"), error->message, NULL, NULL);
  return !error;
}

void lts_view_ask_for_baseline(gpointer view) {
  lts_view_show_message(view, _("Nothing to Compare With"),
                        _("Turn a knob and rebuild. This run then becomes the baseline."),
                        _("Go to the _Knobs"), "workbench.knob::import-instr-limit");
}
