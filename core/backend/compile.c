#include "core/backend/compile.h"

#include "core/backend/remote/remote.h"
#include "core/backend/reuse/rivals.h"
#include "core/backend/workers/channel.h"
#include "core/backend/workers/job.h"
#include "core/base/i18n.h"
#include "core/base/order.h"

typedef struct {
  const LtsCompilation *compilation;
  GArray *tasks;
  LtsNaming naming;
  GArray *misled; /* The tasks whose rivals our names put in another order than lld's do. */
} Queue;

static guint64 get_priority(const LtsTask *task, LtsModuleId first) {
  for (guint i = 0; i < task->unit->plans->len; i++)
    if (lts_unit_get_plan(task->unit, i)->module == first)
      return G_MAXUINT64;
  return task->unit->work;
}

static int compare_tasks(gconstpointer a, gconstpointer b, gpointer first) {
  guint64 left = get_priority(a, GPOINTER_TO_UINT(first));
  guint64 right = get_priority(b, GPOINTER_TO_UINT(first));
  return LTS_COMPARE(right, left);
}

static GVariant *prepare_job(guint item, gpointer data) {
  Queue *queue = data;
  const LtsUnit *unit = g_array_index(queue->tasks, LtsTask, item).unit;
  g_autoptr(GVariantDict) job = lts_job_new(unit, queue->naming, queue->compilation->cache);
  if (queue->naming == LTS_NAMING_STABLE)
    g_variant_dict_insert_value(job, "codegen-key",
                                lts_variant_new_data(&unit->config->codegen_key, sizeof(LtsHash)));
  g_variant_dict_insert(job, "fresh", "b", queue->compilation->fresh);
  return g_variant_dict_end(job);
}

static gboolean save_part(LtsCache *cache, GVariant *result, const char *key, LtsHash *content,
                          GError **error) {
  g_autoptr(GBytes) bytes = lts_variant_lookup_bytes(result, key);
  return !bytes || lts_cache_save_file(cache, bytes, content, error);
}

static gboolean save_product(LtsCache *cache, const LtsUnit *unit, GVariant *result,
                             LtsProduct *product, GError **error) {
  g_autoptr(LtsHistory) history = lts_history_load(unit, cache);
  if (!save_part(cache, result, "product", &product->object, error) ||
      !save_part(cache, result, "outcome", &product->outcome, error) ||
      !save_part(cache, result, "dwarf", &product->dwarf, error) ||
      !save_part(cache, result, "rivals", &product->rivals, error) ||
      !lts_history_save(history, product, NULL, cache, error))
    return FALSE;
  LtsHash ir_key;
  g_autoptr(GBytes) object = g_bytes_new(&product->object, sizeof product->object);
  return !lts_variant_lookup_data(result, "ir-key", &ir_key, sizeof ir_key) ||
         lts_cache_save_note(cache, ir_key, object, error);
}

/* The result of a job under lld's names, with ours. NULL if they cannot be put in. */
static GVariant *restore_names(GVariant *result, const LtsUnit *unit) {
  g_autoptr(GVariantDict) restored = g_variant_dict_new(result);
  g_autoptr(GBytes) object = lts_variant_lookup_bytes(result, "product");
  g_autoptr(GBytes) our_object = lts_elf_rename(object, lts_rename_from_lld, (gpointer)unit);
  if (!our_object)
    return NULL;
  g_variant_dict_insert_value(restored, "product", lts_variant_new_bytes(our_object));
  g_autoptr(GBytes) rivals = lts_variant_lookup_bytes(result, "rivals");
  if (rivals) {
    g_autoptr(GBytes) our_rivals = lts_rivals_rename(rivals, lts_rename_from_lld, (gpointer)unit);
    g_variant_dict_insert_value(restored, "rivals", lts_variant_new_bytes(our_rivals));
  }
  return g_variant_ref_sink(g_variant_dict_end(restored));
}

static gboolean accept_result(const Queue *queue, LtsTask *task, const LtsReply *reply,
                              GError **error) {
  g_autoptr(GVariant) parts = queue->naming == LTS_NAMING_STABLE
                                  ? g_variant_ref(reply->result)
                                  : restore_names(reply->result, task->unit);
  if (!parts)
    return lts_fail(error, LTS_ERROR_TOOL, _("LLVM generated no ELF object"));
  LtsProduct product = {0};
  if (!save_product(queue->compilation->cache, task->unit, parts, &product, error))
    return FALSE;
  LtsBackendResult *result = task->result;
  result->object = product.object;
  result->outcome = product.outcome;
  result->dwarf = product.dwarf;
  result->worker = reply->worker;
  g_variant_lookup(parts, "skipped", "b", &result->codegen_skipped);
  lts_variant_lookup_data(parts, "steps", result->steps, sizeof result->steps);
  task->messages = reply->messages;
  queue->compilation->finished(task, queue->compilation->data);
  return TRUE;
}

static gboolean finish_job(guint item, const LtsReply *reply, gpointer data, GError **error) {
  Queue *queue = data;
  LtsTask *task = &g_array_index(queue->tasks, LtsTask, item);
  g_autofree char *name = lts_unit_dup_name(task->unit);
  g_autofree char *what = g_strdup_printf(_("The backend of %s"), name);
  g_autofree char *messages = *reply->messages ? lts_job_restore_names(reply->messages) : NULL;
  LtsReply named = *reply;
  named.messages = messages ? messages : "";
  if (!lts_reply_check(&named, what, error))
    return FALSE;
  g_autoptr(GBytes) rivals = lts_variant_lookup_bytes(reply->result, "rivals");
  if (queue->naming == LTS_NAMING_OF_LLD || !rivals || lts_rivals_are_in_order(rivals, task->unit))
    return accept_result(queue, task, &named, error);
  g_array_append_val(queue->misled, *task);
  return TRUE;
}

static gboolean run_queue(Queue *queue, GCancellable *cancellable, GError **error) {
  const LtsCompilation *compilation = queue->compilation;
  LtsBatch batch = {"compile", queue->tasks->len, prepare_job, finish_job, queue};
  if (compilation->hosts && batch.n_items > 0)
    return lts_remote_run(compilation->hosts, &batch, compilation->cache, cancellable, error);
  return lts_workers_run(compilation->workers, &batch, cancellable, error);
}

gboolean lts_compile_tasks(const LtsCompilation *compilation, GArray *tasks,
                           GCancellable *cancellable, GError **error) {
  g_array_sort_with_data(tasks, compare_tasks, GUINT_TO_POINTER(compilation->first));
  g_autoptr(GArray) misled = g_array_new(FALSE, FALSE, sizeof(LtsTask));
  Queue first = {compilation, tasks, LTS_NAMING_STABLE, misled};
  Queue second = {compilation, misled, LTS_NAMING_OF_LLD};
  return run_queue(&first, cancellable, error) && run_queue(&second, cancellable, error);
}
