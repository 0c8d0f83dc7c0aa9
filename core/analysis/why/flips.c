/* What flips a call's fate, and at what price?
 *
 * For an import the answer is exact: the module's imports are chosen again, which is cheap, in a
 * search over the knob's values. For inlining it starts as a prediction from cost and threshold. A
 * higher threshold lets more be inlined into the callee too, which raises its cost, so the
 * prediction is tried in the lab and made anew until it holds.
 *
 * A knob moves every other decision near it too, so one call can cost a tenth
 * of the program's size. The thin link gives the imports exactly. For the size, a sample of the
 * modules that would change is compiled, each with a chance that follows its size. */
#include "core/analysis/why/inquiry.h"

#include "core/analysis/forecast/predict.h"
#include "core/analysis/whole-costs.h"
#include "core/engine/engine.h"
#include "core/thinlink/import/trace.h"

#include <math.h>

#define MOST_ROUNDS 8
#define SAMPLE_SIZE 10
/* A search goes no higher. A hundred times this still fits LLVM's 32 bits. */
#define MOST_STEPS (1 << 24)
#define STEPS_PER_UNIT 100 /* Of a factor. */

static const char *intern_assignment(LtsKnob knob, double value) {
  g_autofree char *assignment = lts_knob_dup_assignment(knob, value);
  return g_intern_string(assignment);
}

static gboolean is_imported_under(const LtsInquiry *inquiry, const LtsCall *call,
                                  const LtsSettings *settings) {
  gboolean taken = FALSE;
  for (LtsModuleId module = call->module; module < inquiry->index->n_modules && !taken; module++) {
    if (inquiry->run->backends[module].leader != call->module)
      continue;
    LtsImportList imports = lts_thin_link_try_imports(inquiry->link, module, settings);
    const LtsImport *import = lts_why_pick_import(inquiry, &imports);
    taken = import && lts_import_is_taken(import);
    g_free(imports.entries);
  }
  return taken;
}

/* The assignment, nearest to today's, under which the import is the other way; or NULL. */
static const char *search_knob(const LtsInquiry *inquiry, const LtsCall *call, LtsKnob knob) {
  gboolean was_taken = lts_import_is_taken(call->import);
  g_autoptr(LtsSettings) settings = lts_settings_copy(inquiry->link->settings);
  double scale = lts_knob_get_info(knob)->type == LTS_KNOB_TYPE_REAL ? STEPS_PER_UNIT : 1;
  gint64 same = (gint64)(lts_settings_get(settings, knob) * scale);
  gint64 flipped = was_taken ? 0 : same;
  for (;; same = flipped) {
    flipped = was_taken ? 0 : flipped * 2 + 1;
    lts_settings_set(settings, knob, (double)flipped / scale);
    if (is_imported_under(inquiry, call, settings) != was_taken)
      break;
    if (was_taken || flipped > MOST_STEPS)
      return NULL;
  }
  while (ABS(flipped - same) > 1) {
    gint64 middle = (flipped + same) / 2;
    lts_settings_set(settings, knob, (double)middle / scale);
    *(is_imported_under(inquiry, call, settings) == was_taken ? &same : &flipped) = middle;
  }
  return intern_assignment(knob, (double)flipped / scale);
}

static LtsFlip flip_import(const LtsInquiry *inquiry, const LtsCall *call) {
  /* The limit cannot help where a factor is zero. */
  const LtsKnob knobs[] = {LTS_KNOB_IMPORT_INSTR_LIMIT,
                           lts_hotness_get_multiplier(call->import->hotness),
                           LTS_KNOB_IMPORT_INSTR_EVOLUTION_FACTOR};
  const char *found = NULL;
  for (gsize i = 0; i < G_N_ELEMENTS(knobs) && !found; i++)
    found = knobs[i] == LTS_N_KNOBS ? NULL : search_knob(inquiry, call, knobs[i]);
  return (LtsFlip){{found}, LTS_TOPIC_IMPORT, found != NULL};
}

static gboolean is_flipped_by_import(const LtsInquiry *inquiry, const LtsCall *call) {
  const LtsImport *import = call->import;
  if (call->chain->inlined)
    return import && import->reason == LTS_IMPORT_FITS && call->own == LTS_NONE;
  return call->chain->cause == LTS_WHY_TOO_LARGE &&
         !(inquiry->index->defs[inquiry->index->defs[import->copy].base].flags & LTS_DEF_NO_INLINE);
}

