/* The subcommands, in the order of the help. `X(name)` stands for `lts_command_name`, which
 * cmd-name.c defines. */
#pragma once

#include "app/cli/cli.h"

// clang-format off
#define LTS_COMMANDS(X) \
  X(demo) \
  X(gui) \
  X(record) \
  X(build) \
  X(plan) \
  X(runs) \
  X(show) \
  X(why) \
  X(compare) \
  X(tune) \
  X(modes) \
  X(flags) \
  X(verify) \
  X(profile) \
  X(export) \
  X(lesson) \
  X(knobs) \
  X(cache) \
  X(delete) \
  X(worker) \
  X(subprocess) \
  /* end */
// clang-format on

#define LTS_DECLARE_COMMAND(name) extern const LtsCommand lts_command_##name;
LTS_COMMANDS(LTS_DECLARE_COMMAND)
