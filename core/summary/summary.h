/* A module's summary: what it defines, and what each definition calls and refers to.
 *
 * It depends on the bitcode alone, and is one block of memory without pointers, so that it is read
 * once per content and then stored and loaded as it is. Its layout is part of the workspace format.
 */
#pragma once

#include "core/base/error.h"

/* Raise it whenever the same bitcode gives another summary than before. A build then reads the
 * bitcode again, while stored runs keep the summaries that they were made from. So a new flag must
 * mean, where it is clear, what earlier revisions took for granted. */
#define LTS_SUMMARY_REVISION 5

#define LTS_NONE G_MAXUINT32

/* These three have the numbers that LLVM's summaries use. */
typedef enum {
  LTS_LINKAGE_EXTERNAL,
  LTS_LINKAGE_AVAILABLE_EXTERNALLY,
  LTS_LINKAGE_LINKONCE,
  LTS_LINKAGE_LINKONCE_ODR,
  LTS_LINKAGE_WEAK,
  LTS_LINKAGE_WEAK_ODR,
  LTS_LINKAGE_APPENDING,
  LTS_LINKAGE_INTERNAL,
  LTS_LINKAGE_PRIVATE,
  LTS_LINKAGE_EXTERN_WEAK,
  LTS_LINKAGE_COMMON,
} LtsLinkage;

typedef enum {
  LTS_VISIBILITY_DEFAULT,
  LTS_VISIBILITY_HIDDEN,
  LTS_VISIBILITY_PROTECTED,
} LtsVisibility;

typedef enum {
  LTS_HOTNESS_UNKNOWN,
  LTS_HOTNESS_COLD,
  LTS_HOTNESS_NONE,
  LTS_HOTNESS_HOT,
  LTS_HOTNESS_CRITICAL,
} LtsHotness;

typedef enum {
  LTS_KIND_FUNCTION,
  LTS_KIND_VARIABLE,
  LTS_KIND_ALIAS,
  LTS_KIND_IFUNC,
} LtsKind;

typedef enum {
  LTS_EDGE_CALL,
  LTS_EDGE_REF,       /* The address is taken, or the variable is both read and written. */
  LTS_EDGE_REF_READ,  /* The variable is only loaded from. */
  LTS_EDGE_REF_WRITE, /* The variable is only stored to. */
} LtsEdgeKind;

typedef enum {
  /* Functions. The low ten bits are LLVM's function flags; those that we use have names. */
  LTS_DEF_NO_RECURSE = 1 << 2,
  LTS_DEF_NO_INLINE = 1 << 4,
  LTS_DEF_ALWAYS_INLINE = 1 << 5,
  LTS_DEF_NO_UNWIND = 1 << 6,
  LTS_DEF_MAY_THROW = 1 << 7,
  LTS_DEF_HAS_UNKNOWN_CALL = 1 << 8, /* An indirect call, or inline assembly. */
  /* Variables. In a summary the first two mean "may be"; the thin link settles them. */
  LTS_DEF_READ_ONLY = 1 << 10,
  LTS_DEF_WRITE_ONLY = 1 << 11,
  LTS_DEF_CONSTANT = 1 << 12,
  /* Every kind. */
  LTS_DEF_NOT_ELIGIBLE = 1 << 15, /* It cannot be imported. */
  LTS_DEF_LIVE = 1 << 16,         /* In a summary: live whatever refers to it. */
  LTS_DEF_DSO_LOCAL = 1 << 17,
  LTS_DEF_CAN_AUTO_HIDE = 1 << 18,
  LTS_DEF_ALIASED = 1 << 19, /* In an index: an alias, or the aliasee of one. */
  LTS_DEF_FULL_LTO =
      1 << 20, /* In an index: lld compiles it, merged with all others of its kind. */
} LtsDefFlags;

#define LTS_DEF_FUNCTION_BITS 0x3ffU
#define LTS_DEF_VARIABLE_SHIFT 10
#define LTS_DEF_COMMON_SHIFT 15

typedef enum {
  LTS_VALUE_LOCAL = 1 << 0,
  LTS_VALUE_DEFINED = 1 << 1,
  LTS_VALUE_THREAD_LOCAL = 1 << 2,
  /* Earlier revisions used 1 << 3. */
  LTS_VALUE_GUID_ONLY = 1 << 4, /* Not in the IR: only a profile or assembly names it. */
  LTS_VALUE_FULL_PART = 1 << 5, /* Of the full-LTO module that follows the thin one in a file. */
  LTS_VALUE_ESCAPED = 1 << 6,   /* In the IR its name has a leading \1. */
  LTS_VALUE_ASSEMBLY = 1 << 7,  /* Module-level assembly defines it. */
} LtsValueFlags;