/* For the calls that no inline threshold flips. A backend's calls share their import. */
static void add_other_flips(const LtsInquiry *inquiry) {
  g_autofree const LtsFlip **shared = g_new0(const LtsFlip *, inquiry->index->n_modules);
  for (guint i = 0; i < inquiry->calls->len; i++) {
    const LtsCall *call = &g_array_index(inquiry->calls, LtsCall, i);
    LtsChain *chain = call->chain;
    if (!chain->is_detailed || chain->flip.topic == LTS_TOPIC_INLINING ||
        chain->cause == LTS_WHY_FULL_LTO)
      continue;
    LtsWhyKind kind = chain->inlined ? LTS_WHY_FLIP_STOPS_IMPORT : LTS_WHY_FLIP_IMPORTS;
    if (is_flipped_by_import(inquiry, call)) {
      chain->flip = shared[call->module] ? *shared[call->module] : flip_import(inquiry, call);
      shared[call->module] = &chain->flip;
    } else if (chain->cause == LTS_WHY_NO_INLINER_AT_O0 ||
               chain->cause == LTS_WHY_NO_IMPORTS_AT_O0) {
      chain->flip = (LtsFlip){{intern_assignment(LTS_KNOB_LTO_O, 1)}, LTS_TOPIC_INLINING};
      kind = LTS_WHY_FLIP_LEVEL;
    }
    lts_chain_add(chain, chain->flip.set[0] ? kind : LTS_WHY_NO_KNOB);
  }
}

/* How the call fares under other settings. */
typedef struct {
  const LtsInline *counterpart; /* Optional. */
  gboolean inlined;
  gboolean has_body;
} Trial;

/* A call that nobody decided about goes by the first decision on the callee in its caller. */
static Trial follow_call(const LtsInquiry *inquiry, const LtsOutcome *outcome,
                         const LtsCall *call) {
  const LtsSymbol *symbols = inquiry->index->symbols;
  const LtsInline *decision = call->decision ? &call->decision->call : NULL;
  Trial trial = {0};
  guint ordinal = 0;
  for (guint i = 0; i < outcome->inlines->len; i++) {
    const LtsInline *other = &g_array_index(outcome->inlines, LtsInline, i);
    if (other->callee_guid != symbols[call->callee].guid)
      continue;
    trial.inlined |= lts_inline_is_done(other);
    trial.has_body |= other->verdict != LTS_INLINE_NO_DEFINITION;
    gboolean is_here = decision ? lts_inline_has_same_site(decision, other)
                                : other->caller_guid == symbols[call->caller].guid;
    if (is_here && ordinal++ == call->ordinal)
      trial.counterpart = other;
  }
  /* A call that has no counterpart was inlined at an earlier point, or never got this far. */
  trial.inlined = trial.counterpart ? lts_inline_is_done(trial.counterpart)
                                    : trial.inlined && decision && !lts_inline_is_done(decision);
  return trial;
}

/* Moves `settings` on until the call flips in the lab. Sets `holds` if it does. */
static gboolean refine(const LtsInquiry *inquiry, const LtsCall *call, LtsSettings *settings,
                       gboolean *holds, GError **error) {
  for (guint round = 0; round < MOST_ROUNDS; round++) {
    g_autoptr(LtsOutcome) outcome =
        lts_lab_make_outcome(inquiry->lab, LTS_LAB_WHOLE_COSTS, settings, call->module, error);
    if (!outcome)
      return FALSE;
    Trial trial = follow_call(inquiry, outcome, call);
    *holds = trial.inlined != lts_inline_is_done(&call->decision->call);
    if (*holds || !trial.counterpart || !lts_inline_flip(trial.counterpart, settings))
      break;
  }
  return TRUE;
}

/* FALSE if there are none, or too many. */
static gboolean note_changes(const LtsSettings *before, const LtsSettings *after, LtsFlip *flip) {
  const char *changes[LTS_N_KNOBS] = {0};
  guint n = 0;
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    if (after->is_set[knob] != before->is_set[knob] || after->values[knob] != before->values[knob])
      changes[n++] = intern_assignment(knob, after->values[knob]);
  for (guint i = 0; i < n && n < G_N_ELEMENTS(flip->set); i++)
    flip->set[i] = changes[i];
  return flip->set[0] != NULL;
}

