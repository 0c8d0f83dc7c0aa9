#include "core/store/sizes.h"

#include "core/store/tables/size-rows.h"

static void keep(GStringChunk *text, const char **word) {
  *word = g_string_chunk_insert_const(text, *word);
}

static void read_input(LtsStore *store, gint64 share, GArray *rows, GStringChunk *text) {
  static const char select[] =
      "SELECT (SELECT text FROM texts WHERE id = section), (SELECT name FROM names WHERE id = "
      "symbol),"
      " (SELECT name FROM names WHERE id = twin), guid, bytes, kind, fate, twin_guid FROM size_rows"
      " WHERE share = ? ORDER BY position";
  LtsRows found = lts_sql_query(store, select, share);
  LtsSizeRow row = {0};
  while (lts_rows_next(&found, &row.section, &row.symbol, &row.twin, &row.guid, &row.bytes,
                       &row.kind, &row.fate, &row.twin_guid) &&
         lts_sql_expect(store, row.kind < LTS_N_BYTE_KINDS && row.fate <= LTS_FOLDED)) {
    keep(text, &row.section);
    keep(text, &row.symbol);
    keep(text, &row.twin);
    g_array_append_val(rows, row);
  }
}

static void read_inputs(LtsStore *store, const LtsRun *run, GArray *inputs) {
  static const char select[] =
      "SELECT (SELECT text FROM texts WHERE id = name), part FROM sized_inputs"
      " WHERE share = (SELECT sizes FROM run_rows WHERE id = ?) ORDER BY position";
  LtsRows found = lts_sql_query(store, select, run->info->row);
  const char *name;
  for (gint64 share; lts_rows_next(&found, &name, &share);) {
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(LtsSizeRow));
    g_autoptr(GStringChunk) text = g_string_chunk_new(4096);
    read_input(store, share, rows, text);
    lts_sized_inputs_add(inputs, name, rows);
  }
}

/* Where modules are compiled in groups, a symbol counts towards the module that defines it. */
static void read_objects(LtsStore *store, const LtsRun *run, GArray *inputs) {
  const LtsIndex *index = run->link->index;
  g_autoptr(GStringChunk) text = g_string_chunk_new(1 << 16);
  g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  for (LtsModuleId module = 0; module <= index->n_modules; module++)
    g_ptr_array_add(modules, g_array_new(FALSE, FALSE, sizeof(LtsSizeRow)));
  static const char select[] =
      "SELECT m.position, (SELECT name FROM names WHERE id = e.name), guid, bytes, is_function"
      " FROM module_rows m CROSS JOIN emitted_rows e ON e.share = m.outcome"
      " WHERE m.run = ? AND bytes > 0 ORDER BY m.position, e.position";
  LtsRows found = lts_sql_query(store, select, run->info->row);
  guint64 rest = lts_run_info_count_bytes(run->info);
  LtsSizeRow row = {"", .twin = ""};
  gboolean is_function;
  for (LtsModuleId module;
       lts_rows_next(&found, &module, &row.symbol, &row.guid, &row.bytes, &is_function) &&
       lts_sql_expect(store, module < index->n_modules);) {
    LtsModuleId home = lts_symbol_get_module(index, lts_index_find_symbol(index, row.guid));
    row.kind = is_function ? LTS_BYTES_FUNCTION : LTS_BYTES_VARIABLE;
    rest -= MIN(rest, row.bytes);
    keep(text, &row.symbol);
    module = home != LTS_NONE && run->backends[home].leader == module ? home : module;
    g_array_append_val((GArray *)modules->pdata[module], row);
  }
  row = (LtsSizeRow){"", "", "", .bytes = rest, LTS_BYTES_OTHER};
  g_array_append_val((GArray *)modules->pdata[index->n_modules], row);
  for (LtsModuleId module = 0; module <= index->n_modules; module++)
    lts_sized_inputs_add(inputs,
                         module < index->n_modules ? index->modules[module].module->name : "",
                         modules->pdata[module]);
}

