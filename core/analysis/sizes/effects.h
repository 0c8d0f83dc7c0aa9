/* What inlining did besides adding code: to a stack frame, or to a loop. */
#pragma once

#include "core/backend/workers/code-facts.h"
#include "core/summary/index.h"

typedef enum {
  /* In one run. */
  LTS_EFFECT_LARGE_FRAME, /* `before` is the function's own variables, and `after` its frame. */
  LTS_EFFECT_VECTORIZED,  /* A vectorized loop has the callee's code where its call stood. */
  LTS_EFFECT_BLOCKED,     /* A loop is not vectorized, as the call of the callee stayed. */
  LTS_EFFECT_SCALAR_COPY, /* The callee's own loops are vectorized; with its copy, none is. */
  /* From one run to another, in which the callee is inlined more, or less. */
  LTS_EFFECT_FRAME_MOVED,
  LTS_EFFECT_LOOP_MADE,
  LTS_EFFECT_LOOP_BROKEN,
} LtsEffectKind;

typedef struct {
  LtsEffectKind kind;
  guint64 guid; /* The function's. */
  const char *function;
  const char *callee;
  guint64 before;
  guint64 after;
  gboolean is_inlined; /* The run after inlines the callee more. */
  const char *file;    /* These describe the loop. Each is NULL or 0 if it is not known. */
  guint line;
  const char *reason;
} LtsEffect;

/* A frame has grown much if it has by this many bytes, and by a quarter of what it now is. */
#define LTS_LEAST_FRAME_GROWTH 256

static inline gboolean lts_frame_grew_much(guint64 before, guint64 after) {
  return after >= before + LTS_LEAST_FRAME_GROWTH && after - before >= after / 4;
}

/* Describes the effect's loop, if `loops` has just one kind of them for it. */
void lts_effect_add_loop(LtsEffect *effect, const GArray *loops, gboolean is_vectorized,
                         GStringChunk *text);

/* Frames first, and the largest growth first among them. */
void lts_effects_sort(GArray *effects);
