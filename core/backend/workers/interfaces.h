/* A module's interface: what it takes the symbols of other modules to be, and what it makes of its
 * own. It depends on the bitcode alone, so it is read once for each content, and kept. */
#pragma once

#include "core/backend/workers/requests.h"
#include "core/summary/index.h"

/* "interface": from an LtsBlob of bitcode to an LtsInterface. */
extern const LtsRequestKind lts_request_interface;

typedef enum {
  LTS_USE_FUNCTION, /* A definition. */
  LTS_USE_CALL,     /* The first of its type. */
  LTS_USE_VARIABLE, /* A definition. */
  LTS_USE_DECLARED_VARIABLE,
} LtsUseKind;

typedef enum {
  LTS_USE_ODR = 1 << 0,          /* All copies are promised to be the same. */
  LTS_USE_WEAK = 1 << 1,         /* Another definition may rightly differ. */
  LTS_USE_UNPROTOTYPED = 1 << 2, /* The call's `type` is that of its arguments. */
  LTS_USE_AT_LEAST = 1 << 3,     /* It ends with an array of no stated length. */
  LTS_USE_AT_MOST = 1 << 4,      /* A sanitizer may have padded it. */
} LtsUseFlags;

/* A trial: what a function does with made-up arguments and memory. See app/worker/inspect/trials.h.
 * Copies that optimizing has made to differ still do the same. */
#define LTS_N_TRIALS 4
#define LTS_TRIAL_CALLS 4
#define LTS_TRIAL_STORES 32

typedef struct {
  guint64 callees[LTS_TRIAL_CALLS];   /* The GUIDs of the first that it calls in other modules, */
  guint64 arguments[LTS_TRIAL_CALLS]; /* and a digest of what each is given; 0 if not known. */
  guint64 returned;                   /* Whether it came to its end. Only then do the rest count. */
  guint64 result;                     /* A digest of what it returns; 0 if not known. */
  /* The first bytes that it has stored, each below a digest of its address; then zeros. */
  guint32 stores[LTS_TRIAL_STORES];
} LtsTrial;

typedef struct {
  const char *name;
  LtsUseKind kind;
  guint flags;        /* LtsUseFlags */
  const char *type;   /* In LLVM's notation. */
  guint64 size;       /* Of a variable; of an ODR function, that of `*this`. 0 if not known. */
  const char *caller; /* Of a call. */
  const char *file;   /* NULL without debug info. */
  guint32 line;
  guint64 shape; /* Of an ODR function: a digest of its instructions and callees. */
  guint64
      constants; /* Of an ODR copy: a digest of those in its code, or of its plain value; else 0. */
  guint64 style; /* Of an ODR function: a digest of the compile flags that show in it. */
  GBytes *trials; /* Of an ODR function: LTS_N_TRIALS of LtsTrial. */
} LtsUse;

typedef struct {
  const char *function;
  const char *text;
} LtsInlineAssembly;

typedef struct {
  GArray *uses;     /* LtsUse, of the symbols that are not local. */
  GArray *assembly; /* LtsInlineAssembly */
} LtsInterface;
