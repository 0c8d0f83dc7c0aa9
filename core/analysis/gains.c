/* Gains. The thin link says what it removed, internalized and made constant. For the rest, the
 * module is compiled twice: alone, as in the mode `none`, and as it is in the run. */
#include "core/analysis/gains.h"

#include "core/analysis/lab.h"
#include "core/analysis/scope.h"
#include "core/base/i18n.h"
#include "core/store/outcomes.h"

#include <string.h>

typedef struct {
  const LtsRun *run;
  const LtsIndex *index;
  const LtsNames *names;
  LtsDefId def;
  LtsSymbolId symbol;
  const char *boundary; /* What keeps it global, or NULL. */
  LtsLab *lab;
  LtsSettings *alone;
  LtsGains *gains;
} Study;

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

G_GNUC_PRINTF(4, 5)
static void add_gain(Study *study, LtsGainKind kind, const char *boundary, const char *format,
                     ...) {
  LtsGain *gain = g_new(LtsGain, 1);
  va_list arguments;
  va_start(arguments, format);
  *gain = (LtsGain){kind, boundary, g_strdup_vprintf(format, arguments)};
  va_end(arguments);
  g_ptr_array_add(study->gains->gains, gain);
}

static LtsDefId find_user(const Study *study, guint kinds) {
  return lts_run_find_user(study->run, study->symbol, kinds, LTS_NONE);
}

static const char *name_def(const Study *study, LtsDefId def) {
  return lts_names_get_short(study->names, study->index->defs[def].symbol);
}

static gboolean is_internalized(const LtsDefFate *fate) {
  return fate->scope == LTS_SCOPE_INTERNALIZED || fate->scope == LTS_SCOPE_MERGED;
}

/* Whether the thin link, or a merged module's optimizer, finds it to be only read. */
static gboolean is_made_constant(const LtsRun *run, LtsDefId def, gboolean is_written) {
  const LtsDefFate *fate = &run->link->defs[def];
  if (run->link->index->defs[def].flags & LTS_DEF_CONSTANT)
    return FALSE;
  if (run->link->settings->mode == LTS_MODE_FULL)
    return is_internalized(fate) && !is_written &&
           lts_settings_get(run->link->settings, LTS_KNOB_LTO_O) > 0;
  return fate->flags & LTS_DEF_READ_ONLY;
}

static void study_variable(Study *study) {
  LtsDefId writer = find_user(study, 1 << LTS_EDGE_REF_WRITE);
  LtsDefId taker = find_user(study, 1 << LTS_EDGE_REF);
  if (study->index->defs[study->def].flags & LTS_DEF_CONSTANT)
    return;
  if (is_made_constant(study->run, study->def, writer != LTS_NONE || taker != LTS_NONE))
    add_gain(study, LTS_GAIN_CONSTANT, NULL,
             _("Nothing writes it, so it is a constant, and its value goes into the code."));
  else if (study->run->link->defs[study->def].flags & LTS_DEF_WRITE_ONLY)
    add_gain(study, LTS_GAIN_CONSTANT, NULL,
             _("Nothing reads it, so the stores to it are dropped."));
  else if (writer != LTS_NONE)
    add_gain(study, LTS_GAIN_CONSTANT, "written", _("It cannot be a constant: %s writes it."),
             name_def(study, writer));
  else if (taker != LTS_NONE)
    add_gain(study, LTS_GAIN_CONSTANT, "address taken",
             _("The thin link cannot make it a constant: %s takes its address, or both reads and "
               "writes it."),
             name_def(study, taker));
  else if (study->boundary)
    add_gain(study, LTS_GAIN_CONSTANT, study->boundary,
             _("It cannot be a constant: code that its backend does not see may write it."));
}

static void study_convention(Study *study, const LtsGlobalFacts *before,
                             const LtsGlobalFacts *after) {
  LtsDefId taker = find_user(study, 1 << LTS_EDGE_REF);
  if (after->flags & LTS_GLOBAL_FAST_CALL)
    add_gain(study, LTS_GAIN_CONVENTION, NULL,
             before && (before->flags & LTS_GLOBAL_FAST_CALL)
                 ? _("Its calling convention is LLVM's own, fastcc, as it is for a static without "
                     "LTO.")
                 : _("All its calls are known, so it gets LLVM's own calling convention, fastcc."));
  else if (!(after->flags & LTS_GLOBAL_LOCAL))
    add_gain(study, LTS_GAIN_CONVENTION, study->boundary ? study->boundary : "another backend",
             _("As a global, it keeps the C calling convention and all its arguments."));
  else if (after->flags & LTS_GLOBAL_ADDRESS_TAKEN)
    add_gain(study, LTS_GAIN_CONVENTION, "address taken",
             _("It keeps the C calling convention and all its arguments: %s takes its address."),
             name_def(study, taker == LTS_NONE ? study->def : taker));
  else if (after->flags & LTS_GLOBAL_VARIADIC)
    add_gain(study, LTS_GAIN_CONVENTION, "variadic",
             _("It keeps the C calling convention: it takes a variable argument list."));
  if (before && !g_str_equal(before->signature, after->signature))
    add_gain(study, LTS_GAIN_ARGUMENTS, NULL,
             _("Its type changes from “%s” to “%s”: what is unused or always the same is dropped, "
               "and what is only read through a pointer is passed by value."),
             before->signature, after->signature);
  if (lts_settings_get(study->run->info->settings, LTS_KNOB_ENABLE_IPRA) != 0)
    add_gain(study, LTS_GAIN_CONVENTION, NULL,
             _("With enable-ipra, callers in its backend keep values in the registers that it "
               "leaves alone."));
  else if (after->flags & LTS_GLOBAL_FAST_CALL)
    add_gain(
        study, LTS_GAIN_CONVENTION, "enable-ipra",
        _("Its callers still save every register that it might use; enable-ipra changes that."));
}

