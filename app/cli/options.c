/* Reads a command's options and arguments. A mistake in them is reported as one, whatever the state
 * of the workspace. */
#include "app/cli/cli.h"
#include "core/backend/remote/hosts.h"
#include "core/base/nearest.h"

#define MAX_JOBS 1024

static const char *score, *mode;
static GStrv assignments;

static GArray *list_entries(LtsCli *cli, const LtsCommand *command) {
  const struct {
    LtsSharedOptions flag;
    GOptionEntry entry;
  } shared[] = {
      {LTS_TAKES_RUN,
       {"run", 0, 0, G_OPTION_ARG_STRING, &cli->run, N_("The run (default: the latest)"),
        N_("RUN")}},
      {LTS_TAKES_BENCH,
       {"bench", 0, 0, G_OPTION_ARG_FILENAME, &cli->bench.command,
        N_("A shell command that measures the program, which {} stands for"), N_("COMMAND")}},
      {LTS_TAKES_BENCH,
       {"score", 0, 0, G_OPTION_ARG_STRING, &score,
        N_("The command's time (default) or instructions, or the cost or rate that it prints"),
        "time|instructions|printed|rate"}},
      {LTS_TAKES_BENCH,
       {"rounds", 0, 0, G_OPTION_ARG_INT, &cli->bench.rounds,
        N_("Measure each program N times (default: by the noise)"), "N"}},
      {LTS_TAKES_SET,
       {"set", 's', 0, G_OPTION_ARG_FILENAME_ARRAY, &assignments,
        N_("Set a knob for this run alone; the value “unset” clears it"), N_("KNOB=VALUE")}},
      {LTS_TAKES_JOBS,
       {"jobs", 'j', 0, G_OPTION_ARG_INT, &cli->build.jobs,
        N_("Backends to run at once (default: one for each processor)"), "N"}},
      {LTS_TAKES_MODE,
       {"mode", 0, 0, G_OPTION_ARG_STRING, &mode,
        N_("thin (the default), full, partitioned or none"), N_("MODE")}},
      {LTS_TAKES_HOSTS,
       {"hosts", 0, 0, G_OPTION_ARG_FILENAME, &cli->build.hosts,
        N_("Run the backends on these machines, over ssh"), N_("HOST,…")}},
      {LTS_TAKES_TRUST,
       {"trust", 0, 0, G_OPTION_ARG_NONE, &cli->trust,
        N_("Run the commands of a workspace from another user or machine")}},
      {LTS_TAKES_USUAL,
       {"workspace", 'w', 0, G_OPTION_ARG_FILENAME, &cli->workspace,
        N_("The workspace (default: project.ltoscope)"), N_("FILE")}},
      {LTS_TAKES_USUAL,
       {"target", 0, 0, G_OPTION_ARG_FILENAME, &cli->target,
        N_("Only this link, by its output or its build system’s name"), N_("NAME")}},
      {LTS_TAKES_USUAL,
       {"json", 0, 0, G_OPTION_ARG_NONE, &cli->json, N_("Print the result as JSON")}},
  };
  GArray *entries = g_array_new(TRUE, FALSE, sizeof(GOptionEntry));
  for (const GOptionEntry *entry = command->options; entry && entry->long_name; entry++)
    g_array_append_vals(entries, entry, 1);
  for (gsize i = 0; i < G_N_ELEMENTS(shared); i++)
    if ((command->shared & shared[i].flag) == shared[i].flag)
      g_array_append_vals(entries, &shared[i].entry, 1);
  return entries;
}

/* Whether `word` is, in full, an option that takes a value. */
static gboolean awaits_value(const GOptionEntry *entries, const char *word) {
  for (const GOptionEntry *entry = entries; entry->long_name; entry++)
    if (g_str_has_prefix(word, "--")
            ? g_str_equal(word + 2, entry->long_name)
            : word[0] == '-' && word[1] && word[1] == entry->short_name && !word[2])
      return entry->arg != G_OPTION_ARG_NONE;
  return FALSE;
}

/* The words before `--`, in the form that GOption takes. People also write `-j8` and a lone `-j`,
 * as for make, and `-j=8`. */
