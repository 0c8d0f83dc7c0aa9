#include "ui/views/decisions/rows.h"

#include "core/base/format.h"
#include "core/base/i18n.h"

typedef struct {
  LtsScene *scene;
  LtsDecisionKind kind;
  LtsDecisionList *list;
  GPtrArray *rows; /* Those of the page that is being read. */
} Source;

const LtsColumn *lts_decision_columns_get(LtsDecisionKind kind) {
  static const LtsColumn columns[][LTS_FIELD_NONE + 1] = {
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

static LtsSelection locate(const Source *source, const LtsListedDecision *decision) {
  const LtsIndex *index = source->scene->index;
  if (decision->backend >= index->n_modules)
    return lts_selection_of_symbol(LTS_NONE);
  LtsSelection selection = lts_selection_of_module(decision->backend);
  const LtsImportList *imports = &source->scene->run->link->imports[decision->backend];
  if (source->kind == LTS_DECISIONS_INLINES) {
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

static void add_name(LtsRow *row, const Source *source, LtsSymbolId symbol, const char *full) {
  lts_row_add_text(row,
                   symbol == LTS_NONE ? full : lts_names_get_short(source->scene->names, symbol));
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

static void add_row(const LtsListedDecision *decision, gpointer data) {
  const Source *source = data;
  LtsRow *row = lts_row_new(locate(source, decision));
  g_autofree char *module = lts_module_name_shorten(decision->module);
  g_autofree char *result = describe_result(decision);
  g_autofree char *amount =
      g_strconcat(decision->is_partial ? "≥ " : "", lts_format_count(decision->amount).text, NULL);
  g_autofree char *file = *decision->place ? lts_module_name_shorten(decision->place) : NULL;
  g_autofree char *place =
      decision->line && file ? g_strdup_printf("%s:%u", file, decision->line) : g_strdup(file);
  add_name(row, source, row->selection.symbol, decision->callee);
  add_name(row, source, row->selection.caller, decision->caller);
  lts_row_add_text(row, module);
  lts_row_add_text(row, result)->style = decision->taken        ? "taken"
                                         : decision->has_amount ? "refused"
                                                                : "dim-label";
  lts_row_add_text(row, decision->has_amount ? amount : NULL);
  lts_row_add_text(row, decision->has_amount ? lts_format_count(decision->threshold).text : NULL);
  lts_row_add_text(row, place);
  g_ptr_array_add(source->rows, row);
}

static gboolean read_rows(gpointer data, guint first, guint count, GPtrArray *rows,
                          GError **error) {
  Source *source = data;
  source->rows = rows;
  return lts_decision_list_read(source->list, first, count, add_row, source, error);
}

static void free_source(gpointer data) {
  Source *source = data;
  lts_decision_list_close(source->list);
  lts_scene_unref(source->scene);
  g_free(source);
}

LtsPagedModel *lts_decision_rows_new(LtsScene *scene, LtsDecisionKind kind, LtsDecisionList *list) {
  Source source = {lts_scene_ref(scene), kind, list};
  return lts_paged_model_new(lts_decision_list_get_length(list), read_rows,
                             g_memdup2(&source, sizeof source), free_source);
}
