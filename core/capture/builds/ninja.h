/* The links of a Ninja build folder, found without building anything. */
#pragma once

#include "core/capture/record/watch.h"

gboolean lts_ninja_find_links(LtsLinkSearch *search, const LtsUserCommand *ninja, GError **error);
