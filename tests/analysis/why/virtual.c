/* Answers about virtual calls. Each remedy that is advised is taken, and has to work. */
#include "tests/support/project.h"

#include <string.h>

#define HIDDEN "-fwhole-program-vtables -fvisibility=hidden"

static const char header[] = "#ifndef FINAL\n#define FINAL\n#endif\n"
                             "struct Tool {\n"
                             "  virtual int use(int) const = 0;\n"
                             "  virtual bool is_sharp() const = 0;\n"
                             "  virtual int weight() const = 0;\n"
                             "  virtual int hands() const = 0;\n"
                             "  virtual int lend(int) const FINAL;\n"
                             "  virtual int name(int) const = 0;\n"
                             "};\n"
                             "struct Hand : Tool { int name(int) const override; };\n"
                             "Tool *pick(int);\n";

static const char tools[] =
    "#include \"tool.h\"\n"
    "__attribute__((noinline)) int Tool::lend(int days) const { return use(days) + days; }\n"
    "int Hand::name(int n) const { return n * n + 5; }\n"
    "#define TOOL(Name, sharp, kilos) struct Name : Hand { int wear = kilos; \\\n"
    "  int use(int n) const override { return n * wear + kilos; } \\\n"
    "  bool is_sharp() const override { return sharp; } \\\n"
    "  int weight() const override { return kilos; } int hands() const override { return 1; } };\n"
    "TOOL(Saw, true, 2) TOOL(Hammer, false, 3)\n"
    "Tool *pick(int n) { if (n > 2) return new Saw; return new Hammer; }\n";

static const char work[] =
    "#include \"tool.h\"\n"
    "#define JOB(job, call) __attribute__((noinline)) int job(Tool *tool, int n) { return 1 + "
    "call; }\n"
    "JOB(use, tool->use(n))\n"
    "JOB(feel, tool->is_sharp())\n"
    "JOB(weigh, tool->weight())\n"
    "JOB(hold, tool->hands())\n"
    "JOB(lend, tool->lend(n))\n"
    "JOB(name, tool->name(n))\n"
    "int main(int n, char **) { Tool *t = pick(n); int sum = 0;\n"
    "  for (int i = 0; i < 5000; i++) sum += use(t, i);\n"
    "  return sum + feel(t, n) + weigh(t, n) + hold(t, n) + lend(t, n) + name(t, n) == 1; }\n";

static LtsProject *write_tools(void) {
  LtsProject *project = lts_project_new();
  lts_project_write(project, "tool.h", header);
  lts_project_write(project, "tools.cc", tools);
  lts_project_write(project, "work.cc", work);
  return project;
}

static void link_tools(const LtsProject *project, const char *more) {
  lts_project_run(
      project,
      "ltoscope record --skip-link -- clang++ -O2 -flto=thin -fuse-ld=lld work.o tools.o"
      " %s -o app; ltoscope build -o app",
      more);
}

static void build(const LtsProject *project, const char *flags, const char *more) {
  lts_project_run(project, "clang++ -O2 -flto=thin -gline-tables-only %s -c work.cc tools.cc",
                  flags);
  link_tools(project, more);
}

static void add_kinds(JsonArray *facts, GString *kinds) {
  for (guint i = 0; i < json_array_get_length(facts); i++)
    g_string_append_printf(
        kinds, "%s ",
        json_object_get_string_member(json_array_get_object_element(facts, i), "kind"));
}

static char *read_code(const LtsProject *project, const char *job) {
  return lts_project_read(project, "llvm-objdump -d --disassemble-symbols=_Z%zu%sP4Tooli app",
                          strlen(job), job);
}

/* The job's one call has the facts of all `kinds`, but none of those that are written `-kind`. The
 * program calls through a pointer there exactly if the answer says that the call stays. */
static void assert_answer(const LtsProject *project, const char *job, const char *kinds) {
  g_autoptr(JsonNode) answer = lts_project_read_json(
      project, "ltoscope why --quick --json _Z%zu%sP4Tooli", strlen(job), job);
  JsonArray *calls =
      json_object_get_array_member(json_node_get_object(answer), "calls_through_pointers");
  g_assert_cmpuint(json_array_get_length(calls), ==, 1);
  g_autoptr(GString) given = g_string_new(" ");
  add_kinds(json_object_get_array_member(json_array_get_object_element(calls, 0), "steps"), given);
  add_kinds(json_object_get_array_member(json_array_get_object_element(calls, 0), "remedies"),
            given);
  g_auto(GStrv) wanted = g_strsplit(kinds, " ", -1);
  for (GStrv kind = wanted; *kind; kind++) {
    g_autofree char *word = g_strdup_printf(" %s ", *kind + (**kind == '-'));
    if ((strstr(given->str, word) == NULL) != (**kind == '-'))
      g_error("%s: expected %s, but the answer has:%s", job, *kind, given->str);
  }
  g_autofree char *code = read_code(project, job);
  g_assert_cmpint(strstr(code, "callq\t*") != NULL, ==,
                  strstr(given->str, " not_devirtualized ") != NULL);
}

