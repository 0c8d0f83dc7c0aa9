#include "core/cache/packs.h"

#include <fcntl.h>
#include <unistd.h>

/* The index is a sparse file of at most 32 MiB: room for the functions of a few large programs. */
enum {
  N_BUCKETS = 1 << 17,
  N_SLOTS = 8,
  MAX_OPEN_PACKS = 256,
};

typedef struct {
  guint64 tag; /* Of the key. */
  LtsHash pack;
  guint32 offset;
  guint32 size; /* With the seal. It is 0 in an empty slot. */
} Slot;

typedef struct {
  LtsHash key;
  guint32 offset;
  guint32 size;
} Added;

struct LtsPacks {
  LtsCache *cache;
  int index;
  GHashTable *open; /* From a pack's hash to its descriptor, or to -1. */
  GByteArray *pack;
  GArray *added;
};

static void close_pack(gpointer file) {
  if (GPOINTER_TO_INT(file) >= 0)
    close(GPOINTER_TO_INT(file));
}

LtsPacks *lts_packs_new(LtsCache *cache) {
  LtsPacks packs = {
      cache, lts_cache_open_index(cache),
      g_hash_table_new_full(lts_hash_table_hash, lts_hash_table_equal, g_free, close_pack),
      g_byte_array_new(), g_array_new(FALSE, FALSE, sizeof(Added))};
  return g_memdup2(&packs, sizeof packs);
}

void lts_packs_free(LtsPacks *packs) {
  close_pack(GINT_TO_POINTER(packs->index));
  g_hash_table_unref(packs->open);
  g_byte_array_unref(packs->pack);
  g_array_unref(packs->added);
  g_free(packs);
}

/* Finds the key's slot; else an empty one; else any. Returns where that lies. */
static off_t find_slot(const LtsPacks *packs, LtsHash key, Slot *slot) {
  Slot bucket[N_SLOTS] = {0};
  off_t start = (off_t)(key.high % N_BUCKETS * sizeof bucket);
  gsize at = pread(packs->index, bucket, sizeof bucket, start) < 0 ? N_SLOTS : 0;
  while (at < N_SLOTS && bucket[at].size > 0 && bucket[at].tag != key.low)
    at++;
  if (at == N_SLOTS)
    at = key.low % N_SLOTS;
  *slot = bucket[at];
  return start + (off_t)(at * sizeof *slot);
}

static int open_pack(LtsPacks *packs, LtsHash pack) {
  gpointer known;
  if (g_hash_table_lookup_extended(packs->open, &pack, NULL, &known))
    return GPOINTER_TO_INT(known);
  if (g_hash_table_size(packs->open) == MAX_OPEN_PACKS)
    g_hash_table_remove_all(packs->open);
  g_autofree char *path = lts_cache_dup_file_path(packs->cache, pack);
  int file = lts_cache_has_file(packs->cache, pack) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  g_hash_table_insert(packs->open, g_memdup2(&pack, sizeof pack), GINT_TO_POINTER(file));
  return file;
}

GBytes *lts_packs_load(LtsPacks *packs, LtsHash key) {
  Slot slot;
  find_slot(packs, key, &slot);
  int file = slot.tag == key.low && slot.size >= sizeof key ? open_pack(packs, slot.pack) : -1;
  g_autofree char *data = file < 0 ? NULL : g_try_malloc(slot.size);
  if (!data || pread(file, data, slot.size, slot.offset) != (gssize)slot.size)
    return NULL;
  gsize size = slot.size - sizeof key;
  LtsHash seal = lts_cache_seal(key, data, size);
  return memcmp(data + size, &seal, sizeof seal) == 0
             ? g_bytes_new_take(g_steal_pointer(&data), size)
             : NULL;
}

void lts_packs_add(LtsPacks *packs, LtsHash key, GBytes *value) {
  gsize size = 0;
  const guint8 *data = g_bytes_get_data(value, &size);
  if (size > G_MAXINT32 - packs->pack->len - sizeof key)
    return;
  LtsHash seal = lts_cache_seal(key, data, size);
  Added added = {key, packs->pack->len, (guint32)(size + sizeof seal)};
  g_array_append_val(packs->added, added);
  g_byte_array_append(packs->pack, data, (guint)size);
  g_byte_array_append(packs->pack, (const guint8 *)&seal, sizeof seal);
}

gboolean lts_packs_save(LtsPacks *packs, GError **error) {
  if (packs->added->len == 0)
    return TRUE;
  g_autoptr(GBytes) bytes = g_bytes_new_static(packs->pack->data, packs->pack->len);
  LtsHash pack;
  if (!lts_cache_save_file(packs->cache, bytes, &pack, error))
    return FALSE;
  g_hash_table_remove(packs->open, &pack);
  gboolean written = TRUE;
  for (guint i = 0; written && i < packs->added->len; i++) {
    const Added *added = &g_array_index(packs->added, Added, i);
    Slot slot;
    off_t place = find_slot(packs, added->key, &slot);
    slot = (Slot){added->key.low, pack, added->offset, added->size};
    written = pwrite(packs->index, &slot, sizeof slot, place) == sizeof slot;
  }
  g_array_set_size(packs->added, 0);
  g_byte_array_set_size(packs->pack, 0);
  g_autofree char *path = lts_cache_dup_file_path(packs->cache, pack);
  return written || lts_fail_errno(error, path);
}
