#include "core/export/export.h"

#include "core/backend/link/final-link.h"

GStrv lts_export_dup_input_paths(LtsStore *store, const LtsRun *run) {
  g_autoptr(LtsRecipe) recipe = lts_store_load_recipe(store, NULL);
  g_auto(GStrv) own = lts_link_dup_input_paths(run->recipe, run->inputs);
  g_auto(GStrv) current = lts_link_dup_input_paths(recipe ? recipe : run->recipe, NULL);
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
  g_strv_builder_addv(paths, (const char **)own);
  g_strv_builder_addv(paths, (const char **)current);
  return g_strv_builder_end(paths);
}
