/* mismatches WORKSPACE: lists the mismatches of a recorded link from its bitcode, without a build.
 */
#include "core/report/show/mismatches.h"
#include "core/engine/engine.h"

#include <stdio.h>

static gboolean list(const char *workspace, GError **error) {
  g_autoptr(LtsStore) store = lts_store_open(workspace, LTS_STORE_EXISTING, error);
  g_autoptr(LtsRecipe) recipe = store ? lts_engine_load_recipe(store, FALSE, error) : NULL;
  g_autoptr(LtsCache) cache = recipe ? lts_cache_open(error) : NULL;
  g_autoptr(LtsSnapshot) snapshot = cache ? lts_snapshot_take(recipe, cache, NULL, error) : NULL;
  g_autoptr(GPtrArray) modules =
      snapshot ? lts_modules_read(snapshot, cache, NULL, NULL, 1, error) : NULL;
  g_autoptr(LtsIndex) index = modules ? lts_index_new(modules, 1, error) : NULL;
  g_autoptr(LtsMismatches) found =
      index ? lts_mismatches_find(index, snapshot->inputs, TRUE, NULL, error) : NULL;
  g_autoptr(LtsNames) names = found ? lts_names_load(store, index, error) : NULL;
  if (!names)
    return FALSE;
  g_autoptr(LtsDoc) document = lts_doc_section(NULL, NULL, NULL);
  for (guint i = 0; i < found->items->len; i++)
    lts_report_mismatch(document, NULL, &g_array_index(found->items, LtsMismatch, i), names);
  g_autofree char *text = lts_doc_to_text(document, 0);
  (void)printf("%s: %u modules, %u mismatches\n%s", workspace, index->n_modules, found->items->len,
               text);
  return TRUE;
}

int main(int argc, char **argv) {
  g_autoptr(GError) error = NULL;
  if (argc == 2 && list(argv[1], &error))
    return 0;
  (void)fprintf(stderr, "%s\n", error ? error->message : "usage: mismatches WORKSPACE");
  return 1;
}
