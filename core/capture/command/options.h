/* The options of lld that take a value or that matter to LTO. Any other is a plain flag. */
#pragma once

#include "core/capture/command/arguments.h"

typedef struct {
  /* `-name` takes one dash or two, `--name` only two, and a single letter only one. The end says
   * where the value is:
   *   name     none
   *   name*    joined to the name
   *   name_    in the next word
   *   name+    joined, or in the next word
   *   name:    after `=`, or in the next word */
  const char *spelling;
  LtsArgumentRole role;
  const char *name; /* As in LtsArgument. */
} LtsOption;

/* Finds the option with the longest name that fits `word`. `value` is set if the word holds one,
 * and `wants_word` if the next word does. */
const LtsOption *lts_option_find(const char *word, const char **value, gboolean *wants_word);

/* The same for what follows `-plugin-opt`. */
const LtsOption *lts_option_find_plugin(const char *text, const char **value);

/* The role of one of LLVM's options, such as `-import-cutoff=3`. */
LtsArgumentRole lts_option_get_llvm_role(const char *option);
