#include "core/playground/playground.h"

#include "core/base/i18n.h"
#include "core/base/output.h"

#include <errno.h>
#include <glib/gstdio.h>

#define GROUP "Playground"
#define ORIGINAL LTS_PLAYGROUND_STATE "/original"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MAX_FILE_BYTES (1 << 20)

/* Empty if the file is missing. */
static GKeyFile *load_keys(const char *folder, GError **error) {
  g_autofree char *path = g_build_filename(folder, LTS_PLAYGROUND_FILE, NULL);
  g_autoptr(GKeyFile) keys = g_key_file_new();
  g_autoptr(GError) mistake = NULL;
  g_autofree char *text = NULL;
  GStatBuf status;
  if (g_stat(path, &status) != 0)
    return g_steal_pointer(&keys);
  if (status.st_size > MAX_FILE_BYTES || !S_ISREG(status.st_mode))
    lts_fail(&mistake, LTS_ERROR_INPUT, _("it is not a file of at most 1 MiB"));
  else if (g_file_get_contents(path, &text, NULL, &mistake) &&
           g_key_file_load_from_data(
               keys, text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0),
               (gsize)-1, G_KEY_FILE_KEEP_COMMENTS, &mistake))
    return g_steal_pointer(&keys);
  lts_fail(error, LTS_ERROR_INPUT, "%s: %s", path, mistake->message);
  return NULL;
}

static char *dup_value(GKeyFile *keys, const char *key) {
  char *value = g_key_file_get_value(keys, GROUP, key, NULL);
  return value ? g_strstrip(value) : g_strdup("");
}

/* `pairs` are keys and their values. A value of NULL leaves its key as it is. */
static gboolean save_keys(const char *folder, const char *const *pairs, GError **error) {
  g_autoptr(GKeyFile) keys = load_keys(folder, error);
  if (!keys)
    return FALSE;
  for (; *pairs; pairs += 2) {
    g_autofree char *line = g_strdup(pairs[1]);
    if (line)
      g_key_file_set_value(keys, GROUP, pairs[0], g_strdelimit(line, "\r\n", ' '));
  }
  gsize size;
  char *text = g_key_file_to_data(keys, &size, NULL);
  g_autoptr(GBytes) content = g_bytes_new_take(text, size);
  g_autofree char *path = g_build_filename(folder, LTS_PLAYGROUND_FILE, NULL);
  return lts_output_save(path, content, 0666, NULL, error);
}

static gboolean make_folder(const char *path, GError **error) {
  return g_mkdir_with_parents(path, 0777) == 0 || lts_fail_errno(error, path);
}

gboolean lts_playground_set_up(const char *folder, const char *output, const char *fixed_flags,
                               GError **error) {
  g_autofree char *path = g_build_filename(folder, LTS_PLAYGROUND_FILE, NULL);
  gboolean is_new = !g_file_test(path, G_FILE_TEST_EXISTS);
  g_autofree char *owner = is_new ? lts_consent_dup_own_name() : NULL;
  const char *none = is_new ? "" : NULL;
  return save_keys(folder,
                   (const char *[]){"Compile", none, "Link", none, "Fixed", fixed_flags, "Output",
                                    output, "Owner", owner, NULL},
                   error);
}

gboolean lts_playground_check_consent(const LtsPlayground *playground, GError **error) {
  return lts_consent_get(playground->owner) ||
         lts_fail(error, LTS_ERROR_UNTRUSTED,
                  _("%s/%s comes from another user or machine, and its flags can run any code; "
                    "“ltoscope build --trust” says that you trust it"),
                  playground->folder, LTS_PLAYGROUND_FILE);
}

gboolean lts_playground_trust(const char *folder, GError **error) {
  g_autofree char *owner = lts_consent_dup_own_name();
  return save_keys(folder, (const char *[]){"Owner", owner, NULL}, error);
}

LtsPlayground *lts_playground_load(const char *folder, GError **error) {
  g_autoptr(GKeyFile) keys = load_keys(folder, error);
  if (!keys)
    return NULL;
  g_autoptr(LtsPlayground) playground = g_new(LtsPlayground, 1);
  *playground =
      (LtsPlayground){g_strdup(folder), dup_value(keys, "Output"), dup_value(keys, "Fixed"),
                      dup_value(keys, "Owner"), lts_source_set_new()};
  g_autofree char *compile = dup_value(keys, "Compile"), *link = dup_value(keys, "Link");
  lts_source_set_put_flags(playground->sources, compile, link);
  return lts_source_set_add_folder(playground->sources, folder, error)
             ? g_steal_pointer(&playground)
             : NULL;
}

void lts_playground_free(LtsPlayground *playground) {
  g_free(playground->folder);
  g_free(playground->output);
  g_free(playground->fixed_flags);
  g_free(playground->owner);
  g_clear_pointer(&playground->sources, lts_source_set_free);
  g_free(playground);
}

static LtsSourceSet *load_sources(const char *folder, GError **error) {
  g_autoptr(LtsPlayground) playground = lts_playground_load(folder, error);
  return playground ? g_steal_pointer(&playground->sources) : NULL;
}

