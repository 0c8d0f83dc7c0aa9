/* The links of a `cargo build` whose programs are up to date. */
#pragma once

#include "core/capture/record/watch.h"

/* `cargo` is the command that builds them. */
gboolean lts_cargo_find_links(LtsLinkSearch *search, const LtsUserCommand *cargo, GError **error);
