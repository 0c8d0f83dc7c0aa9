/* Any change to a file moves its ctime, which nobody can set back. But that clock ticks coarsely,
 * and a second change within one tick would not show. So a stamp is trusted only if its ctime was
 * already in the past when the file was read. */
#include "core/capture/snapshot/stat-cache.h"

#include "core/base/paths.h"
#include "core/capture/snapshot/outline.h"
#include "core/formats/archive.h"

#include <string.h>
#include <sys/stat.h>
#include <time.h>

#define SECOND G_GINT64_CONSTANT(1000000000)

/* All zero for a kept file. */
typedef struct {
  guint64 device;
  guint64 inode;
  guint64 size;
  gint64 modified;
  gint64 changed;
} Stamp;

/* The note is a run of these, each followed by its path and a NUL. */
typedef struct {
  Stamp stamp;
  LtsHash content;
  LtsHash outline;
  guint64 size;
  guint32 kind;
  guint32 trusted;
} Entry;

struct LtsStatCache {
  const LtsRecipe *recipe;
  LtsCache *cache;
  LtsHash key;
  GBytes *note;
  GPtrArray *saved_paths; /* Borrowed from the note. */
  GHashTable *entries;    /* From path to Entry. */
  GHashTable *kept;       /* From path to the recipe's GBytes. */
  gint64 watch_start;
  gboolean steady;
};

static gint64 to_nanoseconds(struct timespec time) {
  return time.tv_sec * SECOND + time.tv_nsec;
}

/* The clock that stamps files. */
static gint64 read_file_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return to_nanoseconds(now);
}

static gboolean was_settled(const Stamp *stamp, gint64 moment) {
  gboolean in_whole_seconds = stamp->changed % SECOND == 0;
  return stamp->changed + (in_whole_seconds ? 2 * SECOND : 0) < moment;
}

static void load_entries(LtsStatCache *stats) {
  gsize size = 0;
  const char *data = stats->note ? g_bytes_get_data(stats->note, &size) : NULL;
  for (gsize at = 0; at < size;) {
    const char *path = data + at + sizeof(Entry);
    g_hash_table_insert(stats->entries, g_strdup(path), g_memdup2(data + at, sizeof(Entry)));
    g_ptr_array_add(stats->saved_paths, (gpointer)path);
    at += sizeof(Entry) + strlen(path) + 1;
  }
}

