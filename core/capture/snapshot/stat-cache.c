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

struct LtsLedger {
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

static void load_entries(LtsLedger *ledger) {
  gsize size = 0;
  const char *data = ledger->note ? g_bytes_get_data(ledger->note, &size) : NULL;
  for (gsize at = 0; at < size;) {
    const char *path = data + at + sizeof(Entry);
    g_hash_table_insert(ledger->entries, g_strdup(path), g_memdup2(data + at, sizeof(Entry)));
    g_ptr_array_add(ledger->saved_paths, (gpointer)path);
    at += sizeof(Entry) + strlen(path) + 1;
  }
}

LtsLedger *lts_ledger_open(const LtsRecipe *recipe, LtsCache *cache) {
  LtsHasher *hasher = lts_hasher_new("ledger 2");
  lts_recipe_hash_link(recipe, hasher);
  LtsLedger *ledger = g_new(LtsLedger, 1);
  *ledger = (LtsLedger){.recipe = recipe,
                        .cache = cache,
                        .key = lts_hasher_finish(hasher),
                        .saved_paths = g_ptr_array_new(),
                        .entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                        .kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  for (guint i = 0; i < recipe->kept->len; i++) {
    LtsKeptFile *file = recipe->kept->pdata[i];
    g_hash_table_insert(ledger->kept, g_strdup(file->path), file->content);
    g_hash_table_insert(ledger->kept, g_canonicalize_filename(file->path, recipe->directory),
                        file->content);
  }
  ledger->note = lts_cache_load_note(cache, ledger->key);
  load_entries(ledger);
  return ledger;
}

void lts_ledger_free(LtsLedger *ledger) {
  g_clear_pointer(&ledger->note, g_bytes_unref);
  g_ptr_array_unref(ledger->saved_paths);
  g_hash_table_unref(ledger->entries);
  g_hash_table_unref(ledger->kept);
  g_free(ledger);
}

GPtrArray *lts_ledger_get_saved_paths(const LtsLedger *ledger) {
  return ledger->saved_paths;
}

gboolean lts_ledger_save(LtsLedger *ledger, GPtrArray *inputs, GError **error) {
  GByteArray *data = g_byte_array_new();
  for (guint i = 0; i < inputs->len; i++) {
    const LtsInput *input = inputs->pdata[i];
    g_byte_array_append(data, g_hash_table_lookup(ledger->entries, input->path), sizeof(Entry));
    g_byte_array_append(data, (const guint8 *)input->path, (guint)strlen(input->path) + 1);
  }
  g_autoptr(GBytes) note = g_byte_array_free_to_bytes(data);
  return (ledger->note && g_bytes_equal(note, ledger->note)) ||
         lts_cache_save_note(ledger->cache, ledger->key, note, error);
}

/* lld can reach a kept file by another spelling of its path, such as `./x`. */
static GBytes *find_kept(const LtsLedger *ledger, const char *path) {
  GBytes *content = g_hash_table_lookup(ledger->kept, path);
  if (content || ledger->recipe->kept->len == 0)
    return content;
  g_autofree char *plain = g_canonicalize_filename(path, ledger->recipe->directory);
  return g_hash_table_lookup(ledger->kept, plain);
}

static gboolean save_bytes(LtsLedger *ledger, GBytes *bytes, Entry *entry, GError **error) {
  entry->size = g_bytes_get_size(bytes);
  entry->kind = lts_input_identify(g_bytes_get_data(bytes, NULL), entry->size);
  if (!lts_cache_save_file(ledger->cache, bytes, &entry->content, error))
    return FALSE;
  entry->outline = lts_outline_compute(bytes, entry->content);
  return TRUE;
}

/* Reads and does not map, since the file may be cut short under us. */
static gboolean save_from_disk(LtsLedger *ledger, const char *place, Entry *entry, GError **error) {
  entry->trusted = was_settled(&entry->stamp, read_file_clock());
  char *data;
  gsize size;
  if (!g_file_get_contents(place, &data, &size, error))
    return FALSE;
  g_autoptr(GBytes) bytes = g_bytes_new_take(data, size);
  return save_bytes(ledger, bytes, entry, error);
}

static gboolean save_from_recipe(LtsLedger *ledger, const char *path, Entry *entry,
                                 GError **error) {
  GBytes *kept = find_kept(ledger, path);
  return kept ? save_bytes(ledger, kept, entry, error)
              : lts_input_fail_missing(ledger->recipe->directory, path, error);
}

static void note_entry(LtsLedger *ledger, const char *path, const Entry *old, const Entry *entry) {
  if (old ? memcmp(&old->stamp, &entry->stamp, sizeof(Stamp)) != 0 ||
                !lts_hash_equal(old->content, entry->content)
          : !was_settled(&entry->stamp, ledger->watch_start))
    ledger->steady = FALSE;
  g_hash_table_insert(ledger->entries, g_strdup(path), g_memdup2(entry, sizeof *entry));
}

static gboolean copy_file(LtsLedger *ledger, const char *path, GPtrArray *inputs, GError **error) {
  g_autofree char *place = lts_path_resolve(ledger->recipe->directory, path);
  const Entry *old = g_hash_table_lookup(ledger->entries, path);
  Entry entry = {0};
  struct stat status;
  if (stat(place, &status) != 0) {
    if (!save_from_recipe(ledger, path, &entry, error))
      return FALSE;
    note_entry(ledger, path, old, &entry);
  } else if (!S_ISREG(status.st_mode)) {
    return TRUE;
  } else {
    entry.stamp = (Stamp){status.st_dev, status.st_ino, (guint64)status.st_size,
                          to_nanoseconds(status.st_mtim), to_nanoseconds(status.st_ctim)};
    if (old && old->trusted && memcmp(&old->stamp, &entry.stamp, sizeof(Stamp)) == 0 &&
        lts_cache_has_file(ledger->cache, old->content))
      entry = *old;
    else if (save_from_disk(ledger, place, &entry, error))
      note_entry(ledger, path, old, &entry);
    else
      return FALSE;
  }
  lts_input_array_add(inputs, &(LtsInput){(char *)path, entry.kind, entry.content, entry.size});
  return TRUE;
}

static gboolean copy_once(LtsLedger *ledger, const char *path, GHashTable *seen, GPtrArray *inputs,
                          GError **error) {
  return !g_hash_table_add(seen, g_strdup(path)) || copy_file(ledger, path, inputs, error);
}

static gboolean copy_members(LtsLedger *ledger, const LtsInput *archive, GHashTable *seen,
                             GPtrArray *inputs, GError **error) {
  g_autoptr(GBytes) bytes = lts_input_load(archive, ledger->cache, error);
  g_autoptr(GArray) members = bytes ? lts_archive_read_members(bytes, archive->path, error) : NULL;
  for (guint i = 0; members && i < members->len; i++) {
    g_autofree char *path =
        lts_archive_dup_member_path(archive->path, &g_array_index(members, LtsMember, i));
    if (!copy_once(ledger, path, seen, inputs, error))
      return FALSE;
  }
  return members != NULL;
}

GPtrArray *lts_ledger_copy(LtsLedger *ledger, GPtrArray *paths, GError **error) {
  g_autoptr(GPtrArray) inputs = lts_input_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < paths->len; i++)
    if (!copy_once(ledger, paths->pdata[i], seen, inputs, error))
      return NULL;
  for (guint i = 0, n_named = inputs->len; i < n_named; i++) {
    const LtsInput *input = inputs->pdata[i];
    if (input->kind == LTS_INPUT_THIN_ARCHIVE && !copy_members(ledger, input, seen, inputs, error))
      return NULL;
  }
  return g_steal_pointer(&inputs);
}

LtsHash lts_ledger_get_outline(const LtsLedger *ledger, const LtsInput *input) {
  return ((const Entry *)g_hash_table_lookup(ledger->entries, input->path))->outline;
}

gboolean lts_ledger_has_file(const LtsLedger *ledger, const char *path) {
  g_autofree char *place = lts_path_resolve(ledger->recipe->directory, path);
  return g_file_test(place, G_FILE_TEST_EXISTS) || find_kept(ledger, path);
}

void lts_ledger_begin_watch(LtsLedger *ledger) {
  ledger->watch_start = read_file_clock();
  ledger->steady = TRUE;
}

gboolean lts_ledger_is_steady(const LtsLedger *ledger) {
  return ledger->steady;
}
