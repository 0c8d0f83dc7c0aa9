/* The whole change of a program's size, in tables that add up to it. */
#include "core/report/compare/comparison.h"
#include "core/report/sizes/sizes.h"

const char *const lts_grouping_names[] = {"cause",  "callee", "function", "template",
                                          "module", "folder", "section",  NULL};

/* For JSON; for one subject; and for several. */
static const char *const words[LTS_N_CAUSE_KINDS][3] = {
    [LTS_CAUSE_INLINING] = {"inlining", NULL, N_("Inlining of other callees ({count})")},
    [LTS_CAUSE_IMPORT] = {"import", NULL, N_("Inlining of other imports ({count})")},
    [LTS_CAUSE_INFERENCE] = {"inference",
                             N_("What the optimizer infers from {subject}, which one run imports"),
                             N_("What the optimizer infers from imports ({count})")},
    [LTS_CAUSE_SCOPE] = {"scope", N_("{subject} is local to its backend in only one run"),
                         N_("Symbols that are local to their backend in only one run ({count})")},
    [LTS_CAUSE_DEAD_CODE] = {"dead_code", N_("Dead code: {subject}"),
                             N_("Dead code, which the thin link removes ({count})")},
    [LTS_CAUSE_DROPPING] = {"gc_sections", N_("Dead code: gc-sections drops {subject} in one run"),
                            N_("Dead code, which gc-sections drops ({count})")},
    [LTS_CAUSE_FOLDING] = {"folding", N_("Folding: icf folds {subject} in one run"),
                           N_("Folding of identical code by icf ({count})")},
    [LTS_CAUSE_EDIT] = {"edit", N_("An edit or a compile flag changed {subject}"),
                        N_("Edits or compile flags ({count})")},
    [LTS_CAUSE_NATIVE] = {"native", N_("Code that no backend compiles: {subject}"),
                          N_("Code that no backend compiles ({count})")},
    [LTS_CAUSE_DATA] = {"data", N_("Data: {subject}"), N_("Data: variables ({count})")},
    [LTS_CAUSE_CONSTANTS] = {"constants", NULL,
                             N_("Data: strings, jump tables and other constants")},
    [LTS_CAUSE_UNWIND] = {"unwind", NULL, N_("Unwind and exception tables")},
    [LTS_CAUSE_DYNAMIC] = {"dynamic", NULL,
                           N_("Relocations, dynamic symbols, the PLT and the GOT")},
    [LTS_CAUSE_LINKER] = {"linker", NULL, N_("Notes, and the linker’s other tables")},
    [LTS_CAUSE_PADDING] = {"padding", NULL, N_("Padding for alignment")},
    [LTS_CAUSE_PAGE_PADDING] =
        {"page_padding", NULL, N_("Padding to the end of a page, which takes no room in the file")},
    [LTS_CAUSE_REMAINDER] = {"remainder", NULL, N_("Remainder, with no known cause")},
};

static const char *word_callee(const LtsCause *cause) {
  gulong count = (gulong)ABS(cause->calls);
  if (cause->calls == 0)
    return _("{subject} inlined at other calls");
  if (cause->kind == LTS_CAUSE_IMPORT)
    return cause->calls > 0
               ? lts_plural("{subject} imported, and inlined at {_calls} more call",
                            "{subject} imported, and inlined at {_calls} more calls", count)
               : lts_plural("{subject} not imported, so inlined at {_calls} call fewer",
                            "{subject} not imported, so inlined at {_calls} fewer calls", count);
  return cause->calls > 0 ? lts_plural("{subject} inlined at {_calls} more call",
                                       "{subject} inlined at {_calls} more calls", count)
                          : lts_plural("{subject} inlined at {_calls} call fewer",
                                       "{subject} inlined at {_calls} fewer calls", count);
}

static gint64 count_total(const LtsComparison *comparison) {
  return (gint64)lts_run_info_count_bytes(comparison->after->info) -
         (gint64)lts_run_info_count_bytes(comparison->before->info);
}

static LtsField name_subject(const char *key, const LtsCause *cause, const LtsNames *names) {
  return cause->kind == LTS_CAUSE_NATIVE ? lts_module_named(key, cause->subject)
                                         : lts_symbol_named(key, names, cause->subject);
}

