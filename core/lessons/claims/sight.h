/* A sight: what a step's look puts on the screen, as facts. `lesson --check` holds the step's
 * claims and names against it, and a handout prints it. */
#pragma once

#include "core/analysis/code/code.h"
#include "core/analysis/graph/graph.h"
#include "core/lessons/claims/task.h"
#include "core/lessons/claims/witness.h"

typedef enum {
  LTS_SIGHT_NOTHING, /* Of single symbols or modules. */
  LTS_SIGHT_CODE,
  LTS_SIGHT_GRAPH,
  LTS_SIGHT_IMPORTS,
  LTS_SIGHT_INLINES,
  LTS_SIGHT_LIVENESS,
  LTS_SIGHT_SCOPE,
  LTS_SIGHT_FUNCTIONS,
  LTS_SIGHT_SIZES,
  LTS_SIGHT_CHANGES,
  LTS_SIGHT_TIMELINE,
  LTS_SIGHT_BISECTION,
} LtsSightKind;

/* A row of a table, an edge of the graph, or a call in the source. */
typedef struct {
  LtsSymbolId symbol; /* Each can be LTS_NONE. */
  LtsSymbolId caller;
  LtsModuleId module;
  const LtsImport *import; /* Both are optional. */
  const LtsInline *call;
} LtsSightRow;

typedef struct {
  LtsWitness *witness;
  LtsWitness *baseline; /* Of the step before; NULL in the first. */
  LtsSightKind kind;
  LtsSymbolId symbol; /* The selection. */
  LtsModuleId module;
  GArray *rows;      /* LtsSightRow */
  LtsCode *panes[2]; /* The second is optional, and may be the baseline's. */
  gboolean has_baseline_pane;
  LtsGraph *graph;       /* It has no layout. */
  LtsSourceSet *sources; /* These two are on the screen before a prediction too. */
  GStrv edit;
  char *output; /* Of the program, if a claim is about that. */
} LtsSight;

/* Blocks. */
LtsSight *lts_sight_new(const LtsLessonPlace *place, GError **error);
void lts_sight_free(LtsSight *self);

gboolean lts_sight_shows_claim(const LtsSight *self, const LtsClaim *claim);
/* With `is_covered`, the program's sources stand in the place of the view. */
gboolean lts_sight_shows_text(const LtsSight *self, const char *text, gboolean is_covered);

/* Whether the step is to show what its program prints. */
gboolean lts_lesson_step_shows_output(const LtsLessonStep *step);
/* The mode, the knobs and the flags that are not the usual ones, as one would type them. */
char *lts_lesson_step_dup_setup(const LtsLessonStep *step);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsSight, lts_sight_free)
