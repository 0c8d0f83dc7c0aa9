/* Shared by the files that implement names.h. */
#pragma once

#include "core/analysis/names/names.h"

#define LTS_ANONYMOUS "(anonymous namespace)::"

struct LtsNames {
  LtsIndex *index;
  GHashTable *demangled;
  const char **full; /* For each symbol. */
  const char **brief;
  GStringChunk *text;
};

/* Cuts a demangled name down to its scopes and its own name, in place. */
void lts_name_strip(char *name, gboolean keep_templates);
