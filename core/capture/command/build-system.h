/* What ltoscope knows of the habits of compiler drivers, CMake, Meson, Cargo and Autoconf. */
#pragma once

#include "core/capture/command/recipe.h"

typedef enum {
  LTS_MATCH_NONE,
  LTS_MATCH_LIBRARY, /* `x` for libx.so.1. */
  LTS_MATCH_NAME,    /* The output's file name, or the build system's name for it. */
  LTS_MATCH_PATH,
} LtsTargetMatch;

/* How well what a user in `directory` has typed names the link. */
LtsTargetMatch lts_build_system_match_target(const LtsRecipe *recipe, const char *directory,
                                             const char *typed);

/* Whether the two links make the same thing, although Cargo renames its output with its flags. */
gboolean lts_build_system_is_same_target(const LtsRecipe *a, const LtsRecipe *b);

/* Whether the link is the build system's own: a configure check or a build script. */
gboolean lts_build_system_is_probe(const LtsRecipe *recipe);

/* Refuses a CMake build folder that is a copy, since its files still name the original. `arguments`
 * are those of a make or a Ninja that starts in `directory`. */
gboolean lts_build_system_check_folder(const char *const *arguments, const char *directory,
                                       GError **error);

/* NULL unless the link is CMake's. */
char *lts_build_system_dup_cmake_target(const LtsRecipe *recipe);
gboolean lts_build_system_is_rust(const LtsRecipe *recipe);

/* Sentences on how to turn ThinLTO on in the build that the link is part of. */
const char *lts_build_system_get_lto_advice(const LtsRecipe *recipe);

/* Whether the program is a compiler driver or a linker, perhaps behind `env` or `ccache`. */
gboolean lts_driver_is_command(const char *const *words);

/* The same, also for a shell that is given one such command, as text or in a file. */
gboolean lts_driver_is_lone_link(const char *const *words, const char *directory);
