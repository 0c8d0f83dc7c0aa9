/* The key of a step: all that LLVM's function passes, or its code generator, can read.
 *
 * The body is written down by the very code that puts a result back, so no part of it is left out:
 * what that code cannot write makes the function uncacheable. So does an attribute, a kind of
 * metadata or an intrinsic that known.c does not list. The other parts are what a function pass may
 * ask of its module, which excludes the bodies of other functions.
 */
#pragma once

#include "app/worker/llvm/step.h"
#include "core/base/hash.h"

typedef enum {
  LTS_KEY_PASSES,       /* Which pipeline, under the link's settings but for the inliner's knobs. */
  LTS_KEY_MODULE,       /* Its target, flags and errno, and the library functions that it hides. */
  LTS_KEY_BODY,         /* These three are the LtsLlvmPiece of step.h. */
  LTS_KEY_ORDERS,       /* */
  LTS_KEY_ASSUMPTIONS,  /* */
  LTS_KEY_NAMES,        /* Of the globals that it names, itself included. */
  LTS_KEY_DECLARATIONS, /* Their linkage, attributes, alignment and so on. */
  LTS_KEY_INITIALIZERS, /* Of the constants among them, and so the globals that those name. */
  LTS_KEY_USES,         /* Whether other functions use them too. */
  LTS_KEY_ANALYSES,     /* GlobalsAA's answers; and which are cached, as some are used only then. */
  LTS_N_KEY_PARTS,
} LtsKeyPart;

/* The names by which LTOSCOPE_KEY_WITHOUT leaves a part out, for the tests of each. */
extern const char *const lts_key_part_names[LTS_N_KEY_PARTS];

typedef struct LtsKeyMaker LtsKeyMaker;

/* Merged modules go through other pipelines than thin ones. `without` is LTS_N_KEY_PARTS for whole
 * keys. */
LtsKeyMaker *lts_key_maker_new(LtsHash settings, gboolean is_merged, LtsKeyPart without);

typedef struct {
  LtsHash whole;
  LtsHash body;         /* Of its text and orders, which a step that changes nothing gives again. */
  LtsHash declarations; /* Likewise. */
  gsize n_globals;
} LtsKey;

/* FALSE if the function is uncacheable. */
gboolean lts_key_make(LtsKeyMaker *maker, LtsLlvmStep *step, LtsKey *key);

/* After the step has run: whether the globals that it names are as they were. */
gboolean lts_key_holds_still(LtsKeyMaker *maker, LtsLlvmStep *step, const LtsKey *key);
