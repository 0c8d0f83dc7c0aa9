#include "core/analysis/names/names.h"

#include "core/base/i18n.h"
#include "core/store/store.h"

LtsNames *lts_names_load(LtsStore *store, LtsIndex *index, GError **error) {
  g_autoptr(GStringChunk) text = g_string_chunk_new(1 << 16);
  GHashTable *demangled = lts_store_load_demangled(store, text, error);
  return demangled ? lts_names_new(index, demangled, g_steal_pointer(&text)) : NULL;
}

char *lts_run_dup_backend_name(const LtsRun *run, LtsModuleId module) {
  const char *name = run->link->index->modules[run->backends[module].leader].module->name;
  if (run->info->settings->mode == LTS_MODE_FULL)
    return g_strdup(_("the merged module"));
  if (run->info->settings->mode == LTS_MODE_PARTITIONED)
    return g_strdup_printf(_("the partition of %s"), name);
  return g_strdup(name);
}
