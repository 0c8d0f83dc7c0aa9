#include "core/backend/link/final-link.h"

#include "core/backend/link/deliver.h"
#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/order.h"
#include "core/base/paths.h"
#include "core/capture/snapshot/link-failure.h"
#include "core/capture/snapshot/snapshot.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* lld writes each plan as STEM.TASK.PID.native.o.thinlto.bc beside its output, and expects the
 * object under that name without the last part. It lists them in JSON too, which spoils names
 * that are not UTF-8. */
#define PLAN_SUFFIX ".thinlto.bc"
#define OBJECT_SUFFIX ".native.o"

/* The distributor only tells us that lld is waiting, and waits for our answer. */
static const char *const distributor[] = {
    "--thinlto-distributor=" LTS_STAGE_OUTSIDE "/bin/sh",
    "--thinlto-distributor-arg=-c",
    "--thinlto-distributor-arg=echo >&3 && read -r answer <&3",
    "--thinlto-remote-compiler=" LTS_STAGE_OUTSIDE "/bin/false",
    NULL,
};

typedef struct {
  guint64 task;
  char *object; /* An absolute path. */
} Request;

struct LtsFinalLink {
  const LtsRecipe *recipe;
  GPtrArray *inputs;
  LtsCache *cache;
  LtsStage *stage;
  LtsProcess *process;
  LtsProcessResult result;
  GArray *requests; /* Request, by task; NULL until lld has asked. */
};

LtsFinalLink *lts_final_link_start(const LtsConsent *consent, const LtsRecipe *recipe,
                                   GPtrArray *inputs, const LtsSettings *settings, LtsKeep keep,
                                   LtsCache *cache, GError **error) {
  g_autoptr(LtsFinalLink) link = g_new(LtsFinalLink, 1);
  *link = (LtsFinalLink){recipe, inputs, cache, lts_stage_new(recipe, inputs, cache, error)};
  if (!link->stage)
    return NULL;
  g_auto(GStrv) words =
      lts_link_line_rewrite((const char *const *)recipe->arguments, settings, keep);
  link->process = lts_stage_start_lld(link->stage, consent, LTS_STAGE_SNAPSHOT,
                                      (const char *const *)words, distributor, error);
  return link->process ? g_steal_pointer(&link) : NULL;
}

void lts_final_link_free(LtsFinalLink *link) {
  g_clear_pointer(&link->process, lts_process_free);
  g_clear_pointer(&link->stage, lts_stage_free);
  g_clear_pointer(&link->requests, g_array_unref);
  lts_process_result_clear(&link->result);
  g_free(link);
}

char *lts_final_link_dup_messages(const LtsFinalLink *link) {
  return g_strdup(link->result.errors->str);
}

static gboolean await_exit(LtsFinalLink *link, GCancellable *cancellable, GError **error) {
  if (!lts_process_wait(link->process, &link->result, cancellable, error))
    return FALSE;
  if (lts_process_check(&link->result, _("The final link"), error))
    return TRUE;
  lts_link_failure_explain(link->recipe, link->inputs, link->cache, error);
  return FALSE;
}

static gboolean parse_request(const char *folder, const char *name, Request *request) {
  if (!g_str_has_suffix(name, OBJECT_SUFFIX PLAN_SUFFIX))
    return FALSE;
  g_autofree char *stem = g_strndup(name, strlen(name) - strlen(OBJECT_SUFFIX PLAN_SUFFIX));
  char *pid = strrchr(stem, '.');
  const char *task = pid ? memrchr(stem, '.', (gsize)(pid - stem)) : NULL;
  if (task)
    *request = (Request){g_ascii_strtoull(task + 1, NULL, 10),
                         g_strconcat(folder, "/", stem, OBJECT_SUFFIX, NULL)};
  return task != NULL;
}

static void clear_request(gpointer request) {
  g_free(((Request *)request)->object);
}

static int compare_requests(gconstpointer a, gconstpointer b) {
  guint64 left = ((const Request *)a)->task;
  guint64 right = ((const Request *)b)->task;
  return LTS_COMPARE(left, right);
}

static gboolean list_requests(LtsFinalLink *link, GError **error) {
  g_autofree char *folder = g_path_get_dirname(link->stage->output);
  g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    Request request;
    if (parse_request(folder, name, &request))
      g_array_append_val(link->requests, request);
  }
  g_array_sort(link->requests, compare_requests);
  return listing != NULL;
}

