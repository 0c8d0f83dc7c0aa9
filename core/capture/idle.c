#include "core/capture/idle.h"

#include "core/capture/cargo.h"
#include "core/capture/driver.h"
#include "core/capture/make.h"
#include "core/capture/ninja.h"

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

gboolean lts_idle_find_links(LtsHunt *hunt, GError **error) {
  const LtsUserCommand *command = &hunt->request->command;
  if (lts_driver_runs(command->words, (const char *[]){"make", "gmake", NULL}))
    return lts_make_find_links(hunt, command->words, error);
  if (lts_driver_runs(command->words, (const char *[]){"cargo", NULL}))
    return lts_cargo_find_links(hunt, error);
  if (!lts_driver_runs(command->words, (const char *[]){"ninja", "cmake", "meson", NULL}))
    return TRUE;
  g_autofree char *folder = dup_build_folder(command);
  if (has_file(folder, "build.ninja"))
    return lts_ninja_find_links(hunt, folder, error);
  return !has_file(folder, "CMakeFiles/Makefile2") ||
         lts_make_find_links(hunt, (const char *[]){"make", "-C", folder, NULL}, error);
}
