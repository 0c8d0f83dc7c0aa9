/* Where a whole program's bytes are, and which callees cost most. */
#include "core/report/sizes/sizes.h"

#include "core/report/amounts.h"

static void add_kinds(LtsDoc *parent, const LtsInlinedCode *code) {
  const guint64 *bytes = code->footprint.bytes;
  guint64 total = 0;
  for (LtsByteKind kind = 0; kind < LTS_N_BYTE_KINDS; kind++)
    total += bytes[kind];
  LtsDoc *section = lts_doc_section(
      parent, "sizes", _("The program’s {bytes} loaded bytes, {named} of them with a symbol"),
      lts_count("bytes", (gint64)total),
      lts_percent("named", total ? (double)code->named_bytes / (double)total : 0),
      lts_flag("recorded", code->has_rows), lts_count("dropped_bytes", (gint64)code->dropped_bytes),
      lts_count("folded_bytes", (gint64)code->folded_bytes));
  LtsDoc *table = lts_doc_table(section, "kinds", "", "", "");
  table->bar_column = 1;
  for (LtsByteKind kind = 0; kind < LTS_N_BYTE_KINDS; kind++) {
    const char *name = lts_byte_kind_get_name(kind);
    if (bytes[kind] > 0)
      lts_doc_row(table, lts_word("kind", name, _(name)), lts_count("bytes", (gint64)bytes[kind]),
                  lts_percent(NULL, (double)bytes[kind] / (double)total));
  }
  if (code->dropped_bytes > 0)
    lts_doc_note(section, _("gc-sections dropped {} of functions and variables."),
                 lts_count_bytes(NULL, (gint64)code->dropped_bytes));
  if (code->folded_bytes > 0)
    lts_doc_note(section, _("icf folded {} of functions and variables."),
                 lts_count_bytes(NULL, (gint64)code->folded_bytes));
  if (!code->has_rows)
    lts_doc_note(section, _("An earlier release made this run, and recorded only the symbols of "
                            "the backends’ objects. Build again for the rest."));
}

static void add_callees(LtsDoc *parent, const LtsSizeReport *report) {
  const GPtrArray *callees = report->code->callees;
  LtsDoc *section =
      lts_doc_section(parent, "inlined_code", _("The callees whose inlined copies cost most"));
  LtsDoc *table = lts_doc_table(section, "callees", _("Callee"), _("Duplicated"), _("Bytes"),
                                _("Copies"), _("Callers"), _("Importers"), _("Its own body"));
  table->bar_column = 1;
  for (guint i = 0; i < MIN(callees->len, report->limit); i++) {
    const LtsCalleeCost *cost = callees->pdata[i];
    if (cost->bytes == 0)
      break;
    LtsDoc *row = lts_doc_row(
        table, lts_symbol_with_guid("callee", report->names, cost->name, cost->guid),
        lts_count("net_bytes", (gint64)lts_callee_cost_get_net(cost)),
        lts_count("bytes", (gint64)cost->bytes), lts_count("copies", (gint64)cost->copies),
        lts_count("functions", cost->n_functions), lts_count("importers", cost->n_importers),
        lts_describe_body(&cost->body), lts_count("own_bytes", (gint64)cost->own_bytes),
        lts_count("body_bytes", (gint64)cost->body.bytes[LTS_BYTES_FUNCTION]),
        lts_count("copies_before_link", (gint64)cost->early_copies),
        lts_count("bytes_before_link", (gint64)cost->early_bytes));
    row->link.symbol = lts_index_find_symbol(report->names->index, cost->guid);
    lts_doc_data(row, lts_symbol("symbol", report->names, row->link.symbol));
  }
  if (table->children->len == 0)
    lts_doc_only(section, LTS_IN_JSON);
  lts_doc_toned(
      lts_doc_note(section,
                   _("Duplicated leaves out one copy where the callee’s own body is gone.")),
      LTS_TONE_QUIET);
  lts_report_tree_method(section, NULL, report);
}

void lts_report_program_sizes(LtsDoc *parent, const LtsSizeReport *report) {
  add_kinds(parent, report->code);
  add_callees(parent, report);
  lts_report_effects(parent, _("What inlining did to stack frames and loops"),
                     report->code->effects, report->names, report->limit);
}
