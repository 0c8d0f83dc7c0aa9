/* `ltoscope record`: stores the LTO link of a command, a build folder or an archive. */
#include "app/cli/cli.h"
#include "core/base/output.h"
#include "core/base/paths.h"
#include "core/capture/command/build-system.h"
#include "core/capture/record/linker.h"
#include "core/capture/recording.h"
#include "core/capture/snapshot/survey.h"
#include "core/store/targets.h"
#include "core/summary/module.h"

#include <string.h>

static gboolean skip_link, verbose, all;
static const char *from;

static const GOptionEntry options[] = {
    {"all", 'a', 0, G_OPTION_ARG_NONE, &all, N_("Keep every LTO link of the build")},
    {"skip-link", 0, 0, G_OPTION_ARG_NONE, &skip_link,
     N_("Spare the real linker for a lone link command or the target")},
    {"from", 0, 0, G_OPTION_ARG_FILENAME, &from,
     N_("Record from a Ninja build folder or an lld --reproduce archive"), N_("PATH")},
    {"verbose", 'v', 0, G_OPTION_ARG_NONE, &verbose, N_("List every input")},
    G_OPTION_ENTRY_NULL,
};

/* The first is for JSON. */
static const char *const input_kinds[][2] = {
    [LTS_INPUT_BITCODE] = {"bitcode", N_("bitcode")},
    [LTS_INPUT_NATIVE] = {"native", N_("native object")},
    [LTS_INPUT_FAT] = {"fat", N_("fat object")},
    [LTS_INPUT_ARCHIVE] = {"archive", N_("archive")},
    [LTS_INPUT_THIN_ARCHIVE] = {"thin-archive", N_("thin archive")},
    [LTS_INPUT_SHARED] = {"shared", N_("shared library")},
    [LTS_INPUT_OTHER] = {"other", N_("script or data")},
};

static const char *const output_kinds[][2] = {
    [LTS_OUTPUT_EXECUTABLE] = {"executable", N_("executable at a fixed address")},
    [LTS_OUTPUT_PIE] = {"pie", N_("position-independent executable")},
    [LTS_OUTPUT_SHARED] = {"shared", N_("shared library")},
    [LTS_OUTPUT_RELOCATABLE] = {"relocatable", N_("relocatable object")},
};

static void add_inputs(LtsDoc *document, const LtsRecipe *recipe, GPtrArray *inputs) {
  LtsDoc *sums =
      lts_doc_table(document, NULL, _("Inputs"), _("Files"), _("Size"), _("Kept in the workspace"));
  LtsDoc *table = lts_doc_table(document, "inputs", _("Kind"), _("Size"), _("Input"), "");
  if (!verbose)
    lts_doc_only(table, LTS_IN_JSON);
  struct {
    gint64 n_files, n_kept, bytes;
  } totals[G_N_ELEMENTS(input_kinds)] = {0};
  for (guint i = 0; i < inputs->len; i++) {
    const LtsInput *input = inputs->pdata[i];
    g_autofree char *place = lts_path_resolve(recipe->directory, input->path);
    gboolean kept = !g_file_test(place, G_FILE_TEST_EXISTS);
    lts_doc_row(table,
                lts_word("kind", input_kinds[input->kind][0], _(input_kinds[input->kind][1])),
                lts_bytes("bytes", (gint64)input->size), lts_code("path", input->path),
                lts_text(NULL, kept ? _("kept in the workspace") : ""), lts_flag("kept", kept));
    totals[input->kind].n_files++;
    totals[input->kind].n_kept += kept;
    totals[input->kind].bytes += (gint64)input->size;
  }
  for (LtsInputKind kind = 0; kind < G_N_ELEMENTS(input_kinds); kind++)
    if (totals[kind].n_files > 0)
      lts_doc_row(sums, lts_text(NULL, _(input_kinds[kind][1])),
                  lts_count(NULL, totals[kind].n_files), lts_bytes(NULL, totals[kind].bytes),
                  totals[kind].n_kept ? lts_count(NULL, totals[kind].n_kept) : lts_text(NULL, ""));
}

