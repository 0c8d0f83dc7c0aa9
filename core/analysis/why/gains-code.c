/* The gains that only the code shows. The module is compiled twice: alone, as in the mode `none`,
 * and as it is in the run. */
#include "core/analysis/why/gains-private.h"

#include "core/formats/promotion.h"

static void study_convention(LtsStudy *study, const LtsFunctionFacts *before,
                             const LtsFunctionFacts *after) {
  LtsDefId taker = lts_study_find_user(study, 1 << LTS_EDGE_REF);
  if (after->flags & LTS_FUNCTION_FAST_CALL)
    lts_study_add_gain(
        study, LTS_GAIN_CONVENTION, NULL,
        before && (before->flags & LTS_FUNCTION_FAST_CALL)
            ? _("Its calling convention is LLVM's own, fastcc, as it is for a static without "
                "LTO.")
            : _("All its calls are known, so it gets LLVM's own calling convention, fastcc."));
  else if (!(after->flags & LTS_FUNCTION_LOCAL))
    lts_study_add_gain(study, LTS_GAIN_CONVENTION,
                       study->boundary ? study->boundary : "another backend",
                       _("As a global, it keeps the C calling convention and all its arguments."));
  else if (after->flags & LTS_FUNCTION_ADDRESS_TAKEN)
    lts_study_add_gain(
        study, LTS_GAIN_CONVENTION, "address taken",
        _("It keeps the C calling convention and all its arguments: %s takes its address."),
        lts_study_name_def(study, taker == LTS_NONE ? study->def : taker));
  else if (after->flags & LTS_FUNCTION_VARIADIC)
    lts_study_add_gain(study, LTS_GAIN_CONVENTION, "variadic",
                       _("It keeps the C calling convention: it takes a variable argument list."));
  if (before && !g_str_equal(before->signature, after->signature))
    lts_study_add_gain(
        study, LTS_GAIN_ARGUMENTS, NULL,
        _("Its type changes from “%s” to “%s”: what is unused or always the same is dropped, "
          "and what is only read through a pointer is passed by value."),
        before->signature, after->signature);
  if (lts_settings_get(study->run->info->settings, LTS_KNOB_ENABLE_IPRA) != 0)
    lts_study_add_gain(
        study, LTS_GAIN_CONVENTION, NULL,
        _("With enable-ipra, callers in its backend keep values in the registers that it "
          "leaves alone."));
  else if (after->flags & LTS_FUNCTION_FAST_CALL)
    lts_study_add_gain(
        study, LTS_GAIN_CONVENTION, "enable-ipra",
        _("Its callers still save every register that it might use; enable-ipra changes that."));
}

static LtsFacts *make_facts(const LtsStudy *study, const LtsSettings *settings, GError **error) {
  LtsModuleId module = study->index->defs[study->def].module;
  g_autoptr(GBytes) block = lts_lab_make(study->lab, LTS_LAB_OPTIMIZED, settings, module, error);
  return block ? lts_facts_parse(block) : NULL;
}

static gboolean study_function(LtsStudy *study, GError **error) {
  g_autoptr(LtsFacts) alone = make_facts(study, study->alone, error);
  g_autoptr(LtsFacts) linked = alone ? make_facts(study, study->run->info->settings, error) : NULL;
  if (!linked)
    return FALSE;
  const LtsFunctionFacts *after = lts_facts_find_function(linked, study->index, study->def);
  if (after)
    study_convention(study, lts_facts_find_function(alone, study->index, study->def), after);
  return TRUE;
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

static gboolean measure(const LtsStudy *study, const LtsSettings *settings, LtsDefId user,
                        guint *bytes, GError **error) {
  const LtsDef *def = &study->index->defs[user];
  g_autoptr(LtsOutcome) outcome =
      lts_lab_make_outcome(study->lab, LTS_LAB_OUTCOME, settings, def->module, error);
  for (guint i = 0; outcome && i < outcome->emitted->len; i++) {
    const LtsEmitted *emitted = &g_array_index(outcome->emitted, LtsEmitted, i);
    if (emitted->guid == study->index->symbols[def->symbol].guid)
      *bytes = (guint)emitted->bytes;
  }
  return outcome != NULL;
}

static gboolean study_tls(LtsStudy *study, LtsDefId user, GError **error) {
  const char *name = study->index->symbols[study->symbol].name;
  const char *before = find_tls_model(study->gains->before, name);
  const char *after = find_tls_model(study->gains->after, name);
  guint sizes[2] = {0};
  if (!before || !after)
    return TRUE;
  if (g_str_equal(after, "local-exec") && g_str_equal(before, after))
    lts_study_add_gain(study, LTS_GAIN_TLS, NULL,
                       _("%s has the cheapest access, local-exec, without LTO too."),
                       lts_study_name_def(study, user));
  else if (g_str_equal(before, after) && study->run->info->settings->mode == LTS_MODE_NONE)
    lts_study_add_gain(study, LTS_GAIN_TLS, "mode none", _("%s has the %s access."),
                       lts_study_name_def(study, user), after);
  else if (g_str_equal(before, after) && study->run->line->output_kind != LTS_OUTPUT_SHARED)
    lts_study_add_gain(
        study, LTS_GAIN_TLS, "-fPIC",
        _("%s keeps the %s access, as code that is compiled with -fPIC does. The linker may "
          "still rewrite it, but saves no bytes."),
        lts_study_name_def(study, user), after);
  else if (g_str_equal(before, after))
    lts_study_add_gain(
        study, LTS_GAIN_TLS, study->boundary ? study->boundary : "shared library",
        _("%s keeps the %s access: where the variable lies is not known before it is loaded."),
        lts_study_name_def(study, user), after);
  else if (measure(study, study->alone, user, &sizes[0], error) &&
           measure(study, study->run->info->settings, user, &sizes[1], error))
    lts_study_add_gain(
        study, LTS_GAIN_TLS, NULL,
        _("In %s the access goes from %s to %s, and the function from %u to %u bytes."),
        lts_study_name_def(study, user), before, after, sizes[0], sizes[1]);
  else
    return FALSE;
  return TRUE;
}

/* The function that shows a variable best: one with code of its own, in another module, small. */
static LtsDefId choose_user(const LtsStudy *study, const gboolean *has_code) {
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

gboolean lts_study_code(LtsStudy *study, const gboolean *has_code, GError **error) {
  const LtsIndex *index = study->index;
  gboolean is_function = index->defs[study->def].kind == LTS_KIND_FUNCTION;
  LtsDefId shown = is_function ? study->def : choose_user(study, has_code);
  if (shown == LTS_NONE)
    return TRUE;
  LtsGains *gains = study->gains;
  LtsModuleId module = index->defs[shown].module;
  gains->shown = index->defs[shown].symbol;
  const char *name = index->symbols[gains->shown].name;
  gains->before = lts_lab_list(study->lab, study->alone, module, LTS_POINT_ASSEMBLY, name, error);
  if (!gains->before)
    return FALSE;
  gains->after =
      lts_lab_list(study->lab, study->run->info->settings, module, LTS_POINT_ASSEMBLY, name, error);
  if (!gains->after)
    return FALSE;
  if (is_function)
    return !has_code[study->symbol] || study_function(study, error);
  return !index->symbols[study->symbol].thread_local || study_tls(study, shown, error);
}
