/* ltoscope export KIND PATH: writes something of a run to a file or a folder. */
#include "app/cli/commands.h"
#include "app/cli/workspace.h"
#include "core/base/files.h"
#include "core/base/nearest.h"
#include "core/base/output.h"
#include "core/export/inputs.h"
#include "core/export/objects.h"
#include "core/export/plans-folder.h"
#include "core/export/trace.h"
#include "core/report/graph/layout.h"
#include "core/report/show/page.h"

#include <stdio.h>

#define MOST_DEPTH 10

typedef struct {
  LtsCli *cli;
  char *number; /* --run */
  const char *path;
  LtsStore *store;
  LtsRun *run;
  GStrv inputs;
  LtsDoc *result; /* NULL if the export itself went to standard output. */
} Export;

static void export_clear(Export *export) {
  g_free(export->number);
  g_clear_pointer(&export->run, lts_run_unref);
  g_clear_pointer(&export->store, lts_store_close);
  g_strfreev(export->inputs);
  g_clear_pointer(&export->result, lts_doc_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Export, export_clear)

/* Reads the kind's own options, and loads the run. */
static gboolean begin(Export *export, const GOptionEntry *entries, GError **error) {
  if (!lts_cli_parse(export->cli, entries, 2, 2, error) ||
      !(export->run = lts_cli_load_run(export->cli, export->number, &export->store, error)))
    return FALSE;
  export->path = export->cli->arguments[1];
  export->inputs = lts_export_dup_input_paths(export->store, export->run);
  return TRUE;
}

/* The path `-` is standard output. */
static gboolean write_file(Export *export, const char *data, gsize size, GError **error) {
  if (g_str_equal(export->path, "-") || lts_file_is_same(export->path, "/dev/stdout"))
    return fwrite(data, 1, size, stdout) == size || lts_fail_errno(error, _("standard output"));
  g_autoptr(GBytes) content = g_bytes_new_static(data, size);
  export->result = lts_doc_say(NULL, NULL, _("Wrote {path}."), lts_code("path", export->path));
  return lts_output_save(export->path, content, 0666, export->inputs, error);
}

static gboolean export_objects(Export *export, GError **error) {
  if (!begin(export, (GOptionEntry[]){LTS_RUN_OPTION(&export->number), G_OPTION_ENTRY_NULL}, error))
    return FALSE;
  const LtsIndex *index = export->run->link->index;
  export->result = lts_doc_section(NULL, NULL, NULL);
  LtsDoc *objects = lts_doc_list(export->result, "objects", NULL);
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    g_autofree char *name = lts_objects_dup_name(export->run, module);
    g_autofree char *path = g_build_filename(export->path, name, NULL);
    if (name)
      lts_doc_item(objects, NULL, lts_module("module", index, module), lts_text("path", path));
  }
  guint count = objects->children->len;
  lts_doc_say(export->result, NULL,
              lts_plural("Wrote {} object to {}.", "Wrote {} objects to {}.", count),
              lts_count(NULL, count), lts_code(NULL, export->path));
  return lts_objects_export(export->run, export->path, export->inputs, error);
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

static gboolean export_plans(Export *export, GError **error) {
  g_autofree char *launcher = NULL;
  gboolean trust = FALSE;
  const GOptionEntry entries[] = {
      LTS_RUN_OPTION(&export->number),
      {"launcher", 0, 0, G_OPTION_ARG_FILENAME, &launcher,
       N_("Put this before each backend's command, such as “srun”"), N_("COMMAND")},
      LTS_TRUST_OPTION(&trust),
      G_OPTION_ENTRY_NULL,
  };
  /* The folder holds the workspace's commands, ready to be run. */
  const LtsConsent *consent =
      begin(export, entries, error) ? lts_store_check_trust(export->store, trust, error) : NULL;
  if (!consent || !lts_plans_export(export->run, consent, export->path, launcher,
                                    export->cli->cancellable, error))
    return FALSE;
  note_differences(export->run);
  g_autofree char *program = g_path_get_basename(export->run->line->output);
  export->result =
      lts_doc_say(NULL, NULL, _("Wrote run {} to {path}. Run ninja there to build {program}."),
                  lts_id(NULL, export->run->info->id), lts_code("path", export->path),
                  lts_code("program", program));
  return TRUE;
}

static gboolean find_focus(const LtsScene *scene, const char *function, const char *module,
                           LtsGraphRequest *request, GError **error) {
  if (function)
    return (request->focus = lts_names_find_symbol(scene->names, function, error)) != LTS_NONE;
  return !module ||
         (request->module = lts_names_find_module(scene->names, module, error)) != LTS_NONE;
}

static gboolean export_graph(Export *export, GError **error) {
  g_autofree char *function = NULL;
  g_autofree char *module = NULL;
  int depth = 1;
  LtsGraphRequest request = {LTS_NONE, LTS_NONE, LTS_NONE};
  const GOptionEntry entries[] = {
      LTS_RUN_OPTION(&export->number),
      {"function", 0, 0, G_OPTION_ARG_FILENAME, &function,
       N_("The calls around this function, instead of the modules"), N_("NAME")},
      {"module", 0, 0, G_OPTION_ARG_FILENAME, &module, N_("The modules around this one"),
       N_("NAME")},
      {"depth", 0, 0, G_OPTION_ARG_INT, &depth, N_("How many steps from it (default: 1)"), N_("N")},
      {"references", 0, 0, G_OPTION_ARG_NONE, &request.with_references,
       N_("Follow references as well as calls"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  if (!begin(export, entries, error))
    return FALSE;
  if (function && module)
    return lts_fail(error, LTS_ERROR_USAGE, _("give either --function or --module"));
  if (depth < 1 || depth > MOST_DEPTH)
    return lts_fail(error, LTS_ERROR_USAGE, _("--depth takes a number from 1 to %d"), MOST_DEPTH);
  request.depth = (guint)depth;
  g_autoptr(LtsScene) scene = lts_scene_new(export->store, export->run, error);
  if (!scene || !find_focus(scene, function, module, &request, error))
    return FALSE;
  g_autoptr(LtsGraph) graph = lts_graph_new_neighbourhood(scene, export->store, &request, error);
  g_autoptr(GBytes) picture =
      graph ? lts_graph_render(graph, export->path, export->cli->cancellable, error) : NULL;
  if (picture && graph->n_left_out)
    lts_cli_note(_("Pairs of modules with few imports are left out (%u); choose a part with "
                   "--module or --function."),
                 graph->n_left_out);
  return picture &&
         write_file(export, g_bytes_get_data(picture, NULL), g_bytes_get_size(picture), error);
}

static gboolean export_trace(Export *export, GError **error) {
  const GOptionEntry entries[] = {LTS_RUN_OPTION(&export->number), G_OPTION_ENTRY_NULL};
  g_autofree char *trace = begin(export, entries, error) ? lts_trace_format(export->run) : NULL;
  return trace && write_file(export, trace, strlen(trace), error);
}

static gboolean export_report(Export *export, GError **error) {
  g_autofree char *against = NULL;
  const GOptionEntry entries[] = {
      LTS_RUN_OPTION(&export->number),
      {"against", 0, 0, G_OPTION_ARG_STRING, &against, N_("Show what changed since this run"),
       N_("RUN")},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(LtsRun) baseline = NULL;
  if (!begin(export, entries, error) ||
      (against && !(baseline = lts_cli_load_run(export->cli, against, &export->store, error))))
    return FALSE;
  g_autofree char *page =
      lts_report_format(export->store, export->run, baseline, export->cli->cancellable, error);
  return page && write_file(export, page, strlen(page), error);
}

static const struct {
  const char *name;
  gboolean (*write)(Export *export, GError **error);
} kinds[] = {
    {"objects", export_objects}, {"plans", export_plans},   {"graph", export_graph},
    {"trace", export_trace},     {"report", export_report},
};

/* The kind may come after options, so it is the first word that is no option's value. */
static GStrv find_kind(GStrv arguments) {
  for (GStrv word = arguments + 1; *word; word++) {
    if (**word != '-')
      return word;
    if (word[1] &&
        g_strv_contains((const char *[]){"-w", "--workspace", "--run", "--against", "--function",
                                         "--module", "--depth", "--launcher", NULL},
                        *word))
      word++;
  }
  return NULL;
}

static gboolean run(LtsCli *cli, GError **error) {
  GStrv word = find_kind(cli->arguments);
  if (!word)
    return lts_cli_parse(cli, NULL, 2, 2, error);
  const char *names[G_N_ELEMENTS(kinds) + 1] = {0};
  for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
    names[i] = kinds[i].name;
  guint kind = 0;
  g_auto(Export) export = {cli};
  if (!lts_choose_word(*word, names, &kind, error) || !kinds[kind].write(&export, error))
    return FALSE;
  if (export.result)
    lts_cli_print_document(cli, lts_doc_data(export.result, lts_id("run", export.run->info->id)));
  return TRUE;
}

const LtsCommand lts_command_export = {"export", "objects|plans|graph|trace|report PATH",
                                       N_("Write a run's objects, plans, graph, trace or report"),
                                       run};
