/* The command line. A command is a file in commands/ that defines an LtsCommand: main.c has its
 * options read and checked, and then runs it. What options hold lasts as long as the process. */
#pragma once

#include "core/engine/engine.h"
#include "core/report/document.h"
#include "core/tune/bench/bench.h"

/* The options that several commands take. */
typedef enum {
  LTS_TAKES_USUAL = 0, /* -w, --target and --json, which all take. */
  LTS_TAKES_RUN = 1 << 0,
  LTS_TAKES_TRUST = 1 << 1,
  LTS_TAKES_JOBS = 1 << 2,
  LTS_TAKES_SET = 1 << 3,
  LTS_TAKES_MODE = 1 << 4,
  LTS_TAKES_HOSTS = 1 << 5,
  LTS_TAKES_BENCH = 1 << 6,   /* With --score and --rounds. */
  LTS_TAKES_COMMAND = 1 << 7, /* After `--` comes a command to run. Otherwise, more arguments. */
  LTS_BUILDS = LTS_TAKES_TRUST | LTS_TAKES_JOBS | LTS_TAKES_SET,
} LtsSharedOptions;

typedef struct {
  GStrv arguments;           /* Those that are not options. */
  GStrv after_dashes;        /* What follows `--`, or NULL. */
  GCancellable *cancellable; /* Cancelled by Ctrl-C and SIGTERM. */
  const char *workspace;
  gboolean json;
  const char *run;
  gboolean trust;
  LtsBenchSpec bench;
  LtsBuild build;  /* Has -j, --hosts and the progress bar; see lts_cli_load_recipe(). */
  LtsStore *store; /* Once it is open. */
  const char *target;
  LtsDoc *collector; /* If set, it gets what is printed: see project.h. */
  gint64 latest;     /* If set, the run that `latest` means. */
} LtsCli;

typedef struct {
  const char *name;
  const char *usage;   /* Its arguments, as in "RUN [RUN]" or "RUN…", and then any options. */
  const char *summary; /* One line, to pass through _(). NULL hides it, and leaves its words raw. */
  gboolean (*run)(LtsCli *cli, GError **error);
  const GOptionEntry *options; /* Its own, if any. No number among them can be negative. */
  LtsSharedOptions shared;
} LtsCommand;

extern const LtsCommand lts_command_bisect, lts_command_build, lts_command_cache, lts_command_calls,
    lts_command_compare, lts_command_delete, lts_command_demo, lts_command_export,
    lts_command_flags, lts_command_gui, lts_command_knobs, lts_command_lesson, lts_command_modes,
    lts_command_plan, lts_command_profile, lts_command_record, lts_command_runs, lts_command_show,
    lts_command_subprocess, lts_command_tune, lts_command_verify, lts_command_why,
    lts_command_worker;

/* options.c. `words` begins with the command's name. */
gboolean lts_cli_parse(LtsCli *cli, const LtsCommand *command, GStrv words, GError **error);
/* The settings of `recipe`, with --set and --mode on top. */
LtsSettings *lts_cli_dup_settings(const LtsRecipe *recipe, GError **error);

/* quantity.c: amounts as people type them. "1" and "1%" are both the share 0.01. */
gboolean lts_cli_parse_percent(const char *text, double *share, GError **error);
gboolean lts_cli_parse_duration(const char *text, double *seconds, GError **error);
/* A bare number could be bytes or gigabytes, so only 0 is taken. */
gboolean lts_cli_parse_size(const char *text, guint64 *bytes, GError **error);

/* workspace.c. Each opens the workspace if need be, which must exist. */
gboolean lts_cli_open_store(LtsCli *cli, GError **error);
/* RUN is a number, a label or `latest`. NULL, as for an argument left out, is the latest too. */
gboolean lts_cli_find_run(LtsCli *cli, const char *text, gint64 *id, GError **error);
LtsRun *lts_cli_load_run(LtsCli *cli, const char *text, GError **error);
/* Completes `cli->build` with the recorded link and its settings. */
gboolean lts_cli_load_recipe(LtsCli *cli, GError **error);

/* terminal.c. Sets up the signals and the progress bar. */
void lts_cli_start(LtsCli *cli);
/* Prints a line about progress or trouble to standard error. */
void lts_cli_note(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* The same on a terminal, if a second passes before anything else is printed. */
void lts_cli_note_if_slow(const char *message);
void lts_cli_hide_progress(void);
/* Prints a result, as JSON or as text that fits the terminal, and frees it. FALSE for NULL. */
gboolean lts_cli_print(const LtsCli *cli, LtsDoc *document);
/* JSON is held back until this, so that it is one value whatever happens. `error` is optional, and
 * becomes its member "error". */
void lts_cli_finish_json(const GError *error);

/* commands/gui.c. Returns only if it fails. `workspace` is NULL for the start page. */
gboolean lts_cli_become_window(const char *workspace, GError **error);
