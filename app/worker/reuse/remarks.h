/* The remarks of a step, which are said again when it is skipped. */
#pragma once

#include "app/worker/llvm/step.h"
#include "core/base/codec.h"

typedef struct {
  const char *const *words; /* Its pass and name, and then each argument's key and value. */
  LtsLlvmPlace place;
  guint32 column;
} LtsKeptRemark;

extern const LtsSchema lts_kept_remark_schema;

typedef struct LtsRemarkWatch LtsRemarkWatch;

/* The listener still gets each remark. */
LtsRemarkWatch *lts_remark_watch_new(LtsLlvmStep *step, LtsLlvmListener *listener);
/* Frees the watch. Returns LtsKeptRemark, or NULL if one would not fit another function. */
GArray *lts_remark_watch_finish(LtsRemarkWatch *watch);

void lts_remarks_replay(const GArray *remarks, LtsLlvmStep *step, const LtsLlvmListener *listener);
