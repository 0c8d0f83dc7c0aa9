/* LLVM names a promoted static after its module's hash, so that any edit renames it in every
 * importer. The source file's name, and which of its namesakes this is, serve as well. */
#include "core/summary/identities.h"

static void assign_stable_identities(LtsIndex *index, const char *output) {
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

void lts_index_assign_identities(LtsIndex *index, const char *output) {
  assign_stable_identities(index, output);
  assign_lld_identities(index);
}
