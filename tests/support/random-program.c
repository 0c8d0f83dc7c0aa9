#include "tests/support/random-program.h"

#include "core/formats/guid.h"

#include <string.h>

#define MAX_MODULES 5
#define N_GLOBALS 36
#define N_CLASSES 6
#define N_SLOTS 3

typedef enum {
  STRONG,
  STATIC,
  INLINE,   /* linkonce_odr or weak_odr copies, in a comdat. */
  WEAK,     /* weak or linkonce copies, and perhaps a strong one. */
  BORROWED, /* A strong definition, and available_externally copies. */
  COMMON,
  ALIAS,
  FOREIGN, /* No bitcode defines it. */
} Form;

typedef struct {
  Form form;
  gboolean is_function;
  gboolean in_native;            /* Native code defines it too. */
  const char *copy[MAX_MODULES]; /* The linkage of each module's definition, or NULL. */
  int aliasee;
  int access; /* Of a variable: 0 is only read, 1 only written, others anything. */
} Global;

typedef struct {
  int base;                      /* An earlier class, or -1. */
  int methods[N_SLOTS];          /* Globals. */
  const char *copy[MAX_MODULES]; /* The linkage of each module's vtable, or NULL. */
  gboolean is_public;
} Class;

typedef struct {
  GRand *dice;
  int n_modules;
  gboolean profiled;
  gboolean has_classes;
  gboolean is_split;
  gboolean is_full[MAX_MODULES];
  Global globals[N_GLOBALS];
  Class classes[N_CLASSES];
  /* The module that is being written. */
  int module;
  GString *text;
  gboolean mentioned[N_GLOBALS];
} Program;

guint lts_count_seeds(guint usual) {
  const char *wanted = g_getenv("LTOSCOPE_SEEDS");
  return wanted ? (guint)g_ascii_strtoull(wanted, NULL, 10) : usual;
}

static int roll(Program *program, int sides) {
  return g_rand_int_range(program->dice, 0, sides);
}

static gboolean one_in(Program *program, int count) {
  return roll(program, count) == 0;
}

static void scatter(Program *program, Global *global, const char *usual, const char *rare) {
  for (int module = 0; module < program->n_modules; module++)
    if (!global->copy[module] && one_in(program, 2))
      global->copy[module] = one_in(program, 5) ? rare : usual;
}

static void design_alias(Program *program, Global *global, int number, int home) {
  global->aliasee = roll(program, number);
  const Global *aliasee = &program->globals[global->aliasee];
  const char *linkage = aliasee->copy[home];
  if (!linkage || aliasee->form == ALIAS || aliasee->form == COMMON || aliasee->form == WEAK ||
      g_str_equal(linkage, "available_externally")) {
    global->form = FOREIGN;
    return;
  }
  global->is_function = aliasee->is_function;
  global->access = aliasee->access;
  if (aliasee->form != INLINE) {
    global->copy[home] = one_in(program, 3) ? "weak" : "";
    return;
  }
  /* As C++ constructors do, it comes with each copy of its aliasee. */
  for (int module = 0; module < program->n_modules; module++)
    global->copy[module] = aliasee->copy[module];
}

static void design_global(Program *program, int number) {
  static const Form forms[] = {STRONG, STRONG, STRONG, STRONG,   STRONG, STATIC, STATIC, STATIC,
                               INLINE, INLINE, WEAK,   BORROWED, COMMON, ALIAS,  FOREIGN};
  Global *global = &program->globals[number];
  /* The entry point is g0, and profiles name g1. */
  global->form = number <= 1 ? STRONG : forms[roll(program, G_N_ELEMENTS(forms))];
  global->is_function = number <= 1 || (global->form != COMMON && !one_in(program, 4));
  global->access = roll(program, 3);
  int home = roll(program, program->n_modules);
  switch (global->form) {
  case STATIC:
    scatter(program, global, "internal", "private");
    break;
  case INLINE:
    scatter(program, global, "linkonce_odr", "weak_odr");
    break;
  case WEAK:
    global->copy[home] = one_in(program, 3) ? "" : "weak";
    scatter(program, global, "weak", "linkonce");
    break;
  case COMMON:
    scatter(program, global, "common", "common");
    break;
  case ALIAS:
    design_alias(program, global, number, home);
    break;
  case STRONG:
  case BORROWED:
    global->copy[home] = "";
    if (global->form == BORROWED)
      scatter(program, global, "available_externally", "available_externally");
    break;
  case FOREIGN:
    break;
  }
  gboolean may_yield = global->form == INLINE || (global->form == WEAK && *global->copy[home]);
  global->in_native =
      global->form == FOREIGN ? one_in(program, 2) : may_yield && one_in(program, 6);
}

