/* The symbols that lld finds undefined, or puts at address 0, although an input defines them. LTO
 * decides what to keep by the summaries, which show neither what inline assembly names nor what the
 * backends will add. */
#pragma once

#include "core/store/run.h"

typedef enum {
  LTS_DROPPED_DEAD,
  LTS_DROPPED_INTERNALIZED,
  LTS_DROPPED_PRIVATE_COPY, /* A variable that is only read or written: each user got a copy. */
  LTS_DROPPED_RENAMED,      /* A static that was promoted. */
  LTS_DROPPED_STATIC,       /* A static that its backend was free to dissolve. */
  LTS_DROPPED_UNNEEDED,     /* An inline definition that no other module names. */
  LTS_DROPPED_IN_ARCHIVE,   /* Its member was not in the link when LTO ran. */
} LtsDroppedKind;

typedef struct {
  LtsDroppedKind kind;
  char *name;           /* The linker's. */
  char *readable;       /* As lld has printed it. */
  char *definer;        /* A module's name, or an archive member's. */
  LtsSymbolId symbol;   /* LTS_NONE if no module of the link names it. */
  LtsModuleId assembly; /* A module whose inline assembly names it; else LTS_NONE, */
  LtsSymbolId user;     /* and the function that has that assembly, or LTS_NONE. */
} LtsDropped;

typedef struct {
  GArray *items;     /* LtsDropped */
  guint n_missing;   /* Undefined symbols that no bitcode defines. */
  gboolean was_read; /* The bitcode was searched for inline assembly. */
  gboolean are_null; /* The link has succeeded. */
} LtsDroppedList;

/* `info` has lld's errors, or else the program, and `inputs` are LtsInput. With `may_read` it looks
 * into the cache. */
LtsDroppedList *lts_dropped_find(const LtsThinLink *link, GPtrArray *inputs, const LtsRunInfo *info,
                                 gboolean may_read, GCancellable *cancellable);
void lts_dropped_list_free(LtsDroppedList *list);

/* The cause and the remedy, in sentences for an error. */
char *lts_dropped_dup_advice(const LtsDroppedList *list, const LtsDropped *dropped,
                             const LtsIndex *index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsDroppedList, lts_dropped_list_free)
