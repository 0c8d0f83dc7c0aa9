/* Files and folders. */
#pragma once

#include <glib.h>

/* The whole file, mapped for reading. The mapping lasts as long as the bytes do. */
GBytes *lts_file_map(const char *path, GError **error);

/* Whether both paths lead to one file, by symbolic or hard links too. */
gboolean lts_file_is_same(const char *one, const char *other);

/* The names in a folder, sorted, without hidden ones. */
#define lts_folder_list(folder, error) lts_folder_list_but(folder, ".", error)
/* Without those that begin with `prefix`. */
GStrv lts_folder_list_but(const char *folder, const char *prefix, GError **error);

/* With all that is in it, as far as it can. It never follows a symbolic link. */
void lts_folder_remove(const char *path);
