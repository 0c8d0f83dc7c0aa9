/* Entries are not synced to disk: one that a power cut damages fails its check and is made again.
 */
#include "core/cache/cache-private.h"

#include "core/base/i18n.h"
#include "core/base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  MAP_FROM_BYTES = 128 * 1024,  /* Below this, reading is cheaper than mapping. */
  USE_GRANULARITY_SECONDS = 60, /* A use this soon after the last is not worth a write. */
};

/* An entry's path below the cache's folder. */
typedef struct {
  char text[sizeof "files/" + sizeof(LtsHashText)];
} EntryName;

static EntryName name_entry(const char *folder, LtsHash hash) {
  EntryName name;
  LtsHashText digits = lts_hash_format(hash);
  g_snprintf(name.text, sizeof name.text, "%s/%s", folder, digits.text);
  return name;
}

static char *dup_cache_path(void) {
  /* GLib's own lookup remembers its first answer, and tests change the variable. */
  const char *home = g_getenv("XDG_CACHE_HOME");
  g_autofree char *path = home && *home
                              ? g_build_filename(home, "ltoscope", NULL)
                              : g_build_filename(g_get_home_dir(), ".cache", "ltoscope", NULL);
  return g_canonicalize_filename(path, NULL);
}

static const char *const folders[] = {"files", "notes", "scratch"};

static int open_root(const char *path, GError **error) {
  for (gsize i = 0; i < G_N_ELEMENTS(folders); i++) {
    g_autofree char *folder = g_build_filename(path, folders[i], NULL);
    if (g_mkdir_with_parents(folder, 0700) != 0) {
      lts_fail_errno(error, folder);
      return -1;
    }
  }
  int root = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (root >= 0 && TEMP_FAILURE_RETRY(flock(root, LOCK_SH)) == 0)
    return root;
  lts_fail_errno(error, path);
  if (root >= 0)
    close(root);
  return -1;
}

LtsCache *lts_cache_open(GError **error) {
  g_autofree char *path = dup_cache_path();
  int root = open_root(path, error);
  if (root < 0)
    return NULL;
  LtsCache *cache = g_new0(LtsCache, 1);
  cache->path = g_steal_pointer(&path);
  cache->root = root;
  g_mutex_init(&cache->mutex);
  /* A killed process never added its entries to the running size, so they have to be counted. */
  if (lts_scratch_sweep(cache))
    unlinkat(root, "size", 0);
  return cache;
}

void lts_cache_close(LtsCache *cache) {
  if (!cache)
    return;
  lts_cache_settle(cache);
  lts_scratch_free(cache->drafts);
  close(cache->root);
  g_mutex_clear(&cache->mutex);
  g_free(cache->path);
  g_free(cache);
}

gboolean lts_cache_was_deleted(const LtsCache *cache) {
  for (gsize i = 0; i < G_N_ELEMENTS(folders); i++)
    if (faccessat(cache->root, folders[i], F_OK, 0) != 0)
      return TRUE;
  return FALSE;
}

/* The seconds of an entry's modification time are its last use. The nanoseconds are a stamp made
 * from its size, which any later write breaks, so one stat() vouches for an untouched file. */
static long make_stamp(guint64 size) {
  return (long)(lts_hash_data(&size, sizeof size).low % 1000000000);
}

static gboolean is_stamped(const struct stat *status) {
  return status->st_mtim.tv_nsec == make_stamp((guint64)status->st_size);
}

static void stamp(int folder, const char *name, guint64 size) {
  const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {time(NULL), make_stamp(size)}};
  utimensat(folder, name, times, 0);
}

/* For an entry that is known to be sound. */
static void count_use(LtsCache *cache, const char *name, const struct stat *status) {
  if (!is_stamped(status) || time(NULL) - status->st_mtime > USE_GRANULARITY_SECONDS)
    stamp(cache->root, name, (guint64)status->st_size);
}

static GBytes *read_whole(int file, gsize size) {
  if (size >= MAP_FROM_BYTES) {
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file, FALSE, NULL);
    return mapped ? g_mapped_file_get_bytes(mapped) : NULL;
  }
  /* A short read fails the entry's check. */
  char *data = g_malloc(size + 1);
  gssize n_read = TEMP_FAILURE_RETRY(read(file, data, size));
  return g_bytes_new_take(data, (gsize)MAX(n_read, 0));
}

