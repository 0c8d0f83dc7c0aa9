/* What a backend knows of the code that it made: stack frames, loops, and which bytes came from
 * which inlined function. It travels in the backend's outcome. */
#pragma once

#include <glib.h>

/* A function that has a stack frame or a loop. Names are without `.llvm.N`. */
typedef struct {
  guint64 guid;
  const char *name;
  const char *culprit;    /* The inlined callee that brought most of `inlined_locals`, or empty. */
  guint64 stack;          /* Its frame in bytes, as the code generator laid it out. */
  guint64 own_locals;     /* The bytes of its variables before the link-time inliner, */
  guint64 inlined_locals; /* and of those that it got then. They can share room in the frame. */
  guint32 n_vectorized;   /* Of its loops. */
  guint32 n_scalar;
} LtsFunctionCode;

/* An innermost loop, as the vectorizer judged it. */
typedef struct {
  guint64 guid; /* Of its function. */
  const char *function;
  const char *file;   /* Empty without debug info. */
  const char *reason; /* LLVM's words for why it is not vectorized, or empty. */
  const char *callee; /* The call in it that is that reason, if it is known; or empty. */
  guint32 line;
  guint32 column;
  guint32 width; /* 0 unless it is vectorized. */
} LtsLoop;

/* A function at depth 0 or, below it, all copies of one callee within its parent. A tree is a run
 * of nodes, each followed by its children, the largest first. */
typedef struct {
  guint64 guid; /* Perhaps not the index's, if it was inlined before the link. */
  const char *name;
  guint64 bytes;     /* With those of its children. */
  guint64 own_bytes; /* Without. */
  guint32 depth;
  guint32 copies;
  gboolean at_link;        /* Else the compiler inlined it. */
  gboolean in_vector_loop; /* Its call stood in a loop that was then vectorized. */
} LtsInlineNode;

/* How a backend's trees were made. These numbers are part of the workspace format. */
typedef enum {
  LTS_TREES_MISSING,
  LTS_TREES_FROM_LINES,   /* From the object's own debug info. */
  LTS_TREES_EMPTY,        /* It has none, and inlined nothing. */
  LTS_TREES_ON_THE_SIDE,  /* From a second compile, in which every function has line tables. */
  LTS_TREES_SCALED,       /* The same, but that gave other code, so the bytes are estimates. */
  LTS_TREES_FROM_SUMMARY, /* Estimated by instructions. These are never stored. */
} LtsTreeMethod;

typedef struct {
  GArray *functions; /* LtsFunctionCode */
  GArray *loops;     /* LtsLoop */
  GArray *nodes;     /* LtsInlineNode, for each function that has something inlined. */
  LtsTreeMethod method;
  GStringChunk *text; /* Holds the strings above, unless the facts were unpacked. */
} LtsCodeFacts;

/* No tree is deeper. What is counts as part of the deepest node. */
#define LTS_DEEPEST_INLINE 200

LtsCodeFacts *lts_code_facts_new(void);
void lts_code_facts_free(LtsCodeFacts *facts);
GBytes *lts_code_facts_pack(const LtsCodeFacts *facts);
/* NULL if `packed` is NULL or damaged. */
LtsCodeFacts *lts_code_facts_unpack(GBytes *packed);

/* Sets each node's `own_bytes` from the `bytes` of all. */
void lts_inline_nodes_settle(GArray *nodes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsCodeFacts, lts_code_facts_free)
