/* What every subcommand shares: its options, its workspace, and how it prints. */
#pragma once

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/report/document.h"

#define LTS_USUAL_WORKSPACE "project.ltoscope"

typedef struct LtsCli LtsCli;

typedef struct {
  const char *name;
  const char *usage;   /* What follows the options, such as "[RUN]". */
  const char *summary; /* One line, to pass through _(). */
  gboolean (*run)(LtsCli *cli, GError **error);
  gboolean takes_command; /* After `--` comes a command to run. Otherwise, more arguments. */
} LtsCommand;

struct LtsCli {
  const LtsCommand *command;
  GStrv arguments;           /* After lts_cli_parse(): those that are not options. */
  GStrv after_dashes;        /* What follows `--`, or NULL. */
  char *workspace;           /* -w */
  gboolean json;             /* --json */
  GCancellable *cancellable; /* Cancelled by Ctrl-C and SIGTERM. */
};

/* Reads -w, --json and `entries`, and checks the number of arguments. */
gboolean lts_cli_parse(LtsCli *cli, const GOptionEntry *entries, guint min_arguments,
                       guint max_arguments, GError **error);

/* Prints a line about progress or trouble to standard error. */
void lts_cli_note(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Prints the result: as JSON with --json, and otherwise as text that fits the terminal. */
void lts_cli_print_document(const LtsCli *cli, const LtsDoc *document);
/* JSON is held back until this, so that it is one value whatever happens. `error` is optional, and
 * becomes its member "error". */
void lts_cli_finish_json(const GError *error);
