#include "core/analysis/graph/neighbours.h"

#include "core/analysis/graph/calls.h"
#include "core/base/order.h"

typedef struct {
  LtsScene *scene;
  LtsSymbolId symbol;
  gboolean with_references;
  GArray *found;
} Search;

static const guint heat[] = {[LTS_HOTNESS_UNKNOWN] = 1,
                             [LTS_HOTNESS_NONE] = 1,
                             [LTS_HOTNESS_HOT] = 2,
                             [LTS_HOTNESS_CRITICAL] = 3};

int lts_neighbours_compare(gconstpointer a, gconstpointer b) {
  const LtsNeighbour *x = a, *y = b;
  return x->weight != y->weight ? LTS_COMPARE(y->weight, x->weight)
                                : LTS_COMPARE(y->interest, x->interest);
}

/* Hot calls come first, then those that cross modules, since they are what a thin link decides. */
static void add_edge(const Search *search, const LtsDef *caller, const LtsEdge *edge,
                     LtsSymbolId neighbour) {
  const LtsScene *scene = search->scene;
  guint is_call = edge->kind == LTS_EDGE_CALL;
  if (!is_call && !search->with_references)
    return;
  LtsModuleId module = lts_scene_get_module(scene, edge->target);
  guint reach = module == LTS_NONE ? 0 : module == caller->module ? 1 : 2;
  guint is_live = scene->run->link->symbols[caller->symbol].liveness != LTS_DEAD;
  const LtsCountedCall *counted = lts_call_counts_find(scene->counts, caller->symbol, edge->target);
  LtsNeighbour found = {neighbour,
                        search->symbol,
                        {.fate = is_call ? LTS_FATE_KEPT : LTS_FATE_REFERENCE,
                         .hotness = edge->is_devirtualized ? LTS_HOTNESS_UNKNOWN : edge->hotness,
                         .is_devirtualized = edge->is_devirtualized},
                        .calls = counted ? counted->count : 0,
                        .interest = is_live << 5 | heat[edge->hotness] << 3 | reach << 1 | is_call};
  g_array_append_val(search->found, found);
}

/* One pass over the link's edges, which takes far less time than the layout. The callers of an
 * alias are its aliasee's too. */
static void find_callers(const Search *search) {
  const LtsIndex *index = search->scene->index;
  g_autofree guint8 *is_target = g_new0(guint8, index->n_symbols);
  is_target[search->symbol] = TRUE;
  for (LtsDefId id = 0; id < index->n_defs; id++)
    if (index->defs[index->defs[id].base].symbol == search->symbol &&
        index->symbols[index->defs[id].symbol].first_copy == id)
      is_target[index->defs[id].symbol] = TRUE;
  for (LtsDefId id = 0; id < index->n_defs; id++) {
    const LtsDef *def = &index->defs[id];
    const LtsEdge *edges = lts_index_get_calls(index, def);
    for (guint32 i = 0; i < def->n_calls + def->n_refs; i++)
      if (is_target[edges[i].target] && lts_scene_get_body(search->scene, def->symbol) == id)
        add_edge(search, def, &edges[i], def->symbol);
  }
}

static void find_callees(const Search *search, const LtsDef *def) {
  const LtsEdge *edges = lts_index_get_calls(search->scene->index, def);
  for (guint32 i = 0; i < def->n_calls + def->n_refs; i++)
    add_edge(search, def, &edges[i], edges[i].target);
}

/* The virtual calls that stay. They yield to any direct call between the same two. */
static void find_virtual(const Search *search, LtsDefId body, gboolean outwards) {
  LtsScene *scene = search->scene;
  const LtsHierarchy *hierarchy = lts_scene_get_hierarchy(scene);
  if (!hierarchy || (outwards && body == LTS_NONE))
    return;
  g_autoptr(GArray) found = outwards ? lts_hierarchy_list_callees(hierarchy, body)
                                     : lts_hierarchy_list_callers(hierarchy, search->symbol);
  for (guint i = 0; i < found->len; i++) {
    guint32 id = g_array_index(found, guint32, i);
    LtsSymbolId symbol = outwards ? id : scene->index->defs[id].symbol;
    if (outwards || lts_scene_get_body(scene, symbol) == id)
      g_array_append_vals(search->found,
                          &(LtsNeighbour){symbol, search->symbol, {.fate = LTS_FATE_VIRTUAL}}, 1);
  }
}

GArray *lts_neighbours_find(LtsScene *scene, LtsSymbolId symbol, LtsDirection direction,
                            gboolean with_references) {
  g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(LtsNeighbour));
  Search search = {scene, symbol, with_references, all};
  LtsDefId body = lts_scene_get_body(scene, symbol);
  if (direction == LTS_TOWARDS_CALLERS)
    find_callers(&search);
  else if (body != LTS_NONE)
    find_callees(&search, &scene->index->defs[body]);
  find_virtual(&search, body, direction == LTS_TOWARDS_CALLEES);
  g_array_sort(all, lts_neighbours_compare);
  GArray *distinct = g_array_new(FALSE, FALSE, sizeof(LtsNeighbour));
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < all->len; i++)
    if (g_hash_table_add(seen, GUINT_TO_POINTER(g_array_index(all, LtsNeighbour, i).id)))
      g_array_append_val(distinct, g_array_index(all, LtsNeighbour, i));
  return distinct;
}

