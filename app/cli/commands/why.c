/* `ltoscope why`: the chain of decisions about a symbol and its calls, and what flips them. */
#include "app/cli/project.h"
#include "core/engine/dropped.h"
#include "core/report/why/answer.h"
#include "core/store/targets.h"

#include <string.h>

#define FEWEST_LISTED 5

static LtsWhyRequest request = {
    .caller = LTS_NONE, .module = LTS_NONE, .n_detailed = 3, .may_read = TRUE};
static char *caller, *module, *at;
static gboolean quick;

static const GOptionEntry options[] = {
    {"caller", 0, 0, G_OPTION_ARG_FILENAME, &caller, N_("Only this function's calls"),
     N_("FUNCTION")},
    {"module", 0, 0, G_OPTION_ARG_FILENAME, &module, N_("Only the calls in this module's backend"),
     N_("MODULE")},
    {"at", 0, 0, G_OPTION_ARG_FILENAME, &at, N_("Only the calls on this line"), N_("FILE:LINE")},
    {"limit", 0, 0, G_OPTION_ARG_INT, &request.n_detailed,
     N_("How many groups of like calls to explain (default: 3)"), "N"},
    {"confirm", 0, 0, G_OPTION_ARG_NONE, &request.confirm,
     N_("Prove each flip by compiling its module")},
    {"costs", 0, 0, G_OPTION_ARG_NONE, &request.cost_table,
     N_("Show the cost instruction by instruction")},
    {"assembly", 0, 0, G_OPTION_ARG_NONE, &request.assembly,
     N_("Show the code without and with whole-program knowledge")},
    {"measure", 0, 0, G_OPTION_ARG_NONE, &request.measure,
     N_("Compile again to measure its copies, however many modules have them")},
    {"quick", 0, 0, G_OPTION_ARG_NONE, &quick, N_("Compile nothing: leave out trials and sizes")},
    {"no-price", 0, 0, G_OPTION_ARG_NONE, &request.no_prices,
     N_("Do not work out what else a flip changes")},
    G_OPTION_ENTRY_NULL,
};

