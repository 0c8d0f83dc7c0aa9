/* A preview of other settings: the imports and calls that would flip, and what that does to the
 * size.
 *
 * The imports are exact, as the thin link is run again. The calls are judged at their recorded
 * costs, which a flip before them can change, so they and the size are estimates. */
#pragma once

#include "core/analysis/whatif/call-table.h"

typedef struct {
  LtsModuleId module;
  LtsSymbolId symbol;
  gboolean is_gained;
  const LtsImport *entries[2]; /* Before and after. NULL where the module never asks for it. */
} LtsImportFlip;

typedef enum {
  LTS_TURN_THRESHOLD,
  LTS_TURN_IMPORT, /* The callee's body comes or goes. */
} LtsTurnCause;

/* The calls from one function to another, in one backend, that would go the other way. */
typedef struct {
  LtsModuleId module;
  const LtsTabledCall *call; /* The first. */
  guint n_calls;
  gboolean is_gained;
  LtsTurnCause cause;
  gint32 thresholds[2]; /* For LTS_TURN_THRESHOLD. */
  double bytes;
} LtsCallFlip;

typedef enum {
  LTS_ESTIMATE_MADE,
  LTS_ESTIMATE_PENDING,    /* It has only the imports so far. */
  LTS_ESTIMATE_UNRECORDED, /* A run of format 1. */
  LTS_ESTIMATE_UNCOVERED,  /* Something differs whose effect no record shows. */
} LtsEstimateState;

typedef struct {
  LtsThinLink *links[2];
  GArray *imports; /* LtsImportFlip, by module. */
  GArray *calls;   /* LtsCallFlip, the weightiest first. */
  LtsEstimateState state;
  LtsKnob uncovered;    /* What that is; LTS_N_KNOBS if it is no knob. */
  double *module_bytes; /* The change in each module. */
  double bytes;         /* Of the program's text, */
  double margin;        /* give or take this. */
} LtsPreview;

/* `link` is the run's index under the other settings. It has the imports alone, until estimate.h
 * adds the rest. */
LtsPreview *lts_preview_new(const LtsRun *run, LtsThinLink *link);
void lts_preview_free(LtsPreview *preview);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsPreview, lts_preview_free)
