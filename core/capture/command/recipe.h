/* A recipe: all that is needed to run a recorded link again. */
#pragma once

#include "core/base/error.h"
#include "core/base/hash.h"

/* An input that the user's build deletes after linking. */
typedef struct {
  char *path; /* As the link names it. */
  GBytes *content;
} LtsKeptFile;

typedef struct {
  char *directory; /* Where the linker ran. */
  GStrv arguments; /* Without the linker's name; response files are expanded. */
  GStrv written;   /* The same before that, if the files outlast the build. Else NULL or empty. */
  char *linker;    /* The linker that the build asked for. ltoscope always uses its own lld. */
  char *linker_version; /* What that linker says of itself. */
  char *command_directory;
  GStrv command;       /* What was recorded: `make`, or the link command. */
  char *owner;         /* The user and machine that recorded it; see LtsConsent. */
  GStrv driver;        /* The command of the clang that ran the linker. Can be NULL or empty. */
  char *compile_level; /* The highest -O among the build's LTO compiles, such as "3", or NULL. */
  GPtrArray *kept;     /* LtsKeptFile */
} LtsRecipe;

/* With nothing set, and nothing kept. */
LtsRecipe *lts_recipe_new(void);
void lts_recipe_keep(LtsRecipe *recipe, const char *path, GBytes *content);
/* A copy whose link has `options`, which are optional, after its own arguments. */
LtsRecipe *lts_recipe_extend(const LtsRecipe *recipe, GStrv options);
void lts_recipe_free(LtsRecipe *recipe);
/* An empty array that frees its LtsRecipe elements. */
GPtrArray *lts_recipe_array_new(void);

/* The absolute path of what the link writes. */
char *lts_recipe_dup_output(const LtsRecipe *recipe);

/* Adds what makes the link this link: its directory and its arguments. */
void lts_recipe_hash_link(const LtsRecipe *recipe, LtsHasher *hasher);

/* Brings a stored recipe up to date: its paths lead into the project that is around the workspace
 * now, and its response files are read again. `recorded_in` is the folder that the workspace was in
 * when the recipe was stored, or NULL if that is not known. */
gboolean lts_recipe_relocate(LtsRecipe *recipe, const char *recorded_in, const char *workspace,
                             GError **error);

/* Consent to run a recorded link. Its options can load a plugin, so a link from elsewhere is a
 * program from elsewhere. Whatever gives a link's options to lld or to a backend takes an
 * LtsConsent, and there is none but for a link that is this user's own. */
typedef struct LtsConsent LtsConsent;

/* Names this user on this machine. A recipe gets it as its `owner` when it is recorded here, or
 * when the user says that its workspace is to be trusted. */
char *lts_consent_dup_own_name(void);

/* NULL unless `owner` is that name. The result lasts, and is not freed. */
const LtsConsent *lts_consent_get(const char *owner);

/* For a function that is about to run a tool: LTS_ERROR_UNTRUSTED if `consent` is NULL. */
gboolean lts_consent_require(const LtsConsent *consent, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsRecipe, lts_recipe_free)
