/* From the objects to the program. */
#include "core/backend/link/lld-share.h"
#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/engine/dropped.h"
#include "core/engine/state.h"

#include <glib/gstdio.h>

/* What the cache notes of a link. */
typedef struct {
  LtsProgram program;
  const char *messages;
} Note;

static const LtsSchema note_schema =
    LTS_SCHEMA(Note, LTS_MEMBER(Note, program.content), LTS_MEMBER(Note, program.sizes),
               LTS_MEMBER(Note, program.rows), LTS_MEMBER(Note, program.bss_padding),
               LTS_MEMBER(Note, messages));

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Note, lts_decoded_free)

static gboolean wants_reports(const LtsEngine *engine) {
  return engine->build->printed && engine->line->has_reports;
}

static GArray *list_objects(const LtsEngine *engine) {
  GArray *objects = g_array_new(FALSE, FALSE, sizeof(LtsHash));
  for (LtsModuleId module = 0; module < engine->index->n_modules; module++)
    if (lts_index_has_backend(engine->index, module))
      g_array_append_val(objects, engine->backends[module].object);
  return objects;
}

static LtsHash make_program_key(const LtsEngine *engine) {
  g_autoptr(GArray) objects = list_objects(engine);
  const LtsSettings *settings = engine->build->settings;
  LtsHasher *hasher = lts_hasher_new("program");
  lts_hasher_add_hash(hasher, engine->snapshot->key);
  lts_hasher_add_hash(hasher, lts_toolchain_get_key());
  lts_hasher_add_data(hasher, objects->data, objects->len * sizeof(LtsHash));
  g_autoptr(LtsSettings) of_lld = lts_settings_dup_for_lld(settings, engine->index);
  g_autofree char *knobs = lts_settings_format(of_lld);
  lts_hasher_add_text(hasher, knobs);
  return lts_hasher_finish(hasher);
}

/* Takes the program from the cache, if these objects have been linked before. */
static gboolean take_cached_program(LtsEngine *engine) {
  if (engine->build->fresh)
    return FALSE;
  g_autoptr(GBytes) bytes = lts_cache_load_note(engine->tools.cache, make_program_key(engine));
  g_autoptr(Note) note = lts_decode(&note_schema, bytes);
  if (!note || !lts_cache_has_file(engine->tools.cache, note->program.content) ||
      !lts_cache_has_file(engine->tools.cache, note->program.rows) ||
      !lts_engine_recall_full_lto(engine))
    return FALSE;
  engine->program = note->program;
  engine->linker_messages = g_strdup(note->messages);
  return TRUE;
}

gboolean lts_engine_find_program(LtsEngine *engine, GError **error) {
  engine->has_program =
      engine->progress.n_total == 0 && !wants_reports(engine) && take_cached_program(engine);
  return TRUE;
}

static gboolean start_linker(LtsEngine *engine, LtsKeep keep, GError **error) {
  g_autoptr(LtsSettings) settings =
      lts_settings_dup_for_lld(engine->build->settings, engine->index);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  lts_lld_share_add_words(builder, engine->index, keep);
  if (keep == LTS_KEEP_ESSENTIALS)
    g_strv_builder_addv(builder, (const char **)lts_mapping_words);
  g_auto(GStrv) words = g_strv_builder_end(builder);
  g_clear_pointer(&engine->final_link, lts_final_link_free);
  engine->final_link =
      lts_final_link_start(lts_consent_get(engine->build->recipe->owner), engine->build->recipe,
                           engine->snapshot->inputs, settings, keep, (const char *const *)words,
                           engine->tools.cache, error);
  return engine->final_link != NULL;
}

gboolean lts_engine_start_linker(LtsEngine *engine, GError **error) {
  return start_linker(engine, wants_reports(engine) ? LTS_KEEP_REPORTS : LTS_KEEP_ESSENTIALS,
                      error);
}

static gboolean finish_link(LtsEngine *engine, gboolean is_mapped, GError **error) {
  g_autoptr(GArray) objects = list_objects(engine);
  LtsLinkContents contents = {engine->snapshot, engine->plans, engine->tools.cache};
  if (!lts_final_link_finish(engine->final_link, objects, is_mapped ? &contents : NULL,
                             &engine->program, engine->tools.cancellable, error))
    return FALSE;
  lts_usage_include(&engine->elsewhere, &engine->final_link->stage->result.usage);
  return TRUE;
}

