/* Private to the index. */
#pragma once

#include "core/summary/index.h"

void lts_index_assign_identities(LtsIndex *index, const char *output);
