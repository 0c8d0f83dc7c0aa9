#include "core/backend/remote/parcel.h"

#include "core/backend/workers/workers.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/i18n.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define WHOLE_FILE G_MAXUINT64

typedef struct {
  const char *depot;
  const char *folder;
  GPtrArray *names; /* Holds what enclose() returns. */
  GError *error;
} Packer;

static gboolean cut_out(const char *snapshot, guint64 offset, guint64 size, const char *path,
                        GError **error) {
  g_autoptr(GBytes) bytes = lts_file_map(snapshot, error);
  if (!bytes)
    return FALSE;
  size = size == WHOLE_FILE ? g_bytes_get_size(bytes) : size;
  const char *data = size ? g_bytes_get_region(bytes, 1, offset, size) : "";
  if (!data)
    return lts_fail(error, LTS_ERROR_INPUT, _("%s: the file is truncated"), snapshot);
  return g_file_set_contents_full(path, data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

/* Puts a stretch of a snapshot into the parcel, and returns its path there. */
static const char *enclose(Packer *packer, const char *snapshot, guint64 offset, guint64 size) {
  char *name = g_strdup_printf("./%s-%" G_GUINT64_FORMAT, strrchr(snapshot, '/') + 1, offset);
  g_ptr_array_add(packer->names, name);
  g_autofree char *shared = g_build_filename(packer->depot, name, NULL);
  g_autofree char *own = g_build_filename(packer->folder, name, NULL);
  if (packer->error || g_file_test(own, G_FILE_TEST_EXISTS))
    return name;
  if ((g_file_test(shared, G_FILE_TEST_EXISTS) ||
       cut_out(snapshot, offset, size, shared, &packer->error)) &&
      link(shared, own) != 0)
    cut_out(snapshot, offset, size, own, &packer->error);
  return name;
}

/* Returns the job with its files in the parcel. */
static GBytes *move_job(Packer *packer, GBytes *encoded) {
  g_autoptr(LtsCompileRequest) job = lts_decode(&lts_request_compile.request, encoded);
  for (guint i = 0; i < job->modules->len; i++) {
    LtsJobModule *module = &g_array_index(job->modules, LtsJobModule, i);
    module->file = enclose(packer, module->file, module->offset, module->size);
    module->offset = 0;
  }
  for (guint i = 0; i < job->files->len; i++) {
    LtsJobFile *file = &g_array_index(job->files, LtsJobFile, i);
    file->copy = file->copy ? enclose(packer, file->copy, 0, WHOLE_FILE) : NULL;
  }
  job->directory = NULL;
  /* A host's own cache is not ours to fill. */
  job->fresh = TRUE;
  return lts_encode(&lts_request_compile.request, job);
}

gboolean lts_parcel_pack(const char *depot, const char *name, GPtrArray *jobs, GError **error) {
  g_autofree char *folder = g_build_filename(depot, name, NULL);
  g_autofree char *path = g_build_filename(folder, LTS_PARCEL_REQUESTS, NULL);
  int fd = g_mkdir(folder, 0700) == 0 ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;
  if (fd < 0)
    return lts_fail_errno(error, path);
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  Packer packer = {depot, folder, names};
  for (guint i = 0; i < jobs->len && !packer.error; i++) {
    g_autoptr(GBytes) job = move_job(&packer, jobs->pdata[i]);
    LtsRequest request = {lts_request_compile.name, job};
    if (!lts_channel_send(fd, &lts_request_schema, &request) && !packer.error)
      lts_fail_errno(&packer.error, path);
  }
  close(fd);
  if (packer.error)
    g_propagate_error(error, packer.error);
  return !packer.error;
}
