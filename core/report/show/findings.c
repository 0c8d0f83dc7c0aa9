#include "core/report/show/findings.h"

#include "core/capture/command/build-system.h"

#include <string.h>

#define LONGEST_OVERLOAD 60

typedef struct {
  const LtsRun *run;
  const LtsNames *names;
  const LtsFindings *findings;
  LtsDoc *section;
  LtsDoc *table;              /* Of the section, once it has one. */
  const LtsFinding *previous; /* In the section. */
} Writer;

/* Overloads are told apart by their arguments, where those leave the name readable. */
static LtsField name_symbol(const Writer *writer, const LtsFinding *finding) {
  if (finding->symbol == LTS_NONE)
    return lts_text("name", finding->name);
  LtsField name = lts_symbol("symbol", writer->names, finding->symbol);
  const char *distinct = lts_names_get_distinct(writer->names, finding->symbol);
  if (strlen(distinct) <= LONGEST_OVERLOAD) {
    g_free(name.text);
    name.text = g_strdup(distinct);
  }
  return name;
}

static LtsDoc *add_flag(Writer *writer, const LtsFinding *finding) {
  static const struct {
    const char *cause;
    const char *problem;
    const char *format;
  } problems[] = {
      [LTS_FLAG_LEVEL_ZERO] = {"inlining off", "level-zero",
                               N_("At lto-O=0, the link imports, inlines and optimizes nothing.")},
      [LTS_FLAG_LEVEL_LOWER] = {"lower level", "level-lower",
                                N_("The code was compiled with -O{name}, but is linked at "
                                   "-O{value}, where most optimizing happens.")},
      [LTS_FLAG_NO_IMPORTS] = {"inlining off", "no-imports",
                               N_("import-instr-limit=0 switches off inlining across modules.")},
      [LTS_FLAG_NO_INLINING] = {"inlining off", "no-inlining",
                                N_("inline-threshold={value} lets ordinary calls be inlined only "
                                   "where that costs nothing.")},
      [LTS_FLAG_ALL_NOINLINE] = {"inlining off", "all-noinline"},
      [LTS_FLAG_DROPPED] = {"dropped", "dropped",
                            N_("“-mllvm {name}” does not reach the link: clang keeps it for "
                               "compiling. Write -Wl,-mllvm,{name}.")},
      [LTS_FLAG_SIZE_LEVEL] = {"no effect", "size-level",
                               N_("At the link, {name} means -O2. Only functions that were "
                                  "compiled with it are optimized for size.")},
      [LTS_FLAG_IGNORED] = {"no effect", "ignored", N_("{name} has no effect on the link.")},
      [LTS_FLAG_OVERRIDDEN] = {"overridden", "overridden",
                               N_("The link sets {name} more than once, so only one of them "
                                  "counts.")},
      [LTS_FLAG_STALE_CACHE] = {"stale cache", "stale-cache",
                                N_("{name} is set with -plugin-opt=, which lld's cache does not "
                                   "see: a change of it returns the old code. Set it with "
                                   "-Wl,-mllvm,-{name}=N.")},
      [LTS_FLAG_WRONG_MODE] = {"no effect", "wrong-mode",
                               N_("{name} has no effect in the mode “{_mode}”.")},
      [LTS_FLAG_NO_PROFILE] = {"no effect", "no-profile",
                               N_("{name} has no effect, since no module was compiled with a "
                                  "profile.")},
  };
  const LtsRun *run = writer->run;
  LtsFlagProblem problem = finding->flag.problem;
  const char *format =
      problem != LTS_FLAG_ALL_NOINLINE
          ? _(problems[problem].format)
          : lts_plural("In {module}, every function is noinline.",
                       "In {value} modules, such as {module}, every function is noinline.",
                       (gulong)finding->flag.value);
  LtsDoc *sentence = lts_doc_say(
      writer->section, NULL, format, lts_text("cause", problems[problem].cause),
      lts_text("problem", problems[problem].problem), lts_code("name", finding->name),
      lts_id("value", finding->flag.value), lts_module("module", run->link->index, finding->module),
      lts_text("_mode", lts_mode_get_name(run->info->settings->mode)));
  if (problem == LTS_FLAG_ALL_NOINLINE && !lts_build_system_is_rust(run->recipe))
    lts_doc_append(sentence, _(" -O0 and -fno-inline have that effect."));
  if (finding->assignment) {
    g_autofree char *option = g_strconcat("--set ", finding->assignment, NULL);
    lts_doc_append(sentence, _(" Try {}."), lts_code(NULL, option));
  }
  return sentence;
}

