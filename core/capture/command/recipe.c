#include "core/capture/command/recipe.h"

#include "core/base/i18n.h"
#include "core/capture/command/arguments.h"
#include <unistd.h>

static void free_kept_file(gpointer data) {
  LtsKeptFile *file = data;
  g_free(file->path);
  g_bytes_unref(file->content);
  g_free(file);
}

LtsRecipe *lts_recipe_new(void) {
  LtsRecipe *recipe = g_new0(LtsRecipe, 1);
  recipe->kept = g_ptr_array_new_with_free_func(free_kept_file);
  return recipe;
}

void lts_recipe_keep(LtsRecipe *recipe, const char *path, GBytes *content) {
  LtsKeptFile *file = g_new(LtsKeptFile, 1);
  *file = (LtsKeptFile){.path = g_strdup(path), .content = g_bytes_ref(content)};
  g_ptr_array_add(recipe->kept, file);
}

void lts_recipe_free(LtsRecipe *recipe) {
  g_free(recipe->directory);
  g_strfreev(recipe->arguments);
  g_strfreev(recipe->written);
  g_free(recipe->linker);
  g_free(recipe->linker_version);
  g_free(recipe->command_directory);
  g_strfreev(recipe->command);
  g_free(recipe->owner);
  g_strfreev(recipe->driver);
  g_free(recipe->compile_level);
  g_ptr_array_unref(recipe->kept);
  g_free(recipe);
}

GPtrArray *lts_recipe_array_new(void) {
  return g_ptr_array_new_with_free_func((GDestroyNotify)lts_recipe_free);
}

char *lts_recipe_dup_output(const LtsRecipe *recipe) {
  g_autoptr(GArray) arguments = lts_arguments_split((const char *const *)recipe->arguments, NULL);
  return g_canonicalize_filename(arguments ? lts_arguments_get_output(arguments) : "",
                                 recipe->directory);
}

void lts_recipe_hash_link(const LtsRecipe *recipe, LtsHasher *hasher) {
  lts_hasher_add_text(hasher, recipe->directory);
  for (GStrv word = recipe->arguments; *word; word++)
    lts_hasher_add_text(hasher, *word);
  lts_hasher_add_text(hasher, NULL);
}

struct LtsConsent {
  char unused;
};

/* The machine's identifier is confidential, so only a digest goes into a workspace. It is also
 * what keeps a stranger from writing a workspace that passes for one's own. */
char *lts_consent_dup_own_name(void) {
  g_autofree char *machine = NULL;
  g_file_get_contents("/etc/machine-id", &machine, NULL, NULL);
  g_autofree char *identity = g_strdup_printf("ltoscope %u %s", getuid(), machine ? machine : "");
  g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
  return g_strdup_printf("%s@%s (%.16s)", g_get_user_name(), g_get_host_name(), digest);
}

const LtsConsent *lts_consent_get(const char *owner) {
  static const LtsConsent consent;
  g_autofree char *own = lts_consent_dup_own_name();
  return g_strcmp0(owner, own) == 0 ? &consent : NULL;
}

gboolean lts_consent_require(const LtsConsent *consent, GError **error) {
  return consent || lts_fail(error, LTS_ERROR_UNTRUSTED,
                             _("this link was recorded by another user or on another machine, and "
                               "can run any code; pass --trust if you trust it"));
}
