/* Connecting by ssh takes longer than most backends do, so jobs travel in parcels, a few for each
 * slot. The jobs come longest first and are dealt out like cards, which evens the parcels out.
 *
 * For each parcel that is done, parallel prints its name and the file that has its replies. */
#include "core/backend/remote/remote.h"

#include "core/backend/remote/hosts.h"
#include "core/backend/reuse/result.h"
#include "core/backend/workers/channel.h"
#include "core/backend/workers/workers.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/process.h"
#include "core/base/shell.h"

#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define PARCELS_PER_SLOT 3
/* parallel copies nothing for a job on this machine, and only such a job inherits this. */
#define DEPOT_VARIABLE "LTOSCOPE_DEPOT"

/* A parcel is a folder with some jobs, in this file, and just the files that they need. */
#define REQUESTS "requests"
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
  job->reuse = (LtsReuseRules){0};
  return lts_encode(&lts_request_compile.request, job);
}

static gboolean pack_parcel(const char *depot, const char *name, GPtrArray *jobs, GError **error) {
  g_autofree char *folder = g_build_filename(depot, name, NULL);
  g_autofree char *path = g_build_filename(folder, REQUESTS, NULL);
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

typedef struct {
  const LtsBatch *batch;
  const char *depot;
  guint n_parcels; /* Parcel p has the items p, p + n_parcels, and so on. */
  guint n_finished;
  gint64 start;
  GArray *lanes; /* For the timeline: when each became free. */
} Shipment;

static gboolean pack_parcels(const Shipment *shipment, GString *names, GError **error) {
  const LtsBatch *batch = shipment->batch;
  for (guint parcel = 0; parcel < shipment->n_parcels; parcel++) {
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (guint item = parcel; item < batch->n_items; item += shipment->n_parcels)
      g_ptr_array_add(jobs, batch->prepare(item, batch->data));
    g_autofree char *name = g_strdup_printf("%u", parcel);
    if (!pack_parcel(shipment->depot, name, jobs, error))
      return FALSE;
    g_string_append_printf(names, "%s\n", name);
  }
  return TRUE;
}

static gboolean write_logins(GPtrArray *hosts, const char *depot, GError **error) {
  g_autoptr(GString) lines = g_string_new(NULL);
  for (guint i = 0; i < hosts->len; i++) {
    const LtsHost *host = hosts->pdata[i];
    g_autofree char *login = host->ssh ? lts_shell_join((const char *const *)host->ssh) : NULL;
    g_string_append_printf(lines, "%u/%s\n", host->slots, login ? login : ":");
  }
  g_autofree char *path = g_build_filename(depot, "logins", NULL);
  return g_file_set_contents(path, lines->str, -1, error);
}

/* `--plain` keeps the user's own options for parallel out. `--workdir ...` is a temporary folder on
 * the host, which `--cleanup` removes. */
static LtsProcess *start_parallel(GPtrArray *hosts, const char *depot, const GString *names,
                                  GError **error) {
  g_autofree char *worker = lts_hosts_dup_worker_command();
  g_autofree char *job = g_strdup_printf("cd \"$" DEPOT_VARIABLE "\"./{} && %s <" REQUESTS, worker);
  g_autofree char *tries = g_strdup_printf("--retries=%u", hosts->len + 1);
  g_autoptr(GBytes) input = g_bytes_new(names->str, names->len);
  g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PARALLEL_SHELL", "/bin/sh", TRUE);
  environment = g_environ_setenv(environment, "PARALLEL_HOME", depot, TRUE);
  g_autofree char *prefix = g_strconcat(depot, "/", NULL);
  environment = g_environ_setenv(environment, DEPOT_VARIABLE, prefix, TRUE);
  environment = g_environ_setenv(environment, "TMPDIR", ".", TRUE);
  LtsProcessSpec spec = {.argv = (const char *[]){"sh", "-c", "exec parallel \"$@\" >&3 3>&-", "sh",
                                                  "--plain", "--sshloginfile=./logins", tries,
                                                  "--halt=now,fail=1", "--workdir=...",
                                                  "--transferfile={}", "--cleanup", "--files",
                                                  "--tag", job, NULL},
                         .directory = depot,
                         .environment = (const char *const *)environment,
                         .input = input,
                         .channel = TRUE};
  return write_logins(hosts, depot, error) ? lts_process_start(&spec, error) : NULL;
}

static guint choose_lane(Shipment *shipment, gint64 start) {
  guint lane = 0;
  while (lane < shipment->lanes->len && g_array_index(shipment->lanes, gint64, lane) > start)
    lane++;
  g_array_set_size(shipment->lanes, MAX(shipment->lanes->len, lane + 1));
  g_array_index(shipment->lanes, gint64, lane) = g_get_monotonic_time();
  return lane;
}

/* A host has a clock of its own. Its times are moved so that the parcel ends when it arrived. */
static void adopt_times(Shipment *shipment, GPtrArray *replies) {
  gint64 start = G_MAXINT64;
  gint64 end = 0;
  for (guint i = 0; i < replies->len; i++) {
    const LtsCompileAnswer *answer = ((LtsReply *)replies->pdata[i])->answer;
    const LtsUsage *last = answer ? &answer->steps[LTS_N_STEPS - 1] : NULL;
    start = answer ? MIN(start, answer->steps[0].start) : start;
    end = last ? last->start + (gint64)(last->wall_seconds * G_USEC_PER_SEC) : end;
  }
  gint64 shift = g_get_monotonic_time() - end;
  guint lane = choose_lane(shipment, MIN(start, end) + shift);
  for (guint i = 0; i < replies->len; i++) {
    LtsReply *reply = replies->pdata[i];
    LtsCompileAnswer *answer = reply->answer;
    reply->worker = lane;
    for (LtsStep step = 0; answer && step < LTS_N_STEPS; step++)
      answer->steps[step].start = MAX(answer->steps[step].start + shift, shipment->start);
  }
}

static gboolean finish_items(Shipment *shipment, guint parcel, GPtrArray *replies, GError **error) {
  const LtsBatch *batch = shipment->batch;
  adopt_times(shipment, replies);
  for (guint i = 0; i < replies->len; i++, shipment->n_finished++)
    if (!batch->finish(parcel + i * shipment->n_parcels, replies->pdata[i], batch->data, error))
      return FALSE;
  return TRUE;
}

/* A parcel that lacks replies has failed on every host, which parallel's own end reports. */
static gboolean unpack(Shipment *shipment, const char *line, GError **error) {
  char *file;
  guint64 parcel = g_ascii_strtoull(line, &file, 10);
  if (*file != '\t' || parcel >= shipment->n_parcels)
    return TRUE;
  g_autofree char *path = g_build_filename(shipment->depot, file + 1, NULL);
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return lts_fail_errno(error, path);
  g_autoptr(GPtrArray) replies = g_ptr_array_new_with_free_func((GDestroyNotify)lts_reply_free);
  for (LtsResponse *next; (next = lts_channel_receive(fd, &lts_response_schema));
       lts_decoded_free(next))
    g_ptr_array_add(replies, lts_reply_new(shipment->batch->kind, next));
  close(fd);
  unlink(path);
  guint64 count = (shipment->batch->n_items - parcel - 1) / shipment->n_parcels + 1;
  return replies->len != count || finish_items(shipment, (guint)parcel, replies, error);
}

static gboolean follow(Shipment *shipment, LtsProcess *parallel, GCancellable *cancellable,
                       GError **error) {
  g_autoptr(GInputStream) channel =
      g_unix_input_stream_new(lts_process_get_channel(parallel), FALSE);
  g_autoptr(GDataInputStream) lines = g_data_input_stream_new(channel);
  for (;;) {
    g_autofree char *line = g_data_input_stream_read_line(lines, NULL, cancellable, NULL);
    if (!line)
      break;
    if (!unpack(shipment, line, error))
      return FALSE;
  }
  g_auto(LtsProcessResult) result = {0};
  if (!lts_process_wait(parallel, &result, cancellable, error))
    return FALSE;
  return shipment->n_finished == shipment->batch->n_items ||
         lts_fail(error, LTS_ERROR_HOST,
                  _("GNU parallel finished only %u of %u backends on the hosts:\n%s"),
                  shipment->n_finished, shipment->batch->n_items, g_strchomp(result.errors->str));
}

gboolean lts_remote_run(GPtrArray *hosts, const LtsBatch *batch, LtsCache *cache,
                        GCancellable *cancellable, GError **error) {
  g_autofree char *program = g_find_program_in_path("parallel");
  if (!program)
    return lts_fail(error, LTS_ERROR_HOST,
                    _("--hosts needs GNU parallel and rsync; install the packages of those names"));
  g_autoptr(LtsScratch) scratch = lts_scratch_new(cache, error);
  if (!scratch)
    return FALSE;
  guint n_slots = 0;
  for (guint i = 0; i < hosts->len; i++)
    n_slots += ((LtsHost *)hosts->pdata[i])->slots;
  g_autoptr(GArray) lanes = g_array_new(FALSE, TRUE, sizeof(gint64));
  Shipment shipment = {batch, lts_scratch_get_path(scratch),
                       MIN(batch->n_items, n_slots * PARCELS_PER_SLOT),
                       .start = g_get_monotonic_time(), .lanes = lanes};
  g_autoptr(GString) names = g_string_new(NULL);
  g_autoptr(LtsProcess) parallel = pack_parcels(&shipment, names, error)
                                       ? start_parallel(hosts, shipment.depot, names, error)
                                       : NULL;
  return parallel && follow(&shipment, parallel, cancellable, error);
}