LtsSourceSet *lts_playground_load_original(const char *folder, GError **error) {
  g_autofree char *place = g_build_filename(folder, ORIGINAL, NULL);
  return g_file_test(place, G_FILE_TEST_IS_DIR) ? load_sources(place, error) : lts_source_set_new();
}

static const char *if_changed(const char *before, const char *after) {
  return g_str_equal(before, after) ? NULL : after;
}

gboolean lts_playground_change(const char *folder, const LtsSourceSet *before,
                               const LtsSourceSet *after, GError **error) {
  g_auto(GStrv) names = lts_source_set_list(after);
  for (GStrv name = names; *name; name++) {
    g_autofree char *path = g_build_filename(folder, *name, NULL);
    if (!lts_source_sets_agree(before, after, *name) &&
        !lts_output_save(path, g_hash_table_lookup(after->files, *name), 0666, NULL, error))
      return FALSE;
  }
  g_auto(GStrv) former = lts_source_set_list(before);
  for (GStrv name = former; *name; name++) {
    g_autofree char *path = g_build_filename(folder, *name, NULL);
    if (!g_hash_table_contains(after->files, *name) && g_unlink(path) != 0 && errno != ENOENT)
      return lts_fail_errno(error, path);
  }
  const char *compile = if_changed(before->compile_flags, after->compile_flags);
  const char *link = if_changed(before->link_flags, after->link_flags);
  return (!compile && !link) ||
         save_keys(folder, (const char *[]){"Compile", compile, "Link", link, NULL}, error);
}

gboolean lts_playground_move_to(const char *folder, const LtsSourceSet *original, GError **error) {
  g_autoptr(LtsSourceSet) former = lts_playground_load_original(folder, error);
  g_autoptr(LtsSourceSet) now = former ? load_sources(folder, error) : NULL;
  if (!now)
    return FALSE;
  g_autoptr(LtsSourceSet) merged = lts_source_sets_merge(former, now, original, NULL);
  g_autofree char *place = g_build_filename(folder, ORIGINAL, NULL);
  return lts_playground_change(folder, now, merged, error) && make_folder(place, error) &&
         lts_playground_change(place, former, original, error);
}

char *lts_playground_set_aside(const char *folder, const LtsSourceSet *sources, GError **error) {
  g_autofree char *shelf = g_build_filename(folder, "earlier", NULL);
  g_autoptr(LtsSourceSet) nothing = lts_source_set_new();
  if (!make_folder(shelf, error))
    return NULL;
  for (guint number = 1;; number++) {
    g_autofree char *path = g_strdup_printf("%s/%u", shelf, number);
    if (g_mkdir(path, 0777) == 0)
      return lts_playground_change(path, nothing, sources, error)
                 ? g_strdup_printf("earlier/%u", number)
                 : NULL;
    if (errno != EEXIST) {
      lts_fail_errno(error, path);
      return NULL;
    }
  }
}

gboolean lts_playground_reset(const char *folder, char **place, GError **error) {
  g_autoptr(LtsSourceSet) original = lts_playground_load_original(folder, error);
  g_autoptr(LtsSourceSet) now = original ? load_sources(folder, error) : NULL;
  if (!now || lts_source_sets_are_equal(now, original))
    return now != NULL;
  if (g_hash_table_size(original->files) == 0)
    return lts_fail(error, LTS_ERROR_NOT_FOUND, _("%s no longer has its original files"), folder);
  g_autofree char *copy = lts_playground_set_aside(folder, now, error);
  if (!copy || !lts_playground_change(folder, now, original, error))
    return FALSE;
  if (place)
    *place = g_steal_pointer(&copy);
  return TRUE;
}

static LtsSourceSet *merge_into(const char *folder, const LtsSourceSet *base,
                                const LtsSourceSet *edited, char **place, GError **error) {
  g_autoptr(LtsSourceSet) now = load_sources(folder, error);
  if (!now)
    return NULL;
  gboolean clashes;
  g_autoptr(LtsSourceSet) merged = lts_source_sets_merge(base, edited, now, &clashes);
  if (clashes && !(*place = lts_playground_set_aside(folder, now, error)))
    return NULL;
  return lts_playground_change(folder, now, merged, error) ? g_steal_pointer(&merged) : NULL;
}

LtsSourceSet *lts_playground_save(const char *folder, const LtsSourceSet *base,
                                  const LtsSourceSet *edited, char **place, GError **error) {
  g_autoptr(GError) failure = NULL;
  LtsSourceSet *merged = merge_into(folder, base, edited, place, &failure);
  if (merged)
    return merged;
  g_autofree char *name = g_path_get_basename(folder);
  g_autofree char *refuge =
      g_strdup_printf("%s/ltoscope/unsaved/%s-%d", g_get_user_data_dir(), name, getpid());
  g_autoptr(LtsSourceSet) nothing = lts_source_set_new();
  if (!lts_source_sets_are_equal(base, edited) && make_folder(refuge, NULL) &&
      lts_playground_change(refuge, nothing, edited, NULL))
    lts_fail(error, LTS_ERROR_INPUT, _("%s. Your edits are in %s instead."), failure->message,
             refuge);
  else
    g_propagate_error(error, g_steal_pointer(&failure));
  return NULL;
}
