#include "ui/views/decisions/rows.h"

#include "core/base/format.h"
#include "core/base/i18n.h"

const LtsColumn *lts_decision_columns_get(LtsDecisionKind kind) {
  static const LtsColumn columns[][LTS_BY_SEQUENCE + 1] = {
      {{N_("Symbol"), LTS_COLUMN_CODE, 9},
       {N_("Wanted by"), LTS_COLUMN_CODE, 8},
       {N_("Into"), LTS_COLUMN_TEXT, 6},
       {N_("Result"), LTS_COLUMN_TEXT, 8},
       {N_("Size"), LTS_COLUMN_NUMBER, 3},
       {N_("Threshold"), LTS_COLUMN_NUMBER, 4},
       {N_("From"), LTS_COLUMN_TEXT, 6}},
      {{N_("Callee"), LTS_COLUMN_CODE, 8},
       {N_("Caller"), LTS_COLUMN_CODE, 8},
       {N_("Module"), LTS_COLUMN_TEXT, 5},
       {N_("Result"), LTS_COLUMN_TEXT, 8},
       {N_("Cost"), LTS_COLUMN_NUMBER, 4.5},
       {N_("Threshold"), LTS_COLUMN_NUMBER, 4},
       {N_("Where"), LTS_COLUMN_TEXT, 8}},
  };
  return columns[kind];
}

static LtsSelection locate(const LtsScene *scene, LtsDecisionKind kind,
                           const LtsListedDecision *decision) {
  const LtsIndex *index = scene->index;
  if (decision->backend >= index->n_modules)
    return lts_selection_of_symbol(LTS_NONE);
  LtsSelection selection = lts_selection_of_module(decision->backend);
  const LtsImportList *imports = &scene->run->link->imports[decision->backend];
  if (kind == LTS_DECISIONS_INLINES) {
    selection.symbol = lts_index_find_symbol(index, decision->callee_guid);
    if (selection.symbol != LTS_NONE)
      selection.caller = lts_index_find_symbol(index, decision->caller_guid);
  } else if (decision->position < imports->n_entries) {
    const LtsImport *import = &imports->entries[decision->position];
    selection.symbol = import->symbol;
    selection.caller = index->defs[import->caller].symbol;
  }
  return selection;
}

static void add_name(LtsRow *row, const LtsScene *scene, LtsSymbolId symbol, const char *full) {
  lts_row_add_text(row, symbol == LTS_NONE ? full : lts_names_get_short(scene->names, symbol));
}

/* The workspace has its own words, in English. Those that LLVM gave have no translation. */
static char *describe_result(const LtsListedDecision *decision) {
  static const char prefix[] = "not imported: ";
  const char *reason = decision->reason;
  g_autofree char *text =
      g_str_has_prefix(reason, prefix)
          ? g_strdup_printf(_("not imported: %s"), _(reason + sizeof prefix - 1))
          : g_strdup(*reason ? _(reason) : "");
  return g_strconcat(decision->taken ? "✓ " : "✗ ", text, NULL);
}

LtsRow *lts_decision_row_new(const LtsScene *scene, LtsDecisionKind kind,
                             const LtsListedDecision *decision) {
  LtsRow *row = lts_row_new(locate(scene, kind, decision));
  g_autofree char *module = lts_module_name_shorten(decision->module);
  g_autofree char *result = describe_result(decision);
  g_autofree char *amount =
      g_strconcat(decision->is_partial ? "≥ " : "", lts_format_count(decision->amount).text, NULL);
  g_autofree char *file = *decision->place ? lts_module_name_shorten(decision->place) : NULL;
  g_autofree char *place =
      decision->line && file ? g_strdup_printf("%s:%u", file, decision->line) : g_strdup(file);
  add_name(row, scene, row->selection.symbol, decision->callee);
  add_name(row, scene, row->selection.caller, decision->caller);
  lts_row_add_text(row, module);
  lts_row_add_text(row, result)->style = decision->taken        ? "taken"
                                         : decision->has_amount ? "refused"
                                                                : "dim-label";
  lts_row_add_text(row, decision->has_amount ? amount : NULL);
  lts_row_add_text(row, decision->has_amount ? lts_format_count(decision->threshold).text : NULL);
  lts_row_add_text(row, place);
  return row;
}
