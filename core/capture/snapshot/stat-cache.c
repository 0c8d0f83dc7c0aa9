/* Any change to a file moves its ctime, which nobody can set back. But that clock ticks coarsely,
 * and a second change within one tick would not show. So a stamp is trusted only if its ctime was
 * already in the past when the file was read. */
#include "core/capture/snapshot/stat-cache.h"

#include "core/base/paths.h"
#include "core/capture/command/input.h"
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
                          .kept_paths = g_ptr_array_new(),
                          .entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                          .kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  for (guint i = 0; i < recipe->kept->len; i++) {
    LtsKeptFile *file = recipe->kept->pdata[i];
    g_ptr_array_add(stats->kept_paths, file->path);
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
  g_ptr_array_unref(stats->kept_paths);
  g_hash_table_unref(stats->entries);
  g_hash_table_unref(stats->kept);
  g_free(stats);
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

static GBytes *read_file(const LtsStatCache *stats, const char *path, const char *place,
                         GError **error) {
  char *data;
  gsize size;
  /* Reads and does not map, since the file may be cut short under us. */
  if (place)
    return g_file_get_contents(place, &data, &size, error) ? g_bytes_new_take(data, size) : NULL;
  GBytes *kept = find_kept(stats, path);
  if (!kept)
    lts_input_fail_missing(stats->recipe->directory, path, error);
  return kept ? g_bytes_ref(kept) : NULL;
}

/* `place` is NULL for a file that is not on disk. */
static const Entry *update_entry(LtsStatCache *stats, const char *path, const char *place,
                                 Stamp stamp, GError **error) {
  const Entry *old = g_hash_table_lookup(stats->entries, path);
  gboolean looks_alike = old && memcmp(&old->stamp, &stamp, sizeof stamp) == 0;
  if (looks_alike && old->trusted && lts_cache_has_file(stats->cache, old->content))
    return old;
  Entry entry = {stamp, .trusted = place && was_settled(&stamp, read_file_clock())};
  g_autoptr(GBytes) bytes = read_file(stats, path, place, error);
  if (!bytes || !lts_cache_save_file(stats->cache, bytes, &entry.content, error))
    return NULL;
  entry.size = g_bytes_get_size(bytes);
  entry.kind = lts_input_identify(g_bytes_get_data(bytes, NULL), entry.size);
  entry.outline = lts_input_compute_outline(bytes, entry.content);
  stats->is_steady &= old ? looks_alike && lts_hash_equal(old->content, entry.content)
                          : was_settled(&stamp, stats->watch_start);
  g_hash_table_insert(stats->entries, g_strdup(path), g_memdup2(&entry, sizeof entry));
  return g_hash_table_lookup(stats->entries, path);
}

static gboolean copy_once(LtsStatCache *stats, const char *path, GHashTable *seen,
                          GPtrArray *inputs, GError **error) {
  g_autofree char *place = lts_path_resolve(stats->recipe->directory, path);
  struct stat status = {0};
  gboolean exists = stat(place, &status) == 0;
  if (!g_hash_table_add(seen, g_strdup(path)) || (exists && !S_ISREG(status.st_mode)))
    return TRUE;
  Stamp stamp = {status.st_dev, status.st_ino, (guint64)status.st_size,
                 to_nanoseconds(status.st_mtim), to_nanoseconds(status.st_ctim)};
  const Entry *entry = update_entry(stats, path, exists ? place : NULL, stamp, error);
  if (entry)
    lts_input_array_add(inputs,
                        &(LtsInput){(char *)path, entry->kind, entry->content, entry->size});
  return entry != NULL;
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
  stats->is_steady = TRUE;
}

static GPtrArray *list_folders(GArray *arguments) {
  GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
  const char *sysroot = lts_arguments_get_last(arguments, "sysroot");
  for (const LtsArgument *argument = lts_arguments_begin(arguments); argument->word; argument++)
    if (argument->role == LTS_ARGUMENT_FOLDER)
      g_ptr_array_add(folders, *argument->value == '=' ? g_build_filename(sysroot ? sysroot : "",
                                                                          argument->value + 1, NULL)
                                                       : g_strdup(argument->value));
  return folders;
}

static char *search(GPtrArray *folders, const char *const *names, const LtsStatCache *stats) {
  for (guint i = 0; i < folders->len; i++) {
    for (const char *const *name = names; *name; name++) {
      g_autofree char *path = g_build_filename(folders->pdata[i], *name, NULL);
      if (lts_stat_cache_has_file(stats, path))
        return g_steal_pointer(&path);
    }
  }
  return NULL;
}

static char *search_library(GPtrArray *folders, const char *name, gboolean only_static,
                            const LtsStatCache *stats) {
  if (*name == ':')
    return search(folders, (const char *[]){name + 1, NULL}, stats);
  g_autofree char *shared = g_strconcat("lib", name, ".so", NULL);
  g_autofree char *archive = g_strconcat("lib", name, ".a", NULL);
  const char *names[] = {shared, archive, NULL};
  return search(folders, only_static ? names + 1 : names, stats);
}

GPtrArray *lts_stat_cache_find_named(const LtsStatCache *stats, GArray *arguments) {
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) folders = list_folders(arguments);
  gboolean only_static = FALSE;
  for (const LtsArgument *argument = lts_arguments_begin(arguments); argument->word; argument++) {
    const char *named = lts_argument_get_path(argument);
    char *path = NULL;
    if (g_str_equal(argument->name, "static"))
      only_static = !argument->is_off;
    else if (argument->role == LTS_ARGUMENT_LIBRARY)
      path = search_library(folders, argument->value, only_static, stats);
    else if (named && *named && lts_stat_cache_has_file(stats, named))
      path = g_strdup(named);
    else if (argument->role == LTS_ARGUMENT_SCRIPT)
      path = search(folders, (const char *[]){named, NULL}, stats);
    if (path)
      g_ptr_array_add(paths, path);
  }
  return paths;
}
