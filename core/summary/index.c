/* Joining summaries: their definitions and edges are laid end to end, and renumbered to lead to
 * symbols. */
#include "core/summary/index.h"

#include "core/base/flat.h"
#include "core/base/i18n.h"
#include "core/base/parallel.h"
#include "core/formats/bitcodes.h"
#include "core/summary/binding.h"
#include "core/summary/labels.h"

#include <string.h>

/* Until renumber() has run, what stands for a symbol is the position of the module's value. */
static void copy_defs(LtsIndex *index, LtsModuleId id) {
  LtsIndexModule *module = &index->modules[id];
  const LtsSummary *summary = &module->summary;
  const guint8 *binding = g_bytes_get_data(module->module->binding, NULL);
  LtsDef *defs = index->defs + module->first_def;
  for (guint32 i = 0; i < summary->n_defs; i++) {
    const LtsSummaryDef *from = &summary->defs[i];
    /* LLVM applies the resolution to thin summaries only. */
    gboolean is_thin = lts_index_has_backend(index, id) &&
                       !(summary->values[from->value].flags & LTS_VALUE_FULL_PART);
    module->n_thin_defs += (guint32)is_thin;
    guint8 bound = is_thin ? binding[from->value] : 0;
    defs[i] = (LtsDef){.symbol = from->value,
                       .module = id,
                       .base = module->first_def + (from->aliasee == LTS_NONE ? i : from->aliasee),
                       .flags = from->flags | (bound & LTS_BOUND_FINAL ? LTS_DEF_DSO_LOCAL : 0) |
                                (is_thin ? 0 : LTS_DEF_FULL_LTO),
                       .instructions = from->instructions,
                       .first_edge = module->first_edge + from->first_edge,
                       .n_calls = from->n_calls,
                       .n_refs = from->n_refs,
                       .kind = from->kind,
                       .linkage = from->linkage,
                       .visibility = from->visibility};
    /* The linker will put something else in its place, so nothing may rely on its body. */
    if ((bound & LTS_BOUND_PREVAILING) && (bound & LTS_BOUND_REDEFINED))
      defs[i].linkage = LTS_LINKAGE_WEAK;
  }
  for (LtsDef *def = defs; def < defs + summary->n_defs; def++) {
    if (def->kind == LTS_KIND_ALIAS) {
      def->flags |= LTS_DEF_ALIASED;
      index->defs[def->base].flags |= LTS_DEF_ALIASED;
    }
  }
  memcpy(index->edges + module->first_edge, summary->edges, summary->n_edges * sizeof(LtsEdge));
}

/* Symbols are numbered in link order, which takes one thread. Meanwhile the others copy. */
static void fill_on_thread(guint item, guint thread, gpointer index) {
  if (item == 0)
    lts_index_gather_symbols(index);
  else
    copy_defs(index, item - 1);
}

static void renumber(guint id, guint thread, gpointer data) {
  LtsIndex *index = data;
  const LtsIndexModule *module = &index->modules[id];
  LtsDef *defs = index->defs + module->first_def;
  for (guint32 i = 0; i < module->summary.n_defs; i++)
    defs[i].symbol = module->symbols[defs[i].symbol];
  LtsEdge *edges = index->edges + module->first_edge;
  for (guint32 i = 0; i < module->summary.n_edges; i++)
    edges[i].target = module->symbols[edges[i].target];
}

static void chain_copies(LtsIndex *index) {
  for (LtsDefId id = index->n_defs; id-- > 0;) {
    LtsSymbol *symbol = &index->symbols[index->defs[id].symbol];
    index->defs[id].next_copy = symbol->first_copy;
    symbol->first_copy = id;
  }
}

