/* Where ltoscope's own files are. All are found relative to the running executable, so a build
 * folder and an installation work alike, and either can be moved. */
#pragma once

#include <glib.h>

/* One of ltoscope's executables or its preload library: "ltoscope", "ltoscope-worker", ... */
char *lts_paths_dup_program(const char *name);

/* A file or folder of data/, such as "demo". */
char *lts_paths_dup_data(const char *name);

/* A tool of the LLVM that ltoscope was built with: "ld.lld", "clang", "llvm-profdata", ... */
char *lts_paths_dup_llvm_tool(const char *name);

/* `path` as seen from `directory`. It leaves `..` alone, since that may follow a symbolic link. */
char *lts_path_resolve(const char *directory, const char *path);

/* Whether someone who typed `typed` may mean `path`: all of it, or its last components. */
gboolean lts_path_is_named(const char *path, const char *typed);

/* An absolute path without symbolic links, as a process sees its own directory. */
char *lts_path_dup_physical(const char *path);

/* A path for people to read. Compilers find their headers and libraries by ways such as
 * /usr/lib/gcc/x86_64-linux-gnu/12/../../../../include, which this cuts short. */
char *lts_path_dup_readable(const char *path);

/* Sets the locale from the environment and finds the translations. Call it first in main(). */
void lts_paths_bind_locale(void);
