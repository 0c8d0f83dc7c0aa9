/* A job: the request that has a worker compile a unit. It and its result are `a{sv}`.
 *
 * Job:
 *   config       LTS_CONFIG_TYPE
 *   files        An array of LTS_JOB_FILE_TYPE: every module that the plans name.
 *   plans        a(say): for each module to compile, its path in the plans and its plan file.
 *   overrides    ay, of LtsUnitOverride.
 *   merged       ay, of GUIDs. If it is there: merge the modules, and internalize these.
 *   dwarf-name   ay
 *   codegen-key  ay, an LtsHash. If it is there: look for the optimized IR in the cache.
 *   fresh        b: do not look, though.
 *   stop         u, an LtsPoint. Unless it is there, the job goes on to the object.
 *   subject      s: the path of the module to stop with at LTS_POINT_LOADED.
 *   no-product   b
 *   passes       s: a pipeline to run where it stops.
 *   list         ay: a function's name. The product is then that function's text.
 *   trace        b
 *
 * Result:
 *   product, outcome, dwarf, rivals, trace   ay
 *   steps        ay, an LtsUsage for each LtsStep.
 *   ir-key       ay, the LtsHash under which to note the object.
 *   skipped      b: there was such a note.
 */
#pragma once

#include "core/backend/plan/unit.h"

/* (path in the plans, file, offset, size, identity, source file) */
#define LTS_JOB_FILE_TYPE "(saytttay)"

/* The path that a job's plans have for a module. Its rank comes first, to sort as lld's does. */
char *lts_job_dup_module_path(const LtsIndex *index, LtsModuleId module);
/* The same as an LtsPlanPathFunc. */
char *lts_job_dup_plan_path(LtsModuleId module, gpointer index);
/* LLVM's messages, with those paths turned back into names. */
char *lts_job_restore_names(const char *messages);

GVariantDict *lts_job_new(const LtsUnit *unit, LtsNaming naming, LtsCache *cache);
