#include "core/lessons/claims/witness.h"

#include "core/analysis/code/code.h"
#include "core/analysis/profile/profile.h"
#include "core/analysis/sizes/inlined.h"
#include "core/base/i18n.h"
#include "core/base/output.h"
#include "core/base/process.h"
#include "core/engine/forecast.h"
#include "core/store/outcomes.h"
#include "core/tune/bisect/bisect.h"

#include <string.h>

#define PROGRAM_SECONDS 10

LtsWitness *lts_witness_new(const LtsExercise *exercise, const LtsLessonStep *step, gint64 run,
                            GCancellable *cancellable, GError **error) {
  g_autoptr(LtsWitness) self = g_new(LtsWitness, 1);
  *self = (LtsWitness){.exercise = exercise, .step = step, .cancellable = cancellable};
  if (!(self->store = lts_store_open(exercise->workspace, LTS_STORE_EXISTING, error)) ||
      !(self->scene = lts_scene_load(self->store, run, error)) ||
      !(self->outcomes = lts_store_load_outcomes(self->store, self->scene->run, error)))
    return NULL;
  self->lab =
      lts_lab_new(self->scene->run, lts_consent_get(self->scene->run->recipe->owner), cancellable);
  return g_steal_pointer(&self);
}

void lts_witness_free(LtsWitness *self) {
  g_clear_pointer(&self->lab, lts_lab_free);
  g_clear_pointer(&self->outcomes, g_ptr_array_unref);
  g_clear_pointer(&self->scene, lts_scene_unref);
  g_clear_pointer(&self->store, lts_store_close);
  g_free(self);
}

char *lts_witness_run_program(LtsWitness *self, GError **error) {
  g_autoptr(LtsCache) cache = lts_cache_open(error);
  g_autoptr(LtsScratch) scratch = cache ? lts_scratch_new(cache, error) : NULL;
  if (!scratch)
    return NULL;
  g_autoptr(GBytes) program = lts_cache_load_file(cache, self->scene->run->info->program);
  if (!program) {
    lts_fail(error, LTS_ERROR_NOT_FOUND, _("the program has left the cache; rebuild it"));
    return NULL;
  }
  g_autofree char *path = g_build_filename(lts_scratch_get_path(scratch), "program", NULL);
  LtsProcessSpec spec = {(const char *[]){path, NULL}, self->exercise->folder,
                         .deadline_seconds = PROGRAM_SECONDS};
  g_auto(LtsProcessResult) result = {0};
  if (!lts_output_save(path, program, 0700, NULL, error) ||
      !lts_process_run(&spec, &result, self->cancellable, error))
    return NULL;
  return g_strchomp(g_utf8_make_valid(result.output->str, -1));
}

/* A claim, and the link and the backends that it is held against: the run's, or a what-if's. */
typedef struct {
  LtsWitness *witness;
  const LtsThinLink *link;
  GPtrArray *outcomes;
  GError **error;
  const LtsClaim *claim;
  LtsSymbolId symbol;
  guint64 guid;
  LtsDefId def;
  LtsSymbolId caller; /* These two are LTS_NONE for any. */
  LtsModuleId module;
} Inquiry;

static const LtsImport *find_import(const Inquiry *inquiry, LtsModuleId module) {
  return lts_thin_link_find_import(inquiry->link, module, inquiry->symbol);
}

static gboolean is_imported(const Inquiry *inquiry) {
  for (LtsModuleId module = 0; module < inquiry->link->index->n_modules; module++) {
    const LtsImport *import = find_import(inquiry, module);
    if (import && lts_import_is_taken(import) &&
        (inquiry->module == LTS_NONE || inquiry->module == module))
      return TRUE;
  }
  return FALSE;
}

static gboolean has_threshold(const Inquiry *inquiry) {
  const LtsImport *import = find_import(inquiry, inquiry->module);
  return import && lts_claim_admits(inquiry->claim, import->threshold);
}

