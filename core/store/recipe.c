#include "core/store/recipe.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/capture/command/relocate.h"
#include "core/store/tables/shares.h"

static GBytes *pack_words(GStrv words) {
  g_autoptr(GVariant) packed =
      g_variant_ref_sink(g_variant_new_bytestring_array((const char **)words, words ? -1 : 0));
  return g_variant_get_data_as_bytes(packed);
}

static GStrv read_words(LtsRows *rows) {
  g_autoptr(GBytes) bytes = lts_rows_dup_bytes(rows);
  const GVariantType *type = G_VARIANT_TYPE_BYTESTRING_ARRAY;
  g_autoptr(GVariant) unchecked = g_variant_ref_sink(g_variant_new_from_bytes(type, bytes, FALSE));
  /* In a list that it does not trust, GLib checks all earlier words again for each word. */
  g_autoptr(GVariant) packed = g_variant_ref_sink(
      g_variant_new_from_bytes(type, bytes, g_variant_is_normal_form(unchecked)));
  return g_variant_dup_bytestring_array(packed, NULL);
}

static LtsHash hash_recipe(const LtsRecipe *recipe, GBytes *arguments, GBytes *command,
                           GBytes *driver, GBytes *written, const char *folder) {
  LtsHasher *hasher = lts_hasher_new("recipe");
  const char *texts[] = {recipe->directory,
                         recipe->linker,
                         recipe->linker_version,
                         recipe->command_directory,
                         recipe->owner,
                         recipe->compile_level,
                         folder};
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
    lts_hasher_add_text(hasher, texts[i]);
  lts_hasher_add_hash(hasher, lts_hash_bytes(arguments));
  lts_hasher_add_hash(hasher, lts_hash_bytes(command));
  lts_hasher_add_hash(hasher, lts_hash_bytes(driver));
  lts_hasher_add_hash(hasher, lts_hash_bytes(written));
  for (guint i = 0; i < recipe->kept->len; i++) {
    const LtsKeptFile *file = recipe->kept->pdata[i];
    lts_hasher_add_text(hasher, file->path);
    lts_hasher_add_hash(hasher, lts_hash_bytes(file->content));
  }
  return lts_hasher_finish(hasher);
}

gint64 lts_share_add_recipe(LtsStore *store, const LtsRecipe *recipe) {
  g_autoptr(GBytes) arguments = pack_words(recipe->arguments);
  g_autoptr(GBytes) command = pack_words(recipe->command);
  g_autoptr(GBytes) driver = pack_words(recipe->driver);
  g_autoptr(GBytes) written = pack_words(recipe->written);
  g_autofree char *workspace = lts_path_dup_physical(store->path);
  g_autofree char *folder = g_path_get_dirname(workspace);
  gint64 share;
  if (!lts_share_claim(store, LTS_SHARE_RECIPE,
                       hash_recipe(recipe, arguments, command, driver, written, folder), &share))
    return share;
  lts_sql_run(store, "INSERT INTO recipes VALUES (?, 0, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
              lts_sql_int(share), lts_sql_text(recipe->directory), lts_sql_bytes(arguments),
              lts_sql_text(recipe->linker), lts_sql_text(recipe->linker_version),
              lts_sql_text(recipe->command_directory), lts_sql_bytes(command),
              lts_sql_text(recipe->owner), lts_sql_bytes(driver),
              lts_sql_text(recipe->compile_level), lts_sql_bytes(written), lts_sql_text(folder));
  for (guint i = 0; i < recipe->kept->len; i++) {
    const LtsKeptFile *file = recipe->kept->pdata[i];
    gint64 content = lts_share_add_blob(store, LTS_SHARE_KEPT_FILE, file->content);
    lts_sql_run(store, "INSERT INTO kept_files VALUES (?, ?, ?, ?)", lts_sql_int(share),
                lts_sql_int(i), lts_sql_text(file->path), lts_sql_int(content));
  }
  return share;
}

/* Forgets the recipes that neither builds nor runs use, and the files that only they kept. */
static void drop_unused_recipes(LtsStore *store) {
  lts_sql_run_script(
      store, "DELETE FROM recipes WHERE NOT current AND share NOT IN (SELECT recipe FROM run_rows);"
             "DELETE FROM kept_files WHERE share NOT IN (SELECT share FROM recipes);");
  lts_sql_run(store,
              "DELETE FROM shares WHERE kind = ? AND id NOT IN (SELECT share FROM recipes)"
              " OR kind = ? AND id NOT IN (SELECT content FROM kept_files)",
              lts_sql_int(LTS_SHARE_RECIPE), lts_sql_int(LTS_SHARE_KEPT_FILE));
  lts_sql_run(store, "DELETE FROM blobs WHERE share NOT IN (SELECT id FROM shares)");
}

