/* What would the flips do to the size?
 *
 * A call that is inlined adds bytes in proportion to its cost, at the rate that this program's own
 * functions show, once for each copy of its caller. The inliner works from callees to callers, so a
 * walk backwards through its decisions knows how many copies a function has before it meets the
 * calls inside it. A body goes when its last call does, and comes back with the first, or once it
 * is exported.
 *
 * It cannot see the calls that a flip brings along, or makes too costly. The margin stands for
 * those. Its factors are fitted to real builds: tests/bench/estimate.c.
 */
#include "core/analysis/whatif/estimate.h"

#include "core/base/order.h"
#include "core/engine/turns.h"

#include <math.h>

/* A body's prologue, alignment and unwind table. */
#define BYTES_OF_A_BODY 50
/* What an import does besides the flips that the records show, on average. */
#define BYTES_OF_AN_IMPORT 8
#define MARGIN_OF_CHANGE 0.3
#define MARGIN_OF_TURNOVER 0.1
#define MARGIN_OF_AN_IMPORT 8

/* Of one function. The first three are about the module at hand. */
typedef struct {
  double copies; /* In the object, as a body or inlined. */
  gint8 import;  /* 1 if it is gained, and -1 if lost. */
  guint8 has_body;
  guint8 is_restored; /* Its body has been counted as coming back. */
  guint32 n_gained;   /* Refusals that flip, in any module. */
} Use;

typedef struct {
  LtsPreview *preview;
  const LtsCallTable *table;
  LtsThresholds thresholds[2];
  Use *uses;
  GHashTable *pairs; /* Of the module at hand: from a flip's first call to its position. */
  double turnover;   /* The bytes that come, plus those that go. */
} Estimate;

static guint hash_pair(gconstpointer data) {
  const LtsTabledCall *call = data;
  return g_direct_hash(call->caller_name) * 31 + g_direct_hash(call->callee_name);
}

static gboolean is_same_pair(gconstpointer first, gconstpointer second) {
  const LtsTabledCall *a = first, *b = second;
  return a->caller_name == b->caller_name && a->callee_name == b->callee_name &&
         a->verdict == b->verdict;
}

static void charge(Estimate *estimate, LtsModuleId module, double bytes) {
  estimate->preview->module_bytes[module] += bytes;
  estimate->preview->bytes += bytes;
  estimate->turnover += fabs(bytes);
}

static void add_flip(Estimate *estimate, LtsCallFlip flip) {
  GArray *flips = estimate->preview->calls;
  gpointer position;
  if (g_hash_table_lookup_extended(estimate->pairs, flip.call, NULL, &position)) {
    LtsCallFlip *later = &g_array_index(flips, LtsCallFlip, GPOINTER_TO_UINT(position));
    flip.n_calls += later->n_calls;
    flip.bytes += later->bytes;
    *later = flip;
  } else {
    g_hash_table_insert(estimate->pairs, (gpointer)flip.call, GUINT_TO_POINTER(flips->len));
    g_array_append_val(flips, flip);
  }
}

/* A callee that nobody has weighed is judged by its size. */
static double guess_cost(const Estimate *estimate, LtsSymbolId callee) {
  const LtsTabledFunction *function = &estimate->table->functions[callee];
  return function->is_weighed ? function->cost : function->bytes / estimate->table->bytes_per_cost;
}

static gboolean would_inline(const Estimate *estimate, LtsSymbolId callee) {
  double bonus = estimate->table->functions[callee].one_block ? 1.5 : 1;
  return guess_cost(estimate, callee) < bonus * estimate->thresholds[1].values[LTS_BASE_ORDINARY];
}

static gboolean find_flip(const Estimate *estimate, const LtsTabledCall *call, int import,
                          LtsCallFlip *flip) {
  LtsInline decision = lts_tabled_call_expand(call);
  flip->is_gained = !lts_inline_is_done(&decision);
  flip->cause = LTS_TURN_IMPORT;
  if (import < 0)
    return !flip->is_gained;
  if (import > 0)
    return call->verdict == LTS_INLINE_NO_DEFINITION && would_inline(estimate, call->callee);
  if (!lts_inline_flips_under(&decision, &estimate->thresholds[1]))
    return FALSE;
  flip->cause = LTS_TURN_THRESHOLD;
  for (int side = 0; side < 2; side++) {
    lts_inline_settle(&decision, &estimate->thresholds[side]);
    flip->thresholds[side] = decision.threshold;
  }
  return TRUE;
}

static void weigh_call(Estimate *estimate, LtsModuleId module, const LtsTabledCall *call) {
  Use unknown = {.copies = 1, .has_body = TRUE};
  Use caller = call->caller == LTS_NONE ? unknown : estimate->uses[call->caller];
  Use *callee = call->callee == LTS_NONE ? &unknown : &estimate->uses[call->callee];
  double rate = estimate->table->bytes_per_cost;
  LtsCallFlip flip = {module, call, 1};
  if (!find_flip(estimate, call, callee->import, &flip)) {
    if (call->verdict <= LTS_INLINE_ALWAYS && call->callee != call->caller)
      callee->copies = MIN(callee->copies + caller.copies, 1e6);
    return;
  }
  double cost = flip.is_gained && flip.cause == LTS_TURN_IMPORT ? guess_cost(estimate, call->callee)
                                                                : call->cost;
  if (flip.is_gained && flip.cause == LTS_TURN_IMPORT) {
    flip.bytes = caller.copies * rate * cost;
    callee->n_gained++;
  } else if (flip.is_gained) {
    /* Each copy of the caller has had its own refusal by cost. */
    flip.bytes = caller.has_body * rate * cost;
    callee->n_gained += caller.has_body;
  } else {
    flip.bytes = -caller.copies * rate * cost;
  }
  charge(estimate, module, flip.bytes);
  if (!flip.is_gained && caller.copies > 0 && callee != &unknown && !callee->is_restored &&
      !estimate->table->functions[call->callee].bytes) {
    callee->is_restored = TRUE;
    callee->copies++;
    double body = rate * MAX(cost, 0) + BYTES_OF_A_BODY;
    charge(estimate, module, body);
    flip.bytes += body;
  }
  /* The body goes with its last call. weigh_body() charges that. */
  if (flip.is_gained && call->origin.last_call && caller.has_body && callee != &unknown)
    flip.bytes -= estimate->table->functions[call->callee].bytes;
  add_flip(estimate, flip);
}

