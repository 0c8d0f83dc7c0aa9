/* Reading runs. A run's thin link is not read but run again, which is quicker, and then held to
 * the stored rows. */
#include "core/base/i18n.h"
#include "core/store/run.h"
#include "core/store/tables/builder.h"
#include "core/store/tables/inline-rows.h"
#include "core/store/tables/save-module.h"
#include "core/store/tables/shares.h"
#include "core/summary/resolutions.h"

/* Of a run or a phase. What went unmeasured is stored as NULL, and read as LTS_UNMEASURED. */
#define USAGE_COLUMNS \
  "wall_seconds, cpu_seconds, ifnull(peak_rss_bytes, -1), ifnull(instructions, -1)"

#define SELECT_RUNS                                                                           \
  "SELECT id, (SELECT count(*) FROM run_rows p WHERE p.whole = run_rows.id),"                 \
  " number, status, process, mode, settings, message, label, git_commit, started, repeat_of," \
  " planned_by_lld, jobs, modules, reused, text_bytes, data_bytes, bss_bytes, program,"       \
  " bss_padding, (SELECT hash FROM shares WHERE shares.id = sizes),"                          \
  " reused OR EXISTS (SELECT 1 FROM run_rows p JOIN module_rows m ON m.run = p.id"            \
  "  WHERE p.number = run_rows.number AND run_rows.id IN (p.id, p.whole)"                     \
  "  AND (codegen_skipped OR pipelines_reused OR functions_reused)),"                         \
  " " USAGE_COLUMNS " FROM run_rows WHERE target IS ? "

void lts_run_info_free(LtsRunInfo *info) {
  g_free(info->message);
  g_clear_pointer(&info->settings, lts_settings_free);
  g_free(info->label);
  g_free(info->commit);
  g_free(info);
}

char *lts_run_info_dup_cause(const LtsRunInfo *info) {
  const char *error = strstr(info->message, "error: ");
  const char *start = error ? error + strlen("error: ") : info->message;
  return g_strndup(start, strcspn(start, "\n"));
}

const char *lts_run_status_get_name(LtsRunStatus status) {
  static const char *const names[] = {
      [LTS_RUN_RUNNING] = "running", [LTS_RUN_DONE] = "done", [LTS_RUN_FAILED] = "failed"};
  return names[status];
}

static void settle_status(LtsStore *store, const char *word, const char *process,
                          LtsRunInfo *info) {
  while (info->status < LTS_RUN_FAILED && !g_str_equal(word, lts_run_status_get_name(info->status)))
    info->status++;
  if (info->status == LTS_RUN_RUNNING) {
    LtsBuilderState builder = lts_builder_get_state(store, process);
    info->status = builder == LTS_BUILDER_DEAD ? LTS_RUN_FAILED : LTS_RUN_RUNNING;
    info->is_built_elsewhere = builder == LTS_BUILDER_ELSEWHERE;
  }
  if (info->status == LTS_RUN_FAILED && !info->message)
    info->message = g_strdup(lts_builder_describe_death());
}

/* NULL after the last row. */
static LtsRunInfo *read_run(LtsRows *rows) {
  LtsRunInfo run = {0};
  const char *status, *process, *mode_name, *settings;
  if (!lts_rows_next(rows, &run.row, &run.n_parts, &run.id, &status, &process, &mode_name,
                     &settings, &run.message, &run.label, &run.commit, &run.started, &run.repeat_of,
                     &run.planned_by_lld, &run.jobs, &run.n_modules, &run.n_reused, &run.text_bytes,
                     &run.data_bytes, &run.bss_bytes, &run.program, &run.bss_padding, &run.sizes,
                     &run.reused_work, &run.usage.wall_seconds, &run.usage.cpu_seconds,
                     &run.usage.peak_rss_bytes, &run.usage.instructions))
    return NULL;
  settle_status(rows->store, status, process, &run);
  LtsMode mode;
  if (lts_mode_parse(mode_name, &mode, NULL))
    run.settings = lts_settings_parse(settings, mode, NULL);
  lts_sql_expect(rows->store, run.settings != NULL);
  return g_memdup2(&run, sizeof run);
}

