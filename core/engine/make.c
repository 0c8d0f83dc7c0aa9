/* From the list of what has to be compiled to the program. */
#include "core/engine/state.h"

#include "core/backend/link/deliver.h"
#include "core/backend/remote/hosts.h"
#include "core/base/i18n.h"
#include "core/base/paths.h"

#include <glib/gstdio.h>
#include <string.h>

static void warn(const LtsEngine *engine, const char *prefix, const char *messages) {
  g_autofree char *text = g_strstrip(g_strdup(messages));
  g_autofree char *warning = prefix ? g_strdup_printf("%s: %s", prefix, text) : g_strdup(text);
  if (*text && engine->build->warn)
    engine->build->warn(warning, engine->build->data);
}

static gboolean wants_reports(const LtsEngine *engine) {
  return engine->build->printed && engine->line->has_reports;
}

gboolean lts_engine_start_final_link(LtsEngine *engine, GError **error) {
  if (engine->final_link)
    return TRUE;
  g_autoptr(LtsSettings) settings = lts_settings_copy(engine->build->settings);
  /* Where lld's plans go unused, level 0 spares it the work of choosing imports. */
  if (!lts_index_needs_lld(engine->index))
    lts_settings_set(settings, LTS_KNOB_LTO_O, 0);
  LtsKeep keep = wants_reports(engine) ? LTS_KEEP_REPORTS : LTS_KEEP_ESSENTIALS;
  engine->final_link =
      lts_final_link_start(lts_consent_get(engine->build->recipe->owner), engine->build->recipe,
                           engine->snapshot->inputs, settings, keep, engine->cache, error);
  return engine->final_link != NULL;
}

static void report_task(const LtsTask *task, gpointer data) {
  LtsEngine *engine = data;
  for (LtsStep step = 0; step < LTS_N_STEPS; step++)
    lts_usage_include(&engine->elsewhere, &task->result->steps[step]);
  engine->work_done += task->unit->work;
  engine->progress.n_done++;
  engine->progress.fraction = (double)engine->work_done / (double)engine->work_in_all;
  engine->progress.module = engine->index->modules[lts_unit_get_leader(task->unit)].module->name;
  if (engine->build->progress)
    engine->build->progress(&engine->progress, engine->build->data);
}

/* A module without a backend of its own has an empty object, which lld passes over. */
static gboolean fill_in_followers(LtsEngine *engine, GError **error) {
  LtsBackendResult empty = {0};
  g_autoptr(GBytes) object = g_bytes_new("", 0);
  g_autoptr(LtsOutcome) nothing = lts_outcome_new();
  g_autoptr(GBytes) outcome = lts_outcome_pack(nothing);
  if (engine->units->len < engine->index->n_modules &&
      (!lts_cache_save_file(engine->cache, object, &empty.object, error) ||
       !lts_cache_save_file(engine->cache, outcome, &empty.outcome, error)))
    return FALSE;
  for (guint i = 0; i < engine->units->len; i++) {
    const LtsUnit *unit = engine->units->pdata[i];
    LtsModuleId leader = lts_unit_get_leader(unit);
    engine->backends[leader].leader = leader;
    for (guint member = 1; member < unit->plans->len; member++)
      engine->backends[lts_unit_get_plan(unit, member)->module] =
          (LtsBackendResult){leader, engine->backends[leader].reused,
                             .reason = g_strdup(engine->backends[leader].reason),
                             .object = empty.object, .outcome = empty.outcome};
  }
  for (LtsModuleId module = 0; module < engine->index->n_modules; module++)
    if (!engine->backends[module].reason)
      engine->backends[module] = (LtsBackendResult){
          module, .reason = g_strdup(_("full LTO: lld compiles it in the final link")),
          .object = empty.object, .outcome = empty.outcome};
  return TRUE;
}

static GPtrArray *find_hosts(const LtsEngine *engine, GError **error) {
  g_autoptr(GPtrArray) hosts = lts_hosts_parse(engine->build->hosts, error);
  for (guint i = 0; hosts && i < hosts->len; i++) {
    LtsHost *host = hosts->pdata[i];
    host->slots = host->slots ? host->slots : engine->build->jobs;
  }
  g_autoptr(GString) warnings = g_string_new(NULL);
  if (!hosts || !lts_hosts_check(hosts, warnings, engine->cancellable, error))
    return NULL;
  warn(engine, NULL, warnings->str);
  return g_steal_pointer(&hosts);
}

/* lld would have had the backends in its own process, and treated their warnings as its own. */
static gboolean repeat_warnings(const LtsEngine *engine, GError **error) {
  guint n_warnings = 0;
  for (guint i = 0; i < engine->tasks->len && engine->line->warnings != LTS_WARNINGS_HIDDEN; i++) {
    const LtsTask *task = &g_array_index(engine->tasks, LtsTask, i);
    g_autofree char *name = *task->messages ? lts_unit_dup_name(task->unit) : NULL;
    warn(engine, name, task->messages);
    n_warnings += task->n_warnings;
  }
  return n_warnings == 0 || engine->line->warnings != LTS_WARNINGS_FATAL ||
         lts_fail(error, LTS_ERROR_TOOL,
                  lts_plural("the link has --fatal-warnings, and LLVM gave %u warning",
                             "the link has --fatal-warnings, and LLVM gave %u warnings",
                             n_warnings),
                  n_warnings);
}

