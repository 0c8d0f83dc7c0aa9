/* Builds a variant of a run.
 *
 * A backend can do without an import, an inlined call or an internalization, and still fit the
 * run's other objects: the thin link's promotions stay as they were, and whatever the module then
 * names had to stay global anyway. So most variants need one module compiled, or none, and a link.
 */
#include "core/tune/bisect/session.h"

#include "core/backend/compile.h"
#include "core/backend/link/lld-share.h"
#include "core/backend/plan/job.h"
#include "core/base/i18n.h"
#include "core/summary/resolutions.h"

void lts_bisect_variant_clear(LtsBisectVariant *variant) {
  g_clear_pointer(&variant->kept, g_array_unref);
  g_clear_pointer(&variant->decisions, g_ptr_array_unref);
  g_clear_pointer(&variant->is_whole, g_free);
  g_clear_pointer(&variant->pass_limits, g_free);
}

/* A variant, ready to compile. */
typedef struct {
  LtsThinLink *link; /* Its own, which no one else has seen, so it can be edited. */
  GPtrArray *plans;
  GPtrArray *lines; /* These two have one for each pass limit. */
  GPtrArray *configs;
  GPtrArray *series; /* For each of those, all units. */
  GPtrArray *units;  /* Borrowed from these: the right one for each backend. */
  LtsBackendFiles *files;
} Draft;

static void clear_draft(Draft *draft) {
  g_clear_pointer(&draft->files, lts_backend_files_free);
  g_clear_pointer(&draft->units, g_ptr_array_unref);
  g_clear_pointer(&draft->series, g_ptr_array_unref);
  g_clear_pointer(&draft->configs, g_ptr_array_unref);
  g_clear_pointer(&draft->lines, g_ptr_array_unref);
  g_clear_pointer(&draft->plans, g_ptr_array_unref);
  g_clear_pointer(&draft->link, lts_thin_link_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, clear_draft)

/* As if the link had -u for each. */
static LtsIndex *keep_symbols(const LtsBisectSession *session, const GArray *kept, GError **error) {
  LtsIndex *old = session->run->link->index;
  if (!kept)
    return lts_index_ref(old);
  LtsIndex *index = lts_index_new(old->sources, session->jobs, error);
  for (guint i = 0; index && i < kept->len; i++)
    index->symbols[g_array_index(kept, LtsSymbolId, i)].flags |= LTS_SYMBOL_VISIBLE;
  g_autoptr(GBytes) types = old->resolutions ? lts_resolutions_write(old->resolutions) : NULL;
  if (index && types)
    lts_index_devirtualize(index, types);
  return index;
}

static gpointer pack(LtsSuspectKind kind, LtsModuleId module, LtsDefId def) {
  return GSIZE_TO_POINTER((gsize)kind << 60 | (gsize)module << 32 | def);
}

static void revoke_in_module(LtsThinLink *link, LtsModuleId module, GHashTable *taken) {
  LtsImportList *imports = &link->imports[module];
  guint32 n_left = 0;
  for (guint32 i = 0; i < imports->n_imported; i++)
    if (!lts_def_is_revocable(link, imports->copies[i]) ||
        g_hash_table_contains(taken, pack(LTS_SUSPECT_IMPORT, module, imports->copies[i])))
      imports->copies[n_left++] = imports->copies[i];
  imports->n_imported = n_left;
  const LtsIndexModule *own = &link->index->modules[module];
  for (LtsDefId def = own->first_def; def < own->first_def + own->summary.n_defs; def++) {
    LtsDefFate *fate = &link->defs[def];
    if (!lts_def_fate_is_internalized(fate) || !lts_def_is_revocable(link, def) ||
        g_hash_table_contains(taken, pack(LTS_SUSPECT_INTERNALIZED, module, def)))
      continue;
    fate->linkage =
        fate->scope == LTS_SCOPE_MERGED ? LTS_LINKAGE_EXTERNAL : link->index->defs[def].linkage;
    fate->scope = LTS_SCOPE_CROSS_MODULE;
  }
}

static void revoke_decisions(const LtsRun *run, const LtsBisectVariant *variant,
                             LtsThinLink *link) {
  g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < variant->decisions->len; i++) {
    const LtsSuspect *suspect = variant->decisions->pdata[i];
    g_hash_table_add(taken, pack(suspect->kind, suspect->module, suspect->def));
  }
  for (LtsModuleId module = 0; module < link->index->n_modules; module++)
    if (!variant->is_whole[run->backends[module].leader])
      revoke_in_module(link, module, taken);
}

