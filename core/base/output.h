/* Files and folders that the user names as outputs. Each appears whole or not at all, and never
 * takes the place of a workspace, of a workspace's journal, or of one of `inputs`: the paths of the
 * files that the link reads, or NULL. Every error names the output.
 */
#pragma once

#include "core/base/error.h"

/* Whether an output may go there. Writing checks this too; call it before long work. */
gboolean lts_output_check(const char *path, GStrv inputs, GError **error);

/* Follows symbolic links, and writes to a pipe or a device as it is. `mode` is subject to the
 * umask. Unless it is executable, a file keeps its own mode, and a read-only one is refused. */
gboolean lts_output_save(const char *path, GBytes *content, int mode, GStrv inputs, GError **error);

/* The same for content that comes in parts. */
typedef struct LtsOutputFile LtsOutputFile;

LtsOutputFile *lts_output_file_open(const char *path, int mode, GStrv inputs, GError **error);
gboolean lts_output_file_write(LtsOutputFile *file, const void *data, gsize size, GError **error);
gboolean lts_output_file_commit(LtsOutputFile *file, GError **error);
/* Without a commit, what was at the path stays. */
void lts_output_file_free(LtsOutputFile *file);

/* A folder's new entries are written below `draft`, and moved into it together. */
typedef struct {
  char *path;
  char *draft;
  int lock; /* Two exports to one folder take turns. */
  gboolean is_new;
} LtsOutputFolder;

/* Makes the folder if it is missing. */
LtsOutputFolder *lts_output_folder_open(const char *path, GError **error);
/* `name` can have folders of its own. */
gboolean lts_output_folder_add(const LtsOutputFolder *folder, const char *name, const void *data,
                               gsize size, GError **error);
/* The names that it has already, hidden ones too. */
GStrv lts_output_folder_list(const LtsOutputFolder *folder, GError **error);
/* First removes the files whose names match the regular expression `outdated`, unless that is NULL,
 * so that the folder never has some of each. */
gboolean lts_output_folder_commit(LtsOutputFolder *folder, const char *outdated, GStrv inputs,
                                  GError **error);
/* Without a commit, the folder stays as it was. */
void lts_output_folder_free(LtsOutputFolder *folder);

/* Sets errno if it fails. */
gboolean lts_write_all(int fd, const void *data, gsize size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsOutputFile, lts_output_file_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsOutputFolder, lts_output_folder_free)
