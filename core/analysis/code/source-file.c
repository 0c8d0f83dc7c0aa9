#include "core/analysis/code/source-file.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/base/process.h"
#include "core/cache/versions.h"

#include <sys/stat.h>

#define GIT_DEADLINE_SECONDS 2

static GBytes *read_file(const char *path, struct stat *status, GError **error) {
  char *text;
  gsize size;
  if (stat(path, status) != 0)
    lts_fail_errno(error, path);
  else if (!S_ISREG(status->st_mode) || status->st_size == 0 ||
           status->st_size > LTS_SOURCE_MOST_BYTES)
    lts_fail(error, LTS_ERROR_INPUT, _("%s: it is not a source file of at most %d MB"), path,
             LTS_SOURCE_MOST_BYTES >> 20);
  else if (g_file_get_contents(path, &text, &size, error))
    return g_bytes_new_take(text, size);
  return NULL;
}

static gboolean has_checksum(GBytes *bytes, const char *checksum) {
  gsize n_digits = strlen(checksum);
  GChecksumType type = n_digits == 32   ? G_CHECKSUM_MD5
                       : n_digits == 40 ? G_CHECKSUM_SHA1
                                        : G_CHECKSUM_SHA256;
  g_autofree char *actual = bytes ? g_compute_checksum_for_bytes(type, bytes) : NULL;
  return actual && g_ascii_strcasecmp(actual, checksum) == 0;
}

static GBytes *ask_git(const LtsCodeQuery *query, const char *path) {
  const char *commit = query->scene->run->info->commit;
  if (!query->consent || !commit || !g_ascii_isxdigit(*commit))
    return NULL;
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *name = g_path_get_basename(path);
  g_autofree char *object = g_strconcat(commit, ":./", name, NULL);
  LtsProcessSpec spec = {(const char *[]){"git", "cat-file", "blob", object, NULL}, folder,
                         .deadline_seconds = GIT_DEADLINE_SECONDS};
  g_auto(LtsProcessResult) result = {0};
  return lts_process_run(&spec, &result, query->cancellable, NULL)
             ? g_bytes_new(result.output->str, result.output->len)
             : NULL;
}

/* The cache keeps each text that was shown, for when its file has changed. */
static GBytes *find_by_checksum(const LtsCodeQuery *query, const LtsCodeFile *file, GBytes *now) {
  const char *checksum = file->listed->checksum;
  g_autoptr(LtsCache) cache = lts_cache_open(NULL);
  g_autoptr(GBytes) found = has_checksum(now, checksum) ? g_bytes_ref(now)
                            : cache                     ? lts_version_recall(cache, checksum)
                                                        : NULL;
  found = found ? found : ask_git(query, file->path);
  if (found != now && !has_checksum(found, checksum))
    return NULL;
  if (found && cache)
    lts_version_keep(cache, checksum, found);
  return g_steal_pointer(&found);
}

static gint64 get_nanoseconds(const struct stat *status) {
  return status->st_mtim.tv_sec * G_GINT64_CONSTANT(1000000000) + status->st_mtim.tv_nsec;
}

/* An edit can also lie between the compile and the run. */
static gboolean is_written_since(const struct stat *source, const LtsRun *run, LtsModuleId module) {
  for (guint i = 0; module != LTS_NONE && i < run->inputs->len; i++) {
    const LtsInput *input = run->inputs->pdata[i];
    if (!lts_hash_equal(input->content, run->link->index->modules[module].module->bitcode.file))
      continue;
    g_autofree char *path = lts_path_resolve(run->recipe->directory, input->path);
    struct stat object;
    if (stat(path, &object) == 0 && get_nanoseconds(source) > get_nanoseconds(&object))
      return TRUE;
  }
  return source->st_mtime > run->info->started;
}

char *lts_source_file_read(const LtsCodeQuery *query, const LtsCodeFile *file, LtsModuleId module,
                           LtsSourceState *state, GError **error) {
  *state = LTS_SOURCE_EXACT;
  if (*file->listed->text)
    return g_strdup(file->listed->text);
  struct stat status;
  g_autoptr(GError) trouble = NULL;
  g_autoptr(GBytes) now = read_file(file->path, &status, &trouble);
  g_autoptr(GBytes) then = *file->listed->checksum ? find_by_checksum(query, file, now) : NULL;
  if (!then && !now) {
    g_propagate_error(error, g_steal_pointer(&trouble));
    return NULL;
  }
  if (*file->listed->checksum)
    *state = !then ? LTS_SOURCE_CHANGED : then == now ? LTS_SOURCE_EXACT : LTS_SOURCE_EARLIER;
  else
    *state = is_written_since(&status, query->scene->run, module) ? LTS_SOURCE_TOUCHED
                                                                  : LTS_SOURCE_UNVERIFIED;
  gsize size;
  const char *data = g_bytes_get_data(then ? then : now, &size);
  return g_strndup(size ? data : "", size);
}
