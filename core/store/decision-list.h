/* A run's decisions or groups of them, filtered and sorted, to read a page at a time. */
#pragma once

#include "core/store/decision-table.h"
#include "core/store/outcomes.h"

typedef enum {
  LTS_BY_CALLEE,
  LTS_BY_CALLER,
  LTS_BY_MODULE,
  LTS_BY_REASON, /* Those that were taken sort first. */
  LTS_BY_AMOUNT,
  LTS_BY_THRESHOLD,
  LTS_BY_PLACE,
  LTS_BY_SEQUENCE, /* By module and as they were made; functions before variables. */
  /* Decisions by how near they came to their thresholds, and groups by what was taken and then by
   * what was refused. What had no body comes last. */
  LTS_BY_INTEREST,
  LTS_BY_N_TAKEN, /* These are for groups. */
  LTS_BY_N_REFUSED,
  LTS_BY_N_EXTERNAL,
} LtsDecisionOrder;

typedef enum {
  LTS_PART_CALLEE,
  LTS_PART_CALLER,
  LTS_PART_MODULE,
  LTS_PART_REASON,
  LTS_PART_PLACE,
} LtsDecisionPart;

/* What people see of a part, given as the workspace has it: a symbol by its linker's name. */
typedef char *(*LtsDecisionWording)(LtsDecisionPart part, const char *text, gconstpointer data);

typedef struct {
  gint64 run; /* Its `row`. */
  LtsDecisionKind kind;
  LtsDecisionResult result;
  /* In what is shown of a part, in any case, or else a symbol's whole name. Empty for all. */
  const char *text;
  const char *symbol; /* The linker's name of the callee or caller. Optional. */
  LtsModuleId module; /* LTS_NONE for all. */
  LtsDecisionOrder order;
  gboolean descending;
  gboolean is_grouped;
  LtsDecisionPart grouping; /* Of a group, `text` looks at that part alone. */
  const char *member_of; /* Optional. The decisions of the group with that key, not the groups. */
  LtsDecisionWording wording; /* Optional. */
  gconstpointer wording_data;
  const LtsThinLink
      *link; /* The run's. Without it, statics of one name are one importing caller. */
  LtsDecisionTable *table; /* Optional. It keeps the run's decisions for the next query. */
} LtsDecisionQuery;

static inline gboolean lts_decision_query_lists_groups(const LtsDecisionQuery *query) {
  return query->is_grouped && !query->member_of;
}

/* A group is one of its decisions, with the counts. Texts are empty where there is none, and valid
 * during the callback. */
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
  const char *key;
  gint64 n_taken;
  gint64 n_refused;
  gint64 n_external;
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

/* An LtsTally array of the sizes or costs of the query's decisions, in ascending order. */
const GArray *lts_decision_list_get_tallies(const LtsDecisionList *list);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsDecisionList, lts_decision_list_close)
