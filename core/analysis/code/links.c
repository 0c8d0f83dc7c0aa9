#include "core/analysis/code/links.h"

#include "core/base/order.h"

guint lts_place_find_line(const LtsCodePlace *place, const char *path) {
  while (place && (place->listed->line == 0 || !g_str_equal(place->file->path, path)))
    place = place->outer;
  return place ? place->listed->line : 0;
}

const LtsCodePlace *lts_place_find_origin(const LtsCodePlace *place, const char *path) {
  if (!place || !place->outer)
    return NULL;
  while (g_strcmp0(place->file->path, path) != 0 && place->outer->outer &&
         g_strcmp0(place->outer->file->path, path) != 0)
    place = place->outer;
  return place;
}

gboolean lts_place_is_within(const LtsCodePlace *place, const char *path, guint line) {
  while (place && (place->listed->line != line || !g_str_equal(place->file->path, path)))
    place = place->outer;
  return place && line > 0;
}

static int by_value(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(*(const guint *)a, *(const guint *)b);
}

LtsLinks *lts_links_new(const char *path, const LtsCode *const *codes, guint n_codes) {
  LtsLinks links = {g_strdup(path), g_array_new(FALSE, FALSE, sizeof(guint))};
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < n_codes; i++)
    for (guint j = 0; codes[i] && j < codes[i]->n_lines; j++) {
      guint line = lts_place_find_line(codes[i]->lines[j].place, path);
      if (line && g_hash_table_add(seen, GUINT_TO_POINTER(line)))
        g_array_append_val(links.lines, line);
    }
  g_array_sort(links.lines, by_value);
  return g_memdup2(&links, sizeof links);
}

void lts_links_free(LtsLinks *links) {
  g_free(links->path);
  g_array_unref(links->lines);
  g_free(links);
}

guint lts_links_get_rank(const LtsLinks *links, guint line) {
  guint rank;
  return g_array_binary_search(links->lines, &line, by_value, &rank) ? rank : LTS_NO_LINE;
}

LtsSpread lts_code_find_spread(const LtsCode *listing, const char *path, guint line, guint start) {
  LtsSpread spread = {.next = LTS_NO_LINE};
  gboolean was_within = FALSE;
  for (guint i = 0; i < listing->n_lines; i++) {
    const LtsCodePlace *place = listing->lines[i].place;
    /* Labels, and code of no line, do not end a stretch. */
    if (!place || (!place->outer && place->listed->line == 0))
      continue;
    gboolean is_within = lts_place_is_within(place, path, line);
    if (is_within && !was_within) {
      spread.n_stretches++;
      if (spread.next == LTS_NO_LINE || (spread.next < start && i >= start))
        spread.next = i;
    }
    spread.n_lines += is_within;
    was_within = is_within;
  }
  return spread;
}

static gboolean is_twin(const LtsCodePlace *a, const LtsCodePlace *b) {
  for (; a && b; a = a->outer, b = b->outer)
    if (a->listed->line != b->listed->line || !g_str_equal(a->file->path, b->file->path))
      return FALSE;
  return !a && !b;
}

guint lts_code_find_twin(const LtsCode *listing, const LtsCodePlace *place) {
  for (guint i = 0; place && i < listing->n_lines; i++)
    if (is_twin(listing->lines[i].place, place))
      return i;
  return LTS_NO_LINE;
}

guint lts_code_find_call(const LtsCode *code, LtsSymbolId callee) {
  for (guint i = code->first; callee != LTS_NONE && i <= code->last && i < code->n_lines; i++) {
    const LtsCodeLine *line = &code->lines[i];
    gboolean calls = line->callee == callee;
    for (guint j = 0; j < line->n_calls; j++)
      calls |= line->calls[j].callee == callee;
    if (calls)
      return i;
  }
  return LTS_NO_LINE;
}

/* Of a lambda and the function around it, the one that begins later. */
LtsSymbolId lts_code_find_function(const LtsCode *source, const LtsIndex *index, guint line) {
  const GArray *extents = source->listing->neighbours;
  const LtsListedExtent *found = NULL;
  for (guint i = 0; source->is_own_file && i < extents->len; i++) {
    const LtsListedExtent *extent = &g_array_index(extents, LtsListedExtent, i);
    if (extent->first <= line && line <= extent->last && (!found || extent->first > found->first))
      found = extent;
  }
  return found ? lts_index_find_symbol(index, found->guid) : LTS_NONE;
}
