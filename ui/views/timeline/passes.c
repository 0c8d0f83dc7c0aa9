/* One backend's passes on the timeline. */
#include "core/analysis/timeline/spans.h"
#include "core/base/format.h"
#include "core/base/i18n.h"
#include "ui/views/timeline/rows.h"

#include <string.h>

#define MOST_LANES 12
/* Shorter spans than this share of the whole could be seen only after much zooming. */
#define LEAST_SHARE 2e-5

const LtsColumn lts_pass_columns[] = {
    {N_("Pass or Function"), LTS_COLUMN_CODE, 24},
    {N_("Time"), LTS_COLUMN_NUMBER, 5},
    {N_("Share"), LTS_COLUMN_NUMBER, 5},
    {N_("Times Run"), LTS_COLUMN_NUMBER, 5},
    {N_("Kind"), LTS_COLUMN_TEXT, 5},
    {NULL},
};

/* The symbols that the backend can have code for, by name. */
static GHashTable *map_symbols(const LtsScene *scene, LtsModuleId module) {
  GHashTable *symbols = g_hash_table_new(g_str_hash, g_str_equal);
  const LtsIndex *index = scene->index;
  const LtsImportList *imports = &scene->run->link->imports[module];
  for (guint i = 0; i < imports->n_entries; i++)
    g_hash_table_insert(symbols, (char *)index->symbols[imports->entries[i].symbol].name,
                        GUINT_TO_POINTER(imports->entries[i].symbol));
  for (const LtsDef *def = index->defs; def < index->defs + index->n_defs; def++)
    if (scene->run->backends[def->module].leader == module)
      g_hash_table_insert(symbols, (char *)index->symbols[def->symbol].name,
                          GUINT_TO_POINTER(def->symbol));
  return symbols;
}

static LtsSymbolId find_symbol(GHashTable *symbols, const char *detail) {
  g_autofree char *name = g_strdup(detail);
  lts_name_drop_decorations(name);
  gpointer symbol;
  return g_hash_table_lookup_extended(symbols, name, NULL, &symbol) ? GPOINTER_TO_UINT(symbol)
                                                                    : LTS_NONE;
}

static double sum_spans(const GArray *spans) {
  double total = 0;
  for (guint i = 0; i < spans->len; i++)
    total += g_array_index(spans, LtsSpan, i).own_seconds;
  return total;
}

void lts_timeline_add_spans(LtsLanes *lanes, const LtsScene *scene, LtsModuleId module,
                            const GArray *spans) {
  static const LtsColour colours[] = {LTS_COLOUR_BLUE, LTS_COLOUR_GREEN, LTS_COLOUR_YELLOW,
                                      LTS_COLOUR_SKY, LTS_COLOUR_PURPLE};
  g_autoptr(GHashTable) symbols = map_symbols(scene, module);
  double least = LEAST_SHARE * sum_spans(spans);
  guint n_lanes = 0;
  for (guint i = 0; i < spans->len; i++) {
    const LtsSpan *span = &g_array_index(spans, LtsSpan, i);
    if (span->depth >= MOST_LANES || span->seconds < least)
      continue;
    for (; n_lanes <= span->depth; n_lanes++)
      lts_lanes_add_lane(lanes, "");
    LtsSymbolId symbol = find_symbol(symbols, span->detail);
    const char *subject =
        symbol == LTS_NONE ? span->detail : lts_names_get_short(scene->names, symbol);
    char *label = *subject ? g_strdup_printf("%s · %s", subject, span->name) : g_strdup(span->name);
    lts_lanes_add(
        lanes,
        (LtsBar){span->depth, span->start, span->start + span->seconds, LTS_BAR_SOLID,
                 colours[g_str_hash(span->name) % G_N_ELEMENTS(colours)], .id = symbol, label,
                 g_strdup_printf("%s\n%s", label, lts_format_seconds(span->seconds).text)});
  }
}

typedef struct {
  double seconds;
  guint count;
} Sum;

static void add_to(GHashTable *sums, char *name, double seconds) {
  Sum *sum = g_hash_table_lookup(sums, name);
  if (!sum)
    g_hash_table_insert(sums, name, sum = g_new0(Sum, 1));
  sum->seconds += seconds;
  sum->count++;
}

GPtrArray *lts_timeline_list_spans(const LtsScene *scene, LtsModuleId module, const GArray *spans) {
  g_autoptr(GHashTable) symbols = map_symbols(scene, module);
  GPtrArray *rows = lts_row_array_new();
  double total = sum_spans(spans);
  for (gboolean of_functions = FALSE; of_functions <= TRUE; of_functions++) {
    g_autoptr(GHashTable) sums = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = 0; i < spans->len; i++) {
      const LtsSpan *span = &g_array_index(spans, LtsSpan, i);
      add_to(sums, of_functions ? span->detail : span->name, span->own_seconds);
    }
    GHashTableIter entries;
    gpointer name, value;
    for (g_hash_table_iter_init(&entries, sums); g_hash_table_iter_next(&entries, &name, &value);) {
      const Sum *sum = value;
      LtsSymbolId symbol = of_functions ? find_symbol(symbols, name) : LTS_NONE;
      if (!*(char *)name)
        continue;
      LtsRow *row =
          lts_row_new((LtsSelection){symbol, LTS_NONE, symbol == LTS_NONE ? LTS_NONE : module});
      lts_row_add_text(row, symbol == LTS_NONE ? name : lts_names_get_full(scene->names, symbol));
      lts_row_add_number(row, sum->seconds, lts_format_seconds(sum->seconds).text);
      lts_row_add_number(row, sum->seconds, lts_format_percent(sum->seconds / total).text);
      lts_row_add_number(row, sum->count, of_functions ? "" : lts_format_count(sum->count).text);
      lts_row_add_text(row, of_functions ? _("function") : _("pass"));
      g_ptr_array_add(rows, row);
    }
  }
  lts_row_array_rank(rows, 1);
  return rows;
}