/* The cache's packed copy, while it lasts, is many times quicker to read than the rows. */
LtsProgramSizes *lts_store_load_program_sizes(LtsStore *store, const LtsRun *run,
                                              gboolean from_objects, GError **error) {
  from_objects |= !lts_run_info_has_sizes(run->info);
  g_autoptr(LtsCache) cache = from_objects ? NULL : lts_cache_open(NULL);
  g_autoptr(GBytes) cached = cache ? lts_cache_load_file(cache, run->info->sizes) : NULL;
  LtsProgramSizes *sizes = lts_program_sizes_unpack(cached);
  if (sizes)
    return sizes;
  g_autoptr(GArray) inputs = lts_sized_inputs_new();
  lts_sql_begin_reading(store, run->info->row);
  (from_objects ? read_objects : read_inputs)(store, run, inputs);
  g_autoptr(GBytes) packed = lts_program_sizes_pack(inputs);
  return lts_sql_end(store, error) ? lts_program_sizes_unpack(packed) : NULL;
}

/* Each query of an outcome's rows comes for all of them, and for one function's. */
#define NAME(column) "(SELECT name FROM names WHERE id = " column ")"
#define TEXT(column) "(SELECT text FROM texts WHERE id = " column ")"
#define QUERY(store, select, share, function)                                                    \
  ((function) ? lts_sql_query(store,                                                             \
                              select " WHERE share = ? AND function ="                           \
                                     " (SELECT id FROM names WHERE name = ?) ORDER BY position", \
                              share, function)                                                   \
              : lts_sql_query(store, select " WHERE share = ? ORDER BY position", share))

#define FUNCTION_COLUMNS                                                                \
  "guid, " NAME("function") ", " NAME("culprit") ", stack, own_locals, inlined_locals," \
                                                 " n_vectorized, n_scalar"

#define LOOP_COLUMNS                                                             \
  "guid, " NAME("function") ", " TEXT("l.file") ", " TEXT("l.reason") ", " NAME( \
      "callee") ", line, col, width"

static void read_functions(LtsRows rows, LtsCodeFacts *facts) {
  for (LtsFunctionCode code;
       lts_rows_next(&rows, &code.guid, &code.name, &code.culprit, &code.stack, &code.own_locals,
                     &code.inlined_locals, &code.n_vectorized, &code.n_scalar);) {
    keep(facts->text, &code.name);
    keep(facts->text, &code.culprit);
    g_array_append_val(facts->functions, code);
  }
}

static void read_loops(LtsRows rows, LtsCodeFacts *facts) {
  for (LtsLoop loop; lts_rows_next(&rows, &loop.guid, &loop.function, &loop.file, &loop.reason,
                                   &loop.callee, &loop.line, &loop.column, &loop.width);) {
    keep(facts->text, &loop.function);
    keep(facts->text, &loop.file);
    keep(facts->text, &loop.reason);
    keep(facts->text, &loop.callee);
    g_array_append_val(facts->loops, loop);
  }
}

static void read_trees(LtsStore *store, gint64 share, const char *function, LtsCodeFacts *facts) {
  LtsRows rows = QUERY(store,
                       "SELECT guid, " NAME("t.name") ", bytes, own_bytes, depth, copies, at_link,"
                                                      " in_vector_loop FROM tree_rows t",
                       share, function);
  guint deepest = 0;
  for (LtsInlineNode node;
       lts_rows_next(&rows, &node.guid, &node.name, &node.bytes, &node.own_bytes, &node.depth,
                     &node.copies, &node.at_link, &node.in_vector_loop) &&
       lts_sql_expect(store, node.depth <= MIN(deepest, LTS_DEEPEST_INLINE));
       deepest = node.depth + 1) {
    keep(facts->text, &node.name);
    g_array_append_val(facts->nodes, node);
  }
}

static gint64 find_outcome(LtsStore *store, const LtsRun *run, LtsModuleId module) {
  return lts_sql_run(store, "SELECT outcome FROM module_rows WHERE run = ? AND position = ?",
                     run->info->row, module);
}

