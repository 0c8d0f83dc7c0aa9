#include "ui/shell/workbench.h"

#include "ui/shell/commands.h"
#include "ui/shell/menus.h"
#include "ui/shell/notice.h"
#include "ui/shell/profile-bar.h"
#include "ui/shell/run-picker.h"
#include "ui/shell/search.h"
#include "ui/shell/status-bar.h"
#include "ui/views/inspector/inspector.h"
#include "ui/views/knobs/panel.h"
#include "ui/views/views.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/split.h"

struct _LtsWorkbench {
  GtkBox parent;
  LtsSession *session;
  GSettings *preferences;
  GtkWidget *centre; /* The bars, above the views. */
  AdwToastOverlay *toasts;
  GtkStack *views;
  GtkWidget *sidebar;
  GtkWidget *search;
  GtkWidget *knobs;
};

G_DEFINE_FINAL_TYPE(LtsWorkbench, lts_workbench, GTK_TYPE_BOX)

static const struct {
  const char *name;
  const char *title;
  GType (*get_type)(void);
} views[] = {
    {"overview", N_("Overview"), lts_overview_view_get_type},
    {"graph", N_("Graph"), lts_graph_view_get_type},
    {"decisions", N_("Decisions"), lts_decisions_view_get_type},
    {"code", N_("Code"), lts_code_view_get_type},
    {"timeline", N_("Timeline"), lts_timeline_view_get_type},
    {"size", N_("Size"), lts_size_view_get_type},
    {"compare", N_("Compare"), lts_compare_view_get_type},
    {"tune", N_("Tune"), lts_tune_view_get_type},
    {"modes", N_("Modes"), lts_modes_view_get_type},
    {"steps", N_("Steps"), lts_steps_view_get_type},
};

static const char *const shortcuts[][2] = {
    {"<Control>f|<Control>k", "workbench.search"},
    {"<Control>l", "workbench.knob::import-instr-limit"},
    {"<Control>i", "workbench.knob::inline-threshold"},
    {"Escape", "workbench.focus-view"},
    {"<Control>r|F5", "session.rebuild"},
    {"<Shift>F5", "session.build-afresh"},
    {"<Control><Shift>r", "session.revert"},
    {"<Control><Shift>c", "session.copy-flags::clang"},
    {"<Alt>Left", "session.back"},
    {"<Alt>Right", "session.forward"},
    {"F9", "session.sidebar"},
};

static void focus_search(GtkWidget *widget, const char *action, GVariant *parameter) {
  gtk_widget_grab_focus(LTS_WORKBENCH(widget)->search);
}

static void focus_view(GtkWidget *widget, const char *action, GVariant *parameter) {
  gtk_widget_grab_focus(gtk_stack_get_visible_child(LTS_WORKBENCH(widget)->views));
}

static void focus_knob(GtkWidget *widget, const char *action, GVariant *name) {
  LtsWorkbench *self = LTS_WORKBENCH(widget);
  LtsKnob knob;
  gtk_widget_set_visible(self->sidebar, TRUE);
  if (lts_knob_find(g_variant_get_string(name, NULL), &knob))
    lts_knob_panel_reveal(LTS_KNOB_PANEL(self->knobs), knob);
}

static void on_search_finished(GtkWidget *widget) {
  focus_view(widget, NULL, NULL);
}

static void on_message(LtsWorkbench *self, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_autofree char *markup = g_markup_escape_text(valid, -1);
  adw_toast_overlay_add_toast(self->toasts,
                              g_object_new(ADW_TYPE_TOAST, "title", markup, "timeout", 3, NULL));
}

/* A mouse's side buttons. */
static void on_button(GtkWidget *widget, int n_presses, double x, double y,
                      GtkGestureSingle *click) {
  guint button = gtk_gesture_single_get_current_button(click);
  if (button == 8 || button == 9)
    lts_session_travel(LTS_WORKBENCH(widget)->session, button == 8 ? -1 : 1);
}