static void assert_says(const LtsProject *project, const char *question, const char *words) {
  g_autofree char *text = lts_project_read(project, "ltoscope why --quick %s", question);
  lts_assert_contains(text, words);
}

static void test_each_way_of_devirtualizing_is_named(void) {
  g_autoptr(LtsProject) project = write_tools();
  build(project, HIDDEN, "");
  assert_answer(project, "use",
                "slot_of_class second_override final_fails no_flag_helps -compile_with_flags");
  assert_answer(project, "feel", "unique_result");
  assert_answer(project, "weigh", "result_in_vtable");
  assert_answer(project, "hold", "uniform_result");
  assert_answer(project, "lend", "one_implementation");
  assert_says(project, "Saw::use --caller _Z3useP4Tooli", "slot 0 of Tool");
  assert_says(project, "Saw::use --caller _Z3useP4Tooli", "has a second: Hammer::use");
  assert_says(project, "Hammer::use --at work.cc:3", "has a second: Saw::use");
  assert_says(project, "Saw::use --caller _Z4nameP4Tooli", "No call of it");
  assert_says(project, "Saw::use", "They are in use, Tool::lend");
  g_autofree char *direct =
      lts_project_read(project, "ltoscope why Hand::name --caller _Z4nameP4Tooli");
  lts_assert_contains(direct, "slot 5 of Tool");
  g_assert_null(strstr(direct, "This is a virtual call"));
  g_assert_null(strstr(direct, "profile"));
}

static void test_full_lto_modules_have_answers_too(void) {
  g_autoptr(LtsProject) project = write_tools();
  build(project, HIDDEN " -flto=full", "");
  for (int is_mixed = FALSE; is_mixed <= TRUE; is_mixed++) {
    assert_answer(project, "use", "second_override");
    assert_answer(project, "weigh", "result_in_vtable");
    assert_answer(project, "lend", "one_implementation");
    lts_project_run(project, "ltoscope verify; clang++ -O2 -flto=thin " HIDDEN " -c tools.cc");
    link_tools(project, "");
  }
}

static void test_what_ifs_and_edits_work_as_in_any_link(gconstpointer flags) {
  g_autoptr(LtsProject) project = write_tools();
  build(project, flags, "");
  lts_project_run(project,
                  "ltoscope verify; ltoscope export plans far; ninja -C far; cmp app far/app");
  lts_project_assert_query(
      project, "SELECT imported, hotness FROM imports WHERE symbol = '_ZNK4Hand4nameEi'", "1|hot");
  lts_project_run(project, "ltoscope build --set forbid-import=Hand::name -o app");
  g_autofree char *code = read_code(project, "name");
  lts_assert_contains(code, "<_ZNK4Hand4nameEi>");

  lts_project_run(project,
                  "sed -i 's/+ days/- days/' tools.cc; clang++ -O2 -flto=thin -gline-tables-only "
                  "%s -c tools.cc\n"
                  "ltoscope build; ltoscope verify",
                  (const char *)flags);
  lts_project_assert_query(project, "SELECT module FROM backends WHERE run = 3 AND NOT reused",
                           "tools.o");
}

static void test_the_flags_that_are_advised_work(void) {
  g_autoptr(LtsProject) project = write_tools();
  build(project, "", "");
  assert_answer(project, "name",
                "slot_of_inferred_class lacks_vtables_flag class_public final_fails flags_work");
  assert_answer(project, "lend", "final_works");
  assert_answer(project, "weigh", "flags_give_result");
  assert_answer(project, "use", "second_override no_flag_helps");
  assert_says(project, "_Z4nameP4Tooli", "with " HIDDEN ".");

  build(project, "-fwhole-program-vtables -fno-split-lto-unit -DFINAL=final", "");
  lts_project_assert_query(project,
                           "SELECT count(*) FROM inlines WHERE run = 2 AND caller = "
                           "'_Z4lendP4Tooli' AND callee = '_ZNK4Tool4lendEi'",
                           "1");
  assert_answer(project, "name", "class_public -lacks_vtables_flag");
  assert_says(project, "_Z4nameP4Tooli", "with -fvisibility=hidden.");
  assert_says(project, "_Z5weighP4Tooli", "with -fvisibility=hidden -fsplit-lto-unit.");
  link_tools(project, "-Wl,--lto-whole-program-visibility");
  assert_answer(project, "name", "one_implementation");
  link_tools(project, "-Wl,--lto-whole-program-visibility -rdynamic");
  assert_answer(project, "name", "class_exported -link_with_promise");
}

