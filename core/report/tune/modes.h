/* The four modes side by side, in words. */
#pragma once

#include "core/report/document.h"
#include "core/tune/modes.h"

typedef struct {
  const char *key;
  const char *title; /* These two are to pass through _(). */
  const char *explanation;
} LtsMeasureInfo;

extern const LtsMeasureInfo lts_measures[LTS_N_MEASURES];

/* Missing where it was not measured. */
LtsField lts_mode_measure(const LtsModeTable *table, LtsMode mode, LtsMeasure measure);

LtsDoc *lts_report_modes(const LtsModeTable *modes);
