/* A first look at a link's inputs: whether there is bitcode among them, and what is in the way,
 * in plainer words than lld has for it. */
#pragma once

#include "core/capture/command/input.h"
#include "core/capture/command/recipe.h"

typedef struct {
  gboolean has_bitcode;
  char *fat_object;    /* The first of each, by name. */
  char *gcc_object;    /* One with no code but GCC's own IR. */
  char *merged_object; /* A fat object with several bitcode files end to end. */
  char *newest_object; /* The bitcode from the newest LLVM, */
  guint newest_llvm;   /* and that LLVM's major version. */
  GError *trouble;     /* About the first file that no link can use. */
} LtsSurvey;

/* `bytes` is an object or an archive; anything else is passed over. */
void lts_survey_add(LtsSurvey *survey, const char *name, GBytes *bytes);
/* The same for a file on disk, with the members of a thin archive. */
void lts_survey_add_file(LtsSurvey *survey, const char *directory, const char *path);
/* A survey of the copies in the cache. */
LtsSurvey lts_survey_inputs(GPtrArray *inputs, LtsCache *cache);
void lts_survey_clear(LtsSurvey *survey);

/* For a link that failed: FALSE, with the cause, if the survey shows it. */
gboolean lts_survey_check(const LtsSurvey *survey, const LtsRecipe *recipe, GError **error);
/* For a link without bitcode: says why, and what to change in the user's kind of build. */
gboolean lts_survey_fail_no_bitcode(const LtsSurvey *survey, const LtsRecipe *recipe,
                                    GError **error);
/* lld says what is wrong, tersely. If `*error` has its messages, this adds cause and remedy. */
void lts_survey_explain_failure(const LtsRecipe *recipe, GPtrArray *inputs, LtsCache *cache,
                                GError **error);
/* Whether lld has stopped at a duplicate symbol, which it does before it resolves any. */
gboolean lts_survey_is_duplicate(const GError *failure);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsSurvey, lts_survey_clear)
