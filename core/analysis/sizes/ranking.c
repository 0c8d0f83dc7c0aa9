#include "core/analysis/sizes/ranking.h"

#include "core/base/order.h"

#include <string.h>

const char *const lts_function_key_names[] = {
    "name",       "bytes",     "change",  "own-bytes", "inlined-bytes", "importers", "copies",
    "copy-bytes", "net-bytes", "callers", "stack",     "hotness",       "module"};

static LtsCalleeCost get_cost(const LtsRanking *ranking, const LtsFunction *function) {
  LtsCalleeCost cost = function->cost ? *function->cost : (LtsCalleeCost){0};
  if (ranking->counts_early) {
    cost.copies += cost.early_copies;
    cost.bytes += cost.early_bytes;
  }
  return cost;
}

gint64 lts_ranking_get_figure(const LtsRanking *ranking, guint position, LtsFunctionKey key) {
  const LtsFunction *function = lts_function_table_get(ranking->table, position);
  switch (key) {
  case LTS_KEY_BYTES:
    return (gint64)function->bytes;
  case LTS_KEY_OWN_BYTES:
    return ranking->table->code && function->has_backend
               ? (gint64)(function->bytes - lts_function_get_inlined(function))
               : 0;
  case LTS_KEY_INLINED_BYTES:
    return (gint64)lts_function_get_inlined(function);
  case LTS_KEY_CHANGE:
    return ranking->changes && position < ranking->changes->len
               ? g_array_index(ranking->changes, gint64, position)
               : 0;
  case LTS_KEY_CALLERS:
    return function->uses.n_callers;
  case LTS_KEY_IMPORTERS:
    return function->uses.n_importers;
  case LTS_KEY_COPIES:
    return (gint64)get_cost(ranking, function).copies;
  case LTS_KEY_COPY_BYTES:
    return (gint64)get_cost(ranking, function).bytes;
  case LTS_KEY_NET_BYTES:
    return (gint64)lts_callee_cost_get_net((LtsCalleeCost[]){get_cost(ranking, function)});
  case LTS_KEY_STACK:
    return (gint64)function->stack;
  case LTS_KEY_HOTNESS:
    return (gint64)function->hotness;
  default:
    return 0;
  }
}

gboolean lts_ranking_is_estimate(const LtsRanking *ranking, guint position, LtsFunctionKey key) {
  const LtsFunction *function = lts_function_table_get(ranking->table, position);
  if (key == LTS_KEY_OWN_BYTES || key == LTS_KEY_INLINED_BYTES)
    return function->tree_is_estimate;
  return key >= LTS_KEY_COPIES && key <= LTS_KEY_NET_BYTES && function->cost_is_estimate;
}

/* Arguments are meant only if the filter has their punctuation, and a linker's name only if it is
 * typed from its start. */
char *lts_ranking_dup_label(const LtsRanking *ranking, guint position) {
  const LtsFunction *function = lts_function_table_get(ranking->table, position);
  const char *filter = ranking->filter;
  if (!filter || strcasestr(function->label, filter))
    return g_strdup(function->label);
  const char *full = lts_names_demangle(ranking->table->scene->names, function->name);
  if (strpbrk(filter, "(<,&* ") && strcasestr(full, filter))
    return g_strdup(full);
  if (strcasestr(function->input, filter))
    return g_strdup(function->label);
  return strlen(filter) > 1 && g_str_has_prefix(function->name, filter) ? g_strdup(function->name)
                                                                        : NULL;
}

typedef struct {
  gint64 figure;
  const char *text;
  guint64 bytes;
  guint position;
} Entry;

/* Among equals the largest comes first, either way. */
static int compare_entries(gconstpointer a, gconstpointer b, gpointer data) {
  const Entry *x = a, *y = b;
  int order = x->text ? g_ascii_strcasecmp(x->text, y->text) : LTS_COMPARE(x->figure, y->figure);
  if (order == 0)
    return LTS_COMPARE(y->bytes, x->bytes);
  return ((const LtsRanking *)data)->descending ? -order : order;
}

static gboolean is_listed(const LtsRanking *ranking, guint position) {
  static const LtsFunctionKey keys[] = {LTS_KEY_BYTES, LTS_KEY_IMPORTERS, LTS_KEY_COPIES,
                                        LTS_KEY_CHANGE, LTS_KEY_CALLERS};
  gboolean has_figure = FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(keys) && !has_figure; i++)
    has_figure = lts_ranking_get_figure(ranking, position, keys[i]) != 0;
  g_autofree char *label =
      has_figure && ranking->filter ? lts_ranking_dup_label(ranking, position) : NULL;
  return ranking->filter ? label != NULL : has_figure;
}

static GArray *take_positions(GArray *entries) {
  GArray *positions = g_array_sized_new(FALSE, FALSE, sizeof(guint), entries->len);
  for (guint i = 0; i < entries->len; i++)
    g_array_append_val(positions, g_array_index(entries, Entry, i).position);
  g_array_unref(entries);
  return positions;
}

GArray *lts_ranking_list(const LtsRanking *ranking) {
  GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  for (guint i = 0; i < ranking->table->functions->len; i++) {
    const LtsFunction *function = lts_function_table_get(ranking->table, i);
    const char *text = ranking->key == LTS_KEY_NAME     ? function->label
                       : ranking->key == LTS_KEY_MODULE ? function->input
                                                        : NULL;
    Entry entry = {lts_ranking_get_figure(ranking, i, ranking->key), text, function->bytes, i};
    if (is_listed(ranking, i))
      g_array_append_val(entries, entry);
  }
  g_array_sort_with_data(entries, compare_entries, (gpointer)ranking);
  return take_positions(entries);
}

GArray *lts_ranking_list_largest(const LtsRanking *ranking, guint limit) {
  GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  for (guint i = 0; i < ranking->table->functions->len; i++) {
    gint64 figure = lts_ranking_get_figure(ranking, i, ranking->key);
    Entry entry = {ABS(figure), NULL, lts_function_table_get(ranking->table, i)->bytes, i};
    guint place = entries->len;
    while (place > 0 && compare_entries(&entry, &g_array_index(entries, Entry, place - 1),
                                        (gpointer)ranking) < 0)
      place--;
    if (figure != 0 && place < limit)
      g_array_insert_val(entries, place, entry);
    if (entries->len > limit)
      g_array_set_size(entries, limit);
  }
  return take_positions(entries);
}
