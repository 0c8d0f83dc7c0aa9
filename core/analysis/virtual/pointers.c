#include "core/analysis/virtual/pointers.h"

#include "core/backend/workers/classes.h"
#include "core/backend/workers/inspection.h"

#include <string.h>

static GArray *new_symbols(void) {
  return g_array_new(FALSE, FALSE, sizeof(LtsSymbolId));
}

/* For each function whose address is taken, one more than the module that knows its type best.
 * LLVM's own lists and a function's personality are no pointers of the program's. */
static LtsModuleId *find_witnesses(const LtsThinLink *link, guint8 *wanted) {
  const LtsIndex *index = link->index;
  LtsModuleId *witnesses = g_new0(LtsModuleId, index->n_symbols + 1);
  for (LtsDefId id = 0; id < index->n_defs; id++) {
    const LtsDef *def = &index->defs[id];
    if (!(link->defs[id].flags & LTS_DEF_LIVE) || def->linkage == LTS_LINKAGE_APPENDING ||
        lts_name_is_vtable(index->symbols[def->symbol].name))
      continue;
    for (guint32 i = 0; i < def->n_refs; i++) {
      LtsSymbolId target = lts_index_get_refs(index, def)[i].target;
      const LtsSymbol *symbol = &index->symbols[target];
      if (witnesses[target] || symbol->kind == LTS_KIND_VARIABLE ||
          strstr(symbol->name, "_personality"))
        continue;
      LtsModuleId home = lts_symbol_get_module(index, target);
      witnesses[target] = (home == LTS_NONE ? def->module : home) + 1;
      wanted[witnesses[target] - 1] = TRUE;
    }
  }
  return witnesses;
}

GHashTable *lts_pointer_targets_read(const LtsThinLink *link, GCancellable *cancellable,
                                     GError **error) {
  const LtsIndex *index = link->index;
  g_autofree guint8 *wanted = g_new0(guint8, index->n_modules);
  g_autofree LtsModuleId *witnesses = find_witnesses(link, wanted);
  g_autoptr(GPtrArray) modules =
      lts_modules_inspect(&lts_request_classes, index, wanted, cancellable, error);
  if (!modules)
    return NULL;
  GHashTable *targets =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    const LtsClassFacts *facts = modules->pdata[module];
    for (guint i = 0; facts && i < facts->functions->len; i++) {
      const LtsPrototype *function = &g_array_index(facts->functions, LtsPrototype, i);
      LtsSymbolId symbol = lts_index_find_named(index, module, function->name);
      if (symbol == LTS_NONE || witnesses[symbol] != module + 1)
        continue;
      if (!g_hash_table_contains(targets, function->signature))
        g_hash_table_insert(targets, g_strdup(function->signature), new_symbols());
      g_array_append_val(g_hash_table_lookup(targets, function->signature), symbol);
    }
  }
  return targets;
}

GArray *lts_pointer_targets_list(GHashTable *targets, const LtsIndex *index, const char *signature,
                                 LtsSymbolId source) {
  const GArray *fitting = g_hash_table_lookup(targets, signature);
  LtsDefId table = source != LTS_NONE && lts_symbol_is_bitcode(index, source)
                       ? lts_symbol_get_home(index, source)
                       : LTS_NONE;
  const LtsDef *constant = table != LTS_NONE && (index->defs[table].flags & LTS_DEF_CONSTANT)
                               ? &index->defs[table]
                               : NULL;
  g_autoptr(GHashTable) held = g_hash_table_new(NULL, NULL);
  for (guint32 i = 0; constant && i < constant->n_refs; i++)
    g_hash_table_add(held, GUINT_TO_POINTER(lts_index_get_refs(index, constant)[i].target));
  GArray *found = new_symbols();
  for (guint i = 0; fitting && i < fitting->len; i++) {
    LtsSymbolId symbol = g_array_index(fitting, LtsSymbolId, i);
    if (!constant || g_hash_table_contains(held, GUINT_TO_POINTER(symbol)))
      g_array_append_val(found, symbol);
  }
  return found;
}