static GBytes *read_entry(LtsCache *cache, const char *name, struct stat *status) {
  int file = openat(cache->root, name, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return NULL;
  GBytes *bytes = fstat(file, status) == 0 ? read_whole(file, (gsize)status->st_size) : NULL;
  close(file);
  return bytes;
}

/* Books an entry of `size` bytes, and names the file to write it to. */
static char *start_draft(LtsCache *cache, gsize size, GError **error) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->mutex);
  if (!cache->drafts)
    cache->drafts = lts_scratch_new(cache, error);
  if (!cache->drafts)
    return NULL;
  cache->added_bytes += lts_cache_round_to_blocks(size);
  return g_strdup_printf("%s/%u", lts_scratch_get_path(cache->drafts), cache->n_drafts++);
}

static gboolean write_entry(LtsCache *cache, const char *name, GBytes *bytes, const LtsHash *seal,
                            GError **error) {
  gsize size = 0;
  const char *data = g_bytes_get_data(bytes, &size);
  gsize seal_size = seal ? sizeof *seal : 0;
  g_autofree char *draft = start_draft(cache, size + seal_size, error);
  if (!draft)
    return FALSE;
  int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0444);
  if (file < 0)
    return lts_fail_errno(error, cache->path);
  gboolean whole = lts_write_all(file, data, size) && lts_write_all(file, seal, seal_size);
  if (close(file) == 0 && whole) {
    stamp(AT_FDCWD, draft, size + seal_size);
    if (renameat(AT_FDCWD, draft, cache->root, name) == 0)
      return TRUE;
  }
  lts_fail_errno(error, cache->path);
  unlink(draft);
  return FALSE;
}

gboolean lts_cache_save_file(LtsCache *cache, GBytes *bytes, LtsHash *content, GError **error) {
  *content = lts_hash_bytes(bytes);
  EntryName name = name_entry("files", *content);
  return lts_cache_has_file(cache, *content) || write_entry(cache, name.text, bytes, NULL, error);
}

GBytes *lts_cache_load_file(LtsCache *cache, LtsHash content) {
  EntryName name = name_entry("files", content);
  struct stat status;
  g_autoptr(GBytes) bytes = read_entry(cache, name.text, &status);
  if (!bytes)
    return NULL;
  if (!lts_hash_equal(lts_hash_bytes(bytes), content)) {
    unlinkat(cache->root, name.text, 0);
    return NULL;
  }
  count_use(cache, name.text, &status);
  return g_steal_pointer(&bytes);
}

gboolean lts_cache_has_file(LtsCache *cache, LtsHash content) {
  EntryName name = name_entry("files", content);
  struct stat status;
  if (fstatat(cache->root, name.text, &status, 0) != 0)
    return FALSE;
  if (!is_stamped(&status)) {
    g_autoptr(GBytes) checked = lts_cache_load_file(cache, content);
    return checked != NULL;
  }
  count_use(cache, name.text, &status);
  return TRUE;
}

char *lts_cache_dup_file_path(LtsCache *cache, LtsHash content) {
  EntryName name = name_entry("files", content);
  return g_strconcat(cache->path, "/", name.text, NULL);
}

/* A note ends with a seal, which ties its value to its key. */
static LtsHash seal_note(LtsHash key, const void *value, gsize size) {
  LtsHash hash = lts_hash_data(value, size);
  return (LtsHash){.high = hash.high ^ key.high, .low = hash.low ^ key.low};
}

gboolean lts_cache_save_note(LtsCache *cache, LtsHash key, GBytes *value, GError **error) {
  EntryName name = name_entry("notes", key);
  LtsHash seal = seal_note(key, g_bytes_get_data(value, NULL), g_bytes_get_size(value));
  return write_entry(cache, name.text, value, &seal, error);
}

GBytes *lts_cache_load_note(LtsCache *cache, LtsHash key) {
  EntryName name = name_entry("notes", key);
  struct stat status;
  g_autoptr(GBytes) bytes = read_entry(cache, name.text, &status);
  if (!bytes || g_bytes_get_size(bytes) < sizeof(LtsHash))
    return NULL;
  const char *data = g_bytes_get_data(bytes, NULL);
  gsize size = g_bytes_get_size(bytes) - sizeof(LtsHash);
  LtsHash seal = seal_note(key, data, size);
  if (memcmp(data + size, &seal, sizeof seal) != 0)
    return NULL;
  count_use(cache, name.text, &status);
  return g_bytes_new_from_bytes(bytes, 0, size);
}

gboolean lts_fail_uncached(GError **error, const char *name) {
  return lts_fail(error, LTS_ERROR_NOT_FOUND, _("%s: it is no longer in the cache; build again"),
                  name);
}
