/* The map of all modules: how many functions each imports from each other, and how many it is
 * refused. Modules are grouped by their folders and archives. It never changes. */
#pragma once

#include "core/analysis/graph/scene.h"

#define LTS_MAP_MOST_BUSIEST 500

typedef struct {
  guint32 taken;
  guint32 refused;
  guint32 foreseen; /* Taken under the what-if; without one, `taken`. */
} LtsTraffic;

/* Of modules in a map, and of lines in a matrix. */
typedef struct {
  guint32 importer;
  guint32 source;
  LtsTraffic traffic;
} LtsPair;

/* A folder, an archive or a module. */
typedef struct {
  const char *path; /* It names the group in any run. */
  const char *label;
  LtsModuleId module; /* LTS_NONE for the others. */
  guint32 parent;
  guint32 end; /* What it holds follows it, up to this position. */
  guint depth;
  guint n_modules;
  gboolean starts_open;
} LtsMapGroup;

typedef struct {
  LtsScene *scene;
  LtsThinLink *what_if; /* Optional. */
  GArray *groups;       /* LtsMapGroup. The first holds all; in each, the busiest come first. */
  guint32 *group_of;    /* For each module. */
  GArray *pairs;        /* LtsPair, by importer. */
  GArray *busiest;      /* Those with the most imports, and then the most refusals. */
  GStringChunk *texts;
} LtsModuleMap;

LtsModuleMap *lts_module_map_new(LtsScene *scene, LtsThinLink *what_if);
LtsModuleMap *lts_module_map_ref(LtsModuleMap *map);
void lts_module_map_unref(LtsModuleMap *map);

static inline const LtsMapGroup *lts_module_map_get(const LtsModuleMap *map, guint32 group) {
  return &g_array_index(map->groups, LtsMapGroup, group);
}

/* The position of the group with that path, or LTS_NONE. */
guint32 lts_module_map_find(const LtsModuleMap *map, const char *path);

static inline void lts_traffic_add(LtsTraffic *sum, LtsTraffic more) {
  *sum = (LtsTraffic){sum->taken + more.taken, sum->refused + more.refused,
                      sum->foreseen + more.foreseen};
}

/* Two groups. */
typedef struct {
  guint32 importers;
  guint32 sources;
} LtsMapCell;

/* A function that modules of one group wanted from those of another. */
typedef struct {
  LtsSymbolId symbol;
  LtsTraffic traffic;
  LtsModuleId importer; /* The first of them, */
  LtsImport import;     /* and its decision. */
} LtsCrossing;

/* An array of LtsCrossing: the most imported first, and of equals the smallest. */
GArray *lts_module_map_list_crossings(const LtsModuleMap *map, LtsMapCell cell);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsModuleMap, lts_module_map_unref)
