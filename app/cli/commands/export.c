/* ltoscope export: writes something of a run to a file or a folder. */
#include "app/cli/commands/export.h"
#include "app/cli/commands.h"
#include "app/cli/workspace.h"
#include "core/base/files.h"
#include "core/base/nearest.h"
#include "core/base/output.h"
#include "core/export/inputs.h"

#include <stdio.h>

static const struct {
  const char *name;
  gboolean (*run)(LtsCli *cli, GError **error);
} kinds[] = {
    {"objects", lts_cli_export_objects}, {"plans", lts_cli_export_plans},
    {"graph", lts_cli_export_graph},     {"trace", lts_cli_export_trace},
    {"report", lts_cli_export_report},
};

gboolean lts_cli_write_export(const LtsCli *cli, LtsStore *store, const LtsRun *run,
                              const char *data, gsize size, GError **error) {
  const char *path = cli->arguments[1];
  if (g_str_equal(path, "-") || lts_file_is_same(path, "/dev/stdout"))
    return fwrite(data, 1, size, stdout) == size || lts_fail_errno(error, _("standard output"));
  g_auto(GStrv) inputs = lts_export_dup_input_paths(store, run);
  g_autoptr(GBytes) content = g_bytes_new_static(data, size);
  if (!lts_output_save(path, content, 0666, inputs, error))
    return FALSE;
  g_autoptr(LtsDoc) doc = lts_doc_say(NULL, NULL, _("Wrote {path}."), lts_id("run", run->info->id),
                                      lts_code("path", path));
  lts_cli_print_document(cli, doc);
  return TRUE;
}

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
  return lts_choose_word(*word, names, &kind, error) && kinds[kind].run(cli, error);
}

const LtsCommand lts_command_export = {"export", "objects|plans|graph|trace|report PATH",
                                       N_("Write a run's objects, plans, graph, trace or report"),
                                       run};
