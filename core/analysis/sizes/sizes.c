#include "core/analysis/sizes/sizes.h"

#include "core/base/order.h"
#include "core/store/outcomes.h"

static void clear_size(gpointer data) {
  LtsCodeSize *size = data;
  g_free(size->name);
  g_clear_pointer(&size->parts, g_array_unref);
}

static GArray *new_sizes(void) {
  GArray *sizes = g_array_new(FALSE, FALSE, sizeof(LtsCodeSize));
  g_array_set_clear_func(sizes, clear_size);
  return sizes;
}

/* One for each module, in the index's order. */
static GArray *load_modules(LtsStore *store, const LtsScene *scene, GError **error) {
  g_autoptr(GArray) emitted = lts_store_load_sizes(store, scene->run, LTS_NONE, error);
  if (!emitted)
    return NULL;
  GArray *modules = new_sizes();
  for (LtsModuleId i = 0; i < scene->index->n_modules; i++) {
    char *name = lts_module_name_shorten(lts_scene_get_module_name(scene, i));
    g_array_append_val(modules, ((LtsCodeSize){name, 0, 0, LTS_NONE, i, new_sizes()}));
  }
  for (guint i = 0; i < emitted->len; i++) {
    const LtsSize *size = &g_array_index(emitted, LtsSize, i);
    if (size->bytes == 0 || scene->index->symbols[size->symbol].kind != LTS_KIND_FUNCTION)
      continue;
    LtsModuleId home = lts_scene_get_module(scene, size->symbol);
    gboolean is_merged = home != LTS_NONE && scene->run->backends[home].leader == size->module;
    LtsCodeSize function = {g_strdup(lts_names_get_short(scene->names, size->symbol)), size->bytes,
                            size->bytes, size->symbol, is_merged ? home : size->module};
    LtsCodeSize *module = &g_array_index(modules, LtsCodeSize, function.module);
    module->before = module->bytes += function.bytes;
    g_array_append_val(module->parts, function);
  }
  return modules;
}

static gpointer make_key(const LtsScene *scene, const LtsCodeSize *function) {
  return GSIZE_TO_POINTER(scene->index->symbols[function->symbol].guid);
}

/* `old` is NULL if the baseline lacks the module. */
static void set_before(LtsCodeSize *module, const LtsScene *scene, const LtsCodeSize *old,
                       const LtsScene *baseline) {
  g_autoptr(GHashTable) bytes = g_hash_table_new(NULL, NULL);
  for (guint i = 0; old && i < old->parts->len; i++) {
    const LtsCodeSize *function = &g_array_index(old->parts, LtsCodeSize, i);
    g_hash_table_insert(bytes, make_key(baseline, function), GSIZE_TO_POINTER(function->bytes));
  }
  module->before = old ? old->bytes : 0;
  for (guint i = 0; i < module->parts->len; i++) {
    LtsCodeSize *function = &g_array_index(module->parts, LtsCodeSize, i);
    function->before = GPOINTER_TO_SIZE(g_hash_table_lookup(bytes, make_key(scene, function)));
  }
}

static int by_bytes(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(((const LtsCodeSize *)b)->bytes, ((const LtsCodeSize *)a)->bytes);
}

GArray *lts_sizes_load(LtsStore *store, const LtsScene *scene, const LtsScene *baseline,
                       GError **error) {
  g_autoptr(GArray) modules = load_modules(store, scene, error);
  g_autoptr(GArray) before = modules && baseline ? load_modules(store, baseline, error) : NULL;
  if (!modules || (baseline && !before))
    return NULL;
  g_autoptr(GHashTable) olds = g_hash_table_new(g_str_hash, g_str_equal);
  for (LtsModuleId i = 0; before && i < before->len; i++)
    g_hash_table_insert(olds, (gpointer)lts_scene_get_module_name(baseline, i),
                        &g_array_index(before, LtsCodeSize, i));
  guint n_with_code = 0;
  for (LtsModuleId i = 0; i < modules->len; i++) {
    LtsCodeSize *module = &g_array_index(modules, LtsCodeSize, i);
    if (before)
      set_before(module, scene, g_hash_table_lookup(olds, lts_scene_get_module_name(scene, i)),
                 baseline);
    g_array_sort(module->parts, by_bytes);
    n_with_code += module->bytes > 0;
  }
  g_array_sort(modules, by_bytes);
  g_array_set_size(modules, n_with_code);
  return g_steal_pointer(&modules);
}
