#include "core/backend/plan/job.h"

char *lts_job_dup_module_path(const LtsIndex *index, LtsModuleId module) {
  g_autofree char *name = g_utf8_make_valid(index->modules[module].module->name, -1);
  return g_strdup_printf("%010u>%s", index->modules[module].module->rank, name);
}

char *lts_job_restore_names(const char *messages) {
  if (!*messages)
    return g_strdup("");
  g_autoptr(GRegex) rank = g_regex_new("[0-9]{10}>", G_REGEX_RAW, 0, NULL);
  return g_regex_replace_literal(rank, messages, -1, 0, "", 0, NULL);
}

static char *dup_plan_path(LtsModuleId module, gpointer index) {
  return lts_job_dup_module_path(index, module);
}

static void clear_module(gpointer data) {
  LtsJobModule *module = data;
  g_free((char *)module->path);
  g_free((char *)module->file);
  g_bytes_unref(module->plan);
}

static LtsJobModule make_module(const LtsPlan *plan, LtsModuleId id, LtsCache *cache) {
  const LtsIndexModule *module = &plan->link->index->modules[id];
  const LtsBitcode *bitcode = &module->module->bitcode;
  return (LtsJobModule){lts_job_dup_module_path(plan->link->index, id),
                        lts_cache_dup_file_path(cache, bitcode->file),
                        bitcode->offset,
                        bitcode->size,
                        lts_plan_get_digits(plan, id),
                        module->summary.source_file};
}

LtsCompileRequest lts_job_make(const LtsUnit *unit, const LtsBackendFiles *files, LtsCache *cache) {
  GArray *modules = g_array_new(FALSE, FALSE, sizeof(LtsJobModule));
  g_array_set_clear_func(modules, clear_module);
  g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < unit->plans->len; i++) {
    const LtsPlan *plan = lts_unit_get_plan(unit, i);
    LtsJobModule own = make_module(plan, plan->module, cache);
    own.plan = lts_plan_write(plan, dup_plan_path, plan->link->index);
    g_array_append_val(modules, own);
    g_hash_table_add(listed, GUINT_TO_POINTER(plan->module));
  }
  for (guint i = 0; i < unit->plans->len; i++) {
    const LtsPlan *plan = lts_unit_get_plan(unit, i);
    for (guint32 at = 0; at < plan->n_sources; at++) {
      if (!g_hash_table_add(listed, GUINT_TO_POINTER(plan->sources[at].module)))
        continue;
      LtsJobModule source = make_module(plan, plan->sources[at].module, cache);
      g_array_append_val(modules, source);
    }
  }
  LtsCompileRequest request = {unit->config->llvm,
                               modules,
                               .overrides = unit->overrides,
                               .merged = unit->merged,
                               .dwarf_name = unit->dwarf_name,
                               .reuse = {unit->config->function_key, .keeps_import = TRUE},
                               .stop = LTS_POINT_OBJECT,
                               .want_product = TRUE,
                               .rulings = unit->rulings,
                               .wants_sites = unit->calls != NULL,
                               .calls = lts_unit_get_calls(unit),
                               .knobs = unit->config->knobs};
  lts_backend_files_offer(files, &request);
  return request;
}

void lts_job_clear(LtsCompileRequest *request) {
  g_array_unref(request->modules);
}
