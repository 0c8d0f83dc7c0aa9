/* The four modes side by side, each built afresh from the same inputs. */
#pragma once

#include "core/analysis/sample.h"
#include "core/engine/engine.h"
#include "core/tune/bench/bench.h"

/* Bytes or seconds, and the benchmark's score. core/report/tune/modes.c explains each. */
typedef enum {
  LTS_MEASURE_TEXT,
  LTS_MEASURE_DATA,
  LTS_MEASURE_WALL,
  LTS_MEASURE_CPU,
  LTS_MEASURE_SERIAL,
  LTS_MEASURE_MEMORY,
  LTS_MEASURE_EDIT,
  LTS_MEASURE_SCORE,
  LTS_N_MEASURES,
} LtsMeasure;

typedef struct {
  gint64 run;    /* 0 if the build failed. */
  char *failure; /* Why the build or the benchmark failed, or NULL. */
  LtsHash program;
  double measures[LTS_MEASURE_SCORE];
  LtsSample score; /* Empty without a benchmark. */
} LtsModeResult;

typedef struct {
  LtsModeResult modes[LTS_N_MODES];
  LtsScoreKind score; /* As lts_bench_get_kind() has it. */
} LtsModeTable;

/* Called on the building thread before each mode's build. */
typedef void (*LtsModeFunc)(LtsMode mode, gpointer data);

/* Blocks. The build's mode and label are ignored. `on_mode` is optional, and gets `build->data`.
 * A mode that fails has its `failure`; it is an error only if none builds. */
LtsModeTable *lts_modes_measure(LtsStore *store, const LtsBuild *build, const LtsBenchSpec *bench,
                                LtsModeFunc on_mode, GCancellable *cancellable, GError **error);
/* The latest table that was measured, as far as the workspace still has its runs. A mode of which
 * it has no run has neither `run` nor `failure`. */
LtsModeTable *lts_modes_recall(LtsStore *store, GError **error);
void lts_mode_table_free(LtsModeTable *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsModeTable, lts_mode_table_free)
