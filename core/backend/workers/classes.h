/* What only the IR says of calls through pointers: how each finds its callee, what the vtables
 * hold, and the types of functions. */
#pragma once

#include "core/backend/workers/requests.h"

/* How a call's class is known. */
typedef enum {
  LTS_EVIDENCE_NONE,
  LTS_EVIDENCE_MARKED,        /* -fwhole-program-vtables has marked the call. */
  LTS_EVIDENCE_MARKED_PUBLIC, /* The same, but the mark counts only with whole-program visibility.
                               */
  LTS_EVIDENCE_CHECKED,       /* CFI checks it, which devirtualization makes no use of. */
  LTS_EVIDENCE_INFERRED,      /* From the type of the pointer to its object. */
} LtsClassEvidence;

typedef struct {
  const char *id;   /* `_ZTS5Shape`. Empty for a local class that other modules cannot name. */
  const char *name; /* `Shape`. Empty for any local class. */
  guint64 offset;   /* In a vtable: where objects of the class point to. */
  LtsClassEvidence evidence; /* Of a call. */
} LtsClassTag;

#define LTS_SLOT_BYTES 8
/* In place of a slot's offset: it is chosen at run time. */
#define LTS_ANY_SLOT (-1)

/* A signature is in LLVM's notation, without the `...` of a variadic or unprototyped function. */
typedef struct {
  const char *signature;
  const char *guess; /* A function that the compiler tests the pointer for, or empty. */
  guint64 likeliest; /* By a profile: the GUID of a callee, its calls, and all calls. */
  guint64 n_likeliest;
  guint64 n_profiled;
  /* The rest is of virtual calls. */
  gint64 offset;
  GArray *classes;   /* LtsClassTag. Calls on one object can share their marks. */
  GArray *arguments; /* guint64: if it returns an integer and these are all constants. Else NULL. */
  guint parameter;   /* If its object is a parameter of the caller: which, the last being 1. */
  gboolean has_vtables_flag; /* Its module is compiled with -fwhole-program-vtables. */
} LtsDispatch;

extern const LtsSchema lts_dispatch_schema;

typedef struct {
  const char *name;
  const char *signature;
  guint64 offset;      /* These two are of a vtable's entry: from its start, */
  guint64 slot_offset; /* and from the address point before it. */
} LtsPrototype;

typedef struct {
  const char *name;
  const char *class_name;
  GArray *entries;    /* LtsPrototype, by offset. */
  GArray *classes;    /* LtsClassTag: its own class, and all bases. */
  gboolean is_public; /* Code outside the link may derive from it, for all that LLVM knows. */
  gboolean has_vtables_flag;
} LtsVtableFacts;

/* "classes": from an LtsBlob of bitcode. It reads no function's body. */
extern const LtsRequestKind lts_request_classes;

typedef struct {
  GArray *vtables;   /* LtsVtableFacts */
  GArray *functions; /* LtsPrototype, for all that the module defines or declares. */
} LtsClassFacts;

/* As clang names them, and rustc where it keeps names. */
static inline gboolean lts_name_is_vtable(const char *name) {
  return g_str_has_prefix(name, "_ZTV") || g_str_has_prefix(name, "_ZTC") ||
         g_str_has_prefix(name, "vtable.");
}

/* Otherwise rustc numbers its vtables among its other constants, and only their shape tells. */
static inline gboolean lts_name_may_be_vtable(const char *name) {
  return lts_name_is_vtable(name) || g_str_has_prefix(name, "anon.");
}
