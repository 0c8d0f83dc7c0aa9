#include "core/backend/plan/backend-files.h"

#include "core/base/paths.h"

struct LtsBackendFiles {
  const char *directory;
  LtsCache *cache;
  GPtrArray *inputs;
  GHashTable *is_input; /* From a path to its place in `inputs`. */
  GHashTable *copies;   /* From a path to an LtsInput: the file as this run has it. */
  GArray *offered;      /* LtsJobFile: the same, for jobs. */
  GTree *kept;          /* Those of `copies` that the objects of this run have read. */
};

static void clear_offered(gpointer data) {
  g_free((char *)((LtsJobFile *)data)->path);
  g_free((char *)((LtsJobFile *)data)->copy);
}

static LtsInput copy_file(const LtsBackendFiles *files, const char *path) {
  g_autofree char *place = lts_path_resolve(files->directory, path);
  char *data;
  gsize size;
  LtsHash content;
  if (!g_file_get_contents(place, &data, &size, NULL))
    return (LtsInput){.kind = LTS_INPUT_INCLUDED};
  g_autoptr(GBytes) bytes = g_bytes_new_take(data, size);
  /* If the cache is full, so that the copy is missing, storing the backend's object fails too. */
  if (!lts_cache_save_file(files->cache, bytes, &content, NULL))
    content = lts_hash_bytes(bytes);
  return (LtsInput){.kind = LTS_INPUT_INCLUDED, .content = content, .size = size};
}

/* A file is copied once, so that all backends of a run have the same. */
static const LtsInput *get_copy(LtsBackendFiles *files, const char *path) {
  LtsInput *copy = g_hash_table_lookup(files->copies, path);
  if (copy)
    return copy;
  const LtsInput *input = g_hash_table_lookup(files->is_input, path);
  copy = g_new(LtsInput, 1);
  *copy = input ? *input : copy_file(files, path);
  copy->path = g_strdup(path);
  LtsJobFile file = {copy->path, copy->content};
  if (!lts_hash_equal(copy->content, (LtsHash){0}))
    file.copy = lts_cache_dup_file_path(files->cache, copy->content);
  g_array_append_val(files->offered, file);
  g_hash_table_insert(files->copies, copy->path, copy);
  return copy;
}

/* An option that ends in the path of an input is likely to have it read. */
static void expect_named(LtsBackendFiles *files, const char *const *options, gsize count) {
  for (gsize i = 0; i < count; i++) {
    const char *equals = options[i] ? strchr(options[i], '=') : NULL;
    if (options[i] && g_hash_table_contains(files->is_input, options[i]))
      get_copy(files, options[i]);
    else if (equals && g_hash_table_contains(files->is_input, equals + 1))
      get_copy(files, equals + 1);
  }
}

LtsBackendFiles *lts_backend_files_new(const LtsConfig *config, const char *directory,
                                       GPtrArray *inputs, LtsCache *cache) {
  LtsBackendFiles *files = g_new(LtsBackendFiles, 1);
  *files = (LtsBackendFiles){directory,
                             cache,
                             inputs,
                             lts_input_array_index(inputs),
                             g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                             g_array_new(FALSE, FALSE, sizeof(LtsJobFile)),
                             g_tree_new((GCompareFunc)strcmp)};
  g_array_set_clear_func(files->offered, clear_offered);
  const LtsLlvmConfig *llvm = &config->llvm;
  const char *named[] = {llvm->sample_profile, llvm->cs_profile, llvm->block_sections};
  expect_named(files, named, G_N_ELEMENTS(named));
  expect_named(files, llvm->options, g_strv_length((GStrv)llvm->options));
  expect_named(files, llvm->pass_plugins, g_strv_length((GStrv)llvm->pass_plugins));
  return files;
}

void lts_backend_files_free(LtsBackendFiles *files) {
  g_hash_table_unref(files->is_input);
  g_hash_table_unref(files->copies);
  g_tree_unref(files->kept);
  g_array_unref(files->offered);
  g_free(files);
}

void lts_backend_files_expect(LtsBackendFiles *files, GPtrArray *inputs) {
  for (guint i = 0; i < inputs->len; i++) {
    const LtsInput *input = inputs->pdata[i];
    /* What lld has read of this run was not added by a backend. */
    if ((input->kind == LTS_INPUT_OTHER || input->kind == LTS_INPUT_INCLUDED) &&
        (inputs == files->inputs || !g_hash_table_contains(files->is_input, input->path)))
      get_copy(files, input->path);
  }
}

void lts_backend_files_offer(const LtsBackendFiles *files, LtsCompileRequest *request) {
  request->files = files->offered;
  request->directory = files->directory;
}

const char *lts_backend_files_find_changed(LtsBackendFiles *files, const GArray *reads) {
  for (guint i = 0; i < reads->len; i++) {
    const LtsJobFile *read = &g_array_index(reads, LtsJobFile, i);
    const LtsInput *copy = get_copy(files, read->path);
    if (!lts_hash_equal(copy->content, read->content))
      return copy->path;
  }
  return NULL;
}

void lts_backend_files_keep(LtsBackendFiles *files, const GArray *reads) {
  for (guint i = 0; i < reads->len; i++) {
    const LtsInput *copy = get_copy(files, g_array_index(reads, LtsJobFile, i).path);
    if (!lts_hash_equal(copy->content, (LtsHash){0}) &&
        !g_hash_table_contains(files->is_input, copy->path))
      g_tree_insert(files->kept, copy->path, (gpointer)copy);
  }
}

void lts_backend_files_add_to_inputs(LtsBackendFiles *files) {
  for (GTreeNode *next = g_tree_node_first(files->kept); next; next = g_tree_node_next(next))
    lts_input_array_add(files->inputs, g_tree_node_value(next));
}
