/* ltoscope build: one run on the inputs as they are now. */
#include "app/cli/cli.h"
#include "core/backend/link/final-link.h"
#include "core/capture/record/watch.h"
#include "core/report/rebuilds.h"

#include <stdio.h>

#define MAX_REPEATS 1000

static const char *destination, *label;
static int repeats;
static gboolean all, checks_reuse;

static const GOptionEntry options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &destination, N_("Write the program to FILE"),
     N_("FILE")},
    {"label", 0, 0, G_OPTION_ARG_FILENAME, &label, N_("Give the run a label"), N_("TEXT")},
    {"repeat", 0, 0, G_OPTION_ARG_INT, &repeats,
     N_("Build N times without reuse, to measure time and memory"), "N"},
    {"all", 'a', 0, G_OPTION_ARG_NONE, &all, N_("List every module that is rebuilt")},
    {"check-reuse", 0, 0, G_OPTION_ARG_NONE, &checks_reuse,
     N_("Compile what could be reused too, and fail if it differs")},
    G_OPTION_ENTRY_NULL,
};

static gboolean print_run(const LtsCli *cli, gint64 id, GError **error) {
  g_autoptr(LtsRunInfo) info = lts_store_load_run_info(cli->store, id, error);
  g_autoptr(LtsRebuilt) rebuilt = info ? lts_store_list_rebuilt(cli->store, id, error) : NULL;
  return rebuilt && lts_cli_print(cli, lts_report_build(info, rebuilt, all));
}

static gboolean check_options(const LtsCli *cli, GError **error) {
  if (repeats > MAX_REPEATS)
    return lts_fail(error, LTS_ERROR_USAGE, _("--repeat takes a number from 1 to %d"), MAX_REPEATS);
  if (repeats && checks_reuse)
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("--repeat reuses nothing, so --check-reuse has nothing to check"));
  if (cli->after_dashes && !cli->after_dashes[0])
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("a command has to follow “--”, as in “ltoscope build -- make”"));
  if (cli->after_dashes && (destination || repeats))
    return lts_fail(
        error, LTS_ERROR_USAGE,
        _("-o and --repeat do not go with a command, which links once and to its own output"));
  return TRUE;
}

static gboolean build_and_print(const LtsCli *cli, GError **error) {
  g_auto(GStrv) inputs = lts_link_dup_input_paths(cli->build.recipe, NULL);
  if (destination && !lts_output_check(destination, inputs, error))
    return FALSE;
  guint n_kept = cli->build.recipe->kept->len;
  if (n_kept > 0 && g_file_test(cli->build.recipe->directory, G_FILE_TEST_IS_DIR))
    lts_cli_note(lts_plural("%u input is a copy from the last recorded link; to pick up edits to "
                            "it, use “ltoscope build -- COMMAND”.",
                            "%u inputs are copies from the last recorded link; to pick up edits to "
                            "them, use “ltoscope build -- COMMAND”.",
                            n_kept),
                 n_kept);
  LtsBuild build = cli->build;
  build.output = destination;
  build.fresh = repeats > 0;
  build.repeat_of = build.fresh ? LTS_REPEAT_FIRST : 0;
  for (int left = MAX(repeats, 1); left > 0; left--) {
    gint64 id = lts_engine_build(cli->store, &build, cli->cancellable, error);
    /* One JSON document has to do for a series: that of its last run. */
    if (!id || ((!cli->json || left == 1) && !print_run(cli, id, error)))
      return FALSE;
    if (build.repeat_of == LTS_REPEAT_FIRST)
      build.repeat_of = id;
  }
  return TRUE;
}

/* A run that takes the linker's place in the user's build. */
typedef struct {
  const LtsCli *cli;
  gint64 id;
} InBuild;

static gboolean link_in_build(const LtsRecipe *recipe, GString *printed, gpointer data,
                              GError **error) {
  InBuild *state = data;
  g_autofree char *output = lts_recipe_dup_output(recipe);
  g_autoptr(LtsSettings) settings = lts_cli_dup_settings(recipe, error);
  if (!settings)
    return FALSE;
  LtsBuild build = state->cli->build;
  build.recipe = recipe;
  build.settings = settings;
  build.output = output;
  build.printed = printed;
  state->id = lts_engine_build(state->cli->store, &build, state->cli->cancellable, error);
  lts_cli_hide_progress();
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

static gboolean build_in_command(const LtsCli *cli, GError **error) {
  InBuild state = {cli};
  LtsStandIn stand_in = {
      cli->build.recipe, {(const char *const *)cli->after_dashes, "."}, link_in_build, &state};
  g_autoptr(LtsCache) cache = lts_cache_open(error);
  g_autoptr(LtsRecipe) linked = NULL;
  gboolean built = cache && lts_stand_in_run(&stand_in, cache, &linked, cli->cancellable, error);
  if (built && !linked)
    print_no_run(cli, cli->build.recipe);
  if (!linked)
    return built;
  GError **next_error = built ? error : NULL;
  return lts_store_save_recipe(cli->store, linked, next_error) &&
         print_run(cli, state.id, next_error) && built;
}

static gboolean run(LtsCli *cli, GError **error) {
  cli->build.label = label;
  cli->build.checks_reuse = checks_reuse;
  return check_options(cli, error) && lts_cli_load_recipe(cli, error) &&
         (cli->after_dashes ? build_in_command : build_and_print)(cli, error);
}

const LtsCommand lts_command_build = {
    "build", "[-- COMMAND…]", N_("Link the program as a new run, reusing what it can"),
    run,     options,         LTS_BUILDS | LTS_TAKES_MODE | LTS_TAKES_HOSTS | LTS_TAKES_COMMAND};
