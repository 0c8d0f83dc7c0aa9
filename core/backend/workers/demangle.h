/* C++ and Rust names as people write them. */
#pragma once

#include "core/base/error.h"

gboolean lts_name_is_mangled(const char *name);

/* One text for each name; a name that is not mangled comes back as it is. It starts a worker, if
 * any name needs one, so ask for many at once. */
GStrv lts_demangle_all(const char *const *names, GCancellable *cancellable, GError **error);
