#include "core/backend/workers/job.h"

#include "core/backend/workers/channel.h"

char *lts_job_dup_module_path(const LtsIndex *index, LtsModuleId module) {
  g_autofree char *name = g_utf8_make_valid(index->modules[module].module->name, -1);
  return g_strdup_printf("%010u>%s", index->modules[module].module->rank, name);
}

char *lts_job_restore_names(const char *messages) {
  g_autoptr(GRegex) rank = g_regex_new("[0-9]{10}>", G_REGEX_RAW, 0, NULL);
  return g_regex_replace_literal(rank, messages, -1, 0, "", 0, NULL);
}

char *lts_job_dup_plan_path(LtsModuleId module, gpointer index) {
  return lts_job_dup_module_path(index, module);
}

typedef struct {
  GVariantBuilder list;
  GHashTable *listed;
  LtsNaming naming;
  LtsCache *cache;
} Files;

static void add_file(Files *files, const LtsPlan *plan, LtsModuleId id) {
  const LtsIndex *index = plan->link->index;
  const LtsIndexModule *module = &index->modules[id];
  if (!g_hash_table_add(files->listed, (gpointer)module))
    return;
  const LtsBitcode *bitcode = &module->module->bitcode;
  g_autofree char *path = lts_job_dup_module_path(index, id);
  g_autofree char *file = lts_cache_dup_file_path(files->cache, bitcode->file);
  g_variant_builder_add(&files->list, "(s^ayttt^ay)", path, file, bitcode->offset, bitcode->size,
                        lts_plan_get_identity(plan, id, files->naming),
                        module->summary.source_file);
}

static void insert_array(GVariantDict *job, const char *key, GArray *array) {
  gsize size = (gsize)array->len * g_array_get_element_size(array);
  g_variant_dict_insert_value(job, key, lts_variant_new_data(array->data, size));
}

GVariantDict *lts_job_new(const LtsUnit *unit, LtsNaming naming, LtsCache *cache) {
  g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
  Files files = {G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" LTS_JOB_FILE_TYPE)), listed, naming,
                 cache};
  GVariantBuilder plans = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(say)"));
  for (guint i = 0; i < unit->plans->len; i++) {
    const LtsPlan *plan = lts_unit_get_plan(unit, i);
    LtsIndex *index = plan->link->index;
    add_file(&files, plan, plan->module);
    for (guint32 source = 0; source < plan->n_sources; source++)
      add_file(&files, plan, plan->sources[source].module);
    g_autofree char *path = lts_job_dup_module_path(index, plan->module);
    g_autoptr(GBytes) file = plan->adopted
                                 ? g_bytes_ref(plan->adopted)
                                 : lts_plan_write(plan, naming, lts_job_dup_plan_path, index);
    g_variant_builder_add(&plans, "(s@ay)", path, lts_variant_new_bytes(file));
  }
  GVariantDict *job = g_variant_dict_new(NULL);
  g_variant_dict_insert_value(job, "config", unit->config->value);
  g_variant_dict_insert_value(job, "files", g_variant_builder_end(&files.list));
  g_variant_dict_insert_value(job, "plans", g_variant_builder_end(&plans));
  g_variant_dict_insert(job, "dwarf-name", "^ay", unit->dwarf_name);
  insert_array(job, "overrides", unit->overrides);
  if (unit->merged)
    insert_array(job, "merged", unit->merged);
  return job;
}
