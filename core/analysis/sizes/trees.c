#include "core/analysis/sizes/trees.h"

#include "core/analysis/lab.h"
#include "core/base/order.h"
#include "core/base/parallel.h"
#include "core/store/outcomes.h"

#include <math.h>

#define DEEPEST_ESTIMATE 16

/* A function as the inliner left it. */
typedef struct {
  guint64 guid;
  const char *name;
  double instructions; /* With those of all that it inlined. */
  GArray *callees;     /* Callee */
  gboolean is_open;    /* It is on the path that is being unfolded. */
} Body;

typedef struct {
  Body *body;
  guint copies;
  double instructions;
} Callee;

static void free_body(gpointer body) {
  g_array_unref(((Body *)body)->callees);
  g_free(body);
}

static Body *get_body(GHashTable *bodies, const LtsIndex *index, guint64 guid, const char *name) {
  Body *body = g_hash_table_lookup(bodies, GSIZE_TO_POINTER(guid));
  if (body)
    return body;
  LtsSymbolId symbol = lts_index_find_symbol(index, guid);
  LtsDefId home = symbol == LTS_NONE ? LTS_NONE : lts_symbol_get_home(index, symbol);
  guint32 size = home == LTS_NONE ? 0 : index->defs[index->defs[home].base].instructions;
  body = g_new(Body, 1);
  *body = (Body){guid, name, MAX(size, 2) - 1, g_array_new(FALSE, FALSE, sizeof(Callee))};
  g_hash_table_insert(bodies, GSIZE_TO_POINTER(guid), body);
  return body;
}

static int largest_first(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(((const Callee *)b)->instructions, ((const Callee *)a)->instructions);
}

static void unfold(LtsCodeFacts *facts, Body *body, LtsInlineNode node) {
  node.guid = body->guid;
  node.name = g_string_chunk_insert_const(facts->text, body->name);
  g_array_append_val(facts->nodes, node);
  if (body->is_open || node.depth >= DEEPEST_ESTIMATE)
    return;
  body->is_open = TRUE;
  g_array_sort(body->callees, largest_first);
  for (guint i = 0; i < body->callees->len; i++) {
    const Callee *callee = &g_array_index(body->callees, Callee, i);
    double bytes = floor((double)node.bytes * callee->instructions / body->instructions);
    guint64 copies = MIN((guint64)node.copies * callee->copies, G_MAXUINT32);
    if (bytes >= 1)
      unfold(facts, callee->body,
             (LtsInlineNode){.bytes = (guint64)bytes,
                             .depth = node.depth + 1,
                             .copies = (guint32)copies,
                             .at_link = TRUE});
  }
  body->is_open = FALSE;
}

/* Shares out each function's bytes by the instructions of what went into it. The inliner works from
 * callees to callers, so a callee has all of its own by then. */
static void estimate(LtsCodeFacts *facts, const LtsIndex *index, const LtsOutcome *outcome) {
  g_autoptr(GHashTable) bodies = g_hash_table_new_full(NULL, NULL, NULL, free_body);
  g_autoptr(GHashTable) pairs = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < outcome->inlines->len; i++) {
    const LtsInline *call = &g_array_index(outcome->inlines, LtsInline, i);
    if (!lts_inline_is_done(call))
      continue;
    Body *caller = get_body(bodies, index, call->caller_guid, call->caller);
    Body *body = get_body(bodies, index, call->callee_guid, call->callee);
    gpointer pair = GSIZE_TO_POINTER(call->caller_guid * 31 + call->callee_guid);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(pairs, pair));
    if (!number) {
      number = g_array_append_val(caller->callees, ((Callee){body}))->len;
      g_hash_table_insert(pairs, pair, GUINT_TO_POINTER(number));
    }
    double instructions = MIN(body->instructions, G_MAXUINT32);
    g_array_index(caller->callees, Callee, number - 1).copies++;
    g_array_index(caller->callees, Callee, number - 1).instructions += instructions;
    caller->instructions += instructions;
  }
  for (guint i = 0; i < outcome->emitted->len; i++) {
    const LtsEmitted *code = &g_array_index(outcome->emitted, LtsEmitted, i);
    Body *body = g_hash_table_lookup(bodies, GSIZE_TO_POINTER(code->guid));
    if (body && body->callees->len > 0)
      unfold(facts, body, (LtsInlineNode){.bytes = code->bytes, .copies = 1});
  }
  lts_inline_nodes_settle(facts->nodes);
  facts->method = g_hash_table_size(bodies) ? LTS_TREES_FROM_SUMMARY : LTS_TREES_EMPTY;
}

static GHashTable *list_sizes(const LtsOutcome *outcome) {
  GHashTable *sizes = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < outcome->emitted->len; i++) {
    const LtsEmitted *code = &g_array_index(outcome->emitted, LtsEmitted, i);
    g_hash_table_insert(sizes, GSIZE_TO_POINTER(code->guid), GSIZE_TO_POINTER(code->bytes));
  }
  return sizes;
}

/* Line tables are not meant to change code. Where they have, a function's tree is scaled to its
 * real size. */
