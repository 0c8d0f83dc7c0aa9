/* Why: the chain of decisions about a symbol and about each call of it, and what flips them. */
#pragma once

#include "core/analysis/findings/mismatches.h"
#include "core/analysis/names/names.h"
#include "core/analysis/sizes/inlined.h"
#include "core/analysis/why/fact.h"

/* The smallest change of the knobs that flips a call's fate. */
typedef struct {
  /* Interned `KNOB=VALUE`, then NULL. None may do. An import knob comes first, and there are two
   * inline knobs where one caps the other. */
  const char *set[6];
  LtsTopic topic; /* The last decision that it flips. */
  gboolean exact; /* Otherwise it is an estimate. */
} LtsFlip;

/* One call as one backend saw it. Without debug info, a caller's calls that fared alike are one. */
typedef struct LtsChain {
  struct LtsWhy *why;
  LtsSymbolId caller;      /* LTS_NONE for a function that the optimizer made, */
  const char *caller_name; /* which has only this, the linker's. */
  LtsModuleId module;
  const char *file; /* NULL without debug info. */
  guint line;
  guint column;
  guint32 through; /* As in LtsInline, among the answer's frames. */
  gboolean knows_chain;
  guint n_decisions;
  gboolean inlined;
  LtsWhyKind cause; /* The fact that settled it. */
  GArray *facts;    /* LtsWhyFact: its steps and remedies, then those of its flip. */
  guint block;      /* Calls with the same steps and remedies are a block. This is its position, */
  struct LtsChain *next_alike; /* this its next call, */
  guint n_alike;               /* and in the first of them, this is their number. */
  gboolean may_what_if;        /* A what-if about the callee would turn it the other way. */
  gboolean is_detailed;        /* It has the rest. */
  LtsFlip flip;
  char *cost_listing; /* With `cost_table`: each instruction after its cost. */
} LtsChain;

typedef struct {
  LtsSymbolId symbol;
  const char *gone;   /* With no `symbol`: the name of a function that never reached the link. */
  LtsSymbolId caller; /* These two are LTS_NONE for any. */
  LtsModuleId module;
  const char *file; /* With `line`, only the calls at this place. Optional. */
  guint line;
  guint n_detailed;          /* How many calls, from the first, get flips and prices. */
  gboolean by_block;         /* Count only the first call of each block for that. */
  gboolean may_read;         /* Look into bitcode in the cache. Takes a moment. */
  const LtsConsent *consent; /* If set, compile modules on the side. Takes seconds. */
  gboolean confirm;          /* These three need `consent`. */
  gboolean cost_table;
  gboolean assembly; /* And the gains that only the code shows. */
  gboolean gains;
  gboolean no_prices;
  gboolean measure;       /* Its copies, however many modules that takes. It needs `consent`. */
  const GError *distrust; /* Why nothing may be compiled, for a note. Optional. */
} LtsWhyRequest;

typedef struct LtsWhy {
  GArray *facts;        /* LtsWhyFact, about the symbol itself and what limits this answer. */
  GPtrArray *chains;    /* LtsChain; calls that stayed come first. */
  GArray *frames;       /* LtsFrame. A file is NULL without debug info. */
  LtsInlinedCode *code; /* Its bytes, where the question is about all of a finished symbol. */
  GPtrArray *blocks;    /* The first chain of each. */
  GPtrArray *own_calls; /* LtsChain: the calls through pointers that the symbol itself makes. */
  GArray *gains; /* LtsWhyFact: what whole-program knowledge bought, or what stood in the way. */
  LtsSymbolId shown; /* With `assembly`: the symbol itself, or a function that uses a variable. */
  char *before;      /* Its assembly when its module is optimized alone, and in this run. */
  char *after;       /* Each is empty where no code is left. */
  LtsMismatches *mismatches; /* Among them, the symbol's. Optional. */
  GStringChunk *texts;       /* These three hold what the facts point to. */
  GPtrArray *paths;
  GPtrArray *lists;
} LtsWhy;

/* Without `may_read` and `consent` it takes milliseconds. What compiling finds is kept, so a
 * window can show the quick answer first and then ask again. */
LtsWhy *lts_why_explain(LtsStore *store, const LtsRun *run, const LtsNames *names,
                        const LtsWhyRequest *request, GCancellable *cancellable, GError **error);
void lts_why_free(LtsWhy *why);

/* The word for the cause of an inliner's decision, as kinds.h has it. */
const char *lts_inline_get_cause(const LtsInline *decision);
/* The fact that says why a symbol is a root, or is dead. */
LtsWhyKind lts_why_kind_of_liveness(LtsLiveness liveness);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsWhy, lts_why_free)
