/* Call counts from the output of `valgrind --tool=callgrind`. */
#pragma once

#include "core/base/error.h"

typedef struct {
  const char *caller; /* As callgrind names them: demangled, unless it was told otherwise. */
  const char *callee;
  const char *caller_file; /* "???" without debug info. */
  const char *callee_file;
  guint64 count;
} LtsCountedCall;

typedef void (*LtsCountedCallFunc)(const LtsCountedCall *call, gpointer data);

/* Calls `func` for each call site of the file. */
gboolean lts_callgrind_read(const char *path, LtsCountedCallFunc func, gpointer data,
                            GError **error);