static void add_view(LtsWorkbench *self, GtkWidget *switcher, guint i) {
  gtk_stack_add_named(self->views,
                      lts_named(views[i].name, lts_view_new(views[i].get_type(), self->session)),
                      views[i].name);
  g_autofree char *action = g_strconcat("session.view::", views[i].name, NULL);
  g_autofree char *icon = g_strdup_printf("lts-%s-symbolic", views[i].name);
  g_autofree char *trigger = g_strdup_printf("<Alt>%u", (i + 1) % 10);
  GtkWidget *content = lts_vbox_new(2, NULL);
  lts_add(content, gtk_image_new_from_icon_name(icon));
  lts_add(content, gtk_label_new(_(views[i].title)));
  GtkWidget *button =
      g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", content, "has-frame", FALSE, NULL);
  gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(button), action);
  lts_add(switcher, lts_widget_label(button, _(views[i].title)));
  lts_widget_add_shortcut(self, trigger, action);
}

static GtkWidget *new_header(LtsWorkbench *self) {
  AdwHeaderBar *header = ADW_HEADER_BAR(adw_header_bar_new());
  adw_header_bar_pack_start(header,
                            lts_icon_button_new("go-previous-symbolic", _("Back"), "session.back"));
  adw_header_bar_pack_start(
      header, lts_icon_button_new("go-next-symbolic", _("Forward"), "session.forward"));
  adw_header_bar_pack_start(header,
                            lts_named("run", lts_run_picker_new(self->session, LTS_PICK_RUN)));
  adw_header_bar_pack_start(header, lts_run_picker_new(self->session, LTS_PICK_BASELINE));
  self->search = lts_search_new(self->session);
  g_signal_connect_swapped(self->search, "finished", G_CALLBACK(on_search_finished), self);
  adw_header_bar_set_title_widget(header, self->search);
  adw_header_bar_pack_end(header, lts_menu_button_new());
  GtkWidget *sidebar = g_object_new(
      GTK_TYPE_TOGGLE_BUTTON, "icon-name", "sidebar-show-right-symbolic", "tooltip-text",
      _("Inspector and Knobs"), "action-name", "session.sidebar", NULL);
  adw_header_bar_pack_end(header, lts_widget_label(sidebar, _("Inspector and Knobs")));
  GtkWidget *rebuild = lts_named("rebuild", lts_button_new(_("Rebuild"), "session.rebuild"));
  gtk_widget_set_tooltip_text(rebuild, _("Build with the knobs as they are"));
  adw_header_bar_pack_end(header, lts_widget_style(rebuild, "suggested-action"));
  return GTK_WIDGET(header);
}

