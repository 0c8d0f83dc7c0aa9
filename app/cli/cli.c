#include "app/cli/cli.h"

#include <stdio.h>
#include <string.h>

/* Whether `word` is, in full, an option that takes a value. */
static gboolean awaits_value(const GOptionEntry *entries, const char *word) {
  for (const GOptionEntry *entry = entries; entry && entry->long_name; entry++)
    if (g_str_has_prefix(word, "--")
            ? g_str_equal(word + 2, entry->long_name)
            : word[0] == '-' && word[1] && word[1] == entry->short_name && !word[2])
      return entry->arg != G_OPTION_ARG_NONE;
  return FALSE;
}

/* People write `-j8`, as for make, which GOption would take for two options. */
static void detach_values(GStrv *arguments, const GOptionEntry *entries,
                          const GOptionEntry *shared) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  for (GStrv word = *arguments; *word; word++) {
    const char *text = *word;
    g_autofree char *option = g_strndup(text, 2);
    if (strlen(text) > 2 && (awaits_value(entries, option) || awaits_value(shared, option)))
      g_strv_builder_add_many(words, option, text + 2, NULL);
    else
      g_strv_builder_add(words, text);
    /* The next word is a value, whatever it looks like: `--set -import-instr-limit=5`. */
    if (word[1] && (awaits_value(entries, text) || awaits_value(shared, text)))
      g_strv_builder_add(words, *++word);
  }
  g_strfreev(*arguments);
  *arguments = g_strv_builder_end(words);
}

gboolean lts_cli_parse(LtsCli *cli, const GOptionEntry *entries, guint min_arguments,
                       guint max_arguments, GError **error) {
  const GOptionEntry shared[] = {
      {"workspace", 'w', 0, G_OPTION_ARG_FILENAME, &cli->workspace,
       N_("The workspace (default: project.ltoscope)"), N_("FILE")},
      {"json", 0, 0, G_OPTION_ARG_NONE, &cli->json, N_("Print the result as JSON"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  const LtsCommand *command = cli->command;
  g_autofree char *program = g_strconcat("ltoscope ", command->name, NULL);
  g_set_prgname(program);
  g_autoptr(GOptionContext) context = g_option_context_new(command->usage);
  g_option_context_set_summary(context, _(command->summary));
  if (entries)
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
  g_option_context_add_main_entries(context, shared, GETTEXT_PACKAGE);

  detach_values(&cli->arguments, entries, shared);
  g_autoptr(GError) mistake = NULL;
  if (!g_option_context_parse_strv(context, &cli->arguments, &mistake))
    return lts_fail(error, LTS_ERROR_USAGE, _("%s; see “%s --help”"), mistake->message, program);
  GStrv with_name = cli->arguments;
  cli->arguments = g_strdupv(with_name + 1);
  g_strfreev(with_name);
  if (!cli->workspace)
    cli->workspace = g_strdup(LTS_USUAL_WORKSPACE);

  guint count = g_strv_length(cli->arguments);
  if (count > max_arguments)
    return lts_fail(error, LTS_ERROR_USAGE, _("unexpected argument “%s”; usage: %s %s"),
                    cli->arguments[max_arguments], program, command->usage);
  if (count < min_arguments)
    return lts_fail(error, LTS_ERROR_USAGE, _("an argument is missing; usage: %s %s"), program,
                    command->usage);
  return TRUE;
}

void lts_cli_print(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vprintf(format, arguments);
  va_end(arguments);
}

void lts_cli_note(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *line = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  (void)fprintf(stderr, "%s\n", line);
}

void lts_cli_print_json(JsonBuilder *json) {
  g_autofree char *text = lts_json_to_string(json);
  lts_cli_print("%s\n", text);
}
