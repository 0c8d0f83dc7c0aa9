/* The report of `ltoscope show`, as text and as JSON. */
#pragma once

#include "app/cli/cli.h"
#include "core/analysis/findings/findings.h"
#include "core/analysis/why/gains.h"
#include "core/store/outcomes.h"
#include "core/thinlink/partition/partition.h"

typedef struct {
  const LtsRun *run;
  const LtsNames *names;
  LtsDecisionTotals decisions;
  LtsGainTotals gains;
  const LtsPartitionReport *partitions; /* Optional. */
  const GPtrArray *findings;
  guint limit;
} LtsRunReport;

void lts_run_report_print(const LtsRunReport *report);
void lts_run_report_print_json(const LtsRunReport *report);
