#include "core/store/recipe.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/capture/command/recipe.h"
#include "core/store/tables/shares.h"

static GBytes *pack_words(GStrv words) {
  g_autoptr(GVariant) packed =
      g_variant_ref_sink(g_variant_new_bytestring_array((const char **)words, words ? -1 : 0));
  return g_variant_get_data_as_bytes(packed);
}

/* Takes `bytes`. */
static GStrv unpack_words(GBytes *bytes) {
  const GVariantType *type = G_VARIANT_TYPE_BYTESTRING_ARRAY;
  g_autoptr(GVariant) unchecked = g_variant_ref_sink(g_variant_new_from_bytes(type, bytes, FALSE));
  /* In a list that it does not trust, GLib checks all earlier words again for each word. */
  g_autoptr(GVariant) packed = g_variant_ref_sink(
      g_variant_new_from_bytes(type, bytes, g_variant_is_normal_form(unchecked)));
  g_bytes_unref(bytes);
  return g_variant_dup_bytestring_array(packed, NULL);
}

static LtsHash hash_recipe(const LtsRecipe *recipe, const LtsSqlValue *columns) {
  LtsHasher *hasher = lts_hasher_new("recipe");
  for (; columns->type; columns++)
    lts_hasher_add_hash(hasher,
                        columns->data ? lts_hash_data(columns->data, columns->size) : (LtsHash){0});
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
  const LtsSqlValue *columns =
      LTS_SQL_VALUES(recipe->directory, arguments, recipe->linker, recipe->linker_version,
                     recipe->command_directory, command, recipe->owner, driver,
                     recipe->compile_level, written, folder);
  gint64 share;
  if (!lts_share_claim(store, LTS_SHARE_RECIPE, hash_recipe(recipe, columns), NULL, &share))
    return share;
  /* The row inserted last is the share's. */
  lts_sql_run_values(
      store, "INSERT INTO recipes VALUES (last_insert_rowid(), 0, ?,?,?,?,?,?,?,?,?,?,?)", columns);
  for (guint i = 0; i < recipe->kept->len; i++) {
    const LtsKeptFile *file = recipe->kept->pdata[i];
    gint64 content = lts_share_add_blob(store, LTS_SHARE_KEPT_FILE, file->content);
    lts_sql_run(store, "INSERT INTO kept_files VALUES (?, ?, ?, ?)", share, i, file->path, content);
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
              LTS_SHARE_RECIPE, LTS_SHARE_KEPT_FILE);
  lts_sql_run(store, "DELETE FROM blobs WHERE share NOT IN (SELECT id FROM shares)");
}

gboolean lts_store_save_recipe(LtsStore *store, const LtsRecipe *recipe, GError **error) {
  lts_sql_begin(store, LTS_SQL_WRITE);
  gint64 share = lts_share_add_recipe(store, recipe);
  lts_sql_run(store, "UPDATE recipes SET current = NOT current WHERE current != (share = ?)",
              share);
  if (sqlite3_changes(store->database) > 0)
    drop_unused_recipes(store);
  return lts_sql_end(store, error);
}

static void load_kept_files(LtsStore *store, gint64 share, LtsRecipe *recipe) {
  LtsRows rows =
      lts_sql_query(store,
                    "SELECT path, data FROM kept_files k JOIN blobs b ON b.share = k.content"
                    " WHERE k.share = ? ORDER BY position",
                    share);
  const char *path;
  for (GBytes *content; lts_rows_next(&rows, &path, &content); g_bytes_unref(content))
    lts_recipe_keep(recipe, path, content);
}

LtsRecipe *lts_share_load_recipe(LtsStore *store, gint64 share) {
  g_autoptr(LtsRecipe) recipe = lts_recipe_new();
  GBytes *arguments, *command, *driver, *written;
  LtsRows rows = lts_sql_query(
      store,
      "SELECT ifnull(directory, ''), arguments, linker, linker_version, command_directory, command,"
      " ifnull(owner, ''), driver, compile_level, written FROM recipes WHERE share = ?",
      share);
  if (!lts_rows_next(&rows, &recipe->directory, &arguments, &recipe->linker,
                     &recipe->linker_version, &recipe->command_directory, &command, &recipe->owner,
                     &driver, &recipe->compile_level, &written)) {
    lts_sql_expect(store, FALSE);
    return NULL;
  }
  recipe->arguments = unpack_words(arguments);
  recipe->command = unpack_words(command);
  recipe->driver = unpack_words(driver);
  recipe->written = unpack_words(written);
  load_kept_files(store, share, recipe);
  return g_steal_pointer(&recipe);
}

LtsRecipe *lts_store_load_recipe(LtsStore *store, GError **error) {
  lts_sql_begin(store, LTS_SQL_READ);
  LtsRows rows = lts_sql_query(store, "SELECT share, workspace_folder FROM recipes WHERE current");
  gint64 share = 0;
  g_autofree char *folder = NULL;
  if (!lts_rows_next(&rows, &share, &folder))
    lts_sql_fail(store, LTS_ERROR_NOT_FOUND,
                 _("%s: no link is recorded yet; record one with “ltoscope record -- COMMAND”"),
                 store->path);
  g_autoptr(LtsRecipe) recipe = lts_share_load_recipe(store, share);
  return lts_sql_end(store, error) && lts_recipe_relocate(recipe, folder, store->path, error)
             ? g_steal_pointer(&recipe)
             : NULL;
}

const LtsConsent *lts_store_check_trust(LtsStore *store, gboolean grant, GError **error) {
  g_autofree char *owner = lts_consent_dup_own_name();
  lts_sql_begin(store, grant ? LTS_SQL_WRITE : LTS_SQL_READ);
  if (grant)
    lts_sql_run(store, "UPDATE recipes SET owner = ?1 WHERE owner IS NOT ?1", owner);
  else if (lts_sql_run(store, "SELECT count(*) FROM recipes WHERE owner IS NOT ?", owner))
    lts_sql_fail(store, LTS_ERROR_UNTRUSTED,
                 _("%s was recorded by another user or on another machine, and "
                   "its link can run any code; pass --trust if you trust it"),
                 store->path);
  return lts_sql_end(store, error) ? lts_consent_get(owner) : NULL;
}
