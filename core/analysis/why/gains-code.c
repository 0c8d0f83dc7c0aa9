/* The gains that only the code shows. The module is compiled twice: alone, as in the mode `none`,
 * and as it is in the run. */
#include "core/analysis/why/inquiry.h"

#include "core/formats/promotion.h"

typedef struct {
  LtsInquiry *inquiry;
  const LtsIndex *index;
  LtsDefId def;
  LtsSymbolId symbol;
  LtsWhyKind boundary;
  const LtsSettings *settings[2]; /* Alone, and the run's. */
} Study;

static void study_convention(const Study *study, const LtsFunctionFacts *before,
                             const LtsFunctionFacts *after) {
  LtsInquiry *inquiry = study->inquiry;
  LtsDefId taker = lts_run_find_user(inquiry->run, study->symbol, 1 << LTS_EDGE_REF, LTS_NONE);
  LtsWhyKind kind = LTS_WHY_NONE;
  if (after->flags & LTS_FUNCTION_FAST_CALL)
    kind = before && (before->flags & LTS_FUNCTION_FAST_CALL) ? LTS_WHY_FASTCC_AS_STATIC
                                                              : LTS_WHY_FASTCC;
  else if (!(after->flags & LTS_FUNCTION_LOCAL))
    kind = LTS_WHY_CONVENTION_OF_GLOBAL;
  else if (after->flags & LTS_FUNCTION_ADDRESS_TAKEN)
    kind = LTS_WHY_CONVENTION_OF_POINTER;
  else if (after->flags & LTS_FUNCTION_VARIADIC)
    kind = LTS_WHY_CONVENTION_OF_VARARGS;
  LtsWhyKind boundary = lts_why_kind_get_cause(kind) ? kind : LTS_WHY_NONE;
  if (kind == LTS_WHY_CONVENTION_OF_GLOBAL && study->boundary)
    boundary = study->boundary;
  if (kind)
    lts_inquiry_add_gain(inquiry, LTS_GAIN_CONVENTION, boundary, kind,
                         .symbol =
                             study->index->defs[taker == LTS_NONE ? study->def : taker].symbol);
  if (before && !g_str_equal(before->signature, after->signature))
    lts_inquiry_add_gain(inquiry, LTS_GAIN_ARGUMENTS, LTS_WHY_NONE, LTS_WHY_TYPE_CHANGED,
                         .value = lts_inquiry_keep(inquiry, after->signature),
                         .old_value = lts_inquiry_keep(inquiry, before->signature));
  if (lts_settings_get(study->settings[1], LTS_KNOB_ENABLE_IPRA) != 0)
    lts_inquiry_add_gain(inquiry, LTS_GAIN_CONVENTION, LTS_WHY_NONE, LTS_WHY_IPRA);
  else if (after->flags & LTS_FUNCTION_FAST_CALL)
    lts_inquiry_add_gain(inquiry, LTS_GAIN_CONVENTION, LTS_WHY_NO_IPRA, LTS_WHY_NO_IPRA);
}

static LtsFacts *make_facts(const Study *study, const LtsSettings *settings) {
  g_autoptr(GBytes) block =
      lts_lab_make(study->inquiry->lab, LTS_LAB_OPTIMIZED, settings,
                   study->index->defs[study->def].module, &study->inquiry->failure);
  return block ? lts_facts_parse(block) : NULL;
}

static void study_function(const Study *study) {
  g_autoptr(LtsFacts) alone = make_facts(study, study->settings[0]);
  g_autoptr(LtsFacts) linked = alone ? make_facts(study, study->settings[1]) : NULL;
  const LtsFunctionFacts *after =
      linked ? lts_facts_find_function(linked, study->index, study->def) : NULL;
  if (after)
    study_convention(study, lts_facts_find_function(alone, study->index, study->def), after);
}

/* From the dearest, with the relocation that gives each away. */
static const struct {
  const char *model;
  const char *marker;
} tls_models[] = {
    {"general-dynamic", "@TLSGD"}, {"general-dynamic", "@tlsdesc"}, {"local-dynamic", "@DTPOFF"},
    {"initial-exec", "@GOTTPOFF"}, {"local-exec", "@TPOFF"},
};

static const char *find_tls_model(const char *assembly, const char *variable) {
  g_autofree char *name = g_regex_escape_string(variable, -1);
  for (gsize i = 0; i < G_N_ELEMENTS(tls_models); i++) {
    g_autofree char *pattern = g_strconcat(
        "[ \t:\"]", name, "(" LTS_PROMOTION_PATTERN "\\d+)?\"?(?i)", tls_models[i].marker, NULL);
    if (g_regex_match_simple(pattern, assembly, G_REGEX_RAW, 0))
      return tls_models[i].model;
  }
  return NULL;
}

