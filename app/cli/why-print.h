/* The answer of `ltoscope why`, as text and as JSON. */
#pragma once

#include "app/cli/cli.h"
#include "core/analysis/why/gains.h"
#include "core/analysis/why/why.h"

typedef struct {
  const LtsRun *run;
  const LtsNames *names;
  const LtsWhyRequest *request;
  const LtsWhy *why;
  const LtsGains *gains; /* Optional. */
} LtsAnswer;

void lts_answer_print(const LtsAnswer *answer);
void lts_answer_print_json(const LtsAnswer *answer);
