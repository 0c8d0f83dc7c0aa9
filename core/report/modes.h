/* The four modes side by side, in words. */
#pragma once

#include "core/report/document.h"
#include "core/tune/modes.h"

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

/* Both are to pass through _(). */
typedef struct {
  const char *title;
  const char *explanation;
} LtsMeasureInfo;

extern const LtsMeasureInfo lts_measures[LTS_N_MEASURES];

/* Missing where it was not measured. */
LtsField lts_mode_measure(const LtsModeTable *table, LtsMode mode, LtsMeasure measure);

LtsDoc *lts_report_modes(const LtsModeTable *modes);
