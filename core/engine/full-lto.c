/* The decisions of the modules that have no backend. They come from the final link, so the cache
 * can spare that link only while it has them too. */
#include "core/backend/link/full-lto.h"
#include "core/backend/link/lld-share.h"
#include "core/engine/state.h"

LtsHash lts_engine_key_lld_share(const LtsEngine *engine, const char *purpose) {
  g_autoptr(LtsSettings) settings =
      lts_settings_dup_for_lld(engine->build->settings, engine->index);
  g_autofree char *knobs = lts_settings_format(settings);
  LtsHasher *hasher = lts_hasher_new(purpose);
  lts_hasher_add_hash(hasher, lts_toolchain_get_key());
  lts_hasher_add_hash(hasher, engine->snapshot->key);
  lts_hasher_add_text(hasher, knobs);
  return lts_hasher_finish(hasher);
}

static LtsHash make_key(const LtsEngine *engine) {
  return lts_engine_key_lld_share(engine, "outcomes of full LTO");
}

static gboolean has_full_modules(const LtsEngine *engine) {
  return engine->units->len < engine->index->n_modules &&
         engine->build->settings->mode == LTS_MODE_THIN;
}

static gboolean take_outcomes(LtsEngine *engine, GBytes *note) {
  const LtsIndex *index = engine->index;
  if (!note || g_bytes_get_size(note) != index->n_modules * sizeof(LtsHash))
    return FALSE;
  const LtsHash *outcomes = g_bytes_get_data(note, NULL);
  for (LtsModuleId module = 0; module < index->n_modules; module++)
    if (!lts_index_has_backend(index, module) &&
        !lts_cache_has_file(engine->tools.cache, outcomes[module]))
      return FALSE;
  for (LtsModuleId module = 0; module < index->n_modules; module++)
    if (!lts_index_has_backend(index, module))
      engine->backends[module].outcome = outcomes[module];
  return TRUE;
}

gboolean lts_engine_recall_full_lto(LtsEngine *engine) {
  g_autoptr(GBytes) note =
      has_full_modules(engine) ? lts_cache_load_note(engine->tools.cache, make_key(engine)) : NULL;
  return !has_full_modules(engine) || take_outcomes(engine, note);
}

gboolean lts_engine_record_full_lto(LtsEngine *engine, GError **error) {
  if (!has_full_modules(engine))
    return TRUE;
  g_autoptr(GBytes) note = lts_full_lto_save_outcomes(engine->final_link, engine->index,
                                                      engine->tools.cancellable, error);
  if (!note)
    return FALSE;
  take_outcomes(engine, note);
  return lts_cache_save_note(engine->tools.cache, make_key(engine), note, error);
}
