#include "core/summary/module.h"

#include "core/base/parallel.h"
#include "core/summary/binding.h"

#include <stdio.h>
#include <string.h>

typedef struct {
  const LtsSnapshot *snapshot;
  LtsCache *cache;
  GPtrArray *modules;
  GError **errors; /* One for each module, so that the first in link order is the one reported. */
} Reading;

static void free_module(gpointer data) {
  LtsModule *module = data;
  g_free(module->name);
  g_bytes_unref(module->summary);
  g_bytes_unref(module->binding);
  g_free(module);
}

GPtrArray *lts_module_array_new(void) {
  return g_ptr_array_new_with_free_func(free_module);
}

static void read_module(guint item, guint thread, gpointer data) {
  Reading *reading = data;
  LtsModule *module = reading->modules->pdata[item];
  const LtsLinkedFile *file = reading->snapshot->files->pdata[item];
  GError **error = &reading->errors[item];
  if (!module->summary) {
    g_autoptr(GBytes) bitcode = lts_module_load_bitcode(module, reading->cache, error);
    if (!bitcode)
      return;
    module->summary =
        lts_bitcode_read_summary(g_bytes_get_data(bitcode, NULL), module->bitcode.size, error);
  }
  LtsSummary summary;
  if (module->summary && lts_summary_view(module->summary, &summary, error))
    module->binding = lts_binding_new(&summary, file->resolution);
  else
    g_prefix_error(error, "%s: ", module->name);
}

static int compare_link_names(gconstpointer a, gconstpointer b, gpointer data) {
  const LtsLinkedFile *const *files = data;
  return strcmp(files[*(const guint32 *)a]->link_name, files[*(const guint32 *)b]->link_name);
}

static void rank_modules(const LtsSnapshot *snapshot, GPtrArray *modules) {
  g_autofree guint32 *order = g_new(guint32, modules->len);
  for (guint32 i = 0; i < modules->len; i++)
    order[i] = i;
  g_qsort_with_data(order, (int)modules->len, sizeof *order, compare_link_names,
                    snapshot->files->pdata);
  for (guint32 rank = 0; rank < modules->len; rank++)
    ((LtsModule *)modules->pdata[order[rank]])->rank = rank;
}

GPtrArray *lts_modules_read(const LtsSnapshot *snapshot, LtsCache *cache, LtsSummaryLookup lookup,
                            gpointer lookup_data, guint n_threads, GError **error) {
  g_autoptr(GPtrArray) modules = lts_module_array_new();
  for (guint i = 0; i < snapshot->files->len; i++) {
    const LtsLinkedFile *file = snapshot->files->pdata[i];
    LtsModule module = {.name = g_strdup(file->name), .bitcode = file->bitcode};
    module.summary = lookup ? lookup(file->bitcode.content, lookup_data) : NULL;
    g_ptr_array_add(modules, g_memdup2(&module, sizeof module));
  }
  rank_modules(snapshot, modules);

  g_autofree GError **errors = g_new0(GError *, modules->len);
  Reading reading = {snapshot, cache, modules, errors};
  lts_parallel_for(modules->len, n_threads, read_module, &reading);
  gboolean whole = TRUE;
  for (guint i = 0; i < modules->len; i++) {
    if (errors[i])
      g_propagate_error(whole ? error : NULL, errors[i]);
    whole &= !errors[i];
  }
  return whole ? g_steal_pointer(&modules) : NULL;
}

GBytes *lts_bitcode_load(const char *path, const LtsBitcode *bitcode, GError **error) {
  /* Not mapped: with many threads at it, unmapping costs more than copying. */
  FILE *file = fopen(path, "rbe");
  g_autofree void *data = file ? g_try_malloc(bitcode->size) : NULL;
  gboolean whole = data && fseeko(file, (off_t)bitcode->offset, SEEK_SET) == 0 &&
                   fread(data, bitcode->size, 1, file) == 1;
  if (file)
    (void)fclose(file);
  if (whole && lts_hash_equal(lts_hash_data(data, bitcode->size), bitcode->content))
    return g_bytes_new_take(g_steal_pointer(&data), bitcode->size);
  lts_fail_uncached(error, path);
  return NULL;
}

GBytes *lts_module_load_bitcode(const LtsModule *module, LtsCache *cache, GError **error) {
  g_autofree char *path = lts_cache_dup_file_path(cache, module->bitcode.file);
  GBytes *bitcode = lts_bitcode_load(path, &module->bitcode, NULL);
  if (!bitcode)
    lts_fail_uncached(error, module->name);
  return bitcode;
}
