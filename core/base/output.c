/* An output is written as a draft beside its place, and then renamed. GLib's own replacement would
 * wait for the disk, which no linker does, and overwrites in place when it cannot make a draft.
 *
 * A draft has a fixed name and is locked by its writer, so the next writer clears away the draft
 * of one that was killed, and waits for one that is still at work.
 */
#include "core/base/output.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/paths.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#define DRAFT ".ltoscope-draft"
#define MAX_LINKS 40
#define APPLICATION_ID_OFFSET 68 /* In the header of an SQLite database. */

struct LtsOutputFile {
  char *path;   /* As the user named it. */
  char *target; /* Where its symbolic links lead. */
  char *draft;  /* NULL for a pipe or a device, and after the commit. */
  int fd;
};

/* Unlike realpath(), this follows a link to a file that does not exist yet. */
static char *follow_links(const char *path) {
  char *target = g_strdup(path);
  for (int i = 0; i < MAX_LINKS; i++) {
    g_autofree char *link = g_file_read_link(target, NULL);
    if (!link)
      break;
    g_autofree char *folder = g_path_get_dirname(target);
    g_free(target);
    target = lts_path_resolve(folder, link);
  }
  return target;
}

/* The name comes first: it protects a damaged workspace too, and closing a file would drop the
 * locks that SQLite holds on it in this process. */
static gboolean is_workspace(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
    return FALSE;
  if (g_str_has_suffix(path, ".ltoscope"))
    return TRUE;
  char header[APPLICATION_ID_OFFSET + 4] = "";
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  gboolean is_read = fd >= 0 && read(fd, header, sizeof header) == sizeof header;
  if (fd >= 0)
    close(fd);
  return is_read && strcmp(header, "SQLite format 3") == 0 &&
         memcmp(header + APPLICATION_ID_OFFSET, "LTOS", 4) == 0;
}

static gboolean belongs_to_workspace(const char *path) {
  const char *dash = strrchr(path, '-');
  if (!dash || !g_strv_contains((const char *[]){"-journal", "-wal", "-shm", NULL}, dash))
    return FALSE;
  g_autofree char *database = g_strndup(path, (gsize)(dash - path));
  return is_workspace(database);
}

static gboolean is_stream(const char *path, const char *target) {
  /* A link in /proc can lead to a file that has no name. */
  return g_file_test(path, G_FILE_TEST_EXISTS) &&
         !(g_file_test(path, G_FILE_TEST_IS_REGULAR) && lts_file_is_same(path, target));
}

gboolean lts_output_check(const char *path, GStrv inputs, GError **error) {
  g_autofree char *target = follow_links(path);
  if (is_workspace(target))
    return lts_fail(error, LTS_ERROR_USAGE, _("%s is a workspace; name another file"), path);
  if (belongs_to_workspace(target) || belongs_to_workspace(path))
    return lts_fail(error, LTS_ERROR_USAGE, _("%s is a workspace's journal; name another file"),
                    path);
  for (GStrv input = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? inputs : NULL; input && *input;
       input++)
    if (lts_file_is_same(path, *input))
      return lts_fail(error, LTS_ERROR_USAGE, _("%s is an input of the link; name another file"),
                      path);
  /* What cannot be read might be a workspace. */
  struct stat status;
  if (stat(path, &status) != 0 ? errno != ENOENT
                               : S_ISREG(status.st_mode) && access(path, R_OK) != 0)
    return lts_fail_errno(error, path);
  if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
    errno = EISDIR;
    return lts_fail_errno(error, path);
  }
  g_autofree char *folder = g_path_get_dirname(target);
  return access(is_stream(path, target) ? path : folder, W_OK) == 0 || lts_fail_errno(error, path);
}

static gboolean is_open_as(const char *path, int fd) {
  struct stat named;
  struct stat opened;
  return lstat(path, &named) == 0 && fstat(fd, &opened) == 0 && named.st_ino == opened.st_ino;
}

static int create_draft(const char *draft, int mode) {
  for (;;) {
    int fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    gboolean is_taken = fd < 0 && errno == EEXIST;
    if (is_taken && (fd = open(draft, O_RDONLY | O_NOFOLLOW | O_CLOEXEC)) < 0 && errno == ENOENT)
      continue;
    if (fd < 0)
      return -1;
    (void)TEMP_FAILURE_RETRY(flock(fd, LOCK_EX));
    gboolean is_current = is_open_as(draft, fd);
    if (is_current && !is_taken)
      return fd;
    gboolean is_stuck = is_current && unlink(draft) != 0;
    close(fd);
    if (is_stuck)
      return -1;
  }
}

static gboolean start_draft(LtsOutputFile *file, int mode) {
  struct stat old;
  gboolean keeps_mode = !(mode & S_IXUSR) && stat(file->target, &old) == 0;
  if (keeps_mode && access(file->target, W_OK) != 0)
    return FALSE;
  g_autofree char *folder = g_path_get_dirname(file->target);
  g_autofree char *name = g_path_get_basename(file->target);
  g_autofree char *draft = g_strdup_printf("%s/" DRAFT "-%08x", folder, g_str_hash(name));
  file->fd = create_draft(draft, mode);
  if (file->fd < 0)
    return FALSE;
  file->draft = g_steal_pointer(&draft);
  if (keeps_mode)
    (void)fchmod(file->fd, old.st_mode & ACCESSPERMS);
  return TRUE;
}

