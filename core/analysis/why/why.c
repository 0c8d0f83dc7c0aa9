#include "core/analysis/why/why-private.h"

#include "core/analysis/whole-costs.h"
#include "core/base/paths.h"

enum {
  /* A backend with more bytes of code, as in the full mode, takes too long to compile unasked. */
  MOST_TEXT_UNASKED = 500 * 1000,
};

static void add_note(LtsInquiry *inquiry, char *note) {
  if (g_ptr_array_find_with_equal_func(inquiry->why->notes, note, g_str_equal, NULL))
    g_free(note);
  else
    g_ptr_array_add(inquiry->why->notes, note);
}

/* Takes the failure of optional work. It becomes a note, unless it is a cancellation. */
static void tolerate(LtsInquiry *inquiry, GError *failure) {
  const LtsWhyRequest *request = inquiry->request;
  if (!inquiry->failure && (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CANCELLED) ||
                            request->confirm || request->cost_table))
    inquiry->failure = g_error_copy(failure);
  if (inquiry->may_read || inquiry->may_compile)
    add_note(inquiry, g_strdup_printf(_("This answer is from the workspace alone, without whole "
                                        "costs or details from the bitcode: %s"),
                                      failure->message));
  inquiry->may_read = inquiry->may_compile = FALSE;
  g_error_free(failure);
}

const LtsFacts *lts_inquiry_get_facts(LtsInquiry *inquiry, LtsModuleId module) {
  GError *failure = NULL;
  const LtsFacts *facts =
      inquiry->may_read ? lts_lab_get_facts(inquiry->lab, module, &failure) : NULL;
  if (failure)
    tolerate(inquiry, failure);
  return facts;
}

const LtsFunctionFacts *lts_inquiry_get_function(LtsInquiry *inquiry, LtsDefId def) {
  const LtsIndex *index = inquiry->index;
  const LtsFacts *facts = lts_inquiry_get_facts(inquiry, index->defs[def].module);
  return facts ? lts_facts_find_function(facts, index, def) : NULL;
}

gboolean lts_inquiry_may_compile(const LtsInquiry *inquiry, LtsModuleId module) {
  const LtsWhyRequest *request = inquiry->request;
  return inquiry->may_compile && lts_index_has_backend(inquiry->index, module) &&
         (inquiry->text_sizes[module] <= MOST_TEXT_UNASKED || request->confirm ||
          request->cost_table);
}

gboolean lts_inquiry_wants_place(const LtsInquiry *inquiry, const char *file, guint line) {
  const LtsWhyRequest *request = inquiry->request;
  if (!request->file || line != request->line)
    return !request->file;
  g_autofree char *readable = lts_path_dup_readable(file);
  return lts_path_is_named(file, request->file) || lts_path_is_named(readable, request->file);
}

/* The optimizer replaces an alias with its aliasee, so a call of one is a call of all. */
static void find_targets(LtsInquiry *inquiry) {
  const LtsIndex *index = inquiry->index;
  LtsSymbolId symbol = inquiry->request->symbol;
  g_array_append_val(inquiry->targets, symbol);
  LtsDefId home = lts_symbol_get_home(index, symbol);
  if (home == LTS_NONE || !(index->defs[home].flags & LTS_DEF_ALIASED))
    return;
  const LtsIndexModule *module = &index->modules[index->defs[home].module];
  for (guint32 i = 0; i < module->summary.n_defs; i++) {
    const LtsDef *def = &index->defs[module->first_def + i];
    if (def->base == index->defs[home].base && def->symbol != symbol &&
        lts_symbol_get_home(index, def->symbol) == module->first_def + i)
      g_array_append_val(inquiry->targets, def->symbol);
  }
}

static gboolean load_rows(LtsInquiry *inquiry) {
  g_autofree const LtsSymbol **callees = g_new0(const LtsSymbol *, inquiry->targets->len + 1);
  for (guint i = 0; i < inquiry->targets->len; i++)
    callees[i] = &inquiry->index->symbols[g_array_index(inquiry->targets, LtsSymbolId, i)];
  inquiry->is_target = g_new0(guint8, inquiry->index->n_symbols);
  for (guint i = 0; i < inquiry->targets->len; i++)
    inquiry->is_target[g_array_index(inquiry->targets, LtsSymbolId, i)] = TRUE;
  LtsDefId home = lts_symbol_get_home(inquiry->index, inquiry->request->symbol);
  LtsSymbolId sized = home == LTS_NONE
                          ? inquiry->request->symbol
                          : inquiry->index->defs[inquiry->index->defs[home].base].symbol;
  GError **error = &inquiry->failure;
  return (inquiry->decisions = lts_store_load_decisions(
              inquiry->store, inquiry->run, (LtsDecisionFilter){callees, LTS_NONE}, error)) &&
         (inquiry->sizes = lts_store_load_sizes(inquiry->store, inquiry->run, sized, error)) &&
         (inquiry->text_sizes = lts_store_load_text_sizes(inquiry->store, inquiry->run, error));
}

