/* The command line: picks a subcommand, and turns its result into an exit status. */
#include "app/cli/cli.h"
#include "core/base/nearest.h"
#include "core/base/paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXIT_USAGE 2

/* In the order of the help. */
static const LtsCommand *const commands[] = {
    &lts_command_demo,   &lts_command_gui,     &lts_command_record,     &lts_command_build,
    &lts_command_plan,   &lts_command_runs,    &lts_command_show,       &lts_command_why,
    &lts_command_bisect, &lts_command_compare, &lts_command_tune,       &lts_command_modes,
    &lts_command_flags,  &lts_command_calls,   &lts_command_verify,     &lts_command_profile,
    &lts_command_export, &lts_command_lesson,  &lts_command_knobs,      &lts_command_cache,
    &lts_command_delete, &lts_command_worker,  &lts_command_subprocess, NULL};

static void print_help(FILE *stream) {
  (void)fprintf(stream, "%s\n\n", _("Usage: ltoscope COMMAND [OPTION…]"));
  for (const LtsCommand *const *command = commands; *command; command++)
    if ((*command)->summary)
      (void)fprintf(stream, "  %-9s %s\n", (*command)->name, _((*command)->summary));
  (void)fprintf(stream, "\n%s\n", _("“ltoscope COMMAND --help” describes one command."));
}

static const LtsCommand *find_command(const char *name, GError **error) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(G_N_ELEMENTS(commands), NULL, TRUE);
  for (const LtsCommand *const *command = commands; *command; command++) {
    if (g_str_equal((*command)->name, name))
      return *command;
    if ((*command)->summary)
      g_ptr_array_add(names, (char *)(*command)->name);
  }
  lts_fail(error, LTS_ERROR_USAGE, _("there is no command “%s”; did you mean “%s”?"), name,
           lts_nearest_word(name, (const char *const *)names->pdata));
  return NULL;
}

static gboolean is_shared_option(const char *word) {
  return g_str_has_prefix(word, "-w") || g_str_has_prefix(word, "--workspace") ||
         g_str_has_prefix(word, "--target") || g_str_equal(word, "--json");
}

/* The options that all commands share can come before the command, as git's do. */
static void move_command_first(char **words) {
  char **name = words;
  while (*name && is_shared_option(*name))
    name +=
        name[1] && g_strv_contains((const char *[]){"-w", "--workspace", "--target", NULL}, *name)
            ? 2
            : 1;
  for (; *name && name > words; name--) {
    char *option = name[-1];
    name[-1] = *name;
    *name = option;
  }
}

/* Ends `words` at `--`, and returns what follows it, or NULL. */
static GStrv cut_at_dashes(const LtsCommand *command, char **words) {
  while (*words && !g_str_equal(*words, "--"))
    words++;
  if (!*words)
    return NULL;
  *words++ = NULL;
  g_autoptr(GStrvBuilder) rest = g_strv_builder_new();
  /* A command can begin with variables, as in a shell: `-- CC=clang make`. */
  if ((command->shared & LTS_TAKES_COMMAND) && *words && (*words)[strcspn(*words, "=/")] == '=')
    g_strv_builder_add(rest, "env");
  g_strv_builder_addv(rest, (const char **)words);
  return g_strv_builder_end(rest);
}

static int run_command(char **words) {
  static LtsCli cli = {.workspace = LTS_USUAL_WORKSPACE};
  lts_cli_start(&cli);
  g_autoptr(GError) error = NULL;
  const LtsCommand *command = find_command(*words, &error);
  cli.arguments = words;
  cli.after_dashes = command ? cut_at_dashes(command, words) : NULL;
  gboolean done = command && (!command->summary || lts_cli_parse(&cli, command, words, &error)) &&
                  command->run(&cli, &error);
  lts_cli_hide_progress();
  g_clear_pointer(&cli.store, lts_store_close);

  gboolean is_misused = g_error_matches(error, LTS_ERROR, LTS_ERROR_USAGE);
  /* A wrong command line may not be read as far as --json. */
  cli.json |= is_misused && g_strv_contains((const char *const *)words, "--json");
  lts_cli_finish_json(!done && cli.json ? error : NULL);
  if ((fflush(stdout) != 0 || ferror(stdout)) && done)
    done = lts_fail_errno(&error, _("standard output"));
  if (done)
    return EXIT_SUCCESS;
  lts_cli_note("ltoscope: %s", error->message);
  return is_misused ? EXIT_USAGE : EXIT_FAILURE;
}

int main(int argc, char **argv) {
  lts_paths_bind_locale();
  char **words = argv + 1;
  move_command_first(words);
  if (argc < 2 || is_shared_option(*words)) {
    print_help(stderr);
    return EXIT_USAGE;
  }
  if (g_str_equal(*words, "help") && words[1]) {
    words[0] = words[1];
    words[1] = "--help";
  }
  if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, *words)) {
    print_help(stdout);
    return EXIT_SUCCESS;
  }
  if (g_str_equal(*words, "--version")) {
    (void)printf("ltoscope %s (LLVM %s)\n", LTS_VERSION, LTS_LLVM_VERSION);
    return EXIT_SUCCESS;
  }
  return run_command(words);
}
