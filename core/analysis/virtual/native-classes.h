/* The classes that a run's native inputs know of. Code that derives from a class names its
 * typeinfo, unless it is compiled without RTTI. */
#pragma once

#include "core/store/run.h"

/* From what follows `_ZTI` or `_ZTV` in a symbol's name to the first LtsInput that defines it or
 * refers to it. Inputs that have left the cache are passed over. */
GHashTable *lts_native_classes_read(const LtsRun *run);
