/* The demo: the program in data/demo, compiled, recorded and built at two settings. */
#pragma once

#include "core/engine.h"

typedef struct {
  char *workspace;
  gint64 runs[2]; /* At an import limit of 5, and at LLVM's usual settings. */
} LtsDemo;

/* Blocks. It works in `folder`, or for NULL in $XDG_DATA_HOME/ltoscope/demo, and keeps the sources
 * and runs that are there already. `progress` is optional; its first phase is "compile". */
LtsDemo *lts_demo_prepare(const char *folder, LtsProgressFunc progress, gpointer data,
                          GCancellable *cancellable, GError **error);
void lts_demo_free(LtsDemo *demo);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsDemo, lts_demo_free)