/* `imports` are the module's own. */
static void weigh_module(Estimate *estimate, LtsModuleId module, const LtsImportFlip *imports,
                         guint n_imports) {
  const LtsTabledModule *own = &estimate->table->modules[module];
  Use *uses = estimate->uses;
  for (guint i = 0; i < own->calls->len; i++) {
    const LtsTabledCall *call = &g_array_index(own->calls, LtsTabledCall, i);
    for (int end = 0; end < 2; end++) {
      LtsSymbolId symbol = end ? call->callee : call->caller;
      if (symbol != LTS_NONE)
        uses[symbol] = (Use){.is_restored = uses[symbol].is_restored, uses[symbol].n_gained};
    }
  }
  for (guint i = 0; i < own->bodies->len; i++) {
    Use *use = &uses[g_array_index(own->bodies, LtsSymbolId, i)];
    use->copies = use->has_body = 1;
  }
  for (guint i = 0; i < n_imports; i++) {
    uses[imports[i].symbol].import = imports[i].is_gained ? 1 : -1;
    charge(estimate, module, imports[i].is_gained ? BYTES_OF_AN_IMPORT : -BYTES_OF_AN_IMPORT);
  }
  g_hash_table_remove_all(estimate->pairs);
  for (guint i = own->calls->len; i-- > 0;)
    weigh_call(estimate, module, &g_array_index(own->calls, LtsTabledCall, i));
}

static gboolean is_discardable(const LtsThinLink *link, LtsDefId def) {
  const LtsDefFate *fate = &link->defs[def];
  return lts_linkage_is_local(fate->linkage) || fate->linkage == LTS_LINKAGE_LINKONCE_ODR ||
         (lts_settings_get(link->settings, LTS_KNOB_GC_SECTIONS) != 0 &&
          fate->scope != LTS_SCOPE_OUTSIDE);
}

static void weigh_body(Estimate *estimate, LtsSymbolId symbol) {
  LtsThinLink *const *links = estimate->preview->links;
  const LtsTabledFunction *function = &estimate->table->functions[symbol];
  const Use *use = &estimate->uses[symbol];
  LtsDefId home = lts_symbol_get_home(links[0]->index, symbol);
  const LtsDef *def = home == LTS_NONE ? NULL : &links[0]->index->defs[home];
  if (!def || def->kind != LTS_KIND_FUNCTION || links[0]->defs[home].scope == LTS_SCOPE_DEAD)
    return;
  gboolean could_go = is_discardable(links[0], home), can_go = is_discardable(links[1], home);
  gboolean is_called = function->is_referred_to || use->n_gained < function->n_refusals;
  if (function->bytes && can_go && !is_called && (!could_go || function->n_refusals))
    charge(estimate, def->module, -(double)function->bytes - BYTES_OF_A_BODY);
  /* A function that only the bonus for a last call had inlined just moves out of its caller. */
  if (!function->bytes && could_go && !can_go && !use->is_restored)
    charge(estimate, def->module,
           BYTES_OF_A_BODY + (would_inline(estimate, symbol)
                                  ? estimate->table->bytes_per_cost * MAX(function->cost, 0)
                                  : BYTES_OF_A_BODY));
  if (function->bytes && !could_go && can_go && is_called && !function->is_referred_to &&
      function->n_refusals == 1)
    charge(estimate, def->module, -2 * BYTES_OF_A_BODY);
}

static int weightiest_first(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(fabs(((const LtsCallFlip *)b)->bytes), fabs(((const LtsCallFlip *)a)->bytes));
}

void lts_preview_estimate(LtsPreview *preview, const LtsCallTable *table) {
  const LtsIndex *index = preview->links[0]->index;
  g_autofree Use *uses = g_new0(Use, index->n_symbols);
  g_autoptr(GHashTable) pairs = g_hash_table_new(hash_pair, is_same_pair);
  Estimate estimate = {preview,
                       table,
                       {lts_thresholds_from_settings(preview->links[0]->settings),
                        lts_thresholds_from_settings(preview->links[1]->settings)},
                       uses,
                       pairs};
  const LtsImportFlip *imports = (const LtsImportFlip *)preview->imports->data;
  for (guint module = 0, first = 0, end = 0; module < index->n_modules; module++, first = end) {
    while (end < preview->imports->len && imports[end].module == module)
      end++;
    weigh_module(&estimate, module, end > first ? imports + first : NULL, end - first);
  }
  for (LtsSymbolId symbol = 0; symbol < index->n_symbols; symbol++)
    weigh_body(&estimate, symbol);
  g_array_sort(preview->calls, weightiest_first);
  preview->margin = MARGIN_OF_CHANGE * fabs(preview->bytes) +
                    MARGIN_OF_TURNOVER * estimate.turnover +
                    MARGIN_OF_AN_IMPORT * preview->imports->len;
  if (preview->state == LTS_ESTIMATE_PENDING)
    preview->state = LTS_ESTIMATE_MADE;
}