LtsCodeFacts *lts_store_load_code(LtsStore *store, const LtsRun *run, LtsModuleId module,
                                  LtsCodeParts parts, const char *function, GError **error) {
  g_autoptr(LtsCodeFacts) facts = lts_code_facts_new();
  lts_sql_begin_reading(store, run->info->row);
  gint64 share = find_outcome(store, run, module);
  facts->method = share
                      ? lts_sql_run(store, "SELECT method FROM tree_methods WHERE share = ?", share)
                      : LTS_TREES_EMPTY;
  lts_sql_expect(store, facts->method < LTS_TREES_FROM_SUMMARY);
  if (parts & LTS_CODE_FUNCTIONS)
    read_functions(QUERY(store, "SELECT " FUNCTION_COLUMNS " FROM function_rows", share, function),
                   facts);
  if (parts & LTS_CODE_LOOPS)
    read_loops(QUERY(store, "SELECT " LOOP_COLUMNS " FROM loop_rows l", share, function), facts);
  if (parts & LTS_CODE_TREES)
    read_trees(store, share, function, facts);
  return lts_sql_end(store, error) ? g_steal_pointer(&facts) : NULL;
}

LtsCodeFacts *lts_store_load_notable_code(LtsStore *store, const LtsRun *run, guint64 least_stack,
                                          const char *callee, GError **error) {
  g_autoptr(LtsCodeFacts) facts = lts_code_facts_new();
  lts_sql_begin_reading(store, run->info->row);
  static const char functions[] =
      "SELECT " FUNCTION_COLUMNS " FROM module_rows m CROSS JOIN function_rows f"
      " ON f.share = m.outcome WHERE m.run = ? AND (n_vectorized > 0 OR stack >= ?)"
      " ORDER BY m.position, f.position";
  static const char loops[] =
      "SELECT " LOOP_COLUMNS " FROM module_rows m CROSS JOIN loop_rows l ON l.share = m.outcome"
      " WHERE m.run = ? AND callee = (SELECT id FROM names WHERE name = ?)"
      " ORDER BY m.position, l.position";
  read_functions(lts_sql_query(store, functions, run->info->row, least_stack), facts);
  if (callee)
    read_loops(lts_sql_query(store, loops, run->info->row, callee), facts);
  return lts_sql_end(store, error) ? g_steal_pointer(&facts) : NULL;
}

GArray *lts_store_list_inliners(LtsStore *store, const LtsRun *run, const LtsSymbol *callee,
                                GError **error) {
  g_autoptr(GArray) modules = g_array_new(FALSE, FALSE, sizeof(LtsModuleId));
  lts_sql_begin_reading(store, run->info->row);
  static const char select[] =
      "SELECT position FROM module_rows WHERE run = ?1 AND (EXISTS (SELECT 1 FROM inline_rows"
      "  WHERE share = outcome AND callee = (SELECT id FROM names WHERE name = ?2) AND inlined"
      "  AND callee_guid = ?3)"
      " OR EXISTS (SELECT 1 FROM tree_rows WHERE share = outcome AND guid = ?3 AND depth > 0))";
  LtsRows rows = lts_sql_query(store, select, run->info->row, callee->name, callee->guid);
  for (LtsModuleId module; lts_rows_next(&rows, &module);)
    if (lts_sql_expect(store, module < run->info->n_modules))
      g_array_append_val(modules, module);
  return lts_sql_end(store, error) ? g_steal_pointer(&modules) : NULL;
}

gboolean lts_store_save_trees(LtsStore *store, const LtsRun *run, LtsModuleId module,
                              const LtsCodeFacts *facts, GError **error) {
  /* Beginning as a reader is what makes SQLite refuse at once instead of waiting. */
  lts_sql_begin_reading(store, run->info->row);
  gint64 share = find_outcome(store, run, module);
  if (share && !lts_sql_run(store, "SELECT method FROM tree_methods WHERE share = ?", share)) {
    g_auto(LtsWriter) writer = lts_writer_start(store);
    lts_tree_rows_write(&writer, share, facts);
    lts_writer_demangle(&writer);
  }
  return lts_sql_end(store, error);
}
