/* `ltoscope why`: the chain of decisions about a symbol and its calls, and what flips them. */
#include "app/cli/commands.h"
#include "app/cli/patience.h"
#include "app/cli/workspace.h"
#include "core/report/why/answer.h"

#include <string.h>

#define FEWEST_LISTED 5

typedef struct {
  char *caller;
  char *module;
  char *at;
  char *run;
  int limit;
  gboolean confirm;
  gboolean costs;
  gboolean assembly;
  gboolean quick;
  gboolean no_price;
  gboolean trust;
} Options;

static void clear_options(Options *options) {
  g_free(options->caller);
  g_free(options->module);
  g_free(options->at);
  g_free(options->run);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

static gboolean parse_options(LtsCli *cli, Options *options, GError **error) {
  const GOptionEntry entries[] = {
      {"caller", 0, 0, G_OPTION_ARG_FILENAME, &options->caller, N_("Only this function's calls"),
       N_("FUNCTION")},
      {"module", 0, 0, G_OPTION_ARG_FILENAME, &options->module,
       N_("Only the calls in this module's backend"), N_("MODULE")},
      {"at", 0, 0, G_OPTION_ARG_FILENAME, &options->at, N_("Only the calls on this line"),
       N_("FILE:LINE")},
      LTS_RUN_OPTION(&options->run),
      {"limit", 0, 0, G_OPTION_ARG_INT, &options->limit,
       N_("How many blocks of calls to go into (default: 3)"), "N"},
      {"confirm", 0, 0, G_OPTION_ARG_NONE, &options->confirm,
       N_("Prove each flip by compiling its module"), NULL},
      {"costs", 0, 0, G_OPTION_ARG_NONE, &options->costs,
       N_("Show the cost instruction by instruction"), NULL},
      {"assembly", 0, 0, G_OPTION_ARG_NONE, &options->assembly,
       N_("Show the code without and with whole-program knowledge"), NULL},
      {"quick", 0, 0, G_OPTION_ARG_NONE, &options->quick,
       N_("Compile nothing: leave out whole costs and sizes"), NULL},
      {"no-price", 0, 0, G_OPTION_ARG_NONE, &options->no_price,
       N_("Do not work out what else a flip changes"), NULL},
      LTS_TRUST_OPTION(&options->trust),
      G_OPTION_ENTRY_NULL,
  };
  if (!lts_cli_parse(cli, entries, 1, 1, error))
    return FALSE;
  if (options->limit < 0)
    return lts_fail(error, LTS_ERROR_USAGE, _("--limit cannot be negative"));
  if (options->quick && (options->confirm || options->costs || options->assembly))
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("--confirm, --costs and --assembly have to compile, so leave out --quick"));
  return TRUE;
}

