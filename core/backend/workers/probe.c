#include "core/backend/workers/probe.h"

#include "core/backend/reuse/rivals.h"
#include "core/backend/workers/channel.h"
#include "core/backend/workers/job.h"
#include "core/backend/workers/listing.h"
#include "core/backend/workers/workers.h"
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

static GVariant *make_job(const LtsProbe *probe, const LtsUnit *unit, LtsNaming naming,
                          LtsCache *cache) {
  g_autoptr(GVariantDict) job = lts_job_new(unit, naming, cache);
  g_autofree char *path = lts_job_dup_module_path(probe->link->index, probe->module);
  g_variant_dict_insert(job, "stop", "u", probe->stop);
  g_variant_dict_insert(job, "subject", "s", path);
  g_variant_dict_insert(job, "trace", "b", probe->want_trace);
  g_variant_dict_insert(job, "no-product", "b", !probe->want_product && !probe->listing);
  if (probe->passes)
    g_variant_dict_insert(job, "passes", "s", probe->passes);
  if (probe->listing)
    g_variant_dict_insert(job, "list", "^ay", probe->listing);
  return g_variant_dict_end(job);
}

gboolean lts_probe_run(const LtsProbe *probe, LtsProbeResult *result, GCancellable *cancellable,
                       GError **error) {
  g_autoptr(LtsCache) cache = lts_cache_open(error);
  if (!cache)
    return FALSE;
  g_autoptr(LtsConfig) config =
      lts_config_new(probe->line, probe->link->settings, probe->inputs, probe->llvm_options, cache);
  g_autoptr(GPtrArray) plans = lts_plans_new(probe->link, g_get_num_processors());
  g_autoptr(GPtrArray) units = lts_units_new(plans, config);
  const LtsUnit *unit = find_unit(units, plans->pdata[probe->module], error);
  if (!unit || !check_bitcode(unit, cache, error))
    return FALSE;

  g_autofree char *name = lts_unit_dup_name(unit);
  g_autofree char *what = g_strdup_printf(_("The backend of %s"), name);
  LtsWorkerCall call = {"compile", make_job(probe, unit, LTS_NAMING_STABLE, cache), what,
                        .messages = &result->messages};
  g_autoptr(GVariant) reply = lts_worker_call(&call, cancellable, error);
  if (!reply)
    return FALSE;
  /* A listing has to show the run's own code, so it takes the same second try. */
  g_autoptr(GBytes) rivals = lts_variant_lookup_bytes(reply, "rivals");
  gboolean misled = probe->listing && rivals && !lts_rivals_are_in_order(rivals, unit);
  if (misled) {
    g_variant_unref(reply);
    call = (LtsWorkerCall){"compile", make_job(probe, unit, LTS_NAMING_OF_LLD, cache), what};
    if (!(reply = lts_worker_call(&call, cancellable, error)))
      return FALSE;
  }
  g_autoptr(GBytes) outcome = lts_variant_lookup_bytes(reply, "outcome");
  g_autoptr(GBytes) product = lts_variant_lookup_bytes(reply, "product");
  result->product = misled ? lts_text_rename_from_lld(product, unit) : g_steal_pointer(&product);
  result->trace = lts_variant_lookup_bytes(reply, "trace");
  result->outcome = lts_outcome_unpack(outcome, error);
  return result->outcome != NULL;
}

void lts_probe_result_clear(LtsProbeResult *result) {
  g_clear_pointer(&result->outcome, lts_outcome_free);
  g_clear_pointer(&result->product, g_bytes_unref);
  g_clear_pointer(&result->trace, g_bytes_unref);
  g_clear_pointer(&result->messages, g_free);
}

char *lts_listing_make(const LtsProbe *probe, const char *function, GCancellable *cancellable,
                       GError **error) {
  LtsProbe listing = {probe->link,   probe->line, probe->inputs,
                      probe->module, probe->stop, .listing = function};
  g_auto(LtsProbeResult) result = {0};
  if (!lts_probe_run(&listing, &result, cancellable, error))
    return NULL;
  gsize size;
  const char *text = g_bytes_get_data(result.product, &size);
  return g_strndup(size ? text : "", size);
}