/* FILE:LINE, or FILE:LINE:COLUMN as compilers print it. Cuts `text` down to the file. */
static gboolean parse_place(char *text, GError **error) {
  g_autoptr(GRegex) place = g_regex_new("^(.+?):([1-9]\\d{0,8})(:\\d+)?:?$", G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  int end;
  if (!g_regex_match(place, text, 0, &match) || !g_match_info_fetch_pos(match, 1, NULL, &end))
    return lts_fail(error, LTS_ERROR_USAGE, _("--at takes FILE:LINE, such as main.c:12, not “%s”"),
                    text);
  text[end] = '\0';
  request.file = text;
  request.line = (guint)g_ascii_strtoull(text + end + 1, NULL, 10);
  return TRUE;
}

static gboolean find_scope(const LtsNames *names, GError **error) {
  return (!caller || (request.caller = lts_names_find_symbol(names, caller, error)) != LTS_NONE) &&
         (!module || (request.module = lts_names_find_module(names, module, error)) != LTS_NONE) &&
         (!at || parse_place(at, error));
}

/* A name that the link lacks may still be in debug info, as a function that was inlined. */
static LtsWhy *explain_gone(const LtsCli *cli, const LtsAnswer *answer) {
  const char *typed = cli->arguments[0];
  request.gone = lts_name_skip_file(typed);
  if (request.gone > typed && request.module == LTS_NONE) {
    g_autofree char *file = g_strndup(typed, (gsize)(request.gone - typed - 1));
    request.module = lts_names_find_module(answer->names, file, NULL);
  }
  g_autoptr(LtsWhy) why =
      lts_why_explain(cli->store, answer->run, answer->names, &request, cli->cancellable, NULL);
  return why && why->chains->len > 0 ? g_steal_pointer(&why) : NULL;
}

/* No module of the link names what only assembly needs from an archive. */
static char *dup_left_out(const LtsCli *cli, const LtsRun *run) {
  g_autoptr(LtsDroppedList) list =
      lts_dropped_find(run->link, run->inputs, run->info, TRUE, cli->cancellable);
  for (guint i = 0; i < list->items->len; i++) {
    const LtsDropped *dropped = &g_array_index(list->items, LtsDropped, i);
    if (g_str_equal(dropped->name, cli->arguments[0]) ||
        g_str_equal(dropped->readable, cli->arguments[0]))
      return lts_dropped_dup_advice(list, dropped, run->link->index);
  }
  return NULL;
}

static LtsWhy *explain(const LtsCli *cli, const LtsAnswer *answer, GError **error) {
  g_autoptr(GError) unknown = NULL;
  request.symbol = lts_names_find_symbol(answer->names, cli->arguments[0], &unknown);
  if (!unknown)
    return lts_why_explain(cli->store, answer->run, answer->names, &request, cli->cancellable,
                           error);
  LtsWhy *why = unknown->code == LTS_ERROR_NOT_FOUND ? explain_gone(cli, answer) : NULL;
  g_autofree char *left_out = why ? NULL : dup_left_out(cli, answer->run);
  if (left_out)
    lts_fail(error, LTS_ERROR_NOT_FOUND, "%s", left_out);
  else if (!why && unknown->code == LTS_ERROR_NOT_FOUND && request.caller == LTS_NONE)
    lts_fail(error, LTS_ERROR_NOT_FOUND, "%s\n%s", unknown->message,
             _("A static that the compiler inlined everywhere never reaches the link. With debug "
               "info, FILE:NAME or --caller finds its calls."));
  else if (!why)
    g_propagate_error(error, g_steal_pointer(&unknown));
  return why;
}

/* A run that has failed since the latest one is meant if there is no other, or if its errors name
 * the symbol. */
static LtsRun *load_run(LtsCli *cli, GError **error) {
  gint64 id;
  if (!lts_cli_find_run(cli, cli->run, &id, error))
    return NULL;
  gint64 failed = cli->run ? 0 : lts_store_find_failed_run(cli->store);
  g_autoptr(LtsRunInfo) failure = failed ? lts_store_load_run_info(cli->store, failed, NULL) : NULL;
  g_autoptr(LtsRunInfo) done = failure ? lts_store_load_run_info(cli->store, id, NULL) : NULL;
  g_autofree char *name = g_regex_escape_string(lts_name_skip_file(cli->arguments[0]), -1);
  g_autofree char *mention = g_strdup_printf("(symbol: |::|-u,)%s(?!\\w)", name);
  if (failure && (!done || g_regex_match_simple(mention, failure->message, G_REGEX_RAW, 0)))
    id = failed;
  else if (failure)
    lts_cli_note(_("Run %d has failed since; to ask about that one, add “--run %d”."), (int)failed,
                 (int)failed);
  return lts_store_load_attempt(cli->store, id, NULL, error);
}

/* In a project, a symbol that one link alone defines needs no --target. */
static gboolean find_link(LtsCli *cli, GError **error) {
  g_autoptr(LtsRunInfo) whole = NULL;
  if (!lts_cli_find_whole(cli, cli->run, &whole, error))
    return FALSE;
  g_auto(GStrv) names =
      whole ? lts_store_list_definers(cli->store, whole->id, lts_name_skip_file(cli->arguments[0]))
            : NULL;
  if (!names || !names[0])
    return TRUE;
  g_autofree char *list = g_strjoinv("\n  ", names);
  if (names[1])
    return lts_fail(error, LTS_ERROR_USAGE,
                    _("several links define %s. Add --target and one of:\n  %s"), cli->arguments[0],
                    list);
  lts_cli_note(_("In the link of %s:"), list);
  lts_store_narrow(cli->store, list);
  return TRUE;
}

static gboolean run(LtsCli *cli, GError **error) {
  gboolean must_compile =
      request.confirm || request.cost_table || request.assembly || request.measure;
  if (quick && must_compile)
    return lts_fail(
        error, LTS_ERROR_USAGE,
        _("--confirm, --costs, --assembly and --measure have to compile, so leave out --quick"));
  g_autoptr(LtsRun) run = find_link(cli, error) ? load_run(cli, error) : NULL;
  g_autoptr(LtsNames) names = run ? lts_names_load(cli->store, run->link->index, error) : NULL;
  if (!names || !find_scope(names, error))
    return FALSE;
  g_autoptr(GError) distrust = NULL;
  if (!quick)
    request.consent =
        lts_store_check_trust(cli->store, cli->trust, must_compile ? error : &distrust);
  if (must_compile && !request.consent)
    return FALSE;
  request.distrust = distrust;
  request.by_block = !cli->json;
  request.gains = !caller && !module && !at;

  lts_cli_note_if_slow(_("Compiling on the side, once; --quick does without…"));
  LtsAnswer answer = {run, names, &request, .n_listed = MAX(request.n_detailed, FEWEST_LISTED),
                      .medium = cli->json ? LTS_IN_JSON : LTS_IN_TEXT};
  answer.workspace = g_str_equal(cli->workspace, LTS_USUAL_WORKSPACE) ? NULL : cli->workspace;
  answer.target = lts_store_get_target(cli->store);
  g_autoptr(LtsWhy) why = explain(cli, &answer, error);
  answer.why = why;
  return why && lts_cli_print(cli, lts_report_why(&answer, answer.medium));
}

const LtsCommand lts_command_why = {
    "why", "SYMBOL", N_("Explain what became of a symbol and its calls"),
    run,   options,  LTS_TAKES_RUN | LTS_TAKES_TRUST};
