#include "core/backend/link/deliver.h"

#include "core/base/paths.h"
#include "core/capture/command/arguments.h"

#include <string.h>

GStrv lts_link_dup_input_paths(const LtsRecipe *recipe, GPtrArray *inputs) {
  GPtrArray *paths = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  for (guint i = 0; inputs && i < inputs->len; i++)
    g_ptr_array_add(paths,
                    lts_path_resolve(recipe->directory, ((LtsInput *)inputs->pdata[i])->path));
  g_autoptr(GArray) arguments = lts_arguments_split((const char *const *)recipe->arguments, NULL);
  for (guint i = 0; arguments && i < arguments->len; i++) {
    const char *path = lts_argument_get_path(lts_arguments_begin(arguments) + i);
    if (path)
      g_ptr_array_add(paths, lts_path_resolve(recipe->directory, path));
  }
  for (GStrv word = recipe->written; word && *word; word++)
    if (strchr(*word, '@'))
      g_ptr_array_add(paths, lts_path_resolve(recipe->directory, strchr(*word, '@') + 1));
  return (GStrv)g_ptr_array_free(paths, FALSE);
}

gboolean lts_deliver_file(LtsCache *cache, LtsHash content, const char *path, int mode,
                          GStrv inputs, GError **error) {
  g_autoptr(GBytes) bytes = lts_cache_load_file(cache, content);
  return bytes ? lts_output_save(path, bytes, mode, inputs, error) : lts_fail_uncached(error, path);
}

gboolean lts_deliver_into(LtsCache *cache, LtsHash content, const LtsOutputFolder *folder,
                          const char *name, GError **error) {
  g_autoptr(GBytes) bytes = lts_cache_load_file(cache, content);
  return bytes ? lts_output_folder_add(folder, name, g_bytes_get_data(bytes, NULL),
                                       g_bytes_get_size(bytes), error)
               : lts_fail_uncached(error, name);
}
