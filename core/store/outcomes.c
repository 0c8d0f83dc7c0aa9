#include "core/store/outcomes.h"

#include "core/base/order.h"
#include "core/store/tables/shares.h"

/* Reads the text that the large tables name by number. Each is looked up once, where a join would
 * look it up for every row. */
typedef struct {
  LtsStore *store;
  GStringChunk *text; /* It holds what is read. */
  LtsThresholds thresholds;
  GHashTable *known; /* By id: a name's as it is, and that of other text complemented. */
} Reader;

static const char *look_up(Reader *reader, const char *select, gint64 id, gint64 key) {
  const char *text = id ? g_hash_table_lookup(reader->known, GSIZE_TO_POINTER(key)) : "";
  if (!text) {
    LtsRows rows = lts_sql_query(reader->store, select, id);
    text = lts_rows_next(&rows, &text) ? g_string_chunk_insert(reader->text, text) : "";
    g_hash_table_insert(reader->known, GSIZE_TO_POINTER(key), (gpointer)text);
  }
  return text;
}

static const char *get_name(Reader *reader, gint64 id) {
  return look_up(reader, "SELECT name FROM names WHERE id = ?", id, id);
}

static const char *get_text(Reader *reader, gint64 id) {
  return look_up(reader, "SELECT text FROM texts WHERE id = ?", id, ~id);
}

/* Of `i`, an inline_rows or an unweighed_rows. A query starts with its module's position. */
#define CALL_COLUMNS                                                                    \
  "i.caller_guid, i.callee_guid, i.caller, i.callee, i.file, i.line, i.col, i.verdict," \
  " i.through, i.knows_chain, i.in_caller, i.in_callee, i.position"
#define INLINE_COLUMNS                                                                \
  CALL_COLUMNS ", i.cost NOTNULL, i.cost, i.threshold, i.reason,"                     \
               " coalesce(i.partial, i.verdict = 2), i.class, i.one_block, i.vector," \
               " i.last_call, i.turn, i.nested, i.ordinal, i.call_end, i.attribute, i.site"
#define UNWEIGHED_COLUMNS CALL_COLUMNS ", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0"
G_STATIC_ASSERT(LTS_INLINE_TOO_COSTLY == 2 && LTS_END_CALL_LEFT == 1);

static gboolean read_decision(LtsRows *rows, Reader *reader, LtsDecision *decision) {
  LtsInline *call = &decision->call;
  LtsThresholdOrigin *origin = &call->origin;
  gint64 caller, callee, file, reason = 0, attribute = 0, site = 0, in_caller, in_callee;
  const LtsSqlColumn columns[] = {
      LTS_EACH(LTS_SQL_COLUMN, &decision->module, &call->caller_guid, &call->callee_guid, &caller,
               &callee, &file, &call->line, &call->column, &call->verdict, &call->through,
               &call->knows_chain, &in_caller, &in_callee, &decision->position)
          LTS_EACH(LTS_SQL_COLUMN, &call->has_cost, &call->cost, &call->threshold, &reason,
                   &call->is_partial, &origin->call, &origin->bonuses.one_block,
                   &origin->bonuses.vector, &origin->last_call, &origin->turn, &origin->nested,
                   &call->ordinal, &call->end, &attribute, &site){0}};
  if (!lts_rows_next_columns(rows, columns))
    return FALSE;
  call->caller = get_name(reader, caller);
  call->callee = get_name(reader, callee);
  call->file = get_text(reader, file);
  call->reason = get_text(reader, reason);
  call->site = get_text(reader, site);
  call->conflict = (LtsConflict){
      call->verdict == LTS_INLINE_OTHER_TYPE ? LTS_CONFLICT_TYPE : get_text(reader, attribute),
      get_text(reader, in_caller), get_text(reader, in_callee)};
  if (!lts_sql_expect(rows->store,
                      call->verdict <
                              (decision->is_unweighed ? LTS_N_VERDICTS : LTS_INLINE_OTHER_TYPE) &&
                          origin->call < LTS_N_CLASSES && call->end <= LTS_END_NO_CALLER))
    return FALSE;
  lts_inline_settle(call, &reader->thresholds);
  return TRUE;
}

