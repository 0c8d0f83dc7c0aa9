/* ltoscope profile FILE: which functions still get a profile's counts, and what the rest lose. */
#include "core/analysis/profile/profile.h"
#include "app/cli/building.h"
#include "app/cli/commands.h"
#include "app/cli/table.h"
#include "app/cli/workspace.h"
#include "core/backend/workers/demangle.h"
#include "core/base/format.h"

#define N_LISTED 15

typedef struct {
  const LtsProfileHealth *health;
  const LtsIndex *index;
  GStrv function_names; /* Demangled: one for each function, */
  GStrv call_names;     /* and a caller's and a callee's for each call. */
  guint limit;
} Report;

static const LtsProfiledFunction *get_function(const Report *report, guint position) {
  return &g_array_index(report->health->functions, LtsProfiledFunction, position);
}

static const LtsLostCall *get_call(const Report *report, guint position) {
  return &g_array_index(report->health->calls, LtsLostCall, position);
}

static const char *get_module(const Report *report, LtsModuleId module) {
  return module == LTS_NONE ? NULL : report->index->modules[module].module->name;
}

static gint64 to_signed(guint64 count) {
  return (gint64)MIN(count, G_MAXINT64);
}

static void print_rest(const Report *report, guint count) {
  if (count > report->limit)
    lts_cli_print(_("  … and %u more; --all lists them.\n"), count - report->limit);
}

static void print_totals(const LtsProfileHealth *health) {
  double total = 0;
  for (LtsProfileState state = 0; state < LTS_N_PROFILE_STATES; state++)
    total += (double)health->counts[state];
  lts_cli_print(_("A profile for %s.\n\n"),
                health->ir_level ? "-fprofile-use" : "-fprofile-instr-use");
  g_autoptr(LtsTable) table = lts_table_new("lrrr");
  lts_table_add_row(table, "", _("Functions"), _("Counts"), _("Share"));
  for (LtsProfileState state = 0; state < LTS_N_PROFILE_STATES; state++)
    lts_table_add_row(table, lts_profile_state_get_label(state),
                      lts_format_count(health->n_functions[state]).text,
                      lts_format_count(to_signed(health->counts[state])).text,
                      lts_format_percent((double)health->counts[state] / MAX(total, 1)).text);
  lts_table_print(table, "  ");
}

static void print_functions(const Report *report, LtsProfileState state, guint first) {
  guint count = report->health->n_functions[state];
  if (count == 0 || (state >= LTS_PROFILE_MATCHED && report->limit == N_LISTED))
    return;
  lts_cli_print("\n%s\n", state == LTS_PROFILE_STALE ? _("Stale, by counts discarded")
                                                     : lts_profile_state_get_label(state));
  g_autoptr(LtsTable) table = lts_table_new("rll");
  for (guint i = first; i < first + MIN(count, report->limit); i++) {
    const LtsProfiledFunction *function = get_function(report, i);
    const char *module = get_module(report, function->module);
    lts_table_add_row(table, lts_format_count(to_signed(function->counts)).text,
                      module ? module : "", report->function_names[i]);
  }
  lts_table_print(table, "  ");
  print_rest(report, count);
}

static void print_lost_calls(const Report *report) {
  guint n_calls = report->health->calls->len;
  if (n_calls > 0)
    lts_cli_print("\n%s\n", _("Calls that lost their hotness (“was hot” is an estimate)"));
  guint n_printed = 0;
  for (gboolean hot = TRUE; hot >= FALSE; hot--)
    for (gsize i = 0; i < n_calls; i++)
      if (get_call(report, i)->was_hot == hot && n_printed++ < report->limit)
        lts_cli_print(hot ? _("  %s → %s, was hot\n") : "  %s → %s\n", report->call_names[2 * i],
                      report->call_names[2 * i + 1]);
  print_rest(report, n_calls);
}

static void print_imports(const Report *report) {
  guint count = 0;
  for (gsize i = 0; i < report->health->calls->len; i++) {
    const LtsLostCall *call = get_call(report, i);
    if (call->at_stake && count == 0)
      lts_cli_print("\n%s\n", _("Imports at stake"));
    if (call->at_stake && count++ < report->limit)
      lts_cli_print(_("  %s into %s: %u instructions, against a threshold of %u; a hot call has "
                      "%u\n"),
                    report->call_names[2 * i + 1], get_module(report, call->module), call->size,
                    call->threshold, call->hot_threshold);
  }
  print_rest(report, count);
}

static void print_text(const Report *report) {
  const LtsProfileHealth *health = report->health;
  print_totals(health);
  guint first = 0;
  for (LtsProfileState state = 0; state < LTS_N_PROFILE_STATES; state++) {
    print_functions(report, state, first);
    first += health->n_functions[state];
  }
  print_lost_calls(report);
  print_imports(report);
  lts_cli_print("\n");
  for (guint i = 0; i < health->notes->len; i++)
    lts_cli_print("%s\n", (char *)health->notes->pdata[i]);
}

