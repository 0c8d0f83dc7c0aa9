/* The files that backends open by themselves: profiles, plugins, and what assembly includes.
 *
 * No table of options could name them all, so each backend reports what it has opened. That becomes
 * a condition for reusing its object, and an input of the run.
 */
#pragma once

#include "core/backend/plan/backend-config.h"
#include "core/backend/workers/requests.h"

typedef struct LtsBackendFiles LtsBackendFiles;

/* It borrows all four. `inputs` is the run's LtsInput array, and paths start at `directory`. */
LtsBackendFiles *lts_backend_files_new(const LtsConfig *config, const char *directory,
                                       GPtrArray *inputs, LtsCache *cache);
void lts_backend_files_free(LtsBackendFiles *files);

/* Backends may want what those of a finished run have read. `inputs` is that run's. */
void lts_backend_files_expect(LtsBackendFiles *files, GPtrArray *inputs);

/* Gives a job the files that are known so far, and the folder in which to find others. */
void lts_backend_files_offer(const LtsBackendFiles *files, LtsCompileRequest *request);

/* The first of `reads`, an LtsJobFile array, whose file is another one in this run; or NULL. */
const char *lts_backend_files_find_changed(LtsBackendFiles *files, const GArray *reads);

/* Notes the reads of an object that the run uses. */
void lts_backend_files_keep(LtsBackendFiles *files, const GArray *reads);

/* When the run has all its objects: adds what they have read to its inputs. */
void lts_backend_files_add_to_inputs(LtsBackendFiles *files);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsBackendFiles, lts_backend_files_free)