static void test_the_file_in_the_way_is_named(void) {
  g_autoptr(LtsProject) project = write_tools();
  lts_project_write(project, "drill.cc",
                    "#include \"tool.h\"\nstruct Drill : Tool { int name(int) const override; };\n"
                    "int Drill::name(int) const { return 9; }\n");
  lts_project_run(project, "clang++ -fPIC -c drill.cc; clang++ -shared drill.o -o libdrill.so");
  build(project, "-fwhole-program-vtables", "drill.o");
  assert_answer(project, "name", "class_in_native_code compile_class_for_lto -compile_with_flags");
  assert_says(project, "_Z4nameP4Tooli", "Native code in drill.o knows Tool");
  link_tools(project, "libdrill.so");
  assert_answer(project, "lend", "class_in_library no_flag_is_safe -final_works");

  lts_project_run(project, "cc='clang++ -O2 -flto=thin -fvisibility=hidden -c'\n"
                           "$cc tools.cc; $cc -fwhole-program-vtables -fno-split-lto-unit work.cc");
  link_tools(project, "");
  assert_answer(project, "name", "class_lacks_flag flags_work");
}

static void test_native_subclasses_without_rtti(void) {
  g_autoptr(LtsProject) project = write_tools();
  lts_project_write(project, "drill.cc",
                    "#include \"tool.h\"\nstruct Drill : Hand { int lend(int) const override; };\n"
                    "int Drill::lend(int) const { return 9; }\n");
  lts_project_write(project, "stranger.cc", "struct Odd { virtual void go(); }; void Odd::go() {}");
  lts_project_run(project, "clang++ -O2 -fno-rtti -c drill.cc stranger.cc");
  build(project, "-fwhole-program-vtables", "drill.o");
  assert_answer(project, "lend", "class_in_native_code -final_works -compile_with_flags");
  link_tools(project, "stranger.o");
  assert_answer(project, "lend", "bases_unknown final_may_work -class_in_native_code");
  link_tools(project, "drill.o -Wl,--lto-whole-program-visibility");
  assert_answer(project, "lend", "one_implementation native_overrides_ignored");
  assert_says(project, "Tool::lend --caller _Z4lendP4Tooli", "But native code in drill.o");
}

static void test_no_flag_is_advised_for_a_class_of_a_library(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "main.cc",
                    "#include <exception>\nstd::exception *volatile caught;\n"
                    "int main(int n, char **) { return n > 9 && *caught->what(); }\n");
  lts_project_run(project,
                  "clang++ -O2 -flto=thin -c main.cc\n"
                  "ltoscope record -- clang++ -O2 -flto=thin -fuse-ld=lld main.o; ltoscope build");
  assert_says(project, "main", "none of its overrides");
}

static void test_a_call_through_a_thunk_reaches_the_override(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(
      project, "main.cc",
      "struct Front { virtual int lead(int n) { return n; } };\n"
      "struct Back { virtual int follow(int) = 0; };\n"
      "struct Both : Front, Back { int gap = 3; int follow(int n) override { return n * gap; } };\n"
      "__attribute__((noinline)) int walk(Back *back) { return 1 + back->follow(2); }\n"
      "Both both; Back *volatile back = &both; int main() { return walk(back); }\n");
  lts_project_run(project, "ltoscope record -- clang++ -O2 -flto=thin " HIDDEN
                           " -fuse-ld=lld main.cc; ltoscope build");
  assert_says(project, "_ZN4Both6followEi --caller walk",
              "direct call of non-virtual thunk to Both::follow");
  assert_says(project, "Front::lead --caller walk", "No call of it");
}

static void test_a_failed_link_keeps_its_resolutions(void) {
  g_autoptr(LtsProject) project = write_tools();
  lts_project_run(project, "clang++ -O2 -flto=thin " HIDDEN " -c work.cc tools.cc\n"
                           "echo 'int lost(); int sum = lost();' | clang++ -xc++ -c - -o lost.o");
  g_free(
      lts_project_fail(project, 1, "ltoscope record -- clang++ -O2 -flto=thin -fuse-ld=lld *.o"));
  assert_says(project, "--run 1 Hand::name --caller _Z4nameP4Tooli", "the only implementation");
}

