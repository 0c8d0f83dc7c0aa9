#include "ui/shell/bars.h"

#include "core/base/format.h"
#include "ui/widgets/links.h"
#include "ui/widgets/widgets.h"
#include "ui/widgets/words.h"

#define MOST_STALE_LINKS 3

G_GNUC_PRINTF(2, 3) static void add_part(GString *line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_string_append(line, line->len ? "  ·  " : "");
  g_string_append_vprintf(line, format, arguments);
  va_end(arguments);
}

static void describe_run(GString *line, const LtsRunInfo *info, const LtsScene *baseline) {
  if (info->status == LTS_RUN_FAILED) {
    g_autofree char *cause = lts_run_info_dup_cause(info);
    add_part(line, _("Run %s failed: %s"), lts_format_count(info->id).text, cause);
    return;
  }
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
  if (info->reused_work && info->n_reused == 0)
    add_part(line, "%s", _("functions within them were reused"));
}

static void describe_what_if(GString *line, const LtsForecast *what_if, const LtsRunInfo *info) {
  add_part(line, _("Imports: %s gained, %s lost"), lts_format_count(what_if->imports_gained).text,
           lts_format_count(what_if->imports_lost).text);
  add_part(line,
           lts_plural("%u of %u module to rebuild", "%u of %u modules to rebuild", info->n_modules),
           what_if->n_rebuilt, info->n_modules);
  const LtsFlips *flips = what_if->flips;
  if (flips && flips->first->len > 0)
    add_part(line, _("Inlines, estimated: %s gained, %s lost"),
             lts_format_count((gint64)flips->n_gained).text,
             lts_format_count((gint64)flips->n_lost).text);
  if (info->planned_by_lld)
    add_part(line, "%s", _("estimates, since lld planned this run"));
}

char *lts_status_describe(LtsSession *session) {
  const LtsScene *scene = lts_session_get_scene(session);
  const LtsForecast *what_if = session->what_if;
  LtsMode mode = session->settings->mode;
  GString *line = g_string_new(NULL);
  if (!scene)
    add_part(line, "%s", _("Recorded, and not built yet"));
  else if (what_if)
    describe_what_if(line, what_if, scene->run->info);
  else if (mode != scene->run->info->settings->mode)
    add_part(line, "%s: %s", lts_mode_get_title(mode), lts_mode_get_explanation(mode));
  else
    describe_run(line, scene->run->info, session->baseline);
  return g_string_free(line, FALSE);
}

void lts_profile_bar_fill(GtkWidget *bar, LtsSession *session) {
  const LtsProfileHealth *health = session->health;
  lts_remove_all(bar);
  gtk_widget_set_visible(bar, health != NULL);
  if (!health)
    return;
  const guint *counts = health->n_functions;
  gtk_widget_set_css_classes(
      bar, (const char *[]){"notice", counts[LTS_PROFILE_STALE] ? NULL : "calm", NULL});
  GtkWidget *summary = lts_add_filling(bar, lts_label_new(NULL, NULL));
  lts_label_printf(summary, _("Profile: %s stale, %s new, %s gone, %s matched"),
                   lts_format_count(counts[LTS_PROFILE_STALE]).text,
                   lts_format_count(counts[LTS_PROFILE_NEW]).text,
                   lts_format_count(counts[LTS_PROFILE_GONE]).text,
                   lts_format_count(counts[LTS_PROFILE_MATCHED]).text);
  if (counts[LTS_PROFILE_UNCHECKED])
    lts_label_printf(lts_add(bar, lts_label_new(NULL, NULL)), _("Not checked: %s"),
                     lts_format_count(counts[LTS_PROFILE_UNCHECKED]).text);
  lts_tooltip_set(summary, _("A stale function has lost its counts, and has a “!” in the graph. "
                             "Matched means only that the hash of its control flow matches."));
  for (guint i = 0; i < MIN(counts[LTS_PROFILE_STALE], MOST_STALE_LINKS); i++) {
    LtsSymbolId symbol = g_array_index(health->functions, LtsProfiledFunction, i).symbol;
    if (symbol != LTS_NONE)
      lts_add(bar, lts_link_new(lts_names_get_short(lts_session_get_scene(session)->names, symbol),
                                lts_selection_of_symbol(symbol)));
  }
}

static void show_progress(GtkWidget *bar, LtsActivity *activity) {
  GtkWidget *label = gtk_widget_get_first_child(bar);
  GtkWidget *spinner = gtk_widget_get_next_sibling(label);
  const LtsProgress *progress = &activity->progress;
  gtk_widget_set_visible(bar, activity->job != NULL);
  g_autoptr(GString) line = g_string_new(NULL);
  if (progress->n_done < progress->n_total)
    add_part(line,
             lts_plural("%s: %u of %u module compiled", "%s: %u of %u modules compiled",
                        progress->n_total),
             activity->title, progress->n_done, progress->n_total);
  else if (activity->job)
    add_part(line, "%s…", activity->title);
  if (activity->so_far)
    add_part(line, "%s", activity->so_far);
  lts_label_set(label, line->str);
  gtk_widget_set_visible(spinner, progress->n_total == 0);
  g_object_set(gtk_widget_get_next_sibling(spinner), "visible", progress->n_total > 0, "fraction",
               CLAMP(progress->fraction, 0.0, 1.0), NULL);
}

void lts_progress_bar_follow(GtkWidget *bar, LtsActivity *activity) {
  lts_add_filling(bar, lts_label_new(NULL, "numeric"));
  lts_add(bar, g_object_new(GTK_TYPE_SPINNER, "spinning", TRUE, NULL));
  GtkWidget *level =
      g_object_new(GTK_TYPE_PROGRESS_BAR, "valign", GTK_ALIGN_CENTER, "width-request", 220, NULL);
  lts_add(bar, lts_widget_label(level, _("Progress")));
  lts_add(bar, lts_button_new(_("Cancel"), "progress.cancel"));
  lts_widget_add_shortcut(bar, "<Shift>Escape", "progress.cancel");
  g_autoptr(GSimpleAction) cancel = g_simple_action_new("cancel", NULL);
  g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
  g_action_map_add_action(G_ACTION_MAP(group),
                          lts_connect(cancel, "activate", G_CALLBACK(lts_activity_stop), activity));
  gtk_widget_insert_action_group(bar, "progress", G_ACTION_GROUP(group));
  lts_connect(activity, "changed", G_CALLBACK(show_progress), bar);
  show_progress(bar, activity);
}
