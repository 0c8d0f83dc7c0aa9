/* The thin link settles what is removed, internalized and made constant. For the gains that only
 * the code shows, the module is compiled twice: alone, as in the mode `none`, and as in the run. */
#include "core/analysis/why/gains.h"

#include "core/analysis/why/inquiry.h"
#include "core/formats/promotion.h"

typedef struct {
  LtsInquiry *inquiry;
  LtsDefId id;
  const LtsDef *def;
  const gboolean *has_code;       /* For each symbol: an object holds it. */
  const char *boundary;           /* What keeps it global, if anything. */
  const LtsSettings *settings[2]; /* While its code is studied: alone, and the run's. */
} Study;

/* A kind with a cause is a gain that was missed. */
static void add_gain(const Study *study, LtsWhyFact fact) {
  gboolean is_for_scope = fact.kind == LTS_WHY_CONVENTION_OF_GLOBAL ||
                          fact.kind == LTS_WHY_TLS_OF_LIBRARY ||
                          fact.kind == LTS_WHY_WRITTEN_UNSEEN;
  fact.boundary =
      is_for_scope && study->boundary ? study->boundary : lts_why_kinds[fact.kind].cause;
  lts_why_add_fact(study->inquiry->why, study->inquiry->why->gains, fact);
}

/* Whether the thin link, or a merged module's optimizer, finds it to be only read. */
static gboolean is_made_constant(const LtsRun *run, LtsDefId def, gboolean is_written) {
  const LtsDefFate *fate = &run->link->defs[def];
  if (run->link->index->defs[def].flags & LTS_DEF_CONSTANT)
    return FALSE;
  if (run->link->settings->mode == LTS_MODE_FULL)
    return lts_def_fate_is_internalized(fate) && !is_written &&
           lts_settings_get(run->link->settings, LTS_KNOB_LTO_O) > 0;
  return fate->flags & LTS_DEF_READ_ONLY;
}

static void study_variable(const Study *study) {
  const LtsInquiry *inquiry = study->inquiry;
  LtsSymbolId symbol = study->def->symbol;
  LtsDefId writer = lts_inquiry_find_user(inquiry, symbol, 1 << LTS_EDGE_REF_WRITE, LTS_NONE);
  LtsDefId taker = lts_inquiry_find_user(inquiry, symbol, 1 << LTS_EDGE_REF, LTS_NONE);
  LtsDefId user = writer != LTS_NONE ? writer : taker;
  if (is_made_constant(inquiry->run, study->id, user != LTS_NONE))
    add_gain(study, (LtsWhyFact){LTS_WHY_READ_ONLY});
  else if (inquiry->link->defs[study->id].flags & LTS_DEF_WRITE_ONLY)
    add_gain(study, (LtsWhyFact){LTS_WHY_WRITE_ONLY});
  else if (user != LTS_NONE)
    add_gain(study, (LtsWhyFact){user == writer ? LTS_WHY_WRITTEN : LTS_WHY_VARIABLE_ESCAPES,
                                 .symbol = inquiry->index->defs[user].symbol});
  else if (study->boundary)
    add_gain(study, (LtsWhyFact){LTS_WHY_WRITTEN_UNSEEN});
}

static LtsFacts *make_facts(const Study *study, const LtsSettings *settings) {
  g_autoptr(GBytes) block = lts_lab_make(study->inquiry->lab, LTS_LAB_OPTIMIZED, settings,
                                         study->def->module, &study->inquiry->failure);
  return block ? lts_facts_parse(block) : NULL;
}

static void study_function(const Study *study) {
  LtsInquiry *inquiry = study->inquiry;
  const LtsIndex *index = inquiry->index;
  g_autoptr(LtsFacts) alone = make_facts(study, study->settings[0]);
  g_autoptr(LtsFacts) linked = alone ? make_facts(study, study->settings[1]) : NULL;
  const LtsFunctionFacts *after = linked ? lts_facts_find_function(linked, index, study->id) : NULL;
  if (!after)
    return;
  const LtsFunctionFacts *before = lts_facts_find_function(alone, index, study->id);
  LtsDefId taker = lts_inquiry_find_user(inquiry, study->def->symbol, 1 << LTS_EDGE_REF, LTS_NONE);
  gboolean was_fast = before && (before->flags & LTS_FUNCTION_FAST_CALL);
  if (after->flags & LTS_FUNCTION_FAST_CALL)
    add_gain(study, (LtsWhyFact){was_fast ? LTS_WHY_FASTCC_AS_STATIC : LTS_WHY_FASTCC});
  else if (!(after->flags & LTS_FUNCTION_LOCAL))
    add_gain(study, (LtsWhyFact){LTS_WHY_CONVENTION_OF_GLOBAL});
  else if (after->flags & LTS_FUNCTION_ADDRESS_TAKEN && taker == LTS_NONE)
    add_gain(study, (LtsWhyFact){LTS_WHY_CONVENTION_OF_ADDRESS});
  else if (after->flags & LTS_FUNCTION_ADDRESS_TAKEN)
    add_gain(study,
             (LtsWhyFact){LTS_WHY_CONVENTION_OF_POINTER, .symbol = index->defs[taker].symbol});
  else if (after->flags & LTS_FUNCTION_VARIADIC)
    add_gain(study, (LtsWhyFact){LTS_WHY_CONVENTION_OF_VARARGS});
  if (before && !g_str_equal(before->signature, after->signature))
    add_gain(study, (LtsWhyFact){LTS_WHY_TYPE_CHANGED, .value = after->signature,
                                 .old_value = before->signature});
  if (lts_settings_get(study->settings[1], LTS_KNOB_ENABLE_IPRA) != 0)
    add_gain(study, (LtsWhyFact){LTS_WHY_IPRA});
  else if (after->flags & LTS_FUNCTION_FAST_CALL)
    add_gain(study, (LtsWhyFact){LTS_WHY_NO_IPRA});
}