/* A method that is a static ties its vtables to one module. */
static void design_class(Program *program, int number) {
  Class *class = &program->classes[number];
  int home = roll(program, program->n_modules);
  gboolean is_tied = FALSE;
  class->base = number > 0 && !one_in(program, 3) ? roll(program, number) : -1;
  class->is_public = one_in(program, 6);
  for (int slot = 0; slot < N_SLOTS; slot++) {
    int method = class->base >= 0 && !one_in(program, 4)
                     ? program->classes[class->base].methods[slot]
                     : roll(program, N_GLOBALS);
    const Global *global = &program->globals[method];
    gboolean fits = global->is_function && (global->form != STATIC || global->copy[home]);
    class->methods[slot] = fits ? method : 1;
    is_tied |= fits && global->form == STATIC;
  }
  gboolean is_inline = !is_tied && one_in(program, 2);
  for (int module = 0; module < program->n_modules; module++)
    if (module == home || (is_inline && one_in(program, 2)))
      class->copy[module] = is_inline ? "linkonce_odr" : "";
}

static void write_vtable(Program *program, int number) {
  const Class *class = &program->classes[number];
  GString *text = program->text;
  if (!class->copy[program->module]) {
    g_string_append_printf(text, "@vtable%d = external constant ptr\n", number);
    return;
  }
  g_string_append_printf(text, "@vtable%d = %s hidden constant [%d x ptr] [", number,
                         class->copy[program->module], N_SLOTS);
  for (int slot = 0; slot < N_SLOTS; slot++) {
    g_string_append_printf(text, "%sptr @g%d", slot ? ", " : "", class->methods[slot]);
    program->mentioned[class->methods[slot]] = TRUE;
  }
  g_string_append_printf(text, "], !vcall_visibility !{i64 %d}", !class->is_public);
  for (int type = number; type >= 0; type = program->classes[type].base)
    g_string_append_printf(text, ", !type !{i64 0, !\"class%d\"}", type);
  g_string_append_c(text, '\n');
}

/* It makes an object, or calls through a slot: as CFI does, or under an assumption. */
static void write_class_statement(Program *program, int step) {
  int class = roll(program, N_CLASSES);
  int offset = 8 * roll(program, N_SLOTS);
  g_autoptr(GString) code = g_string_new("  %table# = load volatile ptr, ptr %p\n");
  if (one_in(program, 3))
    g_string_printf(code, "  store volatile ptr @vtable%d, ptr %%p\n", class);
  else if (program->is_split && one_in(program, 4))
    g_string_append_printf(
        code,
        "  %%pair# = call {ptr, i1} @llvm.type.checked.load(ptr %%table#, i32 %d, metadata "
        "!\"class%d\")\n"
        "  %%fits# = extractvalue {ptr, i1} %%pair#, 1\n  store volatile i1 %%fits#, ptr %%p\n"
        "  %%method# = extractvalue {ptr, i1} %%pair#, 0\n  call void %%method#(ptr %%p)\n",
        offset, class);
  else
    g_string_append_printf(
        code,
        "  %%fits# = call i1 @llvm.type.test(ptr %%table#, metadata !\"class%d\")\n"
        "  call void @llvm.assume(i1 %%fits#)\n"
        "  %%slot# = getelementptr i8, ptr %%table#, i64 %d\n  %%method# = load ptr, ptr %%slot#\n "
        " %s\n",
        class, offset,
        one_in(program, 8) ? "store volatile ptr %method#, ptr %p" : "call void %method#(ptr %p)");
  g_autofree char *number = g_strdup_printf("%d", step);
  g_string_replace(code, "#", number, 0);
  g_string_append(program->text, code->str);
}

/* A global of the wanted kind, or -1. Outside its modules, a static's name is a foreign symbol's.
 */
static int pick_target(Program *program, gboolean function) {
  for (int tries = 0; tries < 8; tries++) {
    int number = roll(program, N_GLOBALS);
    const Global *global = &program->globals[number];
    if (global->is_function == function &&
        (global->form != STATIC || global->copy[program->module] || one_in(program, 8))) {
      program->mentioned[number] = TRUE;
      return number;
    }
  }
  return -1;
}

static void write_statement(Program *program, int step) {
  GString *text = program->text;
  gboolean call = !one_in(program, 3);
  int target = pick_target(program, call);
  if (target < 0)
    return;
  int access = call || program->globals[target].access < 2 ? program->globals[target].access
                                                           : roll(program, 3);
  if (call && one_in(program, 16))
    g_string_append(text, "  call void %p()\n");
  else if (call && !one_in(program, 10))
    g_string_append_printf(text, "  call void @g%d(ptr %%p)\n", target);
  else if (call || access == 2)
    g_string_append_printf(text, "  store volatile ptr @g%d, ptr %%p\n", target);
  else if (access == 0)
    g_string_append_printf(text,
                           "  %%v%d = load ptr, ptr @g%d\n  store volatile ptr %%v%d, ptr %%p\n",
                           step, target, step);
  else
    g_string_append_printf(text, "  store ptr %%p, ptr @g%d\n", target);
}

