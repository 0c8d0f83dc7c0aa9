/* `ltoscope record`: stores the LTO link of a command, a build folder or an archive. */
#include "core/capture/record/record.h"
#include "app/cli/commands.h"
#include "app/cli/table.h"
#include "core/base/format.h"
#include "core/base/output.h"
#include "core/base/paths.h"
#include "core/store/store.h"
#include "core/summary/module.h"

#include <string.h>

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

static gboolean is_kept(const LtsRecipe *recipe, const LtsInput *input) {
  g_autofree char *place = lts_path_resolve(recipe->directory, input->path);
  return !g_file_test(place, G_FILE_TEST_EXISTS);
}

static gboolean is_link_knob(LtsKnob knob) {
  return lts_knob_get_info(knob)->group != LTS_KNOB_GROUP_PARTITION;
}

static void print_inputs(const LtsRecipe *recipe, GPtrArray *inputs) {
  g_autoptr(LtsTable) table = lts_table_new("lrl");
  for (guint i = 0; i < inputs->len; i++) {
    const LtsInput *input = inputs->pdata[i];
    g_autofree char *path = g_strdup_printf(
        is_kept(recipe, input) ? _("%s (kept in the workspace)") : "%s", input->path);
    lts_table_add_row(table, _(input_kinds[input->kind][1]), lts_format_bytes(input->size).text,
                      path);
  }
  lts_cli_print("%s\n", _("Inputs"));
  lts_table_print(table, "  ");
}

static void print_settings(const LtsLinkLine *line) {
  g_autoptr(LtsTable) table = lts_table_new("lrl");
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++) {
    g_autofree char *value = lts_knob_format_value(knob, lts_settings_get(line->settings, knob));
    if (is_link_knob(knob))
      lts_table_add_row(table, lts_knob_get_info(knob)->name, value,
                        line->settings->is_set[knob] ? _("from the link") : _("unset"));
  }
  lts_cli_print("\n%s\n", _("Settings"));
  lts_table_print(table, "  ");
  g_autofree char *options = g_strjoinv(" ", line->backend.llvm_options);
  if (*options)
    lts_cli_print(_("  Other options for LLVM: %s\n"), options);
}

static void print_text(const LtsCli *cli, const LtsRecipe *recipe, const LtsRecording *recording) {
  print_inputs(recipe, recording->snapshot->inputs);
  print_settings(recording->line);
  g_autofree char *name = lts_record_dup_name(recipe);
  guint n_modules = recording->snapshot->files->len;
  lts_cli_print("\n");
  lts_cli_print(lts_plural("Recorded the link of %s (%s, %u bitcode module) in %s.\n",
                           "Recorded the link of %s (%s, %u bitcode modules) in %s.\n", n_modules),
                name, _(output_kinds[recording->line->output_kind][1]), n_modules, cli->workspace);
}

