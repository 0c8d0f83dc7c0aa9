#include "core/capture/record/recent.h"

#include <sys/stat.h>

/* The output's stamp, directory, arguments, linker, command, driver, compile level and kept files.
 */
#define LINK_TYPE "(tayaayayaayaaymsa(aytt))"

static LtsHash compute_key(const char *directory) {
  LtsHasher *hasher = lts_hasher_new("recent links 1");
  lts_hasher_add_text(hasher, directory);
  return lts_hasher_finish(hasher);
}

/* 0 if the output is missing. */
static guint64 stamp_output(const LtsRecipe *recipe) {
  g_autofree char *output = lts_recipe_dup_output(recipe);
  struct stat status;
  return stat(output, &status) == 0 ? lts_hash_data(&status.st_mtim, sizeof status.st_mtim).low : 0;
}

static gboolean unpack_kept_files(GVariantIter *files, LtsRecipe *recipe, LtsCache *cache) {
  const char *path;
  LtsHash hash;
  while (g_variant_iter_next(files, "(^&aytt)", &path, &hash.high, &hash.low)) {
    g_autoptr(GBytes) content = lts_cache_load_file(cache, hash);
    if (!content)
      return FALSE;
    lts_recipe_keep(recipe, path, content);
  }
  return TRUE;
}

static LtsRecipe *unpack(GVariant *link, const char *directory, LtsCache *cache) {
  g_autoptr(LtsRecipe) recipe = lts_recipe_new();
  g_autoptr(GVariantIter) files = NULL;
  guint64 stamp;
  g_variant_get(link, "(t^ay^aay^ay^aay^aaymsa(aytt))", &stamp, &recipe->directory,
                &recipe->arguments, &recipe->linker, &recipe->command, &recipe->driver,
                &recipe->compile_level, &files);
  recipe->command_directory = g_strdup(directory);
  recipe->owner = lts_recipe_dup_current_owner();
  return stamp == stamp_output(recipe) && unpack_kept_files(files, recipe, cache)
             ? g_steal_pointer(&recipe)
             : NULL;
}

GPtrArray *lts_recent_load(const char *directory, LtsCache *cache) {
  GPtrArray *links = lts_recipe_array_new();
  g_autoptr(GBytes) note = lts_cache_load_note(cache, compute_key(directory));
  if (!note)
    return links;
  g_autoptr(GVariant) list = g_variant_new_from_bytes(G_VARIANT_TYPE("a" LINK_TYPE), note, TRUE);
  for (gsize i = 0; i < g_variant_n_children(list); i++) {
    g_autoptr(GVariant) link = g_variant_get_child_value(list, i);
    LtsRecipe *recipe = unpack(link, directory, cache);
    if (recipe)
      g_ptr_array_add(links, recipe);
  }
  return links;
}

/* Their kept files are in the cache already. */
static void pack(GPtrArray *links, GHashTable *outputs, GVariantBuilder *list) {
  for (guint i = 0; i < links->len; i++) {
    const LtsRecipe *recipe = links->pdata[i];
    guint64 stamp = stamp_output(recipe);
    if (!stamp || !g_hash_table_add(outputs, lts_recipe_dup_output(recipe)))
      continue;
    GVariantBuilder files;
    g_variant_builder_init(&files, G_VARIANT_TYPE("a(aytt)"));
    for (guint j = 0; j < recipe->kept->len; j++) {
      const LtsKeptFile *file = recipe->kept->pdata[j];
      LtsHash hash = lts_hash_bytes(file->content);
      g_variant_builder_add(&files, "(^aytt)", file->path, hash.high, hash.low);
    }
    g_variant_builder_add(list, "(t^ay^aay^ay^aay^aaymsa(aytt))", stamp, recipe->directory,
                          recipe->arguments, recipe->linker, recipe->command,
                          recipe->driver ? recipe->driver : (char *[]){NULL}, recipe->compile_level,
                          &files);
  }
}

gboolean lts_recent_add(const char *directory, GPtrArray *links, LtsCache *cache, GError **error) {
  g_autoptr(GPtrArray) earlier = lts_recent_load(directory, cache);
  g_autoptr(GHashTable) outputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  GVariantBuilder builder;
  g_variant_builder_init(&builder, G_VARIANT_TYPE("a" LINK_TYPE));
  pack(links, outputs, &builder);
  pack(earlier, outputs, &builder);
  g_autoptr(GVariant) list = g_variant_ref_sink(g_variant_builder_end(&builder));
  g_autoptr(GBytes) note = g_variant_get_data_as_bytes(list);
  return lts_cache_save_note(cache, compute_key(directory), note, error);
}
