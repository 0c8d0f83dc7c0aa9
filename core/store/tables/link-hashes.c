#include "core/store/tables/link-hashes.h"

#include <string.h>

typedef struct {
  guint8 liveness;
  guint8 linkage;
  guint8 scope;
} FateKey;

LtsHash lts_hash_fates(const LtsThinLink *link, LtsModuleId module) {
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

LtsHash lts_hash_imports(const LtsThinLink *link, LtsModuleId module) {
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
      const char *source = index->modules[copy->module].module->name;
      keys[i].source_module = lts_hash_data(source, strlen(source)).low;
      keys[i].size = index->defs[copy->base].instructions;
    }
  }
  return lts_hash_data(keys, list->n_entries * sizeof *keys);
}
