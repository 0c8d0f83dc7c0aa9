/* The workspace: one SQLite file with the recipe and every run.
 *
 * An LtsStore is one connection, for one thread at a time. Any number can be open on a file, in
 * any number of processes. This folder reads and writes runs; `tables/` is private to it, and has
 * the SQL, the formats and the way that rows are shared.
 */
#pragma once

#include "core/capture/command/recipe.h"

#define LTS_USUAL_WORKSPACE "project.ltoscope"

typedef struct LtsStore LtsStore;

typedef enum {
  LTS_STORE_EXISTING,
  LTS_STORE_CREATE,
} LtsStoreAccess;

LtsStore *lts_store_open(const char *path, LtsStoreAccess access, GError **error);
void lts_store_close(LtsStore *store);
const char *lts_store_get_path(const LtsStore *store);

/* A table from each mangled name to its readable form. Both live in `text`. */
GHashTable *lts_store_load_demangled(LtsStore *store, GStringChunk *text, GError **error);

/* Makes `recipe` the one that builds use. Earlier runs keep theirs. */
gboolean lts_store_save_recipe(LtsStore *store, const LtsRecipe *recipe, GError **error);
/* For a whole project it is that of the first link, with only the knobs that all links share. */
LtsRecipe *lts_store_load_recipe(LtsStore *store, GError **error);

/* LTS_ERROR_UNTRUSTED if any run's recipe is from another user or machine. `grant` makes them all
 * this user's instead. */
const LtsConsent *lts_store_check_trust(LtsStore *store, gboolean grant, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsStore, lts_store_close)
