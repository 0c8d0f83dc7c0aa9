/* Facts that only the IR has, and no summary: attributes, conventions, loops, indirect calls. A
 * worker reads them from bitcode, which runs nothing of the user's. */
#pragma once

#include "core/backend/workers/classes.h"
#include "core/summary/index.h"

typedef enum {
  LTS_FUNCTION_LOCAL = 1 << 0,
  LTS_FUNCTION_FAST_CALL = 1 << 1,
  LTS_FUNCTION_VARIADIC = 1 << 2,
  LTS_FUNCTION_ADDRESS_TAKEN = 1 << 3, /* It has a use that is not a call. */
  LTS_FUNCTION_HAS_LINES = 1 << 4,
  LTS_FUNCTION_PROFILED = 1 << 5, /* It has a count from a profile. */
} LtsFunctionFlags;

/* What keeps a function from being copied to another module. */
typedef enum {
  LTS_OBSTACLE_NONE,
  LTS_OBSTACLE_LABEL_ADDRESS,
  LTS_OBSTACLE_ASSEMBLY,
  LTS_OBSTACLE_SECTION, /* These three concern a static: the function, or one that it uses. */
  LTS_OBSTACLE_USED,
  LTS_OBSTACLE_IFUNC,
} LtsObstacle;

/* A function that the module defines. */
typedef struct {
  const char *name;
  const char *signature;  /* In LLVM's notation. */
  const char *attributes; /* One a line: `strictfp`, `target-cpu=x86-64`. */
  const char *culprit;    /* The static that is the obstacle. */
  guint flags;            /* LtsFunctionFlags */
  LtsObstacle obstacle;
} LtsFunctionFacts;

typedef enum {
  LTS_SITE_LOOPED, /* A direct call in a loop. Other direct calls are not listed. */
  LTS_SITE_INDIRECT,
  LTS_SITE_VIRTUAL,
  LTS_SITE_GONE, /* Debug info shows that it has been inlined. */
  LTS_N_SITE_KINDS,
} LtsSiteKind;

typedef struct {
  const char *caller; /* The function whose code holds it now. */
  const char *callee; /* For an indirect call, the global that the pointer comes from, or empty. */
  const char *within; /* If debug info shows that it came with an inlined function, that one. */
  const char *file;
  guint line;
  guint column;
  guint loop_depth;
  LtsSiteKind kind;
  LtsDispatch dispatch; /* Of an indirect or virtual call. */
} LtsSiteFacts;

typedef struct {
  GArray *functions;     /* LtsFunctionFacts, by name. */
  GArray *sites;         /* LtsSiteFacts */
  guint64 profile_count; /* These two are of the profile that it was compiled with, or zero. */
  guint64 profile_functions;
} LtsFacts;

/* From the encoded answer of a worker. */
LtsFacts *lts_facts_parse(GBytes *encoded);
int lts_function_facts_compare(gconstpointer a, gconstpointer b);
/* The definition, whether or not it has been promoted; NULL if it is not there. */
const LtsFunctionFacts *lts_facts_find_function(const LtsFacts *facts, const LtsIndex *index,
                                                LtsDefId def);
/* The name that a static has if it is promoted. */
char *lts_def_dup_promoted_name(const LtsIndex *index, LtsDefId def);
/* The attribute's value, which is empty for a plain one; NULL if the function lacks it. */
char *lts_function_facts_dup_attribute(const LtsFunctionFacts *function, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsFacts, lts_decoded_free)
