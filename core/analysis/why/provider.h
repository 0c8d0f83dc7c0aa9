/* Which native input defines a symbol that no bitcode does? */
#pragma once

#include "core/store/run.h"

/* The first object, archive or shared library of the run that defines it, as far as they are still
 * in the cache; else NULL. */
const LtsInput *lts_find_provider(const LtsRun *run, const char *name);
