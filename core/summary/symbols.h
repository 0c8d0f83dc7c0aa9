/* Private to the index. */
#pragma once

#include "core/summary/index.h"

/* It touches neither definitions nor edges. */
void lts_index_gather_symbols(LtsIndex *index);
