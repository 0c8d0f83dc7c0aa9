/* ltoscope build: one run on the inputs as they are now. */
#include "app/cli/building.h"
#include "app/cli/commands.h"
#include "app/cli/workspace.h"
#include "core/backend/link/deliver.h"
#include "core/capture/record/stand-in.h"
#include "core/report/rebuilds.h"

#include <stdio.h>

#define MAX_REPEATS 1000

typedef struct {
  char *output;
  char *label;
  int repeats;
  gboolean all;
} Options;

static void clear_options(Options *options) {
  g_free(options->output);
  g_free(options->label);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

static gboolean print_run(const LtsCli *cli, LtsStore *store, gint64 id, gboolean all,
                          GError **error) {
  g_autoptr(LtsRunInfo) info = lts_store_load_run_info(store, id, error);
  g_autoptr(LtsRebuilt) rebuilt = info ? lts_store_list_rebuilt(store, id, error) : NULL;
  if (!rebuilt)
    return FALSE;
  g_autoptr(LtsDoc) report = lts_report_build(info, rebuilt, all);
  lts_cli_print_document(cli, report);
  return TRUE;
}

static gboolean check_options(const LtsCli *cli, const Options *options, GError **error) {
  if (options->repeats < 0 || options->repeats > MAX_REPEATS)
    return lts_fail(error, LTS_ERROR_USAGE, _("--repeat takes a number from 1 to %d"), MAX_REPEATS);
  if (cli->after_dashes && !cli->after_dashes[0])
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("a command has to follow “--”, as in “ltoscope build -- make”"));
  if (cli->after_dashes && (options->output || options->repeats))
    return lts_fail(
        error, LTS_ERROR_USAGE,
        _("-o and --repeat do not go with a command, which links once and to its own output"));
  return TRUE;
}

static gboolean build_and_print(const LtsCli *cli, LtsBuilding *building, const Options *options,
                                GError **error) {
  g_auto(GStrv) inputs = lts_link_dup_input_paths(building->recipe, NULL);
  if (options->output && !lts_output_check(options->output, inputs, error))
    return FALSE;
  guint n_kept = building->recipe->kept->len;
  if (n_kept > 0 && g_file_test(building->recipe->directory, G_FILE_TEST_IS_DIR))
    lts_cli_note(lts_plural("%u input is a copy from the last recorded link; to pick up edits to "
                            "it, use “ltoscope build -- COMMAND”.",
                            "%u inputs are copies from the last recorded link; to pick up edits to "
                            "them, use “ltoscope build -- COMMAND”.",
                            n_kept),
                 n_kept);
  LtsBuild build = lts_building_get_build(building);
  build.output = options->output;
  build.label = options->label;
  build.fresh = options->repeats > 0;
  build.repeat_of = build.fresh ? LTS_REPEAT_FIRST : 0;
  for (int left = MAX(options->repeats, 1); left > 0; left--) {
    gint64 id = lts_engine_build(building->store, &build, cli->cancellable, error);
    lts_building_hide_progress(building);
    /* One JSON document has to do for a series: that of its last run. */
    if (!id ||
        ((!cli->json || left == 1) && !print_run(cli, building->store, id, options->all, error)))
      return FALSE;
    if (build.repeat_of == LTS_REPEAT_FIRST)
      build.repeat_of = id;
  }
  return TRUE;
}

/* A run that takes the linker's place in the user's build. */
typedef struct {
  const LtsCli *cli;
  LtsBuilding *building;
  const Options *options;
  gint64 id;
} InBuild;

static gboolean link_in_build(const LtsRecipe *recipe, GString *printed, gpointer data,
                              GError **error) {
  InBuild *state = data;
  g_autofree char *output = lts_recipe_dup_output(recipe);
  g_autoptr(LtsSettings) settings = lts_building_dup_settings(state->building, recipe, error);
  if (!settings)
    return FALSE;
  LtsBuild build = lts_building_get_build(state->building);
  build.recipe = recipe;
  build.settings = settings;
  build.output = output;
  build.label = state->options->label;
  build.printed = printed;
  state->id = lts_engine_build(state->building->store, &build, state->cli->cancellable, error);
  lts_building_hide_progress(state->building);
  return state->id != 0;
}

static void print_no_run(const LtsCli *cli, const LtsRecipe *recipe) {
  g_autofree char *output = lts_recipe_dup_output(recipe);
  lts_cli_note(_("The command did not link %s, so there is no new run. If it is up to date, "
                 "“ltoscope build” makes a run of it as it is."),
               output);
  if (cli->json)
    (void)puts("null");
}

static gboolean build_in_command(const LtsCli *cli, LtsBuilding *building, const Options *options,
                                 GError **error) {
  InBuild state = {cli, building, options};
  LtsStandIn stand_in = {
      building->recipe, {(const char *const *)cli->after_dashes, "."}, link_in_build, &state};
  g_autoptr(LtsCache) cache = lts_cache_open(error);
  g_autoptr(LtsRecipe) linked = NULL;
  gboolean built = cache && lts_stand_in_run(&stand_in, cache, &linked, cli->cancellable, error);
  if (built && !linked)
    print_no_run(cli, building->recipe);
  if (!linked)
    return built;
  GError **next_error = built ? error : NULL;
  return lts_store_save_recipe(building->store, linked, next_error) &&
         print_run(cli, building->store, state.id, options->all, next_error) && built;
}

static gboolean run(LtsCli *cli, GError **error) {
  g_auto(LtsBuilding) building = {0};
  g_auto(Options) options = {0};
  const GOptionEntry entries[] = {
      LTS_BUILDING_OPTIONS(&building),
      LTS_MODE_OPTION(&building),
      LTS_HOSTS_OPTION(&building),
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output, N_("Write the program to FILE"),
       N_("FILE")},
      {"label", 0, 0, G_OPTION_ARG_FILENAME, &options.label, N_("Give the run a label"),
       N_("TEXT")},
      {"repeat", 0, 0, G_OPTION_ARG_INT, &options.repeats,
       N_("Build N times without reuse, to measure time and memory"), "N"},
      LTS_ALL_REASONS_OPTION(&options.all),
      G_OPTION_ENTRY_NULL,
  };
  return lts_cli_parse(cli, entries, 0, 0, error) && check_options(cli, &options, error) &&
         lts_building_open(&building, cli, error) &&
         (cli->after_dashes ? build_in_command : build_and_print)(cli, &building, &options, error);
}

const LtsCommand lts_command_build = {"build", "[-- COMMAND…]",
                                      N_("Link the program as a new run, reusing what it can"), run,
                                      .takes_command = TRUE};
