#include "core/report/compare/comparison.h"

#include "core/report/compare/causes.h"
#include "core/report/compare/metrics.h"
#include "core/report/run.h"

enum {
  CAUSES_SHOWN = 3,      /* For each function. */
  DIFFERENCES_SHOWN = 3, /* Of each kind, in the window, where they stand above the lists. */
  COMMIT_DIGITS = 12,
};

static const struct {
  const char *name;
  const char *label;
} kinds[LTS_N_DIFFERENCE_KINDS] = {
    [LTS_DIFFERENCE_SETTING] = {"setting", N_("Setting")},
    [LTS_DIFFERENCE_COMMIT] = {"commit", N_("Commit")},
    [LTS_DIFFERENCE_JOBS] = {"jobs", N_("Jobs")},
    [LTS_DIFFERENCE_FOLDER] = {"folder", N_("Folder")},
    [LTS_DIFFERENCE_OUTPUT] = {"output", N_("Output")},
    [LTS_DIFFERENCE_OPTION] = {"option", N_("Link option")},
    [LTS_DIFFERENCE_ORDER] = {"order", N_("Link line")},
    [LTS_DIFFERENCE_INPUT] = {"input", N_("Input")},
    [LTS_DIFFERENCE_MODULE] = {"module", N_("Module")},
};

static const char *word_difference(const LtsDifference *difference) {
  const char *const *values = difference->values;
  if (difference->kind == LTS_DIFFERENCE_ORDER)
    return _("The arguments come in another order.");
  if (difference->kind >= LTS_DIFFERENCE_OPTION)
    return !values[0]   ? _("{name} was added")
           : !values[1] ? _("{name} was removed")
                        : _("{name} has other content");
  if (difference->kind != LTS_DIFFERENCE_SETTING)
    return "{_old} → {_new}";
  if (g_strcmp0(values[0], values[1]) != 0)
    return "{name}: {_old} → {_new}";
  return difference->is_default[0] ? _("{name}: {_old} by default → {_new} explicitly")
                                   : _("{name}: {_old} explicitly → {_new} by default");
}

static LtsField describe_value(const char *key, const LtsDifference *difference, int side) {
  const char *value = difference->values[side] ? difference->values[side] : _("none");
  g_autofree char *commit = g_strndup(value, COMMIT_DIGITS);
  return lts_text(key, difference->kind == LTS_DIFFERENCE_COMMIT ? commit : value);
}

static LtsDoc *add_difference(LtsDoc *list, const LtsDifference *difference, const char *label) {
  gboolean is_file = difference->kind >= LTS_DIFFERENCE_INPUT;
  return lts_doc_say(
      list, label, word_difference(difference), lts_kind(kinds[difference->kind].name),
      (is_file ? lts_module_named : lts_text)("name", difference->name),
      lts_text("before", difference->values[0]), lts_text("after", difference->values[1]),
      describe_value("_old", difference, 0), describe_value("_new", difference, 1));
}

/* JSON has all. The window has little room, so there they go without labels. */
static void add_differences(LtsDoc *parent, const GArray *differences, guint limit,
                            gboolean is_labelled) {
  LtsDoc *list = lts_doc_list(parent, "differences", is_labelled ? _("What differs") : NULL);
  LtsDoc *settings = lts_doc_section(parent, "settings", NULL);
  guint counts[LTS_N_DIFFERENCE_KINDS] = {0};
  for (guint i = 0; i < differences->len; i++) {
    const LtsDifference *difference = &g_array_index(differences, LtsDifference, i);
    LtsDifferenceKind kind = difference->kind;
    const char *label = is_labelled || !difference->name ? _(kinds[kind].label) : NULL;
    LtsDoc *sentence = add_difference(list, difference, label);
    gboolean is_last = i + 1 == differences->len || difference[1].kind != kind;
    if (++counts[kind] > limit && kind != LTS_DIFFERENCE_SETTING)
      lts_doc_only(sentence, LTS_IN_JSON);
    if (is_last && !(sentence->media & LTS_IN_WORDS))
      lts_doc_only(lts_doc_say(list, label ? "" : NULL, _("and {} more"),
                               lts_count(NULL, counts[kind] - limit)),
                   LTS_IN_WORDS);
    if (kind == LTS_DIFFERENCE_SETTING)
      lts_doc_section(settings, g_intern_string(difference->name), NULL,
                      lts_text("before", difference->is_default[0] ? NULL : difference->values[0]),
                      lts_text("after", difference->is_default[1] ? NULL : difference->values[1]));
  }
  lts_doc_data(parent, lts_count("edited_modules", counts[LTS_DIFFERENCE_MODULE]));
  if (differences->len == 0)
    lts_doc_only(lts_doc_say(list, NULL, _("The settings, link options and inputs are the same.")),
                 LTS_IN_WORDS);
}

