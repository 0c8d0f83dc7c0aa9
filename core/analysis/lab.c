#include "core/analysis/lab.h"

#include "core/analysis/code/listing-text.h"
#include "core/backend/plan/job.h"
#include "core/backend/workers/workers.h"
#include "core/base/i18n.h"
#include "core/base/parallel.h"

struct LtsLab {
  const LtsIndex *index;
  const LtsRun *run;
  const LtsConsent *consent;
  GCancellable *cancellable;
  LtsHash toolchain;
  GMutex lock; /* Of the fields below. */
  LtsCache *cache;
  LtsFacts **facts; /* For each module. */
};

LtsLab *lts_lab_new_reader(const LtsIndex *index, GCancellable *cancellable) {
  LtsLab *lab = g_new0(LtsLab, 1);
  lab->index = index;
  lab->cancellable = cancellable;
  lab->toolchain = lts_toolchain_get_key();
  lab->facts = g_new0(LtsFacts *, index->n_modules + 1);
  g_mutex_init(&lab->lock);
  return lab;
}

LtsLab *lts_lab_new(const LtsRun *run, const LtsConsent *consent, GCancellable *cancellable) {
  LtsLab *lab = lts_lab_new_reader(run->link->index, cancellable);
  lab->run = run;
  lab->consent = consent;
  return lab;
}

void lts_lab_free(LtsLab *lab) {
  for (guint i = 0; i < lab->index->n_modules; i++)
    lts_decoded_free(lab->facts[i]);
  g_free((void *)lab->facts);
  g_clear_pointer(&lab->cache, lts_cache_close);
  g_mutex_clear(&lab->lock);
  g_free(lab);
}

/* The cache is opened late, since many questions need only the workspace. */
static gboolean open_cache(LtsLab *lab, GError **error) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lab->lock);
  return lab->cache || (lab->cache = lts_cache_open(error));
}

static LtsHasher *start_key(const LtsLab *lab, const char *purpose) {
  LtsHasher *hasher = lts_hasher_new(purpose);
  lts_hasher_add_hash(hasher, lab->toolchain);
  return hasher;
}

static const LtsModule *get_module(const LtsLab *lab, LtsModuleId module) {
  return lab->index->modules[module].module;
}

static LtsHash get_facts_key(const LtsLab *lab, LtsModuleId module) {
  LtsHasher *hasher = start_key(lab, "function facts");
  lts_hasher_add_hash(hasher, get_module(lab, module)->bitcode.content);
  return lts_hasher_finish(hasher);
}

typedef struct {
  LtsLab *lab;
  GArray *modules;    /* Those that have to be read. */
  GPtrArray *bitcode; /* GBytes, for each of them. */
} Reading;

static GBytes *prepare_reading(guint item, gpointer data) {
  return lts_encode(&lts_request_facts.request,
                    &(LtsBlob){((Reading *)data)->bitcode->pdata[item]});
}

static gboolean finish_reading(guint item, const LtsReply *reply, gpointer data, GError **error) {
  LtsLab *lab = ((Reading *)data)->lab;
  LtsModuleId module = g_array_index(((Reading *)data)->modules, LtsModuleId, item);
  if (!lts_reply_check(reply, get_module(lab, module)->name, error))
    return FALSE;
  g_autoptr(GBytes) block = lts_encode(&lts_request_facts.answer, reply->answer);
  lab->facts[module] = lts_facts_parse(block);
  lts_cache_save_note(lab->cache, get_facts_key(lab, module), block, NULL);
  return TRUE;
}

static gboolean read_facts(LtsLab *lab, LtsModuleId first, LtsModuleId end, GError **error) {
  if (!open_cache(lab, error))
    return FALSE;
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lab->lock);
  g_autoptr(GArray) modules = g_array_new(FALSE, FALSE, sizeof(LtsModuleId));
  g_autoptr(GPtrArray) bitcode = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  for (LtsModuleId module = first; module < end; module++) {
    g_autoptr(GBytes) block =
        lab->facts[module] ? NULL : lts_cache_load_note(lab->cache, get_facts_key(lab, module));
    if (block)
      lab->facts[module] = lts_facts_parse(block);
    if (lab->facts[module])
      continue;
    GBytes *bytes = lts_module_load_bitcode(get_module(lab, module), lab->cache, error);
    if (!bytes)
      return FALSE;
    g_array_append_val(modules, module);
    g_ptr_array_add(bitcode, bytes);
  }
  if (modules->len == 0)
    return TRUE;
  g_autoptr(LtsWorkers) workers = lts_workers_new(MIN(g_get_num_processors(), modules->len));
  LtsBatch batch = {&lts_request_facts, modules->len, prepare_reading, finish_reading,
                    &(Reading){lab, modules, bitcode}};
  return lts_workers_run(workers, &batch, lab->cancellable, error);
}

