/* Names as people read and type them. They never change, so threads can share them. */
#pragma once

#include "core/formats/name-forms.h"
#include "core/summary/index.h"

typedef struct {
  LtsIndex *index;
  GHashTable *demangled;
  const char **full; /* For each symbol. */
  const char **brief;
  GHashTable *shared_briefs; /* The short forms that stand for several full ones. */
  GStringChunk *text;
} LtsNames;

/* Takes `demangled`, a table from linker's names to their readable forms, and `text`, which holds
 * those. Keeps a reference to `index`. */
LtsNames *lts_names_new(LtsIndex *index, GHashTable *demangled, GStringChunk *text);
void lts_names_free(LtsNames *names);

/* Demangled, with its arguments. Like all names, these two can be invalid UTF-8. */
static inline const char *lts_names_get_full(const LtsNames *names, LtsSymbolId symbol) {
  return names->full[symbol];
}

/* Without return type, arguments and template arguments: `Plan::EdgeFinished`. */
static inline const char *lts_names_get_short(const LtsNames *names, LtsSymbolId symbol) {
  return names->brief[symbol];
}

/* The short form, or the full one where overloads or a template's instances share that. */
const char *lts_names_get_distinct(const LtsNames *names, LtsSymbolId symbol);
/* The full form of a linker's name, which need not be in the index. It may be `name` itself. */
const char *lts_names_demangle(const LtsNames *names, const char *name);
/* The short form of one. */
char *lts_names_dup_short(const LtsNames *names, const char *name);
/* What to type for this symbol alone: its linker's name, after `file.c:` for a static. */
char *lts_names_dup_unique(const LtsNames *names, LtsSymbolId symbol);

/* The symbol that `typed` means: mangled or demangled, with or without its scopes and arguments,
 * perhaps after `file.c:`. Otherwise an error that lists candidates: LTS_ERROR_NOT_FOUND for an
 * unknown name, LTS_ERROR_INPUT for an ambiguous one. */
LtsSymbolId lts_names_find_symbol(const LtsNames *names, const char *typed, GError **error);
/* The same for a module, by its name or its source file, with or without folders and archive. */
LtsModuleId lts_names_find_module(const LtsNames *names, const char *typed, GError **error);

typedef struct {
  LtsSymbolId symbol; /* LTS_NONE if the match is a module. */
  LtsModuleId module; /* The symbol's home; LTS_NONE if no bitcode defines it. */
  guint64 rank;       /* Lower is better. */
} LtsMatch;

/* An array of LtsMatch: the best symbols and modules whose names contain `typed`, in any case. */
GArray *lts_names_search(const LtsNames *names, const char *typed, guint limit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsNames, lts_names_free)
