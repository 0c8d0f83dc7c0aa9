/* A recipe: all that is needed to run a recorded link again. */
#pragma once

#include "core/base/error.h"

/* An input that the user's build deletes after linking. */
typedef struct {
  char *path; /* As the link names it. */
  GBytes *content;
} LtsKeptFile;

typedef struct {
  char *directory;      /* Where the linker ran. */
  GStrv arguments;      /* Without the linker's name; response files are expanded. */
  char *linker;         /* The linker that the build asked for. ltoscope always uses its own lld. */
  char *linker_version; /* What that linker says of itself. */
  char *command_directory;
  GStrv command;   /* What was recorded: `make`, or the link command. */
  char *owner;     /* The user and machine that recorded it. */
  GPtrArray *kept; /* LtsKeptFile */
} LtsRecipe;

void lts_recipe_free(LtsRecipe *recipe);

/* Names this user on this machine, to compare with a recipe's `owner`. */
char *lts_recipe_dup_current_owner(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsRecipe, lts_recipe_free)
