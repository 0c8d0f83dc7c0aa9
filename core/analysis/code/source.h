/* A definition's source file, with what one backend's inliner made of the calls on each line. */
#pragma once

#include "core/analysis/graph/scene.h"

#define LTS_SOURCE_MOST_BYTES (16 << 20)

typedef struct {
  guint line;
  GString *verdict; /* A few words for the margin. */
  GString *details; /* A line for each call. */
  guint n_inlined;  /* A call counts as inlined if any decision on it was. */
  guint n_refused;
  /* Of the line's first refused call or, failing that, its first call. LTS_NONE for functions that
   * the optimizer made. */
  LtsSymbolId callee;
  LtsSymbolId caller;
} LtsSourceLine;

typedef struct {
  char *path; /* NULL if the module was compiled without debug info; then all else is empty. */
  char *text;
  guint line;     /* Where the definition begins. */
  gboolean newer; /* The file was changed after the run. */
  GArray *lines;  /* LtsSourceLine, for the lines that have calls, in order. */
} LtsSource;

/* It reads the cached bitcode and the file, and runs nothing of the workspace's. */
LtsSource *lts_source_load(LtsStore *store, const LtsScene *scene, LtsDefId def,
                           LtsModuleId backend, GCancellable *cancellable, GError **error);
void lts_source_free(LtsSource *source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsSource, lts_source_free)
