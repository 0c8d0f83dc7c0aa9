/* Function attributes: `nounwind` and `norecurse`, carried up the call graph across modules.
 *
 * A function cannot unwind if it throws nothing itself and none of its callees can; likewise for
 * recursion. Callees are settled before their callers, a cycle at a time. LLVM does this only with
 * -disable-thinlto-funcattrs=0.
 *
 * In LLVM: thinLTOPropagateFunctionAttrs().
 */
#include "core/thinlink/passes.h"

#include "core/base/flat.h"
#include "core/base/order.h"

/* A symbol on the path of the depth-first search, which is kept here and not on the C stack. */
typedef struct {
  LtsSymbolId symbol;
  guint32 next_call;
  guint32 lowest; /* The earliest visit that it can reach, among those still open. */
} Frame;

typedef struct {
  LtsThinLink *link;
  LtsDefId *bodies; /* For each symbol: the code that it stands for, or LTS_NONE. */
  guint32 *visits;  /* 0 before its visit, LTS_NONE once its cycle is settled. */
  guint32 n_visits;
  GArray *path; /* Frame */
  GArray *open; /* LtsSymbolId: visited, and in no settled cycle yet. */
} Walk;

/* The code that a call to the symbol runs, if we know it and all that it calls directly. */
static LtsDefId find_body(const LtsThinLink *link, LtsSymbolId symbol) {
  const LtsIndex *index = link->index;
  LtsDefId local = LTS_NONE;
  LTS_FOR_EACH_COPY (copy, index, symbol) {
    guint32 flags = link->stripped ? link->defs[copy].flags : index->defs[copy].flags;
    if (!(flags & LTS_DEF_LIVE))
      continue;
    LtsDefId body = index->defs[copy].base;
    if (index->defs[body].kind != LTS_KIND_FUNCTION ||
        (index->defs[body].flags & LTS_DEF_HAS_UNKNOWN_CALL))
      return LTS_NONE;
    /* LLVM takes a promoted static for a copy that did not prevail, and so learns nothing of it. */
    if (link->defs[copy].scope == LTS_SCOPE_PROMOTED && !(flags & LTS_DEF_ALIASED))
      continue;
    LtsLinkage linkage = link->defs[copy].linkage;
    /* No copy in the full-LTO part prevails either, as far as the index knows. */
    LtsLinkage written = index->defs[copy].linkage;
    if ((flags & LTS_DEF_FULL_LTO) && !lts_linkage_is_local(written) &&
        !(written == LTS_LINKAGE_EXTERNAL &&
          (lts_linkage_is_local(linkage) || (flags & LTS_DEF_ALIASED))))
      continue;
    if (lts_linkage_is_local(linkage)) {
      if (local != LTS_NONE)
        return LTS_NONE;
      local = body;
    } else if (linkage == LTS_LINKAGE_EXTERNAL || (linkage != LTS_LINKAGE_AVAILABLE_EXTERNALLY &&
                                                   copy == index->symbols[symbol].prevailing)) {
      return local != LTS_NONE ? local : body;
    }
  }
  return local;
}

static guint32 infer_flags(Walk *walk, const LtsSymbolId *cycle, guint32 length) {
  const LtsIndex *index = walk->link->index;
  guint32 flags = LTS_DEF_NO_UNWIND | (length == 1 ? LTS_DEF_NO_RECURSE : 0);
  for (guint32 i = 0; i < length; i++) {
    LtsDefId body = walk->bodies[cycle[i]];
    if (body == LTS_NONE)
      return 0;
    const LtsDef *def = &index->defs[body];
    if (def->flags & LTS_DEF_MAY_THROW)
      flags &= ~(guint32)LTS_DEF_NO_UNWIND;
    for (guint32 call = 0; call < def->n_calls; call++) {
      LtsDefId callee = walk->bodies[lts_index_get_calls(index, def)[call].target];
      flags &= callee == LTS_NONE ? 0 : walk->link->defs[callee].flags;
    }
  }
  return flags;
}

