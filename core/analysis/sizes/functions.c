#include "core/analysis/sizes/functions.h"

#include "core/analysis/sizes/twins.h"

#include <string.h>

#define LONGEST_OVERLOAD 60

const char *lts_function_get_label(const LtsNames *names, LtsSymbolId symbol) {
  const char *distinct = lts_names_get_distinct(names, symbol);
  return strlen(distinct) <= LONGEST_OVERLOAD ? distinct : lts_names_get_short(names, symbol);
}

static LtsFunctionTable *new_table(LtsScene *scene) {
  LtsFunctionTable *table = g_atomic_rc_box_new0(LtsFunctionTable);
  table->scene = lts_scene_ref(scene);
  table->functions = g_array_new(FALSE, FALSE, sizeof(LtsFunction));
  table->positions = g_hash_table_new(NULL, NULL);
  table->text = g_string_chunk_new(4096);
  return table;
}

static LtsFunction *find(const LtsFunctionTable *table, guint64 guid) {
  guint number = GPOINTER_TO_UINT(g_hash_table_lookup(table->positions, GSIZE_TO_POINTER(guid)));
  return number ? &g_array_index(table->functions, LtsFunction, number - 1) : NULL;
}

const LtsFunction *lts_function_table_find(const LtsFunctionTable *table, guint64 guid) {
  return find(table, guid);
}

static LtsFunction *add(LtsFunctionTable *table, LtsFunction function) {
  guint number = g_array_append_val(table->functions, function)->len;
  g_hash_table_insert(table->positions, GSIZE_TO_POINTER(function.guid), GUINT_TO_POINTER(number));
  return &g_array_index(table->functions, LtsFunction, number - 1);
}

static const char *keep(LtsFunctionTable *table, char *text) {
  g_autofree char *taken = text;
  return g_string_chunk_insert_const(table->text, taken);
}

static LtsFunction *find_or_add(LtsFunctionTable *table, guint64 guid, const char *name) {
  LtsFunction *known = find(table, guid);
  return known
             ? known
             : add(table, (LtsFunction){guid, g_string_chunk_insert(table->text, name),
                                        keep(table, lts_names_dup_short(table->scene->names, name)),
                                        "", lts_index_find_symbol(table->scene->index, guid)});
}

static void add_bitcode(LtsFunctionTable *table) {
  const LtsScene *scene = table->scene;
  const LtsIndex *index = scene->index;
  for (LtsSymbolId symbol = 0; symbol < index->n_symbols; symbol++) {
    LtsDefId body = lts_scene_get_body(scene, symbol);
    if (body != LTS_NONE && index->defs[body].symbol == symbol &&
        index->defs[body].kind == LTS_KIND_FUNCTION)
      add(table, (LtsFunction){index->symbols[symbol].guid, index->symbols[symbol].name,
                               lts_function_get_label(scene->names, symbol),
                               lts_scene_get_module_label(scene, index->defs[body].module), symbol,
                               !(index->defs[body].flags & LTS_DEF_FULL_LTO)});
  }
}

static void add_input(LtsFunctionTable *table, const LtsSizedInput *input) {
  g_autoptr(LtsSizeRows) all = lts_size_rows_unpack(input->packed);
  const char *name = *input->name ? keep(table, lts_module_name_shorten(input->name)) : "";
  for (guint i = 0; all && i < all->rows->len; i++) {
    const LtsSizeRow *row = &g_array_index(all->rows, LtsSizeRow, i);
    if (!lts_size_row_is_loaded(row))
      continue;
    table->bytes[row->kind] += row->bytes;
    if (row->kind != LTS_BYTES_FUNCTION || !*row->symbol)
      continue;
    LtsFunction *function = find_or_add(table, row->guid, row->symbol);
    function->bytes += row->bytes;
    if (!*function->input)
      function->input = name;
  }
}

/* Counts say more than a profile's classes do. */
static void add_uses(LtsFunctionTable *table, const LtsUses *uses) {
  const LtsScene *scene = table->scene;
  const GArray *calls = scene->counts->calls;
  if (calls->len > 0)
    table->hot_by = scene->counts->is_sampled ? LTS_HOT_BY_SAMPLES : LTS_HOT_BY_CALLS;
  for (guint i = 0; i < calls->len; i++) {
    const LtsCountedCall *call = &g_array_index(calls, LtsCountedCall, i);
    LtsFunction *callee = find(table, scene->index->symbols[call->callee].guid);
    if (callee)
      callee->hotness += call->count;
  }
  for (guint i = 0; i < table->functions->len; i++) {
    LtsFunction *function = &g_array_index(table->functions, LtsFunction, i);
    if (function->symbol != LTS_NONE)
      function->uses = uses[function->symbol];
    if (calls->len == 0 && function->uses.hotness != LTS_HOTNESS_UNKNOWN) {
      function->hotness = function->uses.hotness;
      table->hot_by = LTS_HOT_BY_PROFILE;
    }
  }
}

