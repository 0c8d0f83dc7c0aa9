/* The Code view's panes as a whole: what the chosen source line is in each. */
#pragma once

#include "ui/views/code/pane.h"
#include "ui/views/view.h"

#define LTS_CODE_VIEW_PANES 3

typedef struct {
  LtsView view;
  LtsCodePane panes[LTS_CODE_VIEW_PANES];
  LtsCodeFocus focus;
  GArray *rows;        /* Of the diff on show, or NULL. */
  LtsSelection wanted; /* What the panes were loaded for. */
  char *subject;       /* The name of the function, by which a line stays chosen in another run. */
  gboolean is_arranging;
} LtsCodeView;

const LtsCode *lts_code_view_get_code(const LtsCodeView *self, guint i);
/* The pane with this run's source, whether or not it has lines. */
LtsCodePane *lts_code_view_find_source(LtsCodeView *self);
LtsSpread lts_code_view_find_spread(const LtsCodeView *self, guint i, guint start);
/* Fills the line below the panes. `pane` is NULL while no line is chosen. */
void lts_code_view_describe(LtsCodeView *self, const LtsCodePane *pane, guint line);
/* The chosen line's code in a pane: best that of the same inlined copy as `place`. */
guint lts_code_view_find_counterpart(const LtsCodeView *self, guint i, const LtsCodePlace *place);
/* Gives the lines of all panes their colours. */
void lts_code_view_link(LtsCodeView *self);
/* Where a pane opens: at a mark, at the chosen line, at the selected call, or at its beginning. */
void lts_code_view_place(LtsCodeView *self, guint i);
