/* An answer, in its order: the symbol, a chain for each call, and flips for the first of those. */
#include "core/analysis/why/virtual/virtual.h"

#include "core/base/paths.h"
#include "core/formats/guid.h"

/* The optimizer replaces an alias with its aliasee, so a call of one is a call of all. */
static gboolean load_targets(LtsInquiry *inquiry) {
  const LtsIndex *index = inquiry->index;
  LtsSymbolId symbol = inquiry->request->symbol;
  LtsDefId home = lts_symbol_get_home(index, symbol);
  g_autoptr(GPtrArray) targets = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  for (LtsSymbolId target = 0; target < index->n_symbols; target++) {
    LtsDefId other = home == LTS_NONE ? LTS_NONE : lts_symbol_get_home(index, target);
    inquiry->is_target[target] =
        target == symbol || (other != LTS_NONE && (index->defs[home].flags & LTS_DEF_ALIASED) &&
                             index->defs[other].base == index->defs[home].base);
    if (inquiry->is_target[target])
      g_ptr_array_add(targets, &index->symbols[target]);
  }
  LtsDecisionFilter filter = {(const LtsSymbol *const *)targets->pdata, LTS_NONE, .in_full = TRUE};
  GError **error = &inquiry->failure;
  inquiry->decisions = lts_store_load_decisions(inquiry->store, inquiry->run, filter, error);
  return inquiry->decisions &&
         (inquiry->text_sizes = lts_store_load_text_sizes(inquiry->store, inquiry->run, error));
}

static void explain_site(LtsInquiry *inquiry, const LtsCall *call) {
  static const LtsWhyKind by_hotness[] = {[LTS_HOTNESS_COLD] = LTS_WHY_COLD,
                                          [LTS_HOTNESS_NONE] = LTS_WHY_LUKEWARM,
                                          [LTS_HOTNESS_HOT] = LTS_WHY_HOT,
                                          [LTS_HOTNESS_CRITICAL] = LTS_WHY_HOT};
  if (!call->edge) {
    lts_call_add(call, LTS_WHY_MOVED_AT_LINK);
    if (!call->chain->through && !call->chain->knows_chain)
      lts_call_add(call, LTS_WHY_CHAIN_UNKNOWN);
  } else if (inquiry->run->backends[inquiry->index->defs[call->body].module].leader !=
             call->module) {
    lts_call_add(call, LTS_WHY_IMPORTED_CALLER);
  }
  if (!lts_why_explain_devirtualized(inquiry, call) && call->edge &&
      !call->edge->is_devirtualized && by_hotness[call->edge->hotness])
    lts_call_add(call, by_hotness[call->edge->hotness]);
}

static void explain_full_lto_call(LtsInquiry *inquiry, const LtsCall *call) {
  const LtsIndex *index = inquiry->index;
  if (call->decision) {
    gboolean has_body = call->decision->call.verdict != LTS_INLINE_NO_DEFINITION;
    explain_site(inquiry, call);
    lts_call_add(call, has_body                                     ? LTS_WHY_MERGED_BY_LLD
                       : lts_symbol_is_bitcode(index, call->callee) ? LTS_WHY_OUTSIDE_FULL_LTO
                                                                    : LTS_WHY_NO_BITCODE);
    lts_why_explain_inlining(inquiry, call);
  } else {
    lts_chain_add(call->chain, LTS_WHY_FULL_LTO);
  }
  lts_chain_add(call->chain, LTS_WHY_REPLACE_FULL_LTO, LTS_ORIGIN_FLAG,
                lts_module_get_language(index, call->module), .attribute = "thinlto");
}

static void explain_call(LtsInquiry *inquiry, LtsCall *call) {
  const LtsInline *decision = call->decision ? &call->decision->call : NULL;
  LtsInline at = decision ? *decision : (LtsInline){0};
  LtsSiteFacts site = {at.caller, .file = at.file, .line = at.line, .column = at.column};
  LtsChain *chain = call->chain =
      lts_inquiry_begin_chain(inquiry, call->module, call->caller, &site);
  chain->n_decisions = call->count;
  chain->through = at.through;
  chain->knows_chain = at.knows_chain;
  chain->inlined = decision && lts_inline_is_done(decision);
  if (!decision && !(inquiry->link->defs[call->body].flags & LTS_DEF_LIVE)) {
    lts_chain_add(chain, LTS_WHY_DEAD_CALLER);
  } else if (!lts_index_has_backend(inquiry->index, call->module)) {
    explain_full_lto_call(inquiry, call);
  } else {
    explain_site(inquiry, call);
    lts_why_explain_import(inquiry, call);
    if (lts_run_has_outcome(inquiry->run, call->module))
      lts_why_explain_inlining(inquiry, call);
    else
      lts_chain_add(chain, LTS_WHY_BACKEND_UNFINISHED);
  }
  lts_inquiry_end_chain(inquiry, chain);
}

static void explain_calls(LtsInquiry *inquiry) {
  LtsWhy *why = inquiry->why;
  for (guint i = 0; i < inquiry->decisions->frames->len; i++) {
    LtsFrame frame = g_array_index(inquiry->decisions->frames, LtsFrame, i);
    g_autofree char *file = frame.line ? lts_path_dup_readable(frame.file) : NULL;
    frame.function = g_string_chunk_insert_const(why->texts, frame.function);
    frame.file = file ? g_string_chunk_insert_const(why->texts, file) : NULL;
    g_array_append_val(why->frames, frame);
  }
  lts_why_list_calls(inquiry);
  for (guint i = 0; i < inquiry->calls->len; i++)
    explain_call(inquiry, &g_array_index(inquiry->calls, LtsCall, i));
}

