/* bench-why-coverage WORKSPACE: asks why about every function that another module calls, and counts
 * the calls by cause. It fails if a call has no answer, or one that only repeats LLVM's words. */
#include "core/analysis/why/why.h"

#include <stdio.h>

typedef struct {
  LtsStore *store;
  const LtsRun *run;
  const LtsNames *names;
  GTree *causes; /* To their counts. */
  guint n_calls;
  guint n_unanswered;
} Tally;

static const LtsChain *find_chain(const LtsWhy *why, const LtsDef *caller) {
  for (guint i = 0; i < why->chains->len; i++) {
    const LtsChain *chain = why->chains->pdata[i];
    if (chain->caller == caller->symbol && chain->module == caller->module)
      return chain;
  }
  return NULL;
}

static gboolean is_explained(const LtsChain *chain) {
  return chain && chain->cause != LTS_WHY_NONE && chain->cause != LTS_WHY_INLINED_FOR_REASON &&
         chain->cause != LTS_WHY_REFUSED_FOR_REASON;
}

/* `callers` has an LtsDef for each call of `callee` from another module. */
static void count_calls(Tally *tally, LtsSymbolId callee, const GSList *callers) {
  LtsWhyRequest request = {.symbol = callee, .caller = LTS_NONE, .module = LTS_NONE};
  g_autoptr(LtsWhy) why = NULL;
  for (; callers; callers = callers->next) {
    const LtsDef *caller = callers->data;
    if (!why)
      why = lts_why_explain(tally->store, tally->run, tally->names, &request, NULL, NULL);
    const LtsChain *chain = why ? find_chain(why, caller) : NULL;
    const char *cause = is_explained(chain) ? lts_why_kinds[chain->cause].cause : "(no answer)";
    tally->n_calls++;
    tally->n_unanswered += !is_explained(chain);
    g_tree_insert(tally->causes, (gpointer)cause,
                  GUINT_TO_POINTER(GPOINTER_TO_UINT(g_tree_lookup(tally->causes, cause)) + 1));
  }
}

static gboolean print_cause(gpointer cause, gpointer count, gpointer data) {
  printf("%8u  %s\n", GPOINTER_TO_UINT(count), (const char *)cause);
  return FALSE;
}

int main(int argc, char **argv) {
  g_autoptr(GError) error = NULL;
  g_autoptr(LtsStore) store = lts_store_open(argc > 1 ? argv[1] : "", LTS_STORE_EXISTING, &error);
  g_autoptr(LtsRun) run = store ? lts_store_load_run(store, LTS_LATEST_RUN, &error) : NULL;
  g_autoptr(LtsNames) names = run ? lts_names_load(store, run->link->index, &error) : NULL;
  if (!names) {
    g_printerr("%s\n", error->message);
    return 1;
  }
  const LtsIndex *index = run->link->index;
  g_autofree GSList **callers = g_new0(GSList *, index->n_symbols);
  for (LtsDef *def = index->defs; def < index->defs + index->n_defs; def++)
    for (guint32 i = 0; i < def->n_calls; i++) {
      LtsSymbolId callee = lts_index_get_calls(index, def)[i].target;
      if (lts_index_find_copy(index, callee, def->module) == LTS_NONE)
        callers[callee] = g_slist_prepend(callers[callee], def);
    }
  g_autoptr(GTree) causes = g_tree_new((GCompareFunc)g_strcmp0);
  Tally tally = {store, run, names, causes};
  for (LtsSymbolId callee = 0; callee < run->link->index->n_symbols; callee++) {
    count_calls(&tally, callee, callers[callee]);
    g_slist_free(callers[callee]);
  }
  g_tree_foreach(causes, print_cause, NULL);
  printf("%u calls between modules, %u without an answer\n", tally.n_calls, tally.n_unanswered);
  return tally.n_unanswered > 0 || tally.n_calls == 0;
}
