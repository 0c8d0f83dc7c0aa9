/* The user's benchmark: a shell command that scores a program. */
#pragma once

#include "core/analysis/counts/counts.h"
#include "core/analysis/sample.h"
#include "core/base/process.h"
#include "core/cache/cache.h"
#include "core/capture/command/recipe.h"

typedef enum {
  LTS_SCORE_TIME,    /* The command's wall time. */
  LTS_SCORE_PRINTED, /* The number on the last line that it prints; lower is better. */
  LTS_SCORE_RATE,    /* The same; higher is better. */
  LTS_SCORE_INSTRUCTIONS,
} LtsScoreKind;

/* "time", "printed", "rate", "instructions" and NULL. */
extern const char *const lts_score_kind_names[];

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
/* Has Valgrind count every process of the command, as it does for a library. */
void lts_bench_count_everything(LtsBench *bench);
void lts_bench_free(LtsBench *bench);

/* Scores a program in the cache once. LTS_ERROR_TOOL means that this program failed it, and
 * LTS_ERROR_USAGE that the benchmark does not measure it. */
gboolean lts_bench_run(LtsBench *bench, LtsHash program, double *score, GCancellable *cancellable,
                       GError **error);

/* Runs the benchmark under Valgrind, unless it has so run this program. `instructions` is optional.
 * It fails as lts_bench_run() does. */
LtsCallCounts *lts_bench_count_calls(LtsBench *bench, const LtsRun *run, const LtsNames *names,
                                     double *instructions, GCancellable *cancellable,
                                     GError **error);

/* Runs the command as a test, whose `result` is no error, and has the end of what it printed as its
 * `errors`. Past the deadline: G_IO_ERROR_TIMED_OUT. */
gboolean lts_bench_test(LtsBench *bench, LtsHash program, double deadline_seconds,
                        LtsProcessResult *result, GCancellable *cancellable, GError **error);

/* The spec's kind, or LTS_SCORE_TIME once the benchmark has printed a duration. */
LtsScoreKind lts_bench_get_kind(const LtsBench *bench);

/* How often to run each program: as the spec says, or else by how much `trial` varies. */
guint lts_bench_count_rounds(const LtsBenchSpec *spec, LtsSample trial);
/* Whether scores vary so little that one of them tells the mean, as instruction counts do. */
gboolean lts_bench_is_steady(LtsSample scores);
/* Equal for benchmarks whose scores can be held against each other. */
LtsHash lts_bench_identify(const LtsBenchSpec *spec);
/* Changes when a file that the command names is written to. */
LtsHash lts_bench_fingerprint(const LtsBenchSpec *spec);

/* score.c. What the first score that a benchmark printed was like; at first, all zero. */
typedef struct {
  char *line;
  char *unit; /* The words on either side of the number, such as "#MB/s" or "time(ms):#". */
  gboolean is_duration;
} LtsScoreForm;

/* A duration is in seconds, however it was printed. LTS_ERROR_TOOL if the last line has no one
 * clear score, and LTS_ERROR_USAGE if its unit contradicts `kind`, or differs from the first one's.
 */
gboolean lts_score_read(const GString *output, LtsScoreKind kind, LtsScoreForm *first,
                        double *score, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsBench, lts_bench_free)
