/* A playground: a folder of sources that ltoscope itself compiles, as those of a lesson, the demo
 * and a scratch project. Its playground.ini has the flags, and it remembers an original, from which
 * the user's edits are told apart. This file keeps the folder, and compile.h builds it. */
#pragma once

#include "core/capture/command/recipe.h"
#include "core/playground/source-set.h"

#define LTS_PLAYGROUND_FILE "playground.ini"
/* Has what ltoscope notes for itself. */
#define LTS_PLAYGROUND_STATE ".playground"

typedef struct {
  char *folder;
  char *output;      /* The program's name. */
  char *fixed_flags; /* For the compiler, before the user's own. */
  char *owner;       /* Flags can load a plugin: see LtsConsent. */
  LtsSourceSet *sources;
} LtsPlayground;

/* Makes an existing folder a playground. One that it is already keeps its sources and its owner. */
gboolean lts_playground_set_up(const char *folder, const char *output, const char *fixed_flags,
                               GError **error);
/* As it is now. */
LtsPlayground *lts_playground_load(const char *folder, GError **error);
void lts_playground_free(LtsPlayground *playground);
/* LTS_ERROR_UNTRUSTED unless this user is its owner. */
gboolean lts_playground_check_consent(const LtsPlayground *playground, GError **error);
/* Makes this user its owner. */
gboolean lts_playground_trust(const char *folder, GError **error);

LtsSourceSet *lts_playground_load_original(const char *folder, GError **error);

/* Writes, and removes, what differs between `before` and `after`. All else stays as it is. */
gboolean lts_playground_change(const char *folder, const LtsSourceSet *before,
                               const LtsSourceSet *after, GError **error);

/* Writes what an editor has made of `base`, and returns the sources as they are then, with what
 * others have changed in the meantime. If both have changed one thing, theirs is set aside, and
 * `place` gets where. Edits that cannot be written go to another folder, which the error names. */
LtsSourceSet *lts_playground_save(const char *folder, const LtsSourceSet *base,
                                  const LtsSourceSet *edited, char **place, GError **error);

/* Makes `original` the original, as when a lesson goes to another step. Each file and each of the
 * two sets of flags follows it, unless the user has edited that one. */
gboolean lts_playground_move_to(const char *folder, const LtsSourceSet *original, GError **error);

/* Writes a copy of `sources` into a new subfolder of `earlier/`, before they are overwritten or
 * removed. Returns that, relative to `folder`. */
char *lts_playground_set_aside(const char *folder, const LtsSourceSet *sources, GError **error);

/* Brings the original back. Any edits are set aside first; `place` is optional, and gets where. */
gboolean lts_playground_reset(const char *folder, char **place, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsPlayground, lts_playground_free)
