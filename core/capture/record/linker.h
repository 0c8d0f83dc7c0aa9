/* The linker that a build asked for, against the lld that ltoscope links with. */
#pragma once

#include "core/capture/snapshot/survey.h"

typedef enum {
  LTS_LINKER_OURS,
  LTS_LINKER_OTHER_LLD,
  LTS_LINKER_GOLD,    /* With LLVM's plugin. mold takes the same options. */
  LTS_LINKER_GNU,     /* With LLVM's plugin. It has no icf. */
  LTS_LINKER_UNKNOWN, /* It cannot be relied on to link bitcode. */
} LtsLinkerKind;

LtsLinkerKind lts_linker_get_kind(const LtsRecipe *recipe);

/* Whether it is lld under a name by which it has to be told which linker to be. */
gboolean lts_linker_is_generic(const char *linker);

/* The first line of what a linker says of itself; empty if it says nothing. */
char *lts_linker_dup_version(const char *linker);

/* Asks the recipe's linker for its version, unless the recipe has it or `earlier`, which is
 * optional, has the same linker. For GNU ld, it also adds the library folders that this linker
 * searches by itself and lld does not. */
void lts_linker_identify(LtsRecipe *recipe, const LtsRecipe *earlier);

/* A pass plugin without a slash is found on the loader's search path, which is the build's own.
 * This puts the file that `environment` leads to in its place, so that a snapshot holds it. */
void lts_linker_locate_plugins(GStrv words, const char *directory, GStrv environment);

/* What it means for the results that the build's linker is not our lld; NULL if it is. */
char *lts_linker_dup_caveat(const LtsRecipe *recipe);

/* For a link that failed: FALSE, with the cause, if its linker cannot read the surveyed bitcode. */
gboolean lts_linker_check_bitcode(const LtsRecipe *recipe, const LtsSurvey *survey, GError **error);