static gboolean flip_inlining(const LtsInquiry *inquiry, const LtsCall *call, GError **error) {
  g_autoptr(LtsSettings) settings = lts_settings_copy(inquiry->link->settings);
  if (call->chain->flip.topic == LTS_TOPIC_INLINING || !call->decision ||
      !call->decision->call.has_cost || !lts_inline_flip(&call->decision->call, settings))
    return TRUE;
  gboolean tried = lts_inquiry_may_compile(inquiry, call->module);
  gboolean holds = FALSE;
  if (tried && !refine(inquiry, call, settings, &holds, error))
    return FALSE;
  call->chain->flip.topic = LTS_TOPIC_INLINING;
  if ((tried && !holds) || !note_changes(inquiry->link->settings, settings, &call->chain->flip))
    lts_call_add(call, LTS_WHY_FLIP_NOT_FOUND);
  else if (tried)
    lts_call_add(call, call->chain->inlined ? LTS_WHY_FLIP_KEEPS : LTS_WHY_FLIP_INLINES);
  else if (call->decision->cost_state != LTS_COST_WHOLE)
    lts_call_add(call, LTS_WHY_FLIP_AT_LEAST);
  else
    lts_call_add(call,
                 call->chain->inlined ? LTS_WHY_FLIP_SHOULD_KEEP : LTS_WHY_FLIP_SHOULD_INLINE);
  return TRUE;
}

/* The run's settings with the flip's. */
static LtsSettings *dup_settings(const LtsFlip *flip, const LtsRun *run) {
  LtsSettings *settings = lts_settings_copy(run->info->settings);
  for (const char *const *assignment = flip->set; *assignment; assignment++)
    lts_settings_assign(settings, *assignment, NULL);
  return settings;
}

static gboolean confirm_flip(const LtsInquiry *inquiry, const LtsCall *call, GError **error) {
  const LtsFlip *flip = &call->chain->flip;
  if (!flip->set[0] || !lts_inquiry_may_compile(inquiry, call->module))
    return TRUE;
  g_autoptr(LtsSettings) settings = dup_settings(flip, inquiry->run);
  g_autoptr(LtsOutcome) outcome =
      lts_lab_make_outcome(inquiry->lab, LTS_LAB_OUTCOME, settings, call->module, error);
  if (!outcome)
    return FALSE;
  Trial trial = follow_call(inquiry, outcome, call);
  LtsWhyKind kind = LTS_WHY_PROVEN_KEPT;
  if ((flip->topic == LTS_TOPIC_IMPORT ? trial.has_body : trial.inlined) == call->chain->inlined)
    kind = LTS_WHY_NOT_PROVEN;
  else if (!call->chain->inlined)
    kind = trial.inlined ? LTS_WHY_PROVEN_INLINED : LTS_WHY_PROVEN_IMPORTED;
  lts_call_add(call, kind, .module = call->module);
  lts_call_add(call, LTS_WHY_MODULE_TEXT, .before = (gint64)inquiry->text_sizes[call->module],
               .after = (gint64)outcome->text_bytes);
  return TRUE;
}

/* Lays the modules end to end by size, and picks at even steps. Each pick's weight is how many
 * bytes of text it stands for. */
static GArray *pick_modules(const GArray *changed, const guint64 *sizes, double *weights) {
  GArray *picks = g_array_new(FALSE, FALSE, sizeof(LtsModuleId));
  double step = 0;
  for (guint i = 0; i < changed->len; i++)
    step += (double)sizes[g_array_index(changed, LtsModuleId, i)] / SAMPLE_SIZE;
  double start = 0;
  for (guint i = 0; step > 0 && i < changed->len; i++) {
    LtsModuleId module = g_array_index(changed, LtsModuleId, i);
    double size = (double)sizes[module];
    double n_steps = round((start + size) / step) - round(start / step);
    start += size;
    weights[picks->len] = changed->len <= SAMPLE_SIZE ? size : n_steps * step;
    if (weights[picks->len] > 0)
      g_array_append_val(picks, module);
  }
  return picks;
}

static gboolean measure_text(const LtsInquiry *inquiry, const LtsSettings *settings,
                             const GArray *changed, LtsChain *chain, GError **error) {
  double weights[SAMPLE_SIZE + 1];
  g_autoptr(GArray) picks = pick_modules(changed, inquiry->text_sizes, weights);
  g_autoptr(GPtrArray) outcomes =
      lts_lab_make_outcomes(inquiry->lab, LTS_LAB_OUTCOME, settings, picks, error);
  if (!outcomes)
    return FALSE;
  double change = 0;
  for (guint i = 0; i < picks->len; i++) {
    double before = (double)inquiry->text_sizes[g_array_index(picks, LtsModuleId, i)];
    change += weights[i] * ((double)((LtsOutcome *)outcomes->pdata[i])->text_bytes / before - 1);
  }
  gint64 text = (gint64)inquiry->run->info->text_bytes;
  lts_chain_add(chain,
                changed->len <= SAMPLE_SIZE ? LTS_WHY_PRICE_TEXT : LTS_WHY_PRICE_TEXT_ESTIMATE,
                .count = picks->len, .before = text, .after = text + llround(change));
  return TRUE;
}