/* FILE:LINE, or FILE:LINE:COLUMN as compilers print it. Cuts `text` down to the file. */
static gboolean parse_place(char *text, LtsWhyRequest *request, GError **error) {
  g_autoptr(GRegex) place = g_regex_new("^(.+?):([1-9]\\d{0,8})(:\\d+)?:?$", G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  int end;
  if (!g_regex_match(place, text, 0, &match) || !g_match_info_fetch_pos(match, 1, NULL, &end))
    return lts_fail(error, LTS_ERROR_USAGE, _("--at takes FILE:LINE, such as main.c:12, not “%s”"),
                    text);
  text[end] = '\0';
  request->file = text;
  request->line = (guint)g_ascii_strtoull(text + end + 1, NULL, 10);
  return TRUE;
}

static gboolean find_scope(const LtsNames *names, Options *options, LtsWhyRequest *request,
                           GError **error) {
  request->caller = request->module = LTS_NONE;
  if (options->caller &&
      (request->caller = lts_names_find_symbol(names, options->caller, error)) == LTS_NONE)
    return FALSE;
  if (options->module &&
      (request->module = lts_names_find_module(names, options->module, error)) == LTS_NONE)
    return FALSE;
  return !options->at || parse_place(options->at, request, error);
}

/* A name that the link lacks may still be in debug info, as a function that was inlined. */
static LtsWhy *explain_gone(const LtsCli *cli, LtsStore *store, LtsAnswer *answer,
                            LtsWhyRequest *request) {
  const char *typed = cli->arguments[0];
  request->gone = lts_name_skip_file(typed);
  if (request->gone > typed && request->module == LTS_NONE) {
    g_autofree char *file = g_strndup(typed, (gsize)(request->gone - typed - 1));
    request->module = lts_names_find_module(answer->names, file, NULL);
  }
  g_autoptr(LtsWhy) why =
      lts_why_explain(store, answer->run, answer->names, request, cli->cancellable, NULL);
  return why && why->chains->len > 0 ? g_steal_pointer(&why) : NULL;
}

static LtsWhy *explain(const LtsCli *cli, LtsStore *store, LtsAnswer *answer,
                       LtsWhyRequest *request, GError **error) {
  g_autoptr(GError) unknown = NULL;
  request->symbol = lts_names_find_symbol(answer->names, cli->arguments[0], &unknown);
  if (!unknown)
    return lts_why_explain(store, answer->run, answer->names, request, cli->cancellable, error);
  LtsWhy *why =
      unknown->code == LTS_ERROR_NOT_FOUND ? explain_gone(cli, store, answer, request) : NULL;
  if (!why && unknown->code == LTS_ERROR_NOT_FOUND && request->caller == LTS_NONE)
    lts_fail(error, LTS_ERROR_NOT_FOUND, "%s\n%s", unknown->message,
             _("A static that the compiler inlined everywhere never reaches the link. With debug "
               "info, FILE:NAME or --caller finds its calls."));
  else if (!why)
    g_propagate_error(error, g_steal_pointer(&unknown));
  return why;
}

static gboolean run(LtsCli *cli, GError **error) {
  g_auto(Options) options = {.limit = 3};
  g_autoptr(LtsStore) store = NULL;
  if (!parse_options(cli, &options, error))
    return FALSE;
  g_autoptr(LtsRun) run = lts_cli_load_run(cli, options.run, &store, error);
  g_autoptr(LtsNames) names = run ? lts_names_load(store, run->link->index, error) : NULL;
  LtsWhyRequest request = {.n_detailed = (guint)options.limit,
                           .by_block = !cli->json,
                           .may_read = TRUE,
                           .confirm = options.confirm,
                           .cost_table = options.costs,
                           .assembly = options.assembly,
                           .gains = !options.caller && !options.module && !options.at,
                           .no_prices = options.no_price};
  if (!names || !find_scope(names, &options, &request, error))
    return FALSE;
  g_autoptr(GError) distrust = NULL;
  request.consent = options.quick ? NULL : lts_store_check_trust(store, options.trust, &distrust);
  if (distrust && (options.confirm || options.costs || options.assembly)) {
    g_propagate_error(error, g_steal_pointer(&distrust));
    return FALSE;
  }

  g_autoptr(LtsPatience) patience =
      lts_patience_new(_("Compiling on the side, once; --quick does without…"));
  request.distrust = distrust;
  LtsAnswer answer = {run,
                      names,
                      &request,
                      NULL,
                      g_str_equal(cli->workspace, LTS_USUAL_WORKSPACE) ? NULL : cli->workspace,
                      MAX(request.n_detailed, FEWEST_LISTED)};
  g_autoptr(LtsWhy) why = explain(cli, store, &answer, &request, error);
  if (!why)
    return FALSE;
  g_clear_pointer(&patience, lts_patience_free);
  answer.why = why;
  g_autoptr(LtsDoc) document = lts_report_why(&answer, cli->json ? LTS_IN_JSON : LTS_IN_TEXT);
  lts_cli_print_document(cli, document);
  return TRUE;
}

const LtsCommand lts_command_why = {"why", "SYMBOL",
                                    N_("Explain what became of a symbol and its calls"), run};