static void revoke_imports_of(LtsThinLink *link, const LtsSymbol *symbol) {
  for (LtsModuleId module = 0; module < link->index->n_modules; module++) {
    LtsImportList *imports = &link->imports[module];
    guint32 n_left = 0;
    for (guint32 i = 0; i < imports->n_imported; i++)
      if (lts_index_get_guid(link->index, imports->copies[i]) != symbol->guid)
        imports->copies[n_left++] = imports->copies[i];
    imports->n_imported = n_left;
  }
}

/* Only a backend that has the body gets the attribute, so the others are reused. */
static void forbid_optimizing(LtsUnit *unit, const LtsSymbol *function) {
  for (guint i = 0; i < unit->plans->len; i++) {
    const LtsPlan *plan = lts_unit_get_plan(unit, i);
    const LtsIndex *index = plan->link->index;
    if (lts_index_find_copy(index, lts_index_find_symbol(index, function->guid), plan->module) !=
        LTS_NONE)
      lts_unit_add_override(unit, (LtsJobOverride){function->guid, LTS_JOB_OPTNONE});
  }
}

static void allow_only_listed_calls(LtsUnit *unit, const GPtrArray *decisions) {
  g_autoptr(GArray) rulings = g_array_new(FALSE, FALSE, sizeof(LtsCallRuling));
  for (guint i = 0; i < decisions->len; i++) {
    const LtsSuspect *suspect = decisions->pdata[i];
    LtsCallRuling ruling = {suspect->call.caller_guid, suspect->call.callee_guid,
                            suspect->call.ordinal, .inlines = TRUE};
    if (suspect->kind == LTS_SUSPECT_CALL && suspect->module == lts_unit_get_leader(unit))
      g_array_append_val(rulings, ruling);
  }
  g_array_append_val(rulings, ((LtsCallRuling){.inlines = FALSE}));
  lts_unit_add_rulings(unit, &g_array_index(rulings, LtsCallRuling, 0), rulings->len);
}

/* The units of all backends under one pass limit. `limits` has those that the draft has so far. */
static GPtrArray *get_series(const LtsRun *run, Draft *draft, GArray *limits, gint64 limit) {
  for (guint i = 0; i < limits->len; i++)
    if (g_array_index(limits, gint64, i) == limit)
      return draft->series->pdata[i];
  g_autofree char *option =
      limit == LTS_ALL_PASSES
          ? NULL
          : g_strdup_printf("-mllvm=-opt-bisect-limit=%" G_GINT64_FORMAT, limit);
  g_autoptr(LtsRecipe) recipe = lts_recipe_extend(run->recipe, (char *[]){option, NULL});
  LtsLinkLine *line = lts_link_line_parse((const char *const *)recipe->arguments, NULL);
  LtsConfig *config = lts_config_new(line, draft->link->settings);
  g_ptr_array_add(draft->lines, line);
  g_array_append_val(limits, limit);
  g_ptr_array_add(draft->configs, config);
  g_ptr_array_add(draft->series, lts_units_new(draft->plans, config));
  return draft->series->pdata[draft->series->len - 1];
}

static gboolean make_draft(const LtsBisectSession *session, const LtsBisectVariant *variant,
                           Draft *draft, GError **error) {
  const LtsRun *run = session->run;
  g_autoptr(LtsIndex) index = keep_symbols(session, variant->kept, error);
  if (!index)
    return FALSE;
  draft->link = lts_thin_link_run_briefly(
      index, variant->settings ? variant->settings : run->link->settings, session->jobs);
  if (variant->decisions)
    revoke_decisions(run, variant, draft->link);
  if (variant->weak)
    revoke_imports_of(draft->link, variant->weak);
  draft->plans = lts_plans_new(draft->link, session->jobs);
  draft->lines = g_ptr_array_new_with_free_func((GDestroyNotify)lts_link_line_free);
  draft->configs = g_ptr_array_new_with_free_func((GDestroyNotify)lts_config_free);
  draft->series = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  draft->units = g_ptr_array_new();
  g_autoptr(GArray) limits = g_array_new(FALSE, FALSE, sizeof(gint64));
  const GPtrArray *usual = get_series(run, draft, limits, LTS_ALL_PASSES);
  for (guint i = 0; i < usual->len; i++) {
    LtsModuleId leader = lts_unit_get_leader(usual->pdata[i]);
    gint64 limit = variant->pass_limits ? variant->pass_limits[leader] : LTS_ALL_PASSES;
    LtsUnit *unit = get_series(run, draft, limits, limit)->pdata[i];
    if (variant->decisions && !variant->is_whole[leader])
      allow_only_listed_calls(unit, variant->decisions);
    if (variant->optnone)
      forbid_optimizing(unit, variant->optnone);
    g_ptr_array_add(draft->units, unit);
  }
  draft->files = lts_backend_files_new(draft->configs->pdata[0], run->recipe->directory,
                                       run->inputs, session->tools.cache);
  lts_backend_files_expect(draft->files, run->inputs);
  return TRUE;
}

