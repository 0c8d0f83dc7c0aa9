/* Findings: what in a run deserves a look, ranked. */
#pragma once

#include "core/analysis/names/names.h"

/* In the order of a report. */
typedef enum {
  LTS_FINDING_FLAG,          /* A link flag that does nothing, or harm. */
  LTS_FINDING_BUSY_CALL,     /* A hot or looped call that stayed a call. */
  LTS_FINDING_NEAR_MISS,     /* A small change of a knob would flip it. */
  LTS_FINDING_WASTED_IMPORT, /* Imported and optimized, but never inlined. */
  LTS_FINDING_MODULE,        /* The last four are the costliest of their kind. */
  LTS_FINDING_LARGE_FUNCTION,
  LTS_FINDING_PASS,
  LTS_FINDING_SLOW_FUNCTION,
} LtsFindingKind;

typedef struct {
  LtsFindingKind kind;
  const char *cause;  /* A word for scripts. Busy calls of one cause follow each other. */
  char *group;        /* A heading for the findings of that cause. Optional. */
  char *sentence;     /* Names in it can be invalid UTF-8. */
  double weight;      /* What it is ranked by: calls, bytes or seconds. */
  LtsSymbolId symbol; /* These three are LTS_NONE where they do not apply. */
  LtsSymbolId caller;
  LtsModuleId module;
  char *assignment; /* A remedy, for lts_settings_assign(). Optional. */
} LtsFinding;

typedef struct {
  guint limit;           /* For each kind and cause. */
  const char *callgrind; /* A file of call counts. Optional. */
  gboolean may_read;     /* Look for loops in the cached bitcode: seconds, the first time. */
  guint n_timed;         /* Compile this many of the costliest modules again to time their passes.
                            Check the workspace's trust first. */
} LtsFindingsRequest;

/* An array of LtsFinding, by kind and then by rank. */
GPtrArray *lts_findings_list(LtsStore *store, const LtsRun *run, const LtsNames *names,
                             const LtsFindingsRequest *request, GCancellable *cancellable,
                             GError **error);

const char *lts_finding_kind_get_name(LtsFindingKind kind); /* For JSON. */
const char *lts_finding_kind_get_label(LtsFindingKind kind);
