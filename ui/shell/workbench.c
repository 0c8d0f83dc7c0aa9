#include "ui/shell/workbench.h"

#include "ui/shell/bars.h"
#include "ui/shell/commands.h"
#include "ui/shell/run-picker.h"
#include "ui/shell/search.h"
#include "ui/views/views.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/split.h"

/* Of the window, for what the panels need at the least. Beyond it none is of much use. */
#define MOST_FILL 0.8

struct _LtsWorkbench {
  GtkBox parent;
  LtsSession *session;
  GtkBuilder *layout;
  GtkWidget *search;
  GtkWidget *inspector;
  GtkWidget *knobs;
  LtsEditor *editor;
  gboolean sidebar_gave_way; /* To the editor. */
  GtkStack *tabs;            /* Of the sidebar, in a lesson. */
  GtkWidget *cover;
  GQueue held; /* Views that wait for a frame of their own. */
};

G_DEFINE_FINAL_TYPE(LtsWorkbench, lts_workbench, GTK_TYPE_BOX)

#define VIEW(name, title, key) {&lts_##name##_view, title, key},

static const struct {
  const LtsViewKind *kind;
  const char *title;
  char key; /* With Alt. */
} views[] = {LTS_FOR_EACH_VIEW(VIEW)};

static gpointer get_part(gpointer self, const char *id) {
  return lts_layout_get(LTS_WORKBENCH(self)->layout, id);
}

static void focus_search(GtkWidget *widget, const char *action, GVariant *parameter) {
  gtk_widget_grab_focus(LTS_WORKBENCH(widget)->search);
}

static void focus_view(GtkWidget *widget, const char *action, GVariant *parameter) {
  gtk_widget_grab_focus(gtk_stack_get_visible_child(get_part(widget, "views")));
}

static void focus_knob(GtkWidget *widget, const char *action, GVariant *name) {
  LtsWorkbench *self = LTS_WORKBENCH(widget);
  LtsKnob knob;
  gtk_widget_set_visible(get_part(self, "sidebar"), TRUE);
  if (self->tabs && !self->cover)
    gtk_stack_set_visible_child(self->tabs, self->knobs);
  if (lts_knob_find(g_variant_get_string(name, NULL), &knob))
    lts_knob_panel_reveal(self->knobs, knob);
}

static void on_message(LtsWorkbench *self, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_autofree char *markup = g_markup_escape_text(valid, -1);
  adw_toast_overlay_add_toast(get_part(self, "toasts"),
                              g_object_new(ADW_TYPE_TOAST, "title", markup, "timeout", 3, NULL));
}

static void show_status(LtsWorkbench *self) {
  LtsSession *session = self->session;
  gboolean is_idle = !session->activity->job, is_tweaked = lts_session_is_tweaked(session);
  g_autofree char *summary = lts_status_describe(session);
  lts_label_set(get_part(self, "summary"), summary);
  gtk_widget_set_css_classes(get_part(self, "summary"),
                             (const char *[]){"numeric", is_tweaked ? "accent" : NULL, NULL});
  gtk_widget_set_visible(get_part(self, "summary"), is_idle);
  gtk_widget_set_visible(get_part(self, "revert"), is_idle && is_tweaked);
  gtk_widget_set_visible(get_part(self, "warnings"), is_idle && session->activity->warnings->len);
}

static void on_changed(LtsWorkbench *self, LtsChange changes) {
  gboolean is_trusted = self->session->workspace->trusted;
  gtk_widget_set_visible(get_part(self, "untrusted"), !is_trusted);
  gtk_widget_set_visible(get_part(self, "outdated"),
                         is_trusted && !self->editor && self->session->inputs_changed);
  if (changes & LTS_CHANGED_PROFILE && !self->cover)
    lts_profile_bar_fill(get_part(self, "profile"), self->session);
  if (changes & LTS_CHANGED_LOOK)
    gtk_stack_set_visible_child_name(get_part(self, "views"), self->session->look->view);
  show_status(self);
}

/* A mouse's side buttons. */
static void on_button(GtkWidget *widget, int n_presses, double x, double y,
                      GtkGestureSingle *click) {
  guint button = gtk_gesture_single_get_current_button(click);
  if (button == 8 || button == 9)
    lts_session_travel(LTS_WORKBENCH(widget)->session, button == 8 ? -1 : 1);
}

