#include "core/analysis/sizes/inlined.h"

#include "core/analysis/sizes/uses.h"
#include "core/base/order.h"

typedef struct {
  LtsStore *store;
  const LtsRun *run;
  const LtsSymbol *symbol; /* NULL for the whole program. */
  LtsInlinedCode *result;
  GHashTable *footprints; /* LtsFootprint, by GUID. */
  GHashTable *callees;    /* LtsCalleeCost, by GUID. */
  GHashTable *vectorized; /* The GUIDs of the functions whose loops all are. */
} Survey;

static const char *keep(Survey *survey, const char *text) {
  return g_string_chunk_insert_const(survey->result->text, text);
}

static void add_to_footprint(Survey *survey, LtsFootprint *footprint, const LtsSizeRow *row) {
  if (lts_size_row_is_loaded(row))
    footprint->bytes[row->kind] += row->bytes;
  else
    footprint->removed_bytes += row->bytes;
  if (row->fate == LTS_FOLDED)
    footprint->twin = keep(survey, row->twin);
  footprint->fate = MAX(footprint->fate, row->fate);
}

static void add_row(Survey *survey, const LtsSizeRow *row) {
  LtsInlinedCode *result = survey->result;
  if (!survey->symbol) {
    add_to_footprint(survey, &result->footprint, row);
    result->named_bytes += lts_size_row_is_loaded(row) && *row->symbol ? row->bytes : 0;
    result->dropped_bytes += row->fate == LTS_DROPPED ? row->bytes : 0;
    result->folded_bytes += row->fate == LTS_FOLDED ? row->bytes : 0;
  } else if (row->guid == survey->symbol->guid) {
    add_to_footprint(survey, &result->footprint, row);
  } else if (row->fate == LTS_FOLDED && row->twin_guid == survey->symbol->guid) {
    g_ptr_array_add(result->folded, (gpointer)keep(survey, row->symbol));
  }
  if (row->kind != LTS_BYTES_FUNCTION)
    return;
  LtsFootprint *own = g_hash_table_lookup(survey->footprints, GSIZE_TO_POINTER(row->guid));
  if (!own)
    g_hash_table_insert(survey->footprints, GSIZE_TO_POINTER(row->guid),
                        own = g_new0(LtsFootprint, 1));
  add_to_footprint(survey, own, row);
}

static gboolean read_rows(Survey *survey, GError **error) {
  g_autoptr(LtsProgramSizes) sizes =
      lts_store_load_program_sizes(survey->store, survey->run, FALSE, error);
  for (guint i = 0; sizes && i < sizes->inputs->len; i++) {
    g_autoptr(LtsSizeRows) input =
        lts_size_rows_unpack(g_array_index(sizes->inputs, LtsSizedInput, i).packed);
    for (guint j = 0; input && j < input->rows->len; j++)
      add_row(survey, &g_array_index(input->rows, LtsSizeRow, j));
  }
  return sizes != NULL;
}

static gboolean is_in_program(const Survey *survey, guint64 function) {
  const LtsFootprint *own = g_hash_table_lookup(survey->footprints, GSIZE_TO_POINTER(function));
  return own && own->bytes[LTS_BYTES_FUNCTION] > 0;
}

static gboolean concerns(const Survey *survey, guint64 function, const char *callee) {
  return is_in_program(survey, function) && (!survey->symbol || survey->symbol->guid == function ||
                                             g_str_equal(survey->symbol->name, callee));
}

static void add_effect(Survey *survey, LtsEffect effect) {
  effect.function = keep(survey, effect.function);
  effect.callee = keep(survey, effect.callee);
  g_array_append_val(survey->result->effects, effect);
}

