/* `ltoscope modes`: the four modes side by side. */
#include "core/tune/modes.h"
#include "app/cli/bench-options.h"
#include "app/cli/building.h"
#include "app/cli/commands.h"
#include "app/cli/table.h"

static void note_mode(LtsMode mode, gpointer building) {
  lts_building_hide_progress(building);
  lts_cli_note(_("Building in the mode “%s”…"), lts_mode_get_name(mode));
}

static void print_text(const LtsModeTable *modes, const LtsBenchSpec *bench) {
  g_autoptr(LtsTable) table = lts_table_new("lrrrrrrrrr");
  lts_table_add_row(table, _("Mode"), _("Run"), _("Text"), _("Data"), _("Link"), _("CPU"),
                    _("Serial"), _("Memory"), _("Edit"), bench->command ? _("Score") : "");
  for (LtsMode mode = 0; mode < LTS_N_MODES; mode++) {
    const LtsModeResult *result = &modes->modes[mode];
    g_autofree char *score = lts_score_format(bench->score, result->score);
    if (result->run)
      lts_table_add_row(table, lts_mode_get_name(mode), lts_format_count(result->run).text,
                        lts_format_count((gint64)result->text_bytes).text,
                        lts_format_count((gint64)result->data_bytes).text,
                        lts_format_seconds(result->wall_seconds).text,
                        lts_format_seconds(result->cpu_seconds).text,
                        lts_format_seconds(result->serial_seconds).text,
                        lts_format_bytes((guint64)result->peak_rss_bytes).text,
                        lts_format_seconds(result->edit_seconds).text, bench->command ? score : "");
  }
  lts_table_print(table, "");
  lts_cli_print("\n%s\n", _("Each mode was built once, without reuse.\n"
                            "Serial is the time that more processors cannot shorten.\n"
                            "Memory is the peak of the largest process.\n"
                            "Edit is an estimate: the mean relink after an edit throughout one "
                            "module."));
  for (LtsMode mode = 0; mode < LTS_N_MODES; mode++)
    if (modes->modes[mode].failure)
      lts_cli_print(_("The mode “%s” failed: %s\n"), lts_mode_get_name(mode),
                    modes->modes[mode].failure);
}

static void print_json(const LtsModeTable *modes) {
  g_autoptr(JsonBuilder) json = json_builder_new();
  lts_json_begin_object(json, NULL);
  for (LtsMode mode = 0; mode < LTS_N_MODES; mode++) {
    const LtsModeResult *result = &modes->modes[mode];
    lts_json_begin_object(json, lts_mode_get_name(mode));
    lts_json_add_text(json, "failure", result->failure);
    if (result->run) {
      lts_json_add_int(json, "run", result->run);
      lts_json_add_int(json, "text_bytes", (gint64)result->text_bytes);
      lts_json_add_int(json, "data_bytes", (gint64)result->data_bytes);
      lts_json_add_double(json, "wall_seconds", result->wall_seconds);
      lts_json_add_double(json, "cpu_seconds", result->cpu_seconds);
      lts_json_add_double(json, "serial_seconds", result->serial_seconds);
      lts_json_add_int(json, "peak_rss_bytes", result->peak_rss_bytes);
      lts_json_add_double(json, "estimated_edit_seconds", result->edit_seconds);
      lts_sample_add_json(json, "score", result->score);
    }
    json_builder_end_object(json);
  }
  json_builder_end_object(json);
  lts_cli_print_json(json);
}

static gboolean run(LtsCli *cli, GError **error) {
  g_auto(LtsBuilding) building = {0};
  g_auto(LtsBenchOptions) options = {0};
  const GOptionEntry entries[] = {LTS_BENCH_ENTRIES(options), LTS_BUILDING_OPTIONS(&building),
                                  G_OPTION_ENTRY_NULL};
  LtsBenchSpec bench;
  if (!lts_cli_parse(cli, entries, 0, 0, error) ||
      !lts_bench_options_read(&options, &bench, error) || !lts_building_open(&building, cli, error))
    return FALSE;
  LtsBuild build = lts_building_get_build(&building);
  g_autoptr(LtsModeTable) modes =
      lts_modes_measure(building.store, &build, &bench, note_mode, cli->cancellable, error);
  lts_building_hide_progress(&building);
  if (!modes)
    return FALSE;
  if (cli->json)
    print_json(modes);
  else
    print_text(modes, &bench);
  for (LtsMode mode = 0; mode < LTS_N_MODES; mode++)
    if (modes->modes[mode].failure)
      return lts_fail(error, LTS_ERROR_CHECK, _("the mode “%s” failed"), lts_mode_get_name(mode));
  return TRUE;
}

const LtsCommand lts_command_modes = {"modes", "[--bench 'COMMAND {}']",
                                      N_("Build in all four modes, and put them side by side"),
                                      run};
