/* What a desktop reads of the window, and starting it where there is no desktop. */
#include "core/base/paths.h"
#include "tests/support/project.h"

static void test_the_desktop_files_are_valid(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  g_autofree char *folder = lts_paths_dup_data("desktop");
  g_autofree char *quoted = g_shell_quote(folder);
  g_autofree char *complaints = lts_project_read(
      project,
      "cp %s/org.* .; desktop-file-validate *.desktop; appstreamcli validate --no-net "
      "*.metainfo.xml >&2\n"
      "mkdir -p mime/packages; cp *.mime.xml mime/packages; XDG_DATA_DIRS=$PWD "
      "update-mime-database mime\n"
      "grep -Fqx \"$(sed -n 's/^MimeType=\\(.*\\);/\\1/p' *.desktop):*.ltoscope\" mime/globs",
      quoted);
  g_assert_cmpstr(complaints, ==, "");
}

static void test_without_a_display_it_says_so(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  g_autofree char *message =
      lts_project_fail(project, 1, "env -u DISPLAY GDK_BACKEND=x11 ltoscope gui");
  lts_assert_contains(message, "there is no display");
  g_autofree char *missing = lts_project_fail(project, 1, "ltoscope gui absent.ltoscope");
  lts_assert_contains(missing, "absent.ltoscope: No such file");
}

static void test_the_command_line_loads_no_toolkit(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  g_autofree char *libraries = lts_project_read(project, "ldd \"$(command -v ltoscope)\"");
  lts_assert_contains(libraries, "libsqlite3");
  g_assert_null(strstr(libraries, "libgtk"));
  g_assert_null(strstr(libraries, "libgvc"));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/desktop/the-desktop-files-are-valid", test_the_desktop_files_are_valid);
  g_test_add_func("/desktop/without-a-display-it-says-so", test_without_a_display_it_says_so);
  g_test_add_func("/desktop/the-command-line-loads-no-toolkit",
                  test_the_command_line_loads_no_toolkit);
  return g_test_run();
}