const LtsFacts *lts_lab_get_facts(LtsLab *lab, LtsModuleId module, GError **error) {
  return read_facts(lab, module, module + 1, error) ? lab->facts[module] : NULL;
}

gboolean lts_lab_read_all_facts(LtsLab *lab, GError **error) {
  return read_facts(lab, 0, lab->index->n_modules, error);
}

static LtsHasher *start_backend_key(const LtsLab *lab, const char *purpose,
                                    const LtsSettings *settings, LtsModuleId module) {
  g_autofree char *assignments = lts_settings_format(settings);
  LtsHasher *hasher = start_key(lab, purpose);
  lts_hasher_add_number(hasher, module);
  lts_hasher_add_number(hasher, settings->mode);
  lts_hasher_add_text(hasher, assignments);
  lts_recipe_hash_link(lab->run->recipe, hasher);
  for (guint i = 0; i < lab->run->inputs->len; i++)
    lts_hasher_add_hash(hasher, ((const LtsInput *)lab->run->inputs->pdata[i])->content);
  return hasher;
}

static GBytes *take_product(LtsLab *lab, LtsLabProduct product, const LtsCompileAnswer *answer,
                            GError **error) {
  if (product == LTS_LAB_OUTCOME || product == LTS_LAB_DECISIONS || product == LTS_LAB_WITH_LINES)
    return g_bytes_ref(answer->outcome);
  if (product != LTS_LAB_OPTIMIZED)
    return g_bytes_ref(product == LTS_LAB_TRACE ? answer->trace : answer->product);
  LtsWorkerCall call = {&lts_request_facts, &(LtsBlob){answer->product}, _("Reading bitcode")};
  g_autoptr(LtsReply) reply = lts_worker_call(&call, lab->cancellable, error);
  return reply ? lts_encode(&lts_request_facts.answer, reply->answer) : NULL;
}

static gboolean check_cached(const LtsLab *lab, const LtsCompileRequest *request, GError **error) {
  for (guint i = 0; i < request->modules->len; i++) {
    const LtsJobModule *module = &g_array_index(request->modules, LtsJobModule, i);
    g_autofree char *name = lts_job_restore_names(module->path);
    if (!g_file_test(module->file, G_FILE_TEST_EXISTS))
      return lts_fail_uncached(error, name);
  }
  for (guint i = 0; i < request->files->len; i++) {
    const LtsJobFile *file = &g_array_index(request->files, LtsJobFile, i);
    if (!lts_cache_has_file(lab->cache, file->content))
      return lts_fail_uncached(error, file->path);
  }
  return TRUE;
}

/* How far to compile a module. */
typedef struct {
  LtsPoint stop;
  gboolean want_product;
  gboolean want_trace;
  const char *listing;
  guint64 listed_guid;
  gboolean adds_lines;
} Probe;

