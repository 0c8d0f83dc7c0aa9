#include "core/capture/builds/idle.h"

#include "core/capture/builds/cargo.h"
#include "core/capture/builds/make.h"
#include "core/capture/builds/ninja.h"
#include "core/capture/record/driver.h"

#include <string.h>

/* Where `ninja`, `cmake --build` or `meson compile` works. */
static char *dup_build_folder(const LtsUserCommand *command) {
  const char *relative = ".";
  for (const char *const *word = command->words + 1; *word; word++) {
    if ((g_str_equal(*word, "-C") || g_str_equal(*word, "--build")) && word[1])
      relative = word[1];
    else if (g_str_has_prefix(*word, "-C"))
      relative = *word + 2;
  }
  return g_canonicalize_filename(relative, command->directory);
}

static gboolean has_file(const char *folder, const char *name) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* `sh -c 'make all'`, which is how the window runs what is typed into it, stands for `make all`. */
static GStrv dup_without_shell(const char *const *words) {
  gboolean is_plain = g_strv_length((GStrv)words) == 3 && g_str_equal(words[0], "sh") &&
                      g_str_equal(words[1], "-c") && !strpbrk(words[2], ";&|()<>$`*?~\n");
  g_autofree char *line = is_plain ? g_strconcat("env ", words[2], NULL) : NULL;
  GStrv inner = NULL;
  return line && g_shell_parse_argv(line, NULL, &inner, NULL) ? inner : g_strdupv((GStrv)words);
}

gboolean lts_idle_find_links(LtsHunt *hunt, GError **error) {
  g_auto(GStrv) words = dup_without_shell(hunt->request->command.words);
  const LtsUserCommand *command =
      &(LtsUserCommand){(const char *const *)words, hunt->request->command.directory};
  if (lts_driver_runs(command->words, (const char *[]){"make", "gmake", NULL}))
    return lts_make_find_links(hunt, command->words, error);
  if (lts_driver_runs(command->words, (const char *[]){"cargo", NULL}))
    return lts_cargo_find_links(hunt, command->words, error);
  if (!lts_driver_runs(command->words, (const char *[]){"ninja", "cmake", "meson", NULL}))
    return TRUE;
  g_autofree char *folder = dup_build_folder(command);
  if (has_file(folder, "build.ninja"))
    return lts_ninja_find_links(hunt, folder, error);
  return !has_file(folder, "CMakeFiles/Makefile2") ||
         lts_make_find_links(hunt, (const char *[]){"make", "-C", folder, NULL}, error);
}