static const char *find_tls_model(const char *assembly, const char *variable) {
  /* From the dearest, each with the relocation that gives it away. */
  static const char *const models[][2] = {{"general-dynamic", "@(TLSGD|tlsdesc)"},
                                          {"local-dynamic", "@DTPOFF"},
                                          {"initial-exec", "@GOTTPOFF"},
                                          {"local-exec", "@TPOFF"}};
  g_autofree char *name = g_regex_escape_string(variable, -1);
  for (gsize i = 0; i < G_N_ELEMENTS(models); i++) {
    g_autofree char *pattern = g_strconcat(
        "[ \t:\"]", name, "(" LTS_PROMOTION_PATTERN "\\d+)?\"?(?i)", models[i][1], NULL);
    if (g_regex_match_simple(pattern, assembly, G_REGEX_RAW, 0))
      return models[i][0];
  }
  return NULL;
}

static gboolean measure(const Study *study, const LtsSettings *settings, const LtsDef *user,
                        gint64 *bytes) {
  g_autoptr(LtsOutcome) outcome = lts_lab_make_outcome(
      study->inquiry->lab, LTS_LAB_OUTCOME, settings, user->module, &study->inquiry->failure);
  for (guint i = 0; outcome && i < outcome->emitted->len; i++) {
    const LtsEmitted *emitted = &g_array_index(outcome->emitted, LtsEmitted, i);
    if (emitted->guid == study->inquiry->index->symbols[user->symbol].guid)
      *bytes = (gint64)emitted->bytes;
  }
  return outcome != NULL;
}

static void study_tls(const Study *study, const LtsDef *user) {
  LtsInquiry *inquiry = study->inquiry;
  const char *name = inquiry->index->symbols[study->def->symbol].name;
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
  if (fact.kind != LTS_WHY_TLS_CHEAPER || (measure(study, study->settings[0], user, &fact.before) &&
                                           measure(study, study->settings[1], user, &fact.after)))
    add_gain(study, fact);
}

/* The function that shows a variable best: one with code of its own, in another module, small. */
static LtsDefId choose_user(const Study *study) {
  const LtsIndex *index = study->inquiry->index;
  LtsDefId best = LTS_NONE;
  guint64 best_rank = G_MAXUINT64;
  for (LtsDefId id = 0; id < index->n_defs; id++) {
    const LtsDef *def = &index->defs[id];
    guint64 rank = (guint64)!study->has_code[def->symbol] << 33 |
                   (guint64)(def->module == study->def->module) << 32 | def->instructions;
    for (guint32 i = 0; def->kind == LTS_KIND_FUNCTION && i < def->n_refs && rank < best_rank; i++)
      if (lts_index_get_refs(index, def)[i].target == study->def->symbol &&
          lts_symbol_get_home(index, def->symbol) == id) {
        best = id;
        best_rank = rank;
      }
  }
  return best;
}

static void study_code(Study *study) {
  LtsInquiry *inquiry = study->inquiry;
  LtsDefId id = study->def->kind == LTS_KIND_FUNCTION ? study->id : choose_user(study);
  if (id == LTS_NONE)
    return;
  g_autoptr(LtsSettings) alone = lts_settings_copy(inquiry->run->info->settings);
  alone->mode = LTS_MODE_NONE;
  lts_settings_unset(alone, LTS_KNOB_ENABLE_IPRA);
  study->settings[0] = alone;
  study->settings[1] = inquiry->run->info->settings;
  const LtsDef *shown = &inquiry->index->defs[id];
  inquiry->why->shown = shown->symbol;
  char **listings[] = {&inquiry->why->before, &inquiry->why->after};
  for (int i = 0; i < 2; i++) {
    *listings[i] = lts_lab_list(inquiry->lab, study->settings[i], shown->module, LTS_POINT_ASSEMBLY,
                                inquiry->index->symbols[shown->symbol].name, &inquiry->failure);
    if (!*listings[i])
      return;
  }
  if (id == study->id && study->has_code[shown->symbol])
    study_function(study);
  else if (inquiry->index->symbols[study->def->symbol].thread_local)
    study_tls(study, shown);
}