/* `count` is how many subjects it stands for. */
static void add_cause(LtsDoc *table, const LtsCause *cause, guint count, const LtsNames *names) {
  gboolean is_callee = cause->kind <= LTS_CAUSE_IMPORT;
  const char *format = !cause->subject ? _(words[cause->kind][2])
                       : is_callee     ? word_callee(cause)
                                       : _(words[cause->kind][1]);
  g_autoptr(LtsDoc) sentence =
      lts_doc_say(NULL, NULL, format, name_subject("subject", cause, names),
                  lts_count("_calls", ABS(cause->calls)), lts_count("count", count));
  g_autofree char *text = lts_doc_dup_words(sentence, FALSE);
  LtsDoc *row =
      lts_doc_row(table, lts_change("change", cause->bytes),
                  lts_text(NULL, cause->is_shared ? "≈" : NULL), lts_text("sentence", text),
                  lts_kind(words[cause->kind][0]), name_subject("subject", cause, names),
                  lts_count("count", count), lts_flag("estimated", cause->is_shared),
                  is_callee ? lts_change("calls", cause->calls) : lts_missing("calls"));
  row->link.symbol = cause->subject ? lts_index_find_symbol(names->index, cause->guid) : LTS_NONE;
  row->tone = cause->bytes > 0 ? LTS_TONE_BAD : cause->bytes < 0 ? LTS_TONE_GOOD : LTS_TONE_PLAIN;
}

/* The largest have rows of their own, and the others one for each kind. */
LtsDoc *lts_report_causes(LtsDoc *parent, const LtsComparisonReport *report) {
  const GPtrArray *causes = report->comparison->causes;
  LtsDoc *table = lts_doc_table(parent, "causes", _("Change"), "", _("Cause"));
  LtsCause rests[LTS_N_CAUSE_KINDS] = {0};
  guint counts[LTS_N_CAUSE_KINDS] = {0};
  for (guint i = 0; i < causes->len; i++) {
    const LtsCause *cause = causes->pdata[i];
    if (cause->subject && table->children->len < report->limit) {
      add_cause(table, cause, 1, report->names);
      continue;
    }
    rests[cause->kind].bytes += cause->bytes;
    rests[cause->kind].calls += cause->calls;
    rests[cause->kind].is_shared |= cause->is_shared;
    counts[cause->kind]++;
  }
  for (LtsCauseKind kind = 0; kind < LTS_N_CAUSE_KINDS; kind++) {
    rests[kind].kind = kind;
    if (counts[kind] > 0 || (kind == LTS_CAUSE_REMAINDER && causes->len > 0))
      add_cause(table, &rests[kind], counts[kind], report->names);
  }
  return table;
}

static void add_group(LtsDoc *table, gint64 bytes, LtsField name, guint count, const char *label) {
  LtsDoc *row = lts_doc_row(table, lts_change("change", bytes),
                            label ? lts_text(NULL, label) : name, lts_count("count", count));
  if (label)
    lts_doc_data(row, name);
}

static void add_others(LtsDoc *table, gint64 bytes, guint count) {
  g_autofree char *text =
      g_strdup_printf(lts_plural("(%s more)", "(%s more)", count), lts_format_count(count).text);
  if (count > 0)
    add_group(table, bytes, lts_missing("name"), count, text);
}

static void add_callees(LtsDoc *table, const LtsComparisonReport *report) {
  const GPtrArray *causes = report->comparison->causes;
  gint64 others = 0, elsewhere = 0;
  guint n_others = 0;
  for (guint i = 0; i < causes->len; i++) {
    const LtsCause *cause = causes->pdata[i];
    if (cause->kind > LTS_CAUSE_IMPORT) {
      elsewhere += cause->bytes;
    } else if (table->children->len < report->limit) {
      add_group(table, cause->bytes,
                lts_symbol_with_guid("name", report->names, cause->subject, cause->guid), 1, NULL);
    } else {
      others += cause->bytes;
      n_others++;
    }
  }
  add_others(table, others, n_others);
  if (elsewhere != 0)
    add_group(table, elsewhere, lts_text("name", ""), 0, _("(other causes than inlining)"));
}

