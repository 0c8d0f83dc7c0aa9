/* `ltoscope tune`: sweeps or searches the knobs. */
#include "app/cli/bench-options.h"
#include "app/cli/building.h"
#include "app/cli/commands.h"
#include "app/cli/quantity.h"
#include "core/base/nearest.h"
#include "core/report/tuning.h"

#define USUAL_BUDGET "5m"

typedef struct {
  LtsBuilding building; /* First, since the callbacks' data points to it. */
  LtsBenchOptions bench;
  GStrv sweeps;
  GStrv presets;
  char *goal;
  char *budget;
  char *max_slowdown;
  char *max_growth;
  LtsTuneRequest request;
  guint n_noted;
  gboolean final_noted;
} Session;

static void session_clear(Session *session) {
  lts_building_clear(&session->building);
  lts_bench_options_clear(&session->bench);
  g_strfreev(session->sweeps);
  g_strfreev(session->presets);
  g_free(session->goal);
  g_free(session->budget);
  g_free(session->max_slowdown);
  g_free(session->max_growth);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_clear)

static void note_point(const LtsTuning *tuning, guint position, gpointer data) {
  Session *session = data;
  lts_building_hide_progress(&session->building);
  if (position == session->n_noted) {
    g_autoptr(LtsDoc) sentence = lts_report_tune_point(tuning, position);
    g_autofree char *words = lts_doc_dup_words(sentence, FALSE);
    lts_cli_note("%s", words);
    session->n_noted++;
  } else if (!session->final_noted) {
    lts_cli_note("%s", _("Measuring the finalists in turns…"));
    session->final_noted = TRUE;
  }
}

static gboolean parse_options(LtsCli *cli, Session *session, GError **error) {
  const GOptionEntry entries[] = {
      {"goal", 0, 0, G_OPTION_ARG_STRING, &session->goal,
       N_("What to improve (default: speed with --bench and no --max-slowdown, else size)"),
       "size|speed|link-time"},
      {"sweep", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &session->sweeps,
       N_("Try these values; several sweeps combine"), N_("KNOB=VALUE,…")},
      {"preset", 0, 0, G_OPTION_ARG_STRING_ARRAY, &session->presets,
       N_("Try the import limits that these projects have used"), "linux,firefox,chromium"},
      {"budget", 0, 0, G_OPTION_ARG_STRING, &session->budget,
       N_("How long to search, without --sweep and --preset (default: 5m)"), N_("TIME")},
      LTS_BENCH_ENTRIES(session->bench),
      {"max-slowdown", 0, 0, G_OPTION_ARG_STRING, &session->max_slowdown,
       N_("Recommend nothing that is slower than the baseline by more"), N_("PERCENT")},
      {"max-growth", 0, 0, G_OPTION_ARG_STRING, &session->max_growth,
       N_("Recommend nothing that is larger than the baseline by more"), N_("PERCENT")},
      {"restart", 0, 0, G_OPTION_ARG_NONE, &session->request.restart,
       N_("Do not resume an interrupted session"), NULL},
      LTS_BUILDING_OPTIONS(&session->building),
      LTS_MODE_OPTION(&session->building),
      LTS_HOSTS_OPTION(&session->building),
      G_OPTION_ENTRY_NULL,
  };
  if (!lts_cli_parse(cli, entries, 0, 0, error))
    return FALSE;
  if (session->presets) {
    g_autofree char *all = g_strjoinv(",", session->presets);
    g_strfreev(session->presets);
    session->presets = g_strsplit(*all ? all : ",", ",", -1);
  }
  if (session->budget && (session->sweeps || session->presets))
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("--budget is for a search; --sweep and --preset build all that they name"));
  return TRUE;
}

static gboolean parse_limit(const char *text, double *share, GError **error) {
  *share = LTS_NO_LIMIT;
  return !text || lts_cli_parse_percent(text, share, error);
}

static gboolean make_request(Session *session, GError **error) {
  LtsTuneRequest *request = &session->request;
  guint goal = session->bench.command && !session->max_slowdown ? LTS_GOAL_SPEED : LTS_GOAL_SIZE;
  if (session->goal && !lts_choose_word(session->goal, lts_goal_names, &goal, error))
    return FALSE;
  request->goal = goal;
  request->sweeps = (const char *const *)session->sweeps;
  request->presets = (const char *const *)session->presets;
  request->on_point = note_point;
  return lts_bench_options_read(&session->bench, &request->bench, error) &&
         lts_cli_parse_duration(session->budget ? session->budget : USUAL_BUDGET,
                                &request->budget_seconds, error) &&
         parse_limit(session->max_slowdown, &request->max_slowdown, error) &&
         parse_limit(session->max_growth, &request->max_growth, error);
}

static gboolean run(LtsCli *cli, GError **error) {
  g_auto(Session) session = {0};
  if (!parse_options(cli, &session, error) || !make_request(&session, error) ||
      !lts_building_open(&session.building, cli, error))
    return FALSE;
  session.request.build = lts_building_get_build(&session.building);
  g_autoptr(LtsTuning) tuning =
      lts_tune(session.building.store, &session.request, cli->cancellable, error);
  lts_building_hide_progress(&session.building);
  if (!tuning && g_cancellable_is_cancelled(cli->cancellable))
    lts_cli_note("%s", _("Run the same command again to resume."));
  if (!tuning)
    return FALSE;
  if (tuning->n_resumed > 0)
    lts_cli_note(lts_plural("%u setting came from an interrupted session.",
                            "%u settings came from an interrupted session.", tuning->n_resumed),
                 tuning->n_resumed);
  g_autoptr(LtsDoc) doc = lts_report_tuning(tuning, session.building.recipe);
  lts_cli_print_document(cli, doc);
  return TRUE;
}

const LtsCommand lts_command_tune = {"tune", "[--sweep KNOB=VALUE,…] [--bench 'COMMAND {}']",
                                     N_("Find the knobs for the smallest or fastest program"), run};