static void read_frames(Reader *reader, gint64 share, GArray *frames) {
  static const char select[] = "SELECT function, file, line, col, outer_frame FROM frame_rows "
                               "WHERE share = ? ORDER BY number";
  LtsRows rows = lts_sql_query(reader->store, select, share);
  LtsFrame frame;
  for (gint64 function, file;
       lts_rows_next(&rows, &function, &file, &frame.line, &frame.column, &frame.outer) &&
       lts_sql_expect(reader->store, frame.outer <= frames->len);) {
    frame.function = get_name(reader, function);
    frame.file = get_text(reader, file);
    g_array_append_val(frames, frame);
  }
}

LtsOutcome *lts_store_load_outcome(LtsStore *store, const LtsRun *run, LtsModuleId module,
                                   GError **error) {
  LtsHash hash = run->backends[module].outcome;
  if (lts_hash_equal(hash, (LtsHash){0}))
    return lts_outcome_new();
  g_autoptr(LtsOutcome) outcome = lts_outcome_new();
  lts_sql_begin(store, LTS_SQL_READ);
  gint64 share = lts_share_find(store, LTS_SHARE_OUTCOME, hash);
  LtsRows rows = lts_sql_query(
      store, "SELECT text_bytes, data_bytes, bss_bytes FROM outcomes WHERE share = ?", share);
  if (!lts_rows_next(&rows, &outcome->text_bytes, &outcome->data_bytes, &outcome->bss_bytes))
    lts_sql_abort_deleted(store);

  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  Reader reader = {store, outcome->text, lts_thresholds_from_settings(run->info->settings), known};
  rows = lts_sql_query(
      store, "SELECT 0, " INLINE_COLUMNS " FROM inline_rows i WHERE share = ? ORDER BY position",
      share);
  for (LtsDecision decision = {0}; read_decision(&rows, &reader, &decision);)
    g_array_append_val(outcome->inlines, decision.call);
  rows = lts_sql_query(store,
                       "SELECT 0, " UNWEIGHED_COLUMNS
                       " FROM unweighed_rows i WHERE share = ? ORDER BY position",
                       share);
  for (LtsDecision decision = {.is_unweighed = TRUE}; read_decision(&rows, &reader, &decision);)
    g_array_append_val(outcome->unweighed, decision.call);
  read_frames(&reader, share, outcome->frames);
  outcome->standing = run->backends[module].standing;

  rows = lts_sql_query(
      store,
      "SELECT name, guid, bytes, is_function FROM emitted_rows WHERE share = ? ORDER BY position",
      share);
  LtsEmitted emitted = {0};
  for (gint64 name;
       lts_rows_next(&rows, &name, &emitted.guid, &emitted.bytes, &emitted.is_function);) {
    emitted.name = get_name(&reader, name);
    g_array_append_val(outcome->emitted, emitted);
  }
  return lts_sql_end(store, error) ? g_steal_pointer(&outcome) : NULL;
}

LtsOutcome *lts_outcome_load(LtsStore *store, LtsCache *cache, const LtsRun *run,
                             LtsModuleId module, GError **error) {
  g_autoptr(GBytes) packed =
      cache ? lts_cache_load_file(cache, run->backends[module].outcome) : NULL;
  LtsThresholds thresholds = lts_thresholds_from_settings(run->info->settings);
  LtsOutcome *outcome = packed ? lts_outcome_unpack(packed, &thresholds, NULL) : NULL;
  return outcome || !store ? outcome : lts_store_load_outcome(store, run, module, error);
}

GPtrArray *lts_store_load_outcomes(LtsStore *store, const LtsRun *run, GError **error) {
  g_autoptr(GPtrArray) outcomes = g_ptr_array_new_with_free_func((GDestroyNotify)lts_outcome_free);
  g_autoptr(LtsCache) cache = lts_cache_open(NULL);
  lts_sql_begin_reading(store, run->info->row);
  for (guint i = 0; i < run->info->n_modules; i++) {
    LtsOutcome *outcome = lts_outcome_load(store, cache, run, i, NULL);
    if (outcome)
      g_ptr_array_add(outcomes, outcome);
  }
  return lts_sql_end(store, error) ? g_steal_pointer(&outcomes) : NULL;
}