static void add_view(LtsWorkbench *self, guint i) {
  gtk_stack_add_named(get_part(self, "views"), lts_view_new(views[i].kind, self->session),
                      views[i].kind->name);
  g_autofree char *action = g_strconcat("session.view::", views[i].kind->name, NULL);
  g_autofree char *icon = g_strdup_printf("lts-%s-symbolic", views[i].kind->name);
  g_autofree char *trigger = g_strdup_printf("<Alt>%c", views[i].key);
  GtkWidget *content = lts_vbox_new(2, NULL);
  lts_add(content, gtk_image_new_from_icon_name(icon));
  lts_add(content, gtk_label_new(_(views[i].title)));
  g_autofree char *hint =
      g_strdup_printf(_("%s (Alt+%c)"), _(views[i].title), g_ascii_toupper(views[i].key));
  GtkWidget *button = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", content, "has-frame", FALSE,
                                   "tooltip-text", hint, NULL);
  gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(button), action);
  lts_add(get_part(self, "switcher"), lts_widget_label(button, _(views[i].title)));
  lts_widget_add_shortcut(self, trigger, action);
}

/* Makes a property both an action and something that is remembered. */
static void expose(GSettings *preferences, GActionMap *commands, const char *name, gpointer object,
                   const char *property) {
  g_autoptr(GPropertyAction) action = g_property_action_new(name, object, property);
  g_action_map_add_action(commands, G_ACTION(action));
  g_settings_bind(preferences, name, object, property,
                  G_SETTINGS_BIND_GET_NO_CHANGES | G_SETTINGS_BIND_GET | G_SETTINGS_BIND_SET |
                      G_SETTINGS_BIND_NO_SENSITIVITY);
}

/* Whether the editor, the view and the sidebar do not fit side by side. */
static gboolean is_crowded(LtsWorkbench *self) {
  GtkRoot *root = gtk_widget_get_root(GTK_WIDGET(self));
  if (!root || !gtk_widget_get_visible(GTK_WIDGET(self->editor)) ||
      !gtk_widget_get_visible(get_part(self, "sidebar")))
    return FALSE;
  int needed, room = gtk_widget_get_width(GTK_WIDGET(root));
  if (room == 0)
    gtk_window_get_default_size(GTK_WINDOW(root), &room, &(int){0});
  gtk_widget_measure(get_part(self, "content"), GTK_ORIENTATION_HORIZONTAL, -1, &needed, NULL, NULL,
                     NULL);
  return needed > room * MOST_FILL;
}

static void put_editor_above(LtsWorkbench *self, gboolean is_above) {
  g_object_set(get_part(self, "desk"), "orientation",
               is_above ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL, NULL);
  lts_editor_set_wide(self->editor, is_above);
}

static void make_room_for_editor(LtsWorkbench *self) {
  gboolean is_shown = gtk_widget_get_visible(GTK_WIDGET(self->editor));
  gtk_widget_set_css_classes(get_part(self, "toasts"),
                             (const char *[]){is_shown ? "beside-editor" : NULL, NULL});
  /* A lesson has to stay in sight, so there the editor goes above the view. */
  if (self->tabs) {
    put_editor_above(self, FALSE);
    put_editor_above(self, is_crowded(self));
  } else if (is_crowded(self) || (!is_shown && self->sidebar_gave_way)) {
    gtk_widget_set_visible(get_part(self, "sidebar"), !is_shown);
    self->sidebar_gave_way = is_shown;
  }
}

static void make_room_for_sidebar(LtsWorkbench *self) {
  self->sidebar_gave_way = FALSE;
  if (self->tabs)
    make_room_for_editor(self);
  else if (is_crowded(self))
    gtk_widget_set_visible(GTK_WIDGET(self->editor), FALSE);
}

static void compile(LtsWorkbench *self, GVariant *afresh) {
  lts_editor_rebuild(self->editor, g_variant_get_boolean(afresh));
}

static void toggle_editor(LtsWorkbench *self) {
  gboolean shows = !gtk_widget_get_visible(GTK_WIDGET(self->editor));
  gtk_widget_set_visible(GTK_WIDGET(self->editor), shows);
  gtk_widget_grab_focus(shows ? GTK_WIDGET(self->editor)
                              : gtk_stack_get_visible_child(get_part(self, "views")));
}

static void show_editor_state(GSimpleAction *action, GParamSpec *property, GtkWidget *editor) {
  g_simple_action_set_state(action, g_variant_new_boolean(gtk_widget_get_visible(editor)));
}