static LtsDoc *describe(const LtsCli *cli, const LtsRecipe *recipe, const LtsRecording *recording) {
  const LtsLinkLine *line = recording->line;
  const GPtrArray *files = recording->snapshot->files;
  g_autoptr(GPtrArray) modules = g_ptr_array_new_null_terminated(files->len, NULL, TRUE);
  for (guint i = 0; i < files->len; i++)
    g_ptr_array_add(modules, (char *)((const LtsLinkedFile *)files->pdata[i])->name);
  g_autofree char *name = lts_record_dup_name(recipe);
  g_autofree char *output = lts_recipe_dup_output(recipe);
  g_autofree char *settings = lts_settings_format(line->settings);
  g_autofree char *for_llvm = g_strjoinv(" ", line->backend.llvm_options);
  const char *const *kind = output_kinds[line->output_kind];
  LtsDoc *document = lts_doc_section(
      NULL, NULL,
      lts_plural("Recorded the link of {} ({output_kind}, {} bitcode module) in {}.",
                 "Recorded the link of {} ({output_kind}, {} bitcode modules) in {}.", files->len),
      lts_code(NULL, name), lts_word("output_kind", kind[0], _(kind[1])),
      lts_count(NULL, files->len), lts_code(NULL, cli->workspace));
  lts_doc_data(document, lts_text("output", output), lts_text("directory", recipe->directory),
               lts_text("linker", recipe->linker),
               lts_text("linker_version", recipe->linker_version),
               lts_text("caveat", recording->caveat), lts_text("settings", settings),
               lts_texts("llvm_options", (const char *const *)line->backend.llvm_options),
               lts_texts("arguments", (const char *const *)recipe->arguments),
               lts_texts("modules", (const char *const *)modules->pdata));
  lts_doc_say(document, _("Settings"), "{}",
              lts_code(NULL, *settings ? settings : _("LLVM's defaults")));
  if (*for_llvm)
    lts_doc_say(document, _("For LLVM"), "{}", lts_code(NULL, for_llvm));
  add_inputs(document, recipe, recording->snapshot->inputs);
  return document;
}

/* For a script, the links to choose from. The error lists them for a person. */
static void print_links_json(LtsCli *cli, GPtrArray *links) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(links->len, g_free, TRUE);
  for (guint i = 0; i < links->len; i++)
    g_ptr_array_add(names, lts_record_dup_name(links->pdata[i]));
  LtsDoc *document = lts_doc_section(NULL, NULL, NULL);
  lts_doc_data(document, lts_texts("links", (const char *const *)names->pdata));
  lts_cli_print(cli, document);
}

/* What a build would refuse should not be recorded. */
static LtsRecording *check(const LtsCli *cli, LtsRecipe *recipe, LtsCache *cache, GError **error) {
  g_autoptr(LtsRecording) recording = lts_recording_new(recipe, cache, cli->cancellable, error);
  g_autoptr(GPtrArray) modules = recording ? lts_modules_read(recording->snapshot, cache, NULL,
                                                              NULL, g_get_num_processors(), error)
                                           : NULL;
  return modules ? g_steal_pointer(&recording) : NULL;
}

/* A link that a project has is recorded anew, and leaves the others as they are. */
static LtsStore *open_for(const LtsCli *cli, const LtsRecipe *recipe, GError **error) {
  LtsStore *store = lts_store_open(cli->workspace, LTS_STORE_CREATE, error);
  g_autoptr(GPtrArray) targets = store ? lts_store_load_targets(store, NULL) : NULL;
  for (guint i = 0; targets && i < targets->len; i++) {
    const LtsTarget *target = targets->pdata[i];
    if (lts_build_system_is_same_target(target->recipe, recipe))
      lts_store_narrow(store, target->name);
  }
  return store;
}