static char *dup_warnings(const LtsEngine *engine) {
  GString *text = g_string_new(engine->final_link->stage->result.errors->str);
  LtsRunInfo info = {.status = LTS_RUN_DONE, .program = engine->program.content};
  g_autoptr(LtsDroppedList) list = lts_dropped_find(engine->link, engine->snapshot->inputs, &info,
                                                    TRUE, engine->tools.cancellable);
  for (guint i = 0; i < list->items->len; i++) {
    g_autofree char *advice =
        lts_dropped_dup_advice(list, &g_array_index(list->items, LtsDropped, i), engine->index);
    g_string_append_printf(text, "%s\n", advice);
  }
  return g_string_free(text, FALSE);
}

static gboolean link_and_measure(LtsEngine *engine, GError **error) {
  if (!finish_link(engine, TRUE, error) || !lts_engine_record_full_lto(engine, error))
    return FALSE;
  engine->linker_messages = dup_warnings(engine);
  g_autoptr(GBytes) note =
      lts_encode(&note_schema, &(Note){engine->program, engine->linker_messages});
  return engine->program.has_late_inputs ||
         lts_cache_save_note(engine->tools.cache, make_program_key(engine), note, error);
}

/* lld writes one map a link. So after the user's side outputs, it links again for ours, unless the
 * cache has that link. The messages are those of the first, which may have been verbose. */
gboolean lts_engine_link_program(LtsEngine *engine, GError **error) {
  if (!wants_reports(engine))
    return take_cached_program(engine) || link_and_measure(engine, error);
  if (!finish_link(engine, FALSE, error) ||
      !lts_final_link_deliver_reports(engine->final_link, engine->build->printed, error))
    return FALSE;
  g_autofree char *messages = dup_warnings(engine);
  if (!take_cached_program(engine) &&
      !(start_linker(engine, LTS_KEEP_ESSENTIALS, error) && link_and_measure(engine, error)))
    return FALSE;
  g_free(engine->linker_messages);
  engine->linker_messages = g_steal_pointer(&messages);
  return TRUE;
}

/* The .dwo files of -gsplit-dwarf go where the link wants them if we stand in for it, and otherwise
 * beside the program, in the folder that clang would name. */
static char *dup_dwo_folder(const LtsEngine *engine, const char *output) {
  const char *recorded = engine->line->backend.dwo_directory;
  return engine->build->printed && recorded
             ? lts_path_resolve(engine->build->recipe->directory, recorded)
             : g_strconcat(output, "-dwo", NULL);
}

/* A link's own folder can be shared with other programs, so lld clears nothing out of it. */
static gboolean deliver_dwarf(LtsEngine *engine, const char *output, GStrv inputs, GError **error) {
  g_autofree char *path = dup_dwo_folder(engine, output);
  g_autoptr(LtsOutputFolder) folder = NULL;
  for (guint i = 0; i < engine->units->len; i++) {
    const LtsUnit *unit = engine->units->pdata[i];
    LtsHash dwarf = engine->backends[lts_unit_get_leader(unit)].dwarf;
    if (lts_hash_equal(dwarf, (LtsHash){0}))
      continue;
    g_autofree char *name = g_path_get_basename(unit->dwarf_name);
    if (!(folder || (folder = lts_output_folder_open(path, error))) ||
        !lts_deliver_into(engine->tools.cache, dwarf, folder, name, error))
      return FALSE;
  }
  const char *outdated = engine->build->printed ? NULL : "^\\d+\\.dwo$";
  return !folder || lts_output_folder_commit(folder, outdated, inputs, error);
}

/* In lld's place we do as lld does, which replaces a symbolic link, and an input if it is told to.
 */
gboolean lts_engine_deliver(LtsEngine *engine, GError **error) {
  const LtsBuild *build = engine->build;
  const char *output = build->output;
  lts_engine_warn(engine, NULL, engine->linker_messages);
  if (!output)
    return TRUE;
  g_auto(GStrv) inputs =
      build->printed ? NULL : lts_link_dup_input_paths(build->recipe, engine->snapshot->inputs);
  if (build->printed && g_file_test(output, G_FILE_TEST_IS_SYMLINK) &&
      g_file_test(output, G_FILE_TEST_IS_REGULAR) && !g_str_has_prefix(output, "/dev/"))
    g_unlink(output);
  int mode = engine->line->output_kind == LTS_OUTPUT_RELOCATABLE ? 0666 : 0777;
  return lts_deliver_file(engine->tools.cache, engine->program.content, output, mode, inputs,
                          error) &&
         (!g_file_test(output, G_FILE_TEST_IS_REGULAR) || g_str_has_prefix(output, "/dev/") ||
          deliver_dwarf(engine, output, inputs, error));
}