static int compare_decisions(gconstpointer first, gconstpointer second) {
  const LtsDecision *a = first;
  const LtsDecision *b = second;
  return a->module != b->module               ? LTS_COMPARE(a->module, b->module)
         : a->is_unweighed != b->is_unweighed ? a->is_unweighed - b->is_unweighed
                                              : LTS_COMPARE(a->position, b->position);
}

/* The release that wrote format 1 counted some refusals to the end afterwards. */
static void add_whole_cost(Reader *reader, const LtsRun *run, LtsDecision *decision) {
  static const char select[] =
      "SELECT verdict, cost NOTNULL, cost, threshold, reason FROM whole_cost_rows"
      " WHERE run = ? AND module = ? AND position = ? AND verdict NOTNULL";
  LtsRows rows =
      lts_sql_query(reader->store, select, run->info->row, decision->module, decision->position);
  LtsInline whole = decision->call;
  if (!lts_rows_next(&rows, &whole.verdict, &whole.has_cost, &whole.cost, &whole.threshold,
                     &whole.reason) ||
      !lts_sql_expect(reader->store, whole.verdict <= LTS_INLINE_FAILED))
    return;
  whole.reason = g_string_chunk_insert_const(reader->text, whole.reason);
  whole.is_partial = FALSE;
  decision->call = whole;
}

typedef struct {
  Reader reader;
  const LtsRun *run;
  LtsDecisions *decisions;
  GHashTable *frames; /* From a module and its number for a frame to the number in `decisions`. */
} Loading;

/* Copies a chain, from its inner end, as far as it is not there yet. Returns its new number. */
static guint32 load_chain(Loading *loading, LtsModuleId module, guint32 number) {
  static const char select[] =
      "SELECT function, file, line, col, outer_frame FROM frame_rows WHERE number = ?"
      " AND share = (SELECT outcome FROM module_rows WHERE run = ? AND position = ?)";
  GArray *frames = loading->decisions->frames;
  guint32 first = 0, inner = 0;
  for (gboolean is_new = TRUE; number && is_new;) {
    gpointer key = GSIZE_TO_POINTER((guint64)module << 32 | number);
    guint32 own = GPOINTER_TO_UINT(g_hash_table_lookup(loading->frames, key));
    if ((is_new = !own)) {
      LtsStore *store = loading->reader.store;
      LtsRows rows = lts_sql_query(store, select, number, loading->run->info->row, module);
      LtsFrame frame = {0};
      gint64 function, file;
      guint32 outer;
      if (!lts_sql_expect(
              store, lts_rows_next(&rows, &function, &file, &frame.line, &frame.column, &outer) &&
                         outer < number))
        return 0;
      frame.function = get_name(&loading->reader, function);
      frame.file = get_text(&loading->reader, file);
      own = g_array_append_val(frames, frame)->len;
      g_hash_table_insert(loading->frames, key, GUINT_TO_POINTER(own));
      number = outer;
    }
    *(inner ? &g_array_index(frames, LtsFrame, inner - 1).outer : &first) = own;
    inner = own;
  }
  return first;
}

static void add_decisions(Loading *loading, LtsRows rows, gboolean is_unweighed, gboolean in_full) {
  for (LtsDecision decision = {.is_unweighed = is_unweighed};
       read_decision(&rows, &loading->reader, &decision);) {
    lts_sql_expect(rows.store, decision.module < loading->run->info->n_modules);
    if (decision.call.is_partial)
      add_whole_cost(&loading->reader, loading->run, &decision);
    decision.call.through =
        in_full ? load_chain(loading, decision.module, decision.call.through) : 0;
    g_array_append_val(loading->decisions->items, decision);
  }
}

