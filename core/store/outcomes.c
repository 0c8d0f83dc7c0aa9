#include "core/store/outcomes.h"

#include "core/base/i18n.h"
#include "core/store/shares.h"

#define SELECT_INLINES(condition)                                                             \
  "SELECT caller_guid, callee_guid, (SELECT name FROM names WHERE id = caller),"              \
  " (SELECT name FROM names WHERE id = callee), (SELECT text FROM texts WHERE id = reason),"  \
  " (SELECT text FROM texts WHERE id = file), line, col, cost, threshold, verdict"            \
  " FROM inline_rows WHERE share = ?1 AND ?2 >> verdict & 1 AND (?3 = 0 OR callee_guid = ?3)" \
  " AND (?4 = 0 OR caller_guid = ?4) AND " condition " ORDER BY position"

#define SELECT_EMITTED(condition)                                               \
  "SELECT guid, (SELECT name FROM names WHERE id = e.name), bytes, is_function" \
  " FROM emitted_rows e WHERE share = ?1 AND " condition " ORDER BY position"

static const char *read_text(LtsRows *rows, LtsOutcome *outcome) {
  return g_string_chunk_insert_const(outcome->text, lts_rows_text(rows));
}

static void load_inlines(LtsStore *store, gint64 share, const LtsOutcomeFilter *filter,
                         LtsOutcome *outcome) {
  g_auto(LtsRows) rows = lts_sql_query(
      store,
      filter->callee ? SELECT_INLINES("callee = (SELECT id FROM names WHERE name = ?5)")
                     : SELECT_INLINES("?5 IS NULL"),
      lts_sql_int(share), lts_sql_int(filter->verdicts ? filter->verdicts : G_MAXUINT),
      lts_sql_int((gint64)filter->callee_guid), lts_sql_int((gint64)filter->caller_guid),
      lts_sql_text(filter->callee));
  while (lts_rows_next(&rows)) {
    LtsInline call = {0};
    call.caller_guid = (guint64)lts_rows_int(&rows);
    call.callee_guid = (guint64)lts_rows_int(&rows);
    call.caller = read_text(&rows, outcome);
    call.callee = read_text(&rows, outcome);
    call.reason = read_text(&rows, outcome);
    call.file = read_text(&rows, outcome);
    call.line = (guint32)lts_rows_int(&rows);
    call.column = (guint32)lts_rows_int(&rows);
    call.has_cost = !lts_rows_is_null(&rows);
    call.cost = (gint32)lts_rows_int(&rows);
    call.threshold = (gint32)lts_rows_int(&rows);
    call.verdict = lts_rows_below(&rows, LTS_INLINE_FAILED + 1);
    g_array_append_val(outcome->inlines, call);
  }
}

static void load_emitted(LtsStore *store, gint64 share, const char *name, LtsOutcome *outcome) {
  g_auto(LtsRows) rows =
      lts_sql_query(store,
                    name ? SELECT_EMITTED("e.name = (SELECT id FROM names WHERE name = ?2)")
                         : SELECT_EMITTED("?2 IS NULL"),
                    lts_sql_int(share), lts_sql_text(name));
  while (lts_rows_next(&rows)) {
    LtsEmitted emitted = {0};
    emitted.guid = (guint64)lts_rows_int(&rows);
    emitted.name = read_text(&rows, outcome);
    emitted.bytes = (guint64)lts_rows_int(&rows);
    emitted.is_function = lts_rows_int(&rows) != 0;
    g_array_append_val(outcome->emitted, emitted);
  }
}

static void load_outcome(LtsStore *store, LtsHash hash, const LtsOutcomeFilter *filter,
                         LtsOutcome *outcome) {
  if (lts_hash_equal(hash, (LtsHash){0}))
    return;
  g_auto(LtsRows) rows = lts_sql_query(store,
                                       "SELECT id, text_bytes, data_bytes, bss_bytes FROM shares"
                                       " JOIN outcomes ON share = id WHERE hash = ? AND kind = ?",
                                       lts_sql_hash(&hash), lts_sql_int(LTS_SHARE_OUTCOME));
  if (!lts_rows_next(&rows)) {
    lts_sql_abort(store, g_error_new(LTS_ERROR, LTS_ERROR_NOT_FOUND,
                                     _("%s: the run has been deleted"), store->path));
    return;
  }
  gint64 share = lts_rows_int(&rows);
  outcome->text_bytes = (guint64)lts_rows_int(&rows);
  outcome->data_bytes = (guint64)lts_rows_int(&rows);
  outcome->bss_bytes = (guint64)lts_rows_int(&rows);
  if (!filter->no_inlines)
    load_inlines(store, share, filter, outcome);
  if (!filter->no_emitted)
    load_emitted(store, share, filter->emitted, outcome);
}

LtsOutcome *lts_store_load_outcome(LtsStore *store, LtsHash hash, GError **error) {
  g_autoptr(LtsOutcome) outcome = lts_outcome_new();
  lts_sql_begin(store, LTS_SQL_READ);
  load_outcome(store, hash, &(LtsOutcomeFilter){0}, outcome);
  return lts_sql_end(store, error) ? g_steal_pointer(&outcome) : NULL;
}

GPtrArray *lts_store_load_outcomes(LtsStore *store, const LtsRun *run, const gboolean *modules,
                                   const LtsOutcomeFilter *filter, GError **error) {
  g_autoptr(GPtrArray) outcomes = g_ptr_array_new_with_free_func((GDestroyNotify)lts_outcome_free);
  lts_sql_begin(store, LTS_SQL_READ);
  for (guint i = 0; i < run->info->n_modules; i++) {
    LtsOutcome *outcome = lts_outcome_new();
    g_ptr_array_add(outcomes, outcome);
    if (!modules || modules[i])
      load_outcome(store, run->backends[i].outcome, filter, outcome);
  }
  return lts_sql_end(store, error) ? g_steal_pointer(&outcomes) : NULL;
}
