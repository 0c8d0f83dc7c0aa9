#include "core/base/paths.h"

#include "core/base/i18n.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

/* Looks for `relative` below each folder above the running executable, nearest first. */
static char *find_above_executable(const char *relative) {
  g_autofree char *folder = g_file_read_link("/proc/self/exe", NULL);
  for (char *slash = folder ? strrchr(folder, '/') : NULL; slash; slash = strrchr(folder, '/')) {
    *slash = '\0';
    g_autofree char *path = g_strconcat(folder, "/", relative, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
      return g_steal_pointer(&path);
  }
  return NULL;
}

/* A build folder is known by `ltoscope-uninstalled`, its link to the sources of data/. */
static char *locate(const char *in_build, const char *installed, const char *name) {
  g_autofree char *marker = find_above_executable("ltoscope-uninstalled");
  g_autofree char *folder = marker ? g_path_get_dirname(marker) : find_above_executable(installed);
  if (marker)
    return g_build_filename(folder, in_build, name, NULL);
  return g_build_filename(folder ? folder : installed, name, NULL);
}

char *lts_paths_dup_program(const char *name) {
  return locate("app", g_str_equal(name, "ltoscope") ? "bin" : LTS_LIBEXECDIR, name);
}

char *lts_paths_dup_data(const char *name) {
  return locate("ltoscope-uninstalled", LTS_DATADIR, name);
}

char *lts_paths_dup_llvm_tool(const char *name) {
  return g_build_filename(LTS_LLVM_BINDIR, name, NULL);
}

/* An archive's member follows a parenthesis. */
static gboolean ends_with_components(const char *whole, const char *tail) {
  if (!g_str_has_suffix(whole, tail))
    return FALSE;
  gsize rest = strlen(whole) - strlen(tail);
  return rest == 0 || whole[rest - 1] == '/' || whole[rest - 1] == '(';
}

gboolean lts_path_is_named(const char *path, const char *typed) {
  while (g_str_has_prefix(typed, "./"))
    typed += 2;
  /* People also paste an absolute path where the compiler saw a relative one. */
  return ends_with_components(path, typed) || (*typed == '/' && ends_with_components(typed, path));
}

char *lts_path_resolve(const char *directory, const char *path) {
  return g_path_is_absolute(path) ? g_strdup(path) : g_strconcat(directory, "/", path, NULL);
}

char *lts_path_dup_physical(const char *path) {
  char physical[PATH_MAX];
  return realpath(path, physical) ? g_strdup(physical) : g_canonicalize_filename(path, NULL);
}

char *lts_path_dup_readable(const char *path) {
  /* A `..` may follow a symbolic link, as in /bin/../lib, so the file system is asked. */
  return g_path_is_absolute(path) && strstr(path, "/../") ? lts_path_dup_physical(path)
                                                          : g_strdup(path);
}

void lts_paths_bind_locale(void) {
  (void)setlocale(LC_ALL, "");
  g_autofree char *folder = locate("po", LTS_LOCALEDIR, NULL);
  bindtextdomain(GETTEXT_PACKAGE, folder);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);
}
