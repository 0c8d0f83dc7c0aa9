#include "app/cli/cli.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Whether `word` is, in full, an option that takes a value. */
static gboolean awaits_value(const GOptionEntry *entries, const char *word) {
  for (const GOptionEntry *entry = entries; entry && entry->long_name; entry++)
    if (g_str_has_prefix(word, "--")
            ? g_str_equal(word + 2, entry->long_name)
            : word[0] == '-' && word[1] && word[1] == entry->short_name && !word[2])
      return entry->arg != G_OPTION_ARG_NONE;
  return FALSE;
}

/* People write `-j8` and a lone `-j`, as for make, and `-j=8`. GOption takes none of them. */
static void detach_values(GStrv *arguments, const GOptionEntry *entries,
                          const GOptionEntry *shared) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  for (GStrv word = *arguments; *word; word++) {
    const char *text = *word;
    g_autofree char *option = g_strndup(text, 2);
    if (g_str_equal(text, "-j") && awaits_value(entries, text) && (!word[1] || *word[1] == '-'))
      g_strv_builder_add(words, "--jobs=0");
    else if (strlen(text) > 2 && (awaits_value(entries, option) || awaits_value(shared, option)))
      g_strv_builder_add_many(words, option, text + 2 + (text[2] == '='), NULL);
    /* The next word is a value, whatever it looks like: `--set -import-instr-limit=5`. */
    else if (word[1] && (awaits_value(entries, text) || awaits_value(shared, text)))
      g_strv_builder_add_many(words, text, *++word, NULL);
    else
      g_strv_builder_add(words, text);
  }
  g_strfreev(*arguments);
  *arguments = g_strv_builder_end(words);
}

/* Leaves out the command's name. After `--`, an argument can begin with a dash. */
static void gather_arguments(LtsCli *cli) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_addv(words, (const char **)cli->arguments + 1);
  if (cli->after_dashes && !cli->command->takes_command)
    g_strv_builder_addv(words, (const char **)cli->after_dashes);
  g_strfreev(cli->arguments);
  cli->arguments = g_strv_builder_end(words);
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
  gather_arguments(cli);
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

void lts_cli_note(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *line = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  (void)fprintf(stderr, "%s\n", line);
}

static JsonNode *held_json;

static const char *get_error_kind(const GError *error) {
  static const char *const kinds[] = {[LTS_ERROR_USAGE] = "usage",
                                      [LTS_ERROR_INPUT] = "input",
                                      [LTS_ERROR_UNSUPPORTED] = "unsupported",
                                      [LTS_ERROR_TOOL] = "tool",
                                      [LTS_ERROR_WORKSPACE] = "workspace",
                                      [LTS_ERROR_NOT_FOUND] = "not-found",
                                      [LTS_ERROR_UNTRUSTED] = "untrusted",
                                      [LTS_ERROR_CHECK] = "check",
                                      [LTS_ERROR_HOST] = "host"};
  if (error->domain == LTS_ERROR && (gsize)error->code < G_N_ELEMENTS(kinds))
    return kinds[error->code];
  return g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED) ? "cancelled" : "system";
}

void lts_cli_finish_json(const GError *error) {
  g_autoptr(JsonNode) root = g_steal_pointer(&held_json);
  if (error) {
    g_autoptr(LtsDoc) failure = lts_doc_section(NULL, NULL, NULL, lts_kind(get_error_kind(error)),
                                                lts_text("message", error->message));
    if (!root || !JSON_NODE_HOLDS_OBJECT(root)) {
      g_clear_pointer(&root, json_node_unref);
      root = json_from_string("{}", NULL);
    }
    json_object_set_member(json_node_get_object(root), "error", lts_doc_to_json(failure));
  }
  g_autofree char *text = root ? json_to_string(root, TRUE) : NULL;
  if (text)
    (void)puts(text);
}

/* 0 for a pipe or a file, where a line should stay whole, unless COLUMNS asks for a width. */
static guint get_line_width(void) {
  guint64 columns = 0;
  const char *asked = g_getenv("COLUMNS");
  if (asked && g_ascii_string_to_unsigned(asked, 10, 1, G_MAXUINT16, &columns, NULL))
    return (guint)columns;
  struct winsize size;
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

void lts_cli_print_document(const LtsCli *cli, const LtsDoc *document) {
  if (cli->json) {
    lts_cli_finish_json(NULL);
    held_json = lts_doc_to_json(document);
    return;
  }
  g_autofree char *text = lts_doc_to_text(document, get_line_width());
  /* Unlike g_print(), this leaves the bytes of names as they are. */
  (void)fputs(text, stdout);
}
