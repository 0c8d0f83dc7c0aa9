/* Findings in words. */
#include "core/report/show/summary.h"

#include "core/analysis/sizes/functions.h"
#include "core/capture/command/build-system.h"
#include "core/report/show/mismatches.h"

#include <string.h>

typedef struct {
  const LtsRun *run;
  const LtsNames *names;
  const LtsFindings *findings;
  gboolean in_window; /* Which has buttons in place of options. */
} Writer;

static const struct {
  const char *name;
  const char *cause; /* Where all of the kind have the same. */
  const char *heading;
} kinds[LTS_N_FINDING_KINDS] = {
    [LTS_FINDING_FLAG] = {"flag", NULL, N_("Flags")},
    [LTS_FINDING_BUSY_CALL] = {"busy-call", NULL, N_("Busy calls that were not inlined")},
    [LTS_FINDING_NEAR_IMPORT] = {"near-miss", "import", N_("Nearly imported")},
    [LTS_FINDING_NEAR_INLINE] = {"near-miss", "inlining", N_("Nearly inlined")},
    [LTS_FINDING_COLD_IMPORT] =
        {"cold-import", "cold",
         N_("Trivial functions that were not imported because their calls are cold")},
    [LTS_FINDING_WASTED_IMPORT] = {"wasted-import", "never inlined",
                                   N_("Imports that were never inlined")},
    [LTS_FINDING_MODULE] = {"module", "time", N_("Costliest modules")},
    [LTS_FINDING_LARGE_FUNCTION] = {"large-function", "size", N_("Largest functions")},
    [LTS_FINDING_PASS] = {"pass", "time", N_("Costliest passes")},
    [LTS_FINDING_SLOW_FUNCTION] = {"slow-function", "time", N_("Slowest functions to compile")},
};

static LtsField name_symbol(const Writer *writer, const LtsFinding *finding) {
  if (finding->symbol == LTS_NONE)
    return lts_text("name", finding->name);
  LtsField name = lts_symbol("symbol", writer->names, finding->symbol);
  g_free(name.text);
  name.text = g_strdup(lts_function_get_label(writer->names, finding->symbol));
  return name;
}

static LtsDoc *add_flag(LtsDoc *section, const Writer *writer, const LtsFinding *finding) {
  const LtsRun *run = writer->run;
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
  LtsFlagProblem problem = finding->problem;
  const char *format =
      problem != LTS_FLAG_ALL_NOINLINE
          ? _(problems[problem].format)
          : lts_plural("In {module}, every function is noinline.",
                       "In {value} modules, such as {module}, every function is noinline.",
                       (gulong)finding->amount);
  LtsDoc *sentence = lts_doc_say(section, NULL, format, lts_text("cause", problems[problem].cause),
                                 lts_text("problem", problems[problem].problem),
                                 lts_code("name", finding->name), lts_id("value", finding->amount),
                                 lts_module("module", run->link->index, finding->module),
                                 lts_text("_mode", lts_mode_get_name(run->info->settings->mode)));
  if (problem == LTS_FLAG_ALL_NOINLINE && !lts_build_system_is_rust(run->recipe))
    lts_doc_append(sentence, _(" -O0 and -fno-inline have that effect."));
  if (finding->assignment && !writer->in_window) {
    g_autofree char *option = g_strconcat("--set ", finding->assignment, NULL);
    lts_doc_append(sentence, _(" Try {}."), lts_code(NULL, option));
  }
  return sentence;
}

