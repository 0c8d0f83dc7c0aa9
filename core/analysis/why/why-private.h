/* Shared by the files that implement why.h. */
#pragma once

#include "core/analysis/lab.h"
#include "core/analysis/scope.h"
#include "core/analysis/sentences.h"
#include "core/analysis/why/why.h"
#include "core/base/i18n.h"
#include "core/store/outcomes.h"
#include "core/thinlink/import/trace.h"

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
  GArray *targets;         /* LtsSymbolId: the symbol, and every other name for its body. */
  guint8 *is_target;       /* For each symbol. */
  LtsDecisions *decisions; /* About calls of those. */
  GArray *sizes;           /* LtsSize, of those. */
  guint64 *text_sizes;     /* For each module. */
  GHashTable *paths;       /* From an LtsImport to the GArray of those that led to it. */
  GError *failure;         /* What ends the inquiry. */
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
  guint count;
  const LtsImport *import; /* The decision about the callee, in the list of `importer`. Optional. */
  LtsModuleId importer;
} LtsCall;

/* why-answer.c */
LtsWhy *lts_why_new(void);
G_GNUC_PRINTF(4, 5)
LtsWhyStep *lts_why_add_step(GPtrArray *steps, LtsWhyStage stage, const char *cause,
                             const char *format, ...);
LtsChain *lts_inquiry_add_chain(LtsInquiry *inquiry, LtsModuleId module, LtsSymbolId caller,
                                const char *caller_name, const LtsSiteFacts *place);

/* why.c */
/* NULL if bitcode may not be read, or cannot. */
const LtsFacts *lts_inquiry_get_facts(LtsInquiry *inquiry, LtsModuleId module);
const LtsFunctionFacts *lts_inquiry_get_function(LtsInquiry *inquiry, LtsDefId def);
/* Whether that backend may be compiled on the side. */
gboolean lts_inquiry_may_compile(const LtsInquiry *inquiry, LtsModuleId module);
/* Whether the request is about this place. */
gboolean lts_inquiry_wants_place(const LtsInquiry *inquiry, const char *file, guint line);

static inline const char *lts_inquiry_name(const LtsInquiry *inquiry, LtsSymbolId symbol) {
  return lts_names_get_short(inquiry->names, symbol);
}

static inline const char *lts_inquiry_def_name(const LtsInquiry *inquiry, LtsDefId def) {
  return lts_inquiry_name(inquiry, inquiry->index->defs[def].symbol);
}

static inline const char *lts_inquiry_module_name(const LtsInquiry *inquiry, LtsModuleId module) {
  return inquiry->index->modules[module].module->name;
}

static inline const char *lts_inquiry_def_module_name(const LtsInquiry *inquiry, LtsDefId def) {
  return lts_inquiry_module_name(inquiry, inquiry->index->defs[def].module);
}

/* why-symbol.c */
void lts_why_explain_symbol(LtsInquiry *inquiry);

/* why-calls.c: an array of LtsCall, in the order of the answer. */
GArray *lts_why_list_calls(const LtsInquiry *inquiry);
/* The list's decision about importing the callee under any of its names, or NULL. */
const LtsImport *lts_why_pick_import(const LtsInquiry *inquiry, const LtsImportList *imports);

/* why-import.c: returns whether the backend has the callee's body. */
gboolean lts_why_explain_import(LtsInquiry *inquiry, const LtsCall *call, LtsChain *chain);

/* why-inline.c */
void lts_why_explain_inlining(LtsInquiry *inquiry, const LtsCall *call, gboolean has_body,
                              LtsChain *chain);
/* why-conflict.c */
void lts_why_explain_conflict(LtsInquiry *inquiry, const LtsCall *call, LtsWhyStep *step,
                              LtsFlip *flip);

/* why-hidden.c: chains for the calls that no summary has. */
void lts_why_add_hidden_calls(LtsInquiry *inquiry);

/* why-flip.c, why-price.c and why-costs.c. Threads can work on different chains. */
gboolean lts_why_find_flip(const LtsInquiry *inquiry, const LtsCall *call, LtsChain *chain,
                           GError **error);
gboolean lts_why_confirm_flip(const LtsInquiry *inquiry, const LtsCall *call, LtsChain *chain,
                              GError **error);
/* The run's settings with the flip's assignments. */
LtsSettings *lts_flip_dup_settings(const LtsFlip *flip, const LtsRun *run);
gboolean lts_why_price_flip(const LtsInquiry *inquiry, LtsFlip *flip, gboolean measure,
                            GError **error);
gboolean lts_why_tabulate_cost(const LtsInquiry *inquiry, const LtsCall *call, LtsChain *chain,
                               GError **error);
