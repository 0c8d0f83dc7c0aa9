/* Imports: which functions does a module copy from others, so that it can inline them?
 *
 * Each of the module's live functions has a *budget*: the import limit. For a call, the budget
 * times the multiplier for the call's hotness is the *threshold*, and the callee is imported if it
 * has no more instructions than that. An imported function's own calls are then looked at in the
 * same way, with the budget decayed by the evolution factor, so that chains of imports die out.
 *
 * A callee is looked at again only when a call gives it a higher threshold than before. Modules
 * are independent, so they are done in parallel. The arithmetic is in `float`, as LLVM's is.
 *
 * In LLVM: ModuleImportsManager::computeImportForModule().
 */
#include "core/base/parallel.h"
#include "core/thinlink/import/importer.h"
#include "core/thinlink/partition/partition.h"
#include "core/thinlink/passes.h"

#define FIRST_MARK_BITS 12

/* As x86-64 converts: toward zero, keeping the low 32 bits. */
static guint32 truncate_float(float value) {
  return value < 0x1p63F ? (guint32)(gint64)value : 0;
}

static gboolean is_overridden(const LtsImporter *importer, LtsOverrideKind kind, LtsDefId copy) {
  for (guint i = 0; i < importer->overrides->len; i++) {
    const LtsBoundOverride *override = &g_array_index(importer->overrides, LtsBoundOverride, i);
    if (override->kind == kind && override->symbol == importer->link->index->defs[copy].symbol &&
        (override->module == LTS_NONE || override->module == importer->module))
      return TRUE;
  }
  return FALSE;
}

static LtsImportReason judge_copy(const LtsImporter *importer, LtsDefId copy,
                                  const LtsImport *call) {
  const LtsIndex *index = importer->link->index;
  const LtsDef *body = &index->defs[index->defs[copy].base];
  /* Is it legal? */
  if (!(importer->link->defs[copy].flags & LTS_DEF_LIVE))
    return LTS_IMPORT_NOT_LIVE;
  if (lts_linkage_is_interposable(index->defs[copy].linkage))
    return LTS_IMPORT_INTERPOSABLE;
  if (body->kind != LTS_KIND_FUNCTION)
    return LTS_IMPORT_NOT_A_FUNCTION;
  if (lts_is_other_static(index, copy, call->caller))
    return LTS_IMPORT_OTHER_STATIC;
  if (body->flags & LTS_DEF_NOT_ELIGIBLE)
    return LTS_IMPORT_NOT_ELIGIBLE;
  /* Has the user decided? An inlining what-if acts as its source attribute would. */
  if (is_overridden(importer, LTS_OVERRIDE_FORBID_IMPORT, copy) ||
      is_overridden(importer, LTS_OVERRIDE_FORBID_INLINE, copy))
    return LTS_IMPORT_FORBIDDEN;
  if (is_overridden(importer, LTS_OVERRIDE_FORCE_IMPORT, copy) ||
      is_overridden(importer, LTS_OVERRIDE_FORCE_INLINE, copy))
    return LTS_IMPORT_FORCED;
  /* Is it worthwhile? */
  gboolean fits = body->instructions <= call->threshold;
  if (!fits && !(body->flags & LTS_DEF_ALWAYS_INLINE))
    return LTS_IMPORT_TOO_LARGE;
  if (body->flags & LTS_DEF_NO_INLINE)
    return LTS_IMPORT_NO_INLINE;
  return fits ? LTS_IMPORT_FITS : LTS_IMPORT_ALWAYS_INLINE;
}

/* Takes the first copy that will do, which need not be the prevailing one. */
static void choose_copy(const LtsImporter *importer, LtsImport *call) {
  const LtsIndex *index = importer->link->index;
  gboolean native = index->symbols[call->symbol].flags & LTS_SYMBOL_FINAL;
  call->copy = LTS_NONE;
  call->reason = native ? LTS_IMPORT_NATIVE : LTS_IMPORT_EXTERNAL;
  LTS_FOR_EACH_COPY (copy, index, call->symbol) {
    call->copy = copy;
    call->reason = (guint8)judge_copy(importer, copy, call);
    if (lts_import_is_taken(call))
      break;
  }
}

