#include "core/backend/link/final-link.h"

#include "core/backend/sizes/measure.h"
#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/order.h"
#include "core/base/paths.h"
#include "core/capture/command/arguments.h"
#include "core/capture/snapshot/snapshot.h"
#include "core/capture/snapshot/survey.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* lld writes each plan as STEM.TASK.PID.native.o.thinlto.bc beside its output, and expects the
 * object under that name without the last part. It lists them in JSON too, which spoils names
 * that are not UTF-8. */
#define PLAN_SUFFIX ".thinlto.bc"
#define PLAN_ENDING ".native.o" PLAN_SUFFIX

/* The distributor only tells us that lld is waiting, and waits for our answer. */
static const char *const distributor[] = {
    "--thinlto-distributor=" LTS_STAGE_OUTSIDE "/bin/sh",
    "--thinlto-distributor-arg=-c",
    "--thinlto-distributor-arg=echo >&3 && read -r answer <&3",
    "--thinlto-remote-compiler=" LTS_STAGE_OUTSIDE "/bin/false",
    NULL,
};

#define MAP LTS_STAGE_PRIVATE "/map"

const char *const lts_mapping_words[] = {"-Map=" MAP, "--print-gc-sections", "--print-icf-sections",
                                         NULL};

LtsFinalLink *lts_final_link_start(const LtsConsent *consent, const LtsRecipe *recipe,
                                   GPtrArray *inputs, const LtsSettings *settings, LtsKeep keep,
                                   const char *const *more, LtsCache *cache, GError **error) {
  g_auto(GStrv) words =
      lts_link_line_rewrite((const char *const *)recipe->arguments, settings, keep);
  g_autoptr(LtsStage) stage = lts_stage_new(recipe, inputs, cache, error);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, (const char **)distributor);
  g_strv_builder_addv(builder, (const char **)more);
  g_auto(GStrv) extra = g_strv_builder_end(builder);
  if (!stage || !lts_stage_start_lld(stage, consent, LTS_STAGE_SNAPSHOT, words,
                                     (const char *const *)extra, error))
    return NULL;
  LtsFinalLink link = {recipe, inputs, cache, g_steal_pointer(&stage)};
  return g_memdup2(&link, sizeof link);
}

void lts_final_link_free(LtsFinalLink *link) {
  lts_stage_free(link->stage);
  g_clear_pointer(&link->plans, g_ptr_array_unref);
  g_free(link);
}

static gboolean await_exit(LtsFinalLink *link, GCancellable *cancellable, GError **error) {
  if (lts_stage_wait(link->stage, _("The final link"), cancellable, error))
    return TRUE;
  lts_survey_explain_failure(link->recipe, link->inputs, link->cache, error);
  return FALSE;
}

static guint64 read_task(const char *plan) {
  const char *pid = g_strrstr_len(plan, (gssize)(strlen(plan) - strlen(PLAN_ENDING)), ".");
  return g_ascii_strtoull(g_strrstr_len(plan, pid - plan, ".") + 1, NULL, 10);
}

static int compare_tasks(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(read_task(*(char *const *)a), read_task(*(char *const *)b));
}

static gboolean list_plans(LtsFinalLink *link, GError **error) {
  g_autofree char *folder = g_path_get_dirname(link->stage->output);
  g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
  for (const char *name; listing && (name = g_dir_read_name(listing));)
    if (g_pattern_match_simple("*.*.*" PLAN_ENDING, name))
      g_ptr_array_add(link->plans, g_build_filename(folder, name, NULL));
  g_ptr_array_sort(link->plans, compare_tasks);
  return listing != NULL;
}

gboolean lts_final_link_await(LtsFinalLink *link, guint n_modules, GCancellable *cancellable,
                              GError **error) {
  if (link->plans)
    return TRUE;
  link->plans = g_ptr_array_new_with_free_func(g_free);
  /* Without a word from the distributor, lld has failed, or had nothing to distribute. */
  int channel = lts_process_get_channel(link->stage->lld);
  char signal;
  gboolean asked = lts_await_input(channel, 0, cancellable) > 0 &&
                   !g_cancellable_is_cancelled(cancellable) && read(channel, &signal, 1) == 1;
  if (!(asked ? list_plans(link, error) : await_exit(link, cancellable, error)))
    return FALSE;
  return link->plans->len == n_modules ||
         lts_fail(error, LTS_ERROR_TOOL, _("lld asked for %u objects, but it resolved %u modules"),
                  link->plans->len, n_modules);
}

static gboolean hand_over(LtsFinalLink *link, const GArray *objects, GError **error) {
  for (guint i = 0; i < objects->len; i++) {
    g_autofree char *object =
        lts_cache_dup_file_path(link->cache, g_array_index(objects, LtsHash, i));
    const char *plan = link->plans->pdata[i];
    g_autofree char *place = g_strndup(plan, strlen(plan) - strlen(PLAN_SUFFIX));
    if (symlink(object, place) != 0)
      return lts_fail_errno(error, object);
  }
  /* If lld has died meanwhile, waiting for it tells why. */
  send(lts_process_get_channel(link->stage->lld), "\n", 1, MSG_NOSIGNAL);
  return TRUE;
}

