/* A witness: one run of a lesson, asked whether claims hold. */
#pragma once

#include "core/analysis/graph/scene.h"
#include "core/analysis/lab.h"
#include "core/lessons/claims/claim.h"
#include "core/lessons/lesson.h"

typedef struct {
  LtsStore *store;
  LtsScene *scene;
  LtsLab *lab;
  GPtrArray *outcomes; /* LtsOutcome, one for each module. */
  const LtsExercise *exercise;
  const LtsLessonStep *step;
  GCancellable *cancellable;
} LtsWitness;

/* It borrows them. `run` is the step's own, or one that a student has made of it. */
LtsWitness *lts_witness_new(const LtsExercise *exercise, const LtsLessonStep *step, gint64 run,
                            GCancellable *cancellable, GError **error);
void lts_witness_free(LtsWitness *self);

/* FALSE with an error if the claim cannot be judged, as for a name that the run lacks. */
gboolean lts_witness_judge(LtsWitness *self, const LtsClaim *claim, gboolean *result,
                           GError **error);
/* Runs the program, and returns what it prints. */
char *lts_witness_run_program(LtsWitness *self, GError **error);
/* Whether other settings give other imports, partitions or code. It builds no run. */
gboolean lts_witness_compare(LtsWitness *self, const LtsSettings *settings, gboolean *differs,
                             GError **error);

/* Those of a symbol in the first LtsOutcome that has it; -1 if none has. */
gint64 lts_outcomes_count_bytes(const GPtrArray *outcomes, guint64 guid);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsWitness, lts_witness_free)