static guint32 decay_budget(const LtsImporter *importer, const LtsImport *call) {
  return truncate_float((float)call->budget * importer->decays[call->hotness]);
}

/* Takes a call up, and queues its callee if that is imported. `entry` is the module's decision so
 * far, and afterwards that of the call with the highest threshold, or with most budget to pass on.
 */
static void take_up(LtsImporter *importer, LtsImport *call, LtsImport *entry, gboolean is_first) {
  gboolean was_taken = !is_first && lts_import_is_taken(entry);
  if (!was_taken)
    choose_copy(importer, call);
  gboolean is_news =
      is_first || call->threshold > entry->threshold || lts_import_is_taken(call) != was_taken;
  importer->n_changes += is_news;
  if (is_news || call->reason != entry->reason ||
      decay_budget(importer, call) > decay_budget(importer, entry))
    *entry = *call;
  if (lts_import_is_taken(call)) {
    LtsPending callee = {importer->link->index->defs[call->copy].base, TRUE,
                         decay_budget(importer, call), importer->trace ? importer->trace->len : 0,
                         !is_news};
    g_array_append_val(importer->functions, callee);
  }
  lts_importer_trace(importer, was_taken ? LTS_TRACE_REVISITED : LTS_TRACE_DECIDED, call);
}

static void consider_call(LtsImporter *importer, const LtsEdge *edge) {
  LtsPending caller = importer->function;
  LtsSymbolMark *mark = lts_marks_get(&importer->marks, edge->target);
  if (mark->own_copy != LTS_NONE ||
      lts_partition_defines(importer->link, importer->module, edge->target))
    return;
  float threshold = (float)caller.budget * importer->multipliers[edge->hotness];
  LtsImport call = {.symbol = edge->target,
                    .caller = caller.def,
                    .by_import = caller.imported,
                    .budget = caller.budget,
                    .threshold = truncate_float(threshold),
                    .hotness = (guint8)edge->hotness};
  gboolean is_first = mark->as_callee == LTS_NONE;
  if (is_first) {
    mark->as_callee = importer->entries->len;
    g_array_set_size(importer->entries, mark->as_callee + 1);
  }
  LtsImport *entry = lts_importer_get_entry(importer, mark->as_callee);
  call.copy = entry->copy;
  call.reason = entry->reason;
  /* The earlier threshold has lost its fraction, so 7.5 is above 7.5. */
  if (is_first || threshold > (float)entry->threshold)
    take_up(importer, &call, entry, is_first);
  else
    lts_importer_trace(importer, LTS_TRACE_SKIPPED, &call);
}

/* A fractional threshold queues its callee again at every call, which LLVM repeats along every
 * path, and on a cycle without end. If no decision has changed since the same function was last
 * visited with the same budget, that visit either found nothing or is still going round. So leaving
 * this one out gives LLVM's result wherever LLVM has one. */
static gboolean is_fruitless(LtsImporter *importer, LtsPending function) {
  if (!function.is_repeat)
    return FALSE;
  gpointer key = GSIZE_TO_POINTER((gsize)function.def << 32 | function.budget);
  gpointer now = GSIZE_TO_POINTER(importer->n_changes);
  if (g_hash_table_lookup(importer->repeats, key) == now)
    return TRUE;
  g_hash_table_insert(importer->repeats, key, now);
  return FALSE;
}

/* In a large link each target is far from the last. Asking for all at once overlaps the waits. */
static void prefetch_targets(const LtsThinLink *link, const LtsDef *def) {
  const LtsEdge *edges = lts_index_get_calls(link->index, def);
  for (guint32 i = 0; i < def->n_calls + def->n_refs; i++) {
    LtsDefId copy = link->index->symbols[edges[i].target].first_copy;
    __builtin_prefetch(&link->index->defs[copy]);
    __builtin_prefetch(&link->defs[copy]);
  }
}

static void consider_function(LtsImporter *importer) {
  const LtsDef *def = &importer->link->index->defs[importer->function.def];
  const LtsEdge *calls = lts_index_get_calls(importer->link->index, def);
  prefetch_targets(importer->link, def);
  lts_importer_take_variables(importer, importer->function);
  for (guint32 i = 0; i < def->n_calls; i++)
    consider_call(importer, &calls[i]);
}

