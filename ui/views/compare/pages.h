/* The pages of the Compare view. Each is a view of its own, with a drop-down "list". */
#pragma once

#include "ui/views/view.h"

extern const LtsViewKind lts_comparison_page, lts_preview_page;

/* What a look calls the entries of each drop-down. Both end with NULL. */
extern const char *const lts_comparison_lists[], *const lts_preview_lists[];
