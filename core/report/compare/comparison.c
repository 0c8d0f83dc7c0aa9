#include "core/report/compare/comparison.h"

#include "core/analysis/compare/reach.h"
#include "core/report/build/run.h"
#include "core/report/sizes/sizes.h"

enum {
  CAUSES_SHOWN = 3,      /* For each function. */
  DIFFERENCES_SHOWN = 3, /* Of each kind, in the window, where they stand above the lists. */
  COMMIT_DIGITS = 12,
};

/* For JSON, and for people. */
static const char *const kinds[LTS_N_DIFFERENCE_KINDS][2] = {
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

/* JSON has all. The window has little room, so there they go without labels. */
static void add_differences(LtsDoc *parent, const GArray *differences, guint limit,
                            gboolean is_labelled) {
  LtsDoc *list = lts_doc_list(parent, "differences", is_labelled ? _("What differs") : NULL);
  LtsDoc *settings = lts_doc_section(parent, "settings", NULL);
  guint counts[LTS_N_DIFFERENCE_KINDS] = {0};
  for (guint i = 0; i < differences->len; i++) {
    const LtsDifference *difference = &g_array_index(differences, LtsDifference, i);
    LtsDifferenceKind kind = difference->kind;
    const char *label = is_labelled || !difference->name ? _(kinds[kind][1]) : NULL;
    LtsDoc *sentence = lts_doc_say(
        list, label, word_difference(difference), lts_kind(kinds[kind][0]),
        (kind >= LTS_DIFFERENCE_INPUT ? lts_module_named : lts_text)("name", difference->name),
        lts_text("before", difference->values[0]), lts_text("after", difference->values[1]),
        describe_value("_old", difference, 0), describe_value("_new", difference, 1));
    gboolean is_last = i + 1 == differences->len || difference[1].kind != kind;
    if (++counts[kind] > limit && kind != LTS_DIFFERENCE_SETTING)
      lts_doc_only(sentence, LTS_IN_JSON);
    if (is_last && !(sentence->media & LTS_IN_WORDS))
      lts_doc_only(lts_doc_say(list, label ? "" : NULL,
                               lts_plural("and {} more", "and {} more", counts[kind] - limit),
                               lts_count(NULL, counts[kind] - limit)),
                   LTS_IN_WORDS);
    if (kind == LTS_DIFFERENCE_SETTING)
      lts_doc_section(settings, g_intern_string(difference->name), NULL,
                      lts_text("before", difference->is_default[0] ? NULL : difference->values[0]),
                      lts_text("after", difference->is_default[1] ? NULL : difference->values[1]));
  }
  lts_doc_data(parent, lts_count("edited_modules", counts[LTS_DIFFERENCE_MODULE]));
  if (differences->len == 0)
    lts_doc_note(list, _("The settings, link options and inputs are the same."));
}

/* The calls that only the run after inlines if `side` is 1, and only the run before if it is 0. */
static guint count_flips(const LtsComparison *comparison, int side) {
  guint count = 0;
  for (guint i = 0; i < comparison->flips->len; i++) {
    const guint *n_inlined = ((const LtsFlippedCall *)comparison->flips->pdata[i])->n_inlined;
    count += MAX(n_inlined[0], n_inlined[1]) - n_inlined[!side];
  }
  return count;
}

static void add_totals(LtsDoc *parent, const LtsComparison *comparison) {
  lts_report_metrics(parent, comparison);
  lts_report_unjudged(parent, comparison, "build --repeat 5");
  lts_doc_say(parent, NULL,
              _("Imports: {imports_gained} gained, {imports_lost} lost. Inlined calls: "
                "{inlines_gained} gained, {inlines_lost} lost.\nFunctions that changed in size: "
                "{changed_functions}."),
              lts_count("imports_gained", comparison->n_imports_gained),
              lts_count("imports_lost", comparison->n_imports_lost),
              lts_count("inlines_gained", count_flips(comparison, 1)),
              lts_count("inlines_lost", count_flips(comparison, 0)),
              lts_count("changed_modules", comparison->modules->len),
              lts_count("changed_functions", comparison->functions->len));
}

static LtsField describe_cause(const LtsFlippedCall *flip) {
  static const char *const causes[][2] = {
      [LTS_FLIP_IMPORT] = {"import", N_("only one run imports it")},
      [LTS_FLIP_THRESHOLD] = {"threshold", N_("the threshold moved")},
      [LTS_FLIP_COST] = {"cost", N_("the cost moved")},
      [LTS_FLIP_RULE] = {"rule", N_("a rule decided")},
      [LTS_FLIP_CALLS] = {"calls", N_("the number of calls changed")},
  };
  return lts_word("cause", causes[flip->cause][0], _(causes[flip->cause][1]));
}

/* The thresholds are negative where the import was not decided by size. */
static const char *word_import(gboolean gained, const gint64 thresholds[2]) {
  if (thresholds[0] < 0 || thresholds[1] < 0)
    return gained ? _("its body is now in the module.") : _("its body is no longer in the module.");
  return gained ? _("it is now imported (size {_amount}, threshold {_old} → {_new}).")
                : _("it is no longer imported (size {_amount}, threshold {_old} → {_new}).");
}

/* A refused call's cost is partial, so only that of the inlined one is given. */
static const char *word_flip(const LtsFlippedCall *flip, gboolean gained) {
  if (flip->cause == LTS_FLIP_THRESHOLD)
    return _(" (cost {_amount}, threshold {_old} → {_new}).");
  if (flip->cause == LTS_FLIP_IMPORT)
    return word_import(gained, flip->thresholds);
  if (flip->cause == LTS_FLIP_RULE)
    return _("an attribute or another rule decided, not the cost.");
  if (flip->cause == LTS_FLIP_CALLS)
    return gained ? _("other inlining or an edit brought the calls.")
                  : _("other inlining or an edit took the calls away.");
  if (flip->is_last_call)
    return gained ? _("it is now the last call of a local function.")
                  : _("it is no longer the last call of a local function.");
  return gained ? _("its cost fell to {_amount}, below the threshold of {_new}.")
                : _("its cost rose from {_amount} past the threshold of {_new}.");
}

/* Under the caller's own row, `in_caller`, its name is not repeated. */
static LtsDoc *add_flip(LtsDoc *parent, const LtsFlippedCall *flip, const LtsNames *names,
                        gboolean in_caller) {
  gboolean gained = flip->n_inlined[1] > flip->n_inlined[0];
  gboolean is_import = flip->cause == LTS_FLIP_IMPORT;
  const gint64 *thresholds = flip->thresholds;
  LtsDoc *sentence = lts_doc_say(parent, NULL, in_caller ? "{callee}" : _("{callee} in {caller}"),
                                 lts_symbol_named("caller", names, flip->caller),
                                 lts_symbol_named("callee", names, flip->callee));
  lts_doc_append(sentence, _(": {inlined_before} → {inlined_after} inlined{}"),
                 lts_count("inlined_before", flip->n_inlined[0]),
                 lts_count("inlined_after", flip->n_inlined[1]), describe_cause(flip),
                 lts_text(NULL, flip->cause == LTS_FLIP_THRESHOLD ? "" : _(", as ")));
  if (is_import ? thresholds[0] >= 0 && thresholds[1] >= 0 : flip->cause < LTS_FLIP_RULE)
    lts_doc_data(sentence, lts_id(is_import ? "size" : "cost", flip->amount),
                 lts_id("threshold_when_inlined", thresholds[gained]),
                 lts_id("threshold_when_refused", thresholds[!gained]));
  return lts_doc_append(sentence, word_flip(flip, gained), lts_id("_amount", flip->amount),
                        lts_id("_old", thresholds[0]), lts_id("_new", thresholds[1]));
}

static const char *word_influence(const LtsInfluence *influence) {
  gboolean gained = influence->gained;
  if (influence->kind == LTS_INFLUENCE_EDIT && influence->sizes[0] >= 0 && influence->sizes[1] >= 0)
    return lts_plural("{symbol} changed before the link, from {_old} to {_new} instruction.",
                      "{symbol} changed before the link, from {_old} to {_new} instructions.",
                      (gulong)influence->sizes[1]);
  if (influence->kind == LTS_INFLUENCE_EDIT)
    return gained ? _("{symbol} is new in the bitcode.") : _("{symbol} is gone from the bitcode.");
  if (influence->kind == LTS_INFLUENCE_LIVENESS)
    return gained ? _("{symbol} is no longer removed as dead.")
                  : _("{symbol} is now removed as dead.");
  if (influence->kind == LTS_INFLUENCE_SCOPE && !influence->user)
    return gained ? _("{symbol} is now local to its backend.")
                  : _("{symbol} is no longer local to its backend.");
  if (influence->kind == LTS_INFLUENCE_SCOPE)
    return gained
               ? _("{symbol} is now local to its backend, as no other one imports {user} any more.")
               : _("{symbol} is no longer local to its backend, as another one now imports "
                   "{user}.");
  if (!influence->user)
    return gained ? _("{symbol} is now in this backend.")
                  : _("{symbol} is no longer in this backend.");
  if (influence->kind == LTS_INFLUENCE_VALUE)
    return gained ? _("{user} uses {symbol}, whose definition is now in the module.")
                  : _("{user} uses {symbol}, whose definition is no longer in the module.");
  return _("{user} calls {symbol}; ");
}

static void add_pair(LtsDoc *parent, const char *key, const gint64 figures[2]) {
  if (figures[0] >= 0 && figures[1] >= 0)
    lts_doc_section(parent, key, NULL, lts_id("before", figures[0]), lts_id("after", figures[1]));
}

static LtsDoc *add_influence(LtsDoc *parent, const LtsInfluence *influence, const LtsNames *names) {
  static const char *const words[] = {"edit", "body", "value", "scope", "liveness"};
  const gint64 *thresholds = influence->thresholds;
  LtsDoc *sentence = lts_doc_say(
      parent, NULL, word_influence(influence), lts_kind(words[influence->kind]),
      lts_symbol_named("symbol", names, influence->symbol),
      lts_symbol_named("user", names, influence->user), lts_flag("gained", influence->gained),
      lts_id("_old", influence->sizes[0]), lts_id("_new", influence->sizes[1]));
  if (influence->kind == LTS_INFLUENCE_BODY && influence->user) {
    lts_doc_append(sentence, word_import(influence->gained, thresholds),
                   lts_id("_amount", influence->sizes[1]), lts_id("_old", thresholds[0]),
                   lts_id("_new", thresholds[1]));
    lts_doc_append(sentence,
                   _(" No inlining flipped, but the optimizer infers attributes from a body."));
  }
  add_pair(sentence, "size", influence->sizes);
  add_pair(sentence, "threshold", thresholds);
  return sentence;
}

static LtsDoc *add_removal(LtsDoc *row, const LtsSizeChange *function, const LtsNames *names) {
  gboolean is_gone = function->bytes[1] == 0, is_folded = function->removal == LTS_FOLDED;
  const char *folded = is_gone ? _("icf now folds it into {folded_into}.")
                               : _("icf no longer folds it into {folded_into}.");
  if (!function->twin)
    folded = is_gone ? _("icf now folds it.") : _("icf no longer folds it.");
  const char *dropped =
      is_gone ? _("gc-sections now drops it.") : _("gc-sections no longer drops it.");
  return lts_doc_say(row, NULL, is_folded ? folded : dropped,
                     lts_text("removed_by", is_folded ? "icf" : "gc-sections"),
                     lts_symbol_named("folded_into", names, function->twin));
}

/* People read the first few of them. Returns the first, or NULL. */
static const LtsDoc *add_causes(LtsDoc *row, const LtsSizeChange *function, const LtsNames *names,
                                guint limit) {
  guint n_flips = function->flips->len;
  guint n_causes = n_flips + function->influences->len;
  LtsDoc *flips = lts_doc_list(row, "flips", NULL);
  LtsDoc *influences = lts_doc_list(row, "influences", NULL);
  for (guint i = 0; i < MIN(n_causes, limit); i++) {
    const LtsFlippedCall *flip = i < n_flips ? function->flips->pdata[i] : NULL;
    LtsDoc *cause =
        flip ? add_flip(flips, flip, names, flip->caller_guid == function->guid)
             : add_influence(influences, function->influences->pdata[i - n_flips], names);
    if (i >= CAUSES_SHOWN)
      lts_doc_only(cause, LTS_IN_JSON);
  }
  const LtsDoc *removal =
      function->removal >= LTS_DROPPED ? add_removal(row, function, names) : NULL;
  if (n_causes == 0 && !removal)
    lts_doc_say(row, NULL, _("No decision differs for it, or for what it uses."));
  else if (n_causes > CAUSES_SHOWN)
    lts_doc_say(row, NULL,
                n_causes < LTS_MOST_DISTANT_CAUSES ? _("And {} more.") : _("And at least {} more."),
                lts_count(NULL, n_causes - CAUSES_SHOWN));
  return n_causes ? (n_flips ? flips : influences)->children->pdata[0] : removal;
}

static LtsField name_module(const LtsComparison *comparison, const char *name) {
  if (name && !*name)
    return lts_text("module", _("(the linker)"));
  LtsField module = lts_module_in("module", comparison->after->link->index, name);
  module.id = lts_comparison_find_module(comparison, name);
  return module;
}

/* Adds the module and its three figures. */
static LtsDoc *add_sizes(LtsDoc *row, const LtsComparison *comparison,
                         const LtsSizeChange *change) {
  LtsField module = name_module(comparison, change->module);
  gint64 before = (gint64)change->bytes[0], after = (gint64)change->bytes[1];
  row->link.module = module.id;
  row->tone = after > before ? LTS_TONE_BAD : LTS_TONE_GOOD;
  return lts_doc_append(row, NULL, module, lts_count("before", before), lts_count("after", after),
                        lts_change("change", after - before));
}

LtsDoc *lts_report_changed_modules(LtsDoc *parent, const LtsComparisonReport *report) {
  const GPtrArray *modules = report->comparison->modules;
  LtsDoc *table = lts_doc_table(parent, "modules", _("Module"), _("Before"), _("After"),
                                _("Change"), _("Growth"));
  table->bar_column = 3;
  for (guint i = 0; i < MIN(modules->len, report->limit); i++) {
    const LtsSizeChange *change = modules->pdata[i];
    lts_doc_append(add_sizes(lts_doc_row(table), report->comparison, change), NULL,
                   lts_growth("growth", (double)change->bytes[0], (double)change->bytes[1]));
  }
  return table;
}

/* A table that stands alone is the window's, which has a column for the first cause. */
LtsDoc *lts_report_changed_functions(LtsDoc *parent, const LtsComparisonReport *report) {
  const LtsComparison *comparison = report->comparison;
  LtsDoc *table = lts_doc_table(parent, "functions", _("Function"), _("Module"), _("Before"),
                                _("After"), _("Change"), _("Because"));
  table->bar_column = 4;
  for (guint i = 0; i < MIN(comparison->functions->len, report->limit); i++) {
    const LtsSizeChange *change = comparison->functions->pdata[i];
    LtsDoc *row = lts_doc_row(table, lts_symbol_named("name", report->names, change->name));
    row->link.symbol = lts_index_find_symbol(comparison->after->link->index, change->guid);
    const LtsDoc *cause = add_causes(row, change, report->names, parent ? G_MAXUINT : CAUSES_SHOWN);
    g_autofree char *because = cause && !parent ? lts_doc_dup_words(cause, FALSE) : NULL;
    lts_doc_append(add_sizes(row, comparison, change), NULL, lts_text(NULL, because),
                   lts_text("demangled", lts_names_demangle(report->names, change->name)));
  }
  return table;
}

static LtsDoc *add_heading(LtsDoc *parent, const char *format, guint n_rows, guint limit) {
  return lts_doc_section(parent, NULL, format, lts_count(NULL, MIN(n_rows, limit)),
                         lts_count(NULL, n_rows));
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
  lts_report_size_change(doc, report);
  add_totals(doc, comparison);
  add_differences(doc, comparison->differences, report->limit, TRUE);
  lts_report_effects(doc, _("Stack frames and loops"), comparison->effects, report->names,
                     report->limit);
  lts_report_changed_modules(add_heading(doc, _("Modules, by change in bytes of code ({} of {})"),
                                         comparison->modules->len, report->limit),
                             report);
  lts_report_changed_functions(add_heading(doc,
                                           _("Functions, by change in bytes of code ({} of {})"),
                                           comparison->functions->len, report->limit),
                               report);
  return doc;
}

LtsDoc *lts_report_comparison_sizes(const LtsComparisonReport *report) {
  LtsDoc *doc = lts_doc_section(NULL, NULL, NULL);
  gint64 before = (gint64)lts_run_info_count_bytes(report->comparison->before->info);
  gint64 after = (gint64)lts_run_info_count_bytes(report->comparison->after->info);
  lts_doc_row(lts_report_metrics(doc, report->comparison), lts_text(NULL, _("All, with padding")),
              lts_count(NULL, before), lts_count(NULL, after),
              lts_text(NULL, lts_format_change(after - before).text));
  return doc;
}

static LtsField count_if_known(const LtsComparison *comparison, guint count) {
  return comparison->has_causes ? lts_count(NULL, count) : lts_figure(NULL, 0, "…", NULL);
}

LtsDoc *lts_report_comparison_counts(const LtsComparisonReport *report) {
  const LtsComparison *comparison = report->comparison;
  guint n_grown = 0;
  for (guint i = 0; i < comparison->functions->len; i++) {
    const LtsSizeChange *change = comparison->functions->pdata[i];
    n_grown += change->bytes[1] > change->bytes[0];
  }
  LtsDoc *table = lts_doc_table(NULL, NULL, "", _("Gained"), _("Lost"));
  lts_doc_row(table, lts_text(NULL, _("Imports")),
              count_if_known(comparison, comparison->n_imports_gained),
              count_if_known(comparison, comparison->n_imports_lost));
  lts_doc_row(table, lts_text(NULL, _("Inlined calls")),
              count_if_known(comparison, count_flips(comparison, 1)),
              count_if_known(comparison, count_flips(comparison, 0)));
  lts_doc_row(table, lts_text(NULL, _("Functions, in size")), lts_count(NULL, n_grown),
              lts_count(NULL, comparison->functions->len - n_grown));
  return table;
}

LtsDoc *lts_report_changed_effects(LtsDoc *parent, const LtsComparisonReport *report) {
  const GArray *effects = report->comparison->effects;
  g_autoptr(LtsDoc) said = lts_doc_section(NULL, NULL, NULL);
  lts_report_effects(said, NULL, effects, report->names, G_MAXUINT);
  const GPtrArray *sentences = ((const LtsDoc *)said->children->pdata[0])->children;
  LtsDoc *table = lts_doc_table(parent, NULL, _("Kind"), _("Change"));
  for (guint i = 0; i < MIN(effects->len, report->limit); i++) {
    const LtsDoc *sentence = sentences->pdata[i];
    g_autofree char *words = lts_doc_dup_words(sentence, FALSE);
    LtsDoc *row = lts_doc_row(table, lts_text(NULL, sentence->label), lts_text(NULL, words));
    row->link.symbol =
        lts_index_find_symbol(report->names->index, g_array_index(effects, LtsEffect, i).guid);
    lts_doc_say(row, NULL, "{}", lts_text(NULL, words));
  }
  return table;
}

LtsDoc *lts_report_comparison_notes(const LtsComparisonReport *report) {
  const LtsComparison *comparison = report->comparison;
  LtsDoc *doc = lts_doc_section(NULL, NULL, NULL);
  add_differences(doc, comparison->differences, DIFFERENCES_SHOWN, FALSE);
  lts_report_unjudged(doc, comparison, NULL);
  lts_report_missing_sizes(doc, comparison);
  if (MAX(comparison->functions->len, comparison->flips->len) > report->limit)
    lts_doc_say(doc, NULL,
                lts_plural("Each list stops after {} row.", "Each list stops after {} rows.",
                           report->limit),
                lts_count(NULL, report->limit));
  return doc;
}

LtsDoc *lts_report_flipped_calls(LtsDoc *parent, const LtsComparisonReport *report) {
  const GPtrArray *flips = report->comparison->flips;
  const LtsIndex *index = report->comparison->after->link->index;
  LtsDoc *table = lts_doc_table(parent, "flips", _("Callee"), _("Caller"), _("Module"),
                                _("Inlined"), _("Because"));
  for (guint i = 0; i < MIN(flips->len, report->limit); i++) {
    const LtsFlippedCall *flip = flips->pdata[i];
    g_autofree char *counts = g_strdup_printf("%u → %u", flip->n_inlined[0], flip->n_inlined[1]);
    LtsSymbolId callee = lts_index_find_symbol(index, flip->callee_guid);
    LtsField module = name_module(report->comparison, flip->module);
    LtsDoc *row = lts_doc_row(
        table, lts_symbol_named("callee", report->names, flip->callee),
        lts_symbol_named("caller", report->names, flip->caller), module,
        lts_figure("change", (double)flip->n_inlined[1] - flip->n_inlined[0], counts, NULL),
        describe_cause(flip));
    lts_doc_linked(row, callee,
                   callee == LTS_NONE ? LTS_NONE : lts_index_find_symbol(index, flip->caller_guid),
                   module.id);
    add_flip(row, flip, report->names, FALSE);
  }
  return table;
}
