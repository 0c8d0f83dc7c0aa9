#include "core/analysis/graph/scene.h"

#include "core/engine/engine.h"
#include "core/formats/guid.h"

LtsScene *lts_scene_new(LtsStore *store, LtsRun *run, GError **error) {
  g_autoptr(LtsScene) scene = g_atomic_rc_box_new0(LtsScene);
  g_mutex_init(&scene->lock);
  scene->path = g_strdup(lts_store_get_path(store));
  scene->run = lts_run_ref(run);
  scene->index = run->link->index;
  scene->names = lts_names_load(store, scene->index, error);
  scene->counts = scene->names ? lts_store_load_counts(store, run, error) : NULL;
  return scene->counts ? g_steal_pointer(&scene) : NULL;
}

LtsScene *lts_scene_load(LtsStore *store, gint64 id, GError **error) {
  g_autoptr(LtsRun) run = lts_store_load_attempt(store, id, NULL, error);
  return run ? lts_scene_new(store, run, error) : NULL;
}

LtsScene *lts_scene_ref(LtsScene *scene) {
  return g_atomic_rc_box_acquire(scene);
}

static void clear_scene(gpointer data) {
  LtsScene *scene = data;
  g_mutex_clear(&scene->lock);
  g_clear_pointer(&scene->hierarchy, lts_hierarchy_free);
  g_clear_pointer(&scene->counts, lts_call_counts_free);
  g_clear_pointer(&scene->names, lts_names_free);
  g_clear_pointer(&scene->run, lts_run_unref);
  g_free(scene->path);
}

void lts_scene_unref(LtsScene *scene) {
  g_atomic_rc_box_release_full(scene, clear_scene);
}

LtsStore *lts_scene_open_store(const LtsScene *scene, GError **error) {
  return lts_store_open(scene->path, LTS_STORE_EXISTING, error);
}

const LtsHierarchy *lts_scene_get_hierarchy(LtsScene *scene) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&scene->lock);
  if (!scene->has_read_classes && (scene->index->flags & LTS_SUMMARY_TYPE_TESTS))
    scene->hierarchy = lts_hierarchy_read(scene->run->link, NULL, NULL);
  scene->has_read_classes = TRUE;
  return scene->hierarchy;
}

LtsDefId lts_scene_get_body(const LtsScene *scene, LtsSymbolId symbol) {
  const LtsIndex *index = scene->index;
  return lts_symbol_is_bitcode(index, symbol) ? index->defs[lts_symbol_get_home(index, symbol)].base
                                              : LTS_NONE;
}

LtsModuleId lts_scene_get_module(const LtsScene *scene, LtsSymbolId symbol) {
  LtsDefId body = lts_scene_get_body(scene, symbol);
  return body == LTS_NONE ? LTS_NONE : scene->index->defs[body].module;
}

/* rustc makes up a `main` that only hands the crate's own to the runtime. Any other that only
 * calls one function has as little to show. */
static LtsSymbolId find_written_main(const LtsScene *scene, LtsSymbolId main) {
  const LtsDef *def = &scene->index->defs[lts_scene_get_body(scene, main)];
  for (guint32 i = 0; i < def->n_refs; i++) {
    LtsSymbolId target = lts_index_get_refs(scene->index, def)[i].target;
    if (g_str_has_suffix(lts_names_get_full(scene->names, target), "::main") &&
        lts_scene_get_body(scene, target) != LTS_NONE)
      return target;
  }
  LtsSymbolId callee = def->n_calls == 1 ? lts_index_get_calls(scene->index, def)[0].target : main;
  LtsDefId body = lts_scene_get_body(scene, callee);
  return def->instructions <= 2 && body != LTS_NONE && scene->index->defs[body].n_calls > 1 ? callee
                                                                                            : main;
}

LtsSymbolId lts_scene_suggest_symbol(const LtsScene *scene) {
  const LtsIndex *index = scene->index;
  LtsSymbolId main = lts_index_find_symbol(index, lts_guid_compute("main", NULL));
  if (main != LTS_NONE && lts_scene_get_body(scene, main) != LTS_NONE)
    return find_written_main(scene, main);
  const LtsDef *best = NULL;
  for (const LtsDef *def = index->defs; def < index->defs + index->n_defs; def++)
    if (def->kind == LTS_KIND_FUNCTION && (!best || def->n_calls > best->n_calls) &&
        scene->run->link->symbols[def->symbol].liveness != LTS_DEAD)
      best = def;
  return best ? best->symbol : LTS_NONE;
}

const char *lts_scene_get_module_name(const LtsScene *scene, LtsModuleId module) {
  return scene->index->modules[module].module->name;
}

const char *lts_scene_get_module_label(const LtsScene *scene, LtsModuleId module) {
  return scene->index->modules[module].label;
}
