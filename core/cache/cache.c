/* The cache's folder:
 *
 *   files/HASH   notes/KEY   the entries; an entry's modification time is its last use
 *   notes/index              see packs.h; it is an entry too
 *   scratch/X    a folder that is alive while its owner holds a lock on it
 *   size   cap   a number of bytes each
 *
 * Whoever has the cache open holds a shared lock on the folder. Pruning needs the exclusive lock,
 * so it falls to the last one out. Entries are not synced to disk: one that a power cut damages
 * fails its check and is made again. */
#include "core/cache/cache.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/order.h"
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

struct LtsCache {
  char *path;
  int root; /* The folder, locked. */
  GMutex mutex;
  LtsScratch *drafts; /* Where entries are written before they appear; made on first need. */
  guint n_drafts;
  guint64 added_bytes; /* Since it was opened. */
};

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

/* A lock on the parent keeps a sweep from a folder that is made but not yet locked. */
LtsScratch *lts_scratch_new(LtsCache *cache, GError **error) {
  g_autofree char *parent = g_build_filename(cache->path, "scratch", NULL);
  g_autofree char *path = g_build_filename(parent, "XXXXXX", NULL);
  int guard = lock_folder(parent, LOCK_SH);
  int lock = guard >= 0 && g_mkdtemp(path) ? lock_folder(path, LOCK_EX) : -1;
  if (lock < 0)
    lts_fail_errno(error, parent);
  if (guard >= 0)
    close(guard);
  return lock < 0 ? NULL
                  : g_memdup2((&(LtsScratch){g_steal_pointer(&path), lock}), sizeof(LtsScratch));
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

/* Removes the scratch folders whose owners are dead, and says whether there were any. */
static gboolean sweep(LtsCache *cache) {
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

/* What an entry of `size` bytes takes on a usual file system. */
static guint64 round_to_blocks(guint64 size) {
  return (size + 4095) / 4096 * 4096;
}

/* An entry's path below the cache's folder. */
typedef struct {
  char text[sizeof "files/" + sizeof(LtsHashText)];
} EntryName;

static EntryName name_entry(const char *folder, LtsHash hash) {
  EntryName name;
  g_snprintf(name.text, sizeof name.text, "%s/%s", folder, lts_hash_format(hash).text);
  return name;
}

static const char *const folders[] = {"files", "notes", "scratch"};

LtsCache *lts_cache_open(GError **error) {
  /* GLib's own lookup remembers its first answer, and tests change the variable. */
  const char *home = g_getenv("XDG_CACHE_HOME");
  g_autofree char *usual = g_build_filename(g_get_home_dir(), ".cache", NULL);
  g_autofree char *parent = g_canonicalize_filename(home && *home ? home : usual, NULL);
  g_autofree char *path = g_build_filename(parent, "ltoscope", NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(folders); i++) {
    g_autofree char *folder = g_build_filename(path, folders[i], NULL);
    if (g_mkdir_with_parents(folder, 0700) != 0) {
      lts_fail_errno(error, folder);
      return NULL;
    }
  }
  int root = lock_folder(path, LOCK_SH);
  if (root < 0) {
    lts_fail_errno(error, path);
    return NULL;
  }
  LtsCache *cache = g_new(LtsCache, 1);
  *cache = (LtsCache){g_steal_pointer(&path), root};
  g_mutex_init(&cache->mutex);
  /* A killed process never added its entries to the running size, so they have to be counted. */
  if (sweep(cache))
    unlinkat(root, "size", 0);
  return cache;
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
  cache->added_bytes += round_to_blocks(size);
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
  return lts_cache_has_file(cache, *content) ||
         write_entry(cache, name_entry("files", *content).text, bytes, NULL, error);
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
  return g_strconcat(cache->path, "/", name_entry("files", content).text, NULL);
}

LtsHash lts_cache_seal(LtsHash key, const void *value, gsize size) {
  LtsHash hash = lts_hash_data(value, size);
  return (LtsHash){.high = hash.high ^ key.high, .low = hash.low ^ key.low};
}

gboolean lts_cache_save_note(LtsCache *cache, LtsHash key, GBytes *value, GError **error) {
  LtsHash seal = lts_cache_seal(key, g_bytes_get_data(value, NULL), g_bytes_get_size(value));
  return write_entry(cache, name_entry("notes", key).text, value, &seal, error);
}

GBytes *lts_cache_load_note(LtsCache *cache, LtsHash key) {
  EntryName name = name_entry("notes", key);
  struct stat status;
  g_autoptr(GBytes) bytes = read_entry(cache, name.text, &status);
  if (!bytes || g_bytes_get_size(bytes) < sizeof(LtsHash))
    return NULL;
  const char *data = g_bytes_get_data(bytes, NULL);
  gsize size = g_bytes_get_size(bytes) - sizeof(LtsHash);
  LtsHash seal = lts_cache_seal(key, data, size);
  if (memcmp(data + size, &seal, sizeof seal) != 0)
    return NULL;
  count_use(cache, name.text, &status);
  return g_bytes_new_from_bytes(bytes, 0, size);
}

#define INDEX "notes/index"

int lts_cache_open_index(LtsCache *cache) {
  int file = openat(cache->root, INDEX, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  futimens(file, NULL);
  return file;
}

gboolean lts_fail_uncached(GError **error, const char *name) {
  return lts_fail(error, LTS_ERROR_NOT_FOUND, _("%s: it is no longer in the cache; build again"),
                  name);
}

static gboolean read_number(LtsCache *cache, const char *name, guint64 *number) {
  g_autofree char *path = g_build_filename(cache->path, name, NULL);
  g_autofree char *text = NULL;
  return g_file_get_contents(path, &text, NULL, NULL) &&
         g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, G_MAXUINT64, number, NULL);
}

static gboolean write_number(LtsCache *cache, const char *name, guint64 number, GError **error) {
  g_autofree char *path = g_build_filename(cache->path, name, NULL);
  g_autofree char *text = g_strdup_printf("%" G_GUINT64_FORMAT "\n", number);
  /* A new file, since truncating one makes ext4 flush it. */
  unlink(path);
  return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static guint64 read_cap(LtsCache *cache) {
  guint64 cap = 0;
  return read_number(cache, "cap", &cap) ? cap : LTS_CACHE_USUAL_CAP;
}

typedef struct {
  EntryName name;
  guint64 bytes;
  gint64 last_use;
} Entry;

static guint64 measure(const struct stat *status, const char *name) {
  return round_to_blocks(g_str_equal(name, INDEX) ? (guint64)status->st_blocks * 512
                                                  : (guint64)status->st_size);
}

static GArray *list_entries(LtsCache *cache, guint64 *total_bytes) {
  GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  for (const char *const *folder = folders; !g_str_equal(*folder, "scratch"); folder++) {
    g_autofree char *path = g_build_filename(cache->path, *folder, NULL);
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *leaf; listing && (leaf = g_dir_read_name(listing));) {
      Entry entry;
      g_snprintf(entry.name.text, sizeof entry.name.text, "%s/%s", *folder, leaf);
      struct stat status;
      if (fstatat(cache->root, entry.name.text, &status, AT_SYMLINK_NOFOLLOW) != 0)
        continue;
      entry.bytes = measure(&status, entry.name.text);
      entry.last_use = status.st_mtime;
      g_array_append_val(entries, entry);
      *total_bytes += entry.bytes;
    }
  }
  return entries;
}

static int by_last_use(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(((const Entry *)a)->last_use, ((const Entry *)b)->last_use);
}

/* Counts the entries, and goes a tenth below `cap` if they exceed it, so that the next build need
 * not scan again. FALSE if someone else has the cache open. Either way the shared lock is lost. */
static gboolean prune(LtsCache *cache, guint64 cap) {
  if (flock(cache->root, LOCK_EX | LOCK_NB) != 0)
    return FALSE;
  guint64 bytes = 0;
  g_autoptr(GArray) entries = list_entries(cache, &bytes);
  guint64 goal = bytes > cap ? cap - cap / 10 : cap;
  g_array_sort(entries, by_last_use);
  for (guint i = 0; i < entries->len && (bytes > goal || goal == 0); i++) {
    const Entry *entry = &g_array_index(entries, Entry, i);
    if (unlinkat(cache->root, entry->name.text, 0) == 0)
      bytes -= entry->bytes;
  }
  write_number(cache, "size", bytes, NULL);
  return TRUE;
}

/* The running size spares each build a scan. It errs only upwards, as when two builds write one
 * entry, and every scan corrects it. FALSE if it is unknown. */
static gboolean add_to_size(LtsCache *cache, guint64 *size) {
  int guard = openat(cache->root, "files", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (guard < 0)
    return FALSE;
  gboolean known = flock(guard, LOCK_EX) == 0 && read_number(cache, "size", size);
  *size += cache->added_bytes;
  if (known && cache->added_bytes > 0)
    write_number(cache, "size", *size, NULL);
  close(guard);
  return known;
}

void lts_cache_close(LtsCache *cache) {
  if (!cache)
    return;
  guint64 size = 0;
  guint64 cap = read_cap(cache);
  /* The index grows without being booked, so all of it is counted once more. */
  struct stat index = {0};
  fstatat(cache->root, INDEX, &index, 0);
  if (!add_to_size(cache, &size) || size + measure(&index, INDEX) > cap)
    prune(cache, cap);
  lts_scratch_free(cache->drafts);
  close(cache->root);
  g_mutex_clear(&cache->mutex);
  g_free(cache->path);
  g_free(cache);
}

LtsCacheSurvey lts_cache_survey(LtsCache *cache) {
  LtsCacheSurvey survey = {.path = cache->path, .cap_bytes = read_cap(cache)};
  g_autoptr(GArray) entries = list_entries(cache, &survey.bytes);
  survey.n_entries = entries->len;
  return survey;
}

gboolean lts_cache_set_cap(LtsCache *cache, guint64 bytes, GError **error) {
  if (!write_number(cache, "cap", bytes, error))
    return FALSE;
  prune(cache, bytes);
  flock(cache->root, LOCK_SH);
  return TRUE;
}

gboolean lts_cache_clear(LtsCache *cache, GError **error) {
  gboolean is_cleared = prune(cache, 0);
  flock(cache->root, LOCK_SH);
  if (!is_cleared)
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_BUSY,
                _("%s: a build is using the cache; clear it when that has ended"), cache->path);
  return is_cleared;
}