static void test_a_profiles_guess_is_named(void) {
  g_autoptr(LtsProject) project = write_tools();
  lts_project_run(project, "clang++ -O2 -fprofile-generate work.cc tools.cc -o train; ./train\n"
                           "llvm-profdata merge *.profraw -o train.profdata");
  build(project, "-fprofile-use=train.profdata", "");
  assert_answer(project, "use", "profile_guess -use_profile");
  assert_says(project, "_Z3useP4Tooli", "Hammer::use, which had 5000 of 5000 calls");
}

static void test_a_pointer_reaches_only_what_its_type_fits(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(
      project, "main.c",
      "int whole(int n) { return n; } int other(int n) { return -n; }\n"
      "int twice(int n) { return 2 * n; } double half(double x) { return x / 2; }\n"
      "int (*volatile on_int)(int) = whole; double (*volatile on_real)(double) = half;\n"
      "int (*const table[])(int) = {other, twice};\n"
      "__attribute__((noinline)) int run(int n) { return 1 + on_int(n); }\n"
      "__attribute__((noinline)) int look_up(int n) { return 1 + table[n & 1](n); }\n"
      "int main(int n, char **v) { return run(n) + look_up(n) + on_real(n); }\n");
  lts_project_run(project,
                  "ltoscope record -- clang -O2 -flto=thin -fuse-ld=lld main.c; ltoscope build");
  assert_says(project, "whole --caller run", "This is a call through a pointer");
  assert_says(project, "half --caller run", "No call of it");
  assert_says(project, "run", "its type fits whole, other, twice.");
  assert_says(project, "look_up", "its type fits other, twice.");
}

static void test_decisions_of_full_lto_are_recorded(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(project,
                  "echo 'int far(int), thin(int); __attribute__((noinline)) static int own(int n) "
                  "{ return n * n; }"
                  " int main(int n, char **v) { return far(n) + own(n) + thin(n); }' >main.c\n"
                  "echo '__attribute__((noinline)) static int own(int n) { return n / 3; }"
                  " int far(int n) { return own(n) + 1; }' >far.c\n"
                  "echo 'int thin(int n) { return n + 2; }' >thin.c\n"
                  "clang -O2 -flto=full -c main.c far.c; clang -O2 -flto=thin -c thin.c\n"
                  "ltoscope record -- clang -O2 -flto=thin -fuse-ld=lld main.o far.o thin.o\n"
                  "ltoscope build; ltoscope build; ltoscope verify");
  lts_project_assert_query(
      project,
      "SELECT DISTINCT module, caller, callee, inlined FROM inlines WHERE run = 2 ORDER BY 1, 3",
      "far.o|far|own|0\nmain.o|main|far|1\nmain.o|main|own|0\nmain.o|main|thin|0");
  assert_says(project, "far", "lld merges the full-LTO modules");
  assert_says(project, "far.c:own --caller far", "noinline");
  g_autofree char *message = lts_project_fail(project, 1, "ltoscope build --set forbid-inline=far");
  lts_assert_contains(message, "far.o is compiled with -flto=full");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/virtual/each-way-of-devirtualizing-is-named",
                  test_each_way_of_devirtualizing_is_named);
  g_test_add_data_func("/virtual/a-split-link-works-as-any", HIDDEN,
                       test_what_ifs_and_edits_work_as_in_any_link);
  g_test_add_data_func("/virtual/an-unsplit-link-works-as-any", HIDDEN " -fno-split-lto-unit",
                       test_what_ifs_and_edits_work_as_in_any_link);
  g_test_add_func("/virtual/the-flags-that-are-advised-work", test_the_flags_that_are_advised_work);
  g_test_add_func("/virtual/the-file-in-the-way-is-named", test_the_file_in_the_way_is_named);
  g_test_add_func("/virtual/a-profiles-guess-is-named", test_a_profiles_guess_is_named);
  g_test_add_func("/virtual/a-pointer-reaches-only-what-its-type-fits",
                  test_a_pointer_reaches_only_what_its_type_fits);
  g_test_add_func("/virtual/decisions-of-full-lto-are-recorded",
                  test_decisions_of_full_lto_are_recorded);
  g_test_add_func("/virtual/full-lto-modules-have-answers-too",
                  test_full_lto_modules_have_answers_too);
  g_test_add_func("/virtual/a-call-through-a-thunk-reaches-the-override",
                  test_a_call_through_a_thunk_reaches_the_override);
  g_test_add_func("/virtual/a-failed-link-keeps-its-resolutions",
                  test_a_failed_link_keeps_its_resolutions);
  g_test_add_func("/virtual/native-subclasses-without-rtti", test_native_subclasses_without_rtti);
  g_test_add_func("/virtual/no-flag-is-advised-for-a-class-of-a-library",
                  test_no_flag_is_advised_for_a_class_of_a_library);
  return g_test_run();
}