static void add_totals(LtsDoc *parent, const LtsComparison *comparison) {
  guint n_gained = 0;
  guint n_lost = 0;
  for (guint i = 0; i < comparison->flips->len; i++) {
    const LtsFlippedCall *flip = &g_array_index(comparison->flips, LtsFlippedCall, i);
    n_gained += MAX(flip->n_after, flip->n_before) - flip->n_before;
    n_lost += MAX(flip->n_after, flip->n_before) - flip->n_after;
  }
  lts_report_metrics(parent, comparison);
  lts_doc_say(parent, NULL,
              _("Imports: {imports_gained} gained, {imports_lost} lost. Inlined calls: "
                "{inlines_gained} gained, {inlines_lost} lost. Functions that changed in size: "
                "{changed_functions}."),
              lts_count("imports_gained", comparison->n_imports_gained),
              lts_count("imports_lost", comparison->n_imports_lost),
              lts_count("inlines_gained", n_gained), lts_count("inlines_lost", n_lost),
              lts_count("changed_modules", comparison->modules->len),
              lts_count("changed_functions", comparison->functions->len));
}

/* From a module's name to one more than its id, so that one without any gets LTS_NONE. */
static GHashTable *index_modules(const LtsIndex *index) {
  GHashTable *ids = g_hash_table_new(g_str_hash, g_str_equal);
  for (LtsModuleId id = 0; id < index->n_modules; id++)
    g_hash_table_insert(ids, index->modules[id].module->name, GUINT_TO_POINTER(id + 1));
  return ids;
}

static LtsField name_module(GHashTable *ids, const char *name) {
  if (name && !*name)
    return lts_text("module", _("(made by the optimizer)"));
  LtsField module = lts_module_named("module", name);
  module.id = name ? GPOINTER_TO_UINT(g_hash_table_lookup(ids, name)) - 1 : LTS_NONE;
  return module;
}

/* A row that ends with the module and its three figures. */
static LtsDoc *end_size_row(LtsDoc *row, GHashTable *ids, const LtsSizeChange *change) {
  LtsField module = name_module(ids, change->module);
  gint64 growth = (gint64)(change->after - change->before);
  row->link.module = module.id;
  lts_doc_toned(row, growth > 0 ? LTS_TONE_BAD : LTS_TONE_GOOD);
  return lts_doc_append(row, NULL, module, lts_count("before", (gint64)change->before),
                        lts_count("after", (gint64)change->after), lts_change("change", growth));
}

static LtsDoc *add_modules(LtsDoc *parent, const LtsComparisonReport *report) {
  const GArray *modules = report->comparison->modules;
  g_autoptr(GHashTable) ids = index_modules(report->comparison->after->link->index);
  LtsDoc *table = lts_doc_table(parent, "modules", _("Module"), _("Before"), _("After"),
                                _("Change"), _("Growth"));
  table->bar_column = 3;
  for (guint i = 0; i < MIN(modules->len, report->limit); i++) {
    const LtsSizeChange *change = &g_array_index(modules, LtsSizeChange, i);
    lts_doc_append(end_size_row(lts_doc_row(table), ids, change), NULL,
                   lts_growth("growth", (double)change->before, (double)change->after));
  }
  return table;
}

