/* A mirror is made from paths alone, since the user's folders may have changed by now. So every
 * symbolic link in a path becomes a plain folder, and `link/..` leads elsewhere than it did. That
 * does no harm, as a file is put where its path leads, unless the path climbs out of the tree or
 * meets another file. */
#include "core/capture/snapshot/mirror.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/paths.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static guint count_steps_up(const char *path) {
  guint count = 0;
  for (const char *step = strstr(path, "../"); step; step = strstr(step + 1, "../"))
    count++;
  return count;
}

static guint count_steps_above_root(const char *directory, const char *path) {
  if (!strstr(path, ".."))
    return 0;
  g_autofree char *whole = lts_path_resolve(directory, path);
  g_auto(GStrv) steps = g_strsplit(whole, "/", -1);
  int depth = 0;
  int lowest = 0;
  for (GStrv step = steps; *step; step++) {
    if (**step && !g_str_equal(*step, "."))
      depth += g_str_equal(*step, "..") ? -1 : 1;
    lowest = MIN(lowest, depth);
  }
  return (guint)-lowest;
}

/* A folder from which that many steps up stay below `name`. */
static char *dup_deep_folder(const LtsMirror *mirror, const char *name, guint depth) {
  GString *path = g_string_new(lts_scratch_get_path(mirror->scratch));
  g_string_append_printf(path, "/%s", name);
  for (guint i = 0; i < depth; i++)
    g_string_append(path, "/_");
  return g_string_free(path, FALSE);
}

static gboolean make_folder(LtsMirror *mirror, const char *folder, GError **error) {
  if (g_hash_table_contains(mirror->folders, folder))
    return TRUE;
  g_autofree char *parent = g_path_get_dirname(folder);
  if (!make_folder(mirror, parent, error))
    return FALSE;
  if (mkdir(folder, 0700) != 0 && errno != EEXIST)
    return lts_fail_errno(error, folder);
  g_hash_table_add(mirror->folders, g_strdup(folder));
  return TRUE;
}

static gboolean make_parent(LtsMirror *mirror, const char *place, GError **error) {
  g_autofree char *folder = g_path_get_dirname(place);
  return make_folder(mirror, folder, error);
}

char *lts_mirror_dup_place(const LtsMirror *mirror, const char *path) {
  return g_path_is_absolute(path) ? g_strconcat(mirror->root, path, NULL)
                                  : g_strconcat(mirror->directory, "/", path, NULL);
}

/* The length of `path` up to its first `..` that follows a name; 0 if it has none. */
static gsize measure_to_turn(const char *path) {
  const char *turn = strstr(path + strspn(path, "./"), "/../");
  return turn ? (gsize)(turn - path) : 0;
}

/* Makes the folder before the turn a symbolic link again, to a place of its own. */
static gboolean divert(LtsMirror *mirror, const char *path, guint number, GError **error) {
  g_autofree char *name = g_strdup_printf("_%u", number);
  g_autofree char *target = dup_deep_folder(mirror, name, count_steps_up(path));
  g_autofree char *before_turn = g_strndup(path, measure_to_turn(path));
  g_autofree char *place = lts_mirror_dup_place(mirror, before_turn);
  return make_folder(mirror, target, error) && make_parent(mirror, place, error) &&
         (symlink(target, place) == 0 || errno == EEXIST || lts_fail_errno(error, place));
}

static gboolean keep_files_apart(LtsMirror *mirror, const char *directory, GPtrArray *inputs,
                                 GError **error) {
  for (guint i = 0; i < inputs->len; i++) {
    const LtsInput *input = inputs->pdata[i];
    if (!measure_to_turn(input->path))
      continue;
    g_autofree char *place = g_canonicalize_filename(input->path, directory);
    const char *name = strrchr(place, '/') + 1;
    for (guint j = 0; j < inputs->len; j++) {
      const LtsInput *other = inputs->pdata[j];
      if (!g_str_has_suffix(other->path, name) || lts_hash_equal(other->content, input->content))
        continue;
      g_autofree char *other_place = g_canonicalize_filename(other->path, directory);
      if (g_str_equal(place, other_place) && !divert(mirror, input->path, i, error))
        return FALSE;
    }
  }
  return TRUE;
}

static gboolean write_copy(LtsMirror *mirror, const LtsInput *input, const char *place,
                           GError **error) {
  g_autoptr(GBytes) bytes = lts_input_load(input, mirror->cache, error);
  return bytes &&
         g_file_set_contents_full(place, g_bytes_get_data(bytes, NULL), (gssize)input->size,
                                  G_FILE_SET_CONTENTS_NONE, 0400, error);
}

static gboolean check_same_file(const LtsInput *input, const char *place, GError **error) {
  g_autoptr(GBytes) bytes = lts_file_map(place, error);
  if (!bytes)
    return FALSE;
  return lts_hash_equal(lts_hash_bytes(bytes), input->content) ||
         lts_fail(error, LTS_ERROR_UNSUPPORTED,
                  _("%s: only symbolic links tell this input from another; name it by a path "
                    "without “..”"),
                  input->path);
}

static gboolean place_input(LtsMirror *mirror, const LtsInput *input, GError **error) {
  g_autofree char *place = lts_mirror_dup_place(mirror, input->path);
  g_autofree char *source = lts_cache_dup_file_path(mirror->cache, input->content);
  if (!make_parent(mirror, place, error))
    return FALSE;
  if (link(source, place) == 0)
    return TRUE;
  if (errno == EEXIST)
    return check_same_file(input, place, error);
  /* Some file systems have no hard links, and all limit their number. */
  return write_copy(mirror, input, place, error);
}

LtsMirror *lts_mirror_new(const char *directory, GPtrArray *inputs, GPtrArray *other_paths,
                          LtsCache *cache, GError **error) {
  g_autoptr(LtsMirror) mirror = g_new0(LtsMirror, 1);
  mirror->cache = cache;
  mirror->folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  mirror->scratch = lts_scratch_new(cache, error);
  if (!mirror->scratch)
    return NULL;
  g_hash_table_add(mirror->folders, g_strdup(lts_scratch_get_path(mirror->scratch)));

  guint depth = count_steps_above_root("", directory);
  for (guint i = 0; i < inputs->len; i++) {
    guint steps = count_steps_above_root(directory, ((LtsInput *)inputs->pdata[i])->path);
    depth = MAX(depth, steps);
  }
  for (guint i = 0; i < other_paths->len; i++) {
    guint steps = count_steps_above_root(directory, other_paths->pdata[i]);
    depth = MAX(depth, steps);
  }
  mirror->root = dup_deep_folder(mirror, "_", depth);
  mirror->directory = g_strconcat(mirror->root, directory, NULL);
  if (!make_folder(mirror, mirror->directory, error) ||
      !keep_files_apart(mirror, directory, inputs, error))
    return NULL;
  for (guint i = 0; i < inputs->len; i++)
    if (!place_input(mirror, inputs->pdata[i], error))
      return NULL;
  return g_steal_pointer(&mirror);
}

void lts_mirror_free(LtsMirror *mirror) {
  g_clear_pointer(&mirror->scratch, lts_scratch_free);
  g_hash_table_unref(mirror->folders);
  g_free(mirror->root);
  g_free(mirror->directory);
  g_free(mirror);
}