static void add_calls_json(JsonBuilder *json, const Report *report) {
  lts_json_begin_array(json, "lost_calls");
  for (guint i = 0; i < report->health->calls->len; i++) {
    const LtsLostCall *call = get_call(report, i);
    lts_json_begin_object(json, NULL);
    lts_json_add_text(json, "caller", report->index->symbols[call->caller].name);
    lts_json_add_text(json, "callee", report->index->symbols[call->callee].name);
    lts_json_add_text(json, "module", get_module(report, call->module));
    lts_json_add_bool(json, "was_hot", call->was_hot);
    lts_json_add_bool(json, "import_at_stake", call->at_stake);
    if (call->at_stake) {
      lts_json_add_int(json, "size", call->size);
      lts_json_add_int(json, "threshold", call->threshold);
      lts_json_add_int(json, "hot_threshold", call->hot_threshold);
    }
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}

static void print_json(const Report *report) {
  const LtsProfileHealth *health = report->health;
  g_autoptr(JsonBuilder) json = json_builder_new();
  lts_json_begin_object(json, NULL);
  lts_json_add_text(json, "kind", health->ir_level ? "ir" : "front-end");
  guint position = 0;
  for (LtsProfileState state = 0; state < LTS_N_PROFILE_STATES; state++) {
    lts_json_begin_array(json, lts_profile_state_get_name(state));
    for (guint end = position + health->n_functions[state]; position < end; position++) {
      const LtsProfiledFunction *function = get_function(report, position);
      lts_json_begin_object(json, NULL);
      lts_json_add_text(json, "name", function->name);
      lts_json_add_text(json, "demangled", report->function_names[position]);
      lts_json_add_text(json, "module", get_module(report, function->module));
      lts_json_add_int(json, "counts", to_signed(function->counts));
      json_builder_end_object(json);
    }
    json_builder_end_array(json);
  }
  add_calls_json(json, report);
  lts_json_add_texts(json, "notes", (GStrv)health->notes->pdata, health->notes->len);
  json_builder_end_object(json);
  lts_cli_print_json(json);
}

static gboolean check_link(const LtsCli *cli, const LtsThinLink *link, gboolean all,
                           GError **error) {
  g_autoptr(LtsProfileHealth) health =
      lts_profile_check(cli->arguments[0], link, cli->cancellable, error);
  if (!health)
    return FALSE;
  Report report = {health, link->index, .limit = all ? G_MAXINT : N_LISTED};
  g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  for (guint i = 0; i < health->functions->len; i++)
    g_ptr_array_add(names, get_function(&report, i)->name);
  for (guint i = 0; i < health->calls->len; i++) {
    g_ptr_array_add(names, (char *)link->index->symbols[get_call(&report, i)->caller].name);
    g_ptr_array_add(names, (char *)link->index->symbols[get_call(&report, i)->callee].name);
  }
  g_auto(GStrv) demangled =
      lts_demangle_all((const char *const *)names->pdata, cli->cancellable, error);
  if (!demangled)
    return FALSE;
  report.function_names = demangled;
  report.call_names = demangled + health->functions->len;
  (cli->json ? print_json : print_text)(&report);
  return TRUE;
}

static gboolean run(LtsCli *cli, GError **error) {
  g_auto(LtsBuilding) building = {0};
  g_autofree char *number = NULL;
  gboolean all = FALSE;
  const GOptionEntry entries[] = {
      {"run", 0, 0, G_OPTION_ARG_STRING, &number,
       N_("Check a run's bitcode, not the inputs as they are now"), N_("RUN")},
      {"all", 'a', 0, G_OPTION_ARG_NONE, &all, N_("List every function and call"), NULL},
      LTS_TRUST_OPTION(&building.trust),
      G_OPTION_ENTRY_NULL,
  };
  if (!lts_cli_parse(cli, entries, 1, 1, error))
    return FALSE;
  if (number) {
    g_autoptr(LtsRun) stored = lts_cli_load_run(cli, number, &building.store, error);
    return stored && check_link(cli, stored->link, all, error);
  }
  if (!lts_building_open(&building, cli, error))
    return FALSE;
  LtsBuild build = lts_building_get_build(&building);
  g_autoptr(LtsForecast) forecast =
      lts_engine_plan(building.store, &build, cli->cancellable, error);
  lts_building_hide_progress(&building);
  if (!forecast)
    return FALSE;
  g_autoptr(LtsThinLink) link =
      lts_thin_link_run(forecast->link->index, build.settings, build.jobs);
  return check_link(cli, link, all, error);
}

const LtsCommand lts_command_profile = {"profile", "FILE",
                                        N_("Check a PGO profile against the bitcode"), run};
