#include "ui/shell/status-bar.h"

#include "core/base/format.h"
#include "ui/shell/progress-line.h"
#include "ui/widgets/widgets.h"
#include "ui/widgets/words.h"

struct _LtsStatusBar {
  GtkBox parent;
  LtsSession *session;
  GtkWidget *summary;
  GtkWidget *revert;
  GtkWidget *warnings;
};

G_DEFINE_FINAL_TYPE(LtsStatusBar, lts_status_bar, GTK_TYPE_BOX)

static void add_part(GString *line, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void add_part(GString *line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_string_append(line, line->len ? "  ·  " : "");
  g_string_append_vprintf(line, format, arguments);
  va_end(arguments);
}

static void describe_run(GString *line, const LtsRunInfo *info, const LtsScene *baseline) {
  add_part(line, _("Run %s"), lts_format_count(info->id).text);
  if (baseline && baseline->run->info != info)
    add_part(
        line, _("text %s (%s against run %s)"), lts_format_bytes(info->text_bytes).text,
        lts_format_growth((double)baseline->run->info->text_bytes, (double)info->text_bytes).text,
        lts_format_count(baseline->run->info->id).text);
  else
    add_part(line, _("text %s"), lts_format_bytes(info->text_bytes).text);
  add_part(line,
           lts_plural("%u of %u module compiled in %s", "%u of %u modules compiled in %s",
                      info->n_modules),
           info->n_modules - info->n_reused, info->n_modules,
           lts_format_seconds(info->usage.wall_seconds).text);
}

static void describe_what_if(GString *line, const LtsForecast *what_if, const LtsRunInfo *info) {
  add_part(line, _("Imports: %s gained, %s lost"), lts_format_count(what_if->imports_gained).text,
           lts_format_count(what_if->imports_lost).text);
  add_part(line,
           lts_plural("%u of %u module to rebuild", "%u of %u modules to rebuild", info->n_modules),
           what_if->n_rebuilt, info->n_modules);
  if (what_if->inlines_gained || what_if->inlines_lost || what_if->inlines_unsure)
    add_part(line, _("Predicted inlines: %s gained, %s lost, %s unsure"),
             lts_format_count((gint64)what_if->inlines_gained).text,
             lts_format_count((gint64)what_if->inlines_lost).text,
             lts_format_count((gint64)what_if->inlines_unsure).text);
  if (info->planned_by_lld)
    add_part(line, "%s", _("estimates, since lld planned this run"));
}

static void update(LtsStatusBar *self) {
  LtsSession *session = self->session;
  LtsActivity *activity = lts_session_get_activity(session);
  const LtsScene *scene = lts_session_get_scene(session);
  const LtsForecast *what_if = lts_session_get_what_if(session);
  LtsMode mode = lts_session_get_settings(session)->mode;
  g_autoptr(GString) line = g_string_new(NULL);
  if (!scene)
    add_part(line, "%s", _("Recorded, and not built yet"));
  else if (what_if)
    describe_what_if(line, what_if, scene->run->info);
  else if (mode != scene->run->info->settings->mode)
    add_part(line, "%s: %s", lts_mode_get_title(mode), lts_mode_get_explanation(mode));
  else
    describe_run(line, scene->run->info, lts_session_get_baseline(session));
  lts_label_set(self->summary, line->str);
  gboolean is_idle = !lts_activity_is_busy(activity), is_tweaked = lts_session_is_tweaked(session);
  gtk_widget_set_css_classes(self->summary,
                             (const char *[]){"numeric", is_tweaked ? "accent" : NULL, NULL});
  gtk_widget_set_visible(self->summary, is_idle);
  gtk_widget_set_visible(self->revert, is_idle && is_tweaked);
  gtk_widget_set_visible(self->warnings, is_idle && *lts_activity_get_warnings(activity));
}

static GtkWidget *new_copy_button(void) {
  static const char *const systems[][2] = {{N_("For _CMake"), "session.copy-flags::cmake"},
                                           {N_("For _Meson"), "session.copy-flags::meson"},
                                           {N_("For C_argo"), "session.copy-flags::cargo"}};
  g_autoptr(GMenu) menu = g_menu_new();
  for (gsize i = 0; i < G_N_ELEMENTS(systems); i++)
    g_menu_append(menu, _(systems[i][0]), systems[i][1]);
  GtkWidget *button = g_object_new(ADW_TYPE_SPLIT_BUTTON, "label", _("Copy Flags"), "menu-model",
                                   menu, "direction", GTK_ARROW_UP, "tooltip-text",
                                   _("Copy the link flags for the knobs as they are"), NULL);
  gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(button), "session.copy-flags::clang");
  return button;
}

static void finalize(GObject *object) {
  g_object_unref(LTS_STATUS_BAR(object)->session);
  G_OBJECT_CLASS(lts_status_bar_parent_class)->finalize(object);
}

static void lts_status_bar_class_init(LtsStatusBarClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
}

static void lts_status_bar_init(LtsStatusBar *self) {}

GtkWidget *lts_status_bar_new(LtsSession *session) {
  LtsStatusBar *self = g_object_new(LTS_TYPE_STATUS_BAR, NULL);
  GtkWidget *bar = lts_widget_style(GTK_WIDGET(self), "toolbar status-bar");
  LtsActivity *activity = lts_session_get_activity(session);
  self->session = g_object_ref(session);
  self->summary = lts_add_filling(bar, lts_label_new(NULL, NULL));
  lts_add_filling(bar, lts_progress_line_new(activity));
  self->warnings =
      lts_add(bar, lts_icon_button_new("dialog-warning-symbolic", _("Show the Build’s Warnings"),
                                       "session.warnings"));
  self->revert = lts_add(bar, lts_button_new(_("Revert Knobs"), "session.revert"));
  lts_add(bar, new_copy_button());
  g_signal_connect_object(session, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(activity, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  update(self);
  return bar;
}
