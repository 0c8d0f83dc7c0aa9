/* The pane of one LtsCode: its colours, its margin and its remarks. */
#pragma once

#include "core/analysis/code/links.h"
#include "ui/session/job.h"
#include "ui/widgets/text/pane.h"

/* What a job loads for a pane. */
typedef struct {
  LtsCodeQuery query; /* Its scene is NULL for a pane that is not used. */
  LtsPane pane;
  gboolean is_compared; /* With another run. */
  gboolean is_baseline;
  LtsCode *code; /* NULL after an error, and where the run lacks the symbol. */
  GError *error;
  LtsSelection copy; /* Of a function that has no code left: a call at which it was inlined. */
} LtsCodeSide;

/* What the panes of a view share. */
typedef struct {
  LtsLinks *links; /* NULL without debug info. */
  guint line;      /* The chosen one of that file, counted from 1; or 0. */
  GStrv marks;
} LtsCodeFocus;

typedef struct {
  LtsTextPane *widget;
  const LtsCodeFocus *focus;
  LtsJob *job; /* It owns the side. */
  const LtsCodeSide *side;
  gboolean is_waiting; /* What it shows is about to be replaced. */
} LtsCodePane;

/* On the job's thread. The job keeps the results. */
void lts_code_side_load(LtsCodeSide *side, LtsJob *job);

void lts_code_pane_wait(LtsCodePane *pane, const LtsCodeSide *coming);
/* `rows` are optional, and `position` is the pane's side of them. */
void lts_code_pane_show(LtsCodePane *pane, LtsJob *job, const LtsCodeSide *side, GArray *rows,
                        guint position);
void lts_code_pane_clear(LtsCodePane *pane);
/* NULL unless it has lines, and those are up to date. */
const LtsCode *lts_code_pane_get_code(const LtsCodePane *pane);
/* The line of the focus's file that a line of the pane belongs to, or 0. */
guint lts_code_pane_get_link(const LtsCodePane *pane, guint line);
/* What a line's band names, or NULL. */
const LtsCodePlace *lts_code_pane_get_origin(const LtsCodePane *pane, guint line);
/* Scrolls to the first marked line, if any. In the source, those of the definition come first. */
gboolean lts_code_pane_go_to_mark(const LtsCodePane *pane);

/* A window with the aligned diff of two texts of assembly, as LLVM prints them. */
void lts_code_panes_present(gpointer widget, const char *subject, const char *const titles[2],
                            const char *const texts[2]);
