#include "core/store/tables/link-hashes.h"

#include <string.h>

typedef struct {
  guint8 liveness;
  guint8 linkage;
  guint8 scope;
} FateKey;

static LtsHash hash_fates(const LtsThinLink *link, LtsModuleId module) {
  const LtsIndexModule *source = &link->index->modules[module];
  g_autofree FateKey *keys = g_new(FateKey, source->summary.n_defs);
  for (guint32 i = 0; i < source->summary.n_defs; i++) {
    LtsDefId def = source->first_def + i;
    keys[i] = (FateKey){link->symbols[link->index->defs[def].symbol].liveness,
                        link->defs[def].linkage, link->defs[def].scope};
  }
  return lts_hash_data(keys, source->summary.n_defs * sizeof *keys);
}

/* All that a row of import_rows says, in terms that are the same in every run. */
typedef struct {
  guint64 symbol;
  guint64 caller;
  guint64 source_module;
  guint32 size;
  guint32 threshold;
  guint64 words;
} ImportKey;

static LtsHash hash_imports(const LtsThinLink *link, LtsModuleId module,
                            const guint64 *module_keys) {
  const LtsIndex *index = link->index;
  const LtsImportList *list = &link->imports[module];
  g_autofree ImportKey *keys = g_new0(ImportKey, list->n_entries);
  for (guint32 i = 0; i < list->n_entries; i++) {
    const LtsImport *import = &list->entries[i];
    keys[i].symbol = index->symbols[import->symbol].guid;
    keys[i].threshold = import->threshold;
    keys[i].words = import->reason | import->hotness << 8 | import->by_reference << 16;
    keys[i].caller = lts_index_get_guid(index, import->caller);
    if (import->copy != LTS_NONE) {
      const LtsDef *copy = &index->defs[import->copy];
      keys[i].source_module = module_keys[copy->module];
      keys[i].size = index->defs[copy->base].instructions;
    }
  }
  return lts_hash_data(keys, list->n_entries * sizeof *keys);
}

LtsLinkHashes *lts_hash_link(const LtsThinLink *link) {
  const LtsIndex *index = link->index;
  g_autofree guint64 *module_keys = g_new(guint64, index->n_modules);
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    const char *name = index->modules[module].module->name;
    module_keys[module] = lts_hash_data(name, strlen(name)).low;
  }
  LtsLinkHashes *hashes = g_new(LtsLinkHashes, index->n_modules);
  for (LtsModuleId module = 0; module < index->n_modules; module++)
    hashes[module] =
        (LtsLinkHashes){hash_fates(link, module), hash_imports(link, module, module_keys)};
  return hashes;
}
