#include "core/analysis/code/code.h"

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

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/code/listings-are-readable-and-know-their-places", test_listings);
  return g_test_run();
}
