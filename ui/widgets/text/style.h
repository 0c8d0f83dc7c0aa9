/* How a line of a text pane is coloured, and what stands in its margin. */
#pragma once

#include "core/base/format.h"
#include "ui/widgets/paint.h"

typedef enum {
  LTS_SHADE_NONE,
  LTS_SHADE_FAINT,
  LTS_SHADE_PLAIN,
  LTS_SHADE_CHOSEN, /* With a bar at its edge. */
} LtsShade;

typedef struct {
  LtsShade shade;
  LtsColour colour;
  gboolean is_marked;
  guint number; /* 0 for none. */
  char change;  /* In a diff: `+`, `-` or `~`. */
  LtsFigure count;
  double heat;      /* From 0 to 1. */
  const char *sign; /* Where there is room, `note` follows it. */
  LtsFigure note;
  LtsColour ink;        /* Of those two. */
  const char *band;     /* What inlined code came from; else NULL. */
  gconstpointer origin; /* Neighbours with the same one share a band. */
  guint depth;          /* Of that band. */
} LtsLineStyle;

/* The columns of a margin. */
typedef struct {
  guint largest_number;
  gboolean has_changes;
  gboolean has_counts;
  gboolean has_signs;
  gboolean has_bands;
} LtsMarginPlan;

/* It is asked for the lines that are on screen, whenever they are drawn. */
typedef void (*LtsLineStyler)(guint line, LtsLineStyle *style, gpointer data);
