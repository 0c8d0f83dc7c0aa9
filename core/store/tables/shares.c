#include "core/store/tables/shares.h"

#include "core/base/paths.h"
#include "core/summary/summary.h"

static int get_version(LtsShareKind kind) {
  return kind == LTS_SHARE_SUMMARY ? LTS_SUMMARY_REVISION : 0;
}

gint64 lts_share_find(LtsStore *store, LtsShareKind kind, LtsHash hash) {
  return lts_sql_run(store, "SELECT id FROM shares WHERE hash = ? AND kind = ? AND version = ?",
                     &hash, kind, get_version(kind));
}

gboolean lts_share_claim(LtsStore *store, LtsShareKind kind, LtsHash hash, GBytes *blob,
                         gint64 *id) {
  *id = lts_share_find(store, kind, hash);
  if (*id)
    return FALSE;
  *id = lts_sql_run(store, "INSERT INTO shares VALUES (NULL, ?, ?, ?) RETURNING id", &hash, kind,
                    get_version(kind));
  if (blob)
    lts_sql_run(store, "INSERT INTO blobs VALUES (?, ?)", *id, blob);
  return *id != 0;
}

gint64 lts_share_add_blob(LtsStore *store, LtsShareKind kind, GBytes *bytes) {
  gint64 share;
  lts_share_claim(store, kind, lts_hash_bytes(bytes), bytes, &share);
  return share;
}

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
      store, "INSERT INTO recipes VALUES (last_insert_rowid(), 0, ?,?,?,?,?,?,?,?,?,?,?, NULL)",
      columns);
  for (guint i = 0; i < recipe->kept->len; i++) {
    const LtsKeptFile *file = recipe->kept->pdata[i];
    gint64 content = lts_share_add_blob(store, LTS_SHARE_KEPT_FILE, file->content);
    lts_sql_run(store, "INSERT INTO kept_files VALUES (?, ?, ?, ?)", share, i, file->path, content);
  }
  return share;
}

static void load_kept_files(LtsStore *store, gint64 share, LtsRecipe *recipe) {
  static const char select[] =
      "SELECT path, data FROM kept_files k JOIN blobs b ON b.share = k.content"
      " WHERE k.share = ? ORDER BY position";
  LtsRows rows = lts_sql_query(store, select, share);
  const char *path;
  for (GBytes *content; lts_rows_next(&rows, &path, &content); g_bytes_unref(content))
    lts_recipe_keep(recipe, path, content);
}

LtsRecipe *lts_share_load_recipe(LtsStore *store, gint64 share) {
  g_autoptr(LtsRecipe) recipe = lts_recipe_new();
  GBytes *arguments, *command, *driver, *written;
  static const char select[] =
      "SELECT ifnull(directory, ''), arguments, linker, linker_version, command_directory, command,"
      " ifnull(owner, ''), driver, compile_level, written FROM recipes WHERE share = ?";
  LtsRows rows = lts_sql_query(store, select, share);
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
