/* The index: every module's summary joined into one graph, in flat arrays.
 *
 * A *symbol* is a name. A *definition* is one module's copy of it: an inline function has many, a
 * function of the C library has none. Edges lead from a definition to a symbol. The index never
 * changes, so any number of thin links and threads can share it.
 */
#pragma once

#include "core/summary/module.h"

/* The most symbols, definitions or edges in one link. */
#define LTS_INDEX_BITS 27
#define LTS_MAX_INDEX_ENTRIES (1U << LTS_INDEX_BITS)

/* Positions in the index's arrays, or LTS_NONE. */
typedef guint32 LtsSymbolId;
typedef guint32 LtsDefId;
typedef guint32 LtsModuleId;

/* The linker's resolution, merged over all modules. */
typedef enum {
  LTS_SYMBOL_RESOLVED = 1 << 0,       /* The linker has seen it. */
  LTS_SYMBOL_PREVAILS = 1 << 1,       /* The copy that it chose is bitcode. */
  LTS_SYMBOL_VISIBLE = 1 << 2,        /* To native code, or exported. */
  LTS_SYMBOL_USED = 1 << 3,           /* __attribute__((used)). */
  LTS_SYMBOL_LIBCALL = 1 << 4,        /* The code generator may call it. */
  LTS_SYMBOL_IN_ASSEMBLY = 1 << 5,    /* Module-level assembly names it. */
  LTS_SYMBOL_REDEFINED = 1 << 6,      /* By --wrap, --defsym or a script. */
  LTS_SYMBOL_CROSS_MODULE = 1 << 7,   /* More than one module names it. */
  LTS_SYMBOL_FINAL = 1 << 8,          /* Defined in this program, and cannot be preempted. */
  LTS_SYMBOL_LOCAL = 1 << 9,          /* A static. */
  LTS_SYMBOL_ESCAPED = 1 << 10,       /* Only some modules write its name with a leading \1. */
  LTS_SYMBOL_UNSUMMARIZED = 1 << 11,  /* A module without a summary names it. */
  LTS_SYMBOL_IN_THIN_LTO = 1 << 12,   /* A thin module names it. */
  LTS_SYMBOL_DEVIRTUALIZED = 1 << 13, /* A virtual call in another module is made a call of it. */
  LTS_SYMBOL_IN_JUMP_TABLE = 1 << 14, /* That of CFI. */
} LtsSymbolFlags;

/* Any of these puts a use of the symbol beyond what the summaries show. */
#define LTS_SYMBOL_OUTSIDE                                                              \
  (LTS_SYMBOL_VISIBLE | LTS_SYMBOL_USED | LTS_SYMBOL_LIBCALL | LTS_SYMBOL_IN_ASSEMBLY | \
   LTS_SYMBOL_ESCAPED | LTS_SYMBOL_UNSUMMARIZED)

typedef struct {
  guint64 guid;
  const char *name;    /* Empty if only a profile or assembly names it. Any bytes but NUL. */
  LtsDefId first_copy; /* Copies are chained by `next_copy`, in link order. */
  LtsDefId prevailing; /* The copy that the linker chose. Statics have none. */
  guint16 flags;       /* LtsSymbolFlags */
  guint8 kind;         /* LtsKind */
  guint8 thread_local;
} LtsSymbol;

typedef struct {
  LtsSymbolId symbol;
  LtsModuleId module;
  LtsDefId next_copy;
  LtsDefId base; /* For an alias, its aliasee; otherwise the definition itself. */
  guint32 flags; /* LtsDefFlags */
  guint32 instructions;
  guint32 first_edge; /* Calls come first, then references. */
  guint32 n_calls;
  guint32 n_refs;
  guint8 kind;       /* LtsKind */
  guint8 linkage;    /* LtsLinkage */
  guint8 visibility; /* LtsVisibility */
} LtsDef;

typedef struct {
  const LtsModule *module;
  const char *label; /* What people see of its name: see labels.h. */
  LtsSummary summary;
  guint32 n_earlier_twins;    /* Modules with the same hash, or with none either. */
  LtsDefId first_def;         /* Its definitions follow in the summary's order. */
  guint32 n_thin_defs;        /* Those for its own backend. They come before any of full LTO. */
  guint32 first_edge;         /* Until the index is devirtualized. */
  guint32 rank;               /* The module's, kept at hand for the planner. */
  const LtsSymbolId *symbols; /* The symbol of each of the summary's values. */
} LtsIndexModule;

typedef struct LtsResolutions LtsResolutions;

