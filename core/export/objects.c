#include "core/export/export.h"

#include "core/analysis/graph/scene.h"
#include "core/backend/link/final-link.h"
#include "core/base/files.h"
#include "core/base/i18n.h"

#define MAX_NAME_BYTES 200
#define OBJECT_NAME "(?s)^\\d+-.*\\.o$"
/* Has a line with the hash of each object that the last export wrote. */
#define MANIFEST ".ltoscope-objects"

char *lts_objects_dup_name(const LtsRun *run, LtsModuleId module) {
  const LtsIndex *index = run->link->index;
  if (run->backends[module].leader != module || !lts_index_has_backend(index, module))
    return NULL;
  g_autofree char *name = lts_module_name_shorten(index->modules[module].module->name);
  gboolean suffixed = g_str_has_suffix(name, ".o") && strlen(name) <= MAX_NAME_BYTES;
  return g_strdup_printf("%0*u-%.*s%s", g_snprintf(NULL, 0, "%u", index->n_modules), module + 1,
                         MAX_NAME_BYTES, name, suffixed ? "" : ".o");
}

/* A file may go if the last export wrote it, or if this one writes the same bytes. */
static gboolean check_replaceable(const LtsOutputFolder *folder, const char *manifest,
                                  GError **error) {
  g_autofree char *old_path = g_build_filename(folder->path, MANIFEST, NULL);
  g_autofree char *old = NULL;
  g_file_get_contents(old_path, &old, NULL, NULL);
  g_autofree char *both = g_strconcat(manifest, old, NULL);
  g_auto(GStrv) lines = g_strsplit(both, "\n", -1);
  g_autoptr(GHashTable) exported = g_hash_table_new(g_str_hash, g_str_equal);
  for (GStrv line = lines; *line; line++)
    g_hash_table_add(exported, *line);
  g_auto(GStrv) names = lts_output_folder_list(folder, error);
  for (GStrv name = names; name && *name; name++) {
    if (!g_regex_match_simple(OBJECT_NAME, *name, G_REGEX_RAW, 0))
      continue;
    g_autofree char *path = g_build_filename(folder->path, *name, NULL);
    g_autoptr(GBytes) bytes =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? lts_file_map(path, NULL) : NULL;
    if (!bytes || !g_hash_table_contains(exported, lts_hash_format(lts_hash_bytes(bytes)).text))
      return lts_fail(error, LTS_ERROR_INPUT,
                      _("%s is named like an exported object, but is not one of the last export "
                        "there; move it away, or name a new folder"),
                      path);
  }
  return names != NULL;
}

gboolean lts_objects_export(const LtsRun *run, const char *path, GStrv inputs, GError **error) {
  g_autoptr(LtsCache) cache = lts_cache_open(error);
  g_autoptr(LtsOutputFolder) folder = cache ? lts_output_folder_open(path, error) : NULL;
  if (!folder)
    return FALSE;
  g_autoptr(GString) manifest = g_string_new(NULL);
  for (LtsModuleId module = 0; module < run->link->index->n_modules; module++) {
    g_autofree char *name = lts_objects_dup_name(run, module);
    if (!name)
      continue;
    if (!lts_deliver_into(cache, run->backends[module].object, folder, name, error))
      return FALSE;
    g_string_append_printf(manifest, "%s\n", lts_hash_format(run->backends[module].object).text);
  }
  return check_replaceable(folder, manifest->str, error) &&
         lts_output_folder_add(folder, MANIFEST, manifest->str, manifest->len, error) &&
         lts_output_folder_commit(folder, OBJECT_NAME, inputs, error);
}
