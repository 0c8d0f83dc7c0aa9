/* ltoscope build: one run on the inputs as they are now. */
#include "app/cli/project.h"
#include "core/backend/link/final-link.h"
#include "core/capture/record/watch.h"
#include "core/engine/project.h"
#include "core/report/build/rebuilds.h"

#include <stdio.h>

#define MAX_REPEATS 1000

static const char *destination, *label;
static int repeats;
static gboolean all, checks_reuse;

static const GOptionEntry options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &destination,
     N_("Write the program to FILE, or a project’s into that folder"), N_("FILE")},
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
  if (info && info->n_parts > 0)
    return lts_cli_print_whole(cli, info, error);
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
  gboolean is_folder = !cli->target && lts_store_is_project(cli->store);
  if (destination && !is_folder && !lts_output_check(destination, inputs, error))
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
  GPtrArray *targets;
  gint64 id;
  gint64 whole; /* In a project, once the first link has come. */
} InBuild;

static gboolean link_in_build(guint position, const LtsRecipe *recipe, GString *printed,
                              gpointer data, GError **error) {
  InBuild *state = data;
  g_autofree char *output = lts_recipe_dup_output(recipe);
  g_autoptr(LtsSettings) settings = lts_cli_dup_settings(recipe, error);
  LtsStore *store = state->cli->store;
  const char *name = ((const LtsTarget *)state->targets->pdata[position])->name;
  LtsBuild build = state->cli->build;
  if (!settings ||
      (name && !state->whole && !(state->whole = lts_project_begin_run(store, &build, error))))
    return FALSE;
  lts_store_narrow(store, name);
  build.whole = state->whole;
  build.recipe = recipe;
  build.settings = settings;
  build.output = output;
  build.printed = printed;
  state->id = lts_engine_build(store, &build, state->cli->cancellable, error);
  lts_cli_hide_progress();
  return state->id != 0;
}

static void print_no_run(const LtsCli *cli, const LtsRecipe *recipe) {
  g_autofree char *output = lts_recipe_dup_output(recipe);
  if (!cli->target && lts_store_is_project(cli->store))
    lts_cli_note("%s", _("The command linked none of the programs, so there is no new run. If they "
                         "are up to date, “ltoscope build” makes a run of them as they are."));
  else
    lts_cli_note(_("The command did not link %s, so there is no new run. If it is up to date, "
                   "“ltoscope build” makes a run of it as it is."),
                 output);
  if (cli->json)
    (void)puts("null");
}

/* Takes the recipes in `linked`, and leaves the store narrowed to `scope`. */
static gboolean save_links(const InBuild *state, LtsRecipe **linked, const char *scope,
                           GError **error) {
  gboolean is_saved = TRUE;
  for (guint i = 0; i < state->targets->len; i++) {
    g_autoptr(LtsRecipe) recipe = linked[i];
    lts_store_narrow(state->cli->store, ((const LtsTarget *)state->targets->pdata[i])->name);
    is_saved = is_saved && (!recipe || lts_store_save_recipe(state->cli->store, recipe, error));
  }
  lts_store_narrow(state->cli->store, scope);
  return is_saved;
}

static gboolean build_in_command(const LtsCli *cli, GError **error) {
  g_autoptr(GPtrArray) targets = lts_store_load_targets(cli->store, error);
  g_autoptr(LtsCache) cache = targets ? lts_cache_open(error) : NULL;
  if (!cache)
    return FALSE;
  g_autofree char *scope = g_strdup(lts_store_get_target(cli->store));
  g_autoptr(GPtrArray) recorded = g_ptr_array_new();
  for (guint i = 0; i < targets->len; i++)
    g_ptr_array_add(recorded, ((LtsTarget *)targets->pdata[i])->recipe);
  InBuild state = {cli, targets};
  LtsStandIn stand_in = {
      recorded, {(const char *const *)cli->after_dashes, "."}, link_in_build, &state};
  g_autofree LtsRecipe **linked = g_new0(LtsRecipe *, targets->len);
  g_autoptr(GError) failure = NULL;
  lts_stand_in_run(&stand_in, cache, linked, cli->cancellable, &failure);
  gboolean has_run = save_links(&state, linked, scope, failure ? NULL : &failure) && state.id;
  if (state.whole && !lts_project_finish_run(cli->store, &cli->build, state.whole, failure,
                                             cli->cancellable, error))
    return FALSE;
  if (has_run)
    print_run(cli, state.id, failure ? NULL : &failure);
  else if (!failure)
    print_no_run(cli, cli->build.recipe);
  if (!failure)
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&failure));
  return FALSE;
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
