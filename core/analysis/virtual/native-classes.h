/* What a run's native inputs know of its classes. Code that derives from a class names its
 * typeinfo. Without RTTI it names the methods that it inherits, if there are any. */
#pragma once

#include "core/store/run.h"

/* The key of the first input that defines a vtable without RTTI, whose bases are thus unknown. */
#define LTS_ANY_CLASS ""

/* From a name to the first LtsInput that has it. The names are what follows `_ZTI` or `_ZTV` in a
 * symbol, and the methods that a file with such a vtable names. Inputs that have left the cache are
 * passed over. */
GHashTable *lts_native_classes_read(const LtsRun *run);