/* The worklist is a stack. */
static void empty_worklist(LtsImporter *importer) {
  for (LtsPending *next = &importer->function; lts_importer_pop(importer->functions, next);) {
    gboolean is_wanted = !is_fruitless(importer, *next);
    lts_importer_trace(importer, is_wanted ? LTS_TRACE_VISITED : LTS_TRACE_FRUITLESS,
                       &(LtsImport){.symbol = importer->link->index->defs[next->def].symbol,
                                    .caller = next->def,
                                    .copy = next->def,
                                    .by_import = TRUE,
                                    .budget = next->budget});
    if (is_wanted)
      consider_function(importer);
  }
}

/* The decisions are left in the importer's `entries`. */
static void import_into(LtsImporter *importer, LtsModuleId module) {
  const LtsIndex *index = importer->link->index;
  if (!importer->link->optimized)
    return;
  importer->module = module;
  g_free(importer->marks.slots);
  importer->marks = lts_marks_new(FIRST_MARK_BITS);
  g_array_set_size(importer->entries, 0);
  g_hash_table_remove_all(importer->repeats);

  g_autoptr(GArray) order = lts_visit_order_new(index, module);
  const LtsDefId *own = (const LtsDefId *)order->data;
  guint32 n_own = order->len;
  for (guint32 i = 0; i < n_own; i++)
    lts_marks_get(&importer->marks, index->defs[own[i]].symbol)->own_copy = own[i];
  for (guint32 i = 0; i < n_own; i++) {
    LtsDefId body = index->defs[own[i]].base;
    importer->function = (LtsPending){body, FALSE, importer->limit, LTS_NONE};
    if ((importer->link->defs[own[i]].flags & LTS_DEF_LIVE) &&
        index->defs[body].kind == LTS_KIND_FUNCTION)
      consider_function(importer);
  }
  empty_worklist(importer);
}

static LtsImportList make_list(LtsImporter *importer) {
  const LtsIndex *index = importer->link->index;
  gsize kept = importer->keep_entries ? importer->entries->len * sizeof(LtsImport) : 0;
  LtsImportList list = {.entries = g_memdup2(importer->entries->data, kept),
                        .copies = g_new(LtsDefId, importer->entries->len),
                        .n_entries = importer->entries->len};
  for (guint32 i = 0; i < list.n_entries; i++) {
    const LtsImport *entry = lts_importer_get_entry(importer, i);
    list.n_too_large += entry->reason == LTS_IMPORT_TOO_LARGE;
    if (lts_import_is_taken(entry)) {
      list.copies[list.n_imported++] = entry->copy;
      list.n_variables += entry->by_reference;
      list.n_instructions += index->defs[index->defs[entry->copy].base].instructions;
    }
  }
  return list;
}

LtsKnob lts_hotness_get_multiplier(LtsHotness hotness) {
  static const LtsKnob knobs[] = {[LTS_HOTNESS_UNKNOWN] = LTS_N_KNOBS,
                                  [LTS_HOTNESS_NONE] = LTS_N_KNOBS,
                                  [LTS_HOTNESS_COLD] = LTS_KNOB_IMPORT_COLD_MULTIPLIER,
                                  [LTS_HOTNESS_HOT] = LTS_KNOB_IMPORT_HOT_MULTIPLIER,
                                  [LTS_HOTNESS_CRITICAL] = LTS_KNOB_IMPORT_CRITICAL_MULTIPLIER};
  return knobs[hotness];
}

LtsKnob lts_hotness_get_decay(LtsHotness hotness) {
  return hotness == LTS_HOTNESS_HOT ? LTS_KNOB_IMPORT_HOT_EVOLUTION_FACTOR
                                    : LTS_KNOB_IMPORT_INSTR_EVOLUTION_FACTOR;
}

