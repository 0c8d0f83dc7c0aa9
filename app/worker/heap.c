/* The heap of LLVM's small objects: C++'s operators new and delete, under their mangled names.
 *
 * A backend makes and drops millions of objects, and ends within seconds. So freed blocks are never
 * merged or given back: each waits in a list for the next object of its size. Larger objects, and
 * those that find no room in the region, go to malloc().
 *
 * The C++ library builds the operators' other forms on these.
 */
#include <glib.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

#define GRAIN 16
#define LARGEST_BLOCK 1024
#define SLAB_BYTES ((gsize)16 << 10)
#define MOST_SLABS ((gsize)1 << 16)
/* What is made before a fork stays in small pages, which are cheap to copy. */
#define SMALL_PAGE_BYTES ((gsize)2 << 20)

void *lts_new(gsize size) __asm__("_Znwm");
void *lts_new_or_null(gsize size, const void *tag) __asm__("_ZnwmRKSt9nothrow_t");
void *lts_new_aligned_or_null(gsize size, gsize alignment,
                              const void *tag) __asm__("_ZnwmSt11align_val_tRKSt9nothrow_t");
void lts_delete(void *object) __asm__("_ZdlPv");
void lts_delete_sized(void *object, gsize size) __asm__("_ZdlPvm");
void lts_delete_aligned(void *object, gsize alignment) __asm__("_ZdlPvSt11align_val_t");
void lts_delete_sized_aligned(void *object, gsize size,
                              gsize alignment) __asm__("_ZdlPvmSt11align_val_t");

typedef struct Block {
  struct Block *next;
} Block;

/* One thread's blocks of one size. */
typedef struct {
  Block *freed;
  char *fresh; /* The rest of its latest slab. */
  gsize fresh_bytes;
} Pool;

static char *region;
static gsize region_bytes;
static atomic_size_t used_bytes;
static guint8 slab_grains[MOST_SLABS]; /* The size of each slab's blocks. */
static _Thread_local Pool pools[LARGEST_BLOCK / GRAIN + 1];

__attribute__((constructor)) static void reserve_region(void) {
  const gsize size = MOST_SLABS * SLAB_BYTES;
  region =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (region == MAP_FAILED)
    return;
  madvise(region + SMALL_PAGE_BYTES, size - SMALL_PAGE_BYTES, MADV_HUGEPAGE);
  region_bytes = size;
}

G_GNUC_NO_INLINE static void *take_fresh(gsize grains) {
  Pool *pool = &pools[grains];
  gsize size = grains * GRAIN;
  if (pool->fresh_bytes < size) {
    gsize start = region_bytes ? atomic_fetch_add(&used_bytes, SLAB_BYTES) : 0;
    if (start >= region_bytes)
      return malloc(size);
    slab_grains[start / SLAB_BYTES] = (guint8)grains;
    pool->fresh = region + start;
    pool->fresh_bytes = SLAB_BYTES;
  }
  pool->fresh += size;
  pool->fresh_bytes -= size;
  return pool->fresh - size;
}

static void *take(gsize size) {
  if (size > LARGEST_BLOCK)
    return malloc(size);
  gsize grains = MAX((size + GRAIN - 1) / GRAIN, 1);
  Block *block = pools[grains].freed;
  if (!block)
    return take_fresh(grains);
  pools[grains].freed = block->next;
  return block;
}

static void give(void *object) {
  gsize offset = (guintptr)object - (guintptr)region;
  if (offset >= region_bytes) {
    free(object);
    return;
  }
  Pool *pool = &pools[slab_grains[offset / SLAB_BYTES]];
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