LtsStatCache *lts_stat_cache_open(const char *purpose, const LtsRecipe *recipe, LtsCache *cache) {
  LtsHasher *hasher = lts_hasher_new(purpose);
  lts_recipe_hash_link(recipe, hasher);
  LtsStatCache *stats = g_new(LtsStatCache, 1);
  *stats = (LtsStatCache){.recipe = recipe,
                          .cache = cache,
                          .key = lts_hasher_finish(hasher),
                          .saved_paths = g_ptr_array_new(),
                          .entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                          .kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  for (guint i = 0; i < recipe->kept->len; i++) {
    LtsKeptFile *file = recipe->kept->pdata[i];
    g_hash_table_insert(stats->kept, g_strdup(file->path), file->content);
    g_hash_table_insert(stats->kept, g_canonicalize_filename(file->path, recipe->directory),
                        file->content);
  }
  stats->note = lts_cache_load_note(cache, stats->key);
  load_entries(stats);
  return stats;
}

void lts_stat_cache_free(LtsStatCache *stats) {
  g_clear_pointer(&stats->note, g_bytes_unref);
  g_ptr_array_unref(stats->saved_paths);
  g_hash_table_unref(stats->entries);
  g_hash_table_unref(stats->kept);
  g_free(stats);
}

GPtrArray *lts_stat_cache_get_saved_paths(const LtsStatCache *stats) {
  return stats->saved_paths;
}

gboolean lts_stat_cache_save(LtsStatCache *stats, GPtrArray *inputs, GError **error) {
  GByteArray *data = g_byte_array_new();
  for (guint i = 0; i < inputs->len; i++) {
    const LtsInput *input = inputs->pdata[i];
    g_byte_array_append(data, g_hash_table_lookup(stats->entries, input->path), sizeof(Entry));
    g_byte_array_append(data, (const guint8 *)input->path, (guint)strlen(input->path) + 1);
  }
  g_autoptr(GBytes) note = g_byte_array_free_to_bytes(data);
  return (stats->note && g_bytes_equal(note, stats->note)) ||
         lts_cache_save_note(stats->cache, stats->key, note, error);
}

/* lld can reach a kept file by another spelling of its path, such as `./x`. */
static GBytes *find_kept(const LtsStatCache *stats, const char *path) {
  GBytes *content = g_hash_table_lookup(stats->kept, path);
  if (content || stats->recipe->kept->len == 0)
    return content;
  g_autofree char *plain = g_canonicalize_filename(path, stats->recipe->directory);
  return g_hash_table_lookup(stats->kept, plain);
}

static gboolean save_bytes(LtsStatCache *stats, GBytes *bytes, Entry *entry, GError **error) {
  entry->size = g_bytes_get_size(bytes);
  entry->kind = lts_input_identify(g_bytes_get_data(bytes, NULL), entry->size);
  if (!lts_cache_save_file(stats->cache, bytes, &entry->content, error))
    return FALSE;
  entry->outline = lts_outline_compute(bytes, entry->content);
  return TRUE;
}

/* Reads and does not map, since the file may be cut short under us. */
static gboolean save_from_disk(LtsStatCache *stats, const char *place, Entry *entry,
                               GError **error) {
  entry->trusted = was_settled(&entry->stamp, read_file_clock());
  char *data;
  gsize size;
  if (!g_file_get_contents(place, &data, &size, error))
    return FALSE;
  g_autoptr(GBytes) bytes = g_bytes_new_take(data, size);
  return save_bytes(stats, bytes, entry, error);
}

static gboolean save_from_recipe(LtsStatCache *stats, const char *path, Entry *entry,
                                 GError **error) {
  GBytes *kept = find_kept(stats, path);
  return kept ? save_bytes(stats, kept, entry, error)
              : lts_input_fail_missing(stats->recipe->directory, path, error);
}

static void note_entry(LtsStatCache *stats, const char *path, const Entry *old,
                       const Entry *entry) {
  if (old ? memcmp(&old->stamp, &entry->stamp, sizeof(Stamp)) != 0 ||
                !lts_hash_equal(old->content, entry->content)
          : !was_settled(&entry->stamp, stats->watch_start))
    stats->steady = FALSE;
  g_hash_table_insert(stats->entries, g_strdup(path), g_memdup2(entry, sizeof *entry));
}

static gboolean copy_file(LtsStatCache *stats, const char *path, GPtrArray *inputs,
                          GError **error) {
  g_autofree char *place = lts_path_resolve(stats->recipe->directory, path);
  const Entry *old = g_hash_table_lookup(stats->entries, path);
  Entry entry = {0};
  struct stat status;
  if (stat(place, &status) != 0) {
    if (!save_from_recipe(stats, path, &entry, error))
      return FALSE;
    note_entry(stats, path, old, &entry);
  } else if (!S_ISREG(status.st_mode)) {
    return TRUE;
  } else {
    entry.stamp = (Stamp){status.st_dev, status.st_ino, (guint64)status.st_size,
                          to_nanoseconds(status.st_mtim), to_nanoseconds(status.st_ctim)};
    if (old && old->trusted && memcmp(&old->stamp, &entry.stamp, sizeof(Stamp)) == 0 &&
        lts_cache_has_file(stats->cache, old->content))
      entry = *old;
    else if (save_from_disk(stats, place, &entry, error))
      note_entry(stats, path, old, &entry);
    else
      return FALSE;
  }
  lts_input_array_add(inputs, &(LtsInput){(char *)path, entry.kind, entry.content, entry.size});
  return TRUE;
}

static gboolean copy_once(LtsStatCache *stats, const char *path, GHashTable *seen,
                          GPtrArray *inputs, GError **error) {
  return !g_hash_table_add(seen, g_strdup(path)) || copy_file(stats, path, inputs, error);
}

static gboolean copy_members(LtsStatCache *stats, const LtsInput *archive, GHashTable *seen,
                             GPtrArray *inputs, GError **error) {
  g_autoptr(GBytes) bytes = lts_input_load(archive, stats->cache, error);
  g_autoptr(GArray) members = bytes ? lts_archive_read_members(bytes, archive->path, error) : NULL;
  for (guint i = 0; members && i < members->len; i++) {
    g_autofree char *path =
        lts_archive_dup_member_path(archive->path, &g_array_index(members, LtsMember, i));
    if (!copy_once(stats, path, seen, inputs, error))
      return FALSE;
  }
  return members != NULL;
}

GPtrArray *lts_stat_cache_copy(LtsStatCache *stats, GPtrArray *paths, GError **error) {
  g_autoptr(GPtrArray) inputs = lts_input_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < paths->len; i++)
    if (!copy_once(stats, paths->pdata[i], seen, inputs, error))
      return NULL;
  for (guint i = 0, n_named = inputs->len; i < n_named; i++) {
    const LtsInput *input = inputs->pdata[i];
    if (input->kind == LTS_INPUT_THIN_ARCHIVE && !copy_members(stats, input, seen, inputs, error))
      return NULL;
  }
  return g_steal_pointer(&inputs);
}

LtsHash lts_stat_cache_get_outline(const LtsStatCache *stats, const LtsInput *input) {
  return ((const Entry *)g_hash_table_lookup(stats->entries, input->path))->outline;
}

gboolean lts_stat_cache_has_file(const LtsStatCache *stats, const char *path) {
  g_autofree char *place = lts_path_resolve(stats->recipe->directory, path);
  return g_file_test(place, G_FILE_TEST_EXISTS) || find_kept(stats, path);
}

void lts_stat_cache_begin_watch(LtsStatCache *stats) {
  stats->watch_start = read_file_clock();
  stats->steady = TRUE;
}

gboolean lts_stat_cache_is_steady(const LtsStatCache *stats) {
  return stats->steady;
}
