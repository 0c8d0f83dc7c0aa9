#include "ui/views/decisions/rows.h"

#include "core/base/format.h"
#include "core/base/i18n.h"

#include <string.h>

const LtsColumn *lts_decision_columns_get(LtsDecisionKind kind) {
  static const LtsColumn columns[][LTS_BY_SEQUENCE + 1] = {
      {{N_("Symbol"), LTS_COLUMN_CODE, 9},
       {N_("Wanted by"), LTS_COLUMN_CODE, 8},
       {N_("Into"), LTS_COLUMN_MODULE, 6},
       {N_("Result"), LTS_COLUMN_TEXT, 8},
       {N_("Size"), LTS_COLUMN_NUMBER, 3},
       {N_("Threshold"), LTS_COLUMN_NUMBER, 4},
       {N_("From"), LTS_COLUMN_MODULE, 6}},
      {{N_("Callee"), LTS_COLUMN_CODE, 8},
       {N_("Caller"), LTS_COLUMN_CODE, 8},
       {N_("Module"), LTS_COLUMN_MODULE, 5},
       {N_("Result"), LTS_COLUMN_TEXT, 8},
       {N_("Cost"), LTS_COLUMN_NUMBER, 4.5},
       {N_("Threshold"), LTS_COLUMN_NUMBER, 4},
       {N_("Where"), LTS_COLUMN_TEXT, 8}},
  };
  return columns[kind];
}

const LtsColumn lts_group_columns[] = {
    {N_("Callee"), LTS_COLUMN_CODE, 12},    {N_("Caller"), LTS_COLUMN_CODE, 12},
    {N_("Module"), LTS_COLUMN_MODULE, 12},  {N_("Result"), LTS_COLUMN_TEXT, 12},
    {N_("Taken"), LTS_COLUMN_NUMBER, 4},    {N_("Refused"), LTS_COLUMN_NUMBER, 4},
    {N_("External"), LTS_COLUMN_NUMBER, 4}, {NULL}};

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

/* The workspace has its own words, in English. Those that LLVM gave have no translation. */
static char *word_reason(const char *reason) {
  static const char prefix[] = "not imported: ";
  return g_str_has_prefix(reason, prefix)
             ? g_strdup_printf(_("not imported: %s"), _(reason + sizeof prefix - 1))
             : g_strdup(*reason ? _(reason) : "");
}

char *lts_decision_part_word(LtsDecisionPart part, const char *text, gconstpointer data) {
  const LtsScene *scene = data;
  if (part <= LTS_PART_CALLER)
    return lts_names_dup_short(scene->names, text);
  if (part == LTS_PART_REASON)
    return word_reason(text);
  const char *label = g_hash_table_lookup(scene->index->labels, text);
  return label ? g_strdup(label) : lts_module_name_shorten(text);
}

static const char *get_name(const LtsScene *scene, LtsSymbolId symbol, const char *full) {
  return symbol == LTS_NONE ? full : lts_names_get_short(scene->names, symbol);
}

static void add_result(LtsRow *row, const LtsListedDecision *decision, gboolean was_possible) {
  g_autofree char *reason = word_reason(decision->reason);
  g_autofree char *result = g_strconcat(decision->taken ? "✓ " : "✗ ", reason, NULL);
  lts_row_add_text(row, result)->style = decision->taken ? "taken"
                                         : was_possible  ? "refused"
                                                         : "dim-label";
}

/* Overloads, the instances of a template and statics are groups of their own, and say which. */
static void add_group_name(LtsRow *row, const LtsScene *scene, const LtsDecisionQuery *query,
                           LtsSymbolId symbol, const char *full) {
  const char *name = get_name(scene, symbol, full);
  const char *distinct = symbol == LTS_NONE ? full : lts_names_get_distinct(scene->names, symbol);
  LtsModuleId home = lts_symbol_get_module(scene->index, symbol);
  gboolean is_static = home != LTS_NONE && scene->index->symbols[symbol].flags & LTS_SYMBOL_LOCAL;
  g_autofree char *text =
      g_strjoin(" · ", strcasestr(distinct, query->text) ? distinct : name,
                is_static ? lts_scene_get_module_label(scene, home) : NULL, NULL);
  lts_row_add_text(row, text);
}

static LtsRow *new_group(const LtsScene *scene, const LtsDecisionQuery *query,
                         const LtsListedDecision *group, LtsSelection call) {
  LtsDecisionPart part = query->grouping;
  LtsSymbolId symbol = part == LTS_PART_CALLEE   ? call.symbol
                       : part == LTS_PART_CALLER ? call.caller
                                                 : LTS_NONE;
  LtsRow *row = lts_row_new(part == LTS_PART_MODULE ? lts_selection_of_module(call.module)
                                                    : lts_selection_of_symbol(symbol));
  g_autofree char *module = lts_decision_part_word(LTS_PART_MODULE, group->module, scene);
  add_group_name(row, scene, query, call.symbol, group->callee);
  add_group_name(row, scene, query, call.caller, group->caller);
  lts_row_add_text(row, module);
  add_result(row, group, group->n_refused > 0);
  const gint64 counts[] = {group->n_taken, group->n_refused, group->n_external};
  static const char *const styles[] = {"taken", "refused", "dim-label"};
  for (gsize i = 0; i < G_N_ELEMENTS(counts); i++)
    lts_row_add_text(row, counts[i] ? lts_format_count(counts[i]).text : NULL)->style = styles[i];
  lts_row_add_text(row, group->key);
  return row;
}

const char *lts_group_row_get_key(const LtsRow *row) {
  return row->cells->len ? g_array_index(row->cells, LtsCell, row->cells->len - 1).text : NULL;
}

LtsRow *lts_decision_row_new(const LtsScene *scene, const LtsDecisionQuery *query,
                             const LtsListedDecision *decision) {
  LtsSelection call = locate(scene, query->kind, decision);
  if (lts_decision_query_lists_groups(query))
    return new_group(scene, query, decision, call);
  LtsRow *row = lts_row_new(call);
  g_autofree char *module = lts_decision_part_word(LTS_PART_MODULE, decision->module, scene);
  g_autofree char *amount =
      g_strconcat(decision->is_partial ? "≥ " : "", lts_format_count(decision->amount).text, NULL);
  g_autofree char *file = lts_decision_part_word(LTS_PART_PLACE, decision->place, scene);
  g_autofree char *place =
      decision->line && *file ? g_strdup_printf("%s:%u", file, decision->line) : g_strdup(file);
  lts_row_add_text(row, get_name(scene, call.symbol, decision->callee));
  lts_row_add_text(row, get_name(scene, call.caller, decision->caller));
  lts_row_add_text(row, module);
  add_result(row, decision, decision->has_amount);
  lts_row_add_text(row, decision->has_amount ? amount : NULL);
  lts_row_add_text(row, decision->has_amount ? lts_format_count(decision->threshold).text : NULL);
  lts_row_add_text(row, place);
  return row;
}
