/* Recording: from a command, a build folder, an archive or a few files to the recipes of their LTO
 * links. Every call blocks, and can be made on any thread.
 *
 *   links = lts_record_command(...);          or _from(), or _files()
 *   recipe = lts_record_choose(links, ...);   or let the user choose
 *   recording = lts_recording_new(recipe);    checks it, and says what it holds
 *   lts_store_save_recipe(store, recipe);
 */
#pragma once

#include "core/capture/command/link-line.h"
#include "core/capture/record/watch.h"
#include "core/capture/snapshot/snapshot.h"

/* These three return an array of LtsRecipe, never an empty one. */
GPtrArray *lts_record_command(const LtsRecordRequest *request, LtsCache *cache,
                              GCancellable *cancellable, GError **error);
/* `path` is a Ninja build folder or an archive from lld's --reproduce. `target` is optional. */
GPtrArray *lts_record_from(const char *path, const char *target, LtsCache *cache,
                           GCancellable *cancellable, GError **error);
/* The link of a program from these objects and libraries, in the first one's folder. */
GPtrArray *lts_record_files(const char *const *paths, LtsCache *cache, GCancellable *cancellable,
                            GError **error);

/* The link that `target` names, or without one the only link. Otherwise the error lists them. */
LtsRecipe *lts_record_choose(GPtrArray *links, const char *target, GError **error);
/* What to call a link in a list; it also serves as a `target`. */
char *lts_record_dup_name(const LtsRecipe *recipe);

typedef struct {
  LtsLinkLine *line;
  LtsSnapshot *snapshot;
  char *caveat; /* If the build's linker is not our lld, what that means. */
} LtsRecording;

/* Completes the recipe, and checks that lld can resolve its link. */
LtsRecording *lts_recording_new(LtsRecipe *recipe, LtsCache *cache, GCancellable *cancellable,
                                GError **error);
/* What to tell a user whose workspace had `earlier`, if `recipe` is of another program, or NULL. */
char *lts_recording_dup_replacement(const LtsRecipe *recipe, const LtsRecipe *earlier);
void lts_recording_free(LtsRecording *recording);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsRecording, lts_recording_free)
