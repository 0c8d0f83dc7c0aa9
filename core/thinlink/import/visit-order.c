/* The importer's choices can depend on the order in which it meets calls: with hot and ordinary
 * paths to one function, or with copies of different sizes. LLVM starts from the definitions in the
 * order of a hash table's buckets, so to choose as lld does we lay out the same table: filled in
 * order of GUID, probed in growing steps, and doubled when it is three quarters full.
 */
#include "core/base/order.h"
#include "core/thinlink/import/importer.h"

#define FIRST_TABLE_SIZE 64

typedef struct {
  guint64 guid;
  LtsDefId def;
  gboolean taken;
} Bucket;

static int compare_guids(const void *a, const void *b) {
  return LTS_COMPARE(((const Bucket *)a)->guid, ((const Bucket *)b)->guid);
}

static void insert(Bucket *table, guint32 size, Bucket entry) {
  guint64 mixed = entry.guid * G_GUINT64_CONSTANT(0xbf58476d1ce4e5b9);
  guint32 slot = (guint32)(mixed ^ mixed >> 31) & (size - 1);
  for (guint32 step = 1; table[slot].taken; step++)
    slot = (slot + step) & (size - 1);
  table[slot] = entry;
}

/* Of several copies in the full-LTO part, the last stands for all. */
static GArray *list_by_guid(const LtsIndex *index, LtsModuleId module) {
  GArray *sorted = g_array_new(FALSE, FALSE, sizeof(Bucket));
  gboolean is_full = module == index->n_modules;
  LtsDefId first = is_full ? 0 : index->modules[module].first_def;
  LtsDefId end = is_full ? index->n_defs : first + index->modules[module].n_thin_defs;
  for (LtsDefId def = first; def < end; def++) {
    if (is_full && !(index->defs[def].flags & LTS_DEF_FULL_LTO))
      continue;
    const LtsIndexModule *own = &index->modules[index->defs[def].module];
    Bucket entry = {own->summary.values[own->summary.defs[def - own->first_def].value].guid, def,
                    TRUE};
    g_array_append_val(sorted, entry);
  }
  g_array_sort(sorted, compare_guids);
  guint count = 0;
  Bucket *all = (Bucket *)sorted->data;
  for (guint i = 0; i < sorted->len; i++)
    if (i + 1 == sorted->len || all[i + 1].guid != all[i].guid)
      all[count++] = all[i];
  return g_array_set_size(sorted, count);
}

GArray *lts_visit_order_new(const LtsIndex *index, LtsModuleId module) {
  g_autoptr(GArray) sorted = list_by_guid(index, module);
  guint32 size = FIRST_TABLE_SIZE;
  g_autofree Bucket *table = g_new0(Bucket, size);
  for (guint32 i = 0; i < sorted->len; i++) {
    if (((guint64)i + 1) * 4 >= (guint64)size * 3) {
      g_autofree Bucket *smaller = table;
      size *= 2;
      table = g_new0(Bucket, size);
      for (guint32 slot = 0; slot < size / 2; slot++)
        if (smaller[slot].taken)
          insert(table, size, smaller[slot]);
    }
    insert(table, size, g_array_index(sorted, Bucket, i));
  }

  GArray *order = g_array_sized_new(FALSE, FALSE, sizeof(LtsDefId), sorted->len);
  for (guint32 slot = 0; slot < size; slot++)
    if (table[slot].taken)
      g_array_append_val(order, table[slot].def);
  return order;
}
