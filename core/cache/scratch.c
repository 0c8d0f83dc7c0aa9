/* A scratch folder is alive while its owner holds a lock on it, which the kernel drops however the
 * owner ends. A lock on their parent keeps a sweep from a folder that is made but not yet locked.
 */
#include "core/cache/cache-private.h"

#include "core/base/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

struct LtsScratch {
  char *path;
  int lock;
};

static int lock_folder(const char *path, int operation) {
  int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0 || TEMP_FAILURE_RETRY(flock(folder, operation)) == 0)
    return folder;
  close(folder);
  return -1;
}

LtsScratch *lts_scratch_new(LtsCache *cache, GError **error) {
  g_autofree char *parent = g_build_filename(cache->path, "scratch", NULL);
  g_autofree char *path = g_build_filename(parent, "XXXXXX", NULL);
  int guard = lock_folder(parent, LOCK_SH);
  int lock = guard >= 0 && g_mkdtemp(path) ? lock_folder(path, LOCK_EX) : -1;
  if (lock < 0)
    lts_fail_errno(error, parent);
  if (guard >= 0)
    close(guard);
  if (lock < 0)
    return NULL;
  LtsScratch *scratch = g_new(LtsScratch, 1);
  *scratch = (LtsScratch){.path = g_steal_pointer(&path), .lock = lock};
  return scratch;
}

const char *lts_scratch_get_path(const LtsScratch *scratch) {
  return scratch->path;
}

void lts_scratch_free(LtsScratch *scratch) {
  if (!scratch)
    return;
  lts_folder_remove(scratch->path);
  close(scratch->lock);
  g_free(scratch->path);
  g_free(scratch);
}

gboolean lts_scratch_sweep(LtsCache *cache) {
  g_autofree char *parent = g_build_filename(cache->path, "scratch", NULL);
  int guard = lock_folder(parent, LOCK_EX | LOCK_NB);
  if (guard < 0)
    return FALSE;
  gboolean found = FALSE;
  g_autoptr(GDir) folders = g_dir_open(parent, 0, NULL);
  for (const char *name; folders && (name = g_dir_read_name(folders));) {
    g_autofree char *path = g_build_filename(parent, name, NULL);
    int lock = lock_folder(path, LOCK_EX | LOCK_NB);
    if (lock >= 0) {
      lts_folder_remove(path);
      close(lock);
      found = TRUE;
    }
  }
  close(guard);
  return found;
}
