#include "core/report/compare/preview.h"

#include "core/base/order.h"

#include <math.h>

/* An estimate has two digits. */
static double round_roughly(double value, double margin) {
  double step = pow(10, MAX(floor(log10(MAX(margin, 1))) - 1, 0));
  return round(value / step) * step;
}

static char *describe_knobs(const LtsPreview *preview) {
  GString *text = g_string_new(NULL);
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++) {
    g_autofree char *before = lts_settings_dup_value(preview->links[0]->settings, knob);
    g_autofree char *after = lts_settings_dup_value(preview->links[1]->settings, knob);
    if (!g_str_equal(before, after))
      g_string_append_printf(text, "%s%s %s → %s", text->len ? ", " : "",
                             lts_knob_get_info(knob)->name, before, after);
  }
  return g_string_free(text, FALSE);
}

static void add_size(LtsDoc *doc, const LtsPreviewReport *report) {
  const LtsPreview *preview = report->preview;
  const LtsRunInfo *info = report->run->info;
  const char *label = _("Text size");
  double before = (double)info->text_bytes, margin = preview->margin,
         bytes = round_roughly(preview->bytes, margin);
  if (preview->state == LTS_ESTIMATE_PENDING)
    lts_doc_say(doc, label, _("Estimating…"));
  else if (preview->state == LTS_ESTIMATE_UNRECORDED)
    lts_doc_say(
        doc, label,
        _("No estimate: an earlier release made this run, and did not record whole costs."));
  else if (preview->state == LTS_ESTIMATE_UNCOVERED)
    lts_doc_say(doc, label, _("No estimate: only a rebuild shows the effect of {}."),
                lts_text(NULL, preview->uncovered < LTS_N_KNOBS
                                   ? lts_knob_get_info(preview->uncovered)->name
                                   : _("options, and of rules about single functions or calls")));
  else if (preview->imports->len == 0 && preview->calls->len == 0)
    lts_doc_say(doc, label, _("Estimated to stay at {}: no recorded decision flips."),
                lts_bytes(NULL, (gint64)before));
  else
    lts_doc_say(doc, label, _("Estimated at {} bytes ({} of {}), and likely between {} and {}."),
                lts_change(NULL, llround(bytes)), lts_growth(NULL, before, before + bytes),
                lts_bytes(NULL, (gint64)before),
                lts_change(NULL, llround(round_roughly(preview->bytes - margin, margin))),
                lts_change(NULL, llround(round_roughly(preview->bytes + margin, margin))));
}

static void add_counts(LtsDoc *doc, const LtsPreviewReport *report) {
  const LtsPreview *preview = report->preview;
  gint64 imports[2] = {0}, calls[2] = {0};
  for (guint i = 0; i < preview->imports->len; i++)
    imports[g_array_index(preview->imports, LtsImportFlip, i).is_gained]++;
  for (guint i = 0; i < preview->calls->len; i++) {
    const LtsCallFlip *flip = &g_array_index(preview->calls, LtsCallFlip, i);
    calls[flip->is_gained] += flip->n_calls;
  }
  LtsDoc *line =
      lts_doc_say(doc, _("Flips"),
                  report->run->info->planned_by_lld ? _("Imports, estimated: {} gained, {} lost.")
                                                    : _("Imports: {} gained, {} lost."),
                  lts_count(NULL, imports[1]), lts_count(NULL, imports[0]));
  if (preview->state == LTS_ESTIMATE_MADE || preview->calls->len > 0)
    lts_doc_append(lts_doc_append(line, " "),
                   imports[0] + imports[1] > 0
                       ? _("Inlines, estimated: {} gained, {} lost, without the calls that come "
                           "or go with an import, which can be far more.")
                       : _("Inlines, estimated: {} gained, {} lost."),
                   lts_count(NULL, calls[1]), lts_count(NULL, calls[0]));
}

LtsDoc *lts_report_preview(const LtsPreviewReport *report, const LtsRunInfo *built) {
  LtsDoc *doc = lts_doc_section(NULL, "preview", NULL);
  g_autofree char *knobs = describe_knobs(report->preview);
  if (*knobs)
    lts_doc_say(doc, NULL, "{}", lts_code(NULL, knobs));
  add_size(doc, report);
  if (built)
    lts_doc_append(lts_doc_append(doc->children->pdata[doc->children->len - 1], " "),
                   _("Run {} was built with these values: {} bytes."), lts_id(NULL, built->id),
                   lts_change(NULL, (gint64)(built->text_bytes - report->run->info->text_bytes)));
  add_counts(doc, report);
  return doc;
}

static guint32 get_size(const LtsIndex *index, const LtsImportFlip *flip) {
  return index->defs[index->defs[flip->entries[flip->is_gained]->copy].base].instructions;
}

static int largest_first(gconstpointer a, gconstpointer b, gpointer index) {
  return LTS_COMPARE(get_size(index, b), get_size(index, a));
}