/* The outcomes stay for their text. A partial cost is of format 1, and may have been completed. */
static void add_outcomes(Loading *loading, LtsModuleId only) {
  const LtsRun *run = loading->run;
  LtsDecisions *decisions = loading->decisions;
  g_autoptr(LtsCache) cache = lts_cache_open(NULL);
  LtsModuleId end = only == LTS_NONE ? run->info->n_modules : only + 1;
  for (LtsModuleId module = only == LTS_NONE ? 0 : only; module < end; module++) {
    LtsOutcome *outcome = lts_outcome_load(loading->reader.store, cache, run, module, NULL);
    if (!outcome)
      return;
    g_ptr_array_add(decisions->outcomes, outcome);
    gsize n_calls;
    g_autofree LtsInline *calls = g_array_steal(outcome->inlines, &n_calls);
    for (guint i = 0; i < n_calls; i++) {
      LtsDecision decision = {calls[i], module, i};
      if (decision.call.is_partial && !decisions->knows_ends)
        add_whole_cost(&loading->reader, run, &decision);
      decision.call.through = 0;
      g_array_append_val(decisions->items, decision);
    }
  }
}

#define SELECT_CALLS(columns, table)                                         \
  "SELECT m.position, " columns " FROM module_rows m CROSS JOIN " table " i" \
  " ON i.share = m.outcome WHERE m.run = ? AND m.position BETWEEN ? AND ?"
#define OF_CALLEE                                                                              \
  " AND i.callee_guid = ? AND i.callee = ifnull((SELECT id FROM names WHERE name = nullif(?, " \
  "'')), 0)"

LtsDecisions *lts_store_load_decisions(LtsStore *store, const LtsRun *run, LtsDecisionFilter filter,
                                       GError **error) {
  static const char *const of_callee[] = {SELECT_CALLS(INLINE_COLUMNS, "inline_rows") OF_CALLEE,
                                          SELECT_CALLS(UNWEIGHED_COLUMNS, "unweighed_rows")
                                              OF_CALLEE};
  g_autoptr(LtsDecisions) decisions = g_new(LtsDecisions, 1);
  *decisions =
      (LtsDecisions){g_array_new(FALSE, FALSE, sizeof(LtsDecision)),
                     g_array_new(FALSE, FALSE, sizeof(LtsFrame)), .text = g_string_chunk_new(4096),
                     g_ptr_array_new_with_free_func((GDestroyNotify)lts_outcome_free)};
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) frames = g_hash_table_new(NULL, NULL);
  Loading loading = {
      {store, decisions->text, lts_thresholds_from_settings(run->info->settings), known},
      run,
      decisions,
      frames};
  gint64 id = run->info->row;
  LtsModuleId first = filter.module == LTS_NONE ? 0 : filter.module;
  lts_sql_begin_reading(store, run->info->row);
  decisions->knows_ends =
      lts_sql_run(store, "SELECT count(*) FROM base_rows WHERE run = ?", id) > 0;
  if (!filter.callees)
    add_outcomes(&loading, filter.module);
  for (const LtsSymbol *const *callee = filter.callees; callee && *callee; callee++)
    for (int table = 0; table <= filter.in_full; table++)
      add_decisions(&loading,
                    lts_sql_query(store, of_callee[table], id, first, filter.module,
                                  (*callee)->guid, (*callee)->name),
                    table, filter.in_full);
  if (filter.callees)
    g_array_sort(decisions->items, compare_decisions);
  return lts_sql_end(store, error) ? g_steal_pointer(&decisions) : NULL;
}

void lts_decisions_free(LtsDecisions *decisions) {
  g_array_unref(decisions->items);
  g_array_unref(decisions->frames);
  g_string_chunk_free(decisions->text);
  g_ptr_array_unref(decisions->outcomes);
  g_free(decisions);
}

