#include "tests/support/mixer.h"

#define KNOBS "--set import-instr-limit=5 --set inline-threshold=5 --set icf=safe --set O3"

static void test_clang_flags_give_the_runs_code_on_a_warm_lld_cache(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("-Wl,--thinlto-cache-dir=warm");
  lts_project_run(project, "ltoscope build -o ours --set inline-threshold=1000; ./link");
  lts_assert_other_code(project, "ours", "mixer");
  lts_project_run(project, "./link $(ltoscope flags)");
  lts_assert_same_code(project, "ours", "mixer");
}

static void test_flags_overrule_what_the_recorded_link_sets(void) {
  g_autoptr(LtsProject) project =
      lts_mixer_record("-Wl,-mllvm,-import-instr-limit=0,--gc-sections");
  lts_project_run(project,
                  "ltoscope build -o ours --set import-instr-limit=unset --set gc-sections=unset\n"
                  "./link $(ltoscope flags)");
  lts_assert_same_code(project, "ours", "mixer");
}

static void test_flags_say_what_no_flag_can_do(void) {
  g_autoptr(LtsProject) project = lts_mixer_record("-Wl,-mllvm,-inline-threshold=0");
  g_autofree char *unset =
      lts_project_fail(project, 1, "ltoscope build --set inline-threshold=unset; ltoscope flags");
  lts_assert_contains(unset, "take -inline-threshold off the link line");
  g_autofree char *what_if =
      lts_project_fail(project, 1, "ltoscope build --set force-inline=stir; ltoscope flags");
  lts_assert_contains(what_if, "__attribute__((always_inline))");
  g_autofree char *system = lts_project_fail(project, 2, "ltoscope flags --for mesn");
  lts_assert_contains(system, "did you mean “meson”");
}

/* `build` has to make `program`, and to make it again after `paste`. */
static void assert_pasting_works(const LtsProject *project, const char *build, const char *program,
                                 const char *paste) {
  lts_project_run(project, "%s; ltoscope build -o ours " KNOBS, build);
  lts_assert_other_code(project, "ours", program);
  lts_project_run(project, "%s", paste);
  lts_assert_same_code(project, "ours", program);
}

static void test_cmake_takes_them(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_mixer_write(project);
  lts_project_write(project, "CMakeLists.txt",
                    "cmake_minimum_required(VERSION 3.20)\n"
                    "project(mixer C)\n"
                    "add_executable(tool main.c step.c stir.c)\n"
                    "set_property(TARGET tool PROPERTY OUTPUT_NAME mixer)\n"
                    "set_property(TARGET tool PROPERTY INTERPROCEDURAL_OPTIMIZATION ON)\n");
  assert_pasting_works(
      project,
      "CC=clang LDFLAGS=-fuse-ld=lld cmake -G Ninja -B b -DCMAKE_BUILD_TYPE=Release\n"
      "ltoscope record -- ninja -C b",
      "b/mixer", "ltoscope flags --for cmake >>CMakeLists.txt; ninja -C b");
}

static void test_meson_takes_them(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_mixer_write(project);
  lts_project_write(project, "meson.build",
                    "project('mixer', 'c')\n"
                    "executable('mixer', 'main.c', 'step.c', 'stir.c',\n"
                    ")\n");
  assert_pasting_works(
      project,
      "CC=clang CC_LD=lld meson setup b --buildtype=release -Db_lto=true -Db_lto_mode=thin\n"
      "ltoscope record -- ninja -C b",
      "b/mixer", "sed -i \"2a $(ltoscope flags --for meson)\" meson.build; ninja -C b");
}

#define CARGO_FLAGS "-Clinker-plugin-lto -Clinker=clang -Clink-arg=-fuse-ld=lld -Cstrip=symbols"

static void test_cargo_takes_them(void) {
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_write(project, "Cargo.toml",
                    "[package]\nname = 'mixer'\nversion = '0.1.0'\nedition = '2021'\n");
  lts_project_write(project, "src/main.rs",
                    "fn main() {\n"
                    "  let words: Vec<String> = std::env::args().collect();\n"
                    "  println!(\"{}\", words.len());\n"
                    "}\n");
  assert_pasting_works(
      project, "RUSTFLAGS='" CARGO_FLAGS "' ltoscope record -- cargo build --offline --release",
      "target/release/mixer",
      "RUSTFLAGS=\"" CARGO_FLAGS
      " $(ltoscope flags --for cargo)\" cargo build --offline --release");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/link-flags/clang-flags-give-the-runs-code-on-a-warm-lld-cache",
                  test_clang_flags_give_the_runs_code_on_a_warm_lld_cache);
  g_test_add_func("/link-flags/flags-overrule-what-the-recorded-link-sets",
                  test_flags_overrule_what_the_recorded_link_sets);
  g_test_add_func("/link-flags/flags-say-what-no-flag-can-do", test_flags_say_what_no_flag_can_do);
  g_test_add_func("/link-flags/cmake-takes-them", test_cmake_takes_them);
  g_test_add_func("/link-flags/meson-takes-them", test_meson_takes_them);
  g_test_add_func("/link-flags/cargo-takes-them", test_cargo_takes_them);
  return g_test_run();
}
