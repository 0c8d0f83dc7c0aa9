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
