#include "core/store/outcomes.h"

#include "core/base/order.h"
#include "core/store/tables/reader.h"
#include "core/store/tables/shares.h"

/* What read_inline() reads of `i`, an inline_rows. */
#define INLINE_COLUMNS                                                                          \
  "i.caller_guid, i.callee_guid, i.caller, i.callee, i.file, i.line, i.col, i.verdict, i.cost," \
  " i.threshold, i.reason"

#define SELECT_DECISIONS(condition)                                                           \
  "SELECT " INLINE_COLUMNS ", m.position, i.position, w.run IS NOT NULL, w.verdict, w.cost,"  \
  " w.threshold, w.reason FROM module_rows m CROSS JOIN inline_rows i ON i.share = m.outcome" \
  " LEFT JOIN whole_cost_rows w ON (w.run, w.module, w.position) ="                           \
  " (m.run, m.position, i.position) WHERE m.run = ?1 AND m.position BETWEEN ?2 AND ?3"        \
  " AND " condition

#define SELECT_SIZES(condition)                           \
  "SELECT e.guid, m.position, e.bytes FROM module_rows m" \
  " CROSS JOIN emitted_rows e ON e.share = m.outcome WHERE m.run = ?1 AND " condition

static void read_verdict(LtsRows *rows, LtsInline *call) {
  call->verdict = lts_rows_below(rows, LTS_INLINE_FAILED + 1);
  call->has_cost = !lts_rows_is_null(rows);
  call->cost = (gint32)lts_rows_int(rows);
  call->threshold = (gint32)lts_rows_int(rows);
}

static LtsInline read_inline(LtsRows *rows, LtsReader *reader) {
  LtsInline call = {0};
  call.caller_guid = (guint64)lts_rows_int(rows);
  call.callee_guid = (guint64)lts_rows_int(rows);
  call.caller = lts_reader_name(reader, rows);
  call.callee = lts_reader_name(reader, rows);
  call.file = lts_reader_text(reader, rows);
  call.line = (guint32)lts_rows_int(rows);
  call.column = (guint32)lts_rows_int(rows);
  read_verdict(rows, &call);
  call.reason = lts_reader_text(reader, rows);
  return call;
}

static void load_inlines(LtsStore *store, gint64 share, LtsReader *reader, LtsOutcome *outcome) {
  g_auto(LtsRows) rows = lts_sql_query(
      store, "SELECT " INLINE_COLUMNS " FROM inline_rows i WHERE share = ? ORDER BY position",
      lts_sql_int(share));
  while (lts_rows_next(&rows)) {
    LtsInline call = read_inline(&rows, reader);
    g_array_append_val(outcome->inlines, call);
  }
}

static void load_emitted(LtsStore *store, gint64 share, LtsReader *reader, LtsOutcome *outcome) {
  g_auto(LtsRows) rows = lts_sql_query(
      store,
      "SELECT guid, name, bytes, is_function FROM emitted_rows WHERE share = ? ORDER BY position",
      lts_sql_int(share));
  while (lts_rows_next(&rows)) {
    LtsEmitted emitted = {0};
    emitted.guid = (guint64)lts_rows_int(&rows);
    emitted.name = lts_reader_name(reader, &rows);
    emitted.bytes = (guint64)lts_rows_int(&rows);
    emitted.is_function = lts_rows_int(&rows) != 0;
    g_array_append_val(outcome->emitted, emitted);
  }
}

static void load_outcome(LtsStore *store, LtsHash hash, LtsOutcome *outcome) {
  if (lts_hash_equal(hash, (LtsHash){0}))
    return;
  g_auto(LtsRows) rows = lts_sql_query(store,
                                       "SELECT id, text_bytes, data_bytes, bss_bytes FROM shares"
                                       " JOIN outcomes ON share = id WHERE hash = ? AND kind = ?",
                                       lts_sql_hash(&hash), lts_sql_int(LTS_SHARE_OUTCOME));
  if (!lts_rows_next(&rows)) {
    lts_sql_abort_deleted(store);
    return;
  }
  gint64 share = lts_rows_int(&rows);
  outcome->text_bytes = (guint64)lts_rows_int(&rows);
  outcome->data_bytes = (guint64)lts_rows_int(&rows);
  outcome->bss_bytes = (guint64)lts_rows_int(&rows);
  g_auto(LtsReader) reader = lts_reader_start(outcome->text);
  load_inlines(store, share, &reader, outcome);
  load_emitted(store, share, &reader, outcome);
}

