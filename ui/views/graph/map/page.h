/* The map of all modules: a matrix, the busiest pairs, and the functions that cross the chosen
 * cell. It is a view within the graph's, which takes its "tools" into its own toolbar. */
#pragma once

#include "ui/views/view.h"

extern const LtsViewKind lts_map_page;
