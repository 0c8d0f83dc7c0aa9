/* Edits a project that has a script `compile`, and checks what is compiled again. */
#pragma once

#include "tests/support/project.h"

/* A condition in SQL. */
#define LTS_IN_LATEST_RUN "run = (SELECT max(id) FROM runs)"

/* `expected` has a line `module|reason` for each rebuilt module. `plan` has to say that beforehand,
 * `build` has to do it, and the program has to equal lld's. */
void lts_assert_rebuilt(const LtsProject *project, const char *edit, const char *options,
                        const char *expected);
