/* What a user can choose for the calls of one line, as rules of core/settings/call-rules.h. */
#pragma once

#include "core/analysis/code/code.h"

/* Why there is nothing to choose. */
typedef enum {
  LTS_CHOICE_OPEN,
  LTS_CHOICE_BY_VERDICT,  /* Cost did not decide it. */
  LTS_CHOICE_BEFORE_LINK, /* No decision has inlined it, so most likely the compiler did. */
  LTS_CHOICE_UNWEIGHED,   /* The inliner made no decision at this place. */
  LTS_CHOICE_NO_LINE,
  LTS_CHOICE_UNNAMED,  /* A rule cannot name it. */
  LTS_CHOICE_OWN_LIST, /* The link has a list of calls, which any rule would replace. */
} LtsChoiceBar;

typedef struct {
  char *name;       /* The callee's short one. */
  LtsLineCall call; /* Its decision is optional. */
  LtsChoiceBar bar;
  gboolean may_inline; /* Only where LLVM's checks have passed, and cost alone refused it. */
  gboolean may_keep;
  char *site;  /* NULL unless a rule can be about it. */
  char *scope; /* The CALL of such a rule. It follows the call wherever its function is inlined. */
} LtsCallChoice;

typedef struct {
  GArray
      *items; /* LtsCallChoice: in a listing, the line's call and then those that were inlined. */
  LtsListing *listing;
  LtsOutcome *outcome;
} LtsCallChoices;

/* `code` was loaded with the same query. This may compile the module. */
LtsCallChoices *lts_call_choices_find(const LtsCodeQuery *query, const LtsCode *code, guint line,
                                      GError **error);
void lts_call_choices_free(LtsCallChoices *choices);
/* The rule of the settings that decides the call, or NULL. */
const char *lts_call_choice_find_rule(const LtsCallChoice *choice, const LtsSettings *settings);

/* The rules that only `next` has, and those of `built` about calls on which `next` has none. */
GPtrArray *lts_rules_list_pending(const LtsSettings *next, const LtsSettings *built,
                                  guint *n_added);
/* Leaves the call to the inliner. */
void lts_rules_drop(LtsSettings *next, const char *call);
/* Gives the call the rule that `built` has for it, or none. */
void lts_rules_restore(LtsSettings *next, const LtsSettings *built, const char *call);

/* A call at which the symbol was inlined, best into a function that kept its code. FALSE if none.
 */
gboolean lts_code_find_copy(const LtsCodeQuery *query, LtsSymbolId *caller, LtsModuleId *module);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsCallChoices, lts_call_choices_free)