LtsOutcome *lts_store_load_outcome(LtsStore *store, LtsHash hash, GError **error) {
  g_autoptr(LtsOutcome) outcome = lts_outcome_new();
  lts_sql_begin(store, LTS_SQL_READ);
  load_outcome(store, hash, outcome);
  return lts_sql_end(store, error) ? g_steal_pointer(&outcome) : NULL;
}

GPtrArray *lts_store_load_outcomes(LtsStore *store, const LtsRun *run, GError **error) {
  g_autoptr(GPtrArray) outcomes = g_ptr_array_new_with_free_func((GDestroyNotify)lts_outcome_free);
  lts_sql_begin(store, LTS_SQL_READ);
  for (guint i = 0; i < run->info->n_modules; i++) {
    g_ptr_array_add(outcomes, lts_outcome_new());
    load_outcome(store, run->backends[i].outcome, outcomes->pdata[i]);
  }
  return lts_sql_end(store, error) ? g_steal_pointer(&outcomes) : NULL;
}

/* Without its rows a run would seem to have decided nothing. */
static void begin_reading(LtsStore *store, const LtsRun *run) {
  lts_sql_begin(store, LTS_SQL_READ);
  if (!lts_sql_run(store, "SELECT id FROM run_rows WHERE id = ?", lts_sql_int(run->info->id)))
    lts_sql_abort_deleted(store);
}

static LtsDecision read_decision(LtsRows *rows, const LtsRun *run, LtsReader *reader) {
  LtsDecision decision = {.call = read_inline(rows, reader)};
  decision.module = lts_rows_below(rows, run->info->n_modules);
  decision.position = (guint32)lts_rows_int(rows);
  gboolean is_counted = lts_rows_int(rows) != 0;
  if (!is_counted) {
    if (decision.call.verdict == LTS_INLINE_TOO_COSTLY)
      decision.cost_state = LTS_COST_PARTIAL;
  } else if (lts_rows_is_null(rows)) {
    decision.cost_state = LTS_COST_UNREPEATABLE;
  } else {
    read_verdict(rows, &decision.call);
    decision.call.reason = g_string_chunk_insert_const(reader->text, lts_rows_text(rows));
  }
  return decision;
}

static int compare_decisions(gconstpointer first, gconstpointer second) {
  const LtsDecision *a = first;
  const LtsDecision *b = second;
  return a->module != b->module ? LTS_COMPARE(a->module, b->module)
                                : LTS_COMPARE(a->position, b->position);
}

static void load_decisions(LtsStore *store, const LtsRun *run, LtsModuleId module,
                           const LtsSymbol *callee, LtsDecisions *decisions) {
  g_auto(LtsRows) rows = lts_sql_query(
      store,
      callee ? SELECT_DECISIONS("i.callee = (SELECT id FROM names WHERE name = ?4)"
                                " AND i.callee_guid = ?5")
             : SELECT_DECISIONS("?5 = 0"),
      lts_sql_int(run->info->id), lts_sql_int(module == LTS_NONE ? 0 : module), lts_sql_int(module),
      lts_sql_text(callee ? callee->name : NULL), lts_sql_int(callee ? (gint64)callee->guid : 0));
  g_auto(LtsReader) reader = lts_reader_start(decisions->text);
  while (lts_rows_next(&rows)) {
    LtsDecision decision = read_decision(&rows, run, &reader);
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

static void count_imports(const LtsImportList *imports, LtsDecisionTotals *totals) {
  for (guint32 i = 0; i < imports->n_entries; i++) {
    const LtsImport *import = &imports->entries[i];
    if (!lts_import_is_taken(import))
      totals->n_imports_refused += import->copy != LTS_NONE;
    else if (import->by_reference)
      totals->n_variables_imported++;
    else
      totals->n_functions_imported++;
  }
}

gboolean lts_store_count_decisions(LtsStore *store, const LtsRun *run, LtsDecisionTotals *totals,
                                   GError **error) {
  *totals = (LtsDecisionTotals){0};
  for (guint module = 0; module < run->info->n_modules; module++)
    count_imports(&run->link->imports[module], totals);
  begin_reading(store, run);
  LtsRows rows = lts_sql_query(store,
                               "SELECT sum(inlined), sum(verdict = ?), count(*) FROM module_rows"
                               " CROSS JOIN inline_rows ON share = outcome WHERE run = ?",
                               lts_sql_int(LTS_INLINE_NO_DEFINITION), lts_sql_int(run->info->id));
  if (lts_rows_next(&rows)) {
    totals->n_inlined = lts_rows_int(&rows);
    totals->n_without_body = lts_rows_int(&rows);
    totals->n_inlines_refused = lts_rows_int(&rows) - totals->n_inlined - totals->n_without_body;
  }
  lts_rows_clear(&rows);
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
                lts_sql_int(run->info->id), lts_sql_int(decision->module),
                lts_sql_int(decision->position),
                lts_sql_int(is_whole ? (gint64)call->verdict : LTS_SQL_NULL),
                lts_sql_int(is_whole && call->has_cost ? call->cost : LTS_SQL_NULL),
                lts_sql_int(is_whole && call->has_cost ? call->threshold : LTS_SQL_NULL),
                lts_sql_text(call->reason));
  }
  return lts_sql_end(store, error);
}

