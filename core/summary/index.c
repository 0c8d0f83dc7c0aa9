/* Joining summaries: values with one GUID become one symbol, and edges are renumbered to match. */
#include "core/summary/index.h"

#include "core/base/flat.h"
#include "core/base/i18n.h"
#include "core/base/parallel.h"
#include "core/summary/binding.h"
#include "core/summary/guid.h"
#include "core/summary/namesakes.h"

#include <string.h>

static const char no_name[] = "";

/* What the code generator may call, as LLVM lists it for x86-64 Linux. */
static const char *const libcalls[] = {
#include "libcalls.inc"
};

/* A GUID is a hash already. The table is open-addressed and at most two thirds full. */
static LtsSymbolId *find_slot(const LtsIndex *index, guint64 guid) {
  guint32 slot = guid & index->slot_mask;
  while (index->slots[slot] != LTS_NONE && index->symbols[index->slots[slot]].guid != guid)
    slot = (slot + 1) & index->slot_mask;
  return &index->slots[slot];
}

LtsSymbolId lts_index_find_symbol(const LtsIndex *index, guint64 guid) {
  return *find_slot(index, guid);
}

static void make_table(LtsIndex *index, guint64 n_symbols) {
  index->slot_mask = (1U << g_bit_storage(n_symbols + n_symbols / 2)) - 1;
  g_free(index->slots);
  index->slots = lts_flat_new0(LtsSymbolId, index->slot_mask + 1);
  memset(index->slots, 0xff, (index->slot_mask + 1) * sizeof *index->slots);
  for (LtsSymbolId id = 0; id < index->n_symbols; id++)
    *find_slot(index, index->symbols[id].guid) = id;
}

static LtsSymbolId intern(LtsIndex *index, guint64 guid) {
  if (index->n_symbols + index->n_symbols / 2 >= index->slot_mask)
    make_table(index, index->slot_mask + 1);
  LtsSymbolId *slot = find_slot(index, guid);
  if (*slot == LTS_NONE) {
    *slot = index->n_symbols++;
    index->symbols[*slot] =
        (LtsSymbol){.guid = guid, .name = no_name, .first_copy = LTS_NONE, .prevailing = LTS_NONE};
  }
  return *slot;
}

static void merge_resolution(LtsSymbol *symbol, guint8 bound) {
  if (!(bound & LTS_BOUND_LISTED))
    return;
  guint flags = symbol->flags & LTS_SYMBOL_RESOLVED ? LTS_SYMBOL_CROSS_MODULE : LTS_SYMBOL_RESOLVED;
  flags |= bound & LTS_BOUND_PREVAILING ? LTS_SYMBOL_PREVAILS : 0;
  flags |= bound & LTS_BOUND_FINAL ? LTS_SYMBOL_FINAL : 0;
  flags |= bound & LTS_BOUND_VISIBLE ? LTS_SYMBOL_VISIBLE : 0;
  flags |= bound & LTS_BOUND_REDEFINED ? LTS_SYMBOL_REDEFINED : 0;
  flags |= bound & LTS_BOUND_USED ? LTS_SYMBOL_USED : 0;
  symbol->flags |= (guint16)flags;
}

/* In a large link each slot, and each symbol that is there already, is far from the last. Asking
 * for a whole module's at once overlaps the waits. */
static void prefetch_symbols(const LtsIndex *index, const LtsSummary *summary) {
  for (guint32 i = 0; i < summary->n_values; i++) {
    LtsSymbolId found = index->slots[summary->values[i].guid & index->slot_mask];
    __builtin_prefetch(&index->symbols[found == LTS_NONE ? 0 : found]);
  }
}

static void add_values(LtsIndex *index, const LtsIndexModule *module, LtsSymbolId *symbols) {
  const LtsSummary *summary = &module->summary;
  const guint8 *bound = g_bytes_get_data(module->module->binding, NULL);
  prefetch_symbols(index, summary);
  for (guint32 i = 0; i < summary->n_values; i++) {
    const LtsValue *value = &summary->values[i];
    symbols[i] = intern(index, value->guid);
    LtsSymbol *symbol = &index->symbols[symbols[i]];
    if (value->flags & LTS_VALUE_GUID_ONLY)
      continue;
    /* A declaration cannot tell an alias from a function. */
    if (symbol->name == no_name || (value->flags & LTS_VALUE_DEFINED)) {
      symbol->name = summary->text + value->name;
      symbol->kind = (guint8)value->kind;
    }
    symbol->thread_local |= (value->flags & LTS_VALUE_THREAD_LOCAL) != 0;
    symbol->flags |= value->flags & LTS_VALUE_LOCAL ? LTS_SYMBOL_LOCAL : 0;
    merge_resolution(symbol, bound[i]);
  }
}

