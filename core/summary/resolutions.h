/* Resolutions: what LLVM has decided about the types of a link with -fwhole-program-vtables or CFI.
 *
 * Like lld's resolution of symbols they are an input of the thin link, and no knob of importing
 * changes them. They say for each slot of a type whether its calls have one target or a constant
 * result, how a test of the type is compiled, and which functions are reached through a jump table.
 *
 * They come as LLVM's index records, and a workspace keeps them as such.
 */
#pragma once

#include "core/formats/bitstream.h"
#include "core/summary/index.h"

/* These two have LLVM's numbers. */
typedef enum {
  LTS_SLOT_INDIRECT,
  LTS_SLOT_SINGLE_TARGET,
  LTS_SLOT_BRANCH_FUNNEL, /* Only callers that are compiled with retpolines use it. */
} LtsSlotKind;

typedef enum {
  LTS_RESULT_UNKNOWN,
  LTS_RESULT_UNIFORM,  /* Every override returns the same. */
  LTS_RESULT_UNIQUE,   /* One class returns one truth value, and all others its opposite. */
  LTS_RESULT_IN_TABLE, /* Each class's constant is stored beside its vtable. */
} LtsResultKind;

typedef struct {
  guint64 offset; /* In bytes, from the vtable's address point. */
  LtsSlotKind kind;
  const char *target_name; /* As LLVM has it; empty without a single target. */
  LtsSymbolId target;      /* In an index: that function, if a summary describes it. */
  GArray *results;         /* guint64: LLVM's list of results for constant arguments. */
} LtsSlotResolution;

#define LTS_TYPE_TEST_WORDS 6

typedef struct {
  guint64 guid;
  const char *name;
  guint64 test[LTS_TYPE_TEST_WORDS]; /* Only backends read these. */
  GArray *slots;                     /* LtsSlotResolution, by offset. */
} LtsTypeResolution;

/* CFI's jump table has a function's own name if the function is defined with CFI. */
typedef enum {
  LTS_JUMP_TO_DEFINITION,
  LTS_JUMP_TO_DECLARATION,
  LTS_N_JUMP_KINDS,
} LtsJumpKind;

/* A call in a full-LTO module that LLVM has remarked on devirtualizing. Without thin modules it
 * gives no resolutions, and none ever for a local class. The functions are lts_merged_name_hash().
 */
typedef struct {
  guint64 caller;
  guint64 target; /* One of those in its slot. */
  guint64 line;   /* These two are zero without debug info. */
  guint64 column;
  guint64 slot_kind;   /* LtsSlotKind */
  guint64 result_kind; /* LtsResultKind */
} LtsRemarkedCall;

/* The same for a function's name before and after merging, which can add to it after a dot. */
guint64 lts_merged_name_hash(const char *name);

/* The tables are keyed by GUIDs. */
struct LtsResolutions {
  guint32 index_flags;                 /* Those of LLVM's that no module has. */
  GHashTable *types;                   /* LtsTypeResolution */
  GHashTable *jumps[LTS_N_JUMP_KINDS]; /* A function's name. */
  GHashTable *call_orders;             /* GArray: the GUIDs that a function's calls end with. */
  GArray *remarked;                    /* LtsRemarkedCall. NULL if lld made no remarks. */
  GStringChunk *names;
};

LtsResolutions *lts_resolutions_new(void);
void lts_resolutions_free(LtsResolutions *resolutions);

/* Adds what one of LLVM's index files has, or what lts_resolutions_write() gave. A file that
 * `is_whole` covers the link, and not one backend. Returns FALSE if it is damaged. */
gboolean lts_resolutions_read(LtsResolutions *resolutions, GBytes *file, gboolean is_whole);
/* Equal resolutions give equal bytes. */
GBytes *lts_resolutions_write(const LtsResolutions *resolutions);

/* These two add a record to a summary block, and its names to the file's `strings`. */
void lts_type_resolution_write(const LtsTypeResolution *type, LtsBitWriter *writer,
                               GString *strings);
/* It sorts `names`. */
void lts_jumps_write(LtsJumpKind kind, GPtrArray *names, LtsBitWriter *writer, GString *strings);

/* NULL if LLVM has not looked at that slot. `resolutions` may be NULL. */
LtsSlotResolution *lts_resolutions_find_slot(const LtsResolutions *resolutions, guint64 type,
                                             guint64 offset);
/* For a call whose arguments after `this` are those constants. */
LtsResultKind lts_slot_find_result(const LtsSlotResolution *slot, const guint64 *arguments,
                                   guint n_arguments);

/* Gives an index that nothing shares yet the resolutions in `written`, and with them the calls that
 * devirtualization adds. Returns FALSE if they are damaged. */
gboolean lts_index_devirtualize(LtsIndex *index, GBytes *written);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsResolutions, lts_resolutions_free)
