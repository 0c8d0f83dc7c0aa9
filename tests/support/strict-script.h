/* Makes a bash script stop at the failures that `set -eo pipefail` lets through:
 *
 *   a && b        fails if `a` does. Write `if a; then b; fi` where it may.
 *   ! a | b       holds only if `a` exits with 0 and `b` with 1, so not if a file is missing.
 *   $(a) or <(a)  fails if `a` does, whatever command it is part of.
 *
 * A failure is tolerated only where the script says so: with `||`, or in a condition.
 */
#pragma once

#include <glib.h>

/* The script to give to bash. Failures in subshells are noted in the file that $LTS_FAILURES names.
 * Returns NULL, with the reason in `refusal`, for a script that could hide one in another way. */
char *lts_strict_script_new(const char *script, const char **refusal);
