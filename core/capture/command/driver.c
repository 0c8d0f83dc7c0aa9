#include "core/capture/command/driver.h"

#include "core/base/paths.h"
#include "core/capture/command/tool-names.h"

#include <fnmatch.h>
#include <string.h>

static const char *const drivers[] = {
    "cc",   "*-cc",        "c++",    "*-c++",         "*gcc",  "*gcc-[0-9]*",
    "*g++", "*g++-[0-9]*", "*clang", "*clang-[0-9]*", "rustc", LTS_LINKER_PATTERNS,
    NULL,
};
static const char *const launchers[] = {"env",     "nice",   "time", "ccache",
                                        "sccache", "distcc", "exec", NULL};
static const char *const shells[] = {"sh", "bash", "dash", NULL};

static gboolean is_one_of(const char *program, const char *const *patterns) {
  g_autofree char *name = g_path_get_basename(program);
  for (; *patterns; patterns++)
    if (fnmatch(*patterns, name, 0) == 0)
      return TRUE;
  return FALSE;
}

gboolean lts_driver_is_command(const char *const *words) {
  while (*words && (is_one_of(*words, launchers) || strchr(*words, '=')))
    words++;
  return *words && is_one_of(*words, drivers);
}

static char *dup_shell_text(const char *const *arguments, const char *directory) {
  if (g_str_equal(arguments[0], "-c"))
    return g_strdup(arguments[1]);
  g_autofree char *path = lts_path_resolve(directory, arguments[0]);
  char *text = NULL;
  if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
    g_file_get_contents(path, &text, NULL, NULL);
  return text;
}

gboolean lts_driver_is_lone_link(const char *const *words, const char *directory) {
  if (!is_one_of(words[0], shells) || !words[1])
    return lts_driver_is_command(words);
  g_autofree char *text = dup_shell_text(words + 1, directory);
  g_auto(GStrv) inner = NULL;
  return text && !strpbrk(g_strstrip(text), "\n;&|(`") &&
         g_shell_parse_argv(text, NULL, &inner, NULL) &&
         lts_driver_is_command((const char *const *)inner);
}
