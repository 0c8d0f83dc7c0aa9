/* Bytes in words: a program's, a symbol's, and what inlining did to frames and loops. */
#pragma once

#include "core/analysis/sizes/inlined.h"
#include "core/report/document.h"

typedef struct {
  const LtsInlinedCode *code;
  const LtsNames *names;
  guint limit;     /* Of rows in a table. */
  LtsMedia medium; /* Only the command line is told of its options. */
} LtsSizeReport;

/* For `show`: the bytes by kind, the costliest callees, and the effects. */
void lts_report_program_sizes(LtsDoc *parent, const LtsSizeReport *report);
/* For `why`: the symbol's totals, which open the answer, and then its tables. */
void lts_report_symbol_totals(LtsDoc *parent, const LtsSizeReport *report);
void lts_report_symbol_tables(LtsDoc *parent, const LtsSizeReport *report);
void lts_report_symbol_loops(LtsDoc *parent, const LtsSizeReport *report);

/* A list of the first `limit` LtsEffect of each kind. JSON has all. */
void lts_report_effects(LtsDoc *parent, const char *heading, const GArray *effects,
                        const LtsNames *names, guint limit);

/* A symbol by its name, which links to it if the index has its GUID. */
LtsField lts_symbol_with_guid(const char *key, const LtsNames *names, const char *name,
                              guint64 guid);
/* Says how the inlined bytes were taken, if any were. */
void lts_report_tree_method(LtsDoc *parent, const char *label, const LtsSizeReport *report);
/* Whether an inlined function still has code of its own. */
LtsField lts_describe_body(const LtsFootprint *body);
