/* Reading a whole run. Its thin link is not read but run again, which is quicker, and then
 * held to the stored rows. */
#include "core/base/i18n.h"
#include "core/store/backends.h"
#include "core/store/recipe.h"
#include "core/store/run.h"
#include "core/store/tables/link-hashes.h"
#include "core/store/tables/shares.h"

static LtsRunInfo *load_finished_info(LtsStore *store, gint64 id) {
  g_autoptr(LtsRunInfo) info = lts_store_load_run_info(store, id, NULL);
  if (!info || info->status == LTS_RUN_DONE)
    return g_steal_pointer(&info);
  if (info->status == LTS_RUN_RUNNING)
    lts_sql_fail(store, LTS_ERROR_NOT_FOUND, _("run %d is still being built"), (int)id);
  else
    lts_sql_fail(store, LTS_ERROR_NOT_FOUND, _("run %d failed, so it has no results: %s"), (int)id,
                 info->message);
  return NULL;
}

static GPtrArray *load_modules(LtsStore *store, const LtsRunInfo *info) {
  GPtrArray *modules = lts_module_array_new();
  g_auto(LtsRows) rows = lts_sql_query(store,
                                       "SELECT module, rank, file, file_offset, size,"
                                       " (SELECT hash FROM shares WHERE id = summary),"
                                       " (SELECT data FROM blobs WHERE share = summary),"
                                       " (SELECT data FROM blobs WHERE share = binding)"
                                       " FROM named_module_rows WHERE run = ? ORDER BY position",
                                       lts_sql_int(info->id));
  while (lts_rows_next(&rows)) {
    LtsModule *module = g_new0(LtsModule, 1);
    module->name = g_strdup(lts_rows_text(&rows));
    module->rank = lts_rows_below(&rows, info->n_modules);
    module->bitcode.file = lts_rows_hash(&rows);
    module->bitcode.offset = (guint64)lts_rows_int(&rows);
    module->bitcode.size = (guint64)lts_rows_int(&rows);
    module->bitcode.content = lts_rows_hash(&rows);
    module->summary = lts_rows_dup_bytes(&rows);
    module->binding = lts_rows_dup_bytes(&rows);
    g_ptr_array_add(modules, module);
  }
  if (modules->len != info->n_modules)
    lts_sql_abort_damaged(store);
  return modules;
}

static void load_inputs(LtsStore *store, LtsRun *run) {
  run->inputs = lts_input_array_new();
  g_auto(LtsRows) rows = lts_sql_query(store,
                                       "SELECT (SELECT text FROM texts WHERE id = path), kind,"
                                       " content, size FROM run_rows JOIN input_rows"
                                       " ON share = inputs WHERE id = ? ORDER BY position",
                                       lts_sql_int(run->info->id));
  while (lts_rows_next(&rows)) {
    LtsInput *input = g_new0(LtsInput, 1);
    input->path = g_strdup(lts_rows_text(&rows));
    input->kind = lts_rows_below(&rows, LTS_INPUT_INCLUDED + 1);
    input->content = lts_rows_hash(&rows);
    input->size = (guint64)lts_rows_int(&rows);
    g_ptr_array_add(run->inputs, input);
  }
}

static void load_backends(LtsStore *store, LtsRun *run, guint n_modules) {
  run->backends = g_new0(LtsBackendResult, n_modules);
  g_auto(LtsRows) rows = lts_sql_query(store,
                                       "SELECT leader, reused, codegen_skipped,"
                                       " " LTS_REASON_COLUMNS ", worker,"
                                       " object, (SELECT hash FROM shares WHERE id = outcome),"
                                       " dwarf FROM module_rows WHERE run = ? ORDER BY position",
                                       lts_sql_int(run->info->id));
  for (guint i = 0; i < n_modules && lts_rows_next(&rows); i++) {
    LtsBackendResult *backend = &run->backends[i];
    backend->leader = lts_rows_below(&rows, n_modules);
    backend->reused = lts_rows_int(&rows) != 0;
    backend->codegen_skipped = lts_rows_int(&rows) != 0;
    backend->reason = lts_rows_dup_reason(&rows);
    backend->worker = (guint)lts_rows_int(&rows);
    backend->object = lts_rows_hash(&rows);
    backend->outcome = lts_rows_hash(&rows);
    backend->dwarf = lts_rows_hash(&rows);
  }
}

static LtsUsage read_timed_usage(LtsRows *rows) {
  gint64 start = lts_rows_int(rows);
  LtsUsage usage = lts_rows_usage(rows);
  usage.start = start;
  return usage;
}

static void load_steps(LtsStore *store, LtsRun *run, guint n_modules) {
  g_auto(LtsRows) rows =
      lts_sql_query(store,
                    "SELECT module, position, start, wall_seconds, cpu_seconds, peak_rss_bytes,"
                    " instructions FROM phase_rows WHERE run = ? AND module BETWEEN 0 AND ? - 1",
                    lts_sql_int(run->info->id), lts_sql_int(n_modules));
  while (lts_rows_next(&rows)) {
    guint module = lts_rows_below(&rows, n_modules);
    guint step = lts_rows_below(&rows, LTS_N_STEPS);
    run->backends[module].steps[step] = read_timed_usage(&rows);
  }
}

