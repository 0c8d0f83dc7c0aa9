/* A chart of bars or points, drawn from a flat array. Hovering describes a mark; a click, or the
 * arrow keys and Enter, picks it by its `id`. */
#pragma once

#include "ui/widgets/drawing.h"

#define LTS_TYPE_PLOT (lts_plot_get_type())
G_DECLARE_FINAL_TYPE(LtsPlot, lts_plot, LTS, PLOT, LtsDrawing)

typedef struct {
  double x;
  double y;
  double base;  /* A bar reaches from here to `y`. */
  double width; /* Of a bar, centred on `x`; 0 for a point. */
  LtsColour colour;
  gboolean joined; /* A line leads from each such point to the next. */
  gboolean ringed;
  gboolean is_rule; /* An upright line at `x`, labelled with the description. */
  guint id;
  char *description; /* The array takes it. */
  double margin;     /* An error bar reaches this far above and below a point. */
} LtsMark;

typedef enum {
  LTS_UNIT_COUNT,
  LTS_UNIT_BYTES,
  LTS_UNIT_SECONDS,
  LTS_UNIT_NUMBER,
} LtsUnit;

typedef struct {
  const char *title; /* Static. */
  LtsUnit unit;
} LtsAxis;

/* An empty array that owns its marks. It can be filled on any thread. */
GArray *lts_marks_new(void);

/* `picked` is optional, and gets `owner` and a mark's id. */
LtsPlot *lts_plot_new(const char *accessible_name, gpointer owner, GCallback picked);
/* It shares the array, which can be added to until the next frame. */
void lts_plot_show(LtsPlot *self, GArray *marks, LtsAxis x, LtsAxis y);
void lts_plot_clear(LtsPlot *self);
