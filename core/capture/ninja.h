/* The links of a Ninja build folder, found without building anything. */
#pragma once

#include "core/capture/record.h"

/* The folder that `ninja`, `cmake --build` or `meson compile` works in, if it is Ninja's. */
char *lts_ninja_dup_folder(const LtsUserCommand *command);

/* As lts_watch_command(), for each link command in the folder. */
gboolean lts_ninja_find_links(const char *folder, const char *target, LtsCache *cache,
                              GPtrArray *links, GError **why_not, GCancellable *cancellable,
                              GError **error);
