/* Shared by the files that implement gains.h. */
#pragma once

#include "core/analysis/lab.h"
#include "core/analysis/why/gains.h"
#include "core/base/i18n.h"

typedef struct {
  const LtsRun *run;
  const LtsIndex *index;
  const LtsNames *names;
  LtsDefId def;
  LtsSymbolId symbol;
  const char *boundary; /* What keeps it global, or NULL. */
  LtsLab *lab;
  LtsSettings *alone; /* The run's, in the mode `none`. */
  LtsGains *gains;
} LtsStudy;

G_GNUC_PRINTF(4, 5)
void lts_study_add_gain(LtsStudy *study, LtsGainKind kind, const char *boundary, const char *format,
                        ...);
/* As lts_run_find_user(), in any backend. */
LtsDefId lts_study_find_user(const LtsStudy *study, guint kinds);
const char *lts_study_name_def(const LtsStudy *study, LtsDefId def);

/* `has_code` says for each symbol whether an object holds it. */
gboolean lts_study_code(LtsStudy *study, const gboolean *has_code, GError **error);
