/* Shared by the files that implement why.h. */
#pragma once

#include "core/analysis/lab.h"
#include "core/analysis/why/why.h"
#include "core/store/outcomes.h"
#include "core/thinlink/overrides.h"

/* One question, and all that is at hand to answer it. */
typedef struct {
  LtsStore *store;
  const LtsRun *run;
  const LtsThinLink *link;
  const LtsIndex *index;
  const LtsNames *names;
  const LtsWhyRequest *request;
  gboolean may_read; /* As requested, until the bitcode turns out to be gone. */
  gboolean may_compile;
  GCancellable *cancellable;
  LtsLab *lab;
  LtsWhy *why;
  guint8 *is_target;         /* For each symbol: it is the one asked about, or an alias of that. */
  LtsDecisions *decisions;   /* About calls of those. */
  guint64 *text_sizes;       /* For each module. */
  LtsWhyFact foreign_remedy; /* What would bring the symbol into the link as bitcode. */
  GArray *calls;             /* LtsCall, in the order of the answer. */
  GHashTable *blocks;        /* From a block's facts to its latest chain. */
  GHashTable *paths;         /* From an LtsImport to the LtsWhyPath that led to it. */
  GHashTable *read;          /* The modules whose bitcode it has looked into. */
  GHashTable *own_copies;    /* See calls.c. */
  guint8 *has_unweighed;     /* For each backend: a call is left that the inliner did not refuse. */
  guint8 *exceptions;        /* For each module; see origins.c. */
  GArray *overrides;         /* LtsBoundOverride */
  struct LtsHierarchy *hierarchy; /* These four are read when they are needed: see virtual/. */
  GHashTable *pointer_targets;
  GHashTable *native_classes;
  LtsDecisions *pointer_calls;
  GError *failure; /* What ends the inquiry. */
} LtsInquiry;

/* A direct call in one backend: from a summary, from the inliner's decisions, or from both. */
typedef struct {
  LtsModuleId module;
  LtsSymbolId caller; /* LTS_NONE for a function that the optimizer made. */
  LtsSymbolId callee;
  LtsDefId body;       /* The copy of the caller that the backend has, or LTS_NONE. */
  LtsDefId own;        /* The copy of the callee that it has without an import, or LTS_NONE. */
  const LtsEdge *edge; /* These two are optional. */
  const LtsDecision *decision;
  guint ordinal; /* How many decisions about the same site came before. */
  guint alike;   /* How many of those had the same chain. */
  guint count;
  const LtsImport *import; /* The decision about the callee, in the list of `importer`. Optional. */
  LtsModuleId importer;
  LtsChain *chain;
} LtsCall;

/* inquiry.c. These three take the members of an LtsWhyFact, and copy its texts. */
#define lts_inquiry_add(inquiry, ...) \
  lts_why_add_fact((inquiry)->why, (inquiry)->why->facts, (LtsWhyFact){__VA_ARGS__})
#define lts_chain_add(chain, ...) lts_chain_add_fact(chain, (LtsWhyFact){__VA_ARGS__})
#define lts_call_add(call, ...) lts_chain_add((call)->chain, __VA_ARGS__, .symbol = (call)->callee)
void lts_why_add_fact(LtsWhy *why, GArray *facts, LtsWhyFact fact);
/* The latest fact that has a cause becomes the chain's. */
void lts_chain_add_fact(LtsChain *chain, LtsWhyFact fact);
LtsChain *lts_inquiry_begin_chain(LtsInquiry *inquiry, LtsModuleId module, LtsSymbolId caller,
                                  const LtsSiteFacts *site);
