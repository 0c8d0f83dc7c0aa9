/* A project: a workspace with several links, which are its targets.
 *
 * A run of a project has a row with its totals, and a *part* for each link that it built. A store
 * that is narrowed to a target behaves as the workspace of that link alone: its recipe is that
 * link's, and its runs are that link's parts, under the numbers of their runs. */
#pragma once

#include "core/store/run.h"

/* By which `ltoscope gui` tells the window its target. */
#define LTS_TARGET_VARIABLE "LTOSCOPE_TARGET"

typedef struct {
  char *name; /* NULL in a workspace of one link. */
  LtsRecipe *recipe;
} LtsTarget;

/* An empty array that frees its LtsTarget elements. */
GPtrArray *lts_target_array_new(void);
/* Takes both. */
void lts_target_array_add(GPtrArray *targets, char *name, LtsRecipe *recipe);

/* Makes these the links that builds use. */
gboolean lts_store_save_targets(LtsStore *store, GPtrArray *targets, GError **error);
/* The links that a build makes: all, or the one that the store is narrowed to. Never empty. */
GPtrArray *lts_store_load_targets(LtsStore *store, GError **error);
gboolean lts_store_is_project(LtsStore *store);

/* With NULL, it is the whole project's again. */
void lts_store_narrow(LtsStore *store, const char *target);
const char *lts_store_get_target(const LtsStore *store);
/* The same for a name as people type it: a path, a file's name, or the build system's name. */
gboolean lts_store_choose_target(LtsStore *store, const char *typed, GError **error);

/* The targets that a run has parts for; empty for the run of a single link. */
GStrv lts_store_list_parts(LtsStore *store, gint64 run);
/* Those of them that define a symbol of this name, mangled or not. */
GStrv lts_store_list_definers(LtsStore *store, gint64 run, const char *symbol);
/* The recipe that a run was given. For a project, see lts_store_load_recipe(). */
LtsRecipe *lts_store_load_run_recipe(LtsStore *store, const LtsRunInfo *info, GError **error);

/* As lts_store_begin_run(), for the part of run `whole` that the store is narrowed to. `row` is
 * what to finish or fail. */
gboolean lts_store_begin_part(LtsStore *store, gint64 whole, const LtsRecipe *recipe,
                              const LtsSettings *settings, gint64 *row, GError **error);
/* Adds up the parts. */
gboolean lts_store_finish_whole(LtsStore *store, gint64 whole, LtsHash programs, GError **error);
