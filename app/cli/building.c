#include "app/cli/building.h"

#include "app/cli/quantity.h"
#include "core/backend/remote/hosts.h"

#include <stdio.h>
#include <unistd.h>

#define BAR_WIDTH 24

static gboolean apply_options(const LtsBuilding *building, LtsSettings *settings, GError **error) {
  if (building->mode && !lts_mode_parse(building->mode, &settings->mode, error))
    return FALSE;
  for (GStrv assignment = building->assignments; assignment && *assignment; assignment++)
    if (!lts_settings_assign(settings, *assignment, error))
      return FALSE;
  return TRUE;
}

LtsSettings *lts_building_dup_settings(const LtsBuilding *building, const LtsRecipe *recipe,
                                       GError **error) {
  g_autoptr(LtsLinkLine) line = lts_link_line_parse((const char *const *)recipe->arguments, error);
  if (!line || !apply_options(building, line->settings, error))
    return NULL;
  return lts_settings_copy(line->settings);
}

gboolean lts_building_open(LtsBuilding *building, const LtsCli *cli, GError **error) {
  if (!lts_cli_check_jobs(building->jobs, error))
    return FALSE;
  /* A mistake in the options is reported as one, whatever the state of the workspace. */
  g_autoptr(GPtrArray) hosts = NULL;
  if (building->hosts && !(hosts = lts_hosts_parse(building->hosts, error)))
    return FALSE;
  g_autoptr(LtsSettings) trial = lts_settings_new();
  return apply_options(building, trial, error) &&
         (building->store = lts_cli_open_store(cli, error)) &&
         (building->recipe = lts_engine_load_recipe(building->store, building->trust, error)) &&
         (building->settings = lts_building_dup_settings(building, building->recipe, error));
}

void lts_building_clear(LtsBuilding *building) {
  lts_building_hide_progress(building);
  g_clear_pointer(&building->assignments, g_strfreev);
  g_clear_pointer(&building->mode, g_free);
  g_clear_pointer(&building->hosts, g_free);
  g_clear_pointer(&building->settings, lts_settings_free);
  g_clear_pointer(&building->recipe, lts_recipe_free);
  g_clear_pointer(&building->store, lts_store_close);
}

void lts_building_hide_progress(LtsBuilding *building) {
  if (building->bar_shown)
    (void)fputs("\r\033[K", stderr);
  building->bar_shown = FALSE;
}

static void show_progress(const LtsProgress *progress, gpointer data) {
  LtsBuilding *building = data;
  g_autoptr(GString) line = g_string_new("\r[");
  for (int cell = 0; cell < BAR_WIDTH; cell++)
    g_string_append_c(line, cell < progress->fraction * BAR_WIDTH ? '#' : '.');
  g_string_append_printf(line, "] %s", _(progress->phase));
  if (progress->n_done < progress->n_total)
    g_string_append_printf(line, " %u/%u", progress->n_done, progress->n_total);
  (void)fprintf(stderr, "%s\033[K", line->str);
  building->bar_shown = TRUE;
}

static void show_warning(const char *message, gpointer building) {
  lts_building_hide_progress(building);
  lts_cli_note("%s", message);
}

LtsBuild lts_building_get_build(LtsBuilding *building) {
  return (LtsBuild){.recipe = building->recipe,
                    .settings = building->settings,
                    .jobs = (guint)building->jobs,
                    .progress = isatty(STDERR_FILENO) ? show_progress : NULL,
                    .warn = show_warning,
                    .data = building,
                    .hosts = building->hosts};
}
