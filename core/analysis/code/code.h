/* The lines of a pane: a definition of a run as source, IR or assembly, just as the window shows
 * it. Lessons check their claims against the same lines, and handouts print them. */
#pragma once

#include "core/analysis/code/diff.h"
#include "core/analysis/graph/scene.h"
#include "core/backend/workers/listing.h"

typedef enum {
  LTS_PANE_SOURCE,
  LTS_PANE_IR_BEFORE,
  LTS_PANE_IR_IMPORTED,
  LTS_PANE_IR,
  LTS_PANE_ASSEMBLY,
  LTS_N_PANES,
} LtsPane;

/* As a look has them, and NULL. */
extern const char *const lts_pane_names[];
/* LTS_N_PANES for any other word, and for NULL. */
LtsPane lts_pane_parse(const char *name);

typedef struct {
  const char *path; /* Absolute. */
  const LtsListedFile *listed;
} LtsCodeFile;

/* Where a line of a listing comes from. */
typedef struct LtsCodePlace LtsCodePlace;
struct LtsCodePlace {
  const LtsListedPlace *listed;
  const LtsCodeFile *file;
  const char *function;      /* Its short name. */
  const LtsCodePlace *outer; /* The call at which that was inlined, or NULL. */
  guint depth;               /* How many of those there are. */
};

typedef enum {
  LTS_COUNT_NONE,
  LTS_COUNT_PROFILE, /* How often it runs: LLVM's estimate from the profile of a PGO build. */
  LTS_COUNT_CALLS,   /* These two are the workspace's counts, from this function to the callee. */
  LTS_COUNT_SAMPLES,
} LtsCountKind;

typedef struct {
  LtsCountKind kind;
  guint64 value;
  guint
      n_lines; /* That call the callee, and so share the value. 0 for the calls of this function. */
} LtsLineCount;

/* A call in the source, and the decision on it that counts: one that inlined it, if any did. */
typedef struct {
  const LtsInline *decision;
  LtsSymbolId callee; /* Both are LTS_NONE for a function that the optimizer made. */
  LtsSymbolId caller;
  gboolean is_external; /* No bitcode defines the callee. */
} LtsLineCall;

LtsLineCall lts_line_call_make(const LtsScene *scene, const LtsInline *decision);

typedef struct {
  const char *text;          /* Valid UTF-8. In a listing it is demangled, and has no noise. */
  const char *raw;           /* As LLVM printed it; in the source, the same as `text`. */
  const LtsCodePlace *place; /* In a listing with debug info; else NULL. */
  LtsSymbolId callee;        /* In a listing, of a direct call; else LTS_NONE. */
  LtsLineCount count;
  const LtsLineCall *calls; /* In the run's source, in the order of their columns. */
  guint n_calls;
} LtsCodeLine;

typedef enum {
  LTS_SOURCE_EXACT,      /* It is embedded in the bitcode, or has the checksum that that records. */
  LTS_SOURCE_EARLIER,    /* So has this copy, which was kept. The file has changed. */
  LTS_SOURCE_UNVERIFIED, /* There is no checksum, and no sign of a change. */
  LTS_SOURCE_TOUCHED,    /* There is no checksum, and the file was written since. */
  LTS_SOURCE_CHANGED,    /* It has another checksum. */
} LtsSourceState;

typedef struct {
  LtsPane pane;
  LtsSymbolId symbol; /* Of an alias, the aliasee. */
  LtsModuleId backend;
  /* None where the module has no body for it at that point, and for source without debug info. The
   * source has all of its file. */
  LtsCodeLine *lines;
  guint n_lines;
  const char **texts;      /* Those of the lines, and NULL. */
  guint first, last;       /* The lines of the definition, from 0. In the source `last` is the last
                              that has code, which may be before its closing brace. */
  const LtsCodeFile *file; /* Of the source or the definition. NULL without debug info. */
  LtsSourceState state;    /* Of the source. */
  gboolean is_own_file;    /* The source is that of the definition. */
  guint64 largest_counts[LTS_COUNT_SAMPLES + 1];
  /* Private. */
  LtsListing *listing;
  LtsCodeFile *files;
  LtsCodePlace *places;
  LtsOutcome *outcome;
  GArray *calls;
  GStringChunk *text;
} LtsCode;

typedef struct {
  LtsStore *store;
  const LtsScene *scene;
  const LtsConsent *consent; /* Without it, the panes after import fail as LTS_ERROR_UNTRUSTED. */
  LtsSymbolId symbol;
  LtsModuleId backend; /* LTS_NONE for the definition's own module. */
  GCancellable *cancellable;
  const LtsCodeFile *file; /* Optional, for the source: that of a place in this symbol's code. */
} LtsCodeQuery;

/* It may compile the module; the cache keeps the result. The code borrows from the scene, and from
 * the query's `file`. */
LtsCode *lts_code_load(const LtsCodeQuery *query, LtsPane pane, GError **error);
void lts_code_free(LtsCode *code);

/* Whether the source may be held against the run's lines. If not, it has no calls and no counts. */
static inline gboolean lts_code_fits_run(const LtsCode *code) {
  return code->state <= LTS_SOURCE_UNVERIFIED;
}

/* Whether the line has that text, as it is shown or as LLVM printed it. Any run of spaces and tabs
 * matches any other. This is what a look's marks and a lesson's claims mean. */
gboolean lts_code_line_has(const LtsCodeLine *line, const char *text);
/* The first such line from `start` on, or LTS_NO_LINE. */
guint lts_code_find(const LtsCode *code, const char *text, guint start);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsCode, lts_code_free)
