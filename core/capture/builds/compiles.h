/* How a build compiles its sources, found without building anything. */
#pragma once

#include "core/capture/record/intercept.h"

typedef struct {
  GStrv words; /* The compiler and its options, without -c, the source and all outputs. */
  char *source;
  char *object; /* Absolute. NULL where the compiler goes on to link, and deletes it. */
  char *directory;
  GStrv environment;
} LtsCompile;

/* An array of LtsCompile. Make and Ninja are asked, also through CMake and Meson, and a shell's
 * script is read. Any other command is an LTS_ERROR_UNSUPPORTED. */
GPtrArray *lts_compiles_list(const LtsUserCommand *build, LtsCache *cache,
                             GCancellable *cancellable, GError **error);
