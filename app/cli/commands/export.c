/* ltoscope export KIND PATH: writes something of a run to a file or a folder. */
#include "core/export/export.h"
#include "app/cli/cli.h"
#include "core/base/files.h"
#include "core/base/nearest.h"
#include "core/base/output.h"
#include "core/report/build/trace.h"
#include "core/report/graph/layout.h"
#include "core/report/show/summary.h"

#include <stdio.h>

#define MOST_DEPTH 10

static const char *launcher, *function, *module, *against;
static LtsGraphRequest focus = {LTS_NONE, LTS_NONE, LTS_NONE, .depth = 1};

static const GOptionEntry options[] = {
    {"launcher", 0, 0, G_OPTION_ARG_FILENAME, &launcher,
     N_("plans: put this before each backend's command, such as “srun”"), N_("COMMAND")},
    {"function", 0, 0, G_OPTION_ARG_FILENAME, &function,
     N_("graph: the calls around this function, instead of the modules"), N_("NAME")},
    {"module", 0, 0, G_OPTION_ARG_FILENAME, &module, N_("graph: the modules around this one"),
     N_("NAME")},
    {"depth", 0, 0, G_OPTION_ARG_INT, &focus.depth,
     N_("graph: how many steps from it (default: 1)"), N_("N")},
    {"references", 0, 0, G_OPTION_ARG_NONE, &focus.with_references,
     N_("graph: follow references as well as calls")},
    {"against", 0, 0, G_OPTION_ARG_STRING, &against, N_("report: show what changed since this run"),
     N_("RUN")},
    G_OPTION_ENTRY_NULL,
};

static gboolean print_result(const LtsCli *cli, const LtsRun *run, LtsDoc *result) {
  return lts_cli_print(cli, lts_doc_data(result, lts_id("run", run->info->id)));
}

/* The path `-` is standard output. */
static gboolean write_file(const LtsCli *cli, const LtsRun *run, const char *data, gsize size,
                           GError **error) {
  const char *path = cli->arguments[1];
  if (g_str_equal(path, "-") || lts_file_is_same(path, "/dev/stdout"))
    return fwrite(data, 1, size, stdout) == size || lts_fail_errno(error, _("standard output"));
  g_autoptr(GBytes) content = g_bytes_new_static(data, size);
  g_auto(GStrv) inputs = lts_export_dup_input_paths(cli->store, run);
  return lts_output_save(path, content, 0666, inputs, error) &&
         print_result(cli, run,
                      lts_doc_say(NULL, NULL, _("Wrote {path}."), lts_code("path", path)));
}

static gboolean export_objects(LtsCli *cli, LtsRun *run, GError **error) {
  const char *folder = cli->arguments[1];
  g_auto(GStrv) inputs = lts_export_dup_input_paths(cli->store, run);
  if (!lts_objects_export(run, folder, inputs, error))
    return FALSE;
  LtsDoc *result = lts_doc_section(NULL, NULL, NULL);
  LtsDoc *objects = lts_doc_list(result, "objects", NULL);
  for (LtsModuleId id = 0; id < run->link->index->n_modules; id++) {
    g_autofree char *name = lts_objects_dup_name(run, id);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (name)
      lts_doc_item(objects, NULL, lts_module("module", run->link->index, id),
                   lts_text("path", path));
  }
  guint count = objects->children->len;
  lts_doc_say(result, NULL, lts_plural("Wrote {} object to {}.", "Wrote {} objects to {}.", count),
              lts_count(NULL, count), lts_code(NULL, folder));
  return print_result(cli, run, result);
}

static void note_differences(const LtsRun *run) {
  int level = (int)lts_settings_get(run->info->settings, LTS_KNOB_LTO_O);
  int codegen_level = run->line->backend.codegen_level;
  if (level < 2 || (codegen_level >= 0 && codegen_level != level))
    lts_cli_note("%s", _("clang has one level for optimizing and for generating code, and this "
                         "run has two, so its objects will differ from the run's."));
  if (run->line->backend.dwo_directory)
    lts_cli_note("%s", _("The objects will hold the debug info that the run split off."));
}