LtsRunInfo *lts_store_load_run_info(LtsStore *store, gint64 id, GError **error) {
  lts_sql_begin(store, LTS_SQL_READ);
  LtsRows rows =
      id == LTS_LATEST_RUN
          ? lts_sql_query(store, SELECT_RUNS "AND status = 'done' ORDER BY number DESC LIMIT 1",
                          store->target)
          : lts_sql_query(store, SELECT_RUNS "AND number = ?", store->target, id);
  g_autoptr(LtsRunInfo) info = read_run(&rows);
  gint64 failed = !info && id == LTS_LATEST_RUN ? lts_store_find_failed_run(store) : 0;
  if (failed)
    lts_sql_fail(store, LTS_ERROR_NOT_FOUND,
                 _("%s: no run has finished yet. Run %d failed; “ltoscope why SYMBOL” answers from "
                   "its thin link"),
                 store->path, (int)failed);
  else if (!info && id == LTS_LATEST_RUN)
    lts_sql_fail(store, LTS_ERROR_NOT_FOUND,
                 _("%s: no run has finished yet; make one with “ltoscope build”"), store->path);
  else if (!info && store->target)
    lts_sql_fail(store, LTS_ERROR_NOT_FOUND, _("%s: there is no run %d of %s"), store->path,
                 (int)id, store->target);
  else if (!info)
    lts_sql_fail(store, LTS_ERROR_NOT_FOUND,
                 _("%s: there is no run %d; “ltoscope runs” lists them"), store->path, (int)id);
  return lts_sql_end(store, error) ? g_steal_pointer(&info) : NULL;
}

gboolean lts_store_find_run(LtsStore *store, const char *name, gint64 *id, GError **error) {
  gboolean is_number = g_ascii_string_to_signed(name + (*name == '#'), 10, 1, G_MAXINT, id, NULL);
  lts_sql_begin(store, LTS_SQL_READ);
  /* A label of digits, such as a short commit hash, counts unless a run ever had that number. */
  if (!is_number ||
      *id > lts_sql_run(store, "SELECT seq FROM sqlite_sequence WHERE name = 'run_rows'")) {
    gint64 labelled =
        lts_sql_run(store, "SELECT max(number) FROM run_rows WHERE label = ? AND target IS ?", name,
                    store->target);
    if (labelled)
      *id = labelled;
    else if (!is_number)
      lts_sql_fail(store, LTS_ERROR_USAGE,
                   _("“%s” is not a run; give its number or its label, which “ltoscope runs” "
                     "lists, or “latest”"),
                   name);
  }
  return lts_sql_end(store, error);
}

GPtrArray *lts_store_list_runs(LtsStore *store, GError **error) {
  g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)lts_run_info_free);
  lts_sql_begin(store, LTS_SQL_READ);
  LtsRows rows = lts_sql_query(store, SELECT_RUNS "ORDER BY number", store->target);
  for (LtsRunInfo *run; (run = read_run(&rows));)
    g_ptr_array_add(runs, run);
  return lts_sql_end(store, error) ? g_steal_pointer(&runs) : NULL;
}

#define COUNT_COLUMNS "pipelines, pipelines_reused, functions, functions_reused"
#define REASON_COLUMNS "causes, iif(causes IS NULL, (SELECT text FROM texts WHERE id = reason), '')"

/* Takes `causes`. A run of format 1 has only the words. */
static LtsReason *make_reason(GBytes *causes, const char *words) {
  g_autoptr(GBytes) taken = causes;
  return g_bytes_get_size(taken) ? lts_reason_load(taken)
                                 : lts_reason_new(&(LtsRebuildCause){LTS_REBUILD_TEXT, words}, 1);
}