static void free_chain(gpointer data) {
  LtsChain *chain = data;
  g_array_unref(chain->facts);
  g_free(chain->cost_listing);
  g_free(chain);
}

void lts_why_free(LtsWhy *why) {
  g_clear_pointer(&why->code, lts_inlined_code_free);
  g_array_unref(why->facts);
  g_ptr_array_unref(why->chains);
  g_ptr_array_unref(why->blocks);
  g_array_unref(why->frames);
  g_array_unref(why->gains);
  lts_decoded_free(why->mismatches);
  g_free(why->before);
  g_free(why->after);
  g_string_chunk_free(why->texts);
  g_ptr_array_unref(why->paths);
  g_ptr_array_unref(why->lists);
  g_ptr_array_unref(why->own_calls);
  g_free(why);
}

static void clear_inquiry(LtsInquiry *inquiry) {
  lts_lab_free(inquiry->lab);
  g_free(inquiry->is_target);
  g_clear_pointer(&inquiry->decisions, lts_decisions_free);
  g_free(inquiry->text_sizes);
  g_array_unref(inquiry->calls);
  g_hash_table_unref(inquiry->blocks);
  g_hash_table_unref(inquiry->paths);
  g_hash_table_unref(inquiry->read);
  g_hash_table_unref(inquiry->own_copies);
  g_free(inquiry->has_unweighed);
  g_free(inquiry->exceptions);
  g_array_unref(inquiry->overrides);
  g_clear_pointer(&inquiry->hierarchy, lts_hierarchy_free);
  g_clear_pointer(&inquiry->pointer_targets, g_hash_table_unref);
  g_clear_pointer(&inquiry->pointer_calls, lts_decisions_free);
  g_clear_pointer(&inquiry->native_classes, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsInquiry, clear_inquiry)

/* Only for a question about all of a symbol. One that never reached the link has the GUID of its
 * name. */
static void add_code(LtsInquiry *inquiry) {
  const LtsWhyRequest *request = inquiry->request;
  if (request->caller != LTS_NONE || request->file ||
      (request->gone ? inquiry->why->chains->len == 0
                     : request->module != LTS_NONE || request->symbol == LTS_NONE))
    return;
  LtsSymbol symbol = request->gone
                         ? (LtsSymbol){lts_guid_compute(request->gone, NULL), request->gone}
                         : inquiry->index->symbols[request->symbol];
  LtsEffort effort = {request->consent, request->measure ? LTS_ANY_EFFORT : LTS_USUAL_EFFORT / 4};
  inquiry->why->code = lts_inlined_code_load(inquiry->store, inquiry->run, &symbol, effort,
                                             inquiry->cancellable, &inquiry->failure);
}

LtsWhy *lts_why_explain(LtsStore *store, const LtsRun *run, const LtsNames *names,
                        const LtsWhyRequest *request, GCancellable *cancellable, GError **error) {
  g_autoptr(LtsWhy) why = g_new(LtsWhy, 1);
  *why = (LtsWhy){.facts = g_array_new(FALSE, FALSE, sizeof(LtsWhyFact)),
                  .chains = g_ptr_array_new_with_free_func(free_chain),
                  .blocks = g_ptr_array_new(),
                  .gains = g_array_new(FALSE, FALSE, sizeof(LtsWhyFact)),
                  .frames = g_array_new(FALSE, FALSE, sizeof(LtsFrame)),
                  .shown = LTS_NONE,
                  .own_calls = g_ptr_array_new_with_free_func(free_chain),
                  .lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                  .texts = g_string_chunk_new(4096),
                  .paths = g_ptr_array_new_with_free_func(g_free)};
  const LtsIndex *index = run->link->index;
  g_auto(LtsInquiry) inquiry = {
      .store = store,
      .run = run,
      .link = run->link,
      .index = index,
      .names = names,
      .request = request,
      .may_read = request->may_read,
      .may_compile = request->consent != NULL,
      .cancellable = cancellable,
      .lab = lts_lab_new(run, request->consent, cancellable),
      .why = why,
      .is_target = g_new0(guint8, index->n_symbols),
      .blocks =
          g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
      .calls = g_array_new(FALSE, FALSE, sizeof(LtsCall)),
      .paths = g_hash_table_new(NULL, NULL),
      .read = g_hash_table_new(NULL, NULL),
      .own_copies = g_hash_table_new(NULL, NULL),
      .has_unweighed = g_new0(guint8, index->n_modules),
      .exceptions = g_new0(guint8, index->n_modules),
      .overrides = lts_overrides_bind(index, run->link->settings)};
  gboolean has_failed = run->info->status == LTS_RUN_FAILED;
  if (request->symbol != LTS_NONE && load_targets(&inquiry)) {
    lts_why_explain_symbol(&inquiry);
    if (has_failed)
      lts_why_explain_failure(&inquiry);
    if (request->may_read)
      why->mismatches = lts_mismatches_find_of(index, run->inputs, request->symbol, cancellable);
    explain_calls(&inquiry);
    if (!has_failed)
      lts_why_add_flips(&inquiry);
  }
  lts_why_add_hidden_calls(&inquiry);
  if (request->symbol != LTS_NONE && (request->gains || request->assembly) && !inquiry.failure &&
      !has_failed)
    lts_why_explain_gains(&inquiry);
  if (!inquiry.failure && !has_failed)
    add_code(&inquiry);
  if (run->info->planned_by_lld)
    lts_inquiry_add(&inquiry, LTS_WHY_PLANNED_BY_LLD);
  if (request->distrust)
    lts_inquiry_add(&inquiry, LTS_WHY_NOT_TRUSTED, .value = request->distrust->message);
  if (inquiry.failure)
    g_propagate_error(error, inquiry.failure);
  return inquiry.failure ? NULL : g_steal_pointer(&why);
}
