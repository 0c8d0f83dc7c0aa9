/* The answer of `why` as a document, for the command line and the window's inspector. */
#pragma once

#include "core/analysis/graph/scene.h"
#include "core/analysis/why/why.h"
#include "core/report/document.h"

typedef struct {
  const LtsRun *run;
  const LtsNames *names;
  const LtsWhyRequest *request;
  const LtsWhy *why;
  const char *workspace; /* For the commands that it suggests; NULL if they need not name it. */
  guint n_listed;        /* How many calls to name without going into them. */
  LtsMedia medium;       /* lts_report_why() sets it. */
  const char *target;    /* As `workspace`. */
} LtsAnswer;

/* A function can have thousands of calls, so the document has only what `medium` shows. */
LtsDoc *lts_report_why(const LtsAnswer *given, LtsMedia medium);
/* What became of one module, for the inspector. */
LtsDoc *lts_report_module(const LtsScene *scene, LtsModuleId module, const LtsOutcome *outcome);
