#include "core/report/tune/bisection.h"

#include "core/analysis/why/fact.h"
#include "core/base/paths.h"

#include <string.h>

#define MOST_LINES 48
#define CONTEXT_LINES 4

/* Translators: keep each word in braces as it is. */
static const struct {
  const char *name;
  const char *format;
} kinds[] = {
    [LTS_SUSPECT_IMPORT] = {"import", N_("{module} imports {symbol} from {home}.")},
    [LTS_SUSPECT_INTERNALIZED] = {"internalized", N_("{symbol} is internalized in {module}.")},
    [LTS_SUSPECT_CALL] = {"inlined-call", N_("In {module}, {symbol} is inlined into {caller}.")},
    [LTS_SUSPECT_DEAD] = {"dead", N_("{symbol} of {module} is dropped as dead.")},
    [LTS_SUSPECT_READ_ONLY] = {"read-only", N_("{symbol} of {module} is taken to be only read, so "
                                               "each user gets a constant of its own.")},
    [LTS_SUSPECT_WRITE_ONLY] = {"write-only",
                                N_("{symbol} of {module} is taken to be only written, "
                                   "so the stores to it are dropped.")},
    [LTS_SUSPECT_MODULE] = {"module", N_("{module} is optimized.")},
    [LTS_SUSPECT_PASS] = {"pass", N_("In {module}, pass {number}, {pass}, runs on {target}.")},
};

static const char *const result_names[] = {
    [LTS_TEST_PASSED] = "passed", [LTS_TEST_FAILED] = "failed", [LTS_TEST_HUNG] = "hung"};

static LtsField name_subject(const LtsSuspect *suspect, const LtsNames *names) {
  LtsSymbolId symbol = lts_suspect_get_symbol(suspect, names->index);
  return symbol == LTS_NONE && suspect->kind == LTS_SUSPECT_CALL
             ? lts_symbol_named("symbol", names, suspect->call.callee)
             : lts_symbol("symbol", names, symbol);
}

static LtsModuleId find_home(const LtsSuspect *suspect, const LtsIndex *index) {
  return suspect->def != LTS_NONE
             ? index->defs[suspect->def].module
             : lts_symbol_get_module(index, lts_suspect_get_symbol(suspect, index));
}

static void add_place(LtsDoc *node, const LtsSuspect *suspect, const LtsIndex *index) {
  const LtsInline *call = &suspect->call;
  g_autofree char *file = call->line ? lts_path_dup_readable(call->file) : NULL;
  g_autofree char *place =
      file ? g_strdup_printf("%s:%u:%u", file, call->line, call->column) : NULL;
  lts_doc_data(node, lts_text("file", file), lts_measured("line", file ? (gint64)call->line : -1),
               lts_measured("column", file ? (gint64)call->column : -1),
               lts_id("ordinal", call->ordinal));
  if (place)
    lts_doc_append(node, _(" The call is at {}."), lts_code(NULL, place));
  else
    lts_doc_append(
        node,
        _(" Of that caller's calls of it, this is number {} for the inliner; with debug "
          "info, such as {}, it would have a source position."),
        lts_id(NULL, call->ordinal),
        lts_code(NULL, lts_module_get_language(index, suspect->module) == LTS_LANGUAGE_RUST
                           ? "-Cdebuginfo=line-tables-only"
                           : "-gline-tables-only"));
}

static void add_culprit(LtsDoc *list, const LtsSuspect *suspect, const LtsNames *names) {
  const LtsIndex *index = names->index;
  LtsModuleId home = find_home(suspect, index);
  gboolean is_call = suspect->kind == LTS_SUSPECT_CALL;
  LtsDoc *node = lts_doc_say(
      list, _("Cause"), _(kinds[suspect->kind].format), lts_kind(kinds[suspect->kind].name),
      lts_module("module", index, suspect->module), name_subject(suspect, names),
      lts_module("home", index, home),
      is_call ? lts_symbol_named("caller", names, suspect->call.caller) : lts_missing("caller"),
      lts_measured("number", suspect->number ? (gint64)suspect->number : -1),
      lts_code("pass", suspect->pass), lts_text("target", suspect->target));
  if (!is_call)
    return;
  add_place(node, suspect, index);
  if (home != LTS_NONE && home != suspect->module)
    lts_doc_append(node, _(" The callee is defined in {}."), lts_module(NULL, index, home));
}