static void explain_import(LtsDoc *row, const LtsPreviewReport *report, const LtsImportFlip *flip) {
  const LtsImport *taken = flip->entries[flip->is_gained], *other = flip->entries[!flip->is_gained];
  if (!other)
    lts_doc_say(row, NULL, flip->is_gained ? _("comes with {}") : _("goes with {}"),
                lts_symbol(NULL, report->names, report->names->index->defs[taken->caller].symbol));
  else if (other->reason == LTS_IMPORT_TOO_LARGE && taken->reason == LTS_IMPORT_FITS)
    lts_doc_say(row, NULL, _("threshold {} → {}"), lts_count(NULL, flip->entries[0]->threshold),
                lts_count(NULL, flip->entries[1]->threshold));
  else
    lts_doc_say(row, NULL, "{} → {}",
                lts_text(NULL, _(lts_import_reason_get_name(flip->entries[0]->reason))),
                lts_text(NULL, _(lts_import_reason_get_name(flip->entries[1]->reason))));
}

LtsDoc *lts_report_import_flips(const LtsPreviewReport *report) {
  LtsIndex *index = report->names->index;
  g_autoptr(GArray) flips = g_array_copy(report->preview->imports);
  g_array_sort_with_data(flips, largest_first, index);
  LtsDoc *table =
      lts_doc_table(NULL, NULL, _("Symbol"), _("Would be"), _("Into"), _("Instructions"));
  table->bar_column = 1;
  for (guint i = 0; i < MIN(flips->len, report->limit); i++) {
    const LtsImportFlip *flip = &g_array_index(flips, LtsImportFlip, i);
    const LtsImport *taken = flip->entries[flip->is_gained];
    LtsDoc *row =
        lts_doc_row(table, lts_symbol(NULL, report->names, flip->symbol),
                    lts_text(NULL, flip->is_gained ? _("imported") : _("not imported")),
                    lts_module(NULL, index, flip->module),
                    lts_measured(NULL, taken->by_reference ? -1 : (gint64)get_size(index, flip)));
    lts_doc_toned(row, flip->is_gained ? LTS_TONE_GOOD : LTS_TONE_BAD);
    lts_doc_linked(row, flip->symbol,
                   taken->by_reference ? LTS_NONE : index->defs[taken->caller].symbol,
                   flip->module);
    explain_import(row, report, flip);
  }
  return table;
}

LtsDoc *lts_report_call_flips(const LtsPreviewReport *report) {
  const GArray *flips = report->preview->calls;
  LtsDoc *table = lts_doc_table(NULL, NULL, _("Callee"), _("Would be"), _("Caller"), _("Module"),
                                _("Calls"), _("Bytes"));
  table->bar_column = 1;
  for (guint i = 0; i < MIN(flips->len, report->limit); i++) {
    const LtsCallFlip *flip = &g_array_index(flips, LtsCallFlip, i);
    const LtsTabledCall *call = flip->call;
    LtsDoc *row = lts_doc_row(
        table, lts_symbol_named(NULL, report->names, call->callee_name),
        lts_text(NULL, flip->is_gained ? _("inlined") : _("called")),
        lts_symbol_named(NULL, report->names, call->caller_name),
        lts_module(NULL, report->names->index, flip->module), lts_count(NULL, flip->n_calls),
        lts_change(NULL, llround(round_roughly(flip->bytes, fabs(flip->bytes)))));
    lts_doc_toned(row, flip->is_gained ? LTS_TONE_GOOD : LTS_TONE_BAD);
    lts_doc_linked(row, call->callee, call->callee == LTS_NONE ? LTS_NONE : call->caller,
                   flip->module);
    LtsDoc *cause =
        flip->cause == LTS_TURN_IMPORT
            ? lts_doc_say(row, NULL,
                          flip->is_gained ? _("newly imported") : _("no longer imported"))
            : lts_doc_say(row, NULL, _("cost {}, threshold {} → {}"),
                          lts_count(NULL, call->cost - call->origin.last_call),
                          lts_count(NULL, flip->thresholds[0]),
                          lts_count(NULL, flip->thresholds[1]));
    if (call->line) {
      g_autofree char *name = g_path_get_basename(call->file);
      lts_doc_append(cause, " ({}:{})", lts_text(NULL, name), lts_id(NULL, call->line));
    }
  }
  return table;
}

LtsDoc *lts_report_rebuilt_modules(const LtsPreviewReport *report, const GPtrArray *reasons,
                                   const guint64 *before, const guint64 *after) {
  const LtsPreview *preview = report->preview;
  LtsDoc *table = lts_doc_table(NULL, NULL, _("Module"), _("Code"), _("Estimated"), _("Built"));
  for (LtsModuleId module = 0; module < reasons->len; module++) {
    double bytes = preview->module_bytes[module];
    if (reasons->pdata[module] || after[module])
      lts_doc_linked(lts_doc_row(table, lts_module(NULL, report->names->index, module),
                                 lts_count(NULL, (gint64)before[module]),
                                 preview->state == LTS_ESTIMATE_MADE
                                     ? lts_change(NULL, llround(round_roughly(bytes, fabs(bytes))))
                                     : lts_missing(NULL),
                                 after[module]
                                     ? lts_change(NULL, (gint64)(after[module] - before[module]))
                                     : lts_missing(NULL)),
                     LTS_NONE, LTS_NONE, module);
  }
  return table;
}
