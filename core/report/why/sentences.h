/* A sentence for each kind of fact that `why` has. */
#pragma once

#include "core/analysis/why/fact.h"

/* Translated, with braces around what words.c fills in. */
const char *lts_why_fact_get_format(const LtsWhyFact *fact);