static const char *spell_attribute(const LtsSuspect *culprit, const LtsIndex *index) {
  LtsModuleId home = find_home(culprit, index);
  gboolean is_rust = lts_module_get_language(index, home == LTS_NONE ? culprit->module : home) ==
                     LTS_LANGUAGE_RUST;
  if (culprit->kind == LTS_SUSPECT_IMPORT &&
      index->defs[index->defs[culprit->def].base].kind == LTS_KIND_VARIABLE)
    return is_rust ? NULL : "__attribute__((weak))";
  if (culprit->kind == LTS_SUSPECT_IMPORT || culprit->kind == LTS_SUSPECT_CALL)
    return is_rust ? "#[inline(never)]" : "__attribute__((noinline))";
  if (culprit->kind == LTS_SUSPECT_PASS)
    return is_rust ? NULL : "__attribute__((optnone))";
  return is_rust ? NULL : "__attribute__((used))";
}

static gboolean is_always_inline(const LtsSuspect *culprit, const LtsIndex *index) {
  return culprit->kind == LTS_SUSPECT_IMPORT &&
         (index->defs[index->defs[culprit->def].base].flags & LTS_DEF_ALWAYS_INLINE);
}

static void add_remedy(LtsDoc *document, const LtsBisection *bisection, const LtsNames *names) {
  const LtsSuspect *culprit = &g_array_index(bisection->culprits, LtsSuspect, 0);
  const char *attribute = spell_attribute(culprit, names->index);
  gboolean is_pass = culprit->kind == LTS_SUSPECT_PASS;
  if (!attribute || (is_pass && !bisection->function))
    return;
  LtsDoc *node = lts_doc_say(
      lts_doc_section(document, "remedy", NULL), _("To avoid it"),
      is_always_inline(culprit, names->index)
          ? _("Give {symbol} {attribute}, in place of its attribute for always inlining.")
          : _("Give {symbol} {attribute}."),
      is_pass ? lts_symbol_named("symbol", names, bisection->function)
              : name_subject(culprit, names),
      lts_code("attribute", attribute),
      bisection->remedy == LTS_REMEDY_UNTRIED
          ? lts_missing("passes")
          : lts_flag("passes", bisection->remedy == LTS_REMEDY_WORKS));
  lts_doc_append(
      node, bisection->remedy == LTS_REMEDY_WORKS ? _(" Built so, the whole run passes the test.")
            : bisection->remedy == LTS_REMEDY_UNTRIED
                ? _(" That has not been tried.")
                : _(" Built so, the whole run still fails the test: other decisions bring out a "
                    "fault too. Bisect again once it is in place."));
}

/* The stretch of `lines` in which it differs from `other`, or as much of that as fits. */
static char *dup_excerpt(GStrv lines, GStrv other, guint focus) {
  guint count = g_strv_length(lines);
  guint n_other = g_strv_length(other);
  guint first = 0;
  guint end = count;
  if (MAX(count, n_other) > MOST_LINES) {
    while (first < MIN(count, n_other) && g_str_equal(lines[first], other[first]))
      first++;
    while (end > first && n_other > first && g_str_equal(lines[end - 1], other[n_other - 1]))
      end--, n_other--;
    first = MAX(first, MAX(focus, MOST_LINES / 3) - MOST_LINES / 3);
    first = MIN(MAX(first, CONTEXT_LINES) - CONTEXT_LINES, count);
    end = MIN(MIN(MAX(end, first) + CONTEXT_LINES, count), first + MOST_LINES);
  }
  GString *text = g_string_new(first > 0 ? "\t…\n" : NULL);
  for (guint i = first; i < end; i++)
    if (*lines[i])
      g_string_append_printf(text, "%s\n", lines[i]);
  return g_string_free(g_string_append(text, end + 1 < count ? "\t…\n" : ""), FALSE);
}

/* The line of the culprit among the calls of its callee, as far as their order tells; or 0. */
static guint find_call(GStrv lines, const LtsSuspect *culprit) {
  guint found = 0;
  guint n_left = culprit->kind == LTS_SUSPECT_CALL ? culprit->call.ordinal : 0;
  for (guint i = 0; lines[i] && n_left > 0; i++) {
    const char *name = strstr(lines[i], culprit->call.callee);
    if (name && name > lines[i] && name[-1] == '\t' &&
        strchr("@. \t", name[strlen(culprit->call.callee)])) {
      found = i;
      n_left--;
    }
  }
  return found;
}

