/* Figures and small charts that lead somewhere: a run's for the Overview, and a symbol's for the
 * inspector. */
#pragma once

#include "core/analysis/look.h"
#include "core/analysis/sizes/ranking.h"
#include "core/base/format.h"

#define LTS_BARS_OF_A_CHART 6

typedef enum {
  LTS_CHART_LARGEST,
  LTS_CHART_COPIES,
  LTS_CHART_IMPORTED,
  LTS_CHART_KINDS,
  LTS_CHART_MODULES,
  LTS_CHART_PHASES,
  LTS_CHART_CHANGES,
  LTS_N_CHARTS,
} LtsChart;

/* Pass its texts through _(). */
typedef struct {
  const char *name;
  const char *title;
  const char *explanation;
  LtsLook look;
} LtsChartInfo;

extern const LtsChartInfo lts_charts[LTS_N_CHARTS];

typedef struct {
  const char *label; /* It lasts as long as the table of functions. */
  LtsFigure value;
  double amount;
  double part;        /* Of the amount, what was inlined. */
  LtsSymbolId symbol; /* These two can be LTS_NONE. */
  LtsModuleId module;
} LtsBar;

typedef struct {
  LtsBar bars[LTS_BARS_OF_A_CHART];
  guint n_bars;
  const char *excuse; /* Why it has no bars. */
} LtsBars;

/* `changes` are optional: see lts_function_table_compare(). */
LtsBars lts_report_chart(LtsChart chart, const LtsFunctionTable *table, const GArray *changes);

typedef struct {
  const char *name;
  const char *title;
  const char *explanation;
  LtsFigure value;
  LtsLook look;
} LtsTotal;

/* An array of LtsTotal. `code` is the symbol's. */
GArray *lts_report_symbol_figures(const LtsScene *scene, LtsSymbolId symbol,
                                  const LtsInlinedCode *code);