static LtsFacts *make_facts(const Study *study, const LtsSettings *settings, GError **error) {
  LtsModuleId module = study->index->defs[study->def].module;
  g_autoptr(GBytes) block = lts_lab_make(study->lab, LTS_LAB_OPTIMIZED, settings, module, error);
  return block ? lts_facts_parse(block) : NULL;
}

static gboolean study_function(Study *study, GError **error) {
  g_autoptr(LtsFacts) alone = make_facts(study, study->alone, error);
  g_autoptr(LtsFacts) linked = alone ? make_facts(study, study->run->info->settings, error) : NULL;
  if (!linked)
    return FALSE;
  const LtsGlobalFacts *after = lts_facts_find_global(linked, study->index, study->def);
  if (after)
    study_convention(study, lts_facts_find_global(alone, study->index, study->def), after);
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
    g_autofree char *pattern =
        g_strconcat("[ \t:\"]", name, "(\\.llvm\\.\\d+)?\"?(?i)", tls_models[i].marker, NULL);
    if (g_regex_match_simple(pattern, assembly, G_REGEX_RAW, 0))
      return tls_models[i].model;
  }
  return NULL;
}

static gboolean measure(const Study *study, const LtsSettings *settings, LtsDefId user,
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

static gboolean study_tls(Study *study, LtsDefId user, GError **error) {
  const char *name = study->index->symbols[study->symbol].name;
  const char *before = find_tls_model(study->gains->before, name);
  const char *after = find_tls_model(study->gains->after, name);
  guint sizes[2] = {0};
  if (!before || !after)
    return TRUE;
  if (g_str_equal(after, "local-exec") && g_str_equal(before, after))
    add_gain(study, LTS_GAIN_TLS, NULL,
             _("%s has the cheapest access, local-exec, without LTO too."), name_def(study, user));
  else if (g_str_equal(before, after) && study->run->info->settings->mode == LTS_MODE_NONE)
    add_gain(study, LTS_GAIN_TLS, "mode none", _("%s has the %s access."), name_def(study, user),
             after);
  else if (g_str_equal(before, after) && study->run->line->output_kind != LTS_OUTPUT_SHARED)
    add_gain(study, LTS_GAIN_TLS, "-fPIC",
             _("%s keeps the %s access, as code that is compiled with -fPIC does. The linker may "
               "still rewrite it, but saves no bytes."),
             name_def(study, user), after);
  else if (g_str_equal(before, after))
    add_gain(study, LTS_GAIN_TLS, study->boundary ? study->boundary : "shared library",
             _("%s keeps the %s access: where the variable lies is not known before it is loaded."),
             name_def(study, user), after);
  else if (measure(study, study->alone, user, &sizes[0], error) &&
           measure(study, study->run->info->settings, user, &sizes[1], error))
    add_gain(study, LTS_GAIN_TLS, NULL,
             _("In %s the access goes from %s to %s, and the function from %u to %u bytes."),
             name_def(study, user), before, after, sizes[0], sizes[1]);
  else
    return FALSE;
  return TRUE;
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

static gboolean study_code(Study *study, const gboolean *has_code, GError **error) {
  const LtsIndex *index = study->index;
  gboolean is_function = index->defs[study->def].kind == LTS_KIND_FUNCTION;
  LtsDefId shown = is_function ? study->def : choose_user(study, has_code);
  if (shown == LTS_NONE)
    return TRUE;
  LtsGains *gains = study->gains;
  LtsModuleId module = index->defs[shown].module;
  gains->shown = index->defs[shown].symbol;
  const char *name = index->symbols[gains->shown].name;
  gains->before = lts_lab_list_assembly(study->lab, study->alone, module, name, error);
  if (!gains->before)
    return FALSE;
  gains->after = lts_lab_list_assembly(study->lab, study->run->info->settings, module, name, error);
  if (!gains->after)
    return FALSE;
  if (is_function)
    return !has_code[study->symbol] || study_function(study, error);
  return !index->symbols[study->symbol].thread_local || study_tls(study, shown, error);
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

static void study_fate(Study *study, const gboolean *has_code) {
  const LtsDef *def = &study->index->defs[study->def];
  LtsScope scope = study->run->link->defs[study->def].scope;
  if (scope == LTS_SCOPE_DEAD) {
    add_gain(study, LTS_GAIN_REMOVED, NULL, _("It is removed, since nothing reaches it."));
    return;
  }
  LtsScopeReason reason = lts_scope_explain(study->run, study->names, study->def);
  study->boundary = reason.boundary;
  if (scope != LTS_SCOPE_STATIC)
    add_gain(study, LTS_GAIN_INTERNALIZED, reason.boundary, "%s", reason.sentence);
  g_free(reason.sentence);
  if (is_dissolved(study->index, def, has_code))
    add_gain(study, LTS_GAIN_REMOVED, NULL,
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
  Study study = {run, index, names, def, symbol, NULL, lab, alone, gains};
  study_fate(&study, has_code);
  return !may_compile || study_code(&study, has_code, error) ? g_steal_pointer(&gains) : NULL;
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
    totals->n_internalized += is_internalized(fate);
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