static gboolean add_price(const LtsInquiry *inquiry, LtsChain *chain, gboolean measure,
                          GError **error) {
  g_autoptr(LtsSettings) settings = dup_settings(&chain->flip, inquiry->run);
  g_autoptr(LtsForecast) forecast = lts_forecast_what_if(inquiry->run, settings);
  g_autoptr(GArray) changed = g_array_new(FALSE, FALSE, sizeof(LtsModuleId));
  gint64 before = 0;
  gint64 after = 0;
  for (LtsModuleId module = 0; module < inquiry->index->n_modules; module++) {
    before += inquiry->link->imports[module].n_imported;
    after += forecast->link->imports[module].n_imported;
    if (forecast->reasons->pdata[module] && lts_index_has_backend(inquiry->index, module) &&
        inquiry->run->backends[module].leader == module) {
      g_array_append_val(changed, module);
      measure = measure && lts_inquiry_may_compile(inquiry, module);
    }
  }
  if (before != after)
    lts_chain_add(chain, LTS_WHY_PRICE_IMPORTS, .before = before, .after = after);
  lts_chain_add(chain, LTS_WHY_PRICE_BACKENDS, .count = changed->len);
  return !measure || measure_text(inquiry, settings, changed, chain, error);
}

static gboolean have_same_flip(gconstpointer first, gconstpointer second) {
  const LtsChain *a = first, *b = second;
  return a->flip.set[0] == b->flip.set[0] && a->flip.set[1] == b->flip.set[1];
}

/* Measuring takes many compiles, so only the first flip's size is measured. */
static void add_prices(LtsInquiry *inquiry) {
  g_autoptr(GPtrArray) priced = g_ptr_array_new();
  for (guint i = 0; i < inquiry->why->chains->len; i++) {
    LtsChain *chain = inquiry->why->chains->pdata[i];
    guint found;
    GError *failure = NULL;
    if (!chain->flip.set[0])
      continue;
    if (!g_ptr_array_find_with_equal_func(priced, chain, have_same_flip, &found)) {
      if (!add_price(inquiry, chain, inquiry->may_compile && priced->len == 0, &failure))
        lts_inquiry_tolerate(inquiry, failure);
      g_ptr_array_add(priced, chain);
      continue;
    }
    const GArray *facts = ((LtsChain *)priced->pdata[found])->facts;
    for (guint j = 0; j < facts->len; j++)
      if (lts_why_kind_get_topic(g_array_index(facts, LtsWhyFact, j).kind) == LTS_TOPIC_PRICE)
        lts_chain_add_fact(chain, g_array_index(facts, LtsWhyFact, j));
  }
}

/* One kind of detail for all chains, side by side. Its facts have no texts, so need no lock. */
typedef struct {
  LtsInquiry *inquiry;
  gboolean (*add)(const LtsInquiry *inquiry, const LtsCall *call, GError **error);
} Round;

static gboolean add_detail(guint item, gpointer data, GError **error) {
  const Round *round = data;
  const LtsCall *call = &g_array_index(round->inquiry->calls, LtsCall, item);
  return !call->chain->is_detailed || round->add(round->inquiry, call, error);
}

static void add_details(Round round) {
  GError *failure = NULL;
  /* After a failure nothing is compiled, so the second round cannot fail. */
  while (!lts_lab_for_each(round.inquiry->calls->len, add_detail, &round, &failure))
    lts_inquiry_tolerate(round.inquiry, g_steal_pointer(&failure));
}

void lts_why_add_flips(LtsInquiry *inquiry) {
  add_details((Round){inquiry, flip_inlining});
  add_other_flips(inquiry);
  if (!inquiry->request->no_prices)
    add_prices(inquiry);
  if (inquiry->request->confirm)
    add_details((Round){inquiry, confirm_flip});
  if (inquiry->request->cost_table)
    add_details((Round){inquiry, lts_why_tabulate_cost});
}
