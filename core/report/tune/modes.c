#include "core/report/tune/modes.h"

#include "core/report/tune/tuning.h"

const LtsMeasureInfo lts_measures[] = {
    {"text_bytes", N_("Text"), N_("The bytes of the program’s code.")},
    {"data_bytes", N_("Data"), N_("The bytes of its initialized data.")},
    {"wall_seconds", N_("Link"), N_("The time of one build, with nothing reused.")},
    {"cpu_seconds", N_("CPU"), N_("The CPU time of all its processes.")},
    {"serial_seconds", N_("Serial"), N_("The time that more processors cannot shorten.")},
    {"peak_rss_bytes", N_("Memory"), N_("The peak of the largest process.")},
    {"estimated_edit_seconds", N_("Edit (est.)"),
     N_("An estimate: the mean relink after an edit throughout one module.")},
    {"score", N_("Score"),
     /* xgettext:no-c-format */
     N_("The benchmark’s mean, with its 95% confidence interval.")},
};

LtsField lts_mode_measure(const LtsModeTable *table, LtsMode mode, LtsMeasure measure) {
  const LtsModeResult *result = &table->modes[mode];
  if (!result->run)
    return lts_missing(NULL);
  const char *key = lts_measures[measure].key;
  if (measure == LTS_MEASURE_SCORE)
    return lts_score(key, table->score, result->score);
  double value = result->measures[measure];
  if (measure == LTS_MEASURE_MEMORY)
    return lts_bytes(key, (gint64)value);
  return measure <= LTS_MEASURE_DATA ? lts_count(key, (gint64)value) : lts_seconds(key, value);
}

LtsDoc *lts_report_modes(const LtsModeTable *modes) {
  LtsDoc *doc = lts_doc_section(NULL, NULL, NULL);
  LtsDoc *table = lts_doc_table(doc, NULL, _("Mode"), _("Run"));
  LtsDoc *legend = lts_doc_section(doc, NULL, _("Each mode was built once, without reuse."));
  for (LtsMeasure measure = 0; measure < LTS_N_MEASURES; measure++) {
    const LtsMeasureInfo *info = &lts_measures[measure];
    lts_doc_append(table, "{}", lts_text(NULL, _(info->title)));
    if (measure >= LTS_MEASURE_SERIAL && measure <= LTS_MEASURE_EDIT)
      lts_doc_say(legend, _(info->title), _(info->explanation));
  }
  for (LtsMode mode = 0; mode < LTS_N_MODES; mode++) {
    const LtsModeResult *result = &modes->modes[mode];
    const char *name = lts_mode_get_name(mode);
    LtsDoc *row = lts_doc_row(table, lts_text(NULL, name),
                              result->run ? lts_id("run", result->run) : lts_missing(NULL));
    for (LtsMeasure measure = 0; measure < LTS_N_MEASURES; measure++)
      lts_doc_append(row, NULL, lts_mode_measure(modes, mode, measure));
    lts_doc_data(lts_doc_keyed(row, name), lts_text("failure", result->failure));
    if (result->failure)
      lts_doc_say(doc, NULL, _("The mode “{}” failed: {}"), lts_text(NULL, name),
                  lts_text(NULL, result->failure));
  }
  return doc;
}