gboolean lts_engine_run_backends(LtsEngine *engine, GError **error) {
  const LtsBuild *build = engine->build;
  if (engine->progress.n_total > 0 && !lts_engine_start_final_link(engine, error))
    return FALSE;
  g_autoptr(GPtrArray) hosts = NULL;
  if (engine->progress.n_total > 0 && build->hosts && !(hosts = find_hosts(engine, error)))
    return FALSE;
  if (build->progress)
    build->progress(&engine->progress, build->data);
  LtsModuleId first =
      build->first_module ? lts_index_find_module(engine->index, build->first_module) : LTS_NONE;
  LtsBackendTools tools = {engine->cache, engine->workers, engine->files, engine->cancellable};
  LtsCompilation compilation = {&tools, build->fresh, first, report_task, engine, hosts};
  if (!lts_compile_tasks(&compilation, engine->tasks, error))
    return FALSE;
  lts_backend_files_add_to_inputs(engine->files);
  return repeat_warnings(engine, error) && fill_in_followers(engine, error);
}

static LtsHash make_program_key(const LtsEngine *engine, const GArray *objects) {
  const LtsSettings *settings = engine->build->settings;
  LtsHasher *hasher = lts_hasher_new("program");
  lts_hasher_add_hash(hasher, engine->snapshot->key);
  lts_hasher_add_data(hasher, objects->data, objects->len * sizeof(LtsHash));
  lts_hasher_add_number(hasher, (guint64)lts_settings_get(settings, LTS_KNOB_GC_SECTIONS));
  lts_hasher_add_number(hasher, (guint64)lts_settings_get(settings, LTS_KNOB_ICF));
  /* lld compiles the full-LTO part itself, under every knob. */
  g_autofree char *knobs =
      lts_index_needs_lld(engine->index) ? lts_settings_format(settings) : NULL;
  lts_hasher_add_text(hasher, knobs);
  return lts_hasher_finish(hasher);
}

static gboolean find_program(LtsEngine *engine, LtsHash key) {
  g_autoptr(GBytes) note = lts_cache_load_note(engine->cache, key);
  if (!note || g_bytes_get_size(note) != sizeof engine->program)
    return FALSE;
  memcpy(&engine->program, g_bytes_get_data(note, NULL), sizeof engine->program);
  return lts_cache_has_file(engine->cache, engine->program.content);
}

static gboolean finish_final_link(LtsEngine *engine, const GArray *objects, LtsHash key,
                                  GError **error) {
  if (!lts_engine_start_final_link(engine, error) ||
      !lts_final_link_finish(engine->final_link, objects, &engine->program, engine->cancellable,
                             error))
    return FALSE;
  engine->elsewhere = *lts_final_link_get_usage(engine->final_link);
  g_autofree char *messages = lts_final_link_dup_messages(engine->final_link);
  warn(engine, NULL, messages);
  if (wants_reports(engine) &&
      !lts_final_link_deliver_reports(engine->final_link, engine->build->printed, error))
    return FALSE;
  g_autoptr(GBytes) note = g_bytes_new(&engine->program, sizeof engine->program);
  return engine->program.has_late_inputs || lts_cache_save_note(engine->cache, key, note, error);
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
        !lts_deliver_into(engine->cache, dwarf, folder, name, error))
      return FALSE;
  }
  const char *outdated = engine->build->printed ? NULL : "^\\d+\\.dwo$";
  return !folder || lts_output_folder_commit(folder, outdated, inputs, error);
}

/* In lld's place we do as lld does, which replaces a symbolic link, and an input if it is told to.
 */
static gboolean deliver_program(LtsEngine *engine, const char *output, GError **error) {
  const LtsBuild *build = engine->build;
  g_auto(GStrv) inputs =
      build->printed ? NULL : lts_link_dup_input_paths(build->recipe, engine->snapshot->inputs);
  if (build->printed && g_file_test(output, G_FILE_TEST_IS_SYMLINK) &&
      g_file_test(output, G_FILE_TEST_IS_REGULAR) && !g_str_has_prefix(output, "/dev/"))
    g_unlink(output);
  int mode = engine->line->output_kind == LTS_OUTPUT_RELOCATABLE ? 0666 : 0777;
  return lts_deliver_file(engine->cache, engine->program.content, output, mode, inputs, error) &&
         (!g_file_test(output, G_FILE_TEST_IS_REGULAR) || g_str_has_prefix(output, "/dev/") ||
          deliver_dwarf(engine, output, inputs, error));
}

gboolean lts_engine_link_program(LtsEngine *engine, GError **error) {
  g_autoptr(GArray) objects = g_array_new(FALSE, FALSE, sizeof(LtsHash));
  for (LtsModuleId module = 0; module < engine->index->n_modules; module++)
    if (lts_index_has_backend(engine->index, module))
      g_array_append_val(objects, engine->backends[module].object);
  LtsHash key = make_program_key(engine, objects);
  if ((engine->build->fresh || wants_reports(engine) || !find_program(engine, key)) &&
      !finish_final_link(engine, objects, key, error))
    return FALSE;
  return !engine->build->output || deliver_program(engine, engine->build->output, error);
}