gboolean lts_store_save_recipe(LtsStore *store, const LtsRecipe *recipe, GError **error) {
  lts_sql_begin(store, LTS_SQL_WRITE);
  gint64 share = lts_share_add_recipe(store, recipe);
  lts_sql_run(store, "UPDATE recipes SET current = NOT current WHERE current != (share = ?)",
              lts_sql_int(share));
  if (sqlite3_changes(store->database) > 0)
    drop_unused_recipes(store);
  return lts_sql_end(store, error);
}

static void load_kept_files(LtsStore *store, gint64 share, LtsRecipe *recipe) {
  g_auto(LtsRows) rows = lts_sql_query(store,
                                       "SELECT path, data FROM kept_files k"
                                       " JOIN blobs b ON b.share = k.content"
                                       " WHERE k.share = ? ORDER BY position",
                                       lts_sql_int(share));
  while (lts_rows_next(&rows)) {
    const char *path = lts_rows_text(&rows);
    g_autoptr(GBytes) content = lts_rows_dup_bytes(&rows);
    lts_recipe_keep(recipe, path, content);
  }
}

LtsRecipe *lts_share_load_recipe(LtsStore *store, gint64 share) {
  g_auto(LtsRows) rows = lts_sql_query(store,
                                       "SELECT directory, arguments, linker, linker_version,"
                                       " command_directory, command, owner, driver, compile_level,"
                                       " written"
                                       " FROM recipes WHERE share = ?",
                                       lts_sql_int(share));
  if (!lts_rows_next(&rows)) {
    lts_sql_abort_damaged(store);
    return NULL;
  }
  LtsRecipe *recipe = lts_recipe_new();
  recipe->directory = g_strdup(lts_rows_text(&rows));
  recipe->arguments = read_words(&rows);
  recipe->linker = lts_rows_dup_text(&rows);
  recipe->linker_version = lts_rows_dup_text(&rows);
  recipe->command_directory = lts_rows_dup_text(&rows);
  recipe->command = read_words(&rows);
  recipe->owner = g_strdup(lts_rows_text(&rows));
  recipe->driver = read_words(&rows);
  recipe->compile_level = lts_rows_dup_text(&rows);
  recipe->written = read_words(&rows);
  load_kept_files(store, share, recipe);
  return recipe;
}

static char *dup_recorded_folder(LtsStore *store) {
  g_auto(LtsRows) rows = lts_sql_query(store, "SELECT workspace_folder FROM recipes WHERE current");
  return lts_rows_next(&rows) ? lts_rows_dup_text(&rows) : NULL;
}

LtsRecipe *lts_store_load_recipe(LtsStore *store, GError **error) {
  lts_sql_begin(store, LTS_SQL_READ);
  gint64 share = lts_sql_run(store, "SELECT share FROM recipes WHERE current");
  if (!share)
    lts_sql_fail(store, LTS_ERROR_NOT_FOUND,
                 _("%s: no link is recorded yet; record one with “ltoscope "
                   "record -- COMMAND”"),
                 store->path);
  g_autoptr(LtsRecipe) recipe = lts_share_load_recipe(store, share);
  g_autofree char *folder = dup_recorded_folder(store);
  return lts_sql_end(store, error) && lts_recipe_relocate(recipe, folder, store->path, error)
             ? g_steal_pointer(&recipe)
             : NULL;
}

const LtsConsent *lts_store_check_trust(LtsStore *store, gboolean grant, GError **error) {
  g_autofree char *owner = lts_consent_dup_own_name();
  lts_sql_begin(store, grant ? LTS_SQL_WRITE : LTS_SQL_READ);
  if (grant)
    lts_sql_run(store, "UPDATE recipes SET owner = ?1 WHERE owner IS NOT ?1", lts_sql_text(owner));
  else if (lts_sql_run(store, "SELECT count(*) FROM recipes WHERE owner IS NOT ?",
                       lts_sql_text(owner)))
    lts_sql_fail(store, LTS_ERROR_UNTRUSTED,
                 _("%s was recorded by another user or on another machine, and "
                   "its link can run any code; pass --trust if you trust it"),
                 store->path);
  return lts_sql_end(store, error) ? lts_consent_get(owner) : NULL;
}
