/* The part of an answer that is about one call through a pointer. */
#pragma once

#include "core/analysis/virtual/hierarchy.h"
#include "core/analysis/why/inquiry.h"
#include "core/summary/resolutions.h"

/* A virtual call, or another through a pointer, as it is written in one module. */
typedef struct {
  LtsInquiry *inquiry;
  LtsModuleId module;
  LtsSymbolId caller;
  const LtsSiteFacts *site;
  const LtsFacts *facts; /* The module's. */
  const GArray *targets; /* LtsSymbolId: what it can reach. The answer owns it. */
  /* The rest is of virtual calls. */
  LtsClassTag class;
  guint64 type;                        /* The class's GUID, or 0 if the hierarchy lacks it. */
  GArray *entries;                     /* LtsSlotEntry */
  const LtsSlotResolution *resolution; /* These two are optional. */
  const LtsRemarkedCall *remark;
} LtsPointerCall;

/* call.c. FALSE if the bitcode cannot be read. `site` is virtual or indirect. */
gboolean lts_pointer_call_open(LtsPointerCall *call, LtsInquiry *inquiry, LtsModuleId module,
                               const LtsSiteFacts *site);
void lts_pointer_call_close(LtsPointerCall *call);
/* NULL if the bitcode cannot be read. */
const LtsHierarchy *lts_inquiry_get_hierarchy(LtsInquiry *inquiry);
/* Takes an array of LtsSymbolId for the answer, which keeps one of equal arrays. */
const GArray *lts_inquiry_keep_symbols(LtsInquiry *inquiry, GArray *symbols);

/* Whether a call of `function` runs the symbol that is asked about, be it through a thunk. */
gboolean lts_inquiry_is_reached(const LtsInquiry *inquiry, LtsSymbolId function);

static inline gboolean lts_class_is_marked(const LtsClassTag *class) {
  return class->evidence == LTS_EVIDENCE_MARKED || class->evidence == LTS_EVIDENCE_MARKED_PUBLIC;
}

static inline gboolean lts_pointer_call_has_single_target(const LtsPointerCall *call) {
  return (call->resolution && call->resolution->kind == LTS_SLOT_SINGLE_TARGET) ||
         (call->remark && call->remark->slot_kind == LTS_SLOT_SINGLE_TARGET);
}

/* outcome.c. Adds all steps and remedies, and returns whether a call through a pointer is left. */
gboolean lts_why_explain_pointer_call(const LtsPointerCall *call, LtsChain *chain);
/* For a direct call: says so and returns TRUE if devirtualization has made it. */
gboolean lts_why_explain_devirtualized(LtsInquiry *inquiry, const LtsCall *call);

/* obstacles.c: why a virtual call is not direct, and what would make it so. */
void lts_why_explain_obstacles(const LtsPointerCall *call, LtsChain *chain);
/* For one that is direct: what LLVM may have overlooked. */
void lts_why_check_devirtualized(const LtsPointerCall *call, LtsChain *chain);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsPointerCall, lts_pointer_call_close)
