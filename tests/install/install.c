#include "core/base/paths.h"
#include "core/settings/settings.h"
#include "tests/support/project.h"

/* Installs what has been built, and moves it to `my prefix`. */
static LtsProject *install(void) {
  LtsProject *project = lts_project_new();
  lts_project_run(project, "build=$(dirname \"$(command -v ltoscope)\")/..\n"
                           "meson install -C \"$build\" --no-rebuild --destdir \"$PWD/stage\"\n"
                           "mv \"$(dirname \"$(find stage -name bin)\")\" 'my prefix'");
  return project;
}

static void test_installation_uses_only_its_own_files(void) {
  g_autoptr(LtsProject) project = install();
  lts_project_run(project, "PATH=\"$PWD/my prefix/bin:/usr/bin:/bin\"\n"
                           "echo '/* installed */' >>my*/share/ltoscope/demo/main.c\n"
                           "mkdir empty && cd empty && ltoscope demo --json\n"
                           "grep -q installed \"$XDG_DATA_HOME/ltoscope/demo/main.c\"\n"
                           "test $(ltoscope lesson | wc -l) = 12\n"
                           "cd ../my* && test -s share/doc/ltoscope/commands.md\n"
                           "test -s share/locale/de/LC_MESSAGES/ltoscope.mo\n"
                           "rm libexec/ltoscope/ltoscope-worker");
  g_autofree char *message = lts_project_fail(
      project, 1, "cd empty && ../my*/bin/ltoscope build --set inline-threshold=1");
  lts_assert_contains(message, "my prefix/libexec/ltoscope/ltoscope-worker");
}

static void test_man_page_has_every_command_and_knob(void) {
  g_autoptr(LtsProject) project = install();
  g_autofree char *page =
      lts_project_read(project, "MANWIDTH=200 man --warnings -l my*/share/man/man1/ltoscope.1 "
                                "2>warnings; test ! -s warnings");
  static const char *const parts[] = {
      "ltoscope record [OPTION...]", "--skip-link", "--launcher",
      "ltoscope export [OPTION...] objects|plans|graph|trace|report PATH", "--hosts"};
  for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
    lts_assert_contains(page, parts[i]);
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    lts_assert_contains(page, lts_knob_get_info(knob)->name);
}

static void test_completion_follows_the_help(void) {
  g_autoptr(GString) modes = g_string_new(NULL);
  for (LtsMode mode = 0; mode < LTS_N_MODES; mode++)
    g_string_append_printf(modes, "%s%s", mode ? " " : "", lts_mode_get_name(mode));
  const char *const cases[][2] = {
      {"pro", "profile"},
      {"build --ho", "--hosts"},
      {"export p", "plans"},
      {"export plans --l", "--launcher"},
      {"build -s inline-t", "inline-threshold="},
      {"build --mode ''", modes->str},
      {"lesson 2", "2-threshold"},
      {"record -- make --", ""},
  };
  g_autoptr(LtsProject) project = lts_project_new();
  g_autofree char *script = lts_paths_dup_data("shell/ltoscope.bash");
  g_autofree char *quoted = g_shell_quote(script);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *offered = lts_project_read(
        project,
        "set +e; source %s; COMP_WORDS=(ltoscope %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
        "_ltoscope ltoscope; echo \"${COMPREPLY[*]}\"",
        quoted, cases[i][0]);
    g_assert_cmpstr(offered, ==, cases[i][1]);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/install/installation-uses-only-its-own-files",
                  test_installation_uses_only_its_own_files);
  g_test_add_func("/install/man-page-has-every-command-and-knob",
                  test_man_page_has_every_command_and_knob);
  g_test_add_func("/install/completion-follows-the-help", test_completion_follows_the_help);
  return g_test_run();
}
