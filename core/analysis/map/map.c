#include "core/analysis/map/map.h"

#include "core/analysis/graph/graph.h"
#include "core/analysis/map/folders.h"
#include "core/base/order.h"

/* For an entry of the run's own link, or else of the what-if. */
static LtsTraffic count_entry(const LtsModuleMap *map, const LtsImport *import, gboolean of_run) {
  guint32 is_taken = lts_import_is_taken(import);
  return (LtsTraffic){of_run && is_taken, of_run && !is_taken,
                      is_taken && !(of_run && map->what_if)};
}

static const LtsThinLink *get_link(const LtsModuleMap *map, gboolean of_run) {
  return of_run ? map->scene->run->link : map->what_if;
}

/* `latest` has, for each source, one more than the position of its latest pair. */
static void add_pairs(LtsModuleMap *map, LtsModuleId importer, guint *latest) {
  guint first = map->pairs->len;
  for (int of_run = TRUE; of_run >= FALSE && get_link(map, of_run); of_run--) {
    const LtsImportList *list = &get_link(map, of_run)->imports[importer];
    for (const LtsImport *import = list->entries; import < list->entries + list->n_entries;
         import++) {
      LtsModuleId source = lts_import_get_source(import, map->scene->index);
      if (source == LTS_NONE || source == importer || !(of_run || lts_import_is_taken(import)))
        continue;
      if (latest[source] <= first)
        latest[source] = g_array_append_vals(map->pairs, &(LtsPair){importer, source}, 1)->len;
      lts_traffic_add(&g_array_index(map->pairs, LtsPair, latest[source] - 1).traffic,
                      count_entry(map, import, of_run));
    }
  }
}

static int compare_traffic(LtsTraffic x, LtsTraffic y) {
  return x.taken != y.taken ? LTS_COMPARE(y.taken, x.taken) : LTS_COMPARE(y.refused, x.refused);
}

static int by_traffic(gconstpointer a, gconstpointer b) {
  return compare_traffic(((const LtsPair *)a)->traffic, ((const LtsPair *)b)->traffic);
}

static void find_busiest(LtsModuleMap *map) {
  LtsTraffic least = {0};
  for (guint i = 0; i < map->pairs->len; i++) {
    const LtsPair *pair = &g_array_index(map->pairs, LtsPair, i);
    if (compare_traffic(pair->traffic, least) < 0)
      g_array_append_vals(map->busiest, pair, 1);
    if (map->busiest->len < 2 * LTS_MAP_MOST_BUSIEST && i + 1 < map->pairs->len)
      continue;
    g_array_sort(map->busiest, by_traffic);
    if (map->busiest->len > LTS_MAP_MOST_BUSIEST)
      least = g_array_index(g_array_set_size(map->busiest, LTS_MAP_MOST_BUSIEST), LtsPair,
                            LTS_MAP_MOST_BUSIEST - 1)
                  .traffic;
  }
}

LtsModuleMap *lts_module_map_new(LtsScene *scene, LtsThinLink *what_if) {
  guint32 n_modules = scene->index->n_modules;
  LtsModuleMap *map = g_atomic_rc_box_new(LtsModuleMap);
  *map = (LtsModuleMap){lts_scene_ref(scene),
                        what_if ? lts_thin_link_ref(what_if) : NULL,
                        g_array_new(FALSE, FALSE, sizeof(LtsMapGroup)),
                        g_new(guint32, n_modules),
                        g_array_new(FALSE, FALSE, sizeof(LtsPair)),
                        g_array_new(FALSE, FALSE, sizeof(LtsPair)),
                        g_string_chunk_new(1024)};
  g_autofree guint *latest = g_new0(guint, n_modules);
  for (LtsModuleId importer = 0; importer < n_modules; importer++)
    add_pairs(map, importer, latest);
  find_busiest(map);
  g_autofree guint64 *weights = g_new0(guint64, n_modules);
  for (guint i = 0; i < map->pairs->len; i++) {
    const LtsPair *pair = &g_array_index(map->pairs, LtsPair, i);
    weights[pair->importer] += pair->traffic.taken;
    weights[pair->source] += pair->traffic.taken;
  }
  lts_module_map_add_groups(map, weights);
  return map;
}

LtsModuleMap *lts_module_map_ref(LtsModuleMap *map) {
  return g_atomic_rc_box_acquire(map);
}

static void clear_map(gpointer data) {
  LtsModuleMap *map = data;
  g_array_unref(map->groups);
  g_free(map->group_of);
  g_array_unref(map->pairs);
  g_array_unref(map->busiest);
  g_string_chunk_free(map->texts);
  g_clear_pointer(&map->what_if, lts_thin_link_unref);
  lts_scene_unref(map->scene);
}

void lts_module_map_unref(LtsModuleMap *map) {
  g_atomic_rc_box_release_full(map, clear_map);
}

guint32 lts_module_map_find(const LtsModuleMap *map, const char *path) {
  for (guint32 i = 0; path && i < map->groups->len; i++)
    if (g_str_equal(lts_module_map_get(map, i)->path, path))
      return i;
  return LTS_NONE;
}

static gboolean holds(const LtsModuleMap *map, guint32 group, LtsModuleId module) {
  return module != LTS_NONE && map->group_of[module] >= group &&
         map->group_of[module] < lts_module_map_get(map, group)->end;
}

static int by_crossing(gconstpointer a, gconstpointer b, gpointer index) {
  const LtsCrossing *x = a, *y = b;
  const LtsDef *defs = ((const LtsIndex *)index)->defs;
  int order = compare_traffic(x->traffic, y->traffic);
  return order ? order
               : LTS_COMPARE(defs[defs[x->import.copy].base].instructions,
                             defs[defs[y->import.copy].base].instructions);
}

GArray *lts_module_map_list_crossings(const LtsModuleMap *map, LtsMapCell cell) {
  LtsIndex *index = map->scene->index;
  GArray *crossings = g_array_new(FALSE, FALSE, sizeof(LtsCrossing));
  g_autofree guint *positions = g_new0(guint, index->n_symbols); /* Each plus one. */
  for (int of_run = TRUE; of_run >= FALSE && get_link(map, of_run); of_run--)
    for (LtsModuleId importer = 0; importer < index->n_modules; importer++) {
      const LtsImportList *list = &get_link(map, of_run)->imports[importer];
      for (guint i = 0; holds(map, cell.importers, importer) && i < list->n_entries; i++) {
        const LtsImport *import = &list->entries[i];
        LtsModuleId source = lts_import_get_source(import, index);
        if (source == importer || !holds(map, cell.sources, source) ||
            !(of_run || lts_import_is_taken(import)))
          continue;
        guint *position = &positions[import->symbol];
        if (*position == 0)
          *position = g_array_append_vals(crossings,
                                          &(LtsCrossing){import->symbol, {0}, importer, *import}, 1)
                          ->len;
        lts_traffic_add(&g_array_index(crossings, LtsCrossing, *position - 1).traffic,
                        count_entry(map, import, of_run));
      }
    }
  g_array_sort_with_data(crossings, by_crossing, index);
  return crossings;
}