static GPtrArray *load_modules(LtsStore *store, const LtsRunInfo *info) {
  GPtrArray *modules = lts_module_array_new();
  static const char select[] =
      "SELECT ifnull(module, ''), rank, file, file_offset, size, hash, data,"
      " (SELECT data FROM blobs WHERE share = binding) FROM named_module_rows"
      " CROSS JOIN shares ON id = summary CROSS JOIN blobs ON share = id"
      " WHERE run = ? ORDER BY position";
  LtsRows rows = lts_sql_query(store, select, info->row);
  LtsModule module = {0};
  while (lts_rows_next(&rows, &module.name, &module.rank, &module.bitcode.file,
                       &module.bitcode.offset, &module.bitcode.size, &module.bitcode.content,
                       &module.summary, &module.binding)) {
    lts_sql_expect(store, module.rank < info->n_modules);
    g_ptr_array_add(modules, g_memdup2(&module, sizeof module));
  }
  lts_sql_expect(store, modules->len == info->n_modules);
  return modules;
}

static void load_inputs(LtsStore *store, LtsRun *run) {
  run->inputs = lts_input_array_new();
  static const char select[] =
      "SELECT ifnull((SELECT text FROM texts WHERE id = path), ''), kind, content, size"
      " FROM run_rows JOIN input_rows ON share = inputs WHERE id = ? ORDER BY position";
  LtsRows rows = lts_sql_query(store, select, run->info->row);
  LtsInput input = {0};
  while (lts_rows_next(&rows, &input.path, &input.kind, &input.content, &input.size)) {
    lts_sql_expect(store, input.kind <= LTS_INPUT_INCLUDED);
    g_ptr_array_add(run->inputs, g_memdup2(&input, sizeof input));
  }
}

/* A release that mends the thin link may decide otherwise than the one that made the run. What it
 * would then explain is not what happened. */
static void check_replay(LtsStore *store, const LtsRun *run, LtsModuleId module,
                         LtsLinkHashes stored, LtsLinkHashes replayed) {
  const guint32 *partition_of = run->link->partition_of;
  if (!lts_hash_equal(stored.fates, replayed.fates) ||
      !lts_hash_equal(stored.imports, replayed.imports) ||
      (partition_of && partition_of[module] != partition_of[run->backends[module].leader]))
    lts_sql_fail(
        store, LTS_ERROR_UNSUPPORTED,
        _("%s: run %d cannot be replayed, because this release’s thin link decides otherwise "
          "for %s than the one that made it. The workspace’s SQL views still have all of "
          "that run; for anything else, build it again"),
        store->path, (int)run->info->id, run->link->index->modules[module].module->name);
}

static void load_backends(LtsStore *store, LtsRun *run) {
  g_autofree LtsLinkHashes *replayed = lts_hash_link(run->link);
  run->backends = g_new0(LtsBackendResult, run->info->n_modules);
  static const char select[] =
      "SELECT leader, reused, codegen_skipped, worker, object, dwarf, " COUNT_COLUMNS
      ", " REASON_COLUMNS ","
      " (SELECT hash FROM shares WHERE id = outcome), (SELECT hash FROM shares WHERE id = fates),"
      " (SELECT hash FROM shares WHERE id = imports)"
      " FROM module_rows WHERE run = ? ORDER BY position";
  LtsRows rows = lts_sql_query(store, select, run->info->row);
  for (LtsModuleId module = 0; module < run->info->n_modules; module++) {
    LtsBackendResult *backend = &run->backends[module];
    LtsStepCounts *counts = &backend->counts;
    GBytes *causes;
    const char *words;
    LtsLinkHashes stored;
    if (!lts_rows_next(&rows, &backend->leader, &backend->reused, &backend->codegen_skipped,
                       &backend->worker, &backend->object, &backend->dwarf, &counts->optimized.all,
                       &counts->optimized.reused, &counts->generated.all, &counts->generated.reused,
                       &causes, &words, &backend->outcome, &stored.fates, &stored.imports))
      return;
    backend->reason = make_reason(causes, words);
    if (lts_sql_expect(store, backend->leader < run->info->n_modules) && !run->info->planned_by_lld)
      check_replay(store, run, module, stored, replayed[module]);
  }
  lts_standing_rows_read(store, run->info->row, run->backends, run->info->n_modules);
}