static LtsDoc *add_busy_call(Writer *writer, const LtsFinding *finding) {
  static const char *const keys[] = {"calls", "hotness", "loop_depth"};
  LtsBusyness busyness = writer->findings->busyness;
  const LtsFinding *previous = writer->previous;
  if (!previous || !g_str_equal(previous->call.cause, finding->call.cause) ||
      previous->call.has_body != finding->call.has_body) {
    LtsDoc *group = lts_doc_section(
        writer->section, NULL,
        finding->call.has_body ? _("Refused by the inliner: {} ({} in all)")
                               : _("Not imported: {} ({} in all)"),
        lts_text(NULL, _(finding->call.cause)), lts_count(NULL, finding->call.n_alike));
    writer->table =
        lts_doc_table(group, NULL, _("Callee"), _("Size"), _("Caller"),
                      busyness == LTS_BUSY_BY_COUNTS ? _("Calls") : _("Loops"), _("At"));
  }
  g_autofree char *file = finding->name ? g_path_get_basename(finding->name) : NULL;
  g_autofree char *place = file ? g_strdup_printf("%s:%u", file, finding->call.line) : NULL;
  return lts_doc_row(
      writer->table, name_symbol(writer, finding),
      lts_count("instructions", finding->call.instructions),
      lts_symbol("caller", writer->names, finding->caller),
      lts_measured(NULL, busyness == LTS_BUSY_BY_PROFILE ? -1 : finding->call.busyness),
      lts_text(NULL, place), lts_text("cause", finding->call.cause),
      lts_text("stage", finding->call.has_body ? "inlining" : "import"),
      lts_count(keys[busyness], finding->call.busyness), lts_count("alike", finding->call.n_alike),
      lts_text("file", finding->name),
      lts_measured("line", file ? (gint64)finding->call.line : -1));
}

static LtsDoc *add_near_miss(Writer *writer, const LtsFinding *finding) {
  gboolean is_import = finding->kind == LTS_FINDING_NEAR_IMPORT;
  if (!writer->table)
    writer->table = is_import ? lts_doc_table(writer->section, NULL, _("Function"), _("Size"),
                                              _("Limit"), _("Modules"), _("Imported with"))
                              : lts_doc_table(writer->section, NULL, _("Function"), _("Cost"),
                                              _("Threshold"), _("Calls"), _("Inlined with"));
  return lts_doc_row(writer->table, name_symbol(writer, finding),
                     lts_count(is_import ? "instructions" : "cost", finding->miss.amount),
                     lts_count("threshold", finding->miss.limit),
                     lts_count(is_import ? "modules" : "calls", (gint64)finding->weight),
                     lts_code(NULL, finding->assignment),
                     lts_text("cause", is_import ? "import" : "inlining"));
}

static LtsDoc *add_wasted_import(Writer *writer, const LtsFinding *finding) {
  const LtsFindings *all = writer->findings;
  if (!writer->table) {
    lts_doc_only(
        lts_doc_say(
            writer->section, NULL,
            _("{_wasted} of {_all} imported functions, with {_share} of their instructions."),
            lts_count("_wasted", all->imported.n_wasted),
            lts_count("_all", all->imported.n_functions),
            lts_percent("_share", all->imported.wasted_instructions / all->imported.instructions)),
        LTS_IN_WORDS);
    writer->table = lts_doc_table(writer->section, NULL, _("Function"), _("Size"), _("Modules"));
  }
  return lts_doc_row(writer->table, name_symbol(writer, finding),
                     lts_count("instructions", finding->function.instructions),
                     lts_count("modules", finding->function.n_modules),
                     lts_text("cause", "never inlined"));
}

static LtsDoc *add_module(Writer *writer, const LtsFinding *finding) {
  if (!writer->table) {
    LtsMode mode = writer->run->info->settings->mode;
    writer->table = lts_doc_table(
        writer->section, NULL,
        mode == LTS_MODE_FULL || mode == LTS_MODE_PARTITIONED ? _("Merged into") : _("Module"),
        _("CPU time"), _("Share"), _("Text"));
    writer->table->bar_column = 1;
  }
  return lts_doc_row(
      writer->table, lts_module(NULL, writer->run->link->index, finding->module),
      lts_seconds("seconds", finding->weight), lts_percent("share", finding->time.share),
      lts_bytes("text_bytes", (gint64)finding->time.text_bytes), lts_text("cause", "time"));
}