static LtsImporter start_importer(const LtsThinLink *link, const LtsSettings *settings) {
  LtsImporter importer = {.link = link,
                          .overrides = lts_overrides_bind(link->index, settings),
                          .limit = (guint32)lts_settings_get(settings, LTS_KNOB_IMPORT_INSTR_LIMIT),
                          .repeats = g_hash_table_new(NULL, NULL),
                          .entries = g_array_new(FALSE, TRUE, sizeof(LtsImport)),
                          .functions = g_array_new(FALSE, FALSE, sizeof(LtsPending)),
                          .variables = g_array_new(FALSE, FALSE, sizeof(LtsPending))};
  for (LtsHotness hotness = 0; hotness <= LTS_HOTNESS_CRITICAL; hotness++) {
    LtsKnob knob = lts_hotness_get_multiplier(hotness);
    importer.multipliers[hotness] =
        knob == LTS_N_KNOBS ? 1 : (float)lts_settings_get(settings, knob);
    importer.decays[hotness] = (float)lts_settings_get(settings, lts_hotness_get_decay(hotness));
  }
  return importer;
}

static void clear_importer(LtsImporter *importer) {
  g_array_unref(importer->overrides);
  g_free(importer->marks.slots);
  g_hash_table_unref(importer->repeats);
  g_array_unref(importer->entries);
  g_array_unref(importer->functions);
  g_array_unref(importer->variables);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsImporter, clear_importer)

static void import_on_thread(guint module, guint thread, gpointer data) {
  LtsImporter *importer = &((LtsImporter *)data)[thread];
  import_into(importer, module);
  importer->link->imports[module] = make_list(importer);
}

void lts_choose_imports(LtsThinLink *link, gboolean keep_entries, guint n_threads) {
  g_autofree LtsImporter *importers = g_new(LtsImporter, n_threads);
  for (guint i = 0; i < n_threads; i++) {
    importers[i] = start_importer(link, link->settings);
    importers[i].keep_entries = keep_entries;
  }
  /* LLVM chooses imports for the full-LTO part too. It never makes them, but exports them. */
  guint n_parts = link->index->n_modules + ((link->index->flags & LTS_SUMMARY_FULL_LTO) != 0);
  lts_parallel_for(n_parts, n_threads, import_on_thread, importers);
  for (guint i = 0; i < n_threads; i++)
    clear_importer(&importers[i]);
}

LtsImportList lts_thin_link_try_imports(const LtsThinLink *link, LtsModuleId module,
                                        const LtsSettings *settings) {
  g_auto(LtsImporter) importer = start_importer(link, settings);
  import_into(&importer, module);
  guint32 n_entries = importer.entries->len;
  return (LtsImportList){.entries = g_array_steal(importer.entries, NULL), .n_entries = n_entries};
}

GArray *lts_thin_link_trace_imports(const LtsThinLink *link, LtsModuleId module) {
  g_auto(LtsImporter) importer = start_importer(link, link->settings);
  importer.trace = g_array_new(FALSE, FALSE, sizeof(LtsImportStep));
  import_into(&importer, module);
  return importer.trace;
}

GArray *lts_thin_link_trace_path(const LtsThinLink *link, LtsModuleId module, LtsSymbolId callee) {
  g_autoptr(GArray) trace = lts_thin_link_trace_imports(link, module);
  const LtsImportStep *steps = (const LtsImportStep *)trace->data;
  const LtsImport *entry = lts_thin_link_find_import(link, module, callee);
  guint32 last = LTS_NONE;
  for (guint32 i = 0; entry && i < trace->len; i++) {
    const LtsImport *call = &steps[i].decision;
    if (call->symbol == callee && call->caller == entry->caller && call->budget == entry->budget &&
        call->hotness == entry->hotness && !call->by_reference &&
        (steps[i].action == LTS_TRACE_DECIDED || steps[i].action == LTS_TRACE_REVISITED))
      last = i;
  }
  GArray *path = g_array_new(FALSE, FALSE, sizeof(LtsImport));
  for (guint32 i = last; i != LTS_NONE; i = steps[i].parent)
    g_array_append_val(path, steps[i].decision);
  return path;
}

const LtsImport *lts_thin_link_find_import(const LtsThinLink *link, LtsModuleId module,
                                           LtsSymbolId symbol) {
  const LtsImportList *imports = &link->imports[module];
  for (guint32 i = 0; i < imports->n_entries; i++)
    if (imports->entries[i].symbol == symbol)
      return &imports->entries[i];
  return NULL;
}
