#include "core/analysis/names/names.h"

#include "core/store/store.h"

LtsNames *lts_names_load(LtsStore *store, LtsIndex *index, GError **error) {
  g_autoptr(GStringChunk) text = g_string_chunk_new(1 << 16);
  GHashTable *demangled = lts_store_load_demangled(store, text, error);
  return demangled ? lts_names_new(index, demangled, g_steal_pointer(&text)) : NULL;
}
