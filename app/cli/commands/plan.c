/* ltoscope plan: the thin link alone. */
#include "app/cli/building.h"
#include "app/cli/commands.h"
#include "app/cli/reasons.h"
#include "core/base/format.h"

typedef struct {
  guint64 functions;
  guint64 variables;
  guint64 instructions;
  guint64 too_large;
} Totals;

static void add_module(const LtsThinLink *link, LtsModuleId module, Totals *totals) {
  const LtsImportList *list = &link->imports[module];
  totals->functions += list->n_imported - list->n_variables;
  totals->variables += list->n_variables;
  totals->too_large += list->n_too_large;
  totals->instructions += list->n_instructions;
}

static void add_totals_json(JsonBuilder *json, const Totals *totals) {
  lts_json_add_int(json, "imported_functions", (gint64)totals->functions);
  lts_json_add_int(json, "imported_variables", (gint64)totals->variables);
  lts_json_add_int(json, "imported_instructions", (gint64)totals->instructions);
  lts_json_add_int(json, "refused_as_too_large", (gint64)totals->too_large);
}

static void add_imports_json(JsonBuilder *json, const LtsThinLink *link) {
  const LtsIndex *index = link->index;
  lts_json_begin_array(json, "imports");
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    const LtsImportList *list = &link->imports[module];
    for (guint32 i = 0; i < list->n_imported; i++) {
      const LtsDef *def = &index->defs[list->copies[i]];
      lts_json_begin_object(json, NULL);
      lts_json_add_text(json, "module", index->modules[module].module->name);
      lts_json_add_text(json, "symbol", index->symbols[def->symbol].name);
      lts_json_add_text(json, "source_module", index->modules[def->module].module->name);
      json_builder_end_object(json);
    }
  }
  json_builder_end_array(json);
}

static void print_json(const LtsForecast *forecast, const GPtrArray *names, const Totals *totals,
                       gboolean with_imports) {
  const LtsThinLink *link = forecast->link;
  g_autofree char *settings = lts_settings_format(link->settings);
  g_autoptr(JsonBuilder) json = json_builder_new();
  lts_json_begin_object(json, NULL);
  lts_json_add_text(json, "mode", lts_mode_get_name(link->settings->mode));
  lts_json_add_text(json, "settings", settings);
  lts_json_add_int(json, "modules", link->index->n_modules);
  lts_json_add_bool(json, "planned_by_lld", lts_index_needs_lld(link->index));
  add_totals_json(json, totals);
  if (with_imports)
    add_imports_json(json, link);
  lts_reasons_add_json(json, names, forecast->reasons);
  json_builder_end_object(json);
  lts_cli_print_json(json);
}

static void print_imports(const LtsThinLink *link) {
  const LtsIndex *index = link->index;
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    const LtsImportList *list = &link->imports[module];
    for (guint32 i = 0; i < list->n_imported; i++) {
      const LtsDef *def = &index->defs[list->copies[i]];
      lts_cli_print(_("%s imports %s from %s\n"), index->modules[module].module->name,
                    index->symbols[def->symbol].name, index->modules[def->module].module->name);
    }
  }
}

static void print_text(const LtsForecast *forecast, const GPtrArray *names, const Totals *totals,
                       gboolean all) {
  lts_cli_print(_("Imports: %s functions (%s instructions) and %s variables; %s refused as too "
                  "large.\n"),
                lts_format_count((gint64)totals->functions).text,
                lts_format_count((gint64)totals->instructions).text,
                lts_format_count((gint64)totals->variables).text,
                lts_format_count((gint64)totals->too_large).text);
  if (lts_index_needs_lld(forecast->link->index))
    lts_cli_print("%s\n", _("These are estimates: lld plans this link, which has full-LTO modules "
                            "or type tests."));
  lts_cli_print(lts_plural("A build would compile %u of %u module.\n",
                           "A build would compile %u of %u modules.\n", names->len),
                forecast->n_rebuilt, names->len);
  lts_reasons_print(names, forecast->reasons, all);
}

static gboolean run(LtsCli *cli, GError **error) {
  g_auto(LtsBuilding) building = {0};
  gboolean all = FALSE;
  gboolean with_imports = FALSE;
  const GOptionEntry entries[] = {
      LTS_BUILDING_OPTIONS(&building),
      LTS_MODE_OPTION(&building),
      LTS_ALL_REASONS_OPTION(&all),
      {"imports", 0, 0, G_OPTION_ARG_NONE, &with_imports, N_("List every import"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  if (!lts_cli_parse(cli, entries, 0, 0, error) || !lts_building_open(&building, cli, error))
    return FALSE;
  LtsBuild build = lts_building_get_build(&building);
  build.progress = NULL;
  g_autoptr(LtsForecast) forecast =
      lts_engine_plan(building.store, &build, cli->cancellable, error);
  if (!forecast)
    return FALSE;

  const LtsIndex *index = forecast->link->index;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  Totals totals = {0};
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    g_ptr_array_add(names, index->modules[module].module->name);
    add_module(forecast->link, module, &totals);
  }
  if (cli->json) {
    print_json(forecast, names, &totals, with_imports);
    return TRUE;
  }
  if (with_imports)
    print_imports(forecast->link);
  print_text(forecast, names, &totals, all);
  return TRUE;
}

const LtsCommand lts_command_plan = {
    "plan", "", N_("Run the thin link alone: what would be imported and rebuilt"), run};