static const char *pick_visibility(Program *program, const char *linkage) {
  if (g_str_equal(linkage, "internal") || g_str_equal(linkage, "private") || !one_in(program, 6))
    return "";
  return one_in(program, 2) ? "hidden" : "protected";
}

static const char *pick_placement(Program *program, const Global *global, gboolean variable) {
  if (global->form == INLINE)
    return variable ? ", comdat" : "comdat";
  /* A static in a named section cannot be renamed, so its users cannot be imported. */
  if (global->form == STATIC && one_in(program, 8))
    return variable ? ", section \".data.pinned\"" : "section \".text.pinned\"";
  return "";
}

static void write_function(Program *program, int number, const char *linkage) {
  static const char *const attributes[] = {
      "", "", "", "nounwind", "nounwind", "nounwind norecurse", "noinline", "alwaysinline"};
  /* The metadata numbered 1 to 4: cold, lukewarm, hot, and hot with a critical callee. */
  static const char *const counts[] = {"!prof !1", "!prof !2", "!prof !3", "!prof !3", "!prof !4"};
  g_string_append_printf(program->text, "define %s %s void @g%d(ptr %%p) %s %s %s %s {\n", linkage,
                         pick_visibility(program, linkage), number,
                         one_in(program, 4) ? "" : "unnamed_addr",
                         attributes[roll(program, G_N_ELEMENTS(attributes))],
                         pick_placement(program, &program->globals[number], FALSE),
                         program->profiled ? counts[roll(program, G_N_ELEMENTS(counts))] : "");
  for (int step = roll(program, number == 0 ? 1 : 6) + (number == 0 ? 10 : 0); step > 0; step--) {
    write_statement(program, step);
    if (program->has_classes && one_in(program, 2))
      write_class_statement(program, step);
  }
  for (int filler = roll(program, one_in(program, 4) ? 60 : 8); filler > 0; filler--)
    g_string_append_printf(program->text, "  store volatile i32 %d, ptr %%p\n", filler);
  g_string_append(program->text, "  ret void\n}\n");
}

static void write_variable(Program *program, int number, const char *linkage) {
  const Global *global = &program->globals[number];
  int target =
      global->form != COMMON && one_in(program, 2) ? pick_target(program, one_in(program, 2)) : -1;
  g_autofree char *value = target < 0 ? g_strdup("null") : g_strdup_printf("@g%d", target);
  gboolean constant = global->form != COMMON && global->access == 0 && number % 2 == 0;
  g_string_append_printf(program->text, "@g%d = %s %s %s ptr %s%s, align 8\n", number, linkage,
                         pick_visibility(program, linkage), constant ? "constant" : "global", value,
                         pick_placement(program, global, TRUE));
}

static void write_global(Program *program, int number) {
  const Global *global = &program->globals[number];
  const char *linkage = global->copy[program->module];
  if (global->form == INLINE)
    g_string_append_printf(program->text, "$g%d = comdat any\n", number);
  if (global->form == ALIAS)
    g_string_append_printf(program->text, "@g%d = %s alias %s, ptr @g%d\n", number, linkage,
                           global->is_function ? "void (ptr)" : "ptr", global->aliasee);
  else if (global->is_function)
    write_function(program, number, linkage);
  else
    write_variable(program, number, linkage);
}

/* A count of 1,000 is hot, and 1 is cold. A GUID after the count is a critical callee. */
static const char profile[] =
    "!1 = !{!\"function_entry_count\", i64 1}\n!2 = !{!\"function_entry_count\", i64 50}\n"
    "!3 = !{!\"function_entry_count\", i64 1000}\n"
    "!4 = !{!\"function_entry_count\", i64 1000, i64 %" G_GINT64_FORMAT "}\n"
    "!5 = !{i32 1, !\"ProfileSummary\", !{!{!\"ProfileFormat\", !\"InstrProf\"},"
    " !{!\"TotalCount\", i64 10000}, !{!\"MaxCount\", i64 1000}, !{!\"MaxInternalCount\", i64 1},"
    " !{!\"MaxFunctionCount\", i64 1000}, !{!\"NumCounts\", i64 3}, !{!\"NumFunctions\", i64 3},"
    " !{!\"DetailedSummary\", !{!{i32 10000, i64 100, i32 1}, !{i32 999000, i64 100, i32 1},"
    " !{i32 999999, i64 1, i32 2}}}}}\n";

