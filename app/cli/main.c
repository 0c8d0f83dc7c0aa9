/* The command line: picks a subcommand, and turns its result into an exit status. */
#include "app/cli/commands.h"
#include "core/base/nearest.h"
#include "core/base/paths.h"

#include <glib-unix.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  EXIT_USAGE = 2
};

#define ADDRESS(name) &lts_command_##name,
static const LtsCommand *const commands[] = {LTS_COMMANDS(ADDRESS) NULL};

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
         g_str_equal(word, "--json");
}

/* The options that all commands share can come before the command, as git's do. */
static void move_command_first(char **words) {
  char **name = words;
  while (*name && is_shared_option(*name))
    name += name[1] && (g_str_equal(*name, "-w") || g_str_equal(*name, "--workspace")) ? 2 : 1;
  for (; *name && name > words; name--) {
    char *option = name[-1];
    name[-1] = *name;
    *name = option;
  }
}

static gboolean cancel_work(gpointer cancellable) {
  g_cancellable_cancel(cancellable);
  /* The default action returns, so that a second Ctrl-C ends the process at once. */
  return G_SOURCE_REMOVE;
}

static gpointer await_signals(gpointer context) {
  for (;;)
    g_main_context_iteration(context, TRUE);
  return NULL;
}

/* The first source starts a thread of GLib's. That has to be over before a command calls exec(),
 * during which starting a thread fails, and GLib aborts. */
static void watch_signals(GCancellable *cancellable) {
  GMainContext *context = g_main_context_new();
  const int signals[] = {SIGINT, SIGTERM, SIGHUP};
  for (gsize i = 0; i < G_N_ELEMENTS(signals); i++) {
    g_autoptr(GSource) source = g_unix_signal_source_new(signals[i]);
    g_source_set_callback(source, cancel_work, g_object_ref(cancellable), g_object_unref);
    g_source_attach(source, context);
  }
  g_thread_unref(g_thread_new("signals", await_signals, context));
}

/* A command can begin with variables, as in a shell: `-- CC=clang make`. */
static GStrv dup_after_dashes(const LtsCommand *command, char **words) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  if (command->takes_command && *words && (*words)[strcspn(*words, "=/")] == '=')
    g_strv_builder_add(builder, "env");
  g_strv_builder_addv(builder, (const char **)words);
  return g_strv_builder_end(builder);
}

static int run_command(char **words) {
  g_autoptr(GError) error = NULL;
  LtsCli cli = {.command = find_command(*words, &error), .cancellable = g_cancellable_new()};
  watch_signals(cli.cancellable);
  g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
  for (; *words && !g_str_equal(*words, "--"); words++)
    g_strv_builder_add(arguments, *words);
  cli.arguments = g_strv_builder_end(arguments);
  cli.after_dashes = cli.command && *words ? dup_after_dashes(cli.command, words + 1) : NULL;
  /* A wrong command line may not be read as far as --json. */
  gboolean names_json = g_strv_contains((const char *const *)cli.arguments, "--json");

  gboolean done = cli.command && cli.command->run(&cli, &error);
  gboolean is_misused = g_error_matches(error, LTS_ERROR, LTS_ERROR_USAGE);
  lts_cli_finish_json(!done && (cli.json || (names_json && is_misused)) ? error : NULL);
  if ((fflush(stdout) != 0 || ferror(stdout)) && done)
    done = lts_fail_errno(&error, _("standard output"));
  g_strfreev(cli.arguments);
  g_strfreev(cli.after_dashes);
  g_free(cli.workspace);
  g_object_unref(cli.cancellable);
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
