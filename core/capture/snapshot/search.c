#include "core/capture/snapshot/search.h"

#include <string.h>

static GPtrArray *list_folders(GArray *arguments) {
  GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
  const char *sysroot = lts_arguments_get_last(arguments, "sysroot");
  for (guint i = 0; i < arguments->len; i++) {
    const LtsArgument *argument = &g_array_index(arguments, LtsArgument, i);
    if (argument->role == LTS_ARGUMENT_FOLDER)
      g_ptr_array_add(folders, *argument->value == '=' ? g_build_filename(sysroot ? sysroot : "",
                                                                          argument->value + 1, NULL)
                                                       : g_strdup(argument->value));
  }
  return folders;
}

static char *search(GPtrArray *folders, const char *const *names, const LtsStatCache *stats) {
  for (guint i = 0; i < folders->len; i++) {
    for (const char *const *name = names; *name; name++) {
      g_autofree char *path = g_build_filename(folders->pdata[i], *name, NULL);
      if (lts_stat_cache_has_file(stats, path))
        return g_steal_pointer(&path);
    }
  }
  return NULL;
}

static char *search_library(GPtrArray *folders, const char *name, gboolean only_static,
                            const LtsStatCache *stats) {
  if (*name == ':')
    return search(folders, (const char *[]){name + 1, NULL}, stats);
  g_autofree char *shared = g_strconcat("lib", name, ".so", NULL);
  g_autofree char *archive = g_strconcat("lib", name, ".a", NULL);
  const char *names[] = {shared, archive, NULL};
  return search(folders, only_static ? names + 1 : names, stats);
}

GPtrArray *lts_search_named_files(GArray *arguments, const LtsStatCache *stats) {
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) folders = list_folders(arguments);
  gboolean only_static = FALSE;
  for (guint i = 0; i < arguments->len; i++) {
    const LtsArgument *argument = &g_array_index(arguments, LtsArgument, i);
    const char *named = lts_argument_get_path(argument);
    char *path = NULL;
    if (g_str_equal(argument->name, "static") || g_str_equal(argument->name, "no-static"))
      only_static = g_str_equal(argument->name, "static");
    else if (argument->role == LTS_ARGUMENT_LIBRARY)
      path = search_library(folders, argument->value, only_static, stats);
    else if (named && *named && lts_stat_cache_has_file(stats, named))
      path = g_strdup(named);
    else if (argument->role == LTS_ARGUMENT_SCRIPT)
      path = search(folders, (const char *[]){named, NULL}, stats);
    if (path)
      g_ptr_array_add(paths, path);
  }
  return paths;
}

/* For libx.a this is libx.so, and the other way round. */
static char *dup_other_library(const char *name) {
  gboolean is_archive = g_str_has_suffix(name, ".a");
  if (!is_archive && !g_str_has_suffix(name, ".so"))
    return NULL;
  return g_strdup_printf("%.*s%s", (int)(strrchr(name, '.') - name), name,
                         is_archive ? ".so" : ".a");
}

static void hash_presence(const char *folder, const char *name, const LtsStatCache *stats,
                          LtsHasher *hasher) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  lts_hasher_add_number(hasher, lts_stat_cache_has_file(stats, path));
}

void lts_search_hash_rivals(GArray *arguments, GPtrArray *inputs, const LtsStatCache *stats,
                            LtsHasher *hasher) {
  g_autoptr(GHashTable) unnamed = lts_input_array_index(inputs);
  g_autoptr(GPtrArray) folders = list_folders(arguments);
  for (guint i = 0; i < arguments->len; i++) {
    const LtsArgument *argument = &g_array_index(arguments, LtsArgument, i);
    const char *path = lts_argument_get_path(argument);
    if (path && !g_hash_table_remove(unnamed, path))
      hash_presence("", path, stats, hasher);
    /* What -l finds can be named directly too, and then is not among those below. */
    for (int only_static = FALSE; argument->role == LTS_ARGUMENT_LIBRARY && only_static <= TRUE;
         only_static++) {
      g_autofree char *found = search_library(folders, argument->value, only_static, stats);
      lts_hasher_add_text(hasher, found);
    }
  }

  g_ptr_array_add(folders, g_strdup("."));
  for (guint i = 0; i < inputs->len; i++) {
    const char *path = ((const LtsInput *)inputs->pdata[i])->path;
    if (!g_hash_table_contains(unnamed, path))
      continue;
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *other = dup_other_library(name);
    for (guint j = 0; j < folders->len; j++) {
      hash_presence(folders->pdata[j], name, stats, hasher);
      if (other)
        hash_presence(folders->pdata[j], other, stats, hasher);
    }
  }
}