/* A global that the module defines or declares. */
typedef struct {
  guint64 guid;  /* LLVM's: MD5 of the name, with the source file's for a local. */
  guint32 name;  /* An offset into the summary's text. */
  guint16 kind;  /* LtsKind */
  guint16 flags; /* LtsValueFlags */
} LtsValue;

typedef struct {
  guint32 target;          /* In a summary, a position in `values`; in an index, a symbol. */
  guint16 kind;            /* LtsEdgeKind */
  guint8 hotness;          /* LtsHotness */
  guint8 is_devirtualized; /* In an index: the call was virtual, and its slot has one target. */
} LtsEdge;

typedef enum {
  LTS_TYPE_TESTED,
  LTS_TYPE_CALLED,      /* The function calls through the slot at `offset`. */
  LTS_TYPE_IMPLEMENTED, /* The variable is a vtable of the type. Split units do not say so. */
} LtsTypeUseKind;

/* What a definition does with a class, or with the type of a function. */
typedef struct __attribute__((packed)) {
  guint64 type; /* The GUID of its name. */
  guint64 offset;
  guint32 def;
  guint32 name; /* For a vtable: the type's, as an offset into the text. */
  guint8 kind;  /* LtsTypeUseKind */
} LtsTypeUse;

typedef struct {
  guint32 value;
  guint32 aliasee; /* A position in `defs`, or LTS_NONE. */
  guint32 flags;   /* LtsDefFlags */
  guint32 instructions;
  guint32 first_edge; /* Calls come first, then references. */
  guint32 n_calls;
  guint32 n_refs;
  guint8 kind;       /* LtsKind */
  guint8 linkage;    /* LtsLinkage */
  guint8 visibility; /* LtsVisibility */
  guint8 padding;
} LtsSummaryDef;

typedef enum {
  LTS_SUMMARY_FULL_LTO = 1 << 0,   /* Compiled with -flto=full, or has a part that is. */
  LTS_SUMMARY_TYPE_TESTS = 1 << 1, /* -fwhole-program-vtables, or CFI. */
  LTS_SUMMARY_HAS_ASSEMBLY = 1 << 2,
  LTS_SUMMARY_THIN_LTO = 1 << 3,   /* It has a ThinLTO backend. */
  LTS_SUMMARY_NO_RECORDS = 1 << 4, /* The bitcode came without a summary. */
  /* The environment of its triple. With neither, that is GNU. */
  LTS_SUMMARY_ANDROID = 1 << 5,
  LTS_SUMMARY_OTHER_ENVIRONMENT = 1 << 6, /* Such as musl. */
} LtsSummaryFlags;

/* A view of a summary's block, which is the fields before `values`, and then the five arrays. */
typedef struct {
  guint32 source_file_at; /* Offsets into the text. */
  guint32 producer_at;
  guint32 flags;       /* LtsSummaryFlags */
  guint32 index_flags; /* LLVM's index-wide flags. */
  guint64 n_blocks;    /* Basic blocks, which scale a partial sample profile. */
  guint64 hash;        /* The first 64 bits of LLVM's hash of the module. */
  guint32 n_values;
  guint32 n_defs;
  guint32 n_edges;
  guint32 text_size;
  const LtsValue *values;
  const LtsSummaryDef *defs;
  const LtsEdge *edges;
  const char *text;
  const LtsTypeUse *type_uses; /* By definition. They fill the rest of the block. */
  guint32 n_type_uses;
  const char *source_file;
} LtsSummary;

/* Reads a block straight from bitcode, without loading any IR. The error gives the cause; the
 * caller knows the file. */
GBytes *lts_bitcode_read_summary(const guint8 *data, gsize size, GError **error);
/* Makes a block of `header`, with its counts taken from the arrays. */
GBytes *lts_summary_pack(LtsSummary header, GArray *values, GArray *defs, GArray *edges,
                         GString *text, GArray *type_uses);
/* Checks the block, then points `summary` into it. */
gboolean lts_summary_view(GBytes *block, LtsSummary *summary, GError **error);

/* Those of the definition at that position. */
const LtsTypeUse *lts_summary_find_type_uses(const LtsSummary *summary, guint32 def,
                                             guint32 *count);

static inline gboolean lts_linkage_is_local(LtsLinkage linkage) {
  return linkage == LTS_LINKAGE_INTERNAL || linkage == LTS_LINKAGE_PRIVATE;
}

/* Whether the linker may replace the definition with a different one. */
static inline gboolean lts_linkage_is_interposable(LtsLinkage linkage) {
  return linkage == LTS_LINKAGE_WEAK || linkage == LTS_LINKAGE_LINKONCE ||
         linkage == LTS_LINKAGE_COMMON || linkage == LTS_LINKAGE_EXTERN_WEAK;
}

/* The words that the workspace's views and JSON use. They are not translated. */
const char *lts_linkage_get_name(LtsLinkage linkage);
const char *lts_hotness_get_name(LtsHotness hotness);
const char *lts_kind_get_name(LtsKind kind);
