/* The gains that the thin link settles: what it removed, internalized and made constant. */
#include "core/analysis/why/gains-private.h"

#include "core/analysis/scope.h"
#include "core/store/outcomes.h"

const char *lts_gain_kind_get_name(LtsGainKind kind) {
  static const char *const names[] = {
      [LTS_GAIN_REMOVED] = "removed",       [LTS_GAIN_INTERNALIZED] = "internalized",
      [LTS_GAIN_CONVENTION] = "convention", [LTS_GAIN_ARGUMENTS] = "arguments",
      [LTS_GAIN_CONSTANT] = "constant",     [LTS_GAIN_TLS] = "tls",
  };
  return names[kind];
}

static void free_gain(gpointer gain) {
  g_free(((LtsGain *)gain)->sentence);
  g_free(gain);
}

void lts_gains_free(LtsGains *gains) {
  g_ptr_array_unref(gains->gains);
  g_free(gains->before);
  g_free(gains->after);
  g_free(gains);
}

void lts_study_add_gain(LtsStudy *study, LtsGainKind kind, const char *boundary, const char *format,
                        ...) {
  LtsGain *gain = g_new(LtsGain, 1);
  va_list arguments;
  va_start(arguments, format);
  *gain = (LtsGain){kind, boundary, g_strdup_vprintf(format, arguments)};
  va_end(arguments);
  g_ptr_array_add(study->gains->gains, gain);
}

LtsDefId lts_study_find_user(const LtsStudy *study, guint kinds) {
  return lts_run_find_user(study->run, study->symbol, kinds, LTS_NONE);
}

const char *lts_study_name_def(const LtsStudy *study, LtsDefId def) {
  return lts_names_get_short(study->names, study->index->defs[def].symbol);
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

static void study_variable(LtsStudy *study) {
  LtsDefId writer = lts_study_find_user(study, 1 << LTS_EDGE_REF_WRITE);
  LtsDefId taker = lts_study_find_user(study, 1 << LTS_EDGE_REF);
  if (study->index->defs[study->def].flags & LTS_DEF_CONSTANT)
    return;
  if (is_made_constant(study->run, study->def, writer != LTS_NONE || taker != LTS_NONE))
    lts_study_add_gain(
        study, LTS_GAIN_CONSTANT, NULL,
        _("Nothing writes it, so it is a constant, and its value goes into the code."));
  else if (study->run->link->defs[study->def].flags & LTS_DEF_WRITE_ONLY)
    lts_study_add_gain(study, LTS_GAIN_CONSTANT, NULL,
                       _("Nothing reads it, so the stores to it are dropped."));
  else if (writer != LTS_NONE)
    lts_study_add_gain(study, LTS_GAIN_CONSTANT, "written",
                       _("It cannot be a constant: %s writes it."),
                       lts_study_name_def(study, writer));
  else if (taker != LTS_NONE)
    lts_study_add_gain(
        study, LTS_GAIN_CONSTANT, "address taken",
        _("The thin link cannot make it a constant: %s takes its address, or both reads and "
          "writes it."),
        lts_study_name_def(study, taker));
  else if (study->boundary)
    lts_study_add_gain(
        study, LTS_GAIN_CONSTANT, study->boundary,
        _("It cannot be a constant: code that its backend does not see may write it."));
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
         lts_index_has_backend(index, def->module) && !has_code[def->symbol];
}

static void study_fate(LtsStudy *study, const gboolean *has_code) {
  const LtsDef *def = &study->index->defs[study->def];
  LtsScope scope = study->run->link->defs[study->def].scope;
  if (scope == LTS_SCOPE_DEAD) {
    lts_study_add_gain(study, LTS_GAIN_REMOVED, NULL,
                       _("It is removed, since nothing reaches it."));
    return;
  }
  LtsScopeReason reason = lts_scope_explain(study->run, study->names, study->def);
  study->boundary = reason.boundary;
  if (scope != LTS_SCOPE_STATIC)
    lts_study_add_gain(study, LTS_GAIN_INTERNALIZED, reason.boundary, "%s", reason.sentence);
  g_free(reason.sentence);
  if (is_dissolved(study->index, def, has_code))
    lts_study_add_gain(study, LTS_GAIN_REMOVED, NULL,
                       _("Its own code is removed, since every call was inlined or went away."));
  if (def->kind == LTS_KIND_VARIABLE)
    study_variable(study);
}

LtsGains *lts_gains_explain(LtsStore *store, const LtsRun *run, const LtsNames *names,
                            LtsSymbolId symbol, gboolean may_compile, GCancellable *cancellable,
                            GError **error) {
  const LtsIndex *index = run->link->index;
  g_autoptr(LtsGains) gains = g_new(LtsGains, 1);
  *gains = (LtsGains){g_ptr_array_new_with_free_func(free_gain), LTS_NONE};
  if (!lts_symbol_is_bitcode(index, symbol))
    return g_steal_pointer(&gains);
  LtsDefId def = index->defs[lts_symbol_get_home(index, symbol)].base;
  symbol = index->defs[def].symbol;
  gboolean needs_users = may_compile && index->defs[def].kind != LTS_KIND_FUNCTION;
  g_autofree gboolean *has_code = find_emitted(store, run, needs_users ? LTS_NONE : symbol, error);
  if (!has_code)
    return NULL;
  g_autoptr(LtsLab) lab = lts_lab_new(run, cancellable);
  g_autoptr(LtsSettings) alone = lts_settings_copy(run->info->settings);
  alone->mode = LTS_MODE_NONE;
  lts_settings_unset(alone, LTS_KNOB_ENABLE_IPRA);
  LtsStudy study = {run, index, names, def, symbol, NULL, lab, alone, gains};
  study_fate(&study, has_code);
  return !may_compile || lts_study_code(&study, has_code, error) ? g_steal_pointer(&gains) : NULL;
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