static gboolean allocate(LtsIndex *index, GError **error) {
  guint64 n_values = 0;
  guint64 n_defs = 0;
  guint64 n_edges = 0;
  for (LtsModuleId id = 0; id < index->n_modules; id++) {
    LtsIndexModule *module = &index->modules[id];
    module->module = index->sources->pdata[id];
    if (!lts_summary_view(module->module->summary, &module->summary, NULL) ||
        g_bytes_get_size(module->module->binding) < module->summary.n_values)
      return lts_fail(error, LTS_ERROR_INPUT, _("%s: the module's summary is damaged"),
                      module->module->name);
    index->n_blocks += module->summary.n_blocks;
    index->flags |= module->summary.flags;
    index->is_partly_split |= ((module->summary.index_flags ^ index->modules->summary.index_flags) &
                               LTS_INDEX_SPLIT_UNIT) != 0;
    module->rank = module->module->rank;
    module->first_def = (LtsDefId)n_defs;
    module->first_edge = (guint32)n_edges;
    n_values += module->summary.n_values;
    n_defs += module->summary.n_defs;
    n_edges += module->summary.n_edges;
  }
  if (MAX(MAX(n_values, n_defs), n_edges) > LTS_MAX_INDEX_ENTRIES)
    return lts_fail(error, LTS_ERROR_UNSUPPORTED, _("the link has more than %u symbols or edges"),
                    LTS_MAX_INDEX_ENTRIES);
  index->n_values = (guint32)n_values;
  index->n_defs = (guint32)n_defs;
  index->n_edges = (guint32)n_edges;
  /* Room for the worst case; the pages that stay untouched cost nothing. */
  index->symbols = lts_flat_new0(LtsSymbol, n_values);
  index->value_symbols = lts_flat_new0(LtsSymbolId, n_values);
  index->defs = lts_flat_new0(LtsDef, n_defs);
  index->edges = lts_flat_new0(LtsEdge, n_edges);
  return TRUE;
}

static void count_twins(LtsIndex *index) {
  g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
  for (LtsIndexModule *next = index->modules; next < index->modules + index->n_modules; next++) {
    gpointer hash = GSIZE_TO_POINTER(next->summary.hash);
    next->n_earlier_twins = GPOINTER_TO_UINT(g_hash_table_lookup(counts, hash));
    g_hash_table_insert(counts, hash, GUINT_TO_POINTER(next->n_earlier_twins + 1));
  }
}

static void label_modules(LtsIndex *index) {
  g_autofree const char **names = g_new(const char *, index->n_modules);
  for (LtsModuleId id = 0; id < index->n_modules; id++)
    names[id] = index->modules[id].module->name;
  index->labels = lts_labels_new(names, index->n_modules);
  for (LtsModuleId id = 0; id < index->n_modules; id++)
    index->modules[id].label = g_hash_table_lookup(index->labels, names[id]);
}

LtsIndex *lts_index_new(GPtrArray *modules, guint n_threads, GError **error) {
  g_autoptr(LtsIndex) index = g_atomic_rc_box_new0(LtsIndex);
  index->sources = g_ptr_array_ref(modules);
  index->n_modules = modules->len;
  index->modules = g_new0(LtsIndexModule, modules->len);
  if (!allocate(index, error))
    return NULL;

  lts_parallel_for(index->n_modules + 1, n_threads, fill_on_thread, index);
  lts_parallel_for(index->n_modules, n_threads, renumber, index);
  chain_copies(index);
  lts_index_redirect_to_namesakes(index);
  count_twins(index);
  label_modules(index);
  return g_steal_pointer(&index);
}

LtsIndex *lts_index_ref(LtsIndex *index) {
  return g_atomic_rc_box_acquire(index);
}

static void clear_index(gpointer data) {
  LtsIndex *index = data;
  g_free(index->modules);
  g_free(index->symbols);
  g_free(index->defs);
  g_free(index->edges);
  g_free(index->value_symbols);
  g_free(index->slots);
  g_clear_pointer(&index->labels, g_hash_table_unref);
  g_clear_pointer(&index->resolutions, index->free_resolutions);
  g_ptr_array_unref(index->sources);
}

void lts_index_unref(LtsIndex *index) {
  g_atomic_rc_box_release_full(index, clear_index);
}

LtsDefId lts_index_find_copy(const LtsIndex *index, LtsSymbolId symbol, LtsModuleId module) {
  LTS_FOR_EACH_COPY (copy, index, symbol)
    if (index->defs[copy].module == module)
      return copy;
  return LTS_NONE;
}

guint lts_index_count_backends(const LtsIndex *index) {
  guint count = 0;
  for (LtsModuleId module = 0; module < index->n_modules; module++)
    count += (guint)lts_index_has_backend(index, module);
  return count;
}

LtsModuleId lts_index_find_module(const LtsIndex *index, const char *name) {
  for (LtsModuleId id = 0; id < index->n_modules; id++)
    if (g_str_equal(index->modules[id].module->name, name))
      return id;
  return LTS_NONE;
}