/* Whole costs can tell apart calls that had seemed alike, so the calls are listed again. */
static GArray *list_calls_with_whole_costs(LtsInquiry *inquiry) {
  lts_whole_costs_recognize(inquiry->decisions, inquiry->link->settings);
  GArray *calls = lts_why_list_calls(inquiry);
  g_autoptr(GArray) modules = g_array_new(FALSE, FALSE, sizeof(LtsModuleId));
  for (guint i = 0; i < MIN(calls->len, inquiry->request->n_detailed); i++) {
    const LtsCall *call = &g_array_index(calls, LtsCall, i);
    if (call->decision && call->decision->cost_state == LTS_COST_PARTIAL &&
        lts_inquiry_may_compile(inquiry, call->module) && !lts_ids_contain(modules, call->module))
      g_array_append_val(modules, call->module);
    if (call->decision && inquiry->may_compile && !lts_inquiry_may_compile(inquiry, call->module))
      add_note(inquiry, g_strdup(_("A backend of this size is not compiled unasked; --confirm "
                                   "takes its whole costs and tries the flip.")));
  }
  if (modules->len == 0)
    return calls;
  g_array_unref(calls);
  GError *failure = NULL;
  if (!lts_whole_costs_take(inquiry->store, inquiry->run, inquiry->lab, modules, inquiry->decisions,
                            &failure))
    tolerate(inquiry, failure);
  return lts_why_list_calls(inquiry);
}

static void explain_origin(LtsInquiry *inquiry, const LtsCall *call, LtsChain *chain) {
  if (!call->edge)
    lts_why_add_step(chain->steps, LTS_WHY_CALL, "moved",
                     _("The call came into %s at the link: with a function that was inlined there, "
                       "or from a pointer that became known."),
                     chain->caller_name);
  else if (inquiry->run->backends[inquiry->index->defs[call->body].module].leader != call->module)
    lts_why_add_step(chain->steps, LTS_WHY_CALL, "imported caller",
                     _("This is the copy of %s that is imported from %s."), chain->caller_name,
                     lts_inquiry_def_module_name(inquiry, call->body));
  if (call->edge && call->edge->hotness != LTS_HOTNESS_UNKNOWN)
    lts_why_add_step(chain->steps, LTS_WHY_CALL, lts_hotness_get_name(call->edge->hotness),
                     call->edge->hotness == LTS_HOTNESS_COLD ? _("The profile shows it to be cold.")
                     : call->edge->hotness == LTS_HOTNESS_NONE
                         ? _("The profile shows it to be neither hot nor cold.")
                         : _("The profile shows it to be hot."));
}

static void explain_call(LtsInquiry *inquiry, const LtsCall *call) {
  const LtsInline *decision = call->decision ? &call->decision->call : NULL;
  LtsSiteFacts place = {.file = ""};
  if (decision)
    place =
        (LtsSiteFacts){.file = decision->file, .line = decision->line, .column = decision->column};
  LtsChain *chain = lts_inquiry_add_chain(inquiry, call->module, call->caller,
                                          decision ? decision->caller : NULL, &place);
  chain->n_decisions = call->count;
  if (!decision && !(inquiry->link->defs[call->body].flags & LTS_DEF_LIVE)) {
    chain->cause = "dead caller";
    lts_why_add_step(chain->steps, LTS_WHY_LIVENESS, chain->cause,
                     _("%s is dead here, so the call is not in the program."), chain->caller_name);
    return;
  }
  if (!lts_index_has_backend(inquiry->index, call->module)) {
    chain->cause = "full LTO";
    lts_why_add_step(
        chain->steps, LTS_WHY_INLINING, chain->cause,
        _("This module was compiled with -flto=full, so lld optimizes it in the final link, where "
          "decisions are not recorded. It sees the bodies of other such modules alone."));
    chain->flip.sentence = g_strdup(_("Compile it with -flto=thin to see and steer its calls."));
    return;
  }
  explain_origin(inquiry, call, chain);
  lts_why_explain_inlining(inquiry, call, lts_why_explain_import(inquiry, call, chain), chain);
}

typedef struct {
  const LtsInquiry *inquiry;
  const GArray *calls;
} Details;

