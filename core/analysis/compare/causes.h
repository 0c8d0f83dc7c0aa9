/* The whole change of a program's loaded bytes, summed by cause, or by where it happened. */
#pragma once

#include "core/analysis/names/names.h"
#include "core/backend/sizes/program-sizes.h"

typedef enum {
  LTS_CAUSE_INLINING,  /* Of one callee: the growth of its callers, and its own body. */
  LTS_CAUSE_IMPORT,    /* The same, where most of its calls flipped with its import. */
  LTS_CAUSE_INFERENCE, /* An import that flipped no call, but showed the optimizer a body. */
  LTS_CAUSE_SCOPE,
  LTS_CAUSE_DEAD_CODE, /* The thin link's. */
  LTS_CAUSE_DROPPING,
  LTS_CAUSE_FOLDING,
  LTS_CAUSE_EDIT,
  LTS_CAUSE_NATIVE, /* Code that no backend of ours made. Its subject is an input. */
  LTS_CAUSE_DATA,
  /* These have no subject. */
  LTS_CAUSE_CONSTANTS,
  LTS_CAUSE_UNWIND,
  LTS_CAUSE_DYNAMIC,
  LTS_CAUSE_LINKER,
  LTS_CAUSE_PADDING,
  LTS_CAUSE_PAGE_PADDING,
  LTS_CAUSE_REMAINDER,
  LTS_N_CAUSE_KINDS,
} LtsCauseKind;

typedef struct {
  LtsCauseKind kind;
  const char *subject; /* A symbol's name, or NULL. */
  guint64 guid;
  gint64 bytes;
  gint64 calls;        /* How many more of a callee's are inlined. */
  gint64 import_calls; /* Those of them that flipped with its import. */
  gboolean is_shared;  /* It shares some function's change with others, by an estimate. */
} LtsCause;

/* A row that only one run has. The first run's count as negative. */
typedef struct {
  const char *input;
  const char *section;
  const char *symbol;
  guint64 guid;
  gint64 bytes;
} LtsByteChange;

typedef enum {
  LTS_BY_CAUSE,
  LTS_BY_CALLEE,
  LTS_BY_FUNCTION,
  LTS_BY_TEMPLATE,
  LTS_BY_MODULE,
  LTS_BY_FOLDER,
  LTS_BY_SECTION,
  LTS_N_GROUPINGS,
} LtsGrouping;

typedef struct {
  char *name;   /* A symbol's, a template's and so on. Empty for the bytes that have none. */
  guint64 guid; /* Of a symbol. */
  gint64 bytes;
  guint n_members; /* The instances of a template that changed. */
} LtsChangeGroup;

/* The LtsByteChange of two runs as an array of LtsChangeGroup, the largest change first. It is not
 * for the first two groupings, which the causes are. `names` are those of the run after. */
GArray *lts_changes_group(const GArray *changes, LtsGrouping grouping, const LtsIndex *before,
                          const LtsNames *names);