static LtsDoc *add_table(LtsDoc *section, const Writer *writer, const GPtrArray *group) {
  const LtsFindings *all = writer->findings;
  const LtsFinding *first = group->pdata[0];
  LtsMode mode = writer->run->info->settings->mode;
  switch (first->kind) {
  case LTS_FINDING_BUSY_CALL:
    section = lts_doc_section(section, NULL,
                              first->is_unseen  ? _("Not before the inliner: {} ({} in all)")
                              : first->has_body ? _("Refused by the inliner: {} ({} in all)")
                                                : _("Not imported: {} ({} in all)"),
                              lts_text(NULL, _(first->cause)), lts_count(NULL, group->len));
    return lts_doc_table(section, NULL, _("Callee"), _("Size"), _("Caller"),
                         all->busyness == LTS_BUSY_BY_COUNTS    ? _("Called")
                         : all->busyness == LTS_BUSY_BY_SAMPLES ? _("Samples")
                                                                : _("Loops"),
                         _("At"));
  case LTS_FINDING_NEAR_IMPORT:
  case LTS_FINDING_COLD_IMPORT:
    return lts_doc_table(section, NULL, _("Function"), _("Size"), _("Limit"), _("Modules"),
                         _("Imported with"));
  case LTS_FINDING_NEAR_INLINE:
    return lts_doc_table(section, NULL, _("Function"), _("Cost"), _("Threshold"), _("Calls"),
                         _("Inlined with"));
  case LTS_FINDING_WASTED_IMPORT:
    lts_doc_note(section,
                 lts_plural("{} of {} imported function, with {} of its instructions.",
                            "{} of {} imported functions, with {} of their instructions.",
                            (gulong)all->n_imports),
                 lts_count(NULL, all->n_wasted), lts_count(NULL, all->n_imports),
                 lts_percent(NULL, all->wasted_instructions / all->imported_instructions));
    return lts_doc_table(section, NULL, _("Function"), _("Size"), _("Modules"));
  case LTS_FINDING_MODULE:
    return lts_doc_table(section, NULL,
                         mode == LTS_MODE_FULL || mode == LTS_MODE_PARTITIONED ? _("Merged into")
                                                                               : _("Module"),
                         _("CPU time"), _("Share"), _("Text"));
  case LTS_FINDING_LARGE_FUNCTION:
    return lts_doc_table(section, NULL, _("Function"), _("Bytes"),
                         _("Instructions before the link"));
  case LTS_FINDING_PASS:
  case LTS_FINDING_SLOW_FUNCTION:
    lts_doc_append(
        section,
        lts_plural(", in the costliest backend", ", in the {} costliest backends", all->n_timed),
        lts_count(NULL, all->n_timed));
    return lts_doc_table(section, NULL, "", "", "");
  default:
    g_assert_not_reached();
  }
}

static LtsDoc *add_call_cells(LtsDoc *row, const Writer *writer, const LtsFinding *finding) {
  static const char *const keys[] = {"calls", "hotness", "loop_depth", "samples"};
  LtsBusyness busyness = writer->findings->busyness;
  g_autofree char *file = finding->name ? g_path_get_basename(finding->name) : NULL;
  g_autofree char *times = g_strdup_printf(
      lts_plural("%lu time", "%lu times", (gulong)finding->count), (gulong)finding->count);
  g_autofree char *place = file ? g_strdup_printf("%s:%u", file, finding->line) : NULL;
  return lts_doc_append(
      row, NULL, lts_count("instructions", finding->amount),
      lts_symbol("caller", writer->names, finding->caller),
      busyness == LTS_BUSY_BY_COUNTS
          ? lts_figure(NULL, (double)finding->count, times, NULL)
          : lts_measured(NULL, busyness == LTS_BUSY_BY_PROFILE ? -1 : finding->count),
      lts_text(NULL, place), lts_text("cause", finding->cause),
      lts_text("stage", finding->has_body || finding->is_unseen ? "inlining" : "import"),
      lts_count(keys[busyness], finding->count), lts_text("file", finding->name),
      lts_measured("line", file ? (gint64)finding->line : -1));
}

static LtsDoc *add_row(LtsDoc *table, const Writer *writer, const LtsFinding *finding) {
  const LtsFindings *all = writer->findings;
  gboolean is_import = finding->kind != LTS_FINDING_NEAR_INLINE;
  LtsDoc *row = lts_doc_row(table, finding->kind == LTS_FINDING_MODULE
                                       ? lts_module(NULL, writer->run->link->index, finding->module)
                                       : name_symbol(writer, finding));
  lts_doc_data(row, lts_text("cause", kinds[finding->kind].cause));
  switch (finding->kind) {
  case LTS_FINDING_BUSY_CALL:
    return add_call_cells(row, writer, finding);
  case LTS_FINDING_NEAR_IMPORT:
  case LTS_FINDING_COLD_IMPORT:
  case LTS_FINDING_NEAR_INLINE:
    return lts_doc_append(row, NULL,
                          lts_count(is_import ? "instructions" : "cost", finding->amount),
                          lts_count("threshold", finding->threshold),
                          lts_count(is_import ? "modules" : "calls", finding->count),
                          lts_code(NULL, finding->assignment));
  case LTS_FINDING_WASTED_IMPORT:
    return lts_doc_append(row, NULL, lts_count("instructions", finding->amount),
                          lts_count("modules", finding->count));
  case LTS_FINDING_MODULE:
    table->bar_column = 1;
    return lts_doc_append(row, NULL, lts_seconds("seconds", finding->weight),
                          lts_percent("share", finding->weight / all->backend_seconds),
                          lts_bytes("text_bytes", finding->amount));
  case LTS_FINDING_LARGE_FUNCTION:
    table->bar_column = 1;
    return lts_doc_append(row, NULL, lts_count("bytes", (gint64)finding->weight),
                          lts_count("instructions", finding->amount));
  case LTS_FINDING_PASS:
  case LTS_FINDING_SLOW_FUNCTION:
    return lts_doc_append(row, NULL, lts_seconds("seconds", finding->weight),
                          lts_percent("share", finding->weight / all->timed_seconds));
  default:
    g_assert_not_reached();
  }
}