typedef struct {
  const LtsBisectRequest *request;
  LtsProgress progress;
} Watcher;

static void note_task(const LtsTask *task, gpointer data) {
  Watcher *watcher = data;
  watcher->progress.fraction = (double)++watcher->progress.n_done / watcher->progress.n_total;
  if (watcher->request->progress)
    watcher->request->progress(&watcher->progress, watcher->request->data);
}

static void clear_task(gpointer task) {
  g_free(((LtsTask *)task)->messages);
}

static gboolean compile(const LtsBisectSession *session, const Draft *draft,
                        LtsBackendResult *results, GError **error) {
  g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(LtsTask));
  g_array_set_clear_func(tasks, clear_task);
  for (guint i = 0; i < draft->units->len; i++) {
    const LtsUnit *unit = draft->units->pdata[i];
    g_array_append_val(tasks, ((LtsTask){unit, &results[lts_unit_get_leader(unit)]}));
  }
  LtsBackendTools tools = session->tools;
  tools.files = draft->files;
  if (!lts_reuse_find(&tools, tasks, &(LtsUsage){0}, error))
    return FALSE;
  Watcher watcher = {session->request, {"backends"}};
  for (guint i = 0; i < tasks->len; i++)
    watcher.progress.n_total += !g_array_index(tasks, LtsTask, i).reuse;
  LtsCompilation compilation = {&tools, .first = LTS_NONE, .finished = note_task, .data = &watcher};
  return watcher.progress.n_total == 0 || lts_compile_tasks(&compilation, tasks, error);
}

gboolean lts_bisect_variant_build(LtsBisectSession *session, const LtsBisectVariant *variant,
                                  LtsHash *program, GError **error) {
  const LtsRun *run = session->run;
  const LtsIndex *index = session->index;
  g_autoptr(LtsSettings) of_lld = lts_settings_dup_for_lld(run->link->settings, index);
  g_autoptr(LtsFinalLink) link =
      lts_final_link_start(session->consent, run->recipe, run->inputs, of_lld, LTS_KEEP_ESSENTIALS,
                           (const char *[]){NULL}, session->tools.cache, error);
  g_auto(Draft) draft = {0};
  g_autofree LtsBackendResult *results = g_new0(LtsBackendResult, index->n_modules);
  if (!link || !make_draft(session, variant, &draft, error) ||
      !compile(session, &draft, results, error))
    return FALSE;
  /* A module that is merged into another has an empty object. */
  g_autoptr(GArray) objects = g_array_new(FALSE, FALSE, sizeof(LtsHash));
  g_autoptr(GBytes) nothing = g_bytes_new("", 0);
  LtsHash empty;
  if (!lts_cache_save_file(session->tools.cache, nothing, &empty, error))
    return FALSE;
  for (LtsModuleId module = 0; module < index->n_modules; module++)
    if (lts_index_has_backend(index, module))
      g_array_append_vals(
          objects, run->backends[module].leader == module ? &results[module].object : &empty, 1);
  LtsProgram linked;
  if (!lts_final_link_finish(link, objects, NULL, &linked, session->tools.cancellable, error))
    return FALSE;
  *program = linked.content;
  return TRUE;
}

LtsReply *lts_bisect_variant_probe(LtsBisectSession *session, const LtsBisectVariant *variant,
                                   LtsModuleId module, const char *function, GError **error) {
  g_auto(Draft) draft = {0};
  if (!make_draft(session, variant, &draft, error))
    return NULL;
  guint position = 0;
  while (lts_unit_get_leader(draft.units->pdata[position]) != session->run->backends[module].leader)
    position++;
  const LtsUnit *unit = draft.units->pdata[position];
  g_auto(LtsCompileRequest) request = lts_job_make(unit, draft.files, session->tools.cache);
  request.stop = function ? LTS_POINT_ASSEMBLY : LTS_POINT_OBJECT;
  request.listing = function;
  g_autofree char *name = lts_unit_dup_name(unit);
  g_autofree char *what = g_strdup_printf(_("The backend of %s"), name);
  return lts_worker_call(&(LtsWorkerCall){&lts_request_compile, &request, what},
                         session->tools.cancellable, error);
}
