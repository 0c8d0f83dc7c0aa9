/* ltoscope export: writes something of a run to a file or a folder. */
#include "app/cli/commands.h"
#include "app/cli/export.h"

#include <stdio.h>
#include <sys/stat.h>

static const struct {
  const char *name;
  gboolean (*run)(LtsCli *cli, GError **error);
} kinds[] = {
    {"objects", lts_cli_export_objects}, {"plans", lts_cli_export_plans},
    {"graph", lts_cli_export_graph},     {"trace", lts_cli_export_trace},
    {"report", lts_cli_export_report},
};

static gboolean is_same_file(const char *one, const char *other) {
  struct stat first;
  struct stat second;
  return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

gboolean lts_cli_write_export(const LtsCli *cli, gint64 run, const char *data, gsize size,
                              GError **error) {
  const char *path = cli->arguments[1];
  if (g_str_equal(path, "-") || is_same_file(path, "/dev/stdout"))
    return fwrite(data, 1, size, stdout) == size || lts_fail_errno(error, _("standard output"));
  if (is_same_file(path, cli->workspace))
    return lts_fail(error, LTS_ERROR_USAGE, _("%s is the workspace; export to another file"), path);
  g_autoptr(GFile) file = g_file_new_for_path(path);
  if (!g_file_replace_contents(file, data, size, NULL, FALSE, G_FILE_CREATE_NONE, NULL, NULL,
                               error))
    return FALSE;
  if (!cli->json) {
    lts_cli_print(_("Wrote %s.\n"), path);
    return TRUE;
  }
  g_autoptr(JsonBuilder) json = json_builder_new();
  lts_json_begin_object(json, NULL);
  lts_json_add_int(json, "run", run);
  lts_json_add_text(json, "path", path);
  json_builder_end_object(json);
  lts_cli_print_json(json);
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
  for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
    if (g_str_equal(kinds[i].name, *word))
      return kinds[i].run(cli, error);
    names[i] = kinds[i].name;
  }
  g_autofree char *all = g_strjoinv(", ", (GStrv)names);
  return lts_fail(error, LTS_ERROR_USAGE, _("“%s” cannot be exported; the kinds are %s"), *word,
                  all);
}

const LtsCommand lts_command_export = {"export", "objects|plans|graph|trace|report PATH",
                                       N_("Write a run's objects, plans, graph, trace or report"),
                                       run};
