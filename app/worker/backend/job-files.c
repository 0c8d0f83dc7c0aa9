#include "app/worker/backend/job-files.h"

#include "core/backend/workers/job.h"
#include "core/base/files.h"
#include "core/base/i18n.h"

/* The members of an archive share one mapping. It lasts as long as the process. */
static GBytes *map_once(GHashTable *mapped, const char *path, GError **error) {
  GBytes *bytes = g_hash_table_lookup(mapped, path);
  if (bytes)
    return bytes;
  bytes = lts_file_map(path, error);
  if (bytes)
    g_hash_table_insert(mapped, (gpointer)path, bytes);
  return bytes;
}

gboolean lts_job_files_map(LtsJobFiles *files, GVariant *job, LtsRecorder *recorder,
                           GError **error) {
  files->files = g_array_new(FALSE, FALSE, sizeof(LtsLlvmFile));
  files->identities = g_array_new(FALSE, FALSE, sizeof(guint64));
  g_autoptr(GHashTable) mapped = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GVariantIter) list = NULL;
  g_variant_lookup(job, "files", "a" LTS_JOB_FILE_TYPE, &list);
  LtsLlvmFile file;
  const char *path;
  const char *source_file;
  guint64 offset;
  guint64 identity;
  while (g_variant_iter_next(list, "(&s^&ayttt^&ay)", &file.path, &path, &offset, &file.size,
                             &identity, &source_file)) {
    GBytes *bytes = map_once(mapped, path, error);
    if (!bytes)
      return FALSE;
    file.data = g_bytes_get_region(bytes, 1, offset, file.size);
    if (!file.data)
      return lts_fail(error, LTS_ERROR_INPUT, _("%s: the file is truncated"), path);
    g_array_append_val(files->files, file);
    g_array_append_val(files->identities, identity);
    lts_recorder_add_identity(recorder, identity, source_file);
  }
  return TRUE;
}

guint lts_job_files_find(const LtsJobFiles *files, const char *path) {
  for (guint i = 0; i < files->files->len; i++)
    if (g_str_equal(g_array_index(files->files, LtsLlvmFile, i).path, path))
      return i;
  g_assert_not_reached();
}
