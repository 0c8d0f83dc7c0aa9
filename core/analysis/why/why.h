/* Why: the chain of decisions about a symbol and about each call of it, and what flips them. */
#pragma once

#include "core/analysis/names/names.h"
#include "core/analysis/why/fact.h"

/* The smallest change of the knobs that flips a call's fate. */
typedef struct {
  guint n_knobs; /* 0 if none does; 2 where one knob caps the other. */
  LtsKnob knobs[2];
  double values[2];
  LtsTopic topic; /* The decision that it flips. */
  gboolean exact; /* Otherwise it is a prediction. */
} LtsFlip;

/* One call as one backend saw it. Without debug info, a caller's calls that fared alike are one. */
typedef struct {
  LtsSymbolId caller;      /* LTS_NONE for a function that the optimizer made, */
  const char *caller_name; /* which has only this, the linker's. */
  LtsModuleId module;
  const char *file; /* NULL without debug info. */
  guint line;
  guint column;
  guint n_decisions;
  gboolean inlined;
  LtsWhyKind cause;     /* The fact that settled it. */
  GArray *facts;        /* LtsWhyFact: its steps and remedies, then those of its flip. */
  guint block;          /* Its position among the blocks. */
  gboolean may_what_if; /* A what-if about the callee would turn it the other way. */
  gboolean is_detailed; /* It has the rest. */
  LtsFlip flip;
  char *cost_listing; /* With `cost_table`: each instruction after its cost. */
} LtsChain;

/* Calls that fared alike: their steps and remedies are the same. */
typedef struct {
  GPtrArray *chains; /* LtsChain */
  guint n_calls;
} LtsWhyBlock;

typedef enum {
  LTS_GAIN_REMOVED,
  LTS_GAIN_INTERNALIZED,
  LTS_GAIN_CONVENTION, /* fastcc, or registers allocated across calls. */
  LTS_GAIN_ARGUMENTS,  /* Dropped, or passed by value instead of by pointer. */
  LTS_GAIN_CONSTANT,
  LTS_GAIN_TLS,
} LtsGainKind;

/* What whole-program knowledge bought a symbol, or what stood in the way. */
typedef struct {
  LtsGainKind kind;
  LtsWhyKind boundary; /* LTS_WHY_NONE if it was achieved. */
  LtsWhyFact fact;
} LtsGain;

typedef struct {
  LtsSymbolId symbol;
  const char *gone;   /* With no `symbol`: the name of a function that never reached the link. */
  LtsSymbolId caller; /* These two are LTS_NONE for any. */
  LtsModuleId module;
  const char *file; /* With `line`, only the calls at this place. Optional. */
  guint line;
  guint n_detailed;  /* How many calls, from the first, get flips, prices and whole costs. */
  gboolean by_block; /* Count only the first call of each block for that. */
  gboolean may_read; /* Look into bitcode in the cache. Takes a moment. */
  const LtsConsent *consent; /* If set, compile modules on the side. Takes seconds. */
  gboolean confirm;          /* These three need `consent`. */
  gboolean cost_table;
  gboolean assembly; /* And the gains that only the code shows. */
  gboolean gains;
  gboolean no_prices;
  const GError *distrust; /* Why nothing may be compiled, for a note. Optional. */
} LtsWhyRequest;

typedef struct {
  GArray *facts;       /* LtsWhyFact, about the symbol itself and what limits this answer. */
  GPtrArray *chains;   /* LtsChain; calls that stayed come first. */
  GArray *blocks;      /* LtsWhyBlock, in the order of their first chains. */
  GArray *gains;       /* LtsGain */
  LtsSymbolId shown;   /* With `assembly`: the symbol itself, or a function that uses a variable. */
  char *before;        /* Its assembly when its module is optimized alone, and in this run. */
  char *after;         /* Each is empty where no code is left. */
  GStringChunk *texts; /* These two hold what the facts point to. */
  GPtrArray *paths;
} LtsWhy;

/* Without `may_read` and `consent` it takes milliseconds. What compiling finds is kept, so a
 * window can show the quick answer first and then ask again. */
LtsWhy *lts_why_explain(LtsStore *store, const LtsRun *run, const LtsNames *names,
                        const LtsWhyRequest *request, GCancellable *cancellable, GError **error);
void lts_why_free(LtsWhy *why);

/* The word for the cause of an inliner's decision, as lts_why_kind_get_cause() has it. */
const char *lts_inline_get_cause(const LtsInline *decision);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsWhy, lts_why_free)
