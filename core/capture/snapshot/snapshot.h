/* A snapshot: the link's inputs as they are at one moment, copied into the cache, with lld's
 * symbol resolution of exactly those. A run works from it, so a `make` cannot disturb it. */
#pragma once

#include "core/base/usage.h"
#include "core/cache/cache.h"
#include "core/capture/command/input.h"
#include "core/capture/command/recipe.h"

/* Where a module's bitcode is: a stretch of a file in the cache. */
typedef struct {
  LtsHash file;
  guint64 offset;
  guint64 size;
  LtsHash content; /* The hash of that stretch alone. */
} LtsBitcode;

/* A bitcode file or archive member that lld chose to link. */
typedef struct {
  const char *name; /* Unique, and stable across builds: `a.o`, `lib.a(x.o)`, `lib.a(x.o#2)`. */
  const char *link_name; /* lld's name for it in the recorded link: `lib.a(x.o at 1234)`. */
  LtsBitcode bitcode;
  GBytes *resolution; /* One line for each symbol, in lld's order: `NAME,FLAGS\n` (p, l, x, r). */
} LtsLinkedFile;

typedef struct {
  GPtrArray *inputs; /* LtsInput */
  GPtrArray *files;  /* LtsLinkedFile, in the order in which lld adds them to the LTO link. */
  LtsHash key;       /* Covers the arguments, every input and the linker. */
  LtsUsage linker;   /* What lld used to resolve; zero if the resolution was cached. */
  gpointer note;     /* Owns the files. */
} LtsSnapshot;

/* Every build begins with this, which refuses a recipe without consent. */
LtsSnapshot *lts_snapshot_take(const LtsRecipe *recipe, LtsCache *cache, GCancellable *cancellable,
                               GError **error);
void lts_snapshot_free(LtsSnapshot *snapshot);

/* Copies the files at `paths` and adds those that are new to `inputs`. They are files that the link
 * was seen to read only after it had resolved its symbols. Later snapshots have them from the
 * start. */
gboolean lts_snapshot_add_late_inputs(const LtsRecipe *recipe, GPtrArray *inputs, GPtrArray *paths,
                                      LtsCache *cache, GError **error);

/* Whether the inputs of an earlier snapshot are still as they were. It reads only the files that
 * have been touched since the last snapshot. */
gboolean lts_snapshot_is_current(const LtsRecipe *recipe, GPtrArray *inputs, LtsCache *cache);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsSnapshot, lts_snapshot_free)
