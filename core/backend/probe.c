#include "core/backend/probe.h"

#include "core/backend/plan/job.h"
#include "core/base/error.h"
#include "core/base/i18n.h"

static gboolean check_module(const LtsIndex *index, LtsModuleId id, LtsCache *cache,
                             GError **error) {
  const LtsModule *module = index->modules[id].module;
  return lts_cache_has_file(cache, module->bitcode.file) || lts_fail_uncached(error, module->name);
}

static gboolean check_bitcode(const LtsUnit *unit, LtsCache *cache, GError **error) {
  for (guint i = 0; i < unit->plans->len; i++) {
    const LtsPlan *plan = lts_unit_get_plan(unit, i);
    if (!check_module(plan->link->index, plan->module, cache, error))
      return FALSE;
    for (guint32 source = 0; source < plan->n_sources; source++)
      if (!check_module(plan->link->index, plan->sources[source].module, cache, error))
        return FALSE;
  }
  return TRUE;
}

static const LtsUnit *find_unit(GPtrArray *units, const LtsPlan *plan, GError **error) {
  for (guint i = 0; i < units->len; i++)
    if (g_ptr_array_find(((LtsUnit *)units->pdata[i])->plans, plan, NULL))
      return units->pdata[i];
  lts_fail(error, LTS_ERROR_UNSUPPORTED, _("%s is a full-LTO module, which only lld compiles"),
           plan->link->index->modules[plan->module].module->name);
  return NULL;
}

LtsReply *lts_probe_run(const LtsProbe *probe, const LtsConsent *consent, LtsCache *cache,
                        GCancellable *cancellable, GError **error) {
  if (!lts_consent_require(consent, error))
    return NULL;
  g_autoptr(LtsConfig) config =
      lts_config_new(probe->line, probe->link->settings, probe->llvm_options);
  g_autoptr(GPtrArray) plans = lts_plans_new(probe->link, g_get_num_processors());
  g_autoptr(GPtrArray) units = lts_units_new(plans, config);
  const LtsUnit *unit = find_unit(units, plans->pdata[probe->module], error);
  if (!unit || !check_bitcode(unit, cache, error))
    return NULL;

  g_autoptr(LtsBackendFiles) files =
      lts_backend_files_new(config, probe->directory, probe->inputs, cache);
  lts_backend_files_expect(files, probe->inputs);
  g_autofree char *subject = lts_job_dup_module_path(probe->link->index, probe->module);
  g_auto(LtsCompileRequest) request = lts_job_make(unit, files, cache);
  request.stop = probe->stop;
  request.subject = subject;
  request.listing = probe->listing;
  request.want_product = probe->want_product;
  request.want_trace = probe->want_trace;
  for (guint i = 0; i < request.files->len; i++) {
    const LtsJobFile *file = &g_array_index(request.files, LtsJobFile, i);
    if (!lts_cache_has_file(cache, file->content)) {
      lts_fail_uncached(error, file->path);
      return NULL;
    }
  }
  g_autofree char *name = lts_unit_dup_name(unit);
  g_autofree char *what = g_strdup_printf(_("The backend of %s"), name);
  return lts_worker_call(&(LtsWorkerCall){&lts_request_compile, &request, what}, cancellable,
                         error);
}