static gboolean has_decision(const Inquiry *inquiry) {
  const LtsSymbol *symbols = inquiry->link->index->symbols;
  for (guint module = 0; module < inquiry->outcomes->len; module++) {
    const GArray *inlines = ((LtsOutcome *)inquiry->outcomes->pdata[module])->inlines;
    for (guint i = 0; i < inlines->len; i++) {
      const LtsInline *call = &g_array_index(inlines, LtsInline, i);
      if (call->callee_guid == inquiry->guid &&
          (inquiry->caller == LTS_NONE || call->caller_guid == symbols[inquiry->caller].guid) &&
          (inquiry->claim->number ? call->has_cost && lts_claim_admits(inquiry->claim, call->cost)
                                  : lts_inline_is_done(call)))
        return TRUE;
    }
  }
  return FALSE;
}

gint64 lts_outcomes_count_bytes(const GPtrArray *outcomes, guint64 guid) {
  for (guint module = 0; module < outcomes->len; module++) {
    const GArray *emitted = ((LtsOutcome *)outcomes->pdata[module])->emitted;
    for (guint i = 0; i < emitted->len; i++)
      if (g_array_index(emitted, LtsEmitted, i).guid == guid)
        return (gint64)g_array_index(emitted, LtsEmitted, i).bytes;
  }
  return -1;
}

static gboolean is_hot(const Inquiry *inquiry) {
  const LtsIndex *index = inquiry->link->index;
  for (guint32 i = 0; i < index->n_edges; i++)
    if (index->edges[i].target == inquiry->symbol && index->edges[i].hotness >= LTS_HOTNESS_HOT)
      return TRUE;
  return FALSE;
}

static gboolean is_stale(const Inquiry *inquiry) {
  const LtsWitness *witness = inquiry->witness;
  if (!witness->exercise->profile)
    return lts_fail(inquiry->error, LTS_ERROR_INPUT, _("the lesson needs Train=true for that"));
  g_autoptr(LtsProfileHealth) health = lts_profile_check(
      witness->exercise->profile, witness->scene->run->link, witness->cancellable, inquiry->error);
  for (guint i = 0; health && i < health->n_functions[LTS_PROFILE_STALE]; i++)
    if (g_array_index(health->functions, LtsProfiledFunction, i).symbol == inquiry->symbol)
      return TRUE;
  return FALSE;
}

/* As LLVM prints it, or as the window does, with names demangled. */
static gboolean listing_has(const Inquiry *inquiry, LtsPoint point) {
  const LtsWitness *witness = inquiry->witness;
  const LtsScene *scene = witness->scene;
  const LtsIndex *index = inquiry->link->index;
  g_autofree char *listing =
      lts_lab_list(inquiry->witness->lab, inquiry->link->settings, index->defs[inquiry->def].module,
                   point, index->symbols[inquiry->symbol].name, inquiry->error);
  gboolean has_text = listing && strstr(g_strdelimit(listing, "\t", ' '), inquiry->claim->text);
  if (has_text || !listing || inquiry->link != scene->run->link)
    return has_text;
  LtsCodeQuery query = {witness->store,  scene,    lts_consent_get(scene->run->recipe->owner),
                        inquiry->symbol, LTS_NONE, witness->cancellable};
  g_autoptr(LtsCode) shown = lts_code_load(
      &query, point == LTS_POINT_ASSEMBLY ? LTS_PANE_ASSEMBLY : LTS_PANE_IR, inquiry->error);
  return shown && lts_code_find(shown, inquiry->claim->text, 0) != LTS_NO_LINE;
}

static gboolean has_copies(const Inquiry *inquiry) {
  const LtsWitness *witness = inquiry->witness;
  g_autoptr(LtsInlinedCode) code = lts_inlined_code_load(
      witness->store, witness->scene->run, &inquiry->link->index->symbols[inquiry->symbol],
      (LtsEffort){0}, witness->cancellable, inquiry->error);
  gboolean counts = inquiry->claim->verb == LTS_VERB_COPIES;
  return code && lts_claim_admits(inquiry->claim,
                                  (gint64)(counts ? code->copies.copies : code->copies.bytes));
}

