/* Private to the index. */
#pragma once

#include "core/summary/index.h"

void lts_index_redirect_to_namesakes(LtsIndex *index);