static void add_editor(LtsWorkbench *self, GSettings *preferences) {
  gtk_paned_set_start_child(get_part(self, "desk"), GTK_WIDGET(self->editor));
  lts_split_remember(get_part(self, "desk"), preferences, "editor-share");
  g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
  g_autoptr(GSimpleAction) shown =
      g_simple_action_new_stateful("editor", NULL, g_variant_new_boolean(FALSE));
  g_autoptr(GSimpleAction) compiling = g_simple_action_new("compile", G_VARIANT_TYPE_BOOLEAN);
  g_action_map_add_action(G_ACTION_MAP(group),
                          lts_connect(shown, "activate", G_CALLBACK(toggle_editor), self));
  g_action_map_add_action(G_ACTION_MAP(group),
                          lts_connect(compiling, "activate", G_CALLBACK(compile), self));
  gtk_widget_insert_action_group(GTK_WIDGET(self), "workbench", G_ACTION_GROUP(group));
  lts_connect(self->editor, "notify::visible", G_CALLBACK(show_editor_state), shown);
  lts_widget_add_shortcut(self, "F4", "workbench.editor");
  gtk_widget_set_visible(get_part(self, "editor_toggle"), TRUE);
  lts_connect(self->editor, "notify::visible", G_CALLBACK(make_room_for_editor), self);
  lts_connect(get_part(self, "views"), "notify::visible-child", G_CALLBACK(make_room_for_editor),
              self);
  lts_connect(gtk_settings_get_default(), "notify::gtk-xft-dpi", G_CALLBACK(make_room_for_editor),
              self);
  lts_connect(get_part(self, "sidebar"), "notify::visible", G_CALLBACK(make_room_for_sidebar),
              self);
}

static void unroot(GtkWidget *widget) {
  LtsWorkbench *self = LTS_WORKBENCH(widget);
  g_signal_handlers_disconnect_by_data(self->session, self);
  g_signal_handlers_disconnect_by_data(self->session->activity, self);
  lts_session_close(self->session);
  g_queue_clear(&self->held);
  if (self->sidebar_gave_way)
    gtk_widget_set_visible(GTK_WIDGET(self->editor), FALSE);
  g_settings_unbind(get_part(self, "views"), "visible-child-name");
  g_settings_unbind(get_part(self, "sidebar"), "visible");
  GTK_WIDGET_CLASS(lts_workbench_parent_class)->unroot(widget);
}

static void finalize(GObject *object) {
  g_object_unref(LTS_WORKBENCH(object)->session);
  g_object_unref(LTS_WORKBENCH(object)->layout);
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
  self->layout = lts_layout_load("shell/workbench.ui");
  lts_add_filling(GTK_WIDGET(self), get_part(self, "content"));
  lts_connect(get_part(self, "click"), "pressed", G_CALLBACK(on_button), self);
}

static gboolean release_next(gpointer data) {
  LtsWorkbench *self = data;
  GtkWidget *view = g_queue_pop_head(&self->held);
  if (view)
    lts_view_hold(view, FALSE);
  if (view && view == gtk_stack_get_visible_child(get_part(self, "views")))
    gtk_widget_grab_focus(view);
  return G_SOURCE_REMOVE;
}

static gboolean on_frame(GtkWidget *widget, GdkFrameClock *clock, gpointer data) {
  g_idle_add_full(G_PRIORITY_DEFAULT, release_next, g_object_ref(widget), g_object_unref);
  return LTS_WORKBENCH(widget)->held.length > 1;
}

/* All in one frame would stall the window. A project with an editor is small, and has to know at
 * once how much room its view takes. */
static void build_frame_by_frame(LtsWorkbench *self) {
  GtkWidget *parts[] = {gtk_stack_get_visible_child(get_part(self, "views")), self->knobs,
                        self->inspector};
  for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
    lts_view_hold(parts[i], TRUE);
    g_queue_push_tail(&self->held, parts[i]);
  }
  gtk_widget_add_tick_callback(GTK_WIDGET(self), on_frame, NULL, NULL);
}