static void write_module(Program *program, const LtsProject *project) {
  g_autoptr(GString) text = program->text = g_string_new(NULL);
  memset(program->mentioned, 0, sizeof program->mentioned);
  /* Some modules share a file name, and so their statics share GUIDs. */
  g_string_append_printf(text,
                         "source_filename = \"m%d.c\"\ntarget triple = \"x86_64-pc-linux-gnu\"\n"
                         "target datalayout = \"e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-"
                         "i128:128-f80:128-n8:16:32:64-S128\"\n",
                         one_in(program, 6) ? 0 : program->module);
  for (int number = 0; number < N_GLOBALS; number++)
    if (program->globals[number].copy[program->module])
      write_global(program, number);
  for (int number = 0; program->has_classes && number < N_CLASSES; number++)
    write_vtable(program, number);
  int used = one_in(program, 3) ? pick_target(program, one_in(program, 2)) : -1;
  if (used >= 0)
    g_string_append_printf(
        text, "@llvm.used = appending global [1 x ptr] [ptr @g%d], section \"llvm.metadata\"\n",
        used);
  for (int number = 0; number < N_GLOBALS; number++)
    if (program->mentioned[number] && !program->globals[number].copy[program->module])
      g_string_append_printf(text,
                             program->globals[number].is_function ? "declare void @g%d(ptr)\n"
                                                                  : "@g%d = external global ptr\n",
                             number);
  g_string_append_printf(
      text,
      "!llvm.module.flags = !{!0%s%s}\n!0 = !{i32 8, !\"PIC Level\", i32 2}\n"
      "!6 = !{i32 1, !\"EnableSplitLTOUnit\", i32 1}\n!7 = !{i32 1, !\"ThinLTO\", i32 0}\n",
      program->profiled ? ", !5" : "", program->is_full[program->module] ? ", !6, !7" : "");
  if (program->profiled)
    g_string_append_printf(text, profile, (gint64)lts_guid_compute("g1", NULL));
  g_autofree char *name = g_strdup_printf("m%d.ll", program->module);
  lts_project_write(project, name, text->str);
}

static void write_native(Program *program, const LtsProject *project) {
  g_autoptr(GString) text = g_string_new(".data\n");
  for (int number = 0; number < N_GLOBALS; number++) {
    if (program->globals[number].in_native)
      g_string_append_printf(text, ".globl g%d\ng%d: .quad 0\n", number, number);
    else if (one_in(program, 12))
      g_string_append_printf(text, ".quad g%d\n", number);
  }
  lts_project_write(project, "native.s", text->str);
}

static char *write_program(const LtsProject *project, GRand *dice, gboolean has_classes) {
  Program program = {dice, g_rand_int_range(dice, 2, MAX_MODULES + 1), g_rand_boolean(dice),
                     has_classes};
  for (int number = 0; number < N_GLOBALS; number++)
    design_global(&program, number);
  for (int number = 0; has_classes && number < N_CLASSES; number++)
    design_class(&program, number);
  program.is_split = has_classes && !one_in(&program, 3);
  for (int module = 1; program.is_split && module < program.n_modules; module++)
    program.is_full[module] = one_in(&program, 4);
  GString *link =
      g_string_new("ld.lld -e g0 --noinhibit-exec --unresolved-symbols=ignore-all -o app");
  g_string_append(link, one_in(&program, 4) ? " -shared" : " -pie");
  if (one_in(&program, 6))
    g_string_append_printf(link, " --wrap=g%d", 1 + roll(&program, N_GLOBALS - 1));
  gboolean reversed = one_in(&program, 2);
  for (; program.module < program.n_modules; program.module++) {
    write_module(&program, project);
    g_string_append_printf(link, " m%d.o",
                           reversed ? program.n_modules - 1 - program.module : program.module);
  }
  write_native(&program, project);
  lts_project_run(
      project,
      "for m in m?.ll; do\n"
      "  how='-thinlto-bc %s'; if grep -q 'flags.*!7' $m; then how=-module-summary; fi\n"
      "  opt $how $m -o ${m%%.ll}.o\ndone\n"
      "as native.s -o native.o",
      program.is_split ? "-thinlto-split-lto-unit" : "");
  return g_string_free(g_string_append(link, " native.o"), FALSE);
}

char *lts_random_program_write(const LtsProject *project, GRand *dice) {
  return write_program(project, dice, FALSE);
}

char *lts_random_program_write_with_classes(const LtsProject *project, GRand *dice) {
  return write_program(project, dice, TRUE);
}