static void add_group(LtsDoc *section, const Writer *writer, const GPtrArray *group) {
  LtsFindingKind kind = ((const LtsFinding *)group->pdata[0])->kind;
  LtsDoc *table = kind == LTS_FINDING_FLAG ? NULL : add_table(section, writer, group);
  for (guint i = 0; i < group->len && (!table || i < writer->findings->limit); i++) {
    const LtsFinding *finding = group->pdata[i];
    LtsDoc *node = table ? add_row(table, writer, finding) : add_flag(section, writer, finding);
    LtsField symbol = lts_symbol("symbol", writer->names, finding->symbol);
    lts_doc_linked(node, finding->symbol, finding->caller, finding->module);
    lts_doc_data(node, lts_kind(kinds[kind].name), lts_number("weight", finding->weight), symbol,
                 lts_text("demangled", symbol.whole),
                 lts_symbol("caller", writer->names, finding->caller),
                 lts_module("module", writer->run->link->index, finding->module),
                 lts_text("set", finding->assignment));
    if (kind == LTS_FINDING_BUSY_CALL)
      lts_doc_data(node, lts_count("alike", group->len));
    if (finding->assignment)
      lts_doc_offer(node, _("Try It"), finding->assignment, NULL);
  }
}

static void add_faults(LtsDoc *list, const LtsRun *run, const LtsDroppedList *null_symbols) {
  if (run->info->status == LTS_RUN_FAILED)
    lts_doc_only(lts_doc_listing(lts_doc_section(list, NULL, _("Why the run failed")), NULL,
                                 run->info->message),
                 LTS_IN_WINDOW);
  if (!null_symbols || null_symbols->items->len == 0)
    return;
  LtsDoc *section =
      lts_doc_toned(lts_doc_section(list, NULL, _("Symbols without a definition")), LTS_TONE_BAD);
  for (guint i = 0; i < null_symbols->items->len; i++) {
    const LtsDropped *dropped = &g_array_index(null_symbols->items, LtsDropped, i);
    g_autofree char *advice = lts_dropped_dup_advice(null_symbols, dropped, run->link->index);
    lts_doc_say(section, NULL, "{}", lts_text(NULL, advice), lts_kind("null-symbol"),
                lts_text("symbol", dropped->name), lts_text("definer", dropped->definer));
  }
}

LtsDoc *lts_report_findings(LtsDoc *parent, const LtsRun *run, const LtsNames *names,
                            const LtsFindings *findings) {
  LtsDoc *list = lts_doc_list(parent, "findings", NULL);
  add_faults(list, run, findings->null_symbols);
  lts_report_mismatches(list, findings, names);
  if (findings->unread)
    lts_doc_say(list, NULL, _("Calls in loops cannot be listed: {message}."), lts_kind("busy-call"),
                lts_text("cause", "no bitcode"), lts_text("message", findings->unread->message));
  LtsDoc *sections[LTS_N_FINDING_KINDS] = {NULL};
  for (guint i = 0; i < findings->groups->len; i++) {
    const GPtrArray *group = findings->groups->pdata[i];
    LtsFindingKind kind = ((const LtsFinding *)group->pdata[0])->kind;
    if (!sections[kind])
      sections[kind] = lts_doc_toned(lts_doc_section(list, NULL, _(kinds[kind].heading)),
                                     kind == LTS_FINDING_FLAG ? LTS_TONE_BAD : LTS_TONE_PLAIN);
    if (kind == LTS_FINDING_FLAG || findings->limit > 0)
      add_group(sections[kind], &(Writer){run, names, findings, !parent}, group);
  }
  return list;
}
