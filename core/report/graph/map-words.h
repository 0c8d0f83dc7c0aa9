/* What the map of modules says of its cells. */
#pragma once

#include "core/analysis/map/map.h"

/* Who imports from whom, in one line. */
char *lts_map_cell_dup_title(const LtsModuleMap *map, LtsMapCell cell);
char *lts_traffic_describe(LtsTraffic traffic);
/* Its result and the reason if it has one importer, and else the counts. */
char *lts_crossing_describe(const LtsCrossing *crossing);
