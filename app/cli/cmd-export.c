/* ltoscope export: writes something of a run to a file or a folder. */
#include "app/cli/commands.h"
#include "app/cli/export.h"

static const struct {
  const char *name;
  gboolean (*run)(LtsCli *cli, GError **error);
} kinds[] = {
    {"objects", lts_cli_export_objects},
};

/* The kind may come after options, so it is the first word that is no option's value. */
static GStrv find_kind(GStrv arguments) {
  for (GStrv word = arguments + 1; *word; word++) {
    if (**word != '-')
      return word;
    if (word[1] && g_strv_contains((const char *[]){"-w", "--workspace", "--run", NULL}, *word))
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
