/* Why: the chain of decisions about a symbol and about each call of it, and what flips them. */
#pragma once

#include "core/analysis/names/names.h"
#include "core/base/json.h"

typedef enum {
  LTS_WHY_RESOLUTION,
  LTS_WHY_LIVENESS,
  LTS_WHY_SCOPE,
  LTS_WHY_CALL, /* What kind of call it is, where that needs saying. */
  LTS_WHY_IMPORT,
  LTS_WHY_INLINING,
  LTS_WHY_PROGRAM,
} LtsWhyStage;

/* One link of a chain. */
typedef struct {
  LtsWhyStage stage;
  const char *cause;  /* A word for scripts, such as "too large". It is not translated. */
  char *sentence;     /* One or more. Names in it can be invalid UTF-8. */
  LtsSymbolId symbol; /* The other symbol that it concerns, or LTS_NONE. */
  JsonObject *facts;  /* The sentence's figures, by name. */
} LtsWhyStep;

typedef enum {
  LTS_PROOF_NONE,
  LTS_PROOF_FLIPPED,
  LTS_PROOF_UNCHANGED,
} LtsProof;

/* The smallest change that flips a call's fate. */
typedef struct {
  char *assignment;  /* For lts_settings_assign(). NULL if no knob flips it. */
  char *also;        /* A second assignment, where one knob caps the other. Optional. */
  LtsWhyStage stage; /* The decision that it flips. */
  gboolean exact;    /* Otherwise it is a prediction. */
  char *sentence;
  char *price;        /* What else the assignment changes. NULL if that was not worked out. */
  double text_change; /* In bytes, for the whole program; NAN if it was not worked out. */
  char *alone;        /* How to change this function alone in the source. Optional. */
  char *override;     /* The what-if that does so, for lts_settings_assign(). Optional. */
  LtsProof proof;     /* With `confirm`, what compiling the module showed. */
  char *confirmation;
} LtsFlip;

/* One call as one backend saw it. Without debug info, calls that fared alike share a chain. */
typedef struct {
  LtsSymbolId caller; /* LTS_NONE for a function that the optimizer made. */
  char *caller_name;
  LtsModuleId module;
  char *file; /* NULL without debug info. */
  guint line;
  guint column;
  guint n_decisions;
  gboolean inlined;
  const char *cause; /* That of the step that settled it. */
  char *title;       /* Who calls, and where. */
  GPtrArray *steps;  /* LtsWhyStep */
  LtsFlip flip;
  char *cost_table; /* With `cost_table`: the cost, instruction by instruction. */
} LtsChain;

typedef struct {
  LtsSymbolId symbol;
  const char *gone;   /* With no `symbol`: the name of a function that never reached the link. */
  LtsSymbolId caller; /* These two are LTS_NONE for any. */
  LtsModuleId module;
  const char *file; /* With `line`, only the calls at this place. Optional. */
  guint line;
  guint n_detailed;     /* How many chains, from the first, get flips, prices and whole costs. */
  gboolean may_read;    /* Look into bitcode in the cache. Takes a moment, and needs no trust. */
  gboolean may_compile; /* Compile modules on the side. Takes seconds; check the trust first. */
  gboolean confirm;     /* These two need `may_compile`. */
  gboolean cost_table;
  gboolean no_prices;
} LtsWhyRequest;

typedef struct {
  GPtrArray *steps;  /* LtsWhyStep, about the symbol itself. */
  GPtrArray *chains; /* LtsChain; calls that stayed come first. */
  GPtrArray *notes;  /* Sentences on what limits this answer. */
} LtsWhy;

/* Without `may_read` and `may_compile` it takes milliseconds. What compiling finds is kept, so a
 * window can show the quick answer first and then ask again. */
LtsWhy *lts_why_explain(LtsStore *store, const LtsRun *run, const LtsNames *names,
                        const LtsWhyRequest *request, GCancellable *cancellable, GError **error);
void lts_why_free(LtsWhy *why);

/* The `cause` of a step about this decision. */
const char *lts_inline_get_cause(const LtsInline *decision);

const char *lts_why_stage_get_name(LtsWhyStage stage); /* For JSON. */
const char *lts_why_stage_get_label(LtsWhyStage stage);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsWhy, lts_why_free)