static LtsReply *run_probe(LtsLab *lab, Probe probe, const LtsSettings *settings,
                           LtsModuleId module, GError **error) {
  const LtsRun *run = lab->run;
  if (!lts_consent_require(lab->consent, error) || !open_cache(lab, error))
    return NULL;
  g_autoptr(LtsThinLink) link = settings == run->info->settings
                                    ? lts_thin_link_ref(run->link)
                                    : lts_thin_link_run(run->link->index, settings, 1);
  g_autoptr(LtsConfig) config = lts_config_new(run->line, settings);
  g_autoptr(GPtrArray) plans = lts_unit_make_plans(link, module);
  g_autoptr(GPtrArray) units = lts_units_new(plans, config);
  if (units->len == 0) {
    lts_fail(error, LTS_ERROR_UNSUPPORTED, _("%s is a full-LTO module, which only lld compiles"),
             get_module(lab, module)->name);
    return NULL;
  }
  const LtsUnit *unit = units->pdata[0];
  g_autoptr(LtsBackendFiles) files =
      lts_backend_files_new(config, run->recipe->directory, run->inputs, lab->cache);
  lts_backend_files_expect(files, run->inputs);
  g_auto(LtsCompileRequest) request = lts_job_make(unit, files, lab->cache);
  request.stop = probe.stop;
  request.adds_lines = probe.adds_lines;
  request.dwarf_name = probe.adds_lines ? NULL : request.dwarf_name;
  request.listing = probe.listing;
  request.listed_guid = probe.listed_guid;
  request.wants_sites |= probe.listing != NULL;
  request.want_product = probe.want_product;
  request.want_trace = probe.want_trace;
  if (probe.want_trace || probe.adds_lines)
    request.reuse = (LtsReuseRules){0};
  g_autofree char *name = lts_unit_dup_name(unit);
  g_autofree char *what = g_strdup_printf(_("The backend of %s"), name);
  LtsWorkerCall call = {&lts_request_compile, &request, what};
  return check_cached(lab, &request, error) ? lts_worker_call(&call, lab->cancellable, error)
                                            : NULL;
}

static LtsListing *load_listing(LtsLab *lab, LtsHash key) {
  g_autoptr(GBytes) bytes = lts_cache_load_note(lab->cache, key);
  return lts_decode(&lts_listing_schema, bytes);
}

static LtsListing *save_listing(LtsLab *lab, LtsHash key, GBytes *bytes, GError **error) {
  LtsListing *listing = lts_decode(&lts_listing_schema, bytes);
  if (listing)
    lts_cache_save_note(lab->cache, key, bytes, NULL);
  else
    lts_fail(error, LTS_ERROR_TOOL, _("the worker has listed no code"));
  return listing;
}

LtsListing *lts_lab_read_listing(LtsLab *lab, LtsDefId def, GError **error) {
  const LtsIndexModule *home = &lab->index->modules[lab->index->defs[def].module];
  const char *name = lab->index->symbols[lab->index->defs[def].symbol].name;
  if (!open_cache(lab, error))
    return NULL;
  LtsHasher *hasher = start_key(lab, "listing as compiled");
  lts_hasher_add_hash(hasher, home->module->bitcode.content);
  lts_hasher_add_text(hasher, name);
  LtsHash key = lts_hasher_finish(hasher);
  LtsListing *listing = load_listing(lab, key);
  g_autoptr(GBytes) bitcode =
      listing ? NULL : lts_module_load_bitcode(home->module, lab->cache, error);
  if (!bitcode)
    return listing;
  LtsWorkerCall call = {&lts_request_list,
                        &(LtsListRequest){bitcode, home->summary.source_file, name},
                        home->module->name};
  g_autoptr(LtsReply) reply = lts_worker_call(&call, lab->cancellable, error);
  return reply ? save_listing(lab, key, ((LtsBlob *)reply->answer)->bytes, error) : NULL;
}

static LtsListing *make_listing(LtsLab *lab, Probe probe, const LtsSettings *settings,
                                LtsModuleId module, GError **error) {
  if (!lts_consent_require(lab->consent, error) || !open_cache(lab, error))
    return NULL;
  LtsHasher *hasher = start_backend_key(lab, "listing", settings, module);
  lts_hasher_add_number(hasher, probe.stop);
  lts_hasher_add_number(hasher, probe.listed_guid);
  lts_hasher_add_text(hasher, probe.listing);
  LtsHash key = lts_hasher_finish(hasher);
  LtsListing *listing = load_listing(lab, key);
  g_autoptr(LtsReply) reply = listing ? NULL : run_probe(lab, probe, settings, module, error);
  return reply ? save_listing(lab, key, ((LtsCompileAnswer *)reply->answer)->product, error)
               : listing;
}

LtsListing *lts_lab_make_listing(LtsLab *lab, LtsModuleId module, LtsPoint point,
                                 LtsSymbolId symbol, GError **error) {
  const LtsSymbol *listed = &lab->index->symbols[symbol];
  return make_listing(lab, (Probe){point, TRUE, .listing = listed->name, listed->guid},
                      lab->run->info->settings, module, error);
}

