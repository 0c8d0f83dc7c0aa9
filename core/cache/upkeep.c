/* The running size spares each build a scan of the cache. It errs only upwards, as when two builds
 * write one entry, and every scan corrects it. */
#include "core/cache/upkeep.h"

#include "core/base/i18n.h"
#include "core/base/order.h"
#include "core/cache/cache-private.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
  char *name;
  guint64 bytes;
  gint64 last_use;
} Entry;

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

static void clear_entry(gpointer entry) {
  g_free(((Entry *)entry)->name);
}

static GArray *list_entries(LtsCache *cache, guint64 *total_bytes) {
  static const char *const folders[] = {"files", "notes"};
  GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  g_array_set_clear_func(entries, clear_entry);
  *total_bytes = 0;
  for (gsize i = 0; i < G_N_ELEMENTS(folders); i++) {
    g_autofree char *path = g_build_filename(cache->path, folders[i], NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *leaf; folder && (leaf = g_dir_read_name(folder));) {
      g_autofree char *name = g_strconcat(folders[i], "/", leaf, NULL);
      struct stat status;
      if (fstatat(cache->root, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        continue;
      Entry entry = {g_steal_pointer(&name), lts_cache_round_to_blocks((guint64)status.st_size),
                     status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000};
      g_array_append_val(entries, entry);
      *total_bytes += entry.bytes;
    }
  }
  return entries;
}

static int by_last_use(gconstpointer a, gconstpointer b) {
  gint64 first = ((const Entry *)a)->last_use;
  gint64 second = ((const Entry *)b)->last_use;
  return LTS_COMPARE(first, second);
}

/* Counts the entries, and goes a tenth below `cap` if they exceed it, so that the next build need
 * not scan again. FALSE if someone else has the cache open. */
static gboolean prune(LtsCache *cache, guint64 cap) {
  gboolean alone = flock(cache->root, LOCK_EX | LOCK_NB) == 0;
  if (alone) {
    guint64 bytes = 0;
    g_autoptr(GArray) entries = list_entries(cache, &bytes);
    guint64 goal = bytes > cap ? cap - cap / 10 : cap;
    g_array_sort(entries, by_last_use);
    for (guint i = 0; i < entries->len && (bytes > goal || goal == 0); i++) {
      const Entry *entry = &g_array_index(entries, Entry, i);
      if (unlinkat(cache->root, entry->name, 0) == 0)
        bytes -= entry->bytes;
    }
    write_number(cache, "size", bytes, NULL);
  }
  return alone;
}

/* FALSE if the running size is unknown. */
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

void lts_cache_settle(LtsCache *cache) {
  guint64 size = 0;
  guint64 cap = read_cap(cache);
  if (!add_to_size(cache, &size) || size > cap)
    prune(cache, cap);
}

LtsCacheSurvey lts_cache_survey(LtsCache *cache) {
  LtsCacheSurvey survey = {.path = cache->path, .cap_bytes = read_cap(cache)};
  g_autoptr(GArray) entries = list_entries(cache, &survey.bytes);
  survey.n_entries = entries->len;
  return survey;
}

/* An attempt at the exclusive lock gives up the shared one, whether or not it succeeds. */
static gboolean prune_and_stay(LtsCache *cache, guint64 cap) {
  gboolean alone = prune(cache, cap);
  flock(cache->root, LOCK_SH);
  return alone;
}

gboolean lts_cache_set_cap(LtsCache *cache, guint64 bytes, GError **error) {
  if (!write_number(cache, "cap", bytes, error))
    return FALSE;
  prune_and_stay(cache, bytes);
  return TRUE;
}

gboolean lts_cache_clear(LtsCache *cache, GError **error) {
  if (prune_and_stay(cache, 0))
    return TRUE;
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_BUSY,
              _("%s: a build is using the cache; clear it when that has ended"), cache->path);
  return FALSE;
}
