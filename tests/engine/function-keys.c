/* Each part of a step's key is needed: two modules that differ in that part alone give other
 * results, so that the checking mode fails as soon as the part is left out. */
#include "tests/support/project.h"

typedef struct {
  const char *part;
  const char *module;
  const char *edit;    /* For sed. */
  const char *options; /* Of the second build. */
} Case;

#define SUM_LOOP                                                                                  \
  "define i32 @f(ptr %p, i64 %n) {\n"                                                             \
  "start: br label %loop\n"                                                                       \
  "loop: %i = phi i64 [0, %start], [%next, %loop]\n %sum = phi i32 [0, %start], [%more, %loop]\n" \
  " %at = getelementptr i32, ptr %p, i64 %i\n %one = load i32, ptr %at\n"                         \
  " %more = add i32 %one, %sum\n %next = add i64 %i, 1\n %last = icmp eq i64 %next, %n\n"         \
  " br i1 %last, label %end, label %loop\n"                                                       \
  "end: ret i32 %more\n}\n"

#define LENGTH                                                         \
  "@text = constant [4 x i8] c\"abc\\00\"\ndeclare i64 @strlen(ptr)\n" \
  "define i64 @f() {\n %n = call i64 @strlen(ptr @text)\n ret i64 %n\n}\n"

static const Case cases[] = {
    {"passes", SUM_LOOP, "", "--set lto-O=1"},
    {"module",
     "define i128 @f(i128 %a, i128 %b) {\n %q = sdiv i128 %a, %b\n ret i128 %q\n}\n"
     "!llvm.module.flags = !{!0}\n!0 = !{i32 7, !\"RtLibUseGOT\", i32 0}\n",
     "s/GOT\", i32 0/GOT\", i32 1/", ""},
    {"body", "define i32 @f(i32 %x) {\n %y = xor i32 %x, 5\n ret i32 %y\n}\n", "s/x, 5/x, 6/", ""},
    {"orders",
     "define void @f(ptr %p, i32 %x) {\n %y = mul i32 %x, 2\n store volatile i32 %y, ptr %p\n"
     " store volatile i32 1, ptr %p\n ret void\n ;uselistorder ptr %p, {1, 0}\n}\n",
     "s/;use/use/", ""},
    /* The inliner lists the callee's assumption last, wherever it comes to stand. */
    {"assumptions",
     "declare void @llvm.assume(i1)\n"
     "define internal void @say(i1 %c) {\n call void @llvm.assume(i1 %c)\n ret void\n}\n"
     "define void @f(i1 %a, i1 %b) {\n call void @say(i1 %a)\n"
     " call void @llvm.assume(i1 %b)\n ret void\n}\n",
     "s/say(i1 %a/llvm.assume(i1 %a/; s/llvm.assume(i1 %b/say(i1 %b/", ""},
    {"names", LENGTH, "s/strlen/strtoc/", ""},
    {"declarations",
     "declare i32 @rand() memory(none) nounwind willreturn\n"
     "define void @f() {\n call i32 @rand()\n ret void\n}\n",
     "s/memory(none)//", ""},
    {"initializers", LENGTH, "s/abc/a\\\\00c/", ""},
    /* The loop is unrolled only if it has not the only call of a static function. */
    {"uses",
     "declare void @llvm.va_start.p0(ptr)\n"
     "define internal void @once(ptr %p, ...) {\n call void @llvm.va_start.p0(ptr %p)\n ret "
     "void\n}\n"
     "define void @f(ptr %p) {\nstart: br label %loop\n"
     "loop: %i = phi i32 [0, %start], [%next, %loop]\n call void (ptr, ...) @once(ptr %p, i32 %i)\n"
     " %next = add i32 %i, 1\n %last = icmp eq i32 %next, 3\n br i1 %last, label %end, label "
     "%loop\n"
     "end: ret void\n}\n"
     "define void @g(ptr %p) {\n ;call void (ptr, ...) @once(ptr %p)\n ret void\n}\n",
     "s/;call/call/", ""},
    {"analyses",
     "@a = internal global i32 0\n@b = internal global i32 0\n"
     "define void @bump() noinline {\n %x = load i32, ptr @b\n %y = add i32 %x, 1\n"
     " store i32 %y, ptr @b\n ret void\n}\n"
     "define i32 @both() {\n %x = load i32, ptr @a\n %y = load i32, ptr @b\n"
     " store i32 %x, ptr @b\n ret i32 %y\n}\n"
     "define i32 @f(i32 %x) {\n store i32 %x, ptr @a\n call void @bump()\n"
     " %y = load i32, ptr @a\n ret i32 %y\n}\n",
     "/@bump() noinline/,/}/s/@b$/@a/", ""},
};

static char *dup_script(const Case *one, const char *without) {
  return g_strdup_printf(
      "export LTOSCOPE_KEY_WITHOUT=%s; rm -rf \"$XDG_CACHE_HOME\"/ltoscope project.ltoscope\n"
      "compile() { opt -thinlto-bc --preserve-bc-uselistorder -o main.o; }\n"
      "compile <main.ll\n"
      "ltoscope record --skip-link -- clang -flto=thin -fuse-ld=lld -shared -Wl,-Bsymbolic main.o\n"
      "ltoscope build; sed '%s' main.ll | compile; ltoscope build --check-reuse %s\n",
      without, one->edit, one->options);
}

static void test_a_part_is_needed(gconstpointer data) {
  const Case *one = data;
  g_autoptr(LtsProject) project = lts_project_new();
  g_autofree char *text =
      g_strconcat("target triple = \"x86_64-pc-linux-gnu\"\n", one->module, NULL);
  lts_project_write(project, "main.ll", text);
  g_autofree char *whole = dup_script(one, "");
  lts_project_run(project, "%sltoscope verify", whole);
  g_autofree char *lacking = dup_script(one, one->part);
  g_autofree char *message = lts_project_fail(project, 1, "%s", lacking);
  lts_assert_contains(message, "reuse would have given something else");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = g_strconcat("/engine/function-keys/needs-", cases[i].part, NULL);
    g_test_add_data_func(path, &cases[i], test_a_part_is_needed);
  }
  return g_test_run();
}