/* The switcher, the views and the sidebar, from left to right. */
static GtkWidget *new_body(LtsWorkbench *self) {
  GtkWidget *body = lts_hbox_new(0, NULL);
  GtkWidget *switcher = lts_vbox_new(0, "switcher");
  lts_add(body, lts_scroller_new(switcher));
  lts_add(body, gtk_separator_new(GTK_ORIENTATION_VERTICAL));
  self->views = g_object_new(GTK_TYPE_STACK, "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);
  for (guint i = 0; i < G_N_ELEMENTS(views); i++)
    add_view(self, switcher, i);
  self->toasts = g_object_new(ADW_TYPE_TOAST_OVERLAY, "name", "toasts", "child", self->views, NULL);
  self->centre = lts_vbox_new(0, NULL);
  lts_add_filling(self->centre, GTK_WIDGET(self->toasts));
  self->knobs = lts_view_new(LTS_TYPE_KNOB_PANEL, self->session);
  GtkWidget *inspector = lts_named("inspector", lts_view_new(LTS_TYPE_INSPECTOR, self->session));
  self->sidebar = lts_split_new_remembered(GTK_ORIENTATION_VERTICAL, inspector, self->knobs,
                                           self->preferences, "inspector-share");
  lts_add_filling(body, lts_split_new_remembered(GTK_ORIENTATION_HORIZONTAL, self->centre,
                                                 lts_widget_style(self->sidebar, "side"),
                                                 self->preferences, "views-share"));
  return body;
}

/* Makes a property both an action and something that is remembered. */
static void expose(LtsWorkbench *self, LtsCommands *commands, const char *name, gpointer object,
                   const char *property) {
  g_autoptr(GPropertyAction) action = g_property_action_new(name, object, property);
  g_action_map_add_action(G_ACTION_MAP(commands), G_ACTION(action));
  g_settings_bind(self->preferences, name, object, property,
                  G_SETTINGS_BIND_GET_NO_CHANGES | G_SETTINGS_BIND_GET | G_SETTINGS_BIND_SET |
                      G_SETTINGS_BIND_NO_SENSITIVITY);
}

static void unroot(GtkWidget *widget) {
  LtsWorkbench *self = LTS_WORKBENCH(widget);
  g_signal_handlers_disconnect_by_data(self->session, self);
  lts_session_close(self->session);
  g_settings_unbind(self->views, "visible-child-name");
  g_settings_unbind(self->sidebar, "visible");
  GTK_WIDGET_CLASS(lts_workbench_parent_class)->unroot(widget);
}

static void finalize(GObject *object) {
  g_object_unref(LTS_WORKBENCH(object)->session);
  g_object_unref(LTS_WORKBENCH(object)->preferences);
  G_OBJECT_CLASS(lts_workbench_parent_class)->finalize(object);
}

static void lts_workbench_class_init(LtsWorkbenchClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  widget_class->unroot = unroot;
  gtk_widget_class_install_action(widget_class, "workbench.search", NULL, focus_search);
  gtk_widget_class_install_action(widget_class, "workbench.focus-view", NULL, focus_view);
  gtk_widget_class_install_action(widget_class, "workbench.knob", "s", focus_knob);
}

static void lts_workbench_init(LtsWorkbench *self) {
  gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
  for (gsize i = 0; i < G_N_ELEMENTS(shortcuts); i++)
    lts_widget_add_shortcut(self, shortcuts[i][0], shortcuts[i][1]);
  gtk_gesture_single_set_button(lts_widget_listen(GTK_WIDGET(self), gtk_gesture_click_new(),
                                                  "pressed", G_CALLBACK(on_button)),
                                0);
}

GtkWidget *lts_workbench_new(LtsWorkspace *workspace, GSettings *preferences) {
  LtsWorkbench *self = g_object_new(LTS_TYPE_WORKBENCH, NULL);
  LtsSession *session = self->session = lts_session_new(workspace);
  self->preferences = g_object_ref(preferences);
  LtsCommands *commands = lts_commands_install(GTK_WIDGET(self), session);
  lts_add(GTK_WIDGET(self), new_header(self));
  lts_add_filling(GTK_WIDGET(self), new_body(self));
  lts_workbench_add_bar(self, lts_named("notice", lts_notice_new(session)));
  lts_workbench_add_bar(self, lts_named("profile", lts_profile_bar_new(session)));
  gtk_box_append(GTK_BOX(self), lts_named("status", lts_status_bar_new(session)));
  expose(self, commands, "view", self->views, "visible-child-name");
  expose(self, commands, "sidebar", self->sidebar, "visible");
  g_signal_connect_swapped(session, "failed", G_CALLBACK(lts_dialog_show_error), self);
  g_signal_connect_swapped(session, "message", G_CALLBACK(on_message), self);
  return GTK_WIDGET(self);
}

void lts_workbench_add_bar(LtsWorkbench *self, GtkWidget *bar) {
  gtk_box_prepend(GTK_BOX(self->centre), bar);
}

LtsSession *lts_workbench_get_session(LtsWorkbench *self) {
  return self->session;
}
