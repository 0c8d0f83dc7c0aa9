#include "core/report/show/mismatches.h"

#include "core/base/paths.h"

#define FEWEST_LISTED 20

/* Translators: keep each word in braces as it is. */
static const struct {
  const char *cause;
  const char *evidence;
  const char *format;
} kinds[LTS_N_MISMATCH_KINDS] = {
    [LTS_MISMATCH_CALL_TYPE] = {"call type", "type",
                                N_("{caller} in {module} calls {symbol} as {type}, but {chosen} "
                                   "defines it as {chosen_type}.")},
    [LTS_MISMATCH_CALLED_VARIABLE] =
        {"call type", "variable",
         N_("{caller} in {module} calls {symbol}, but {chosen} defines "
            "it as a variable.")},
    [LTS_MISMATCH_VARIABLE_SIZE] = {"variable size", "size",
                                    N_("{module} declares {symbol} with a size of {bytes}, but "
                                       "{chosen} defines it with {chosen_bytes}.")},
    [LTS_MISMATCH_FUNCTION_AS_VARIABLE] =
        {"variable size", "function",
         N_("{module} declares {symbol} as a variable, but {chosen} defines it as a function.")},
    [LTS_MISMATCH_COPY_TYPE] =
        {"copies differ", "type",
         N_("The copies of {symbol} differ: it has the type {chosen_type} in "
            "{chosen}, and {type} in {module}.")},
    [LTS_MISMATCH_COPY_SIZE] = {"copies differ", "size",
                                N_("The copies of {symbol} differ: its size is {chosen_bytes} in "
                                   "{chosen}, and {bytes} in {module}.")},
    [LTS_MISMATCH_COPY_VALUE] = {"copies differ", "value",
                                 N_("The copies of {symbol} differ: {chosen} and {module} give it "
                                    "different values.")},
    [LTS_MISMATCH_COPY_OBJECT] =
        {"copies differ", "object size",
         N_("The copies of {symbol} differ: the object that it works on has "
            "a size of {chosen_bytes} in {chosen}, and {bytes} in {module}.")},
    [LTS_MISMATCH_COPY_RESULT] =
        {"copies differ", "result",
         N_("The copies of {symbol} differ: given the same input, those of "
            "{chosen} and {module} return different results.")},
    [LTS_MISMATCH_COPY_STORES] =
        {"copies differ", "stores",
         N_("The copies of {symbol} differ: given the same input, those of "
            "{chosen} and {module} store different values.")},
    [LTS_MISMATCH_COPY_CALLS] = {"copies differ", "calls",
                                 N_("The copies of {symbol} differ: given the same input, those of "
                                    "{chosen} and {module} make different calls.")},
    [LTS_MISMATCH_COPY_CONSTANTS] =
        {"copies differ", "constants",
         N_("The copies of {symbol} differ: those of {chosen} and {module} have the same "
            "instructions, but with different numbers or strings.")},
    [LTS_MISMATCH_COPY_PLACE] =
        {"copies differ", "source",
         N_("The copies of {symbol} differ: {chosen} and {module} have it "
            "from different places in the source, and with different code.")},
};

static char *dup_place(const LtsMismatchSide *side) {
  g_autofree char *file = side->line ? lts_path_dup_readable(side->file) : NULL;
  return file ? g_strdup_printf("%s:%u", file, side->line) : NULL;
}

static void add_places(LtsDoc *node, const LtsMismatch *mismatch) {
  g_autofree char *chosen = dup_place(&mismatch->chosen);
  g_autofree char *other = dup_place(&mismatch->other);
  if (chosen && other && !g_str_equal(chosen, other))
    lts_doc_append(node, _(" See {} and {}."), lts_code(NULL, other), lts_code(NULL, chosen));
  else if (chosen || other)
    lts_doc_append(node, _(" See {}."), lts_code(NULL, other ? other : chosen));
  const LtsMismatchSide *a = &mismatch->other;
  const LtsMismatchSide *b = &mismatch->chosen;
  lts_doc_data(node, lts_text("file", other ? a->file : NULL),
               lts_measured("line", other ? (gint64)a->line : -1),
               lts_text("chosen_file", chosen ? b->file : NULL),
               lts_measured("chosen_line", chosen ? (gint64)b->line : -1));
}

static LtsField show_size(const char *key, guint64 size) {
  return lts_measured(key, size ? (gint64)size : -1);
}

LtsDoc *lts_report_mismatch(LtsDoc *list, const char *label, const LtsMismatch *mismatch,
                            const LtsNames *names) {
  LtsDoc *node = lts_doc_say(
      list, label, _(kinds[mismatch->kind].format), lts_kind("mismatch"),
      lts_text("cause", kinds[mismatch->kind].cause),
      lts_text("evidence", kinds[mismatch->kind].evidence),
      lts_number("weight", mismatch->n_more + 1), lts_symbol("symbol", names, mismatch->symbol),
      lts_text("demangled", lts_names_get_full(names, mismatch->symbol)),
      lts_symbol("caller", names, mismatch->caller),
      lts_module("module", names->index, mismatch->module),
      lts_module_named("chosen", mismatch->chosen.input), lts_code("type", mismatch->other.type),
      lts_code("chosen_type", mismatch->chosen.type), show_size("bytes", mismatch->other.size),
      show_size("chosen_bytes", mismatch->chosen.size), lts_count("modules", mismatch->n_more + 1));
  if (mismatch->n_more > 0)
    lts_doc_append(node,
                   lts_plural(" {} more module disagrees in the same way.",
                              " {} more modules disagree in the same way.", mismatch->n_more),
                   lts_count(NULL, mismatch->n_more));
  if (mismatch->kind >= LTS_MISMATCH_COPY_TYPE)
    lts_doc_append(node, _(" The linker chose the copy of {}."),
                   lts_module_named(NULL, mismatch->chosen.input));
  add_places(node, mismatch);
  return lts_doc_linked(node, mismatch->symbol, mismatch->caller, mismatch->module);
}

void lts_report_mismatches(LtsDoc *list, const LtsFindings *findings, const LtsNames *names) {
  if (findings->unchecked)
    lts_doc_say(list, NULL, _("Mismatches across modules cannot be listed: {message}."),
                lts_kind("mismatch"), lts_text("cause", "no bitcode"),
                lts_text("message", findings->unchecked->message));
  const GArray *items = findings->mismatches ? findings->mismatches->items : NULL;
  if (!items || items->len == 0)
    return;
  LtsDoc *section =
      lts_doc_toned(lts_doc_section(list, NULL, _("Mismatches across modules")), LTS_TONE_BAD);
  guint n_listed = MAX(findings->limit, FEWEST_LISTED);
  for (guint i = 0; i < items->len; i++) {
    LtsDoc *node = lts_report_mismatch(section, NULL, &g_array_index(items, LtsMismatch, i), names);
    if (i >= n_listed)
      lts_doc_only(node, LTS_IN_JSON);
  }
  if (items->len <= n_listed)
    return;
  guint n_left = items->len - n_listed;
  lts_doc_only(lts_doc_note(section,
                            lts_plural("{} more is left out; raise --limit.",
                                       "{} more are left out; raise --limit.", n_left),
                            lts_count(NULL, n_left)),
               LTS_IN_TEXT);
  lts_doc_only(lts_doc_note(section, _("And {} more."), lts_count(NULL, n_left)),
               LTS_IN_HTML | LTS_IN_WINDOW);
}