/* The link's own, and the steps of its backends. */
static void load_phases(LtsStore *store, LtsRun *run) {
  run->phases = g_array_new(FALSE, FALSE, sizeof(LtsPhase));
  static const char select[] =
      "SELECT module, position, (SELECT text FROM texts WHERE id = phase), start,"
      " " USAGE_COLUMNS " FROM phase_rows WHERE run = ? ORDER BY module, position";
  LtsRows rows = lts_sql_query(store, select, run->info->row);
  gint64 module;
  guint step;
  const char *name;
  LtsUsage usage = {0};
  while (lts_rows_next(&rows, &module, &step, &name, &usage.start, &usage.wall_seconds,
                       &usage.cpu_seconds, &usage.peak_rss_bytes, &usage.instructions))
    if (module < 0)
      g_array_append_val(run->phases, ((LtsPhase){g_intern_string(name), usage}));
    else if (lts_sql_expect(store, module < run->info->n_modules && step < LTS_N_STEPS))
      run->backends[module].steps[step] = usage;
}

static void load_resolutions(LtsStore *store, gint64 run, LtsIndex *index) {
  LtsRows rows = lts_sql_query(
      store, "SELECT data FROM run_rows JOIN blobs ON share = resolutions WHERE id = ?", run);
  g_autoptr(GBytes) written = NULL;
  if (lts_rows_next(&rows, &written))
    lts_sql_expect(store, lts_index_devirtualize(index, written));
}

/* Whether the two runs have the same index. */
static gboolean have_same_modules(LtsStore *store, const LtsRunInfo *one, const LtsRunInfo *other) {
  static const char select[] =
      "SELECT count(*) FROM module_rows a JOIN module_rows b"
      " USING (position, name, rank, file, file_offset, size, summary, binding)"
      " WHERE a.run = ?1 AND b.run = ?2 AND (SELECT resolutions FROM run_rows WHERE id = ?1)"
      " IS (SELECT resolutions FROM run_rows WHERE id = ?2)";
  return one->n_modules == other->n_modules &&
         lts_sql_run(store, select, one->row, other->row) == one->n_modules;
}

/* NULL if the transaction has failed. */
static LtsThinLink *replay(LtsStore *store, const LtsRunInfo *info, const LtsRun *other) {
  guint n_threads = g_get_num_processors();
  if (other && have_same_modules(store, info, other->info))
    return lts_thin_link_run_again(other->link, info->settings, n_threads);
  g_autoptr(GPtrArray) modules = load_modules(store, info);
  if (store->failure)
    return NULL;
  g_autoptr(LtsIndex) index = lts_index_new(modules, n_threads, &store->failure);
  if (!index) {
    g_prefix_error(&store->failure, "%s: ", store->path);
    return NULL;
  }
  load_resolutions(store, info->row, index);
  return lts_thin_link_run(index, info->settings, n_threads);
}

static void load_finished_run(LtsStore *store, LtsRun *run, const LtsRun *other) {
  g_autoptr(LtsRecipe) recorded = lts_share_load_recipe(
      store, lts_sql_run(store, "SELECT recipe FROM run_rows WHERE id = ?", run->info->row));
  if (store->failure)
    return;
  run->recipe = lts_recipe_extend(recorded, run->info->settings->options);
  run->line = lts_link_line_parse((const char *const *)run->recipe->arguments, &store->failure);
  if (!run->line)
    g_prefix_error(&store->failure, "%s: ", store->path);
  if (!run->line || !(run->link = replay(store, run->info, other)))
    return;
  load_inputs(store, run);
  load_backends(store, run);
  load_phases(store, run);
}