static GStrv detach_values(GStrv word, const GOptionEntry *entries) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  for (; *word; word++) {
    const char *text = *word;
    g_autofree char *option = g_strndup(text, 2);
    if (g_str_equal(text, "-j") && awaits_value(entries, text) && (!word[1] || *word[1] == '-'))
      g_strv_builder_add(words, "--jobs=0");
    else if (strlen(text) > 2 && awaits_value(entries, option))
      g_strv_builder_add_many(words, option, text + 2 + (text[2] == '='), NULL);
    /* The next word is a value, whatever it looks like: `--set -import-instr-limit=5`. */
    else if (word[1] && awaits_value(entries, text))
      g_strv_builder_add_many(words, text, *++word, NULL);
    else
      g_strv_builder_add(words, text);
  }
  return g_strv_builder_end(words);
}

static gboolean apply_settings(LtsSettings *settings, GError **error) {
  for (GStrv assignment = assignments; assignment && *assignment; assignment++)
    if (!lts_settings_assign(settings, *assignment, error))
      return FALSE;
  return !mode || lts_mode_parse(mode, &settings->mode, error);
}

LtsSettings *lts_cli_dup_settings(const LtsRecipe *recipe, GError **error) {
  g_autoptr(LtsLinkLine) line = lts_link_line_parse((const char *const *)recipe->arguments, error);
  return line && apply_settings(line->settings, error) ? lts_settings_copy(line->settings) : NULL;
}

static gboolean check_values(LtsCli *cli, const GOptionEntry *entry, GError **error) {
  if (cli->build.jobs > MAX_JOBS)
    return lts_fail(error, LTS_ERROR_USAGE, _("-j takes a number from 1 to %d"), MAX_JOBS);
  for (; entry->long_name; entry++)
    if (entry->arg == G_OPTION_ARG_INT && *(int *)entry->arg_data < 0)
      return lts_fail(error, LTS_ERROR_USAGE, _("--%s cannot be negative"), entry->long_name);
  if (score && !lts_choose_word(score, lts_score_kind_names, &cli->bench.score, error))
    return FALSE;
  if (score && !cli->bench.command)
    return lts_fail(error, LTS_ERROR_USAGE, _("--score needs a --bench"));
  g_autoptr(GPtrArray) hosts = NULL;
  g_autoptr(LtsSettings) trial = lts_settings_new();
  return (!cli->build.hosts || (hosts = lts_hosts_parse(cli->build.hosts, error))) &&
         apply_settings(trial, error);
}

/* Each word of the usage before its options takes an argument, or with `…` all that are left. */
static gboolean check_count(GStrv argument, const char *program, const char *usage,
                            GError **error) {
  g_auto(GStrv) words = g_strsplit(usage, " ", -1);
  for (GStrv word = words; *word && !g_str_has_prefix(*word, "[-"); word++)
    if (*argument)
      argument += g_str_has_suffix(*word, "…") ? g_strv_length(argument) : 1;
    else if (**word != '[')
      return lts_fail(error, LTS_ERROR_USAGE, _("an argument is missing; usage: %s %s"), program,
                      usage);
  return !*argument || lts_fail(error, LTS_ERROR_USAGE, _("unexpected argument “%s”; usage: %s %s"),
                                *argument, program, usage);
}

gboolean lts_cli_parse(LtsCli *cli, const LtsCommand *command, GStrv words, GError **error) {
  g_autoptr(GArray) all = list_entries(cli, command);
  const GOptionEntry *entries = &g_array_index(all, GOptionEntry, 0);
  g_autofree char *program = g_strconcat("ltoscope ", command->name, NULL);
  g_set_prgname(program);
  g_autoptr(GOptionContext) context = g_option_context_new(command->usage);
  g_option_context_set_summary(context, _(command->summary));
  g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
  g_auto(GStrv) rest = detach_values(words, entries);
  g_autoptr(GError) mistake = NULL;
  if (!g_option_context_parse_strv(context, &rest, &mistake))
    return lts_fail(error, LTS_ERROR_USAGE, _("%s; see “%s --help”"), mistake->message, program);

  /* After `--`, an argument can begin with a dash. */
  g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
  g_strv_builder_addv(arguments, (const char **)rest + 1);
  if (cli->after_dashes && !(command->shared & LTS_TAKES_COMMAND))
    g_strv_builder_addv(arguments, (const char **)cli->after_dashes);
  cli->arguments = g_strv_builder_end(arguments);
  return check_count(cli->arguments, program, command->usage, error) &&
         check_values(cli, entries, error);
}
