/* A run's decisions, filtered and sorted, to read a page at a time. The order is kept in a
 * temporary table on disk, so memory does not grow with the number of rows. */
#pragma once

#include "core/store/outcomes.h"

typedef enum {
  LTS_DECISIONS_IMPORTS,
  LTS_DECISIONS_INLINES,
} LtsDecisionKind;

typedef enum {
  LTS_BY_CALLEE,
  LTS_BY_CALLER,
  LTS_BY_MODULE,
  LTS_BY_REASON, /* Those that were taken sort first. */
  LTS_BY_AMOUNT,
  LTS_BY_THRESHOLD,
  LTS_BY_PLACE,
  LTS_BY_SEQUENCE, /* By module and as they were made; functions before variables. */
} LtsDecisionOrder;

typedef enum {
  LTS_RESULT_ANY,
  LTS_RESULT_TAKEN,
  LTS_RESULT_REFUSED,  /* The callee is in bitcode, and was not taken. */
  LTS_RESULT_EXTERNAL, /* There was no body to take. */
} LtsDecisionResult;

typedef struct {
  gint64 run; /* Its `row`. */
  LtsDecisionKind kind;
  LtsDecisionResult result;
  const char *text;   /* In the callee, caller, module or reason, in any case; empty for all. */
  const char *symbol; /* The linker's name of the callee or caller. Optional. */
  LtsModuleId module; /* LTS_NONE for all. */
  LtsDecisionOrder order;
  gboolean descending;
} LtsDecisionQuery;

/* Texts are empty where there is none, and valid during the callback. */
typedef struct {
  const char *callee; /* Demangled. */
  const char *caller;
  const char *module;
  const char *reason; /* As in the workspace's views. */
  const char *place;  /* The module imported from, or the call's source file. */
  guint line;
  gboolean taken;
  gboolean has_amount;
  gboolean is_partial; /* The cost is a lower bound. */
  gint64 amount;       /* An import's size, or a call's cost. */
  gint64 threshold;    /* It counts if the amount does. */
  LtsModuleId backend;
  guint32 position;    /* Of an import, in its module's LtsImportList. */
  guint64 callee_guid; /* These two are an inline decision's. */
  guint64 caller_guid;
} LtsListedDecision;

typedef void (*LtsDecisionFunc)(const LtsListedDecision *decision, gpointer data);
typedef struct LtsDecisionList LtsDecisionList;

/* It has a connection of its own, for one thread at a time. */
LtsDecisionList *lts_decision_list_open(const char *path, const LtsDecisionQuery *query,
                                        GCancellable *cancellable, GError **error);
void lts_decision_list_close(LtsDecisionList *list);

guint lts_decision_list_get_length(const LtsDecisionList *list);
/* Calls `func` exactly `count` times, unless it fails. */
gboolean lts_decision_list_read(LtsDecisionList *list, guint first, guint count,
                                LtsDecisionFunc func, gpointer data, GError **error);
/* An LtsTally array of its sizes or costs, in ascending order and without thresholds. */
GArray *lts_decision_list_tally(LtsDecisionList *list, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsDecisionList, lts_decision_list_close)
