#include "core/backend/remote/parcel.h"

#include "core/backend/workers/channel.h"
#include "core/backend/workers/job.h"
#include "core/base/files.h"
#include "core/base/i18n.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#define WHOLE_FILE G_MAXUINT64

typedef struct {
  const char *depot;
  char *folder;
  char *snapshots; /* How the path of every file in the cache begins. */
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
static char *enclose(Packer *packer, const char *snapshot, guint64 offset, guint64 size) {
  char *name = g_strdup_printf("./%s-%" G_GUINT64_FORMAT, strrchr(snapshot, '/') + 1, offset);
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

/* The configuration names a profile or a plugin by its snapshot, at the end of a text. Floating. */
static GVariant *move_config(Packer *packer, GVariant *value) {
  if (g_variant_is_of_type(value, G_VARIANT_TYPE_BYTESTRING)) {
    const char *text = g_variant_get_bytestring(value);
    const char *snapshot = strstr(text, packer->snapshots);
    g_autofree char *path = snapshot ? enclose(packer, snapshot, 0, WHOLE_FILE) : NULL;
    g_autofree char *head = snapshot ? g_strndup(text, (gsize)(snapshot - text)) : g_strdup(text);
    g_autofree char *moved = g_strconcat(head, path, NULL);
    return g_variant_new_bytestring(moved);
  }
  GVariantBuilder copy = G_VARIANT_BUILDER_INIT(g_variant_get_type(value));
  for (gsize i = 0; i < g_variant_n_children(value); i++) {
    g_autoptr(GVariant) child = g_variant_get_child_value(value, i);
    g_variant_builder_add_value(&copy,
                                g_variant_is_container(child) ? move_config(packer, child) : child);
  }
  return g_variant_builder_end(&copy);
}

static GVariant *move_files(Packer *packer, GVariant *files) {
  GVariantBuilder moved = G_VARIANT_BUILDER_INIT(g_variant_get_type(files));
  for (gsize i = 0; i < g_variant_n_children(files); i++) {
    const char *name;
    const char *snapshot;
    const char *source_file;
    guint64 offset;
    guint64 size;
    guint64 identity;
    g_variant_get_child(files, i, "(&s^&ayttt^&ay)", &name, &snapshot, &offset, &size, &identity,
                        &source_file);
    g_autofree char *path = enclose(packer, snapshot, offset, size);
    g_variant_builder_add(&moved, "(s^ayttt^ay)", name, path, (guint64)0, size, identity,
                          source_file);
  }
  return g_variant_builder_end(&moved);
}

static GVariant *move_job(Packer *packer, GVariant *job) {
  g_autoptr(GVariantDict) moved = g_variant_dict_new(job);
  g_autoptr(GVariant) config = g_variant_lookup_value(job, "config", NULL);
  g_autoptr(GVariant) files = g_variant_lookup_value(job, "files", NULL);
  g_variant_dict_insert_value(moved, "config", move_config(packer, config));
  g_variant_dict_insert_value(moved, "files", move_files(packer, files));
  /* A host's own cache is not ours to fill. */
  g_variant_dict_insert(moved, "fresh", "b", TRUE);
  return g_variant_dict_end(moved);
}

gboolean lts_parcel_pack(const char *depot, const char *name, GPtrArray *jobs, LtsCache *cache,
                         GError **error) {
  g_autofree char *folder = g_build_filename(depot, name, NULL);
  g_autofree char *path = g_build_filename(folder, LTS_PARCEL_REQUESTS, NULL);
  int fd = g_mkdir(folder, 0700) == 0 ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;
  if (fd < 0)
    return lts_fail_errno(error, path);
  g_autofree char *snapshots = lts_cache_dup_file_path(cache, (LtsHash){0});
  strrchr(snapshots, '/')[1] = '\0';
  Packer packer = {depot, folder, snapshots};
  for (guint i = 0; i < jobs->len && !packer.error; i++) {
    GVariant *job = move_job(&packer, jobs->pdata[i]);
    if (!lts_channel_send(fd, g_variant_new(LTS_REQUEST_TYPE, "compile", job)) && !packer.error)
      lts_fail_errno(&packer.error, path);
  }
  close(fd);
  if (packer.error)
    g_propagate_error(error, packer.error);
  return !packer.error;
}
