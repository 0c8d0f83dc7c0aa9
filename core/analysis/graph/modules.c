/* The graph of modules. An arc leads from a module to one whose functions it imports, or wanted to.
 */
#include "core/analysis/graph/graph-private.h"
#include "core/base/order.h"

/* As many as can be read on one screen. */
#define BUSIEST_PAIRS 36
#define BUSIEST_MODULES 18

/* The module that a function was imported or refused from; LTS_NONE for any other entry. */
static LtsModuleId get_source(const LtsThinLink *link, const LtsImport *import) {
  return import->by_reference || import->copy == LTS_NONE ? LTS_NONE
                                                          : link->index->defs[import->copy].module;
}

guint lts_thin_link_count_imports_from(const LtsThinLink *link, LtsModuleId importer,
                                       LtsModuleId source) {
  const LtsImportList *list = &link->imports[importer];
  guint count = 0;
  for (guint i = 0; i < list->n_entries; i++)
    count +=
        lts_import_is_taken(&list->entries[i]) && get_source(link, &list->entries[i]) == source;
  return count;
}

/* An import weighs more than any number of refusals. */
static void note_import(LtsNeighbour *neighbour, const LtsImport *import) {
  gboolean is_taken = lts_import_is_taken(import);
  neighbour->count += is_taken;
  neighbour->interest += is_taken ? 1000 : 1;
  neighbour->fate = neighbour->count ? LTS_FATE_IMPORTED : LTS_FATE_REFUSED;
}

static void list_neighbours(const LtsGraph *graph, const LtsGraphRequest *request, guint32 module,
                            LtsDirection direction, GArray *neighbours) {
  const LtsThinLink *link = graph->scene->run->link;
  g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL); /* Each plus one. */
  gboolean outwards = direction == LTS_TOWARDS_CALLEES;
  LtsModuleId end = outwards ? module + 1 : link->index->n_modules;
  for (LtsModuleId importer = outwards ? module : 0; importer < end; importer++)
    for (guint i = 0; i < link->imports[importer].n_entries; i++) {
      const LtsImport *import = &link->imports[importer].entries[i];
      LtsModuleId source = get_source(link, import);
      LtsModuleId other = outwards ? source : importer;
      if (other == module || (outwards ? source == LTS_NONE : source != module))
        continue;
      guint position = GPOINTER_TO_UINT(g_hash_table_lookup(positions, GUINT_TO_POINTER(other)));
      if (position == 0) {
        position = g_array_append_vals(neighbours, &(LtsNeighbour){other}, 1)->len;
        g_hash_table_insert(positions, GUINT_TO_POINTER(other), GUINT_TO_POINTER(position));
      }
      note_import(&g_array_index(neighbours, LtsNeighbour, position - 1), import);
    }
}

typedef struct {
  LtsModuleId importer;
  LtsNeighbour source;
} Pair;

static int by_interest(gconstpointer a, gconstpointer b) {
  guint x = ((const Pair *)a)->source.interest, y = ((const Pair *)b)->source.interest;
  return LTS_COMPARE(y, x);
}

static void add_busiest_pairs(LtsGraph *graph) {
  g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
  guint32 n_modules = graph->scene->index->n_modules;
  for (LtsModuleId module = 0; module < n_modules; module++) {
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(LtsNeighbour));
    list_neighbours(graph, NULL, module, LTS_TOWARDS_CALLEES, sources);
    for (guint i = 0; i < sources->len; i++)
      g_array_append_val(pairs, ((Pair){module, g_array_index(sources, LtsNeighbour, i)}));
  }
  g_array_sort(pairs, by_interest);
  for (guint i = 0; i < MIN(pairs->len, BUSIEST_PAIRS) && graph->nodes->len < BUSIEST_MODULES;
       i++) {
    const Pair *pair = &g_array_index(pairs, Pair, i);
    guint32 from = lts_graph_add_module(graph, pair->importer);
    guint32 to = lts_graph_add_module(graph, pair->source.id);
    lts_graph_add_arc(graph, from, to, pair->source.fate)->count = pair->source.count;
  }
  graph->n_left_out = pairs->len - graph->arcs->len;
  /* Where every pair is shown, so are the modules that are in none. */
  for (LtsModuleId module = 0; !graph->n_left_out && module < MIN(n_modules, BUSIEST_PAIRS);
       module++)
    lts_graph_add_module(graph, module);
}

LtsGraph *lts_graph_new_modules(LtsScene *scene, const LtsGraphRequest *request) {
  static const LtsGraphKind modules = {lts_graph_add_module, list_neighbours};
  LtsGraph *graph = lts_graph_new(scene);
  if (request->module == LTS_NONE)
    add_busiest_pairs(graph);
  else
    lts_graph_grow(graph, &modules, request, request->module);
  return graph;
}
