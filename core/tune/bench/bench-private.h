/* The program to measure lies in a scratch folder that stands for `/`, with symbolic links around
 * it that make the dynamic loader treat it as the original, under a search path such as
 * $ORIGIN/../lib too. Every program gets the same path for its turn, since even the length of that
 * path shifts the stack, and with it the time. */
#pragma once

#include "core/tune/bench/bench.h"

struct LtsBench {
  const LtsBenchSpec *spec;
  LtsCache *cache;
  LtsScratch *scratch;
  char *original; /* The link's output, which need not exist. */
  char *origin;   /* Its folder. */
  char *path;     /* Its place in the scratch folder. */
  char *soname;   /* Of the first program, if it has one. */
  gboolean has_links;
  int events; /* Of inotify. */
  GString *script;
  double deadline_seconds;
  gboolean needs_loader_check; /* The program is a library, and this is the first run. */
  LtsScoreForm first_score;
  gboolean counts_everything;
  double counting_deadline_seconds;
  GString *mounts; /* For lts_callgrind_cover(). */
};

/* loader.c. Makes those links, for the first program. */
void lts_loader_add_links(LtsBench *bench, GBytes *program);
/* An environment in which the loader writes logs into the scratch folder. */
GStrv lts_loader_dup_environment(const LtsBench *bench);
/* By those logs, the library that was loaded instead of the installed one, or NULL. */
char *lts_loader_find_substitute(const LtsBench *bench);