char *lts_lab_list(LtsLab *lab, const LtsSettings *settings, LtsModuleId module, LtsPoint point,
                   const char *function, GError **error) {
  g_autoptr(LtsListing) listing =
      make_listing(lab, (Probe){point, TRUE, .listing = function}, settings, module, error);
  return listing ? lts_listing_dup_text(listing) : NULL;
}

GBytes *lts_lab_make(LtsLab *lab, LtsLabProduct product, const LtsSettings *settings,
                     LtsModuleId module, GError **error) {
  if (!open_cache(lab, error))
    return NULL;
  LtsHasher *hasher = start_backend_key(lab, "lab product", settings, module);
  lts_hasher_add_number(hasher, product);
  LtsHash key = lts_hasher_finish(hasher);
  GBytes *bytes = lts_cache_load_note(lab->cache, key);
  if (bytes)
    return bytes;
  static const Probe probes[] = {
      [LTS_LAB_OUTCOME] = {LTS_POINT_OBJECT},
      [LTS_LAB_DECISIONS] = {LTS_POINT_OPTIMIZED},
      [LTS_LAB_WITH_LINES] = {LTS_POINT_OBJECT, .adds_lines = TRUE},
      [LTS_LAB_IMPORTED] = {LTS_POINT_IMPORTED, .want_product = TRUE},
      [LTS_LAB_OPTIMIZED] = {LTS_POINT_OPTIMIZED, .want_product = TRUE},
      [LTS_LAB_TRACE] = {LTS_POINT_OBJECT, .want_trace = TRUE},
  };
  g_autoptr(LtsReply) reply = run_probe(lab, probes[product], settings, module, error);
  bytes = reply ? take_product(lab, product, reply->answer, error) : NULL;
  /* A full cache costs only the next asking's time. */
  if (bytes)
    lts_cache_save_note(lab->cache, key, bytes, NULL);
  return bytes;
}

LtsOutcome *lts_lab_make_outcome(LtsLab *lab, LtsLabProduct product, const LtsSettings *settings,
                                 LtsModuleId module, GError **error) {
  g_autoptr(GBytes) packed = lts_lab_make(lab, product, settings, module, error);
  LtsThresholds thresholds = lts_thresholds_from_settings(settings);
  return packed ? lts_outcome_unpack(packed, &thresholds, error) : NULL;
}

typedef struct {
  LtsLabFunc func;
  gpointer data;
  GError **failures; /* For each item. */
} Loop;

static void run_item(guint item, guint thread, gpointer data) {
  Loop *loop = data;
  loop->func(item, loop->data, &loop->failures[item]);
}

gboolean lts_lab_for_each(guint n_items, LtsLabFunc func, gpointer data, GError **error) {
  g_autofree GError **failures = g_new0(GError *, n_items + 1);
  lts_parallel_for(n_items, g_get_num_processors(), run_item, &(Loop){func, data, failures});
  gboolean done = TRUE;
  for (guint i = 0; i < n_items; i++) {
    if (failures[i] && done)
      g_propagate_error(error, g_error_copy(failures[i]));
    done = done && !failures[i];
    g_clear_error(&failures[i]);
  }
  return done;
}

typedef struct {
  LtsLab *lab;
  LtsLabProduct product;
  const LtsSettings *settings;
  const GArray *modules;
  gpointer *outcomes;
} Series;

static gboolean make_item(guint item, gpointer data, GError **error) {
  const Series *series = data;
  LtsModuleId module = g_array_index(series->modules, LtsModuleId, item);
  series->outcomes[item] =
      lts_lab_make_outcome(series->lab, series->product, series->settings, module, error);
  return series->outcomes[item] != NULL;
}

static void free_outcome(gpointer outcome) {
  g_clear_pointer(&outcome, lts_outcome_free);
}

GPtrArray *lts_lab_make_outcomes(LtsLab *lab, LtsLabProduct product, const LtsSettings *settings,
                                 const GArray *modules, GError **error) {
  g_autoptr(GPtrArray) outcomes = g_ptr_array_new_with_free_func(free_outcome);
  g_ptr_array_set_size(outcomes, (int)modules->len);
  Series series = {lab, product, settings, modules, outcomes->pdata};
  return lts_lab_for_each(modules->len, make_item, &series, error) ? g_steal_pointer(&outcomes)
                                                                   : NULL;
}
