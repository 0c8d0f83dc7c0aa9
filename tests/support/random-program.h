/* A small random program in LLVM's assembly, with every linkage, aliases, comdats, recursion,
 * variables and hotness. It links, but is not meant to run. */
#pragma once

#include "tests/support/project.h"

/* Writes m0.o, m1.o, ... and native.o. Returns the command that links them into `app`. */
char *lts_random_program_write(const LtsProject *project, GRand *dice);

/* How many seeds a property test tries: `usual`, or $LTOSCOPE_SEEDS for a longer run. */
guint lts_count_seeds(guint usual);
/* One with a hierarchy of classes and virtual calls too, in units that may be split, and perhaps
 * with modules of full LTO. */
char *lts_random_program_write_with_classes(const LtsProject *project, GRand *dice);