gboolean lts_store_count_decisions(LtsStore *store, const LtsRun *run, LtsDecisionTotals *totals,
                                   GError **error) {
  *totals = (LtsDecisionTotals){0};
  for (guint module = 0; module < run->info->n_modules; module++) {
    const LtsImportList *list = &run->link->imports[module];
    totals->n_functions_imported += list->n_imported - list->n_variables;
    totals->n_variables_imported += list->n_variables;
    for (const LtsImport *entry = list->entries; entry < list->entries + list->n_entries; entry++)
      totals->n_imports_refused += !lts_import_is_taken(entry) && entry->copy != LTS_NONE;
  }
  lts_sql_begin_reading(store, run->info->row);
  static const char select[] =
      "SELECT sum(n_inlined), sum(n_without_body), sum(n_decisions - n_inlined - n_without_body)"
      " FROM module_rows CROSS JOIN outcomes ON share = outcome WHERE run = ?";
  LtsRows rows = lts_sql_query(store, select, run->info->row);
  lts_rows_next(&rows, &totals->n_inlined, &totals->n_without_body, &totals->n_inlines_refused);
  return lts_sql_end(store, error);
}

#define SELECT_SIZES                                      \
  "SELECT e.guid, m.position, e.bytes FROM module_rows m" \
  " CROSS JOIN emitted_rows e ON e.share = m.outcome WHERE m.run = ?"

GArray *lts_store_load_sizes(LtsStore *store, const LtsRun *run, LtsSymbolId symbol,
                             GError **error) {
  const LtsIndex *index = run->link->index;
  gboolean all = symbol == LTS_NONE;
  g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(LtsSize));
  lts_sql_begin_reading(store, run->info->row);
  LtsRows rows =
      all ? lts_sql_query(store, SELECT_SIZES, run->info->row)
          : lts_sql_query(store, SELECT_SIZES " AND e.name = (SELECT id FROM names WHERE name = ?)",
                          run->info->row, index->symbols[symbol].name);
  LtsSize size;
  for (guint64 guid; lts_rows_next(&rows, &guid, &size.module, &size.bytes);) {
    lts_sql_expect(store, size.module < index->n_modules);
    size.symbol = lts_index_find_symbol(index, guid);
    if (size.symbol != LTS_NONE && (all || size.symbol == symbol))
      g_array_append_val(sizes, size);
  }
  return lts_sql_end(store, error) ? g_steal_pointer(&sizes) : NULL;
}

guint64 *lts_store_load_text_sizes(LtsStore *store, const LtsRun *run, GError **error) {
  g_autofree guint64 *sizes = g_new0(guint64, run->info->n_modules + 1);
  lts_sql_begin_reading(store, run->info->row);
  static const char select[] =
      "SELECT position, text_bytes FROM module_rows JOIN outcomes ON share = outcome WHERE run = ?";
  LtsRows rows = lts_sql_query(store, select, run->info->row);
  guint64 bytes;
  for (LtsModuleId module; lts_rows_next(&rows, &module, &bytes);)
    if (lts_sql_expect(store, module < run->info->n_modules))
      sizes[module] = bytes;
  return lts_sql_end(store, error) ? g_steal_pointer(&sizes) : NULL;
}

double *lts_store_load_compile_times(LtsStore *store, const LtsRun *run, GError **error) {
  g_autofree double *times = g_new0(double, run->info->n_modules + 1);
  lts_sql_begin_reading(store, run->info->row);
  /* Later rows replace earlier ones, so the best match comes last. SQLite indexes a materialized
   * table for the join, where it would scan the run's rows for each other row. */
  static const char select[] =
      "WITH m AS MATERIALIZED (SELECT position, name, object FROM module_rows WHERE run = ?1)"
      " SELECT m.position, (SELECT sum(cpu_seconds) FROM phase_rows"
      "  WHERE run = e.run AND module = e.position)"
      " FROM module_rows e CROSS JOIN m ON m.name = e.name AND m.object = e.object WHERE NOT reused"
      " ORDER BY NOT (e.codegen_skipped OR ifnull(e.pipelines_reused, 0) > 0), e.run = ?1, e.run";
  LtsRows rows = lts_sql_query(store, select, run->info->row);
  double seconds;
  for (LtsModuleId module; lts_rows_next(&rows, &module, &seconds);)
    if (lts_sql_expect(store, module < run->info->n_modules))
      times[module] = seconds;
  return lts_sql_end(store, error) ? g_steal_pointer(&times) : NULL;
}