/* A call of what no bitcode defines is no matter of inlining. */
static gboolean read_frames_and_loops(Survey *survey, GError **error) {
  const LtsIndex *index = survey->run->link->index;
  LtsSymbolId symbol =
      survey->symbol ? lts_index_find_symbol(index, survey->symbol->guid) : LTS_NONE;
  gboolean has_body = symbol != LTS_NONE && lts_symbol_is_bitcode(index, symbol);
  g_autoptr(LtsCodeFacts) facts =
      lts_store_load_notable_code(survey->store, survey->run, LTS_LEAST_FRAME_GROWTH,
                                  has_body ? survey->symbol->name : NULL, error);
  for (guint i = 0; facts && i < facts->functions->len; i++) {
    const LtsFunctionCode *code = &g_array_index(facts->functions, LtsFunctionCode, i);
    if (code->n_vectorized > 0 && code->n_scalar == 0)
      g_hash_table_add(survey->vectorized, GSIZE_TO_POINTER(code->guid));
    guint64 without = MAX(code->own_locals, code->stack - MIN(code->stack, code->inlined_locals));
    if (lts_frame_grew_much(without, code->stack) && concerns(survey, code->guid, code->culprit))
      add_effect(survey, (LtsEffect){LTS_EFFECT_LARGE_FRAME, code->guid, code->name, code->culprit,
                                     code->own_locals, code->stack});
  }
  for (guint i = 0; facts && i < facts->loops->len; i++) {
    const LtsLoop *loop = &g_array_index(facts->loops, LtsLoop, i);
    if (concerns(survey, loop->guid, loop->callee) && loop->guid != survey->symbol->guid)
      add_effect(survey, (LtsEffect){LTS_EFFECT_BLOCKED, loop->guid, loop->function, loop->callee,
                                     .file = loop->line ? keep(survey, loop->file) : NULL,
                                     .line = loop->line});
  }
  return facts != NULL;
}

static gboolean add_loop_effect(Survey *survey, LtsModuleId module, const LtsInlineNode *function,
                                const LtsInlineNode *callee, GError **error) {
  g_autoptr(LtsCodeFacts) facts =
      lts_store_load_code(survey->store, survey->run, module, LTS_CODE_FUNCTIONS | LTS_CODE_LOOPS,
                          function->name, error);
  if (!facts || facts->functions->len == 0)
    return facts != NULL;
  const LtsFunctionCode *code = &g_array_index(facts->functions, LtsFunctionCode, 0);
  LtsEffect effect = {callee->in_vector_loop ? LTS_EFFECT_VECTORIZED : LTS_EFFECT_SCALAR_COPY,
                      function->guid, function->name, callee->name};
  lts_effect_add_loop(&effect, facts->loops, callee->in_vector_loop, survey->result->text);
  if (callee->in_vector_loop || (code->n_vectorized == 0 && code->n_scalar > 0))
    add_effect(survey, effect);
  return TRUE;
}

static LtsCalleeCost *get_callee(Survey *survey, const LtsInlineNode *node) {
  if (survey->symbol)
    return node->guid == survey->symbol->guid ? &survey->result->copies : NULL;
  LtsCalleeCost *cost = g_hash_table_lookup(survey->callees, GSIZE_TO_POINTER(node->guid));
  if (!cost && node->guid) {
    cost = g_memdup2(&(LtsCalleeCost){node->guid, node->name}, sizeof *cost);
    g_hash_table_insert(survey->callees, GSIZE_TO_POINTER(node->guid), cost);
    g_ptr_array_add(survey->result->callees, cost);
  }
  return cost;
}

/* `path` leads from the function to the node. A copy within a copy of itself is counted there. */
static void add_copies(Survey *survey, const LtsInlineNode *const *path,
                       const LtsInlineNode *node) {
  LtsCalleeCost *cost = get_callee(survey, node);
  if (!cost)
    return;
  guint64 bytes = node->bytes;
  for (guint depth = 1; depth < node->depth; depth++)
    bytes = path[depth]->guid == node->guid ? 0 : bytes;
  *(node->at_link ? &cost->copies : &cost->early_copies) += node->copies;
  *(node->at_link ? &cost->bytes : &cost->early_bytes) += bytes;
  if (node->at_link) {
    cost->own_bytes += node->own_bytes;
    cost->n_functions += cost->last_function != path[0];
    cost->last_function = path[0];
  }
  GArray *hosts = survey->result->hosts;
  if (!survey->symbol)
    return;
  if (hosts->len == 0 || g_array_index(hosts, LtsHost, hosts->len - 1).guid != path[0]->guid)
    g_array_append_val(hosts, ((LtsHost){path[0]->guid, path[0]->name}));
  g_array_index(hosts, LtsHost, hosts->len - 1).copies += node->copies;
  g_array_index(hosts, LtsHost, hosts->len - 1).bytes += bytes;
}