GArray *lts_neighbours_find_modules(const LtsThinLink *link, LtsModuleId module,
                                    LtsDirection direction) {
  GArray *neighbours = g_array_new(FALSE, FALSE, sizeof(LtsNeighbour));
  g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL); /* Each plus one. */
  gboolean outwards = direction == LTS_TOWARDS_CALLEES;
  LtsModuleId end = outwards ? module + 1 : link->index->n_modules;
  for (LtsModuleId importer = outwards ? module : 0; importer < end; importer++)
    for (guint i = 0; i < link->imports[importer].n_entries; i++) {
      const LtsImport *import = &link->imports[importer].entries[i];
      LtsModuleId source = lts_import_get_source(import, link->index);
      LtsModuleId other = outwards ? source : importer;
      if (other == module || (outwards ? source == LTS_NONE : source != module))
        continue;
      guint position = GPOINTER_TO_UINT(g_hash_table_lookup(positions, GUINT_TO_POINTER(other)));
      if (position == 0) {
        position = g_array_append_vals(neighbours, &(LtsNeighbour){other, module}, 1)->len;
        g_hash_table_insert(positions, GUINT_TO_POINTER(other), GUINT_TO_POINTER(position));
      }
      LtsNeighbour *neighbour = &g_array_index(neighbours, LtsNeighbour, position - 1);
      neighbour->arc.count += lts_import_is_taken(import);
      neighbour->arc.fate = neighbour->arc.count ? LTS_FATE_IMPORTED : LTS_FATE_REFUSED;
      neighbour->weight = neighbour->arc.count;
      neighbour->interest++;
    }
  g_array_sort(neighbours, lts_neighbours_compare);
  return neighbours;
}

static LtsCallEnds get_ends(const LtsNeighbour *neighbour, LtsDirection direction) {
  return direction == LTS_TOWARDS_CALLEES ? (LtsCallEnds){neighbour->of, neighbour->id}
                                          : (LtsCallEnds){neighbour->id, neighbour->of};
}

static gboolean measure(LtsCallReader *reader, LtsNeighbour *neighbour, LtsDirection direction,
                        GError **error) {
  return lts_call_reader_measure_symbol(reader, neighbour->id, &neighbour->bytes, error) &&
         lts_call_reader_measure_call(reader, get_ends(neighbour, direction), &neighbour->arc,
                                      error);
}

static gboolean is_pinned(const LtsGraphRequest *request, const LtsNeighbour *neighbour,
                          LtsDirection direction) {
  return (request->marks && lts_ids_contain(request->marks, neighbour->id)) ||
         (direction == LTS_TOWARDS_CALLERS && neighbour->of == request->focus &&
          neighbour->id == request->partner);
}

GArray *lts_neighbours_rank(LtsScene *scene, LtsStore *store, const LtsGraphRequest *request,
                            LtsSymbolId symbol, LtsDirection direction, GError **error) {
  g_autoptr(GArray) neighbours =
      lts_neighbours_find(scene, symbol, direction, lts_graph_follows_references(scene, request));
  g_auto(LtsCallReader) reader = lts_call_reader_begin(scene, store);
  for (guint i = 0; i < neighbours->len; i++) {
    LtsNeighbour *neighbour = &g_array_index(neighbours, LtsNeighbour, i);
    if (request->ranking == LTS_RANK_BY_BYTES && !measure(&reader, neighbour, direction, error))
      return NULL;
    /* What is inlined into a caller is among that caller's bytes already. */
    if (request->ranking == LTS_RANK_BY_BYTES)
      neighbour->weight =
          neighbour->bytes + (direction == LTS_TOWARDS_CALLEES ? neighbour->arc.inlined_bytes : 0);
    else if (request->ranking == LTS_RANK_BY_HOTNESS)
      neighbour->weight = neighbour->calls << 2 | heat[neighbour->arc.hotness];
    neighbour->weight |= (guint64)is_pinned(request, neighbour, direction) << 63;
  }
  g_array_sort(neighbours, lts_neighbours_compare);
  return g_steal_pointer(&neighbours);
}

GArray *lts_neighbours_list(LtsScene *scene, LtsStore *store, const LtsGraphRequest *request,
                            LtsSymbolId symbol, LtsDirection direction, GError **error) {
  g_autoptr(GArray) neighbours =
      lts_neighbours_rank(scene, store, request, symbol, direction, error);
  g_auto(LtsCallReader) reader = lts_call_reader_begin(scene, store);
  for (guint i = 0; neighbours && i < neighbours->len; i++) {
    LtsNeighbour *neighbour = &g_array_index(neighbours, LtsNeighbour, i);
    if ((request->ranking != LTS_RANK_BY_BYTES && !measure(&reader, neighbour, direction, error)) ||
        !lts_call_reader_settle(&reader, get_ends(neighbour, direction), &neighbour->arc, error))
      return NULL;
  }
  return g_steal_pointer(&neighbours);
}
