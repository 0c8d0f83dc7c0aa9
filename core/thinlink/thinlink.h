/* The thin link: from an index and settings to the fate of every symbol, with its reason.
 *
 * It is pure, and quick enough to run again for each what-if. A result never changes.
 * Workspaces hash the numbers of the enumerations below, so a new enumerator goes at the end.
 */
#pragma once

#include "core/settings/settings.h"
#include "core/summary/index.h"

typedef enum {
  LTS_DEAD,
  LTS_LIVE_VISIBLE,      /* A root: native code refers to it, or the program exports it. */
  LTS_LIVE_USED,         /* A root: __attribute__((used)). */
  LTS_LIVE_LIBCALL,      /* A root: the code generator may call it. */
  LTS_LIVE_IN_ASSEMBLY,  /* A root: module-level assembly names it. */
  LTS_LIVE_FLAGGED,      /* A root by its summary: llvm.used, llvm.global_ctors and the like. */
  LTS_LIVE_NO_ROOTS,     /* Nothing is stripped: the mode is `none`, or there is no root. */
  LTS_LIVE_REACHED,      /* `reached_from` calls it, refers to it or is its alias. */
  LTS_LIVE_ESCAPED,      /* A root: only some modules write its name with a leading \1. */
  LTS_LIVE_UNSUMMARIZED, /* A root: a module without a summary names it. */
} LtsLiveness;

typedef struct {
  LtsDefId reached_from; /* On a shortest path from a root. */
  guint8 liveness;       /* LtsLiveness */
} LtsSymbolFate;

/* Why a definition has the linkage that it ends with. */
typedef enum {
  LTS_SCOPE_DEAD,
  LTS_SCOPE_STATIC,         /* Local, and nothing imported needs it. */
  LTS_SCOPE_PROMOTED,       /* Local, but `exported_for` or a devirtualized call needs it. */
  LTS_SCOPE_INTERNALIZED,   /* Nothing outside its module needs it. */
  LTS_SCOPE_OUTSIDE,        /* Stays global: see the symbol's LTS_SYMBOL_OUTSIDE flags. */
  LTS_SCOPE_REDEFINED,      /* Stays global: the linker redefines it. */
  LTS_SCOPE_CROSS_MODULE,   /* Stays global: another module names it. */
  LTS_SCOPE_EXPORTED,       /* Stays global: `exported_for` is imported and refers to it. */
  LTS_SCOPE_NOT_PREVAILING, /* The linker chose another copy. */
  LTS_SCOPE_SPECIAL,        /* LLVM's own tables, which keep their linkage. */
  LTS_SCOPE_SEPARATE,       /* Stays global: the mode `none` knows nothing of other modules. */
  LTS_SCOPE_MERGED,         /* Internalized: all modules that name it are compiled as one. */
  LTS_SCOPE_DEVIRTUALIZED,  /* Stays global: see LTS_SYMBOL_DEVIRTUALIZED. */
  LTS_SCOPE_JUMP_TABLE,     /* Stays global: CFI's jump table leads to it. */
} LtsScope;

typedef struct {
  guint32 flags;         /* LtsDefFlags, as the thin link leaves them. */
  LtsDefId exported_for; /* An imported definition that needs this one, or LTS_NONE. */
  guint8 linkage;        /* LtsLinkage */
  guint8 visibility;     /* LtsVisibility */
  guint8 scope;          /* LtsScope */
} LtsDefFate;

typedef enum {
  /* Imported. */
  LTS_IMPORT_FITS,
  LTS_IMPORT_ALWAYS_INLINE, /* Too large, but always_inline. */
  LTS_IMPORT_FORCED,
  LTS_IMPORT_READ_ONLY,
  LTS_IMPORT_WRITE_ONLY,
  LTS_IMPORT_CONSTANT,
  LTS_IMPORT_PLAIN_VARIABLE, /* Its initializer refers to nothing. */
  /* Refused. */
  LTS_IMPORT_TOO_LARGE,
  LTS_IMPORT_NO_INLINE,
  LTS_IMPORT_INTERPOSABLE,
  LTS_IMPORT_NOT_ELIGIBLE,
  LTS_IMPORT_NOT_LIVE,
  LTS_IMPORT_NOT_A_FUNCTION,
  LTS_IMPORT_OTHER_STATIC, /* A static of the same name and file name, in another module. */
  LTS_IMPORT_MUTABLE_REFS, /* A variable that is written, and refers to other symbols. */
  LTS_IMPORT_NATIVE,       /* No bitcode defines it; native code in this link does. */
  LTS_IMPORT_EXTERNAL,     /* No bitcode defines it; a shared library may. */
  LTS_IMPORT_FORBIDDEN,
} LtsImportReason;

