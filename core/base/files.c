#include "core/base/files.h"

#include "core/base/order.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

GBytes *lts_file_map(const char *path, GError **error) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
  return file ? g_mapped_file_get_bytes(file) : NULL;
}

gboolean lts_file_is_same(const char *one, const char *other) {
  struct stat first;
  struct stat second;
  return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

GStrv lts_folder_list_but(const char *folder, const char *prefix, GError **error) {
  g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
  if (!listing)
    return NULL;
  GPtrArray *names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  for (const char *name; (name = g_dir_read_name(listing));)
    if (!g_str_has_prefix(name, prefix))
      g_ptr_array_add(names, g_strdup(name));
  g_ptr_array_sort(names, lts_compare_texts);
  return (GStrv)g_ptr_array_free(names, FALSE);
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)remove(path);
  return 0;
}

void lts_folder_remove(const char *path) {
  nftw(path, remove_one, 16, FTW_DEPTH | FTW_PHYS);
}
