#include "core/report/profile.h"

#include "core/backend/workers/workers.h"
#include "core/report/amounts.h"

#define N_LISTED 15

static const struct {
  const char *name; /* For JSON. */
  const char *label;
} states[] = {
    [LTS_PROFILE_STALE] = {"stale", N_("Stale")},
    [LTS_PROFILE_NEW] = {"new", N_("New")},
    [LTS_PROFILE_GONE] = {"gone", N_("Gone")},
    [LTS_PROFILE_MATCHED] = {"matched", N_("Matched")},
    [LTS_PROFILE_UNCHECKED] = {"unchecked", N_("Unchecked")},
};

typedef struct {
  const LtsProfileHealth *health;
  const LtsIndex *index;
  LtsDoc *document;
  GStrv names; /* Demangled: one for each function, then a caller's and a callee's for each call. */
  gboolean all;
} Report;

static LtsField show_counts(const char *key, guint64 count) {
  return lts_count(key, (gint64)MIN(count, G_MAXINT64));
}

/* The link need not have the function, so the run's names cannot help. */
static LtsField show_name(const char *key, const char *name, const char *demangled) {
  LtsField field = lts_word(key, name, demangled);
  field.type = LTS_FIELD_SYMBOL;
  return field;
}

static void shorten_list(const Report *report, LtsDoc *section, LtsDoc *list) {
  guint count = list->children->len;
  if (report->all || count <= N_LISTED)
    return;
  for (guint i = N_LISTED; i < count; i++)
    ((LtsDoc *)list->children->pdata[i])->media &= LTS_IN_JSON;
  lts_doc_say(section, NULL, _("… and {} more; --all lists them."),
              lts_count(NULL, count - N_LISTED));
}

static void add_totals(const Report *report) {
  const LtsProfileHealth *health = report->health;
  double total = 0;
  for (LtsProfileState state = 0; state < LTS_N_PROFILE_STATES; state++)
    total += (double)health->counts[state];
  LtsDoc *table =
      lts_doc_table(report->document, "totals", "", _("Functions"), _("Counts"), _("Share"));
  for (LtsProfileState state = 0; state < LTS_N_PROFILE_STATES; state++)
    lts_doc_row(table, lts_word("state", states[state].name, _(states[state].label)),
                lts_count("functions", health->n_functions[state]),
                show_counts("counts", health->counts[state]),
                lts_percent("share", (double)health->counts[state] / MAX(total, 1)));
}

static void add_functions(const Report *report, LtsProfileState state) {
  LtsDoc *section = lts_doc_section(report->document, NULL,
                                    state == LTS_PROFILE_STALE ? _("Stale, by counts discarded")
                                                               : _(states[state].label));
  LtsDoc *table = lts_doc_table(section, states[state].name, "", "", "");
  for (guint i = 0; i < report->health->functions->len; i++) {
    const LtsProfiledFunction *function =
        &g_array_index(report->health->functions, LtsProfiledFunction, i);
    if (function->state == state)
      lts_doc_row(table, show_counts("counts", function->counts),
                  lts_module("module", report->index, function->module),
                  show_name("name", function->name, report->names[i]),
                  lts_text("demangled", report->names[i]));
  }
  shorten_list(report, section, table);
  if (state >= LTS_PROFILE_MATCHED && !report->all)
    lts_doc_only(section, LTS_IN_JSON);
}

static void add_lost_call(const Report *report, guint position, LtsDoc *calls, LtsDoc *imports) {
  const LtsLostCall *call = &g_array_index(report->health->calls, LtsLostCall, position);
  const LtsSymbol *symbols = report->index->symbols;
  GStrv names = report->names + report->health->functions->len + 2 * (gsize)position;
  LtsDoc *line = lts_doc_say(
      calls, NULL, call->was_hot ? _("{caller} → {callee}, was hot") : "{caller} → {callee}",
      show_name("caller", symbols[call->caller].name, names[0]),
      show_name("callee", symbols[call->callee].name, names[1]),
      lts_module("module", report->index, call->module), lts_flag("was_hot", call->was_hot),
      lts_flag("import_at_stake", call->at_stake));
  if (!call->at_stake)
    return;
  lts_doc_data(line, lts_count("size", call->size), lts_count("threshold", call->threshold),
               lts_count("hot_threshold", call->hot_threshold));
  lts_doc_say(imports, NULL, _("{} into {}: {}, against a threshold of {}; a hot call has {}"),
              show_name(NULL, "", names[1]), lts_module(NULL, report->index, call->module),
              lts_count_instructions(NULL, call->size), lts_count(NULL, call->threshold),
              lts_count(NULL, call->hot_threshold));
}