static gboolean await_signal(int channel, GCancellable *cancellable) {
  GPollFD events[] = {{channel, G_IO_IN}, {-1}};
  gboolean cancellable_polled = g_cancellable_make_pollfd(cancellable, &events[1]);
  TEMP_FAILURE_RETRY(g_poll(events, G_N_ELEMENTS(events), -1));
  if (cancellable_polled)
    g_cancellable_release_fd(cancellable);
  char signal;
  return events[0].revents && read(channel, &signal, 1) == 1;
}

gboolean lts_final_link_await(LtsFinalLink *link, guint n_modules, GCancellable *cancellable,
                              GError **error) {
  if (link->requests)
    return TRUE;
  link->requests = g_array_new(FALSE, FALSE, sizeof(Request));
  g_array_set_clear_func(link->requests, clear_request);
  /* Without a word from the distributor, lld has failed, or had nothing to distribute. */
  gboolean asked = await_signal(lts_process_get_channel(link->process), cancellable);
  if (!(asked ? list_requests(link, error) : await_exit(link, cancellable, error)))
    return FALSE;
  return link->requests->len == n_modules ||
         lts_fail(error, LTS_ERROR_TOOL, _("lld asked for %u objects, but it resolved %u modules"),
                  link->requests->len, n_modules);
}

GBytes *lts_final_link_read_plan(LtsFinalLink *link, guint position, GError **error) {
  g_autofree char *path =
      g_strconcat(g_array_index(link->requests, Request, position).object, PLAN_SUFFIX, NULL);
  char *data;
  gsize size;
  return g_file_get_contents(path, &data, &size, error) ? g_bytes_new_take(data, size) : NULL;
}

static gboolean hand_over(LtsFinalLink *self, const GArray *objects, GError **error) {
  for (guint i = 0; i < objects->len; i++) {
    g_autofree char *object =
        lts_cache_dup_file_path(self->cache, g_array_index(objects, LtsHash, i));
    if (symlink(object, g_array_index(self->requests, Request, i).object) != 0)
      return lts_fail_errno(error, object);
  }
  /* If lld has died meanwhile, waiting for it tells why. */
  send(lts_process_get_channel(self->process), "\n", 1, MSG_NOSIGNAL);
  return TRUE;
}

static gboolean save_program(LtsFinalLink *link, LtsProgram *program, GError **error) {
  g_autoptr(GBytes) bytes = lts_file_map(link->stage->output, error);
  if (!bytes)
    return FALSE;
  LtsElf elf;
  g_autoptr(GPtrArray) late = lts_stage_list_files(link->stage, LTS_FILE_READ, error);
  if (!late || (late->len > 0 && !lts_snapshot_add_late_inputs(link->recipe, link->inputs, late,
                                                               link->cache, error)))
    return FALSE;
  *program = (LtsProgram){.has_late_inputs = late->len > 0};
  if (lts_elf_open(&elf, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)))
    program->sizes = lts_sizes_measure(&elf);
  return lts_cache_save_file(link->cache, bytes, &program->content, error);
}

gboolean lts_final_link_finish(LtsFinalLink *link, const GArray *objects, LtsProgram *program,
                               GCancellable *cancellable, GError **error) {
  if (!lts_final_link_await(link, objects->len, cancellable, error))
    return FALSE;
  gboolean ended = link->result.errors != NULL;
  return (ended || (hand_over(link, objects, error) && await_exit(link, cancellable, error))) &&
         save_program(link, program, error);
}

static gboolean deliver_report(const LtsFinalLink *link, const char *name, GError **error) {
  g_autofree char *draft = lts_mirror_dup_place(link->stage->mirror, name);
  g_autofree char *data = NULL;
  gsize size;
  /* lld has removed its temporary files. */
  if (g_str_equal(draft, link->stage->output) || !g_file_get_contents(draft, &data, &size, NULL))
    return TRUE;
  g_autofree char *path = lts_path_resolve(link->recipe->directory, name);
  if (g_str_has_suffix(name, ".dwo")) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777);
  }
  g_autoptr(GBytes) content = g_bytes_new_static(data, size);
  g_auto(GStrv) inputs = lts_link_dup_input_paths(link->recipe, link->inputs);
  return lts_output_save(path, content, 0666, inputs, error);
}

gboolean lts_final_link_deliver_reports(const LtsFinalLink *link, GString *printed,
                                        GError **error) {
  g_string_append(printed, link->result.output->str);
  g_autoptr(GPtrArray) written = lts_stage_list_files(link->stage, LTS_FILE_WRITTEN, error);
  for (guint i = 0; written && i < written->len; i++)
    if (!deliver_report(link, written->pdata[i], error))
      return FALSE;
  return written != NULL;
}

const LtsUsage *lts_final_link_get_usage(const LtsFinalLink *link) {
  return &link->result.usage;
}