static gboolean prints_line(const Inquiry *inquiry) {
  g_autofree char *output = lts_witness_run_program(inquiry->witness, inquiry->error);
  g_auto(GStrv) lines = g_strsplit(output ? output : "", "\n", -1);
  return g_strv_contains((const char *const *)lines, inquiry->claim->text);
}

static gboolean is_culprit(const Inquiry *inquiry) {
  const LtsWitness *witness = inquiry->witness;
  const LtsLook *look = witness->step->look;
  const LtsRun *run = witness->scene->run;
  if (g_strcmp0(look->table, "bisect") != 0 || !look->filter)
    return lts_fail(inquiry->error, LTS_ERROR_INPUT,
                    _("“culprit” needs View=tune, Table=bisect, and the test as Filter"));
  g_autoptr(LtsBisection) bisection =
      lts_bisect(witness->store, run, lts_consent_get(run->recipe->owner),
                 &(LtsBisectRequest){look->filter}, witness->cancellable, inquiry->error);
  return bisection && lts_suspect_get_symbol((LtsSuspect *)bisection->culprits->data,
                                             run->link->index) == inquiry->symbol;
}

static GPtrArray *make_outcomes(LtsWitness *self, const LtsSettings *settings, GError **error) {
  g_autoptr(GArray) modules = g_array_new(FALSE, FALSE, sizeof(LtsModuleId));
  for (LtsModuleId module = 0; module < self->scene->index->n_modules; module++)
    g_array_append_val(modules, module);
  return lts_lab_make_outcomes(self->lab, LTS_LAB_OUTCOME, settings, modules, error);
}

static gboolean holds(Inquiry inquiry);

static gboolean holds_at(const Inquiry *outer, double value) {
  LtsWitness *witness = outer->witness;
  const LtsClaim *claim = outer->claim->inner;
  g_autoptr(LtsSettings) settings = lts_settings_copy(witness->scene->run->info->settings);
  lts_settings_set(settings, outer->claim->knob, value);
  g_autoptr(LtsForecast) what_if = lts_forecast_what_if(witness->scene->run, settings);
  gboolean needs_code = claim->verb != LTS_VERB_IMPORTED;
  g_autoptr(GPtrArray) made = needs_code ? make_outcomes(witness, settings, outer->error) : NULL;
  return !*outer->error && holds((Inquiry){witness, what_if->link, made, outer->error, claim});
}

static gboolean is_smallest(const Inquiry *inquiry) {
  const LtsKnobInfo *info = lts_knob_get_info(inquiry->claim->knob);
  double value = g_ascii_strtod(inquiry->claim->number, NULL);
  return value >= info->minimum && value <= info->maximum && holds_at(inquiry, value) &&
         (value == info->minimum || !holds_at(inquiry, value - 1));
}

