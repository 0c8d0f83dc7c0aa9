/* The demo: the program in data/demo, compiled, recorded and built at two settings. */
#pragma once

#include "core/engine/engine.h"

typedef struct {
  char *folder; /* Has the sources. */
  char *workspace;
  gint64 runs[2]; /* At an import limit of 5, and at LLVM's usual settings. */
} LtsDemo;

/* Blocks. The program is compiled in $XDG_DATA_HOME/ltoscope/demo, where edits to its sources are
 * kept. A NULL `workspace` is there too; another project's is refused with G_IO_ERROR_EXISTS.
 * `progress` is optional, and its first phase is "compile". */
LtsDemo *lts_demo_prepare(const char *workspace, LtsProgressFunc progress, gpointer data,
                          GCancellable *cancellable, GError **error);
void lts_demo_free(LtsDemo *demo);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsDemo, lts_demo_free)