/* Of a function's loops, only the weightiest callee is told of. */
static gboolean read_trees(Survey *survey, LtsModuleId module, const LtsCodeFacts *facts,
                           GError **error) {
  const LtsInlineNode *path[LTS_DEEPEST_INLINE + 1] = {NULL}, *told = NULL;
  gboolean counts = FALSE;
  for (guint i = 0; i < facts->nodes->len; i++) {
    const LtsInlineNode *node = &g_array_index(facts->nodes, LtsInlineNode, i);
    path[node->depth] = node;
    counts = node->depth == 0 ? is_in_program(survey, node->guid) : counts;
    if (!counts)
      continue;
    if (survey->symbol && path[0]->guid == survey->symbol->guid)
      g_array_append_val(survey->result->tree, *node);
    if (node->depth == 0)
      continue;
    add_copies(survey, path, node);
    if (node->at_link && told != path[0] && concerns(survey, path[0]->guid, node->name) &&
        (node->in_vector_loop ||
         g_hash_table_contains(survey->vectorized, GSIZE_TO_POINTER(node->guid)))) {
      told = path[0];
      if (!add_loop_effect(survey, module, path[0], node, error))
        return FALSE;
    }
  }
  survey->result->methods |= 1U << facts->method;
  return TRUE;
}

static gboolean read_modules(Survey *survey, const GArray *modules, LtsEffort effort,
                             GCancellable *cancellable, GError **error) {
  g_autoptr(GPtrArray) all =
      lts_trees_load(survey->store, survey->run, modules, effort, cancellable, error);
  for (guint i = 0; all && i < modules->len; i++)
    if (!read_trees(survey, g_array_index(modules, LtsModuleId, i), all->pdata[i], error))
      return FALSE;
  gboolean is_read = all != NULL;
  if (is_read)
    g_ptr_array_extend_and_steal(survey->result->kept, g_steal_pointer(&all));
  return is_read;
}

static gboolean read_own_code(Survey *survey, LtsModuleId module, GError **error) {
  LtsCodeFacts *facts =
      lts_store_load_code(survey->store, survey->run, module, LTS_CODE_FUNCTIONS | LTS_CODE_LOOPS,
                          survey->symbol->name, error);
  if (!facts)
    return FALSE;
  g_ptr_array_add(survey->result->kept, facts);
  for (guint i = 0; i < facts->functions->len; i++)
    if (g_array_index(facts->functions, LtsFunctionCode, i).guid == survey->symbol->guid)
      survey->result->code = g_array_index(facts->functions, LtsFunctionCode, i);
  for (guint i = 0; i < facts->loops->len; i++)
    if (g_array_index(facts->loops, LtsLoop, i).guid == survey->symbol->guid)
      g_array_append_val(survey->result->loops, g_array_index(facts->loops, LtsLoop, i));
  return TRUE;
}

/* Its own backend is measured even if all the others are too many. */
static gboolean read_symbol(Survey *survey, LtsEffort effort, GCancellable *cancellable,
                            GError **error) {
  const LtsRun *run = survey->run;
  LtsModuleId home = lts_symbol_get_module(
      run->link->index, lts_index_find_symbol(run->link->index, survey->symbol->guid));
  g_autoptr(GArray) others = lts_store_list_inliners(survey->store, run, survey->symbol, error);
  g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(LtsModuleId));
  if (!others)
    return FALSE;
  if (home != LTS_NONE && is_in_program(survey, survey->symbol->guid)) {
    home = run->backends[home].leader;
    g_array_append_val(own, home);
    for (guint i = others->len; i-- > 0;)
      if (g_array_index(others, LtsModuleId, i) == home)
        g_array_remove_index(others, i);
  }
  return (own->len == 0 || read_own_code(survey, home, error)) &&
         read_modules(survey, own, effort, cancellable, error) &&
         read_modules(survey, others, effort, cancellable, error);
}

