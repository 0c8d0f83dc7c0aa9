/* A chart of bars or points, drawn from a flat array. Hovering describes a mark; a click, or the
 * arrow keys and Enter, emits "activated" with its `id`. */
#pragma once

#include "ui/widgets/paint.h"

#define LTS_TYPE_PLOT (lts_plot_get_type())
G_DECLARE_FINAL_TYPE(LtsPlot, lts_plot, LTS, PLOT, GtkWidget)

typedef struct {
  double x;
  double y;
  double base;  /* A bar reaches from here to `y`. */
  double width; /* Of a bar, centred on `x`; 0 for a point. */
  LtsColour colour;
  gboolean joined; /* A line leads from each such point to the next. */
  gboolean ringed;
  guint id;
  char *description; /* The plot takes it. */
} LtsMark;

typedef enum {
  LTS_UNIT_COUNT,
  LTS_UNIT_BYTES,
  LTS_UNIT_SECONDS,
  LTS_UNIT_NUMBER,
} LtsUnit;

typedef struct {
  const char *title;
  LtsUnit unit;
} LtsAxis;

GtkWidget *lts_plot_new(const char *accessible_name);
/* Takes away all marks and rules. */
void lts_plot_reset(LtsPlot *self, LtsAxis x, LtsAxis y);
void lts_plot_add(LtsPlot *self, LtsMark mark);
/* An upright line with a label. */
void lts_plot_add_rule(LtsPlot *self, double x, const char *label);