static gboolean save_all(LtsCli *cli, GPtrArray *links, LtsCache *cache, GError **error) {
  g_autoptr(GPtrArray) targets = lts_target_array_new();
  g_autoptr(LtsDoc) doc =
      lts_doc_section(NULL, NULL, _("Recorded {} links in {}."), lts_count(NULL, links->len),
                      lts_code(NULL, cli->workspace));
  LtsDoc *table = lts_doc_table(doc, "targets", _("Link"), _("Kind"), _("Modules"), _("Settings"));
  g_autofree char *caveat = NULL;
  while (links->len > 0) {
    LtsRecipe *recipe = g_ptr_array_steal_index(links, 0);
    char *name = lts_record_dup_name(recipe);
    lts_target_array_add(targets, name, recipe);
    g_autoptr(LtsRecording) recording = check(cli, recipe, cache, error);
    if (!recording) {
      g_prefix_error(error, "%s: ", name);
      return FALSE;
    }
    const char *const *kind = output_kinds[recording->line->output_kind];
    g_autofree char *settings = lts_settings_format(recording->line->settings);
    LtsDoc *row =
        lts_doc_row(table, lts_code("target", name), lts_text(NULL, _(kind[1])),
                    lts_count(NULL, recording->snapshot->files->len), lts_code(NULL, settings));
    g_ptr_array_add(row->children, lts_doc_only(describe(cli, recipe, recording), LTS_IN_JSON));
    caveat = caveat ? caveat : g_steal_pointer(&recording->caveat);
  }
  g_autoptr(LtsStore) store = lts_store_open(cli->workspace, LTS_STORE_CREATE, error);
  if (!store || !lts_store_save_targets(store, targets, error))
    return FALSE;
  lts_cli_print(cli, g_steal_pointer(&doc));
  if (caveat)
    lts_cli_note("%s", caveat);
  return TRUE;
}

static gboolean save(LtsCli *cli, GPtrArray *links, const char *target, LtsCache *cache,
                     GError **error) {
  LtsRecipe *recipe = lts_record_choose(links, target, error);
  if (!recipe && cli->json)
    print_links_json(cli, links);
  g_autoptr(LtsRecording) recording = recipe ? check(cli, recipe, cache, error) : NULL;
  if (!recording)
    return FALSE;
  g_autoptr(LtsStore) store = open_for(cli, recipe, error);
  g_autoptr(LtsRecipe) earlier = store ? lts_store_load_recipe(store, NULL) : NULL;
  if (!store || !lts_store_save_recipe(store, recipe, error))
    return FALSE;
  g_autofree char *replacement = lts_recording_dup_replacement(recipe, earlier);
  g_autofree char *replaced = replacement ? lts_recipe_dup_output(earlier) : NULL;
  LtsDoc *document = describe(cli, recipe, recording);
  lts_doc_data(document, lts_text("replaced", replaced));
  lts_cli_print(cli, document);
  if (replacement)
    lts_cli_note("%s", replacement);
  if (recording->caveat)
    lts_cli_note("%s", recording->caveat);
  return TRUE;
}

/* The link is run once more, since only a run has a thin link to ask. `failure` is the
 * command's, or NULL if that has not run the link. */
