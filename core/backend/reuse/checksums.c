#include "core/backend/reuse/checksums.h"

#include "core/formats/elf.h"

#include <string.h>

#define MD5_BYTES 16

typedef enum {
  UNKNOWN,
  CLEAR,
  MENTIONS,
} Search;

struct LtsChecksumPatcher {
  LtsCache *cache;
  GHashTable *searches; /* From a hash of a change and a module's content to a Search. */
};

LtsChecksumPatcher *lts_checksum_patcher_new(LtsCache *cache) {
  LtsChecksumPatcher *patcher = g_new(LtsChecksumPatcher, 1);
  *patcher = (LtsChecksumPatcher){
      cache, g_hash_table_new_full(lts_hash_table_hash, lts_hash_table_equal, g_free, NULL)};
  return patcher;
}

void lts_checksum_patcher_free(LtsChecksumPatcher *patcher) {
  g_hash_table_unref(patcher->searches);
  g_free(patcher);
}

static gboolean contains(GBytes *bitcode, const LtsChecksum *checksum) {
  return memmem(g_bytes_get_data(bitcode, NULL), g_bytes_get_size(bitcode), checksum->digits,
                sizeof checksum->digits) != NULL;
}

/* Another module has one of the two checksums if it includes the edited file, or is its twin. We
 * could not tell whose entry in the line table is whose. */
static gboolean is_clear(LtsChecksumPatcher *patcher, const LtsIndex *index, LtsModuleId module,
                         const LtsChecksumChange *change) {
  if (module == change->module)
    return TRUE;
  const LtsBitcode *place = &index->modules[module].module->bitcode;
  LtsHash key = lts_hash_data(&change->before, 2 * sizeof(LtsChecksum));
  key.high ^= place->content.high;
  key.low ^= place->content.low;
  Search search = GPOINTER_TO_UINT(g_hash_table_lookup(patcher->searches, &key));
  if (search == UNKNOWN) {
    g_autofree char *path = lts_cache_dup_file_path(patcher->cache, place->file);
    g_autoptr(GBytes) bitcode = lts_bitcode_load(path, place, NULL);
    gboolean clear =
        bitcode && !contains(bitcode, &change->before) && !contains(bitcode, &change->after);
    search = clear ? CLEAR : MENTIONS;
    g_hash_table_insert(patcher->searches, g_memdup2(&key, sizeof key), GUINT_TO_POINTER(search));
  }
  return search == CLEAR;
}

static gboolean is_unambiguous(LtsChecksumPatcher *patcher, const LtsUnit *unit,
                               const LtsChecksumChange *change) {
  for (guint i = 0; i < unit->plans->len; i++) {
    const LtsPlan *plan = lts_unit_get_plan(unit, i);
    if (!is_clear(patcher, plan->link->index, plan->module, change))
      return FALSE;
    for (guint32 source = 0; source < plan->n_sources; source++)
      if (!is_clear(patcher, plan->link->index, plan->sources[source].module, change))
        return FALSE;
  }
  return TRUE;
}

static void decode(const LtsChecksum *checksum, guint8 bytes[MD5_BYTES]) {
  for (int i = 0; i < MD5_BYTES; i++)
    bytes[i] = (guint8)(g_ascii_xdigit_value(checksum->digits[2 * i]) * 16 +
                        g_ascii_xdigit_value(checksum->digits[2 * i + 1]));
}

static void replace_all(guint8 *table, gsize size, const LtsChecksumChange *change) {
  guint8 before[MD5_BYTES];
  guint8 after[MD5_BYTES];
  decode(&change->before, before);
  decode(&change->after, after);
  for (guint8 *end = table + size;
       (table = memmem(table, (gsize)(end - table), before, MD5_BYTES));)
    table = mempcpy(table, after, MD5_BYTES);
}

GBytes *lts_checksum_patcher_apply(LtsChecksumPatcher *patcher, const LtsUnit *unit, GBytes *object,
                                   const GArray *changes) {
  for (guint i = 0; i < changes->len; i++)
    if (!is_unambiguous(patcher, unit, &g_array_index(changes, LtsChecksumChange, i)))
      return NULL;
  gsize size = g_bytes_get_size(object);
  g_autofree guint8 *patched = g_memdup2(g_bytes_get_data(object, NULL), size);
  LtsElf elf;
  if (!lts_elf_open(&elf, patched, size))
    return NULL;
  for (guint i = 0; i < elf.n_sections; i++) {
    Elf64_Shdr section = lts_elf_get_section(&elf, i);
    if (section.sh_type != SHT_PROGBITS ||
        !g_str_equal(lts_elf_get_string(&elf, &elf.names, section.sh_name), ".debug_line"))
      continue;
    if (section.sh_flags & SHF_COMPRESSED)
      return NULL;
    for (guint change = 0; change < changes->len; change++)
      replace_all(patched + section.sh_offset, section.sh_size,
                  &g_array_index(changes, LtsChecksumChange, change));
  }
  return g_bytes_new_take(g_steal_pointer(&patched), size);
}