static void add_inputs(JsonBuilder *json, const LtsRecipe *recipe, const LtsSnapshot *snapshot) {
  lts_json_begin_array(json, "inputs");
  for (guint i = 0; i < snapshot->inputs->len; i++) {
    const LtsInput *input = snapshot->inputs->pdata[i];
    lts_json_begin_object(json, NULL);
    lts_json_add_text(json, "path", input->path);
    lts_json_add_text(json, "kind", input_kinds[input->kind][0]);
    lts_json_add_int(json, "bytes", (gint64)input->size);
    lts_json_add_bool(json, "kept", is_kept(recipe, input));
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  lts_json_begin_array(json, "modules");
  for (guint i = 0; i < snapshot->files->len; i++)
    lts_json_add_text(json, NULL, ((const LtsLinkedFile *)snapshot->files->pdata[i])->name);
  json_builder_end_array(json);
}

static void print_json(const LtsRecipe *recipe, const LtsRecording *recording) {
  g_autoptr(JsonBuilder) json = json_builder_new();
  g_autofree char *output = lts_recipe_dup_output(recipe);
  g_autofree char *settings = lts_settings_format(recording->line->settings);
  lts_json_begin_object(json, NULL);
  lts_json_add_text(json, "output", output);
  lts_json_add_text(json, "output_kind", output_kinds[recording->line->output_kind][0]);
  lts_json_add_text(json, "directory", recipe->directory);
  lts_json_add_text(json, "linker", recipe->linker);
  lts_json_add_text(json, "linker_version", recipe->linker_version);
  lts_json_add_text(json, "caveat", recording->caveat);
  lts_json_add_text(json, "settings", settings);
  GStrv options = recording->line->backend.llvm_options;
  lts_json_add_texts(json, "llvm_options", options, g_strv_length(options));
  lts_json_add_texts(json, "arguments", recipe->arguments, g_strv_length(recipe->arguments));
  add_inputs(json, recipe, recording->snapshot);
  json_builder_end_object(json);
  lts_cli_print_json(json);
}

/* For a script, the links to choose from. The error lists them for a person. */
static void print_links_json(GPtrArray *links) {
  g_autoptr(JsonBuilder) json = json_builder_new();
  lts_json_begin_object(json, NULL);
  lts_json_begin_array(json, "links");
  for (guint i = 0; i < links->len; i++) {
    g_autofree char *name = lts_record_dup_name(links->pdata[i]);
    lts_json_add_text(json, NULL, name);
  }
  json_builder_end_array(json);
  json_builder_end_object(json);
  lts_cli_print_json(json);
}

/* What a build would refuse should not be recorded. */
static gboolean check_modules(const LtsRecording *recording, LtsCache *cache, GError **error) {
  g_autoptr(GPtrArray) modules =
      lts_modules_read(recording->snapshot, cache, NULL, NULL, g_get_num_processors(), error);
  return modules != NULL;
}

static gboolean save(LtsCli *cli, GPtrArray *links, const char *target, LtsCache *cache,
                     GError **error) {
  LtsRecipe *recipe = lts_record_choose(links, target, error);
  if (!recipe && cli->json)
    print_links_json(links);
  g_autoptr(LtsRecording) recording =
      recipe ? lts_recording_new(recipe, cache, cli->cancellable, error) : NULL;
  if (!recording || !check_modules(recording, cache, error))
    return FALSE;
  g_autoptr(LtsStore) store = lts_store_open(cli->workspace, LTS_STORE_CREATE, error);
  if (!store || !lts_store_save_recipe(store, recipe, error))
    return FALSE;
  if (cli->json)
    print_json(recipe, recording);
  else
    print_text(cli, recipe, recording);
  if (recording->caveat)
    lts_cli_note("%s", recording->caveat);
  return TRUE;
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
  gboolean skip_link = FALSE;
  g_autofree char *typed = NULL;
  g_autofree char *from = NULL;
  const GOptionEntry entries[] = {
      {"target", 0, 0, G_OPTION_ARG_FILENAME, &typed,
       N_("The link to record, by its output or its build system’s name"), N_("NAME")},
      {"skip-link", 0, 0, G_OPTION_ARG_NONE, &skip_link,
       N_("Spare the real linker for a lone link command or the target"), NULL},
      {"from", 0, 0, G_OPTION_ARG_FILENAME, &from,
       N_("Record from a Ninja build folder or an lld --reproduce archive"), N_("PATH")},
      G_OPTION_ENTRY_NULL,
  };
  if (!lts_cli_parse(cli, entries, 0, 0, error))
    return FALSE;
  gboolean has_command = cli->after_dashes && cli->after_dashes[0];
  if (has_command == (from != NULL))
    return lts_fail(
        error, LTS_ERROR_USAGE,
        _("give either a command after “--”, as in “ltoscope record -- make”, or --from PATH"));
  g_autoptr(LtsCache) cache = check_workspace(cli, error) ? lts_cache_open(error) : NULL;
  if (!cache)
    return FALSE;
  g_autofree char *target = dup_target(typed);
  LtsRecordRequest request = {.command = {(const char *const *)cli->after_dashes, "."},
                              .target = target,
                              .skip_link = skip_link};
  g_autoptr(GPtrArray) links = from ? lts_record_from(from, target, cache, cli->cancellable, error)
                                    : lts_record_command(&request, cache, cli->cancellable, error);
  return links && save(cli, links, target, cache, error);
}

const LtsCommand lts_command_record = {
    "record", "[--skip-link] [--target NAME] -- COMMAND… | --from PATH",
    N_("Record the LTO link of a command or a build"), run, .takes_command = TRUE};
