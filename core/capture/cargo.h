/* The links of a `cargo build` whose programs are up to date. */
#pragma once

#include "core/capture/watch.h"

gboolean lts_cargo_find_links(LtsHunt *hunt, GError **error);
