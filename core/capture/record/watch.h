/* Runs a user's build: to collect the links that it makes, or to stand in for one of its linkers.
 */
#pragma once

#include "core/base/process.h"
#include "core/capture/command/recipe.h"
#include "core/capture/record/intercept.h"

typedef struct {
  LtsUserCommand command;
  const char *target; /* An output's path or file name, or the build system's name. Optional. */
  gboolean skip_link; /* Spare the linker of a lone link command, or of `target`. */
  /* Optional. If a command fails in its LTO link, that link is found all the same, and this gets
   * the failure. */
  GError **link_failure;
  gboolean wants_all; /* Also the links that the build finds up to date. */
} LtsRecordRequest;

/* A command of a build: a Make, Ninja or Cargo that was seen to start, or a step that one lists. */
typedef struct {
  LtsTool tool;
  GStrv words; /* A step's are without their quotes, but not expanded. */
  char *directory;
  GStrv environment;
  char *text; /* A step as it is written. */
} LtsBuildCall;

/* An empty array that frees its LtsBuildCall elements. */
GPtrArray *lts_build_call_array_new(void);
void lts_build_call_array_add(GPtrArray *calls, const LtsToolCall *call);

/* The search for a build's links, which can take several commands. */
typedef struct {
  const LtsRecordRequest *request; /* The user's. */
  LtsCache *cache;
  GCancellable *cancellable;
  GPtrArray *links;       /* LtsRecipe: those with LTO. */
  GHashTable *outputs;    /* Their paths. */
  GPtrArray *build_calls; /* LtsBuildCall */
  GError *why_not;        /* The first reason why a link is not among them. */
  guint n_seen;           /* Links, however often each. */
} LtsLinkSearch;

LtsLinkSearch lts_link_search_start(const LtsRecordRequest *request, LtsCache *cache,
                                    GCancellable *cancellable);
void lts_link_search_clear(LtsLinkSearch *search);

/* Runs other `words` where and as `build` runs, unwatched, for what they print. */
gboolean lts_link_search_ask(const LtsLinkSearch *search, const LtsUserCommand *build, GStrv words,
                             LtsProcessResult *result, GError **error);

/* The same, but watched, for the links that they make. */
gboolean lts_link_search_rebuild(LtsLinkSearch *search, const LtsUserCommand *build, GStrv words,
                                 GError **error);

/* `request` is the user's own, or one that shows some of the same links. */
gboolean lts_watch_command(LtsLinkSearch *search, const LtsRecordRequest *request, GError **error);

/* Has to write the link's output and side outputs. `recipe` is the recorded link at
 * `position` as it is now. What lld
 * writes to its standard output goes into `printed`. */
typedef gboolean (*LtsStandInFunc)(guint position, const LtsRecipe *recipe, GString *printed,
                                   gpointer data, GError **error);

typedef struct {
  GPtrArray *recorded; /* LtsRecipe */
  LtsUserCommand command;
  LtsStandInFunc link;
  gpointer data;
} LtsStandIn;

/* The caller takes the place of the recorded outputs' linkers. `linked` has room for each, and gets
 * the recipe of the link that the caller made, with the inputs that the build deleted afterwards,
 * even if the build went on to fail. All stay NULL, without an error, if the build links nothing
 * and the outputs are there. */
gboolean lts_stand_in_run(const LtsStandIn *stand_in, LtsCache *cache, LtsRecipe **linked,
                          GCancellable *cancellable, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsLinkSearch, lts_link_search_clear)