/* Once it has its steps and remedies. */
void lts_inquiry_end_chain(LtsInquiry *inquiry, LtsChain *chain);
/* `symbols` has LtsSymbolId, from the path's end back to its start. */
LtsWhyPath *lts_inquiry_keep_path(LtsInquiry *inquiry, const GArray *symbols);
/* Takes the failure of optional work. It becomes a note, unless the user asked for that work. */
void lts_inquiry_tolerate(LtsInquiry *inquiry, GError *failure);
/* NULL if bitcode may not be read, or cannot. */
const LtsFacts *lts_inquiry_get_facts(LtsInquiry *inquiry, LtsModuleId module);
const LtsFunctionFacts *lts_inquiry_get_function(LtsInquiry *inquiry, LtsDefId def);
/* Whether that backend may be compiled on the side. */
gboolean lts_inquiry_may_compile(const LtsInquiry *inquiry, LtsModuleId module);
/* Whether the request is about this place. */
gboolean lts_inquiry_wants_place(const LtsInquiry *inquiry, const char *file, guint line);
/* A live definition, not compiled in the backend `except`, with an edge of one of `kinds`, a bit
 * each, to `symbol` or, for LTS_NONE, to any target. LTS_NONE if there is none. */
LtsDefId lts_inquiry_find_user(const LtsInquiry *inquiry, LtsSymbolId symbol, guint kinds,
                               LtsModuleId except);

/* origins.c */
/* As the compiler wrote it. The index has a weak one for what the linker redefines. */
LtsLinkage lts_def_get_written_linkage(const LtsIndex *index, LtsDefId def);
/* That of the caller. */
LtsLanguage lts_call_get_language(const LtsInquiry *inquiry, const LtsCall *call);
/* Each says who gave a function an attribute, and how to undo that. */
void lts_why_blame_noinline(LtsInquiry *inquiry, const LtsCall *call);
void lts_why_blame_always_inline(LtsInquiry *inquiry, const LtsCall *call);
void lts_why_blame_interposition(LtsInquiry *inquiry, LtsDefId copy, LtsChain *chain);
void lts_why_blame_optnone(LtsInquiry *inquiry, LtsDefId def, LtsChain *chain);
/* The name of the what-if of one of `kinds`, a bit for each, that applies to the call, or NULL. */
const char *lts_why_find_what_if(const LtsInquiry *inquiry, const LtsCall *call, guint kinds);
/* Suggests the attribute that turns this call the other way. */
void lts_why_suggest_attribute(LtsInquiry *inquiry, const LtsCall *call);

/* symbol.c */
void lts_why_explain_symbol(LtsInquiry *inquiry);
/* Why the definition was internalized, promoted or left as it was. LTS_WHY_NONE if it is dead. */
LtsWhyFact lts_why_find_scope(const LtsInquiry *inquiry, LtsDefId id);

/* failure.c */
void lts_why_explain_failure(LtsInquiry *inquiry);

/* calls.c: fills `calls`, without their chains. */
void lts_why_list_calls(const LtsInquiry *inquiry);
/* The list's decision about importing the callee under any of its names, or NULL. */
const LtsImport *lts_why_pick_import(const LtsInquiry *inquiry, const LtsImportList *imports);

/* import.c and inlining.c add the steps of their names. */
void lts_why_explain_import(LtsInquiry *inquiry, const LtsCall *call);
void lts_why_explain_inlining(LtsInquiry *inquiry, const LtsCall *call);

/* hidden.c: chains for the calls that no summary has. */
void lts_why_add_hidden_calls(LtsInquiry *inquiry);

/* trials.c: what stands for the call in the outcome of other settings, or NULL. */
const LtsInline *lts_why_follow_call(const LtsInquiry *inquiry, const LtsOutcome *outcome,
                                     const LtsCall *call);

/* prices.c */
LtsSettings *lts_flip_dup_settings(const LtsFlip *flip, const LtsRun *run);
void lts_why_add_prices(LtsInquiry *inquiry);

/* flips.c, costs.c and gains.c */
void lts_why_add_flips(LtsInquiry *inquiry);
gboolean lts_why_tabulate_cost(const LtsInquiry *inquiry, const LtsCall *call, GError **error);
void lts_why_explain_gains(LtsInquiry *inquiry);