static void add_places(LtsDoc *table, const LtsComparisonReport *report, LtsGrouping grouping) {
  const LtsComparison *comparison = report->comparison;
  g_autoptr(GArray) groups = lts_changes_group(comparison->changes, grouping,
                                               comparison->before->link->index, report->names);
  const char *nameless = grouping <= LTS_BY_TEMPLATE ? _("(no symbol)")
                         : comparison->has_rows      ? _("(the linker)")
                                                     : _("(not recorded)");
  gint64 others = 0;
  for (guint i = 0; i < groups->len; i++) {
    const LtsChangeGroup *group = &g_array_index(groups, LtsChangeGroup, i);
    gboolean is_sum = grouping == LTS_BY_TEMPLATE && group->n_members > 1;
    g_autofree char *sum =
        is_sum ? g_strdup_printf(_("%s (%u symbols)"), group->name, group->n_members) : NULL;
    if (i >= report->limit)
      others += group->bytes;
    else if (grouping == LTS_BY_FUNCTION && *group->name)
      add_group(table, group->bytes,
                lts_symbol_with_guid("name", report->names, group->name, group->guid), 1, NULL);
    else
      add_group(table, group->bytes, lts_text("name", group->name), is_sum ? group->n_members : 1,
                *group->name ? sum : nameless);
  }
  add_others(table, others, groups->len - MIN(groups->len, report->limit));
}

LtsDoc *lts_report_groups(LtsDoc *parent, const LtsComparisonReport *report, LtsGrouping grouping) {
  static const char *const titles[LTS_N_GROUPINGS] = {NULL,
                                                      N_("Callee"),
                                                      N_("Function or variable"),
                                                      N_("Template or generic"),
                                                      N_("Module"),
                                                      N_("Source folder"),
                                                      N_("Section")};
  LtsDoc *table =
      lts_doc_table(parent, lts_grouping_names[grouping], _("Change"), _(titles[grouping]));
  if (grouping == LTS_BY_CALLEE)
    add_callees(table, report);
  else
    add_places(table, report, grouping);
  return table;
}

static void add_total(LtsDoc *table, gint64 total) {
  LtsDoc *row = lts_doc_only(lts_doc_row(table, lts_change(NULL, total)), LTS_IN_WORDS);
  if (table->spans->len > 2)
    lts_doc_append(row, NULL, lts_missing(NULL));
  lts_doc_append(row, NULL, lts_text(NULL, _("In all")));
}

void lts_report_missing_sizes(LtsDoc *parent, const LtsComparison *comparison) {
  if (!comparison->has_rows)
    lts_doc_note(
        parent,
        _("An earlier release made one of the runs, and recorded only the symbols "
          "of the backends’ objects. All else is in the remainder, and BSS includes padding."));
}

void lts_report_size_change(LtsDoc *parent, const LtsComparisonReport *report) {
  const LtsComparison *comparison = report->comparison;
  gint64 total = count_total(comparison);
  LtsDoc *section = lts_doc_section(parent, NULL, NULL);
  gint64 page_padding = 0;
  gboolean is_shared = FALSE;
  for (guint i = 0; i < comparison->causes->len; i++) {
    const LtsCause *cause = comparison->causes->pdata[i];
    page_padding += cause->kind == LTS_CAUSE_PAGE_PADDING ? cause->bytes : 0;
    is_shared |= cause->is_shared;
  }
  lts_doc_say(section, NULL,
              page_padding ? _("Loaded bytes: {total_before} → {total_after} ({total_change}, or "
                               "{_unpadded} without the padding to the end of a page).")
                           : _("Loaded bytes: {total_before} → {total_after} ({total_change})."),
              lts_change("_unpadded", total - page_padding),
              lts_count("total_before", (gint64)lts_run_info_count_bytes(comparison->before->info)),
              lts_count("total_after", (gint64)lts_run_info_count_bytes(comparison->after->info)),
              lts_change("total_change", total), lts_flag("sizes_recorded", comparison->has_rows));
  LtsDoc *causes = lts_report_causes(section, report);
  gboolean is_shown = !report->groupings || (report->groupings & 1U << LTS_BY_CAUSE);
  if (causes->children->len > 0)
    add_total(is_shown ? causes : lts_doc_only(causes, LTS_IN_JSON), total);
  if (is_shared && (is_shown || (report->groupings & 1U << LTS_BY_CALLEE)))
    lts_doc_toned(
        lts_doc_note(section, _("≈ Where several callees changed one function, each one’s "
                                "share is an estimate. Their sum is exact.")),
        LTS_TONE_QUIET);
  lts_report_missing_sizes(section, comparison);
  LtsDoc *groups = lts_doc_section(section, "by", NULL);
  for (LtsGrouping grouping = LTS_BY_CALLEE; grouping < LTS_N_GROUPINGS; grouping++)
    if (report->groupings & 1U << grouping)
      add_total(lts_report_groups(groups, report, grouping), total);
}
