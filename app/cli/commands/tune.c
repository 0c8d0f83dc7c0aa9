/* `ltoscope tune`: sweeps or searches the knobs. */
#include "app/cli/cli.h"
#include "core/base/nearest.h"
#include "core/base/paths.h"
#include "core/report/tune/tuning.h"

#define USUAL_BUDGET "5m"

static LtsTuneRequest request = {.max_slowdown = LTS_NO_LIMIT, .max_growth = LTS_NO_LIMIT};
static const char *goal, *budget, *max_slowdown, *max_growth;
static GStrv presets;
static gboolean pgo;

static const GOptionEntry options[] = {
    {"goal", 0, 0, G_OPTION_ARG_STRING, &goal,
     N_("What to improve (default: speed with --bench and no --max-slowdown, else size)"),
     "size|speed|link-time"},
    {"sweep", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request.sweeps,
     N_("Try these values; several sweeps combine"), N_("KNOB=VALUE,…")},
    {"preset", 0, 0, G_OPTION_ARG_STRING_ARRAY, &presets,
     N_("Try the import limits that these projects have used"), "linux,firefox,chromium"},
    {"calls", 0, 0, G_OPTION_ARG_NONE, &request.calls, N_("Search single calls too")},
    {"check-bench", 0, 0, G_OPTION_ARG_FILENAME, &request.check_command,
     N_("A second benchmark, never tuned on, to see whether the gain carries over"), N_("COMMAND")},
    {"pgo", 0, 0, G_OPTION_ARG_NONE, &pgo,
     N_("Try PGO too, with the recorded build command or the one after “--”")},
    {"save-profile", 0, 0, G_OPTION_ARG_FILENAME, &request.profile,
     N_("Try PGO, and keep its profile"), N_("FILE")},
    {"budget", 0, 0, G_OPTION_ARG_STRING, &budget,
     N_("How long to search, without --sweep and --preset (default: 5m)"), N_("TIME")},
    {"max-slowdown", 0, 0, G_OPTION_ARG_STRING, &max_slowdown,
     N_("Recommend nothing that is slower than the starting point by more"), N_("PERCENT")},
    {"max-growth", 0, 0, G_OPTION_ARG_STRING, &max_growth,
     N_("Recommend nothing that is larger than the starting point by more; may be negative"),
     N_("PERCENT")},
    {"restart", 0, 0, G_OPTION_ARG_NONE, &request.restart,
     N_("Neither resume a session, nor start from what earlier ones measured")},
    G_OPTION_ENTRY_NULL,
};

static void note_point(const LtsTuning *tuning, guint position, gpointer data) {
  static guint n_noted;
  static gboolean final_noted;
  if (position == n_noted) {
    g_autoptr(LtsDoc) sentence = lts_report_tune_point(tuning, n_noted++);
    g_autofree char *words = lts_doc_dup_words(sentence, FALSE);
    lts_cli_note("%s", words);
  } else if (!final_noted && ((LtsTunePoint *)tuning->points->pdata[position])->finalist) {
    lts_cli_note("%s", _("Measuring the finalists in turns…"));
    final_noted = TRUE;
  }
}

static gboolean read_growth(GError **error) {
  const char *amount = max_growth;
  if (g_str_has_prefix(amount, "-") || g_str_has_prefix(amount, "−"))
    amount = g_utf8_next_char(amount);
  if (!lts_cli_parse_percent(amount, &request.max_growth, error))
    return FALSE;
  request.max_growth *= amount == max_growth ? 1 : -1;
  return request.max_growth > -1 ||
         lts_fail(error, LTS_ERROR_USAGE, _("--max-growth %s would leave no program"), max_growth);
}

static gboolean read_options(const LtsCli *cli, GError **error) {
  if (budget && (request.sweeps || presets))
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("--budget is for a search; --sweep and --preset build all that they name"));
  g_autofree char *all = presets ? g_strjoinv(",", presets) : NULL;
  request.presets = all ? (const char *const *)g_strsplit(*all ? all : ",", ",", -1) : NULL;
  request.bench = cli->bench;
  request.goal = cli->bench.command && !max_slowdown ? LTS_GOAL_SPEED : LTS_GOAL_SIZE;
  return (!goal || lts_choose_word(goal, lts_goal_names, &request.goal, error)) &&
         lts_cli_parse_duration(budget ? budget : USUAL_BUDGET, &request.budget_seconds, error) &&
         (!max_slowdown || lts_cli_parse_percent(max_slowdown, &request.max_slowdown, error)) &&
         (!max_growth || read_growth(error));
}

static gboolean run(LtsCli *cli, GError **error) {
  if (!read_options(cli, error) || !lts_cli_load_recipe(cli, error))
    return FALSE;
  request.build = cli->build;
  const LtsRecipe *recipe = cli->build.recipe;
  if (cli->after_dashes && *cli->after_dashes)
    request.pgo =
        (LtsUserCommand){(const char *const *)cli->after_dashes, lts_path_dup_physical(".")};
  else if (pgo || request.profile)
    request.pgo = (LtsUserCommand){(const char *const *)recipe->command, recipe->command_directory};
  request.on_point = note_point;
  g_autoptr(LtsTuning) tuning = lts_tune(cli->store, &request, cli->cancellable, error);
  if (!tuning && g_cancellable_is_cancelled(cli->cancellable))
    lts_cli_note("%s", _("Run the same command again to resume."));
  if (tuning && tuning->n_resumed > 0)
    lts_cli_note(lts_plural("%u setting came from an interrupted session.",
                            "%u settings came from an interrupted session.", tuning->n_resumed),
                 tuning->n_resumed);
  return tuning && lts_cli_print(cli, lts_report_tuning(tuning, cli->build.recipe));
}

const LtsCommand lts_command_tune = {
    "tune",
    "[--sweep KNOB=VALUE,…] [--bench 'COMMAND {}'] [--pgo [-- BUILD…]]",
    N_("Find the knobs for the smallest or fastest program"),
    run,
    options,
    LTS_BUILDS | LTS_TAKES_MODE | LTS_TAKES_HOSTS | LTS_TAKES_BENCH | LTS_TAKES_COMMAND};