typedef struct {
  guint32 n_modules;
  guint32 n_symbols;
  guint32 n_defs;
  guint32 n_edges;
  LtsIndexModule *modules; /* In link order. */
  LtsSymbol *symbols;
  LtsDef *defs;
  LtsEdge *edges;
  guint64 n_blocks;            /* As in LtsSummary, for the whole program. */
  guint32 flags;               /* The LtsSummaryFlags that any module has. */
  GPtrArray *sources;          /* The LtsModule array that it was made from. */
  GHashTable *labels;          /* From the name of each module to its label. */
  gboolean is_partly_split;    /* Only some modules are split LTO units. */
  LtsResolutions *resolutions; /* See resolutions.h. NULL without type tests. */

  /* Private. */
  void (*free_resolutions)(LtsResolutions *resolutions);
  guint32 n_values;
  LtsSymbolId *value_symbols;
  LtsSymbolId *slots;
  guint32 slot_mask;
} LtsIndex;

LtsIndex *lts_index_new(GPtrArray *modules, guint n_threads, GError **error);
LtsIndex *lts_index_ref(LtsIndex *index);
void lts_index_unref(LtsIndex *index);

LtsSymbolId lts_index_find_symbol(const LtsIndex *index, guint64 guid);
/* The symbol's copy in that module. */
LtsDefId lts_index_find_copy(const LtsIndex *index, LtsSymbolId symbol, LtsModuleId module);
LtsModuleId lts_index_find_module(const LtsIndex *index, const char *name);

/* Whether the linker needs the symbol's bitcode definition for a use that no summary shows. */
static inline gboolean lts_symbol_is_preserved(const LtsSymbol *symbol) {
  return (symbol->flags & LTS_SYMBOL_PREVAILS) && (symbol->flags & LTS_SYMBOL_OUTSIDE);
}

/* The copy that counts: the prevailing one, or a static's only one. LTS_NONE if there is none. */
static inline LtsDefId lts_symbol_get_home(const LtsIndex *index, LtsSymbolId symbol) {
  const LtsSymbol *found = &index->symbols[symbol];
  return found->prevailing != LTS_NONE ? found->prevailing : found->first_copy;
}

/* That copy's module. LTS_NONE if there is none, or if `symbol` is LTS_NONE. */
static inline LtsModuleId lts_symbol_get_module(const LtsIndex *index, LtsSymbolId symbol) {
  LtsDefId home = symbol == LTS_NONE ? LTS_NONE : lts_symbol_get_home(index, symbol);
  return home == LTS_NONE ? LTS_NONE : index->defs[home].module;
}

/* Whether the program's definition of the symbol is bitcode. */
static inline gboolean lts_symbol_is_bitcode(const LtsIndex *index, LtsSymbolId symbol) {
  const LtsSymbol *found = &index->symbols[symbol];
  return found->first_copy != LTS_NONE &&
         (found->flags & (LTS_SYMBOL_RESOLVED | LTS_SYMBOL_PREVAILS)) != LTS_SYMBOL_RESOLVED;
}

/* A `for` over a symbol's copies, in link order. */
#define LTS_FOR_EACH_COPY(copy, index, symbol)                                  \
  for (LtsDefId copy = (index)->symbols[symbol].first_copy; (copy) != LTS_NONE; \
       (copy) = (index)->defs[copy].next_copy)

/* Whether a short array of symbols, definitions or modules has that one. */
static inline gboolean lts_ids_contain(const GArray *ids, guint32 id) {
  for (guint i = 0; i < ids->len; i++)
    if (g_array_index(ids, guint32, i) == id)
      return TRUE;
  return FALSE;
}

/* A module that was compiled with -flto=full has none: lld compiles it in the final link. */
static inline gboolean lts_index_has_backend(const LtsIndex *index, LtsModuleId module) {
  return (index->modules[module].summary.flags & LTS_SUMMARY_THIN_LTO) != 0;
}

guint lts_index_count_backends(const LtsIndex *index);

/* The definition's module; or LTS_NONE for the full-LTO part, which LLVM takes for one module. */
static inline LtsModuleId lts_def_get_part(const LtsDef *def) {
  return def->flags & LTS_DEF_FULL_LTO ? LTS_NONE : def->module;
}

static inline guint64 lts_index_get_guid(const LtsIndex *index, LtsDefId def) {
  return index->symbols[index->defs[def].symbol].guid;
}

static inline const LtsEdge *lts_index_get_calls(const LtsIndex *index, const LtsDef *def) {
  return index->edges + def->first_edge;
}

static inline const LtsEdge *lts_index_get_refs(const LtsIndex *index, const LtsDef *def) {
  return index->edges + def->first_edge + def->n_calls;
}

/* Steps of lts_index_new(). The first touches neither definitions nor edges. */
void lts_index_gather_symbols(LtsIndex *index);
void lts_index_redirect_to_namesakes(LtsIndex *index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsIndex, lts_index_unref)
