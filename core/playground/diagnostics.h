/* What clang and lld say about a line of source. */
#pragma once

#include <glib.h>

typedef struct {
  gboolean is_error; /* Else a warning. */
  char *file;        /* Relative to the playground, if it lies there. NULL if no place is named. */
  guint line;        /* From 1. */
  guint column;      /* In bytes, from 1; 0 if only the line is known. */
  char *message;
} LtsDiagnostic;

/* An empty array that frees its LtsDiagnostic elements. */
GPtrArray *lts_diagnostics_new(void);

/* Adds those in what a tool has printed in `folder`, but none twice. One in a file from elsewhere,
 * such as a template of the C++ library, is put at the line of the playground that led there. */
void lts_diagnostics_parse(GPtrArray *diagnostics, const char *printed, const char *folder);
/* Those of a failed build: at least one error, if only its message. */
void lts_diagnostics_add_failure(GPtrArray *diagnostics, const GError *failure, const char *folder);
