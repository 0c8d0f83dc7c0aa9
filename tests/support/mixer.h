/* The mixer: a program of three modules on which the main knobs each have a visible effect.
 *
 *   step()    is imported from an import limit of about 10, and then inlined into main()
 *   stir()    is imported at the usual limit, and inlined only above the usual threshold
 *   spare()   is native code that only gc-sections removes
 */
#pragma once

#include "tests/support/project.h"

/* Writes main.c, step.c, stir.c and spare.c. */
void lts_mixer_write(const LtsProject *project);
/* Compiles them too, and records their link to `mixer` with `link_flags` at its end. The script
 * `./link FLAG…` links them with lld alone. */
LtsProject *lts_mixer_record(const char *link_flags);

/* These three compare two programs or objects of the project, as `verify` does. */
char *lts_project_dup_difference(const LtsProject *project, const char *ours, const char *theirs);
void lts_assert_same_code(const LtsProject *project, const char *ours, const char *theirs);
void lts_assert_other_code(const LtsProject *project, const char *ours, const char *theirs);

/* Asserts the value of an SQL expression, in which `j` is the JSON of the file: `j ->> '$.run'`. */
void lts_assert_json(const LtsProject *project, const char *file, const char *expression,
                     const char *expected);