static gboolean is_so(const Inquiry *inquiry) {
  const LtsThinLink *link = inquiry->link;
  switch (inquiry->claim->verb) {
  case LTS_VERB_IMPORTED:
    return is_imported(inquiry);
  case LTS_VERB_INLINED:
  case LTS_VERB_COST:
    return has_decision(inquiry);
  case LTS_VERB_EMITTED:
    return lts_outcomes_count_bytes(inquiry->outcomes, inquiry->guid) >= 0;
  case LTS_VERB_LIVE:
    return link->symbols[inquiry->symbol].liveness != LTS_DEAD;
  case LTS_VERB_INTERNALIZED:
    return lts_def_fate_is_internalized(&link->defs[inquiry->def]);
  case LTS_VERB_HOT:
    return is_hot(inquiry);
  case LTS_VERB_IR:
    return listing_has(inquiry, LTS_POINT_OPTIMIZED);
  case LTS_VERB_ASSEMBLY:
    return listing_has(inquiry, LTS_POINT_ASSEMBLY);
  case LTS_VERB_SIZE:
    return lts_claim_admits(inquiry->claim, link->index->defs[inquiry->def].instructions);
  case LTS_VERB_THRESHOLD:
    return has_threshold(inquiry);
  case LTS_VERB_BYTES:
    return lts_claim_admits(inquiry->claim,
                            MAX(lts_outcomes_count_bytes(inquiry->outcomes, inquiry->guid), 0));
  case LTS_VERB_COPIES:
  case LTS_VERB_COPY_BYTES:
    return has_copies(inquiry);
  case LTS_VERB_STALE:
    return is_stale(inquiry);
  case LTS_VERB_REBUILT:
    return !inquiry->witness->scene->run->backends[inquiry->module].reused;
  case LTS_VERB_SMALLEST:
    return is_smallest(inquiry);
  case LTS_VERB_PRINTS:
    return prints_line(inquiry);
  case LTS_VERB_CULPRIT:
    return is_culprit(inquiry);
  }
  g_assert_not_reached();
}

static gboolean find_operands(Inquiry *inquiry) {
  const LtsClaim *claim = inquiry->claim;
  const LtsNames *names = inquiry->witness->scene->names;
  GError **error = inquiry->error;
  inquiry->caller = claim->caller ? lts_names_find_symbol(names, claim->caller, error) : LTS_NONE;
  inquiry->module =
      claim->module && !*error ? lts_names_find_module(names, claim->module, error) : LTS_NONE;
  inquiry->symbol =
      claim->symbol && !*error ? lts_names_find_symbol(names, claim->symbol, error) : LTS_NONE;
  if (inquiry->symbol == LTS_NONE)
    return !*error;
  inquiry->guid = names->index->symbols[inquiry->symbol].guid;
  inquiry->def = lts_symbol_get_home(names->index, inquiry->symbol);
  return inquiry->def != LTS_NONE ||
         lts_fail(error, LTS_ERROR_NOT_FOUND, _("no bitcode defines “%s”"), claim->symbol);
}

/* The answer counts only if no error is set. */
static gboolean holds(Inquiry inquiry) {
  return find_operands(&inquiry) && is_so(&inquiry) != inquiry.claim->is_denied;
}

gboolean lts_witness_judge(LtsWitness *self, const LtsClaim *claim, gboolean *result,
                           GError **error) {
  GError *trouble = NULL;
  *result = holds((Inquiry){self, self->scene->run->link, self->outcomes, &trouble, claim});
  if (trouble)
    g_propagate_error(error, trouble);
  return !trouble;
}

static gboolean have_same_code(const LtsOutcome *a, const LtsOutcome *b) {
  if (a->text_bytes != b->text_bytes || a->inlines->len != b->inlines->len)
    return FALSE;
  for (guint i = 0; i < a->inlines->len; i++)
    if (g_array_index(a->inlines, LtsInline, i).verdict !=
        g_array_index(b->inlines, LtsInline, i).verdict)
      return FALSE;
  return TRUE;
}

gboolean lts_witness_compare(LtsWitness *self, const LtsSettings *settings, gboolean *differs,
                             GError **error) {
  const LtsRun *run = self->scene->run;
  g_autoptr(LtsForecast) what_if = lts_forecast_what_if(run, settings);
  *differs = what_if->imports_gained + what_if->imports_lost > 0 ||
             what_if->link->n_partitions != run->link->n_partitions;
  if (*differs || what_if->n_rebuilt == 0)
    return TRUE;
  g_autoptr(GPtrArray) outcomes = make_outcomes(self, settings, error);
  for (guint i = 0; outcomes && i < outcomes->len; i++)
    *differs |= run->backends[i].leader == i &&
                !have_same_code(outcomes->pdata[i], self->outcomes->pdata[i]);
  return outcomes != NULL;
}