GtkWidget *lts_workbench_new(LtsWorkspace *workspace, GSettings *preferences, GMenuModel *menu) {
  LtsWorkbench *self = g_object_new(LTS_TYPE_WORKBENCH, NULL);
  LtsSession *session = self->session = lts_session_new(workspace);
  GActionMap *commands = lts_commands_install(GTK_WIDGET(self), session);
  self->search = lts_search_new(session);
  adw_header_bar_set_title_widget(get_part(self, "header"), self->search);
  gtk_menu_button_set_menu_model(get_part(self, "menu"), menu);
  lts_target_picker_follow(get_part(self, "target"), session);
  lts_run_picker_follow(get_part(self, "run"), session, LTS_PICK_RUN);
  lts_run_picker_follow(get_part(self, "baseline"), session, LTS_PICK_BASELINE);
  lts_progress_bar_follow(get_part(self, "progress"), session->activity);

  for (guint i = 0; i < G_N_ELEMENTS(views); i++)
    add_view(self, i);
  self->knobs = lts_view_new(&lts_knob_panel, session);
  self->inspector = lts_view_new(&lts_inspector, session);
  gtk_paned_set_start_child(get_part(self, "sidebar"), self->inspector);
  gtk_paned_set_end_child(get_part(self, "sidebar"), self->knobs);
  lts_split_remember(get_part(self, "sidebar"), preferences, "inspector-share");
  lts_split_remember(get_part(self, "body"), preferences, "views-share");
  g_autofree char *remembered = g_settings_get_string(preferences, "view");
  if (!g_strv_contains(lts_view_names, remembered))
    g_settings_reset(preferences, "view");
  expose(preferences, commands, "view", get_part(self, "views"), "visible-child-name");
  expose(preferences, commands, "sidebar", get_part(self, "sidebar"), "visible");
  if ((self->editor = lts_editor_new(session, preferences)))
    add_editor(self, preferences);
  else
    build_frame_by_frame(self);

  lts_connect(session, "changed", G_CALLBACK(on_changed), self);
  lts_connect(session, "failed", G_CALLBACK(lts_dialog_show_error), self);
  lts_connect(session, "message", G_CALLBACK(on_message), self);
  lts_connect(session->activity, "changed", G_CALLBACK(show_status), self);
  on_changed(self, LTS_CHANGED_ALL);
  return GTK_WIDGET(self);
}

void lts_workbench_add_bar(LtsWorkbench *self, GtkWidget *bar) {
  gtk_box_prepend(get_part(self, "centre"), bar);
}

void lts_workbench_add_lesson(LtsWorkbench *self, GtkWidget *lesson) {
  GtkPaned *sidebar = get_part(self, "sidebar");
  g_autoptr(GtkWidget) inspector = g_object_ref(self->inspector);
  g_autoptr(GtkWidget) knobs = g_object_ref(self->knobs);
  GtkWidget *box = lts_vbox_new(0, "tabs");
  g_object_set(sidebar, "start-child", box, "end-child", NULL, "visible", TRUE, NULL);
  self->tabs = g_object_new(GTK_TYPE_STACK, "vexpand", TRUE, "vhomogeneous", FALSE, NULL);
  gtk_stack_add_titled(self->tabs, lesson, "lesson", _("Lesson"));
  gtk_stack_add_titled(self->tabs, inspector, "inspector", _("Inspector"));
  gtk_stack_add_titled(self->tabs, knobs, "knobs", _("Knobs"));
  lts_add(box, g_object_new(GTK_TYPE_STACK_SWITCHER, "stack", self->tabs, "name", "tabs", NULL));
  lts_add(box, GTK_WIDGET(self->tabs));
}

void lts_workbench_withhold(LtsWorkbench *self, gboolean inspector, GtkWidget *cover) {
  gtk_stack_set_visible_child_name(self->tabs, "lesson");
  gtk_stack_page_set_visible(
      gtk_stack_get_page(self->tabs, gtk_stack_get_child_by_name(self->tabs, "inspector")),
      !inspector);
  gtk_stack_page_set_visible(gtk_stack_get_page(self->tabs, self->knobs), !cover);
  if (self->cover)
    gtk_box_remove(get_part(self, "centre"), self->cover);
  self->cover = cover ? lts_add(get_part(self, "centre"), cover) : NULL;
  static const char *const telling[] = {"desk", "status", "profile"};
  for (gsize i = 0; i < G_N_ELEMENTS(telling); i++)
    gtk_widget_set_visible(get_part(self, telling[i]), !cover);
  GtkWidget *tools[] = {self->search, get_part(self, "switcher"), get_part(self, "editor_toggle"),
                        get_part(self, "run"), get_part(self, "baseline")};
  for (gsize i = 0; i < G_N_ELEMENTS(tools); i++)
    gtk_widget_set_sensitive(tools[i], !cover);
  on_changed(self, LTS_CHANGED_PROFILE);
}

LtsLook *lts_workbench_dup_look(LtsWorkbench *self) {
  return lts_view_dup_look(gtk_stack_get_visible_child(get_part(self, "views")));
}

LtsEditor *lts_workbench_get_editor(LtsWorkbench *self) {
  return self->editor;
}

LtsSession *lts_workbench_get_session(LtsWorkbench *self) {
  return self->session;
}
