/* The user's benchmark: a shell command that scores a program. */
#pragma once

#include "core/base/cache.h"
#include "core/capture/recipe.h"

typedef enum {
  LTS_SCORE_TIME,    /* The command's wall time. */
  LTS_SCORE_PRINTED, /* The number on the last line that it prints; lower is better. */
  LTS_SCORE_RATE,    /* The same; higher is better. */
} LtsScoreKind;

typedef struct {
  const char *command;   /* `{}` stands for the program. NULL for no benchmark. */
  const char *directory; /* NULL for the current one. */
  LtsScoreKind score;
  guint rounds; /* How often to run it on each program; 0 to choose by the noise. */
} LtsBenchSpec;

/* "time", "printed", "rate" and NULL. */
extern const char *const lts_score_kind_names[];

typedef struct LtsBench LtsBench;

/* `spec` and `cache` have to outlive the result. */
LtsBench *lts_bench_new(const LtsBenchSpec *spec, const LtsRecipe *recipe, LtsCache *cache,
                        GError **error);
void lts_bench_free(LtsBench *bench);

/* Scores a program in the cache once. LTS_ERROR_TOOL means that this program failed it. */
gboolean lts_bench_run(LtsBench *bench, LtsHash program, double *score, GCancellable *cancellable,
                       GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsBench, lts_bench_free)