static gboolean measure(const Study *study, const LtsSettings *settings, const LtsDef *user,
                        gint64 *bytes) {
  g_autoptr(LtsOutcome) outcome = lts_lab_make_outcome(
      study->inquiry->lab, LTS_LAB_OUTCOME, settings, user->module, &study->inquiry->failure);
  for (guint i = 0; outcome && i < outcome->emitted->len; i++) {
    const LtsEmitted *emitted = &g_array_index(outcome->emitted, LtsEmitted, i);
    if (emitted->guid == study->index->symbols[user->symbol].guid)
      *bytes = (gint64)emitted->bytes;
  }
  return outcome != NULL;
}

static void study_tls(const Study *study, const LtsDef *user) {
  LtsInquiry *inquiry = study->inquiry;
  const char *name = study->index->symbols[study->symbol].name;
  LtsWhyFact fact = {LTS_WHY_TLS_OF_LIBRARY, .symbol = user->symbol,
                     .value = find_tls_model(inquiry->why->after, name),
                     .old_value = find_tls_model(inquiry->why->before, name)};
  if (!fact.value || !fact.old_value)
    return;
  if (!g_str_equal(fact.value, fact.old_value))
    fact.kind = LTS_WHY_TLS_CHEAPER;
  else if (g_str_equal(fact.value, "local-exec"))
    fact.kind = LTS_WHY_TLS_CHEAPEST;
  else if (study->settings[1]->mode == LTS_MODE_NONE)
    fact.kind = LTS_WHY_TLS_IN_MODE_NONE;
  else if (inquiry->run->line->output_kind != LTS_OUTPUT_SHARED)
    fact.kind = LTS_WHY_TLS_OF_PIC;
  if (fact.kind == LTS_WHY_TLS_CHEAPER &&
      !(measure(study, study->settings[0], user, &fact.before) &&
        measure(study, study->settings[1], user, &fact.after)))
    return;
  LtsGain gain = {LTS_GAIN_TLS, lts_why_kind_get_cause(fact.kind) ? fact.kind : LTS_WHY_NONE, fact};
  if (fact.kind == LTS_WHY_TLS_OF_LIBRARY && study->boundary)
    gain.boundary = study->boundary;
  g_array_append_val(inquiry->why->gains, gain);
}

/* The function that shows a variable best: one with code of its own, in another module, small. */
static LtsDefId choose_user(const Study *study, const gboolean *has_code) {
  const LtsIndex *index = study->index;
  LtsDefId best = LTS_NONE;
  guint64 best_rank = G_MAXUINT64;
  for (LtsDefId id = 0; id < index->n_defs; id++) {
    const LtsDef *def = &index->defs[id];
    guint64 rank = (guint64)!has_code[def->symbol] << 33 |
                   (guint64)(def->module == index->defs[study->def].module) << 32 |
                   def->instructions;
    for (guint32 i = 0; def->kind == LTS_KIND_FUNCTION && i < def->n_refs && rank < best_rank; i++)
      if (lts_index_get_refs(index, def)[i].target == study->symbol &&
          lts_symbol_get_home(index, def->symbol) == id) {
        best = id;
        best_rank = rank;
      }
  }
  return best;
}

void lts_why_study_code(LtsInquiry *inquiry, LtsDefId def, LtsWhyKind boundary,
                        const gboolean *has_code) {
  const LtsIndex *index = inquiry->index;
  g_autoptr(LtsSettings) alone = lts_settings_copy(inquiry->run->info->settings);
  alone->mode = LTS_MODE_NONE;
  lts_settings_unset(alone, LTS_KNOB_ENABLE_IPRA);
  const Study study = {inquiry,  index,
                       def,      index->defs[def].symbol,
                       boundary, {alone, inquiry->run->info->settings}};
  gboolean is_function = index->defs[def].kind == LTS_KIND_FUNCTION;
  LtsDefId id = is_function ? def : choose_user(&study, has_code);
  if (id == LTS_NONE)
    return;
  const LtsDef *shown = &index->defs[id];
  LtsWhy *why = inquiry->why;
  why->shown = shown->symbol;
  char **listings[] = {&why->before, &why->after};
  for (int i = 0; i < 2; i++)
    if (!(*listings[i] =
              lts_lab_list(inquiry->lab, study.settings[i], shown->module, LTS_POINT_ASSEMBLY,
                           index->symbols[why->shown].name, &inquiry->failure)))
      return;
  if (is_function && has_code[study.symbol])
    study_function(&study);
  else if (index->symbols[study.symbol].thread_local)
    study_tls(&study, shown);
}