/* The cycle is `first` and all that was opened after it. */
static void settle_cycle(Walk *walk, LtsSymbolId first) {
  guint32 start = walk->open->len - 1;
  while (g_array_index(walk->open, LtsSymbolId, start) != first)
    start--;
  const LtsSymbolId *cycle = &g_array_index(walk->open, LtsSymbolId, start);
  guint32 length = walk->open->len - start;
  guint32 flags = infer_flags(walk, cycle, length);
  for (guint32 i = 0; i < length; i++) {
    walk->visits[cycle[i]] = LTS_NONE;
    LTS_FOR_EACH_COPY (copy, walk->link->index, cycle[i])
      if (walk->link->index->defs[copy].kind == LTS_KIND_FUNCTION)
        walk->link->defs[copy].flags |= flags;
  }
  g_array_set_size(walk->open, start);
}

/* The graph follows each symbol's first copy. */
static const LtsDef *get_node(const LtsIndex *index, LtsSymbolId symbol) {
  static const LtsDef leaf = {0};
  LtsDefId first = index->symbols[symbol].first_copy;
  return first == LTS_NONE ? &leaf : &index->defs[index->defs[first].base];
}

static void enter(Walk *walk, LtsSymbolId symbol) {
  Frame frame = {symbol, 0, walk->visits[symbol] = ++walk->n_visits};
  g_array_append_val(walk->path, frame);
  g_array_append_val(walk->open, symbol);
}

/* Tarjan's algorithm for strongly connected components. */
static void walk_from(Walk *walk, LtsSymbolId root) {
  const LtsIndex *index = walk->link->index;
  enter(walk, root);
  while (walk->path->len > 0) {
    Frame *top = &g_array_index(walk->path, Frame, walk->path->len - 1);
    const LtsDef *node = get_node(index, top->symbol);
    if (top->next_call < node->n_calls) {
      LtsSymbolId callee = lts_index_get_calls(index, node)[top->next_call++].target;
      if (walk->visits[callee])
        top->lowest = MIN(top->lowest, walk->visits[callee]);
      else
        enter(walk, callee);
      continue;
    }
    if (top->lowest == walk->visits[top->symbol])
      settle_cycle(walk, top->symbol);
    else
      top[-1].lowest = MIN(top[-1].lowest, top->lowest);
    g_array_set_size(walk->path, walk->path->len - 1);
  }
}

static int compare_guids(gconstpointer a, gconstpointer b, gpointer data) {
  const LtsSymbol *symbols = data;
  return LTS_COMPARE(symbols[*(const LtsSymbolId *)a].guid, symbols[*(const LtsSymbolId *)b].guid);
}

/* Like LLVM, we start from the functions that nobody calls, in order of GUID. Its search for them
 * marks a callee as called before it looks into it, and so never does: only the calls of functions
 * that it comes to first count. */
static void walk_from_roots(Walk *walk) {
  const LtsIndex *index = walk->link->index;
  g_autofree LtsSymbolId *functions = lts_flat_new0(LtsSymbolId, index->n_symbols);
  guint32 n_functions = 0;
  for (LtsSymbolId symbol = 0; symbol < index->n_symbols; symbol++) {
    LtsDefId first = index->symbols[symbol].first_copy;
    if (first != LTS_NONE && index->defs[first].kind == LTS_KIND_FUNCTION)
      functions[n_functions++] = symbol;
  }
  g_qsort_with_data(functions, (int)n_functions, sizeof *functions, compare_guids, index->symbols);

  g_autofree gboolean *called = lts_flat_new0(gboolean, index->n_symbols);
  for (guint32 i = 0; i < n_functions; i++) {
    const LtsDef *node = get_node(index, functions[i]);
    guint32 n_calls = called[functions[i]] ? 0 : node->n_calls;
    for (guint32 call = 0; call < n_calls; call++)
      called[lts_index_get_calls(index, node)[call].target] = TRUE;
  }
  for (guint32 i = 0; i < n_functions; i++)
    if (!called[functions[i]] && !walk->visits[functions[i]])
      walk_from(walk, functions[i]);
}

void lts_propagate_attributes(LtsThinLink *link) {
  const LtsIndex *index = link->index;
  if (lts_settings_get(link->settings, LTS_KNOB_DISABLE_THINLTO_FUNCATTRS) != 0)
    return;
  g_autofree LtsDefId *bodies = lts_flat_new0(LtsDefId, index->n_symbols);
  for (LtsSymbolId symbol = 0; symbol < index->n_symbols; symbol++)
    bodies[symbol] = find_body(link, symbol);
  g_autofree guint32 *visits = lts_flat_new0(guint32, index->n_symbols);
  g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(Frame));
  g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId));
  walk_from_roots(&(Walk){link, bodies, visits, 0, path, open});
}