static gboolean read_program(Survey *survey, LtsEffort effort, GCancellable *cancellable,
                             GError **error) {
  g_autoptr(GArray) modules = g_array_new(FALSE, FALSE, sizeof(LtsModuleId));
  for (LtsModuleId module = 0; module < survey->run->info->n_modules; module++)
    if (survey->run->backends[module].leader == module)
      g_array_append_val(modules, module);
  return read_modules(survey, modules, effort, cancellable, error);
}

static void complete_callees(Survey *survey) {
  const LtsThinLink *link = survey->run->link;
  g_autofree LtsUses *uses = lts_uses_count(link);
  LtsSymbolId own =
      survey->symbol ? lts_index_find_symbol(link->index, survey->symbol->guid) : LTS_NONE;
  if (own != LTS_NONE) {
    g_autoptr(GArray) callees = lts_uses_list_callees(link->index, own);
    survey->result->copies.n_importers = uses[lts_symbol_get_base(link->index, own)].n_importers;
    survey->result->n_callers = uses[lts_symbol_get_base(link->index, own)].n_callers;
    survey->result->n_callees = callees->len;
  }
  for (guint i = 0; i < survey->result->callees->len; i++) {
    LtsCalleeCost *cost = survey->result->callees->pdata[i];
    const LtsFootprint *body =
        g_hash_table_lookup(survey->footprints, GSIZE_TO_POINTER(cost->guid));
    LtsSymbolId symbol = lts_index_find_symbol(link->index, cost->guid);
    cost->body = body ? *body : (LtsFootprint){0};
    cost->n_importers = symbol == LTS_NONE ? 0 : uses[symbol].n_importers;
  }
}

static int costliest_first(gconstpointer a, gconstpointer b) {
  const LtsCalleeCost *one = *(LtsCalleeCost *const *)a, *other = *(LtsCalleeCost *const *)b;
  int order = LTS_COMPARE(lts_callee_cost_get_net(other), lts_callee_cost_get_net(one));
  return order ? order : LTS_COMPARE(other->bytes, one->bytes);
}

static int largest_first(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(((const LtsHost *)b)->bytes, ((const LtsHost *)a)->bytes);
}

LtsInlinedCode *lts_inlined_code_load(LtsStore *store, const LtsRun *run, const LtsSymbol *symbol,
                                      LtsEffort effort, GCancellable *cancellable, GError **error) {
  g_autoptr(LtsInlinedCode) result = g_new(LtsInlinedCode, 1);
  *result =
      (LtsInlinedCode){.has_rows = lts_run_info_has_sizes(run->info),
                       .effects = g_array_new(FALSE, FALSE, sizeof(LtsEffect)),
                       .callees = g_ptr_array_new_with_free_func(g_free),
                       .hosts = g_array_new(FALSE, FALSE, sizeof(LtsHost)),
                       .tree = g_array_new(FALSE, FALSE, sizeof(LtsInlineNode)),
                       .folded = g_ptr_array_new(),
                       .loops = g_array_new(FALSE, FALSE, sizeof(LtsLoop)),
                       .kept = g_ptr_array_new_with_free_func((GDestroyNotify)lts_code_facts_free),
                       .text = g_string_chunk_new(4096)};
  g_autoptr(GHashTable) footprints = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  g_autoptr(GHashTable) callees = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) vectorized = g_hash_table_new(NULL, NULL);
  Survey survey = {store, run, symbol, result, footprints, callees, vectorized};
  if (!read_rows(&survey, error) || !read_frames_and_loops(&survey, error) ||
      !(survey.symbol ? read_symbol(&survey, effort, cancellable, error)
                      : read_program(&survey, effort, cancellable, error)))
    return NULL;
  complete_callees(&survey);
  g_ptr_array_sort(result->callees, costliest_first);
  g_array_sort(result->hosts, largest_first);
  lts_effects_sort(result->effects);
  return g_steal_pointer(&result);
}

void lts_inlined_code_free(LtsInlinedCode *code) {
  g_array_unref(code->effects);
  g_ptr_array_unref(code->callees);
  g_array_unref(code->hosts);
  g_array_unref(code->tree);
  g_ptr_array_unref(code->folded);
  g_array_unref(code->loops);
  g_ptr_array_unref(code->kept);
  g_string_chunk_free(code->text);
  g_free(code);
}
