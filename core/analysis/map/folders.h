/* A step of lts_module_map_new(): the tree of folders and archives. */
#pragma once

#include "core/analysis/map/map.h"

/* `weights` has one for each module, and the heaviest come first. */
void lts_module_map_add_groups(LtsModuleMap *map, const guint64 *weights);
