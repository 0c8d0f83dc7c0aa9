/* What is read of a workspace before its window can be shown. */
#pragma once

#include "core/analysis/graph/scene.h"

typedef struct {
  char *path;
  GPtrArray *history; /* LtsRunInfo, oldest first. */
  LtsScene *scene;    /* NULL if no run can be shown yet. */
  LtsRecipe *recipe;
  LtsSettings *recorded; /* Those of the link line. */
  gboolean trusted;
  GStrv targets; /* The links of a project; empty for a single link. */
  char *target;  /* The one of them that all else is about. */
} LtsWorkspace;

/* Blocks. For LTS_LATEST_RUN, and for a run that has been deleted, it takes the latest. `known` is
 * optional, and is used if it is that run. So is `target`: a project opens at its first link. */
LtsWorkspace *lts_workspace_load(const char *path, const char *target, gint64 run, LtsScene *known,
                                 GError **error);
void lts_workspace_free(LtsWorkspace *workspace);

/* The latest run that is done and has a number below `limit`, or 0. */
gint64 lts_workspace_find_run_before(const LtsWorkspace *workspace, gint64 limit);

/* Whether the run is there, and can be shown. */
gboolean lts_workspace_has_run(const LtsWorkspace *workspace, gint64 run);

/* Such a run has a thin link to show, but no program. */
static inline gboolean lts_run_info_has_failed_link(const LtsRunInfo *info) {
  return info->status == LTS_RUN_FAILED && info->n_modules > 0 && info->n_parts == 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsWorkspace, lts_workspace_free)