/* One module's decision about one symbol that it does not define. A large link has millions. */
typedef struct {
  LtsSymbolId symbol : LTS_INDEX_BITS;
  guint32 reason : 5;               /* LtsImportReason */
  LtsDefId caller : LTS_INDEX_BITS; /* Whose call or reference gave the highest threshold. */
  guint32 hotness : 3;              /* LtsHotness, of that call. */
  guint32 by_reference : 1;         /* A variable: no threshold applies. */
  guint32 by_import : 1;            /* The caller is itself an import. */
  LtsDefId copy;     /* The copy that was imported or last refused; LTS_NONE if there is none. */
  guint32 budget;    /* The caller's share of the limit: the limit, decayed along the path. */
  guint32 threshold; /* The budget times the call's hotness multiplier. */
} LtsImport;

typedef struct {
  LtsImport *entries; /* Imported and refused, in the order in which they were first considered. */
  LtsDefId *copies;   /* Those of the imported entries, in the same order. */
  guint32 n_entries;
  guint32 n_imported;
  guint32 n_variables;    /* Of those. */
  guint32 n_too_large;    /* Of the refused. */
  guint64 n_instructions; /* Of the imported. */
} LtsImportList;

typedef struct LtsThinLink {
  LtsIndex *index;
  LtsSettings *settings;
  LtsSymbolFate *symbols;
  LtsDefFate *defs;
  LtsImportList *imports; /* One for each module, and then one for the full-LTO part. */
  /* In the full and partitioned modes, each module's partition; else NULL. See partition.h. */
  guint32 *partition_of;
  guint32 n_partitions;
  gboolean stripped;          /* Dead stripping ran. */
  gboolean optimized;         /* Variables were analysed and imports chosen: lto-O is above 0. */
  struct LtsThinLink *lender; /* The link that owns the arrays, if this one does not. */
} LtsThinLink;

LtsThinLink *lts_thin_link_run(LtsIndex *index, const LtsSettings *settings, guint n_threads);
/* The same, but the import lists' `entries` are NULL. They are a large link's largest part. */
LtsThinLink *lts_thin_link_run_briefly(LtsIndex *index, const LtsSettings *settings,
                                       guint n_threads);
/* The same index under other settings. It costs nothing if only inline knobs, gc-sections and icf
 * differ. */
LtsThinLink *lts_thin_link_run_again(LtsThinLink *link, const LtsSettings *settings,
                                     guint n_threads);
LtsThinLink *lts_thin_link_ref(LtsThinLink *link);
void lts_thin_link_unref(LtsThinLink *link);

/* One module's imports under other settings, for searches that need no more than that. It has
 * only its entries. Free those with g_free(). */
LtsImportList lts_thin_link_try_imports(const LtsThinLink *link, LtsModuleId module,
                                        const LtsSettings *settings);

/* Whether a module that only declares the symbol may take it for dso_local. A promoted static is
 * hidden, and so is dso_local without being told. */
gboolean lts_thin_link_is_dso_local(const LtsThinLink *link, LtsSymbolId symbol);

/* The module's decision about a symbol, or NULL if it made none. */
const LtsImport *lts_thin_link_find_import(const LtsThinLink *link, LtsModuleId module,
                                           LtsSymbolId symbol);

static inline gboolean lts_def_fate_is_internalized(const LtsDefFate *fate) {
  return fate->scope == LTS_SCOPE_INTERNALIZED || fate->scope == LTS_SCOPE_MERGED;
}

static inline gboolean lts_import_is_taken(const LtsImport *import) {
  return import->reason < LTS_IMPORT_TOO_LARGE;
}

/* The words that the workspace's views and JSON use. To show a reason, pass it through _(). */
const char *lts_import_reason_get_name(LtsImportReason reason);
const char *lts_scope_get_name(LtsScope scope);
const char *lts_liveness_get_name(LtsLiveness liveness);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsThinLink, lts_thin_link_unref)
