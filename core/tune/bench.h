/* The user's benchmark: a shell command that scores a program. */
#pragma once

#include "core/analysis/sample.h"
#include "core/cache/cache.h"
#include "core/capture/command/recipe.h"
#include "core/tune/score.h"

typedef struct {
  const char *command;   /* `{}` stands for the program. NULL for no benchmark. */
  const char *directory; /* NULL for the current one. */
  LtsScoreKind score;
  guint rounds; /* How often to run it on each program; 0 to choose by the noise. */
} LtsBenchSpec;

typedef struct LtsBench LtsBench;

/* `spec` and `cache` have to outlive the result. */
LtsBench *lts_bench_new(const LtsBenchSpec *spec, const LtsRecipe *recipe, LtsCache *cache,
                        GError **error);
void lts_bench_free(LtsBench *bench);

/* Scores a program in the cache once. LTS_ERROR_TOOL means that this program failed it, and
 * LTS_ERROR_USAGE that the benchmark does not measure it. */
gboolean lts_bench_run(LtsBench *bench, LtsHash program, double *score, GCancellable *cancellable,
                       GError **error);

/* The spec's kind, or LTS_SCORE_TIME once the benchmark has printed a duration. */
LtsScoreKind lts_bench_get_kind(const LtsBench *bench);

/* How often to run each program: as the spec says, or else by how much `trial` varies. */
guint lts_bench_count_rounds(const LtsBenchSpec *spec, LtsSample trial);
/* Whether scores vary so little that one of them tells the mean, as instruction counts do. */
gboolean lts_bench_is_steady(LtsSample scores);
/* Changes when a file that the command names is written to. */
LtsHash lts_bench_fingerprint(const LtsBenchSpec *spec);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsBench, lts_bench_free)
