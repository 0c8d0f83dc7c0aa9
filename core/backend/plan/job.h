/* A job: the request that has a worker compile a unit. */
#pragma once

#include "core/backend/plan/backend-files.h"
#include "core/backend/plan/unit.h"

/* The path that a job's plans have for a module. Its rank comes first, to sort as lld's does. */
char *lts_job_dup_module_path(const LtsIndex *index, LtsModuleId module);
/* LLVM's messages, with those paths turned back into names. */
char *lts_job_restore_names(const char *messages);

/* A request for the unit's object, which borrows from the first two. */
LtsCompileRequest lts_job_make(const LtsUnit *unit, const LtsBackendFiles *files, LtsCache *cache);
void lts_job_clear(LtsCompileRequest *request);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsCompileRequest, lts_job_clear)
