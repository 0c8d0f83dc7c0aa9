#include "core/store/outcomes.h"

#include "core/base/order.h"
#include "core/store/tables/shares.h"

/* Reads the text that the large tables name by number. Each is looked up once, where a join would
 * look it up for every row. */
typedef struct {
  LtsStore *store;
  GStringChunk *text; /* It holds what is read. */
  LtsThresholds thresholds;
  GHashTable *known;  /* By id: a name's as it is, and that of other text complemented. */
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
#define INLINE_COLUMNS                                                                        \
  CALL_COLUMNS ", i.cost NOTNULL, i.cost, i.threshold, i.reason,"                             \
               " coalesce(i.partial, i.verdict = 2), i.class, i.one_block, i.vector,"         \
               " i.last_call, i.turn, i.nested, i.ordinal, i.call_end, i.attribute"
#define UNWEIGHED_COLUMNS CALL_COLUMNS ", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0"
G_STATIC_ASSERT(LTS_INLINE_TOO_COSTLY == 2 && LTS_END_CALL_LEFT == 1);

static gboolean read_decision(LtsRows *rows, Reader *reader, LtsDecision *decision) {
  LtsInline *call = &decision->call;
  LtsOrigin *origin = &call->origin;
  gint64 caller, callee, file, reason = 0, attribute = 0, in_caller, in_callee;
  const LtsSqlColumn columns[] = {
      LTS_EACH(LTS_SQL_COLUMN, &decision->module, &call->caller_guid, &call->callee_guid, &caller,
               &callee, &file, &call->line, &call->column, &call->verdict, &call->through,
               &call->knows_chain, &in_caller, &in_callee, &decision->position)
          LTS_EACH(LTS_SQL_COLUMN, &call->has_cost, &call->cost, &call->threshold, &reason,
                   &call->is_partial, &origin->call, &origin->bonuses.one_block,
                   &origin->bonuses.vector, &origin->last_call, &origin->turn, &origin->nested,
                   &call->ordinal, &call->end, &attribute){0}};
  if (!lts_rows_next_columns(rows, columns))
    return FALSE;
  call->caller = get_name(reader, caller);
  call->callee = get_name(reader, callee);
  call->file = get_text(reader, file);
  call->reason = get_text(reader, reason);
  call->conflict = (LtsConflict){
      call->verdict == LTS_INLINE_OTHER_TYPE ? LTS_CONFLICT_TYPE : get_text(reader, attribute),
      get_text(reader, in_caller), get_text(reader, in_callee)};
  if (!lts_sql_expect(rows->store,
                      call->verdict < (decision->is_unweighed ? LTS_N_VERDICTS
                                                              : LTS_INLINE_OTHER_TYPE) &&
                          origin->call < LTS_N_CLASSES && call->end <= LTS_END_NO_CALLER))
    return FALSE;
  lts_inline_settle(call, &reader->thresholds);
  return TRUE;
}

static void read_frames(Reader *reader, gint64 share, GArray *frames) {
  static const char select[] =
      "SELECT function, file, line, col, outer_frame FROM frame_rows WHERE share = ? ORDER BY number";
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
  rows = lts_sql_query(
      store, "SELECT 0, " UNWEIGHED_COLUMNS " FROM unweighed_rows i WHERE share = ? ORDER BY position",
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

GPtrArray *lts_store_load_outcomes(LtsStore *store, const LtsRun *run, GError **error) {
  g_autoptr(GPtrArray) outcomes = g_ptr_array_new_with_free_func((GDestroyNotify)lts_outcome_free);
  lts_sql_begin(store, LTS_SQL_READ);
  for (guint i = 0; i < run->info->n_modules; i++) {
    LtsOutcome *outcome = lts_store_load_outcome(store, run, i, NULL);
    if (outcome)
      g_ptr_array_add(outcomes, outcome);
  }
  return lts_sql_end(store, error) ? g_steal_pointer(&outcomes) : NULL;
}

/* Without its rows a run would seem to have decided nothing. */
static void begin_reading(LtsStore *store, const LtsRun *run) {
  lts_sql_begin(store, LTS_SQL_READ);
  if (!lts_sql_run(store, "SELECT id FROM run_rows WHERE id = ?", run->info->id))
    lts_sql_abort_deleted(store);
}

static int compare_decisions(gconstpointer first, gconstpointer second) {
  const LtsDecision *a = first;
  const LtsDecision *b = second;
  return a->module != b->module ? LTS_COMPARE(a->module, b->module)
                                : LTS_COMPARE(a->position, b->position);
}

/* Only a refusal for its cost is counted again, so no other call has a whole cost. */
static void add_whole_cost(Reader *reader, const LtsRun *run, LtsDecision *decision) {
  LtsInline *call = &decision->call;
  decision->cost_state = LTS_COST_WHOLE;
  if (!call->is_partial)
    return;
  static const char select[] =
      "SELECT verdict ISNULL, verdict, cost NOTNULL, cost, threshold, reason FROM whole_cost_rows"
      " WHERE run = ? AND module = ? AND position = ?";
  LtsRows rows =
      lts_sql_query(reader->store, select, run->info->id, decision->module, decision->position);
  LtsInline whole = *call;
  gboolean is_unrepeatable;
  if (!lts_rows_next(&rows, &is_unrepeatable, &whole.verdict, &whole.has_cost, &whole.cost,
                     &whole.threshold, &whole.reason)) {
    decision->cost_state = LTS_COST_PARTIAL;
  } else if (is_unrepeatable) {
    decision->cost_state = LTS_COST_UNREPEATABLE;
  } else if (lts_sql_expect(reader->store, whole.verdict <= LTS_INLINE_FAILED)) {
    *call = whole;
    call->reason = g_string_chunk_insert_const(reader->text, whole.reason);
  }
}

#define SELECT_DECISIONS                                                              \
  "SELECT m.position, " INLINE_COLUMNS " FROM module_rows m CROSS JOIN inline_rows i" \
  " ON i.share = m.outcome WHERE m.run = ? AND m.position BETWEEN ? AND ?"

static void load_decisions(LtsStore *store, const LtsRun *run, LtsModuleId module,
                           const LtsSymbol *callee, LtsDecisions *decisions) {
  LtsModuleId first = module == LTS_NONE ? 0 : module;
  static const char of_callee[] = SELECT_DECISIONS
      " AND i.callee_guid = ? AND i.callee = (SELECT id FROM names WHERE name = ?)";
  gint64 id = run->info->id;
  LtsRows rows =
      callee ? lts_sql_query(store, of_callee, id, first, module, callee->guid, callee->name)
             : lts_sql_query(store, SELECT_DECISIONS, id, first, module);
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  Reader reader = {store, decisions->text, lts_thresholds_from_settings(run->info->settings), known};
  for (LtsDecision decision = {0}; read_decision(&rows, &reader, &decision);) {
    lts_sql_expect(store, decision.module < run->info->n_modules);
    add_whole_cost(&reader, run, &decision);
    g_array_append_val(decisions->items, decision);
  }
}

LtsDecisions *lts_store_load_decisions(LtsStore *store, const LtsRun *run, LtsDecisionFilter filter,
                                       GError **error) {
  g_autoptr(LtsDecisions) decisions = g_new(LtsDecisions, 1);
  *decisions =
      (LtsDecisions){g_array_new(FALSE, FALSE, sizeof(LtsDecision)), g_string_chunk_new(4096)};
  begin_reading(store, run);
  if (!filter.callees)
    load_decisions(store, run, filter.module, NULL, decisions);
  for (const LtsSymbol *const *callee = filter.callees; callee && *callee; callee++)
    load_decisions(store, run, filter.module, *callee, decisions);
  g_array_sort(decisions->items, compare_decisions);
  return lts_sql_end(store, error) ? g_steal_pointer(&decisions) : NULL;
}

void lts_decisions_free(LtsDecisions *decisions) {
  g_array_unref(decisions->items);
  g_string_chunk_free(decisions->text);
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
  begin_reading(store, run);
  static const char select[] =
      "SELECT sum(inlined), sum(verdict = ?1), sum(NOT inlined AND verdict != ?1)"
      " FROM module_rows CROSS JOIN inline_rows ON share = outcome WHERE run = ?2";
  LtsRows rows = lts_sql_query(store, select, LTS_INLINE_NO_DEFINITION, run->info->id);
  lts_rows_next(&rows, &totals->n_inlined, &totals->n_without_body, &totals->n_inlines_refused);
  return lts_sql_end(store, error);
}

gboolean lts_store_save_whole_costs(LtsStore *store, const LtsRun *run, const GArray *decisions,
                                    GError **error) {
  /* Beginning as a reader is what makes SQLite refuse at once instead of waiting. */
  begin_reading(store, run);
  for (guint i = 0; i < decisions->len; i++) {
    const LtsDecision *decision = &g_array_index(decisions, LtsDecision, i);
    const LtsInline *call = &decision->call;
    gboolean is_whole = decision->cost_state == LTS_COST_WHOLE;
    lts_sql_run(store, "INSERT OR REPLACE INTO whole_cost_rows VALUES (?, ?, ?, ?, ?, ?, ?)",
                run->info->id, decision->module, decision->position,
                is_whole ? call->verdict : LTS_SQL_NULL,
                is_whole && call->has_cost ? call->cost : LTS_SQL_NULL,
                is_whole && call->has_cost ? call->threshold : LTS_SQL_NULL, call->reason);
  }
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
  begin_reading(store, run);
  LtsRows rows =
      all ? lts_sql_query(store, SELECT_SIZES, run->info->id)
          : lts_sql_query(store, SELECT_SIZES " AND e.name = (SELECT id FROM names WHERE name = ?)",
                          run->info->id, index->symbols[symbol].name);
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
  begin_reading(store, run);
  static const char select[] =
      "SELECT position, text_bytes FROM module_rows JOIN outcomes ON share = outcome WHERE run = ?";
  LtsRows rows = lts_sql_query(store, select, run->info->id);
  guint64 bytes;
  for (LtsModuleId module; lts_rows_next(&rows, &module, &bytes);)
    if (lts_sql_expect(store, module < run->info->n_modules))
      sizes[module] = bytes;
  return lts_sql_end(store, error) ? g_steal_pointer(&sizes) : NULL;
}

double *lts_store_load_compile_times(LtsStore *store, const LtsRun *run, GError **error) {
  g_autofree double *times = g_new0(double, run->info->n_modules + 1);
  begin_reading(store, run);
  /* Later rows replace earlier ones, so the best match comes last. SQLite indexes a materialized
   * table for the join, where it would scan the run's rows for each other row. */
  static const char select[] =
      "WITH m AS MATERIALIZED (SELECT position, name, object FROM module_rows WHERE run = ?1)"
      " SELECT m.position, (SELECT sum(cpu_seconds) FROM phase_rows"
      "  WHERE run = e.run AND module = e.position)"
      " FROM module_rows e CROSS JOIN m ON m.name = e.name AND m.object = e.object WHERE NOT reused"
      " ORDER BY NOT e.codegen_skipped, e.run = ?1, e.run";
  LtsRows rows = lts_sql_query(store, select, run->info->id);
  double seconds;
  for (LtsModuleId module; lts_rows_next(&rows, &module, &seconds);)
    if (lts_sql_expect(store, module < run->info->n_modules))
      times[module] = seconds;
  return lts_sql_end(store, error) ? g_steal_pointer(&times) : NULL;
}

GArray *lts_store_tally_inlines(LtsStore *store, gint64 run, GError **error) {
  g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(LtsTally));
  /* SQLite would sort all rows to group them. These have each tally's position plus one. */
  g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) refused = g_hash_table_new(NULL, NULL);
  lts_sql_begin(store, LTS_SQL_READ);
  static const char select[] =
      "SELECT cost, run_threshold, inlined FROM run_inline_rows"
      " WHERE run = ? AND verdict IN (?, ?) AND cost NOTNULL";
  LtsRows rows = lts_sql_query(store, select, run, LTS_INLINE_DONE, LTS_INLINE_TOO_COSTLY);
  for (LtsTally tally = {0}; lts_rows_next(&rows, &tally.amount, &tally.threshold, &tally.taken);) {
    gpointer key = GSIZE_TO_POINTER((guint64)tally.amount << 32 | (guint32)tally.threshold);
    guint found = GPOINTER_TO_UINT(g_hash_table_lookup(tally.taken ? taken : refused, key));
    if (!found) {
      found = g_array_append_val(tallies, tally)->len;
      g_hash_table_insert(tally.taken ? taken : refused, key, GUINT_TO_POINTER(found));
    }
    g_array_index(tallies, LtsTally, found - 1).count++;
  }
  return lts_sql_end(store, error) ? g_steal_pointer(&tallies) : NULL;
}
