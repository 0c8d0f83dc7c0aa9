#include "app/worker/heap.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Size classes are a grain apart up to 2^FINE_BITS bytes, and four to a doubling above that. */
#define GRAIN 16
#define FINE_BITS 10
#define LARGEST_BITS 16
#define N_FINE_CLASSES ((1 << FINE_BITS) / GRAIN)
#define N_CLASSES (N_FINE_CLASSES + 4 * (LARGEST_BITS - FINE_BITS))

#define SLAB_BYTES ((gsize)16 << 10)
#define MOST_SLABS ((gsize)1 << 16)
#define HUGE_PAGE_BYTES ((gsize)2 << 20)

typedef struct Block {
  struct Block *next;
} Block;

/* One thread's blocks of one class. */
typedef struct {
  Block *freed;
  char *fresh; /* The rest of its latest slab. */
  gsize fresh_bytes;
} Pool;

static char *region;
static gsize region_bytes;
static atomic_size_t used_bytes;
static guint8 slab_classes[MOST_SLABS];
static _Thread_local Pool pools[N_CLASSES];

static gsize round_up(gsize size, gsize unit) {
  return (size + unit - 1) / unit * unit;
}

/* A fork leaves its parent's small pages, which it would have to copy one by one, for huge ones. */
static void start_afresh(void) {
  used_bytes = round_up(used_bytes, HUGE_PAGE_BYTES);
  memset(pools, 0, sizeof pools);
  if (used_bytes < region_bytes)
    madvise(region + used_bytes, region_bytes - used_bytes, MADV_HUGEPAGE);
}

__attribute__((constructor)) static void reserve_region(void) {
  const gsize size = MOST_SLABS * SLAB_BYTES;
  region =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (region == MAP_FAILED)
    return;
  region_bytes = size;
  pthread_atfork(NULL, NULL, start_afresh);
}

static gsize get_class(gsize size) {
  gsize last = size ? size - 1 : 0;
  if (last >> FINE_BITS == 0)
    return last / GRAIN;
  gsize top_bit = g_bit_storage(last) - 1;
  return N_FINE_CLASSES + 4 * (top_bit - FINE_BITS) + (last >> (top_bit - 2)) % 4;
}

static gsize get_block_bytes(gsize size_class) {
  if (size_class < N_FINE_CLASSES)
    return (size_class + 1) * GRAIN;
  gsize step = size_class - N_FINE_CLASSES;
  return (5 + step % 4) << (FINE_BITS - 2 + step / 4);
}

G_GNUC_NO_INLINE static void *take_fresh(gsize size_class) {
  Pool *pool = &pools[size_class];
  gsize size = get_block_bytes(size_class);
  if (pool->fresh_bytes < size) {
    /* A block that needs several slabs has them to itself, so only the first needs a class. */
    gsize taken = round_up(size, SLAB_BYTES);
    gsize start = region_bytes ? atomic_fetch_add(&used_bytes, taken) : 0;
    if (start + taken > region_bytes)
      return malloc(size);
    slab_classes[start / SLAB_BYTES] = (guint8)size_class;
    pool->fresh = region + start;
    pool->fresh_bytes = taken;
  }
  pool->fresh += size;
  pool->fresh_bytes -= size;
  return pool->fresh - size;
}

static void *take(gsize size) {
  if (size > (gsize)1 << LARGEST_BITS)
    return malloc(size);
  gsize size_class = get_class(size);
  Block *block = pools[size_class].freed;
  if (!block)
    return take_fresh(size_class);
  pools[size_class].freed = block->next;
  return block;
}

static void give(void *object) {
  gsize offset = (guintptr)object - (guintptr)region;
  if (offset >= region_bytes) {
    free(object);
    return;
  }
  Pool *pool = &pools[slab_classes[offset / SLAB_BYTES]];
  Block *block = object;
  block->next = pool->freed;
  pool->freed = block;
}

void *lts_new(gsize size) {
  void *object = take(size);
  if (!object)
    g_error("out of memory");
  return object;
}

void *lts_new_or_null(gsize size, const void *tag) {
  return take(size);
}

void *lts_new_aligned_or_null(gsize size, gsize alignment, const void *tag) {
  return alignment <= GRAIN ? take(size) : aligned_alloc(alignment, size);
}

void lts_delete(void *object) {
  give(object);
}

void lts_delete_sized(void *object, gsize size) {
  give(object);
}

void lts_delete_aligned(void *object, gsize alignment) {
  give(object);
}

void lts_delete_sized_aligned(void *object, gsize size, gsize alignment) {
  give(object);
}
