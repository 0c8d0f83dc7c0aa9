/* A mirror: a scratch tree in which inputs from the cache stand at their recorded paths. */
#pragma once

#include "core/capture/command/input.h"

typedef struct {
  LtsScratch *scratch; /* The mirror takes only names that begin with `_` in it. */
  char *root;          /* Stands for `/`. */
  char *directory;     /* Stands for the link's directory. */

  /* Private. */
  LtsCache *cache;
  GHashTable *folders;
} LtsMirror;

/* Hard-links `inputs`, which are named from `directory`. None of `other_paths` will lead out of
 * the mirror, however many steps up it takes. */
LtsMirror *lts_mirror_new(const char *directory, GPtrArray *inputs, GPtrArray *other_paths,
                          LtsCache *cache, GError **error);
void lts_mirror_free(LtsMirror *mirror);

char *lts_mirror_dup_place(const LtsMirror *mirror, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsMirror, lts_mirror_free)
