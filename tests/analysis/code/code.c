#include "core/report/code.h"
#include "core/analysis/counts/counts.h"
#include "tests/support/project.h"

#define MAIN_CPP                               \
  "#include \"shop.h\"\n"                      \
  "volatile int sink;\n"                       \
  "int main(int count, char **) {\n"           \
  "  for (int i = 0; i < 1000 * count; i++)\n" \
  "    sink = shop::price(i);\n"               \
  "  shop::report(sink);\n"                    \
  "  return 0;\n"                              \
  "}\n"

static LtsProject *build_shop(const char *flags) {
  LtsProject *project = lts_project_new();
  lts_project_write(project, "shop.h", "namespace shop { int price(int); void report(int); }\n");
  lts_project_write(project, "main.cpp", MAIN_CPP);
  lts_project_write(project, "shop.cpp",
                    "#include \"shop.h\"\n"
                    "volatile int sold;\n"
                    "int shop::price(int count) {\n"
                    "  return sold * 12345 + count;\n"
                    "}\n"
                    "[[gnu::noinline]] void shop::report(int total) { sold = total; }\n");
  lts_project_run(project,
                  "flags='%s'; if [[ $flags == *profile* ]]; then\n"
                  "  clang -O2 -fprofile-generate main.cpp shop.cpp -fuse-ld=lld -o trainer\n"
                  "  LLVM_PROFILE_FILE=raw ./trainer; llvm-profdata merge raw -o counts\n"
                  "fi\n"
                  "clang -O2 -flto=thin $flags -c main.cpp shop.cpp\n"
                  "ltoscope record --skip-link -- clang -O2 -flto=thin -fuse-ld=lld main.o shop.o\n"
                  "ltoscope build",
                  flags);
  return project;
}

typedef struct {
  LtsStore *store;
  LtsScene *scene;
  LtsCodeQuery query;
} Reader;

static Reader open_reader(const LtsProject *project) {
  g_autofree char *path = lts_project_dup_path(project, "project.ltoscope");
  LtsStore *store = lts_store_open(path, LTS_STORE_EXISTING, NULL);
  LtsScene *scene = lts_scene_load(store, LTS_LATEST_RUN, NULL);
  return (Reader){store,
                  scene,
                  {store, scene, lts_consent_get(scene->run->recipe->owner),
                   lts_names_find_symbol(scene->names, "main", NULL), LTS_NONE}};
}

static void close_reader(Reader *reader) {
  g_autoptr(LtsStore) store G_GNUC_UNUSED = reader->store;
  lts_scene_unref(reader->scene);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, close_reader)

static LtsCode *load(const Reader *reader, LtsPane pane) {
  g_autoptr(GError) error = NULL;
  LtsCode *code = lts_code_load(&reader->query, pane, &error);
  g_assert_no_error(error);
  return code;
}

static const LtsCodeLine *find(const LtsCode *code, const char *text) {
  guint line = lts_code_find(code, text, 0);
  if (line == LTS_NO_LINE)
    g_error("no “%s” in:\n%s", text, g_strjoinv("\n", (GStrv)code->texts));
  return &code->lines[line];
}

static void test_listings(void) {
  g_autoptr(LtsProject) project = build_shop("-g");
  g_auto(Reader) reader = open_reader(project);
  for (LtsPane pane = LTS_PANE_IR; pane <= LTS_PANE_ASSEMBLY; pane++) {
    g_autoptr(LtsCode) code = load(&reader, pane);
    const LtsCodePlace *place = find(code, "12345")->place;
    g_assert_cmpstr(place->function, ==, "shop::price");
    g_assert_true(g_str_has_suffix(place->file->path, "/shop.cpp"));
    g_assert_cmpuint(place->listed->line, ==, 4);
    g_assert_cmpuint(place->outer->listed->line, ==, 5);
    const LtsCodeLine *call = find(code, "_ZN4shop6reportEi");
    lts_assert_contains(call->text, "shop::report(int)");
    g_assert_cmpuint(call->place->listed->line, ==, 6);
    g_assert_cmpstr(lts_names_get_short(reader.scene->names, call->callee), ==, "shop::report");
    for (const char **text = code->texts; *text; text++)
      g_assert_false(g_regex_match_simple("_Z|[!#]|preds|p2align|^\\s*$", *text, 0, 0));
  }
  reader.query.consent = NULL;
  g_autoptr(LtsCode) before = load(&reader, LTS_PANE_IR_BEFORE);
  g_assert_cmpuint(find(before, "@shop::price(int)")->place->listed->line, ==, 5);
  g_autoptr(GError) error = NULL;
  g_assert_null(lts_code_load(&reader.query, LTS_PANE_ASSEMBLY, &error));
  g_assert_error(error, LTS_ERROR, LTS_ERROR_UNTRUSTED);
}

