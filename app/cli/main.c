/* The command line: picks a subcommand, and turns its result into an exit status. */
#include "app/cli/commands.h"
#include "core/base/paths.h"

#include <glib-unix.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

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

static const LtsCommand *find_command(const char *name) {
  for (const LtsCommand *const *command = commands; *command; command++)
    if (g_str_equal((*command)->name, name))
      return *command;
  return NULL;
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

static int run_command(const LtsCommand *command, char **argv) {
  LtsCli cli = {.command = command, .cancellable = g_cancellable_new()};
  watch_signals(cli.cancellable);
  g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
  for (; *argv && !g_str_equal(*argv, "--"); argv++)
    g_strv_builder_add(arguments, *argv);
  cli.arguments = g_strv_builder_end(arguments);
  cli.after_dashes = *argv ? argv + 1 : NULL;

  g_autoptr(GError) error = NULL;
  gboolean done = command->run(&cli, &error);
  if (done && (fflush(stdout) != 0 || ferror(stdout)))
    done = lts_fail_errno(&error, _("standard output"));
  g_strfreev(cli.arguments);
  g_free(cli.workspace);
  g_object_unref(cli.cancellable);
  if (done)
    return EXIT_SUCCESS;
  (void)fflush(stdout);
  lts_cli_note("ltoscope: %s", error->message);
  return g_error_matches(error, LTS_ERROR, LTS_ERROR_USAGE) ? EXIT_USAGE : EXIT_FAILURE;
}

int main(int argc, char **argv) {
  lts_paths_bind_locale();
  if (argc < 2) {
    print_help(stderr);
    return EXIT_USAGE;
  }
  if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[1])) {
    print_help(stdout);
    return EXIT_SUCCESS;
  }
  if (g_str_equal(argv[1], "--version")) {
    lts_cli_print("ltoscope %s (LLVM %s)\n", LTS_VERSION, LTS_LLVM_VERSION);
    return EXIT_SUCCESS;
  }
  const LtsCommand *command = find_command(argv[1]);
  if (!command) {
    lts_cli_note(_("ltoscope: there is no command “%s”"), argv[1]);
    print_help(stderr);
    return EXIT_USAGE;
  }
  return run_command(command, argv + 1);
}