static gboolean save_rows(LtsFinalLink *link, const LtsElf *elf, LtsLinkedObjects *objects,
                          LtsProgram *program, GError **error) {
  g_autofree char *path = lts_stage_dup_place(link->stage, MAP);
  g_autofree char *text = NULL;
  if (!g_file_get_contents(path, &text, NULL, error))
    return FALSE;
  g_auto(LtsLinkMap) map = lts_link_map_parse(text, link->stage->result.output->str);
  g_autoptr(GBytes) rows = lts_program_measure(elf, &map, objects, &program->bss_padding);
  return lts_cache_save_file(link->cache, rows, &program->rows, error);
}

static gboolean save_program(LtsFinalLink *link, LtsLinkedObjects *objects, LtsProgram *program,
                             GError **error) {
  g_autoptr(GBytes) bytes = lts_file_map(link->stage->output, error);
  GPtrArray *late = link->stage->read;
  if (!bytes || (late->len > 0 && !lts_snapshot_add_late_inputs(link->recipe, link->inputs, late,
                                                                link->cache, error)))
    return FALSE;
  *program = (LtsProgram){.has_late_inputs = late->len > 0};
  LtsElf elf;
  if (!lts_elf_open(&elf, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)))
    elf = (LtsElf){0};
  program->sizes = lts_sizes_measure(&elf);
  return (!objects || save_rows(link, &elf, objects, program, error)) &&
         lts_cache_save_file(link->cache, bytes, &program->content, error);
}

/* The objects are read while lld links them. */
gboolean lts_final_link_finish(LtsFinalLink *link, const GArray *objects,
                               const LtsLinkContents *contents, LtsProgram *program,
                               GCancellable *cancellable, GError **error) {
  if (!lts_final_link_await(link, objects->len, cancellable, error))
    return FALSE;
  gboolean ended = link->stage->result.errors != NULL;
  if (!ended && !hand_over(link, objects, error))
    return FALSE;
  g_autoptr(LtsLinkedObjects) linked =
      contents ? lts_linked_objects_new(link->stage, objects, contents) : NULL;
  return (ended || await_exit(link, cancellable, error)) &&
         save_program(link, linked, program, error);
}

static gboolean deliver_report(const LtsFinalLink *link, const char *name, GError **error) {
  g_autofree char *draft = lts_stage_dup_place(link->stage, name);
  g_autoptr(GBytes) content = lts_file_map(draft, NULL);
  g_autofree char *index = g_strconcat(link->stage->output, LTS_WHOLE_INDEX_SUFFIX, NULL);
  /* lld has removed its temporary files. */
  if (g_str_equal(draft, link->stage->output) || g_str_has_prefix(draft, index) || !content)
    return TRUE;
  g_autofree char *path = lts_path_resolve(link->recipe->directory, name);
  if (g_str_has_suffix(name, ".dwo")) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777);
  }
  g_auto(GStrv) inputs = lts_link_dup_input_paths(link->recipe, link->inputs);
  return lts_output_save(path, content, 0666, inputs, error);
}

gboolean lts_final_link_deliver_reports(const LtsFinalLink *link, GString *printed,
                                        GError **error) {
  g_string_append(printed, link->stage->result.output->str);
  const GPtrArray *written = link->stage->written;
  for (guint i = 0; i < written->len; i++)
    if (!deliver_report(link, written->pdata[i], error))
      return FALSE;
  return TRUE;
}

GStrv lts_link_dup_input_paths(const LtsRecipe *recipe, GPtrArray *inputs) {
  GPtrArray *paths = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  for (guint i = 0; inputs && i < inputs->len; i++)
    g_ptr_array_add(paths,
                    lts_path_resolve(recipe->directory, ((LtsInput *)inputs->pdata[i])->path));
  g_autoptr(GArray) arguments = lts_arguments_split((const char *const *)recipe->arguments, NULL);
  for (guint i = 0; arguments && i < arguments->len; i++) {
    const char *path = lts_argument_get_path(lts_arguments_begin(arguments) + i);
    if (path)
      g_ptr_array_add(paths, lts_path_resolve(recipe->directory, path));
  }
  for (GStrv word = recipe->written; word && *word; word++)
    if (strchr(*word, '@'))
      g_ptr_array_add(paths, lts_path_resolve(recipe->directory, strchr(*word, '@') + 1));
  return (GStrv)g_ptr_array_free(paths, FALSE);
}

gboolean lts_deliver_file(LtsCache *cache, LtsHash content, const char *path, int mode,
                          GStrv inputs, GError **error) {
  g_autoptr(GBytes) bytes = lts_cache_load_file(cache, content);
  return bytes ? lts_output_save(path, bytes, mode, inputs, error) : lts_fail_uncached(error, path);
}

gboolean lts_deliver_into(LtsCache *cache, LtsHash content, const LtsOutputFolder *folder,
                          const char *name, GError **error) {
  g_autoptr(GBytes) bytes = lts_cache_load_file(cache, content);
  return bytes ? lts_output_folder_add(folder, name, g_bytes_get_data(bytes, NULL),
                                       g_bytes_get_size(bytes), error)
               : lts_fail_uncached(error, name);
}