static gboolean add_details(guint item, gpointer data, GError **error) {
  const LtsInquiry *inquiry = ((Details *)data)->inquiry;
  const LtsCall *call = &g_array_index(((Details *)data)->calls, LtsCall, item);
  LtsChain *chain = inquiry->why->chains->pdata[item];
  if (!chain->flip.sentence && !lts_why_find_flip(inquiry, call, chain, error))
    return FALSE;
  if (!lts_inquiry_may_compile(inquiry, call->module))
    return TRUE;
  return (!inquiry->request->confirm || !chain->flip.assignment ||
          lts_why_confirm_flip(inquiry, call, chain, error)) &&
         (!inquiry->request->cost_table || lts_why_tabulate_cost(inquiry, call, chain, error));
}

/* Measuring takes many compiles, so only the first flip's size is measured. */
static void add_prices(LtsInquiry *inquiry, guint n_detailed) {
  LtsChain **chains = (LtsChain **)inquiry->why->chains->pdata;
  gboolean measure = inquiry->may_compile;
  for (guint i = 0; i < n_detailed; i++) {
    LtsFlip *flip = &chains[i]->flip;
    for (guint j = 0; j < i && flip->assignment && !flip->price; j++)
      if (g_strcmp0(chains[j]->flip.assignment, flip->assignment) == 0 &&
          g_strcmp0(chains[j]->flip.also, flip->also) == 0) {
        flip->price = g_strdup(chains[j]->flip.price);
        flip->text_change = chains[j]->flip.text_change;
      }
    if (!flip->assignment || flip->price)
      continue;
    GError *failure = NULL;
    if (!lts_why_price_flip(inquiry, flip, measure, &failure))
      tolerate(inquiry, failure);
    measure = FALSE;
  }
}

static void explain_calls(LtsInquiry *inquiry) {
  g_autoptr(GArray) calls = list_calls_with_whole_costs(inquiry);
  for (guint i = 0; i < calls->len; i++)
    explain_call(inquiry, &g_array_index(calls, LtsCall, i));
  guint n_detailed = MIN(calls->len, inquiry->request->n_detailed);
  GError *failure = NULL;
  /* After a failure nothing is compiled, so the second round cannot fail. */
  while (!lts_lab_for_each(n_detailed, add_details, &(Details){inquiry, calls}, &failure))
    tolerate(inquiry, g_steal_pointer(&failure));
  if (!inquiry->request->no_prices)
    add_prices(inquiry, n_detailed);
}

static void note_no_calls(LtsInquiry *inquiry) {
  const LtsWhyRequest *request = inquiry->request;
  if (request->file)
    add_note(inquiry, g_strdup_printf(_("No call of it is known at %s:%u. Places need debug info, "
                                        "which -g or -gline-tables-only adds."),
                                      request->file, request->line));
  else if (request->caller != LTS_NONE || request->module != LTS_NONE)
    add_note(inquiry, g_strdup(_("No call of it from there reached the link. If the source has "
                                 "one, the compiler had inlined or removed it; with -g, an inlined "
                                 "one is shown.")));
}

static void clear_inquiry(LtsInquiry *inquiry) {
  lts_lab_free(inquiry->lab);
  g_array_unref(inquiry->targets);
  g_hash_table_unref(inquiry->paths);
  g_clear_pointer(&inquiry->decisions, lts_decisions_free);
  g_clear_pointer(&inquiry->sizes, g_array_unref);
  g_free(inquiry->text_sizes);
  g_free(inquiry->is_target);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsInquiry, clear_inquiry)

LtsWhy *lts_why_explain(LtsStore *store, const LtsRun *run, const LtsNames *names,
                        const LtsWhyRequest *request, GCancellable *cancellable, GError **error) {
  g_autoptr(LtsWhy) why = lts_why_new();
  g_auto(LtsInquiry) inquiry = {
      .store = store,
      .run = run,
      .link = run->link,
      .index = run->link->index,
      .names = names,
      .request = request,
      .may_read = request->may_read,
      .may_compile = request->may_compile,
      .cancellable = cancellable,
      .lab = lts_lab_new(run, cancellable),
      .why = why,
      .targets = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId)),
      .paths = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
  if (run->info->planned_by_lld)
    add_note(&inquiry, g_strdup(_("lld's thin link planned this run. The inliner's decisions are "
                                  "real; liveness, scopes, imports and their flips are ltoscope's "
                                  "estimate of lld's.")));
  if (request->symbol != LTS_NONE) {
    find_targets(&inquiry);
    if (load_rows(&inquiry)) {
      lts_why_explain_symbol(&inquiry);
      explain_calls(&inquiry);
    }
  }
  lts_why_add_hidden_calls(&inquiry);
  if (why->chains->len == 0 && request->symbol != LTS_NONE)
    note_no_calls(&inquiry);
  if (!inquiry.failure)
    return g_steal_pointer(&why);
  g_propagate_error(error, inquiry.failure);
  return NULL;
}
