/* A recipe: all that is needed to run a recorded link again. */
#pragma once

#include "core/base/hash.h"
#include "core/capture/command/consent.h"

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
  char *owner;         /* The user and machine that recorded it; see consent.h. */
  GStrv driver;        /* The command of the clang that ran the linker. Can be NULL or empty. */
  char *compile_level; /* The highest -O among the build's LTO compiles, such as "3", or NULL. */
  GPtrArray *kept;     /* LtsKeptFile */
} LtsRecipe;

/* With nothing set, and nothing kept. */
LtsRecipe *lts_recipe_new(void);
void lts_recipe_keep(LtsRecipe *recipe, const char *path, GBytes *content);
void lts_recipe_free(LtsRecipe *recipe);
/* An empty array that frees its LtsRecipe elements. */
GPtrArray *lts_recipe_array_new(void);

/* The absolute path of what the link writes. */
char *lts_recipe_dup_output(const LtsRecipe *recipe);

/* Adds what makes the link this link: its directory and its arguments. */
void lts_recipe_hash_link(const LtsRecipe *recipe, LtsHasher *hasher);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsRecipe, lts_recipe_free)