LtsFunctionTable *lts_function_table_load(LtsStore *store, LtsScene *scene, GError **error) {
  g_autoptr(LtsProgramSizes) sizes = lts_store_load_program_sizes(store, scene->run, FALSE, error);
  g_autoptr(LtsCodeFacts) frames =
      sizes ? lts_store_load_notable_code(store, scene->run, 1, NULL, error) : NULL;
  if (!frames)
    return NULL;
  LtsFunctionTable *table = new_table(scene);
  g_autofree LtsUses *uses = lts_uses_count(scene->run->link);
  add_bitcode(table);
  for (guint i = 0; i < sizes->inputs->len; i++)
    add_input(table, &g_array_index(sizes->inputs, LtsSizedInput, i));
  add_uses(table, uses);
  for (guint i = 0; i < frames->functions->len; i++) {
    const LtsFunctionCode *code = &g_array_index(frames->functions, LtsFunctionCode, i);
    LtsFunction *function = find(table, code->guid);
    if (function && function->bytes > 0)
      function->stack = code->stack;
  }
  return table;
}

static void add_trees(LtsFunctionTable *table, const LtsCodeFacts *facts) {
  gboolean is_estimate = lts_tree_method_estimates(facts->method);
  LtsFunction *host = NULL;
  for (guint i = 0; i < facts->nodes->len; i++) {
    const LtsInlineNode *node = &g_array_index(facts->nodes, LtsInlineNode, i);
    LtsFunction *function = node->depth == 0 || is_estimate ? find(table, node->guid) : NULL;
    if (node->depth == 0)
      host = function && function->bytes > 0 && !function->tree ? function : NULL;
    if (!host)
      continue;
    host->tree = node - host->n_nodes++;
    host->has_backend = TRUE;
    host->tree_is_estimate = is_estimate;
    if (function && node->depth > 0)
      function->cost_is_estimate = TRUE;
  }
}

LtsFunctionTable *lts_function_table_add_trees(LtsFunctionTable *plain, LtsStore *store,
                                               LtsEffort effort, GCancellable *cancellable,
                                               GError **error) {
  LtsInlinedCode *code =
      lts_inlined_code_load(store, plain->scene->run, NULL, effort, cancellable, error);
  if (!code)
    return NULL;
  LtsFunctionTable *table = new_table(plain->scene);
  table->plain = lts_function_table_ref(plain);
  table->code = code;
  table->hot_by = plain->hot_by;
  memcpy(table->bytes, plain->bytes, sizeof table->bytes);
  for (guint i = 0; i < plain->functions->len; i++)
    add(table, *lts_function_table_get(plain, i));
  for (guint i = 0; i < code->callees->len; i++) {
    const LtsCalleeCost *cost = code->callees->pdata[i];
    find_or_add(table, cost->guid, cost->name)->cost = cost;
    table->has_early_copies |= cost->early_copies > 0;
  }
  for (guint i = 0; i < code->kept->len; i++)
    add_trees(table, code->kept->pdata[i]);
  return table;
}

static gboolean add_changes(const LtsFunctionTable *table, LtsStore *store, const LtsRun *run,
                            gboolean from_objects, LtsTwins *twins, int sign, GArray *changes,
                            GError **error) {
  g_autoptr(LtsProgramSizes) sizes = lts_store_load_program_sizes(store, run, from_objects, error);
  for (guint i = 0; sizes && i < sizes->inputs->len; i++) {
    g_autoptr(LtsSizeRows) all =
        lts_size_rows_unpack(g_array_index(sizes->inputs, LtsSizedInput, i).packed);
    for (guint j = 0; all && j < all->rows->len; j++) {
      const LtsSizeRow *row = &g_array_index(all->rows, LtsSizeRow, j);
      const LtsFunction *function =
          row->kind == LTS_BYTES_FUNCTION && lts_size_row_is_loaded(row)
              ? find(table, lts_twins_identify(twins, row->guid, row->symbol))
              : NULL;
      if (function)
        g_array_index(changes, gint64, function - lts_function_table_get(table, 0)) +=
            sign * (gint64)row->bytes;
    }
  }
  return sizes != NULL;
}

GArray *lts_function_table_compare(const LtsFunctionTable *table, LtsStore *store,
                                   const LtsScene *baseline, GError **error) {
  const LtsRun *run = table->scene->run;
  gboolean from_objects =
      !lts_run_info_has_sizes(run->info) || !lts_run_info_has_sizes(baseline->run->info);
  g_autoptr(LtsTwins) twins = lts_twins_new(baseline->index, table->scene->index);
  g_autoptr(GArray) changes = g_array_new(FALSE, TRUE, sizeof(gint64));
  g_array_set_size(changes, table->functions->len);
  return add_changes(table, store, run, from_objects, twins, 1, changes, error) &&
                 add_changes(table, store, baseline->run, from_objects, twins, -1, changes, error)
             ? g_steal_pointer(&changes)
             : NULL;
}

LtsFunctionTable *lts_function_table_ref(LtsFunctionTable *table) {
  return g_atomic_rc_box_acquire(table);
}

static void clear_table(gpointer data) {
  LtsFunctionTable *table = data;
  g_array_unref(table->functions);
  g_hash_table_unref(table->positions);
  g_string_chunk_free(table->text);
  g_clear_pointer(&table->code, lts_inlined_code_free);
  g_clear_pointer(&table->plain, lts_function_table_unref);
  lts_scene_unref(table->scene);
}

void lts_function_table_unref(LtsFunctionTable *table) {
  g_atomic_rc_box_release_full(table, clear_table);
}
