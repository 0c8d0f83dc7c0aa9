/* Reuse is never wrong: after every step of a random sequence of edits and knob changes, the warm
 * build equals a cold one, and both equal lld's. */
#include "tests/support/random-program.h"

#define N_PARTS 4
#define OPTIONAL_PART (N_PARTS - 1)
#define STEPS_PER_SEED 15

/* What can be edited in one source file. */
typedef struct {
  int small;     /* A number in a function that others import. */
  int large;     /* One in a function that they cannot. */
  int constant;  /* The value of a variable that they import. */
  int attribute; /* Of a function that an imported one calls. */
  int n_lines;   /* Blank ones, at the top. */
  int n_strings; /* Before the one that an imported function uses. */
  gboolean exported;
  gboolean written;
  gboolean swapped; /* The order of two variables. */
} Part;

typedef struct {
  LtsProject *project;
  GRand *dice;
  const char *flags;
  Part parts[N_PARTS];
  int order[N_PARTS];
  gboolean has_optional;
  const char *knob;
} Session;

static void write_part(const Session *session, int n) {
  static const char *const attributes[] = {"noinline", "noinline, cold", "noinline, nothrow, leaf"};
  const Part *part = &session->parts[n];
  int next = (n + 1) % OPTIONAL_PART;
  g_autofree char *lines = g_strnfill((gsize)part->n_lines, '\n');
  g_autoptr(GString) text = g_string_new(lines);
  g_string_append(text, "#include <stdio.h>\nextern int total;\n");
  g_string_append_printf(
      text, "int small%d(int); const char *name%d(void); extern int left%d, right%d;\n", next, next,
      next, next);
  g_string_append_printf(text, "void greet%d(void) {", n);
  for (int i = 0; i < part->n_strings; i++)
    g_string_append_printf(text, " puts(\"greeting %d\");", i);
  g_string_append_printf(text, " }\nint %s%d = 1; int %s%d = 1;\n",
                         part->swapped ? "right" : "left", n, part->swapped ? "left" : "right", n);
  g_string_append_printf(text, "const int constant%d = %d;\n%s int state%d = 3;\n", n,
                         part->constant, part->exported ? "" : "static", n);
  g_string_append_printf(text,
                         "__attribute__((%s)) static int callee(int x) { return x * x + %s; }\n",
                         attributes[part->attribute], part->attribute == 2 ? "total" : "1");
  g_string_append_printf(text,
                         "int small%d(int x) { return callee(x) + state%d + constant%d + %d; }\n",
                         n, n, n, part->small);
  g_string_append_printf(text, "const char *name%d(void) { return \"part %d\"; }\n", n, n);
  g_string_append_printf(
      text,
      "__attribute__((constructor)) void large%d(void) { greet%d(); puts(name%d());"
      " left%d += right%d++; right%d += left%d++; %s%d++;"
      " total = total * 7 + small%d(total %% 9) + %d; }\n",
      n, n, next, next, n, next, n, part->written ? "state" : "left", n, next, part->large);
  g_autofree char *name = g_strdup_printf("part%d.c", n);
  lts_project_write(session->project, name, text->str);
  lts_project_run(session->project, "clang %s -c %s", session->flags, name);
}

/* The archive is overwritten in place, and keeps its time stamp. */
static void write_archive(const Session *session) {
  g_autoptr(GString) members = g_string_new(NULL);
  for (int i = 0; i < N_PARTS; i++)
    if (session->order[i] != OPTIONAL_PART || session->has_optional)
      g_string_append_printf(members, " part%d.o", session->order[i]);
  lts_project_run(session->project,
                  "llvm-ar rcD new.a %s; cat new.a >parts.a; rm new.a; touch -d 2020-01-01 parts.a",
                  members->str);
}

static void edit_part(Session *session, int kind) {
  int n = g_rand_int_range(session->dice, 0, OPTIONAL_PART);
  Part *part = &session->parts[n];
  int *numbers[] = {&part->small, &part->large, &part->constant, &part->n_lines, &part->n_strings};
  gboolean *switches[] = {&part->exported, &part->written, &part->swapped};
  /* Few values, so that earlier states come back. */
  if (kind < 5)
    *numbers[kind] = (*numbers[kind] + 1) % 3;
  else if (kind < 8)
    *switches[kind - 5] = !*switches[kind - 5];
  else
    part->attribute = (part->attribute + 1) % 3;
  write_part(session, n);
}

