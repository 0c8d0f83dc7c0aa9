#include "core/tune/calls/search.h"

#include "core/store/sizes.h"

/* That of -O2. It only guides the search: a build confirms each step. */
#define FUNCTION_ALIGNMENT 16

gint64 *lts_run_load_symbol_sizes(LtsStore *store, const LtsRun *run, GArray *twins,
                                  GError **error) {
  g_autoptr(LtsProgramSizes) program = lts_store_load_program_sizes(store, run, FALSE, error);
  gint64 *sizes = program ? g_new0(gint64, run->link->index->n_symbols + 1) : NULL;
  for (guint i = 0; program && i < program->inputs->len; i++) {
    g_autoptr(LtsSizeRows) own =
        lts_size_rows_unpack(g_array_index(program->inputs, LtsSizedInput, i).packed);
    for (guint j = 0; own && j < own->rows->len; j++) {
      const LtsSizeRow *row = &g_array_index(own->rows, LtsSizeRow, j);
      LtsSymbolId symbol = lts_index_find_symbol(run->link->index, row->guid);
      LtsTwins pair = {symbol, lts_index_find_symbol(run->link->index, row->twin_guid)};
      if (twins && row->fate == LTS_FOLDED && pair.folded != LTS_NONE && pair.kept != LTS_NONE)
        g_array_append_val(twins, pair);
      guint64 unit = row->kind == LTS_BYTES_FUNCTION ? FUNCTION_ALIGNMENT : 1;
      if (symbol != LTS_NONE && lts_size_row_is_loaded(row))
        sizes[symbol] += (gint64)((row->bytes + unit - 1) / unit * unit);
    }
  }
  return sizes;
}

gboolean lts_stand_try(LtsCallSearch *search, const LtsSettings *settings, LtsStand **stand,
                       GError **error) {
  *stand = NULL;
  LtsTrials *trials = search->tuner->trials;
  guint position = lts_tuner_try(search->tuner, settings, error);
  if (position == LTS_NONE)
    return FALSE;
  LtsTunePoint *point = lts_tuner_get_point(search->tuner, position);
  if (point->failure)
    return TRUE;
  g_autoptr(LtsStand) own = g_new0(LtsStand, 1);
  own->point = point;
  own->twins = g_array_new(FALSE, FALSE, sizeof(LtsTwins));
  if (!(own->run = lts_store_load_run(trials->store, point->run, error)) ||
      !(own->sizes = lts_run_load_symbol_sizes(trials->store, own->run, own->twins, error)) ||
      !(own->list = lts_call_list_new(trials->store, own->run, error)))
    return FALSE;
  if (search->is_for_speed &&
      (!(own->counts = lts_bench_count_calls(trials->bench, own->run, search->names,
                                             &own->instructions, trials->cancellable, error)) ||
       !lts_store_save_counts(trials->store, own->run, own->counts, error)))
    return FALSE;
  *stand = g_steal_pointer(&own);
  return TRUE;
}

LtsSettings *lts_stand_dup_settings(const LtsStand *stand) {
  g_autoptr(GHashTable) followed = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < stand->list->calls->len; i++) {
    const LtsListedCall *listed = stand->list->calls->pdata[i];
    if (listed->is_followed)
      g_hash_table_add(followed, (gpointer)listed->rule);
  }
  LtsSettings *settings = lts_settings_copy(stand->point->settings);
  GStrv kept = settings->calls;
  for (GStrv rule = settings->calls; *rule; rule++)
    if (g_hash_table_contains(followed, *rule))
      *kept++ = *rule;
    else
      g_free(*rule);
  *kept = NULL;
  return settings;
}

void lts_stand_free(LtsStand *stand) {
  g_clear_pointer(&stand->counts, lts_call_counts_free);
  g_clear_pointer(&stand->list, lts_call_list_free);
  g_clear_pointer(&stand->run, lts_run_unref);
  g_array_unref(stand->twins);
  g_free(stand->sizes);
  g_free(stand);
}
