/* Shared by the files that implement names.h. */
#pragma once

#include "core/summary/names/names.h"

struct LtsNames {
  LtsIndex *index;
  GHashTable *demangled;
  const char **full; /* For each symbol. */
  const char **brief;
  GHashTable *shared_briefs; /* The short forms that stand for several full ones. */
  GStringChunk *text;
};