GArray *lts_store_load_sizes(LtsStore *store, const LtsRun *run, LtsSymbolId symbol,
                             GError **error) {
  const LtsIndex *index = run->link->index;
  gboolean all = symbol == LTS_NONE;
  g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(LtsSize));
  begin_reading(store, run);
  LtsRows rows = lts_sql_query(
      store,
      all ? SELECT_SIZES("?2 IS NULL")
          : SELECT_SIZES("e.name = (SELECT id FROM names WHERE name = ?2)"),
      lts_sql_int(run->info->id), lts_sql_text(all ? NULL : index->symbols[symbol].name));
  while (lts_rows_next(&rows)) {
    LtsSize size = {lts_index_find_symbol(index, (guint64)lts_rows_int(&rows))};
    size.module = lts_rows_below(&rows, index->n_modules);
    size.bytes = (guint64)lts_rows_int(&rows);
    if (size.symbol != LTS_NONE && (all || size.symbol == symbol))
      g_array_append_val(sizes, size);
  }
  lts_rows_clear(&rows);
  return lts_sql_end(store, error) ? g_steal_pointer(&sizes) : NULL;
}

guint64 *lts_store_load_text_sizes(LtsStore *store, const LtsRun *run, GError **error) {
  g_autofree guint64 *sizes = g_new0(guint64, run->info->n_modules + 1);
  begin_reading(store, run);
  LtsRows rows = lts_sql_query(
      store,
      "SELECT position, text_bytes FROM module_rows JOIN outcomes ON share = outcome WHERE run = ?",
      lts_sql_int(run->info->id));
  while (lts_rows_next(&rows)) {
    guint module = lts_rows_below(&rows, run->info->n_modules);
    sizes[module] = (guint64)lts_rows_int(&rows);
  }
  lts_rows_clear(&rows);
  return lts_sql_end(store, error) ? g_steal_pointer(&sizes) : NULL;
}

double *lts_store_load_compile_times(LtsStore *store, const LtsRun *run, GError **error) {
  g_autofree double *times = g_new0(double, run->info->n_modules + 1);
  begin_reading(store, run);
  /* Later rows replace earlier ones, so the best match comes last. SQLite indexes a materialized
   * table for the join, where it would scan the run's rows for each other row. */
  LtsRows rows =
      lts_sql_query(store,
                    "WITH m AS MATERIALIZED (SELECT position, name, object FROM module_rows"
                    "  WHERE run = ?1)"
                    " SELECT m.position, (SELECT sum(cpu_seconds) FROM phase_rows"
                    "  WHERE run = e.run AND module = e.position)"
                    " FROM module_rows e CROSS JOIN m ON m.name = e.name"
                    " WHERE NOT e.reused AND e.object = m.object"
                    " ORDER BY NOT e.codegen_skipped, e.run = ?1, e.run",
                    lts_sql_int(run->info->id));
  while (lts_rows_next(&rows)) {
    guint module = lts_rows_below(&rows, run->info->n_modules);
    times[module] = lts_rows_real(&rows);
  }
  lts_rows_clear(&rows);
  return lts_sql_end(store, error) ? g_steal_pointer(&times) : NULL;
}
