/* The importer's choices can depend on the order in which it meets calls: with hot and ordinary
 * paths to one function, or with copies of different sizes. LLVM starts from the definitions in the
 * order of a hash table's buckets, so to choose as lld does we lay out the same table: filled in
 * order of GUID, probed in growing steps, and doubled when it is three quarters full.
 */
#include "core/base/order.h"
#include "core/thinlink/import/importer.h"

#include <stdlib.h>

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

LtsDefId *lts_visit_order_new(const LtsIndex *index, LtsModuleId module) {
  const LtsSummary *summary = &index->modules[module].summary;
  g_autofree Bucket *sorted = g_new(Bucket, summary->n_defs + 1);
  for (guint32 i = 0; i < summary->n_defs; i++)
    sorted[i] = (Bucket){summary->values[summary->defs[i].value].guid,
                         index->modules[module].first_def + i, TRUE};
  qsort(sorted, summary->n_defs, sizeof *sorted, compare_guids);

  guint32 size = FIRST_TABLE_SIZE;
  g_autofree Bucket *table = g_new0(Bucket, size);
  for (guint32 i = 0; i < summary->n_defs; i++) {
    if (((guint64)i + 1) * 4 >= (guint64)size * 3) {
      g_autofree Bucket *smaller = table;
      size *= 2;
      table = g_new0(Bucket, size);
      for (guint32 slot = 0; slot < size / 2; slot++)
        if (smaller[slot].taken)
          insert(table, size, smaller[slot]);
    }
    insert(table, size, sorted[i]);
  }

  LtsDefId *order = g_new(LtsDefId, summary->n_defs + 1);
  guint32 count = 0;
  for (guint32 slot = 0; slot < size; slot++)
    if (table[slot].taken)
      order[count++] = table[slot].def;
  return order;
}