static void add_lost_calls(const Report *report) {
  LtsDoc *lost = lts_doc_section(report->document, NULL,
                                 _("Calls that lost their hotness (“was hot” is an estimate)"));
  LtsDoc *at_stake = lts_doc_section(report->document, NULL, _("Imports at stake"));
  LtsDoc *calls = lts_doc_list(lost, "lost_calls", NULL);
  LtsDoc *imports = lts_doc_list(at_stake, NULL, NULL);
  for (gboolean hot = TRUE; hot >= FALSE; hot--)
    for (guint i = 0; i < report->health->calls->len; i++)
      if (g_array_index(report->health->calls, LtsLostCall, i).was_hot == hot)
        add_lost_call(report, i, calls, imports);
  shorten_list(report, lost, calls);
  shorten_list(report, at_stake, imports);
}

static void add_notes(const Report *report) {
  const LtsProfileHealth *health = report->health;
  LtsDoc *notes = lts_doc_list(report->document, "notes", _("Notes"));
  if (health->n_unprofiled > 0)
    lts_doc_say(notes, NULL,
                lts_plural("{count} module was not compiled with this profile: {module}.",
                           "{count} modules were not compiled with this profile, such as {module}.",
                           health->n_unprofiled),
                lts_kind("unprofiled_modules"), lts_count("count", health->n_unprofiled),
                lts_module("module", report->index, health->unprofiled));
  lts_doc_say(notes, NULL,
              _("Matched means only that the hash of the control flow matches: a changed constant "
                "still does."),
              lts_kind("hash_only"));
  if (health->ir_level && health->n_functions[LTS_PROFILE_STALE] > 0)
    lts_doc_say(notes, NULL,
                _("With -fprofile-use, a changed helper that is inlined early makes its callers "
                  "stale."),
                lts_kind("early_inlining"));
  if (health->n_functions[LTS_PROFILE_UNCHECKED] > 0)
    lts_doc_say(notes, NULL,
                _("Unchecked functions left no trace of the profile in the bitcode. Most are "
                  "statics or inline functions that the compiler inlined; one that was removed "
                  "looks the same."),
                lts_kind("unchecked"));
}

LtsDoc *lts_report_profile(const LtsProfileHealth *health, const LtsIndex *index, gboolean all,
                           GCancellable *cancellable, GError **error) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  for (guint i = 0; i < health->functions->len; i++)
    g_ptr_array_add(names, g_array_index(health->functions, LtsProfiledFunction, i).name);
  for (guint i = 0; i < health->calls->len; i++) {
    const LtsLostCall *call = &g_array_index(health->calls, LtsLostCall, i);
    g_ptr_array_add(names, (char *)index->symbols[call->caller].name);
    g_ptr_array_add(names, (char *)index->symbols[call->callee].name);
  }
  g_auto(GStrv) demangled = lts_demangle_all((const char *const *)names->pdata, cancellable, error);
  if (!demangled)
    return NULL;
  LtsField kind = health->ir_level ? lts_word("kind", "ir", "-fprofile-use")
                                   : lts_word("kind", "front-end", "-fprofile-instr-use");
  Report report = {health, index, lts_doc_section(NULL, NULL, _("A profile for {kind}"), kind),
                   demangled, all};
  add_totals(&report);
  for (LtsProfileState state = 0; state < LTS_N_PROFILE_STATES; state++)
    add_functions(&report, state);
  add_lost_calls(&report);
  add_notes(&report);
  return report.document;
}
