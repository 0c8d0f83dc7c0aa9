#include "core/base/versions.h"

#include "core/base/files.h"

#define FOLDER ".versions"

gboolean lts_version_keep(const char *folder, GBytes *content, GError **error) {
  g_autofree char *md5 = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, content);
  g_autofree char *place = g_build_filename(folder, FOLDER, NULL);
  g_autofree char *path = g_build_filename(place, md5, NULL);
  gsize size;
  const char *text = g_bytes_get_data(content, &size);
  g_mkdir_with_parents(place, 0777);
  return g_file_test(path, G_FILE_TEST_EXISTS) ||
         g_file_set_contents(path, size ? text : "", (gssize)size, error);
}

GBytes *lts_version_recall(const char *path, const char *md5) {
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *kept = g_build_filename(folder, FOLDER, md5, NULL);
  g_autoptr(GBytes) content =
      g_file_test(kept, G_FILE_TEST_IS_REGULAR) ? lts_file_map(kept, NULL) : NULL;
  g_autofree char *actual = content ? g_compute_checksum_for_bytes(G_CHECKSUM_MD5, content) : NULL;
  return g_strcmp0(actual, md5) == 0 ? g_steal_pointer(&content) : NULL;
}