LtsOutputFile *lts_output_file_open(const char *path, int mode, GStrv inputs, GError **error) {
  if (!lts_output_check(path, inputs, error))
    return NULL;
  g_autoptr(LtsOutputFile) file = g_new(LtsOutputFile, 1);
  *file = (LtsOutputFile){g_strdup(path), follow_links(path), .fd = -1};
  if (is_stream(path, file->target) ? (file->fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC)) >= 0
                                    : start_draft(file, mode))
    return g_steal_pointer(&file);
  lts_fail_errno(error, path);
  return NULL;
}

gboolean lts_write_all(int fd, const void *data, gsize size) {
  for (gssize written; size > 0; data = (const char *)data + written, size -= (gsize)written)
    if ((written = TEMP_FAILURE_RETRY(write(fd, data, size))) < 0)
      return FALSE;
  return TRUE;
}

gboolean lts_output_file_write(LtsOutputFile *file, const void *data, gsize size, GError **error) {
  return lts_write_all(file->fd, data, size) || lts_fail_errno(error, file->path);
}

gboolean lts_output_file_commit(LtsOutputFile *file, GError **error) {
  /* A network file system reports a full disk at a close, and the lock has to outlast that. */
  if (close(fcntl(file->fd, F_DUPFD_CLOEXEC, 0)) != 0 ||
      (file->draft && rename(file->draft, file->target) != 0))
    return lts_fail_errno(error, file->path);
  g_clear_pointer(&file->draft, g_free);
  return TRUE;
}

void lts_output_file_free(LtsOutputFile *file) {
  if (file->draft)
    unlink(file->draft);
  if (file->fd >= 0)
    close(file->fd);
  g_free(file->path);
  g_free(file->target);
  g_free(file->draft);
  g_free(file);
}

gboolean lts_output_save(const char *path, GBytes *content, int mode, GStrv inputs,
                         GError **error) {
  g_autoptr(LtsOutputFile) file = lts_output_file_open(path, mode, inputs, error);
  return file &&
         lts_output_file_write(file, g_bytes_get_data(content, NULL), g_bytes_get_size(content),
                               error) &&
         lts_output_file_commit(file, error);
}

LtsOutputFolder *lts_output_folder_open(const char *path, GError **error) {
  g_autoptr(LtsOutputFolder) folder = g_new(LtsOutputFolder, 1);
  *folder = (LtsOutputFolder){g_strdup(path), g_build_filename(path, DRAFT, NULL), -1,
                              !g_file_test(path, G_FILE_TEST_EXISTS)};
  if (belongs_to_workspace(path) && !lts_output_check(path, NULL, error))
    return NULL;
  if (g_mkdir_with_parents(path, 0777) == 0 &&
      (folder->lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) >= 0) {
    (void)TEMP_FAILURE_RETRY(flock(folder->lock, LOCK_EX));
    lts_folder_remove(folder->draft);
    if (mkdir(folder->draft, 0777) == 0)
      return g_steal_pointer(&folder);
  }
  lts_fail_errno(error, path);
  return NULL;
}

gboolean lts_output_folder_add(const LtsOutputFolder *folder, const char *name, const void *data,
                               gsize size, GError **error) {
  g_autofree char *shown = g_build_filename(folder->path, name, NULL);
  g_autofree char *draft = g_build_filename(folder->draft, name, NULL);
  g_autofree char *parent = g_path_get_dirname(draft);
  int fd = g_mkdir_with_parents(parent, 0777) == 0
               ? open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)
               : -1;
  gboolean is_written = fd >= 0 && lts_write_all(fd, data, size);
  return (fd >= 0 && close(fd) == 0 && is_written) || lts_fail_errno(error, shown);
}

GStrv lts_output_folder_list(const LtsOutputFolder *folder, GError **error) {
  return lts_folder_list_but(folder->path, DRAFT, error);
}

/* All are checked before the first is removed. */
static gboolean make_room(const LtsOutputFolder *folder, const char *outdated, GStrv inputs,
                          GError **error) {
  g_auto(GStrv) names = lts_folder_list_but(folder->path, DRAFT, error);
  g_autoptr(GPtrArray) doomed = g_ptr_array_new_with_free_func(g_free);
  for (GStrv name = names; name && *name; name++) {
    g_autofree char *successor = g_build_filename(folder->draft, *name, NULL);
    if (!g_file_test(successor, G_FILE_TEST_EXISTS) &&
        !(outdated && g_regex_match_simple(outdated, *name, G_REGEX_RAW, 0)))
      continue;
    g_ptr_array_add(doomed, g_build_filename(folder->path, *name, NULL));
    if (!lts_output_check(doomed->pdata[doomed->len - 1], inputs, error))
      return FALSE;
  }
  for (guint i = 0; i < doomed->len; i++)
    if (unlink(doomed->pdata[i]) != 0)
      return lts_fail_errno(error, doomed->pdata[i]);
  return names != NULL;
}

gboolean lts_output_folder_commit(LtsOutputFolder *folder, const char *outdated, GStrv inputs,
                                  GError **error) {
  g_auto(GStrv) names = lts_folder_list_but(folder->draft, DRAFT, error);
  if (!names || !make_room(folder, outdated, inputs, error))
    return FALSE;
  for (GStrv name = names; *name; name++) {
    g_autofree char *draft = g_build_filename(folder->draft, *name, NULL);
    g_autofree char *path = g_build_filename(folder->path, *name, NULL);
    if (rename(draft, path) != 0)
      return lts_fail_errno(error, path);
  }
  folder->is_new = FALSE;
  return TRUE;
}

void lts_output_folder_free(LtsOutputFolder *folder) {
  if (folder->lock >= 0) {
    lts_folder_remove(folder->draft);
    close(folder->lock);
  }
  if (folder->is_new)
    rmdir(folder->path);
  g_free(folder->path);
  g_free(folder->draft);
  g_free(folder);
}
