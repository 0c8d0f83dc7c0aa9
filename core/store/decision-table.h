/* A run's decisions as rows of numbers. Each kind is read once, when it is first asked for; after
 * that a million can be filtered, grouped and sorted in a moment, which SQLite needs seconds for.
 * Threads can share a table. */
#pragma once

#include "core/store/store.h"

typedef enum {
  LTS_DECISIONS_IMPORTS,
  LTS_DECISIONS_INLINES,
} LtsDecisionKind;

typedef enum {
  LTS_RESULT_ANY,
  LTS_RESULT_TAKEN,
  LTS_RESULT_REFUSED,  /* The callee is in bitcode, and was not taken. */
  LTS_RESULT_EXTERNAL, /* There was no body to take. */
} LtsDecisionResult;

/* A reason's number is that of its text or verdict, times LTS_N_REASON_FORMS, plus its form. */
enum {
  LTS_REASON_TEXT,
  LTS_REASON_NOT_IMPORTED,
  LTS_REASON_VERDICT,
  LTS_N_REASON_FORMS,
};

typedef struct {
  guint64 callee_guid; /* An import has it only if its name does not tell it, and no caller's. */
  guint64 caller_guid;
  guint32 module, position;
  guint32 callee, caller; /* In the table `names`. */
  guint32 reason;
  guint32 place, line; /* The place is in the table `texts`, or 0. */
  gint32 amount, threshold;
  guint result : 2; /* LtsDecisionResult */
  guint has_amount : 1;
  guint is_partial : 1;
  guint is_by_reference : 1;
} LtsDecisionRow;

typedef struct {
  guint32 name;                            /* In the table `texts`. */
  GArray *rows[LTS_DECISIONS_INLINES + 1]; /* LtsDecisionRow, by callee and position. */
} LtsDecisionModule;

/* It is for one run. */
typedef struct LtsDecisionTable LtsDecisionTable;
LtsDecisionTable *lts_decision_table_new(void);
LtsDecisionTable *lts_decision_table_ref(LtsDecisionTable *table);
void lts_decision_table_unref(LtsDecisionTable *table);

/* The table's LtsDecisionModule, with their rows of that kind. `run` is the run's `row`. */
const GArray *lts_decision_table_read(LtsDecisionTable *table, LtsStore *store, gint64 run,
                                      LtsDecisionKind kind, GCancellable *cancellable,
                                      GError **error);