static gboolean save_failed(LtsCli *cli, LtsRecipe *recipe, const GError *failure, GError **error) {
  lts_linker_identify(recipe, NULL);
  g_autoptr(LtsLinkLine) line = lts_link_line_parse((const char *const *)recipe->arguments, error);
  cli->store = line ? open_for(cli, recipe, error) : NULL;
  g_autoptr(LtsRecipe) earlier = cli->store ? lts_store_load_recipe(cli->store, NULL) : NULL;
  if (!cli->store || !lts_store_save_recipe(cli->store, recipe, error))
    return FALSE;
  g_autofree char *replacement = lts_recording_dup_replacement(recipe, earlier);
  if (replacement)
    lts_cli_note("%s", replacement);
  LtsBuild build = cli->build;
  build.recipe = recipe;
  build.settings = line->settings;
  build.warn = NULL;
  g_autoptr(GError) again = NULL;
  gint64 done = lts_engine_build(cli->store, &build, cli->cancellable, &again);
  if (g_cancellable_set_error_if_cancelled(cli->cancellable, error))
    return FALSE;
  g_autofree char *name = lts_record_dup_name(recipe);
  g_autofree char *cause = done ? NULL
                                : g_strjoin("\n", failure ? failure->message : again->message,
                                            failure ? again->message : NULL, NULL);
  if (done)
    return lts_fail(
        error, LTS_ERROR_TOOL,
        _("%s\nIts link of %s wrote nothing, and is recorded in %s. With ltoscope’s lld "
          "that link succeeds, as run %d."),
        failure ? failure->message : "", name, cli->workspace, (int)done);
  return lts_fail(error, LTS_ERROR_TOOL,
                  lts_store_find_failed_run(cli->store)
                      ? _("%s\nThe link of %s is recorded in %s all the same, and “ltoscope why "
                          "SYMBOL” answers from its thin link.")
                      : _("%s\nThe link of %s is recorded in %s all the same."),
                  cause, name, cli->workspace);
}

/* A build can take long, so a mistake in -w should show before it. A failed recording should
 * leave no workspace behind. */
static gboolean check_workspace(const LtsCli *cli, GError **error) {
  if (!g_file_test(cli->workspace, G_FILE_TEST_EXISTS))
    return lts_output_check(cli->workspace, NULL, error);
  g_autoptr(LtsStore) store = lts_store_open(cli->workspace, LTS_STORE_CREATE, error);
  return store != NULL;
}

/* A path that exists is taken from here, wherever the build runs and by whatever links. */
static char *dup_target(const char *typed) {
  return typed && strchr(typed, '/') && g_file_test(typed, G_FILE_TEST_IS_REGULAR)
             ? lts_path_dup_physical(typed)
             : g_strdup(typed);
}

static gboolean run(LtsCli *cli, GError **error) {
  gboolean has_command = cli->after_dashes && cli->after_dashes[0];
  if (has_command == (from != NULL))
    return lts_fail(
        error, LTS_ERROR_USAGE,
        _("give either a command after “--”, as in “ltoscope record -- make”, or --from PATH"));
  if (all && cli->target)
    return lts_fail(error, LTS_ERROR_USAGE, _("give either --all or --target"));
  g_autoptr(LtsCache) cache = check_workspace(cli, error) ? lts_cache_open(error) : NULL;
  if (!cache)
    return FALSE;
  g_autofree char *target = dup_target(cli->target);
  g_autoptr(GError) failure = NULL;
  LtsRecordRequest request = {.command = {(const char *const *)cli->after_dashes, "."},
                              .target = target,
                              .skip_link = skip_link,
                              .link_failure = &failure,
                              .wants_all = all};
  g_autoptr(GPtrArray) links = from ? lts_record_from(from, target, cache, cli->cancellable, error)
                                    : lts_record_command(&request, cache, cli->cancellable, error);
  if (links && failure)
    return save_failed(cli, links->pdata[0], failure, error);
  if (links && all && links->len > 1)
    return save_all(cli, links, cache, error);
  if (!links || save(cli, links, target, cache, &failure))
    return links != NULL;
  if (lts_survey_is_duplicate(failure))
    return save_failed(cli, lts_record_choose(links, target, NULL), NULL, error);
  g_propagate_error(error, g_steal_pointer(&failure));
  return FALSE;
}

const LtsCommand lts_command_record = {
    "record",
    "[--skip-link] [--all | --target NAME] -- COMMAND… | --from PATH",
    N_("Record the LTO link of a command or a build"),
    run,
    options,
    LTS_TAKES_COMMAND};