static void clear_phase(gpointer phase) {
  g_free((char *)((LtsPhase *)phase)->name);
}

static void load_phases(LtsStore *store, LtsRun *run) {
  run->phases = g_array_new(FALSE, FALSE, sizeof(LtsPhase));
  g_array_set_clear_func(run->phases, clear_phase);
  g_auto(LtsRows) rows = lts_sql_query(store,
                                       "SELECT (SELECT text FROM texts WHERE id = phase), start,"
                                       " wall_seconds, cpu_seconds, peak_rss_bytes, instructions"
                                       " FROM phase_rows WHERE run = ? AND module < 0"
                                       " ORDER BY position",
                                       lts_sql_int(run->info->id));
  while (lts_rows_next(&rows)) {
    LtsPhase phase = {.name = g_strdup(lts_rows_text(&rows))};
    phase.usage = read_timed_usage(&rows);
    g_array_append_val(run->phases, phase);
  }
}

/* Fills in what is stored of the run, and returns its modules. */
static GPtrArray *load_rows(LtsStore *store, gint64 id, LtsRun *run) {
  run->info = load_finished_info(store, id);
  if (!run->info)
    return NULL;
  GPtrArray *modules = load_modules(store, run->info);
  if (modules->len != run->info->n_modules)
    return modules;
  run->recipe =
      lts_share_load_recipe(store, lts_sql_run(store, "SELECT recipe FROM run_rows WHERE id = ?",
                                               lts_sql_int(run->info->id)));
  load_inputs(store, run);
  load_backends(store, run, modules->len);
  load_steps(store, run, modules->len);
  load_phases(store, run);
  return modules;
}

static gboolean is_in_stored_partition(const LtsRun *run, LtsModuleId module) {
  const guint32 *partition_of = run->link->partition_of;
  return !partition_of || partition_of[module] == partition_of[run->backends[module].leader];
}

/* A release that mends the thin link may decide otherwise than the one that made the run. What it
 * would then explain is not what happened. */
static gboolean check_replay(LtsStore *store, const LtsRun *run, GError **error) {
  lts_sql_begin(store, LTS_SQL_READ);
  LtsRows rows = lts_sql_query(store,
                               "SELECT (SELECT hash FROM shares WHERE id = fates),"
                               " (SELECT hash FROM shares WHERE id = imports)"
                               " FROM module_rows WHERE run = ? ORDER BY position",
                               lts_sql_int(run->info->id));
  for (LtsModuleId module = 0; module < run->info->n_modules && lts_rows_next(&rows); module++) {
    LtsHash fates = lts_rows_hash(&rows);
    LtsHash imports = lts_rows_hash(&rows);
    if (!lts_hash_equal(fates, lts_hash_fates(run->link, module)) ||
        !lts_hash_equal(imports, lts_hash_imports(run->link, module)) ||
        !is_in_stored_partition(run, module))
      lts_sql_fail(
          store, LTS_ERROR_UNSUPPORTED,
          _("%s: run %d cannot be replayed, because this release’s thin link decides otherwise "
            "for %s than the one that made it. The workspace’s SQL views still have all of "
            "that run; for anything else, build it again"),
          store->path, (int)run->info->id, run->link->index->modules[module].module->name);
  }
  lts_rows_clear(&rows);
  return lts_sql_end(store, error);
}

LtsRun *lts_store_load_run(LtsStore *store, gint64 id, GError **error) {
  g_autoptr(LtsRun) run = g_atomic_rc_box_new0(LtsRun);
  lts_sql_begin(store, LTS_SQL_READ);
  g_autoptr(GPtrArray) modules = load_rows(store, id, run);
  if (!lts_sql_end(store, error))
    return NULL;
  run->line = lts_link_line_parse((const char *const *)run->recipe->arguments, error);
  guint n_threads = g_get_num_processors();
  g_autoptr(LtsIndex) index = run->line ? lts_index_new(modules, n_threads, error) : NULL;
  if (!index) {
    g_prefix_error(error, "%s: ", store->path);
    return NULL;
  }
  run->link = lts_thin_link_run(index, run->info->settings, n_threads);
  return check_replay(store, run, error) ? g_steal_pointer(&run) : NULL;
}

LtsRun *lts_run_ref(LtsRun *run) {
  return g_atomic_rc_box_acquire(run);
}

static void clear_run(gpointer data) {
  LtsRun *run = data;
  lts_backend_results_free(run->backends, run->info ? run->info->n_modules : 0);
  g_clear_pointer(&run->info, lts_run_info_free);
  g_clear_pointer(&run->recipe, lts_recipe_free);
  g_clear_pointer(&run->line, lts_link_line_free);
  g_clear_pointer(&run->inputs, g_ptr_array_unref);
  g_clear_pointer(&run->link, lts_thin_link_unref);
  g_clear_pointer(&run->phases, g_array_unref);
}

void lts_run_unref(LtsRun *run) {
  g_atomic_rc_box_release_full(run, clear_run);
}
