#include "core/backend/compile.h"

#include "core/backend/plan/job.h"
#include "core/backend/remote/remote.h"
#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/order.h"

#include <sys/wait.h>

typedef struct {
  const LtsCompilation *compilation;
  guint64 build;
  gboolean is_cold;
  GPtrArray *tasks;
  GPtrArray *returned; /* Those that need a file which their host was not sent. */
} Queue;

static guint64 get_priority(const LtsTask *task, LtsModuleId first) {
  for (guint i = 0; i < task->unit->plans->len; i++)
    if (lts_unit_get_plan(task->unit, i)->module == first)
      return G_MAXUINT64;
  return task->unit->work;
}

static int compare_tasks(gconstpointer a, gconstpointer b, gpointer first) {
  guint64 left = get_priority(*(LtsTask *const *)a, GPOINTER_TO_UINT(first));
  guint64 right = get_priority(*(LtsTask *const *)b, GPOINTER_TO_UINT(first));
  return LTS_COMPARE(right, left);
}

/* Whether the unit has been compiled from these very inputs before, under other thresholds or
 * rules. */
static gboolean is_repeated(const LtsUnit *unit, LtsCache *cache) {
  g_autoptr(LtsHistory) history = lts_history_load(unit, cache);
  for (guint i = 0; i < history->variants->len; i++)
    if (lts_history_is_current(history, &g_array_index(history->variants, LtsVariant, i)))
      return TRUE;
  return FALSE;
}

static GBytes *prepare_job(guint item, gpointer data) {
  const LtsCompilation *compilation = ((Queue *)data)->compilation;
  const LtsTask *task = ((Queue *)data)->tasks->pdata[item];
  g_auto(LtsCompileRequest) request =
      lts_job_make(task->unit, compilation->tools->files, compilation->tools->cache);
  request.reuse.build = ((Queue *)data)->build;
  request.reuse.checks = compilation->checks;
  /* Only a change of thresholds reads it again, and an edit is mostly followed by another edit. */
  request.reuse.keeps_import =
      ((Queue *)data)->is_cold || is_repeated(task->unit, compilation->tools->cache);
  if (compilation->fresh)
    request.reuse = (LtsReuseRules){0};
  return lts_encode(&lts_request_compile.request, &request);
}

static gboolean save_product(LtsCache *cache, const LtsUnit *unit, const LtsCompileAnswer *answer,
                             LtsProduct *product, GError **error) {
  g_autoptr(LtsHistory) history = lts_history_load(unit, cache);
  return lts_cache_save_file(cache, answer->product, &product->object, error) &&
         lts_cache_save_file(cache, answer->outcome, &product->outcome, error) &&
         (!answer->dwarf || lts_cache_save_file(cache, answer->dwarf, &product->dwarf, error)) &&
         lts_history_save(history, product, NULL, cache, error);
}

static gboolean finish_job(guint item, const LtsReply *reply, gpointer data, GError **error) {
  Queue *queue = data;
  const LtsBackendTools *tools = queue->compilation->tools;
  LtsTask *task = queue->tasks->pdata[item];
  if (queue->returned && reply->wait_status == W_EXITCODE(LTS_EXIT_LACKS_FILE, 0)) {
    g_ptr_array_add(queue->returned, task);
    return TRUE;
  }
  g_autofree char *name = lts_unit_dup_name(task->unit);
  g_autofree char *what = g_strdup_printf(_("The backend of %s"), name);
  g_autofree char *messages = lts_job_restore_names(reply->messages);
  if (!lts_reply_check(&(LtsReply){reply->answer, messages, reply->wait_status}, what, error))
    return FALSE;
  const LtsCompileAnswer *answer = reply->answer;
  if (task->reuse)
    return lts_hash_equal(lts_hash_bytes(answer->product), task->result->object) ||
           lts_fail_wrong_hit(error, name);
  const char *changed = lts_backend_files_find_changed(tools->files, answer->reads);
  if (changed)
    return lts_fail(error, LTS_ERROR_INPUT, _("%s changed while %s was compiled; build again"),
                    changed, name);
  LtsProduct product = {.messages = messages,
                        .n_warnings = answer->n_warnings,
                        .reads = answer->reads,
                        .orderings = answer->orderings,
                        .thresholds = task->unit->config->thresholds,
                        .standing = answer->standing,
                        .calls = lts_unit_get_calls(task->unit)};
  if (!save_product(tools->cache, task->unit, answer, &product, error))
    return FALSE;
  lts_task_complete(task, &product, tools->files);
  task->result->worker = reply->worker;
  task->result->counts = answer->counts;
  LtsStepCount generated = answer->counts.generated;
  task->result->codegen_skipped = generated.all > 0 && generated.reused == generated.all;
  memcpy(task->result->steps, answer->steps, sizeof answer->steps);
  queue->compilation->finished(task, queue->compilation->data);
  return TRUE;
}

gboolean lts_compile_tasks(const LtsCompilation *compilation, GArray *tasks, GError **error) {
  const LtsBackendTools *tools = compilation->tools;
  g_autoptr(GPtrArray) open = g_ptr_array_new();
  for (guint i = 0; i < tasks->len; i++)
    if (compilation->checks || !g_array_index(tasks, LtsTask, i).reuse)
      g_ptr_array_add(open, &g_array_index(tasks, LtsTask, i));
  g_ptr_array_sort_with_data(open, compare_tasks, GUINT_TO_POINTER(compilation->first));
  gboolean is_cold = open->len == tasks->len;
  guint64 build = (guint64)g_random_int() << 32 | g_random_int();

  /* A host does not get to say which of our files it wants. Such a backend runs here this once. */
  g_autoptr(GPtrArray) returned = g_ptr_array_new();
  LtsBatch away = {&lts_request_compile, open->len, prepare_job, finish_job,
                   &(Queue){compilation, build, is_cold, open, returned}};
  if (compilation->hosts &&
      !lts_remote_run(compilation->hosts, &away, tools->cache, tools->cancellable, error))
    return FALSE;
  GPtrArray *rest = compilation->hosts ? returned : open;
  LtsBatch here = {&lts_request_compile, rest->len, prepare_job, finish_job,
                   &(Queue){compilation, build, is_cold, rest}};
  return lts_workers_run(tools->workers, &here, tools->cancellable, error);
}
