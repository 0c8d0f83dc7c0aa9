/* The spans of a probe's trace: which pass worked on what, and for how long. */
#pragma once

#include "core/base/error.h"

typedef struct {
  char *name;   /* The pass. */
  char *detail; /* The function that it worked on, under its name in the backend; else empty. */
  double start; /* Seconds since the trace began. */
  double seconds;
  double own_seconds; /* Without the spans inside it. */
  guint depth;
} LtsSpan;

/* An array of LtsSpan, each before those inside it. `trace` is in Chrome's format. */
GArray *lts_spans_parse(GBytes *trace, GError **error);