enum {
  N_PART_EDITS = 9,
  ADD_OR_REMOVE = N_PART_EDITS,
  REORDER,
  TURN_KNOB,
  N_KINDS,
};

static void take_step(Session *session, int kind) {
  static const char *const knobs[] = {"import-instr-limit=unset",
                                      "import-instr-limit=3",
                                      "inline-threshold=0",
                                      "inline-threshold=230",
                                      "lto-O=1",
                                      "inline-threshold=15",
                                      "inline-threshold=30",
                                      "inline-threshold=60"};
  if (kind < N_PART_EDITS) {
    edit_part(session, kind);
  } else if (kind == ADD_OR_REMOVE) {
    session->has_optional = !session->has_optional;
  } else if (kind == REORDER) {
    int other = g_rand_int_range(session->dice, 1, N_PARTS);
    int first = session->order[0];
    session->order[0] = session->order[other];
    session->order[other] = first;
  } else {
    session->knob = knobs[g_rand_int_range(session->dice, 0, G_N_ELEMENTS(knobs))];
  }
  write_archive(session);
}

static void check_builds(const Session *session) {
  lts_project_run(
      session->project,
      "ltoscope build --set %s -o warm; ltoscope verify; rm -rf cold.cache\n"
      "cp empty.ltoscope cold.ltoscope\n"
      "XDG_CACHE_HOME=$PWD/cold.cache ltoscope build -w cold.ltoscope --set %s -o cold\n"
      "cmp warm cold; $(cat link) $(ltoscope flags); cmp warm app\n"
      "rows() { sqlite3 $1 'SELECT module, caller, callee, inlined, cost, file, line"
      " FROM inlines WHERE run = (SELECT max(id) FROM runs) ORDER BY 1,2,3,4,5,6,7'; }\n"
      "diff <(rows project.ltoscope) <(rows cold.ltoscope)",
      session->knob, session->knob);
}

static void run_session(guint seed) {
  g_autoptr(LtsProject) project = lts_project_new();
  g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
  Session session = {project, dice, seed % 2 ? "-O2 -flto=thin -g" : "-O2 -flto=thin",
                     .order = {0, 1, 2, 3}, .knob = "import-instr-limit=unset"};
  lts_project_write(project, "main.c",
                    "int total, small0(int), small1(int);\n"
                    "int main(int n) { return small0(n) + small1(total); }\n");
  for (int n = 0; n < N_PARTS; n++)
    write_part(&session, n);
  write_archive(&session);
  lts_project_run(project,
                  "clang %s -w -c main.c\n"
                  "echo clang %s -fuse-ld=lld -Wl,--build-id main.o"
                  " -Wl,--whole-archive parts.a -Wl,--no-whole-archive -o app >link\n"
                  "ltoscope record --skip-link -- $(cat link)\n"
                  "cp project.ltoscope empty.ltoscope; ltoscope build",
                  session.flags, session.flags);
  /* Each kind of step comes once, from a random start and with a stride that reaches all. The rest
   * turn knobs. */
  int kind = g_rand_int_range(dice, 0, N_KINDS);
  for (int step = 0; step < STEPS_PER_SEED; step++) {
    kind = step < N_KINDS ? (kind + 5) % N_KINDS : TURN_KNOB;
    g_test_message("seed %u, step %d: kind %d", seed, step, kind);
    take_step(&session, kind);
    check_builds(&session);
  }
  /* The test would prove nothing if every step had compiled everything. */
  lts_project_assert_query(
      project, "SELECT count(*) > 0 FROM backends WHERE reused AND reason LIKE 'its imports%'",
      "1");
  lts_project_assert_query(
      project, "SELECT sum(pipelines_reused) > 0 AND sum(functions_reused) > 0 FROM backends", "1");
}

static void test_warm_equals_cold_equals_lld(void) {
  for (guint seed = 1; seed <= lts_count_seeds(2); seed++)
    run_session(seed);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/engine/edits/warm-equals-cold-equals-lld", test_warm_equals_cold_equals_lld);
  return g_test_run();
}