static void assert_source(const Reader *reader, LtsSourceState state, const char *first_line) {
  g_autoptr(LtsCode) code = load(reader, LTS_PANE_SOURCE);
  g_assert_cmpint(code->state, ==, state);
  lts_assert_contains(code->texts[0], first_line);
  g_assert_cmpuint(find(code, "shop::price(i)")->n_calls, ==, lts_code_fits_run(code));
}

#define EDIT "sed -i '1i // edited' main.cpp"

static void test_checksums(void) {
  g_autoptr(LtsProject) project = build_shop("-gline-tables-only");
  g_auto(Reader) reader = open_reader(project);
  lts_project_run(project, "cp main.cpp before; " EDIT "; touch -r before main.cpp");
  assert_source(&reader, LTS_SOURCE_CHANGED, "edited");
  lts_project_run(project, "cp before main.cpp");
  assert_source(&reader, LTS_SOURCE_EXACT, "#include");
  lts_project_run(project, "rm main.cpp");
  assert_source(&reader, LTS_SOURCE_EARLIER, "#include");
}

static void test_git(void) {
  g_autoptr(LtsProject) project = build_shop("-g");
  lts_project_run(project, "git init -q; git add main.cpp\n"
                           "git -c user.name=a -c user.email=a@b commit -qm first\n"
                           "ltoscope build; " EDIT);
  g_auto(Reader) reader = open_reader(project);
  const LtsConsent *consent = g_steal_pointer(&reader.query.consent);
  assert_source(&reader, LTS_SOURCE_CHANGED, "edited");
  reader.query.consent = consent;
  assert_source(&reader, LTS_SOURCE_EARLIER, "#include");
}

static void test_no_checksum(void) {
  g_autoptr(LtsProject) project = build_shop("-gdwarf-4");
  g_auto(Reader) reader = open_reader(project);
  assert_source(&reader, LTS_SOURCE_UNVERIFIED, "#include");
  lts_project_run(project, EDIT "; ltoscope build");
  g_auto(Reader) later = open_reader(project);
  assert_source(&later, LTS_SOURCE_TOUCHED, "edited");
}

static void test_embedded_source(void) {
  g_autoptr(LtsProject) project = build_shop("-g -gembed-source");
  lts_project_run(project, EDIT);
  g_auto(Reader) reader = open_reader(project);
  assert_source(&reader, LTS_SOURCE_EXACT, "#include");
}

static void test_profile(void) {
  g_autoptr(LtsProject) project = build_shop("-g -fprofile-use=counts");
  g_auto(Reader) reader = open_reader(project);
  g_autoptr(LtsCode) source = load(&reader, LTS_PANE_SOURCE);
  LtsLineCount count = find(source, "sink = ")->count;
  g_assert_cmpint(count.kind, ==, LTS_COUNT_PROFILE);
  g_assert_cmpfloat_with_epsilon((double)count.value, 1000, 10);
  g_autoptr(LtsCode) assembly = load(&reader, LTS_PANE_ASSEMBLY);
  g_assert_cmpuint(find(assembly, "12345")->count.value, >, 100);
  g_assert_cmpuint(find(assembly, "callq shop::report")->count.value, ==, 1);
}

