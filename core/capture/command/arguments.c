#include "core/capture/command/arguments.h"

#include "core/base/i18n.h"
#include "core/capture/command/options.h"

#include <string.h>

static void adopt(LtsArgument *argument, const LtsOption *option) {
  argument->role = option ? option->role : LTS_ARGUMENT_PLAIN;
  argument->name = option && option->name ? option->name : "";
}

static void read_plugin_option(LtsArgument *argument) {
  const LtsOption *option = lts_option_find_plugin(argument->value, &argument->value);
  if (option)
    adopt(argument, option);
  else if (*argument->value == '-')
    argument->role = LTS_ARGUMENT_LLVM;
}

static gboolean read_option(LtsArgument *argument, const char *following, GError **error) {
  gboolean wants_word;
  adopt(argument, lts_option_find(argument->word, &argument->value, &wants_word));
  if (wants_word && !following)
    return lts_fail(error, LTS_ERROR_INPUT, _("the linker option “%s” lacks its value"),
                    argument->word);
  if (wants_word)
    argument->value = argument->next_word = following;
  if (g_str_equal(argument->name, "plugin-opt"))
    read_plugin_option(argument);
  if (g_str_equal(argument->name, "block-sections") &&
      g_strv_contains((const char *[]){"all", "labels", "none", NULL}, argument->value))
    argument->role = LTS_ARGUMENT_PLAIN;
  if (argument->role == LTS_ARGUMENT_LLVM)
    argument->role = lts_option_get_llvm_role(argument->value);
  return TRUE;
}

GArray *lts_arguments_split(const char *const *words, GError **error) {
  g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(LtsArgument));
  while (*words) {
    LtsArgument argument = {
        .role = LTS_ARGUMENT_INPUT, .name = "", .word = *words, .value = *words};
    if (argument.word[0] == '-' && argument.word[1] && !read_option(&argument, words[1], error))
      return NULL;
    /* lld passes over an empty word. */
    if (*argument.word)
      g_array_append_val(arguments, argument);
    words += argument.next_word ? 2 : 1;
  }
  return g_steal_pointer(&arguments);
}

const char *lts_arguments_get_last(GArray *arguments, const char *name) {
  for (guint i = arguments->len; i > 0; i--) {
    const LtsArgument *argument = &g_array_index(arguments, LtsArgument, i - 1);
    if (g_str_equal(argument->name, name))
      return argument->value;
  }
  return NULL;
}

gboolean lts_arguments_get_flag(GArray *arguments, const char *name, gboolean usual) {
  for (guint i = arguments->len; i > 0; i--) {
    const char *found = g_array_index(arguments, LtsArgument, i - 1).name;
    gboolean negated = g_str_has_prefix(found, "no-");
    if (g_str_equal(found + (negated ? strlen("no-") : 0), name))
      return !negated;
  }
  return usual;
}

const char *lts_arguments_get_output(GArray *arguments) {
  const char *output = lts_arguments_get_last(arguments, "output");
  return output ? output : "a.out";
}

const char *lts_argument_get_path(const LtsArgument *argument) {
  switch (argument->role) {
  case LTS_ARGUMENT_INPUT:
  case LTS_ARGUMENT_SCRIPT:
  case LTS_ARGUMENT_FILE:
  case LTS_ARGUMENT_LTO_FILE:
    return argument->value;
  case LTS_ARGUMENT_LLVM: {
    const char *equals = strchr(argument->value, '=');
    return equals ? equals + 1 : NULL;
  }
  default:
    return NULL;
  }
}

gboolean lts_argument_is_incidental(const LtsArgument *argument) {
  return argument->role == LTS_ARGUMENT_OUTPUT || argument->role == LTS_ARGUMENT_REPORT ||
         argument->role == LTS_ARGUMENT_NO_EFFECT;
}

char *lts_argument_dup_text(const LtsArgument *argument) {
  return g_strjoin(" ", argument->word, argument->next_word, NULL);
}