static LtsDoc *add_functions(LtsDoc *parent, const LtsComparisonReport *report,
                             gboolean with_summaries) {
  const LtsComparison *comparison = report->comparison;
  const LtsIndex *index = comparison->after->link->index;
  g_autoptr(GHashTable) ids = index_modules(index);
  LtsDoc *table = lts_doc_table(parent, "functions", _("Function"), _("Module"), _("Before"),
                                _("After"), _("Change"), _("Because"));
  table->bar_column = 4;
  for (guint i = 0; i < MIN(comparison->functions->len, report->limit); i++) {
    const LtsSizeChange *change = &g_array_index(comparison->functions, LtsSizeChange, i);
    g_autofree char *summary =
        with_summaries ? lts_causes_summarize(comparison, change, report->names) : NULL;
    LtsDoc *row = lts_doc_row(table, lts_symbol_named("name", report->names, change->name));
    row->link.symbol = lts_index_find_symbol(index, change->guid);
    lts_doc_append(end_size_row(row, ids, change), NULL, lts_text(NULL, summary),
                   lts_text("demangled", lts_names_demangle(report->names, change->name)));
    lts_report_causes(row, comparison, change, report->names, CAUSES_SHOWN);
  }
  return table;
}

static LtsDoc *add_heading(LtsDoc *parent, const char *format, const GArray *changes, guint limit) {
  return lts_doc_section(parent, NULL, format, lts_count(NULL, MIN(changes->len, limit)),
                         lts_count(NULL, changes->len));
}

static void append_run(LtsDoc *heading, const char *key, const LtsRunInfo *info) {
  lts_doc_append(heading, info->label ? _("{} (“{}”)") : "{}", lts_id(NULL, info->id),
                 lts_text(NULL, info->label));
  lts_report_run_data(lts_doc_section(heading, key, NULL), info);
}

LtsDoc *lts_report_comparison(LtsDoc *parent, const LtsComparisonReport *report) {
  const LtsComparison *comparison = report->comparison;
  LtsDoc *doc = lts_doc_section(parent, NULL, _("From run "));
  append_run(doc, "before", comparison->before->info);
  append_run(lts_doc_append(doc, _(" to run ")), "after", comparison->after->info);
  add_totals(doc, comparison);
  add_differences(doc, comparison->differences, report->limit, TRUE);
  add_modules(add_heading(doc, _("Modules, by change in bytes of code ({} of {})"),
                          comparison->modules, report->limit),
              report);
  add_functions(add_heading(doc, _("Functions, by change in bytes of code ({} of {})"),
                            comparison->functions, report->limit),
                report, FALSE);
  return doc;
}

LtsDoc *lts_report_comparison_totals(const LtsComparisonReport *report) {
  const LtsComparison *comparison = report->comparison;
  LtsDoc *doc = lts_doc_section(NULL, NULL, NULL);
  add_differences(doc, comparison->differences, DIFFERENCES_SHOWN, FALSE);
  add_totals(doc, comparison);
  if (MAX(comparison->functions->len, comparison->flips->len) > report->limit)
    lts_doc_say(doc, NULL, _("Each list stops after {} rows."), lts_count(NULL, report->limit));
  return doc;
}

LtsDoc *lts_report_changed_functions(const LtsComparisonReport *report) {
  return add_functions(NULL, report, TRUE);
}

LtsDoc *lts_report_changed_modules(const LtsComparisonReport *report) {
  return add_modules(NULL, report);
}

LtsDoc *lts_report_flipped_calls(const LtsComparisonReport *report) {
  const GArray *flips = report->comparison->flips;
  const LtsIndex *index = report->comparison->after->link->index;
  g_autoptr(GHashTable) ids = index_modules(index);
  LtsDoc *table = lts_doc_table(NULL, "flips", _("Callee"), _("Caller"), _("Module"), _("Inlined"),
                                _("Because"));
  for (guint i = 0; i < MIN(flips->len, report->limit); i++) {
    const LtsFlippedCall *flip = &g_array_index(flips, LtsFlippedCall, i);
    g_autofree char *counts = g_strdup_printf("%u → %u", flip->n_before, flip->n_after);
    LtsSymbolId callee = lts_index_find_symbol(index, flip->callee_guid);
    LtsField module = name_module(ids, flip->module);
    LtsDoc *row =
        lts_doc_row(table, lts_symbol_named("callee", report->names, flip->callee),
                    lts_symbol_named("caller", report->names, flip->caller), module,
                    lts_figure("change", (double)flip->n_after - flip->n_before, counts, NULL),
                    lts_flip_describe_cause(flip));
    lts_doc_linked(row, callee,
                   callee == LTS_NONE ? LTS_NONE : lts_index_find_symbol(index, flip->caller_guid),
                   module.id);
    lts_report_flip(row, flip, report->names);
  }
  return table;
}
