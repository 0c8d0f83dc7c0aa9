/* A scene: a run with its names, ready to explore. It never changes, so threads can share it. */
#pragma once

#include "core/analysis/names/names.h"
#include "core/analysis/virtual/hierarchy.h"
#include "core/store/measurements.h"
#include "core/summary/labels.h"

typedef struct {
  char *path; /* Of the workspace. */
  LtsRun *run;
  LtsIndex *index; /* The run's. */
  LtsNames *names;
  LtsCallCounts *counts;
  GMutex lock; /* Of the next two. */
  gboolean has_read_classes;
  LtsHierarchy *hierarchy;
} LtsScene;

LtsScene *lts_scene_new(LtsStore *store, LtsRun *run, GError **error);
LtsScene *lts_scene_load(LtsStore *store, gint64 id, GError **error);
LtsScene *lts_scene_ref(LtsScene *scene);
void lts_scene_unref(LtsScene *scene);

/* A connection of the calling thread's own. */
LtsStore *lts_scene_open_store(const LtsScene *scene, GError **error);

/* The definition with a symbol's code: its home or, for an alias, the aliasee. LTS_NONE if no
 * bitcode defines it. */
LtsDefId lts_scene_get_body(const LtsScene *scene, LtsSymbolId symbol);
/* The module of that definition, or LTS_NONE. */
LtsModuleId lts_scene_get_module(const LtsScene *scene, LtsSymbolId symbol);
/* Reads it at the first asking. NULL if no virtual call is marked with its class, or if the bitcode
 * has left the cache. */
const LtsHierarchy *lts_scene_get_hierarchy(LtsScene *scene);
/* A function to look at first: `main`, or else the live one that makes the most calls. LTS_NONE
 * if there is no function. */
LtsSymbolId lts_scene_suggest_symbol(const LtsScene *scene);

const char *lts_scene_get_module_name(const LtsScene *scene, LtsModuleId module);
/* The shortest form of that name that no other module has. Use it wherever a module is shown. */
const char *lts_scene_get_module_label(const LtsScene *scene, LtsModuleId module);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsScene, lts_scene_unref)