static void adopt(LtsCodeFacts *facts, const LtsOutcome *side, const LtsOutcome *real) {
  g_autoptr(LtsCodeFacts) made = lts_code_facts_unpack(side->code);
  g_autoptr(GHashTable) side_sizes = list_sizes(side);
  g_autoptr(GHashTable) real_sizes = list_sizes(real);
  if (!made || made->method == LTS_TREES_MISSING)
    return;
  facts->method = LTS_TREES_ON_THE_SIDE;
  double scale = 1;
  for (guint i = 0; i < made->nodes->len; i++) {
    LtsInlineNode node = g_array_index(made->nodes, LtsInlineNode, i);
    gpointer key = GSIZE_TO_POINTER(node.guid);
    if (node.depth == 0)
      scale = (double)GPOINTER_TO_SIZE(g_hash_table_lookup(real_sizes, key)) /
              (double)MAX(GPOINTER_TO_SIZE(g_hash_table_lookup(side_sizes, key)), 1);
    if (scale != 1)
      facts->method = LTS_TREES_SCALED;
    node.bytes = (guint64)round((double)node.bytes * scale);
    node.name = g_string_chunk_insert_const(facts->text, node.name);
    if (scale > 0)
      g_array_append_val(facts->nodes, node);
  }
  lts_inline_nodes_settle(facts->nodes);
}

/* Half of the work on an import is done on any function. */
static guint64 count_instructions(const LtsRun *run, const GArray *leaders) {
  const LtsIndex *index = run->link->index;
  g_autofree gboolean *is_wanted = g_new0(gboolean, index->n_modules + 1);
  for (guint i = 0; i < leaders->len; i++)
    is_wanted[g_array_index(leaders, LtsModuleId, i)] = TRUE;
  guint64 count = 0;
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    if (!is_wanted[run->backends[module].leader])
      continue;
    count += run->link->imports[module].n_instructions / 2;
    for (guint32 i = 0; i < index->modules[module].summary.n_defs; i++)
      count += index->defs[index->modules[module].first_def + i].instructions;
  }
  return count;
}

/* NULL if they may not be compiled, or cannot be: the cache may have lost their bitcode. */
static GPtrArray *compile_on_the_side(const LtsRun *run, const GArray *modules, LtsEffort effort,
                                      GCancellable *cancellable) {
  if (!effort.consent || modules->len == 0 ||
      count_instructions(run, modules) > effort.instructions)
    return NULL;
  g_autoptr(LtsLab) lab = lts_lab_new(run, effort.consent, cancellable);
  return lts_lab_make_outcomes(lab, LTS_LAB_WITH_LINES, run->info->settings, modules, NULL);
}

typedef struct {
  const LtsRun *run;
  const GArray *modules;
  GPtrArray *all; /* Their LtsCodeFacts. */
  LtsCache *cache;
  GCancellable *cancellable;
} Estimating;

/* Threads cannot share the workspace, so this leaves what the cache has lost. */
static void estimate_from_cache(guint item, guint thread, gpointer data) {
  const Estimating *self = data;
  LtsCodeFacts *facts = self->all->pdata[item];
  if (facts->method != LTS_TREES_MISSING || g_cancellable_is_cancelled(self->cancellable))
    return;
  g_autoptr(LtsOutcome) outcome = lts_outcome_load(
      NULL, self->cache, self->run, g_array_index(self->modules, LtsModuleId, item), NULL);
  if (outcome)
    estimate(facts, self->run->link->index, outcome);
}

GPtrArray *lts_trees_load(LtsStore *store, const LtsRun *run, const GArray *modules,
                          LtsEffort effort, GCancellable *cancellable, GError **error) {
  g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)lts_code_facts_free);
  g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(LtsModuleId));
  for (guint i = 0; i < modules->len; i++) {
    LtsModuleId module = g_array_index(modules, LtsModuleId, i);
    LtsCodeFacts *facts = lts_store_load_code(store, run, module, LTS_CODE_TREES, NULL, error);
    if (!facts)
      return NULL;
    g_ptr_array_add(all, facts);
    if (facts->method == LTS_TREES_MISSING)
      g_array_append_val(missing, module);
  }
  g_autoptr(GPtrArray) side = compile_on_the_side(run, missing, effort, cancellable);
  g_autoptr(LtsCache) cache = missing->len ? lts_cache_open(NULL) : NULL;
  if (cache && !side)
    lts_parallel_for(modules->len, g_get_num_processors(), estimate_from_cache,
                     &(Estimating){run, modules, all, cache, cancellable});
  for (guint i = 0, n_missing = 0; i < modules->len; i++) {
    LtsCodeFacts *facts = all->pdata[i];
    LtsModuleId module = g_array_index(modules, LtsModuleId, i);
    if (facts->method != LTS_TREES_MISSING)
      continue;
    g_autoptr(LtsOutcome) real = lts_outcome_load(store, cache, run, module, error);
    if (!real || g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    if (side)
      adopt(facts, side->pdata[n_missing++], real);
    /* The cache has them too, for a workspace that is read-only or busy. */
    if (facts->method != LTS_TREES_MISSING)
      lts_store_save_trees(store, run, module, facts, NULL);
    else
      estimate(facts, run->link->index, real);
  }
  return g_steal_pointer(&all);
}
