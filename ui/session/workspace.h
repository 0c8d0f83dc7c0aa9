/* What is read of a workspace before its window can be shown. */
#pragma once

#include "core/analysis/graph/scene.h"
#include "core/store/tunings.h"

typedef struct {
  char *path;
  GPtrArray *history; /* LtsRunInfo, oldest first. */
  LtsScene *scene;    /* NULL if no run can be shown yet. */
  LtsRecipe *recipe;
  LtsSettings *recorded; /* Those of the link line. */
  gboolean trusted;
  GStrv targets;       /* The links of a project; empty for a single link. */
  char *target;        /* The one of them that all else is about. */
  LtsTuningRow tuning; /* The latest session. */
} LtsWorkspace;

/* Blocks. For LTS_LATEST_RUN, and for a run that has been deleted, it takes the current one.
 * `known` is optional, and is used if it is that run. So is `target`: a project opens at its first
 * link. */
LtsWorkspace *lts_workspace_load(const char *path, const char *target, gint64 run, LtsScene *known,
                                 GError **error);
void lts_workspace_free(LtsWorkspace *workspace);

/* The run that stands for the link as it is: the latest or, if that is a candidate of a tuning,
 * what that recommended or started from. 0 if there is none. */
gint64 lts_workspace_find_current_run(const LtsWorkspace *workspace);
/* What a run is held against unless the user says otherwise, or 0. */
gint64 lts_workspace_find_baseline(const LtsWorkspace *workspace, gint64 run);
/* The latest run that was built with these settings, or NULL. */
const LtsRunInfo *lts_workspace_find_built(const LtsWorkspace *workspace,
                                           const LtsSettings *settings);
gboolean lts_settings_are_equal(const LtsSettings *a, const LtsSettings *b);

/* Whether the run is there, and can be shown. */
gboolean lts_workspace_has_run(const LtsWorkspace *workspace, gint64 run);

/* Such a run has a thin link to show, but no program. */
static inline gboolean lts_run_info_has_failed_link(const LtsRunInfo *info) {
  return info->status == LTS_RUN_FAILED && info->n_modules > 0 && info->n_parts == 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsWorkspace, lts_workspace_free)