static gboolean export_plans(LtsCli *cli, LtsRun *run, GError **error) {
  const char *path = cli->arguments[1];
  /* The folder holds the workspace's commands, ready to be run. */
  if (!lts_store_check_trust(cli->store, cli->trust, error) ||
      !lts_plans_export(run, path, launcher, cli->cancellable, error))
    return FALSE;
  note_differences(run);
  g_autofree char *program = g_path_get_basename(run->line->output);
  LtsDoc *result = lts_doc_say(
      NULL, NULL, _("Wrote run {} to {path}. Run ninja there to build {program}."),
      lts_id(NULL, run->info->id), lts_code("path", path), lts_code("program", program));
  return print_result(cli, run, result);
}

static gboolean export_graph(LtsCli *cli, LtsRun *run, GError **error) {
  if (function && module)
    return lts_fail(error, LTS_ERROR_USAGE, _("give either --function or --module"));
  if (focus.depth < 1 || focus.depth > MOST_DEPTH)
    return lts_fail(error, LTS_ERROR_USAGE, _("--depth takes a number from 1 to %d"), MOST_DEPTH);
  g_autoptr(LtsScene) scene = lts_scene_new(cli->store, run, error);
  if (!scene ||
      (function &&
       (focus.focus = lts_names_find_symbol(scene->names, function, error)) == LTS_NONE) ||
      (module && (focus.module = lts_names_find_module(scene->names, module, error)) == LTS_NONE))
    return FALSE;
  g_autoptr(LtsGraph) graph = lts_graph_new_neighbourhood(scene, cli->store, &focus, error);
  g_autoptr(GBytes) picture =
      graph ? lts_graph_render(graph, cli->arguments[1], cli->cancellable, error) : NULL;
  if (picture && graph->n_left_out)
    lts_cli_note(_("Pairs of modules with few imports are left out (%u); choose a part with "
                   "--module or --function."),
                 graph->n_left_out);
  return picture &&
         write_file(cli, run, g_bytes_get_data(picture, NULL), g_bytes_get_size(picture), error);
}

static gboolean export_trace(LtsCli *cli, LtsRun *run, GError **error) {
  g_autofree char *trace = lts_trace_format(run);
  return write_file(cli, run, trace, strlen(trace), error);
}

static gboolean export_report(LtsCli *cli, LtsRun *run, GError **error) {
  g_autoptr(LtsRun) baseline = NULL;
  if (against && !(baseline = lts_cli_load_run(cli, against, error)))
    return FALSE;
  g_autofree char *page = lts_report_format(cli->store, run, baseline, cli->cancellable, error);
  return page && write_file(cli, run, page, strlen(page), error);
}

static gboolean run(LtsCli *cli, GError **error) {
  static const char *const kinds[] = {"objects", "plans", "graph", "trace", "report", NULL};
  const struct {
    gboolean (*write)(LtsCli *cli, LtsRun *run, GError **error);
    gboolean has_options;
  } exports[] = {{export_objects},
                 {export_plans, launcher || cli->trust},
                 {export_graph, function || module || focus.depth != 1 || focus.with_references},
                 {export_trace},
                 {export_report, against != NULL}};
  guint kind = 0;
  if (!lts_choose_word(cli->arguments[0], kinds, &kind, error))
    return FALSE;
  for (guint other = 0; kinds[other]; other++)
    if (other != kind && exports[other].has_options)
      return lts_fail(error, LTS_ERROR_USAGE,
                      _("an option is for “export %s” alone; see “ltoscope export --help”"),
                      kinds[other]);
  g_autoptr(LtsRun) run = lts_cli_load_run(cli, cli->run, error);
  return run && exports[kind].write(cli, run, error);
}

const LtsCommand lts_command_export = {"export",
                                       "objects|plans|graph|trace|report PATH",
                                       N_("Write a run's objects, plans, graph, trace or report"),
                                       run,
                                       options,
                                       LTS_TAKES_RUN | LTS_TAKES_TRUST};