static void test_stored_counts(void) {
  g_autoptr(LtsProject) project = build_shop("-g");
  lts_project_write(project, "calls",
                    "events: Ir\nfn=main\ncfn=shop::report(int)\ncalls=12345 0\n0 1\n");
  g_auto(Reader) first = open_reader(project);
  g_autofree char *path = lts_project_dup_path(project, "calls");
  g_assert_true(
      lts_counts_import(first.store, first.scene->run, first.scene->names, path, NULL, NULL));
  g_auto(Reader) reader = open_reader(project);
  const LtsPane panes[] = {LTS_PANE_SOURCE, LTS_PANE_IR, LTS_PANE_ASSEMBLY};
  for (gsize i = 0; i < G_N_ELEMENTS(panes); i++) {
    g_autoptr(LtsCode) code = load(&reader, panes[i]);
    LtsFigure count = lts_line_count_abridge(find(code, "shop::report(")->count);
    g_assert_cmpstr(count.text, ==, "12k");
  }
}

static LtsCallChoices *find_choices(const Reader *reader, LtsPane pane, const char *text) {
  g_autoptr(LtsCode) code = load(reader, pane);
  return lts_call_choices_find(&reader->query, code, lts_code_find(code, text, 0), NULL);
}

static const LtsCallChoice *get_first(const LtsCallChoices *choices) {
  g_assert_cmpuint(choices->items->len, ==, 1);
  return &g_array_index(choices->items, LtsCallChoice, 0);
}

static void test_choices(void) {
  g_autoptr(LtsProject) project = build_shop("-g");
  lts_project_run(project, "ltoscope build --set inline-threshold=-200 "
                           "--set force-import=shop::report");
  g_auto(Reader) reader = open_reader(project);
  g_autoptr(LtsCallChoices) pinned = find_choices(&reader, LTS_PANE_ASSEMBLY, "callq shop::report");
  g_assert_cmpint(get_first(pinned)->call.decision->verdict, ==, LTS_INLINE_NEVER);
  g_assert_false(get_first(pinned)->may_inline);
  g_autoptr(LtsCallChoices) written = find_choices(&reader, LTS_PANE_SOURCE, "shop::price");
  g_autoptr(LtsCallChoices) listed = find_choices(&reader, LTS_PANE_ASSEMBLY, "callq shop::price");
  g_assert_true(get_first(written)->may_inline);
  g_assert_cmpstr(get_first(written)->scope, ==, get_first(listed)->scope);

  lts_project_run(project, "ltoscope build --set inline-threshold=-200 --set 'inline-call=%s'",
                  get_first(written)->scope);
  g_auto(Reader) ruled = open_reader(project);
  g_autoptr(LtsCallChoices) inlined = find_choices(&ruled, LTS_PANE_ASSEMBLY, "12345");
  const LtsSettings *built = ruled.scene->run->info->settings;
  g_assert_cmpstr(lts_call_choice_find_rule(get_first(inlined), built), ==, built->calls[0]);
  g_autoptr(LtsSettings) next = lts_settings_copy(built);
  lts_rules_drop(next, get_first(inlined)->scope);
  guint n_added;
  g_autoptr(GPtrArray) pending = lts_rules_list_pending(next, built, &n_added);
  g_assert_cmpuint(pending->len - n_added, ==, 1);
  lts_rules_restore(next, built, get_first(inlined)->scope);
  g_assert_cmpstrv(next->calls, built->calls);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/code/listings-are-readable-and-know-their-places", test_listings);
  g_test_add_func("/code/a-checksum-tells-whether-the-source-is-the-runs", test_checksums);
  g_test_add_func("/code/git-has-the-source-of-an-earlier-run", test_git);
  g_test_add_func("/code/without-a-checksum-the-source-is-never-exact", test_no_checksum);
  g_test_add_func("/code/embedded-source-comes-first", test_embedded_source);
  g_test_add_func("/code/a-profile-gives-lines-their-counts", test_profile);
  g_test_add_func("/code/counted-calls-stand-at-their-lines", test_stored_counts);
  g_test_add_func("/code/only-a-call-that-cost-decided-can-be-ruled-on", test_choices);
  return g_test_run();
}
