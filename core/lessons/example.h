/* An example: a folder of C or C++ files that ltoscope compiles itself, for the demo and the
 * lessons. */
#pragma once

#include "core/engine/engine.h"

typedef struct {
  const char *folder; /* Where it is compiled. */
  const char *output;
  const char *const *compile_flags; /* After -O2 -g -flto=thin. Both lists are optional. */
  const char *const *link_flags;
  LtsProgressFunc progress; /* Optional. Its phase is "compile". */
  gpointer data;
  GCancellable *cancellable;
} LtsExample;

/* Copies the files of `from`, without its subfolders. Only with `replace` is any overwritten. */
gboolean lts_example_copy(const LtsExample *example, const char *from, gboolean replace,
                          GError **error);
gboolean lts_example_compile(const LtsExample *example, GError **error);
/* Writes the script `compile`, which does the same for a person who has edited the sources. */
gboolean lts_example_write_script(const LtsExample *example, GError **error);
/* Records its link into `store`. `settings` receives those of the link line. */
LtsRecipe *lts_example_record(const LtsExample *example, LtsStore *store, LtsSettings **settings,
                              GError **error);

#define LTS_EXAMPLE_PROFILE "trained.profdata"
/* Builds the program with instrumentation, runs it, and merges its counts into LTS_EXAMPLE_PROFILE.
 */
gboolean lts_example_train(const LtsExample *example, GError **error);