static void add_code(LtsDoc *document, const LtsBisection *bisection, const LtsNames *names) {
  LtsDoc *code = lts_doc_section(document, "assembly", NULL);
  g_auto(GStrv) before = g_strsplit(bisection->before, "\n", -1);
  g_auto(GStrv) after = g_strsplit(bisection->after, "\n", -1);
  guint focus = find_call(before, &g_array_index(bisection->culprits, LtsSuspect, 0));
  const char *const sides[][3] = {
      {"before", _("{function} before, when the test passes"), bisection->before},
      {"after", _("{function} after, when it fails"), bisection->after}};
  for (int i = 0; i < 2; i++) {
    LtsDoc *section = lts_doc_section(code, NULL, sides[i][1],
                                      lts_symbol_named("function", names, bisection->function));
    g_autofree char *excerpt = dup_excerpt(i ? after : before, i ? before : after, focus);
    lts_doc_only(lts_doc_listing(section, NULL, *sides[i][2] ? excerpt : _("(no code of its own)")),
                 LTS_IN_WORDS);
    lts_doc_only(lts_doc_listing(section, sides[i][0], sides[i][2]), LTS_IN_JSON);
  }
}

LtsDoc *lts_report_bisection(const LtsBisection *bisection, const LtsRun *run,
                             const LtsNames *names) {
  const GArray *culprits = bisection->culprits;
  LtsDoc *document = lts_doc_section(
      NULL, NULL,
      bisection->failure == LTS_TEST_HUNG ? _("Why the test of run {run} hangs")
                                          : _("Why run {run} fails the test"),
      lts_id("run", run->info->id), lts_text("failure", result_names[bisection->failure]),
      lts_count("suspects", bisection->n_suspects), lts_count("resumed", bisection->n_resumed));
  LtsDoc *list = lts_doc_list(document, "culprits", NULL);
  for (guint i = 0; i < culprits->len; i++)
    add_culprit(list, &g_array_index(culprits, LtsSuspect, i), names);
  if (g_array_index(culprits, LtsSuspect, 0).kind == LTS_SUSPECT_PASS)
    lts_doc_say(
        document, _("Evidence"),
        _("The test passes if the module's passes stop just before that one. It needs no "
          "import, inlined call or internalized symbol to fail, so the fault may show without "
          "LTO too."));
  else
    lts_doc_say(
        document, _("Evidence"),
        culprits->len == 1
            ? _("Of {} such decisions, this one alone makes the test fail.")
            : _("Of {} such decisions, these alone make the test fail, and each is needed."),
        lts_count(NULL, bisection->n_suspects));
  add_remedy(document, bisection, names);
  lts_doc_say(document, _("Effort"), _("builds: {builds}; runs of the test: {tests}"),
              lts_count("builds", bisection->n_builds), lts_count("tests", bisection->n_tests));
  if (bisection->function)
    add_code(document, bisection, names);
  return document;
}

static char *dup_purpose(const LtsBisectStep *step) {
  if (step->stage == LTS_STAGE_REMEDY)
    return g_strdup(_("the whole run, with the attribute"));
  if (step->stage == LTS_STAGE_BASELINE)
    return g_strdup(step->kind == LTS_SUSPECT_IMPORT
                        ? _("nothing imported, inlined or internalized")
                    : step->kind == LTS_SUSPECT_DEAD ? _("nor any symbol dropped or made constant")
                                                     : _("nor any pass run"));
  LtsFigure count = lts_format_count(step->n_open);
  if (step->module)
    return g_strdup_printf(
        lts_plural("%s suspect left, in %s", "%s suspects left, in %s", step->n_open), count.text,
        step->module);
  return g_strdup_printf(lts_plural("%s suspect left", "%s suspects left", step->n_open),
                         count.text);
}

char *lts_report_bisect_step(const LtsBisectStep *step) {
  static const char *const formats[] = {[LTS_TEST_PASSED] = N_("Build %u (%s): the test passes."),
                                        [LTS_TEST_FAILED] = N_("Build %u (%s): the test fails."),
                                        [LTS_TEST_HUNG] = N_("Build %u (%s): the test hangs.")};
  g_autofree char *purpose = dup_purpose(step);
  return g_strdup_printf(_(formats[step->result]), step->number, purpose);
}