static void ask_for_target(LtsStore *store, const LtsRunInfo *whole) {
  LtsRows rows = lts_sql_query(
      store, "SELECT group_concat(target, char(10) || '  ') FROM run_rows WHERE whole = ?",
      whole->id);
  const char *names;
  if (lts_rows_next(&rows, &names))
    lts_sql_fail(store, LTS_ERROR_USAGE,
                 _("this works on one link of run %d. Add --target and one of:\n  %s"),
                 (int)whole->id, names);
}

static LtsRun *load_run(LtsStore *store, gint64 id, gboolean may_have_failed, const LtsRun *other,
                        GError **error) {
  g_autoptr(LtsRun) run = g_atomic_rc_box_new0(LtsRun);
  lts_sql_begin(store, LTS_SQL_READ);
  const LtsRunInfo *info = run->info = lts_store_load_run_info(store, id, NULL);
  if (info && info->n_parts > 0 && (info->status == LTS_RUN_DONE || may_have_failed))
    ask_for_target(store, info);
  else if (info && (info->status == LTS_RUN_DONE || (may_have_failed && info->n_modules > 0)))
    load_finished_run(store, run, other);
  else if (info && info->status == LTS_RUN_RUNNING)
    lts_sql_fail(store, LTS_ERROR_NOT_FOUND, _("run %d is still being built"), (int)id);
  else if (info)
    lts_sql_fail(store, LTS_ERROR_NOT_FOUND, _("run %d failed, so it has no results: %s"), (int)id,
                 info->message);
  return lts_sql_end(store, error) ? g_steal_pointer(&run) : NULL;
}

LtsRun *lts_store_load_run(LtsStore *store, gint64 id, GError **error) {
  return load_run(store, id, FALSE, NULL, error);
}

LtsRun *lts_store_load_run_beside(LtsStore *store, gint64 id, const LtsRun *other, GError **error) {
  return load_run(store, id, FALSE, other, error);
}

LtsRun *lts_store_load_attempt(LtsStore *store, gint64 id, const LtsRun *other, GError **error) {
  return load_run(store, id, TRUE, other, error);
}

gint64 lts_store_find_failed_run(LtsStore *store) {
  lts_sql_begin(store, LTS_SQL_READ);
  gint64 id = lts_sql_run(store,
                          "SELECT iif(status = 'failed', number, 0) FROM run_rows"
                          " WHERE modules > 0 AND target IS ? ORDER BY number DESC LIMIT 1",
                          store->target);
  return lts_sql_end(store, NULL) ? id : 0;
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

LtsRebuilt *lts_store_list_rebuilt(LtsStore *store, gint64 run, GError **error) {
  g_autoptr(LtsRebuilt) rebuilt = g_new(LtsRebuilt, 1);
  *rebuilt = (LtsRebuilt){g_ptr_array_new_with_free_func(g_free),
                          g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref)};
  lts_sql_begin(store, LTS_SQL_READ);
  static const char select[] =
      "SELECT module, functions, functions_reused, " REASON_COLUMNS
      " FROM named_module_rows WHERE number = ? AND target IS ? AND NOT reused ORDER BY position";
  LtsRows rows = lts_sql_query(store, select, run, store->target);
  const char *name, *words;
  LtsStepCount count;
  for (GBytes *causes; lts_rows_next(&rows, &name, &count.all, &count.reused, &causes, &words);) {
    g_ptr_array_add(rebuilt->names, g_strdup(name));
    g_ptr_array_add(rebuilt->reasons, make_reason(causes, words));
    rebuilt->functions.all += count.all;
    rebuilt->functions.reused += count.reused;
  }
  return lts_sql_end(store, error) ? g_steal_pointer(&rebuilt) : NULL;
}

void lts_rebuilt_free(LtsRebuilt *rebuilt) {
  g_ptr_array_unref(rebuilt->names);
  g_ptr_array_unref(rebuilt->reasons);
  g_free(rebuilt);
}
