/* The words around the panes of code. */
#pragma once

#include "core/analysis/code/choices.h"
#include "core/analysis/code/links.h"
#include "core/base/format.h"

const char *lts_pane_get_title(LtsPane pane);
/* What a reader has to know of a pane: why it has no lines, or how far its source is the run's.
 * NULL if there is nothing to say. */
const char *lts_code_get_caveat(const LtsCode *code);

/* For the margin: a few words on the calls of a source line that has any. */
typedef struct {
  LtsFigure words;
  guint n_inlined;
  guint n_refused;
  const LtsLineCall *foremost; /* The first that was refused or, failing that, inlined. */
} LtsLineVerdict;

LtsLineVerdict lts_line_get_verdict(const LtsCodeLine *line);
/* In at most six characters. */
LtsFigure lts_line_count_abridge(LtsLineCount count);
/* Where the line comes from, what became of its calls, and its count. It can be empty. */
char *lts_line_describe(const LtsCodeLine *line, const LtsNames *names, const char *separator);
/* How much of the listing a source line has. */
char *lts_spread_describe(LtsSpread spread, LtsPane pane);
char *lts_diff_describe(const GArray *rows);

/* The callee and what became of the call. */
char *lts_call_choice_describe(const LtsCallChoice *choice, const LtsNames *names);
/* Why it can be neither inlined nor kept; NULL if it can. */
const char *lts_call_choice_get_obstacle(const LtsCallChoice *choice);
/* What a rule that was added, or dropped, asks of the next build; and where, for a second line. */
char *lts_rule_describe(const char *rule, gboolean is_dropped, const LtsNames *names);
char *lts_rule_describe_site(const char *rule, const LtsNames *names);