/* Until renumber() has run, what stands for a symbol is the position of the module's value. */
static void copy_defs(LtsIndex *index, LtsModuleId id) {
  const LtsIndexModule *module = &index->modules[id];
  const LtsSummary *summary = &module->summary;
  const guint8 *binding = g_bytes_get_data(module->module->binding, NULL);
  LtsDef *defs = index->defs + module->first_def;
  for (guint32 i = 0; i < summary->n_defs; i++) {
    const LtsSummaryDef *from = &summary->defs[i];
    guint8 bound = binding[from->value];
    defs[i] = (LtsDef){.symbol = from->value,
                       .module = id,
                       .base = module->first_def + (from->aliasee == LTS_NONE ? i : from->aliasee),
                       .flags = from->flags | (bound & LTS_BOUND_FINAL ? LTS_DEF_DSO_LOCAL : 0),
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

static void note_prevailing(LtsIndex *index, const LtsIndexModule *module) {
  const guint8 *binding = g_bytes_get_data(module->module->binding, NULL);
  for (guint32 i = 0; i < module->summary.n_defs; i++) {
    guint32 value = module->summary.defs[i].value;
    if (binding[value] & LTS_BOUND_PREVAILING)
      index->symbols[module->symbols[value]].prevailing = module->first_def + i;
  }
}

static void gather_symbols(LtsIndex *index) {
  LtsSymbolId *symbols = index->value_symbols;
  for (LtsIndexModule *module = index->modules; module < index->modules + index->n_modules;
       module++) {
    add_values(index, module, symbols);
    module->symbols = symbols;
    symbols += module->summary.n_values;
    note_prevailing(index, module);
  }
}

/* Symbols are numbered in link order, which takes one thread. Meanwhile the others copy. */
static void fill_on_thread(guint item, guint thread, gpointer index) {
  if (item == 0)
    gather_symbols(index);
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

static void mark_assembly_names(LtsIndex *index, const LtsIndexModule *module) {
  gsize size;
  const guint8 *binding = g_bytes_get_data(module->module->binding, &size);
  for (gsize at = module->summary.n_values; at + sizeof(LtsAssemblyName) <= size;
       at += sizeof(LtsAssemblyName)) {
    const LtsAssemblyName *name = (const LtsAssemblyName *)(binding + at);
    LtsSymbolId id = lts_index_find_symbol(index, name->guid);
    if (id == LTS_NONE)
      continue;
    index->symbols[id].flags |= LTS_SYMBOL_IN_ASSEMBLY;
    /* Where the chosen copy is assembly, LLVM loses track of the resolution. */
    if (name->flags & LTS_BOUND_PREVAILING)
      index->symbols[id].flags &= (guint16)~LTS_SYMBOL_RESOLVED;
  }
}

static void mark_libcalls(LtsIndex *index) {
  for (gsize i = 0; i < G_N_ELEMENTS(libcalls); i++) {
    LtsSymbolId id = lts_index_find_symbol(index, lts_guid_compute(libcalls[i], NULL));
    if (id != LTS_NONE)
      index->symbols[id].flags |= LTS_SYMBOL_LIBCALL;
  }
}

/* LLVM names a promoted static after its module's hash, so that any edit renames it in every
 * importer. The source file's name, and which of its namesakes this is, serve as well. */
static void assign_identities(LtsIndex *index, const char *output) {
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  g_autofree char *program = g_path_get_basename(output);
  for (LtsModuleId id = 0; id < index->n_modules; id++) {
    const char *source_file = index->modules[id].summary.source_file;
    guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(seen, source_file));
    g_hash_table_insert(seen, (gpointer)source_file, GUINT_TO_POINTER(earlier + 1));
    LtsHasher *hasher = lts_hasher_new("module identity");
    lts_hasher_add_text(hasher, program);
    lts_hasher_add_text(hasher, source_file);
    lts_hasher_add_number(hasher, earlier);
    guint64 stable = lts_hasher_finish(hasher).low;
    index->modules[id].identity =
        lts_index_needs_lld(index) ? index->modules[id].summary.hash : stable;
  }
}

static void assign_lld_identities(LtsIndex *index) {
  g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
  for (LtsIndexModule *module = index->modules; module < index->modules + index->n_modules;
       module++) {
    LtsIndexModule *twin = g_hash_table_lookup(owners, GSIZE_TO_POINTER(module->summary.hash));
    module->lld_identity = twin ? module->identity : module->summary.hash;
    if (twin)
      twin->lld_identity = twin->identity;
    else
      g_hash_table_insert(owners, GSIZE_TO_POINTER(module->summary.hash), module);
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
  index->n_defs = (guint32)n_defs;
  index->n_edges = (guint32)n_edges;
  make_table(index, n_defs + 8);
  /* Room for the worst case; the pages that stay untouched cost nothing. */
  index->symbols = lts_flat_new0(LtsSymbol, n_values);
  index->value_symbols = lts_flat_new0(LtsSymbolId, n_values);
  index->defs = lts_flat_new0(LtsDef, n_defs);
  index->edges = lts_flat_new0(LtsEdge, n_edges);
  return TRUE;
}

LtsIndex *lts_index_new(GPtrArray *modules, const char *output, guint n_threads, GError **error) {
  g_autoptr(LtsIndex) index = g_atomic_rc_box_new0(LtsIndex);
  index->sources = g_ptr_array_ref(modules);
  index->n_modules = modules->len;
  index->modules = g_new0(LtsIndexModule, modules->len);
  if (!allocate(index, error))
    return NULL;

  lts_parallel_for(index->n_modules + 1, n_threads, fill_on_thread, index);
  lts_parallel_for(index->n_modules, n_threads, renumber, index);
  chain_copies(index);
  for (LtsModuleId id = 0; id < index->n_modules; id++)
    mark_assembly_names(index, &index->modules[id]);
  mark_libcalls(index);
  lts_index_redirect_to_namesakes(index);
  assign_identities(index, output);
  assign_lld_identities(index);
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
  g_ptr_array_unref(index->sources);
}

void lts_index_unref(LtsIndex *index) {
  g_atomic_rc_box_release_full(index, clear_index);
}

LtsDefId lts_index_find_copy(const LtsIndex *index, LtsSymbolId symbol, LtsModuleId module) {
  LtsDefId copy = index->symbols[symbol].first_copy;
  while (copy != LTS_NONE && index->defs[copy].module != module)
    copy = index->defs[copy].next_copy;
  return copy;
}

LtsModuleId lts_index_find_module(const LtsIndex *index, const char *name) {
  for (LtsModuleId id = 0; id < index->n_modules; id++)
    if (g_str_equal(index->modules[id].module->name, name))
      return id;
  return LTS_NONE;
}