static gboolean *find_emitted(LtsStore *store, const LtsRun *run, LtsSymbolId symbol,
                              GError **error) {
  g_autoptr(GArray) sizes = lts_store_load_sizes(store, run, symbol, error);
  gboolean *has_code = sizes ? g_new0(gboolean, run->link->index->n_symbols + 1) : NULL;
  for (guint i = 0; sizes && i < sizes->len; i++)
    has_code[g_array_index(sizes, LtsSize, i).symbol] = TRUE;
  return has_code;
}

static gboolean is_dissolved(const LtsIndex *index, const LtsDef *def, const gboolean *has_code) {
  return def->kind == LTS_KIND_FUNCTION && def->linkage == LTS_LINKAGE_EXTERNAL &&
         !(def->flags & LTS_DEF_FULL_LTO) && !has_code[def->symbol];
}

void lts_why_explain_gains(LtsInquiry *inquiry) {
  const LtsIndex *index = inquiry->index;
  if (!lts_symbol_is_bitcode(index, inquiry->request->symbol))
    return;
  LtsDefId id = index->defs[lts_symbol_get_home(index, inquiry->request->symbol)].base;
  const LtsDef *def = &index->defs[id];
  gboolean needs_users = inquiry->request->assembly && def->kind != LTS_KIND_FUNCTION;
  g_autofree gboolean *has_code = find_emitted(
      inquiry->store, inquiry->run, needs_users ? LTS_NONE : def->symbol, &inquiry->failure);
  if (!has_code)
    return;
  LtsWhyFact scope = lts_why_find_scope(inquiry, id);
  Study study = {inquiry, id, def, has_code, lts_why_kinds[scope.kind].cause};
  if (scope.kind && scope.kind != LTS_WHY_STATIC)
    add_gain(&study, scope);
  if (!scope.kind || is_dissolved(index, def, has_code))
    add_gain(&study, (LtsWhyFact){scope.kind ? LTS_WHY_FUNCTION_DISSOLVED : LTS_WHY_DEAD});
  else if (def->kind == LTS_KIND_VARIABLE && !(def->flags & LTS_DEF_CONSTANT))
    study_variable(&study);
  if (inquiry->request->assembly)
    study_code(&study);
}

static gboolean *find_written(const LtsThinLink *link) {
  const LtsIndex *index = link->index;
  gboolean *written = g_new0(gboolean, index->n_symbols + 1);
  for (LtsDefId id = 0; id < index->n_defs; id++) {
    const LtsEdge *refs = lts_index_get_refs(index, &index->defs[id]);
    for (guint32 i = 0; (link->defs[id].flags & LTS_DEF_LIVE) && i < index->defs[id].n_refs; i++)
      written[refs[i].target] |= refs[i].kind != LTS_EDGE_REF_READ;
  }
  return written;
}

gboolean lts_gains_count(LtsStore *store, const LtsRun *run, LtsGainTotals *totals,
                         GError **error) {
  const LtsIndex *index = run->link->index;
  g_autofree gboolean *has_code = find_emitted(store, run, LTS_NONE, error);
  if (!has_code)
    return FALSE;
  g_autofree gboolean *written = find_written(run->link);
  *totals = (LtsGainTotals){0};
  for (LtsSymbolId symbol = 0; symbol < index->n_symbols; symbol++) {
    LtsDefId id = lts_symbol_get_home(index, symbol);
    if (!lts_symbol_is_bitcode(index, symbol) || index->defs[id].linkage == LTS_LINKAGE_PRIVATE)
      continue;
    const LtsDef *def = &index->defs[id];
    const LtsDefFate *fate = &run->link->defs[id];
    totals->n_dead += fate->scope == LTS_SCOPE_DEAD;
    if (fate->scope == LTS_SCOPE_DEAD)
      continue;
    totals->n_dissolved += is_dissolved(index, def, has_code);
    totals->n_internalized += lts_def_fate_is_internalized(fate);
    totals->n_constant +=
        def->kind == LTS_KIND_VARIABLE &&
        (is_made_constant(run, id, written[symbol]) || (fate->flags & LTS_DEF_WRITE_ONLY));
    totals->n_thread_local +=
        index->symbols[symbol].thread_local && !lts_linkage_is_local(def->linkage) &&
        fate->scope != LTS_SCOPE_SEPARATE && (index->symbols[symbol].flags & LTS_SYMBOL_FINAL);
    totals->n_outside += fate->scope == LTS_SCOPE_OUTSIDE || fate->scope == LTS_SCOPE_REDEFINED;
    totals->n_cross_module +=
        fate->scope == LTS_SCOPE_CROSS_MODULE || fate->scope == LTS_SCOPE_EXPORTED;
  }
  return TRUE;
}
