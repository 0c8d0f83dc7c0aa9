/* The tests' own shell: no failure gets past it. */
#include "tests/support/project.h"

#include <stdbool.h>

static void assert_outcomes(const char *const *scripts, bool should_pass) {
  g_autoptr(LtsProject) project = lts_project_new();
  for (; *scripts; scripts++) {
    g_autofree char *script = g_strconcat(*scripts, "\ntrue", NULL);
    g_auto(LtsProcessResult) result = {0};
    g_autofree char *failure = lts_project_try(project, script, 0, &result);
    if (should_pass == (failure != NULL))
      g_error("%s: %s", *scripts, failure ? failure : "passed");
    if (result.errors)
      g_assert_null(strstr(result.errors->str, "syntax error"));
  }
}

static void test_failures_are_seen(void) {
  const char *scripts[] = {"false && true",
                           "true && false && true; true",
                           "false &&\n true # why",
                           "for i in 1 2; do test $i = 2 && true; done",
                           "echo | while read; do false && true; true; done",
                           "case a in a) false && true ;; esac",
                           "f() { false && true; true; }; f",
                           "f() { false; true; }; f && true",
                           "{ false; true; } && true",
                           "(false; true) && true",
                           "! true",
                           "! grep -q a missing",
                           "! grep -q a missing && true",
                           "! false | grep -q a",
                           "! misspelt",
                           "diff <(false) <(false)",
                           "diff <(false; true) /dev/null",
                           "echo $(false)",
                           "echo \"a $(echo $(false; true))\"",
                           "echo $((1 + $(echo 1; false)))",
                           "[[ -z $(false) ]] || exit 1",
                           "if [[ $(false) ]]; then exit 1; fi",
                           "for i in $(false); do true; done",
                           "f() { local a=$(false); }; f",
                           "cat <<END\n$(false)\nEND",
                           "cat <<END && false && true\n'\nEND",
                           "echo `false`",
                           "false &",
                           NULL};
  assert_outcomes(scripts, false);
}

static void test_meaning_is_kept(void) {
  const char *scripts[] = {"true && true; false || true; false && exit 1 || true",
                           "if false && true; then exit 1; elif ! (exit 3); then true; fi",
                           "until true && ! false; do exit 1; done",
                           "f() { false && true; }; if f; then exit 1; fi",
                           "! echo a | grep b",
                           "[[ ! -e a && (-z '' || a == b) ]]; ((1 && !0)); (((1 << 2) & 4))",
                           "test \"$(echo 'a && b')\" = 'a &'\\&' b'",
                           "echo a >f; test $(<f) = a; test $(cat <<<a 2>&1) = a",
                           "test $(case a in a) echo b ;; esac) = b",
                           "cat >f <<'END'\n! a && $(b)\nEND\ngrep -Fx '! a && $(b)' f",
                           "a=(b c); test ${#a[@]} = 2 &>/dev/null",
                           "grep -q y <(yes); echo $(false || true)",
                           "true & wait $!",
                           NULL};
  assert_outcomes(scripts, true);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/failures-are-seen", test_failures_are_seen);
  g_test_add_func("/meaning-is-kept", test_meaning_is_kept);
  return g_test_run();
}