static LtsDoc *add_large_function(Writer *writer, const LtsFinding *finding) {
  if (!writer->table) {
    writer->table = lts_doc_table(writer->section, NULL, _("Function"), _("Bytes"),
                                  _("Instructions before the link"));
    writer->table->bar_column = 1;
  }
  return lts_doc_row(
      writer->table, name_symbol(writer, finding), lts_count("bytes", (gint64)finding->weight),
      lts_count("instructions", finding->function.instructions), lts_text("cause", "size"));
}

static LtsDoc *add_time(Writer *writer, const LtsFinding *finding) {
  guint n_timed = writer->findings->n_timed;
  if (!writer->table) {
    lts_doc_append(
        writer->section,
        lts_plural(", in the costliest backend", ", in the {} costliest backends", n_timed),
        lts_count(NULL, n_timed));
    writer->table = lts_doc_table(writer->section, NULL, "", "", "");
  }
  return lts_doc_row(writer->table, name_symbol(writer, finding),
                     lts_seconds("seconds", finding->weight),
                     lts_percent("share", finding->time.share), lts_text("cause", "time"));
}

static const struct {
  const char *name;
  const char *heading;
  LtsDoc *(*add)(Writer *writer, const LtsFinding *finding);
} kinds[LTS_N_FINDING_KINDS] = {
    [LTS_FINDING_FLAG] = {"flag", N_("Flags"), add_flag},
    [LTS_FINDING_BUSY_CALL] = {"busy-call", N_("Busy calls that were not inlined"), add_busy_call},
    [LTS_FINDING_NEAR_IMPORT] = {"near-miss", N_("Nearly imported"), add_near_miss},
    [LTS_FINDING_NEAR_INLINE] = {"near-miss", N_("Nearly inlined"), add_near_miss},
    [LTS_FINDING_WASTED_IMPORT] = {"wasted-import", N_("Imports that were never inlined"),
                                   add_wasted_import},
    [LTS_FINDING_MODULE] = {"module", N_("Costliest modules"), add_module},
    [LTS_FINDING_LARGE_FUNCTION] = {"large-function", N_("Largest functions"), add_large_function},
    [LTS_FINDING_PASS] = {"pass", N_("Costliest passes"), add_time},
    [LTS_FINDING_SLOW_FUNCTION] = {"slow-function", N_("Slowest functions to compile"), add_time},
};

LtsDoc *lts_report_findings(LtsDoc *parent, const LtsRun *run, const LtsNames *names,
                            const LtsFindings *findings) {
  LtsDoc *list = lts_doc_list(parent, "findings", NULL);
  if (findings->unread)
    lts_doc_say(list, NULL, _("Calls in loops cannot be listed: {message}."), lts_kind("busy-call"),
                lts_text("cause", "no bitcode"), lts_text("message", findings->unread->message));
  Writer writer = {0};
  for (guint i = 0; i < findings->items->len; i++) {
    const LtsFinding *finding = findings->items->pdata[i];
    if (!writer.previous || writer.previous->kind != finding->kind)
      writer = (Writer){run, names, findings,
                        lts_doc_section(list, NULL, _(kinds[finding->kind].heading))};
    LtsDoc *node = kinds[finding->kind].add(&writer, finding);
    lts_doc_linked(node, finding->symbol, finding->caller, finding->module);
    lts_doc_data(node, lts_kind(kinds[finding->kind].name), lts_number("weight", finding->weight),
                 lts_symbol("symbol", names, finding->symbol),
                 lts_text("demangled", finding->symbol == LTS_NONE
                                           ? NULL
                                           : lts_names_get_full(names, finding->symbol)),
                 lts_symbol("caller", names, finding->caller),
                 lts_module("module", run->link->index, finding->module),
                 lts_text("set", finding->assignment));
    if (finding->assignment)
      lts_doc_offer(node, _("Try It"), finding->assignment, NULL);
    writer.previous = finding;
  }
  return list;
}
