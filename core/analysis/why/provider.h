/* Which native input defines a symbol that no bitcode does? */
#pragma once

#include "core/analysis/why/fact.h"
#include "core/store/run.h"

typedef struct {
  const LtsInput *input;
  LtsLanguage language;
  gboolean has_bitcode; /* The object is a fat one. */
  gboolean is_prebuilt; /* It comes with the compiler. */
} LtsProvider;

/* Finds the first object, archive or shared library of the run that defines it, as far as they are
 * still in the cache. `provider` starts as zero. */
gboolean lts_find_provider(const LtsRun *run, const char *name, LtsProvider *provider);
