/* --bench, --score and --rounds, as `tune` and `modes` share them. */
#pragma once

#include "core/tune/bench.h"

typedef struct {
  char *command;
  char *score;
  int rounds;
} LtsBenchOptions;

// clang-format off
#define LTS_BENCH_ENTRIES(options)                                                                 \
  {"bench", 0, 0, G_OPTION_ARG_FILENAME, &(options).command,                                       \
   N_("A shell command that measures the program, which {} stands for"), N_("COMMAND")},           \
  {"score", 0, 0, G_OPTION_ARG_STRING, &(options).score,                                           \
   N_("The command's time (default), or the number that it prints: a cost, or a rate"),            \
   "time|printed|rate"},                                                                           \
  {"rounds", 0, 0, G_OPTION_ARG_INT, &(options).rounds,                                            \
   N_("Measure each program N times (default: by the noise)"), "N"}
// clang-format on

/* `spec` borrows from `options`. */
gboolean lts_bench_options_read(const LtsBenchOptions *options, LtsBenchSpec *spec, GError **error);
void lts_bench_options_clear(LtsBenchOptions *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsBenchOptions, lts_bench_options_clear)
