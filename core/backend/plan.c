#include "core/backend/plan.h"

#include "core/base/order.h"
#include "core/base/parallel.h"
#include "core/summary/bitcodes.h"

#define PREFETCH_DISTANCE 6

/* Scratch space for one plan after another. */
typedef struct {
  const LtsThinLink *link;
  /* For each symbol, the latest plan's stamp if that plan's module may come to name it. */
  guint32 *named;
  guint32 stamp;
  guint32 *source_stamps; /* The same for each module that it imports from. */
  guint64 *imported;      /* A bit for each definition. */
  GArray *sources;        /* guint64: a rank, then a module. */
  GArray *direct;         /* LtsSymbolId */
  GArray *facts;          /* guint64: what the digest covers. */
} Planner;

LtsDefFate lts_plan_get_fate(const LtsPlan *plan, LtsDefId def) {
  LtsDefFate fate = plan->link->defs[def];
  /* It becomes internal only after the modules that name it have been joined to it. */
  if (fate.scope == LTS_SCOPE_MERGED)
    fate.linkage = LTS_LINKAGE_EXTERNAL;
  if (plan->link->index->defs[def].module == plan->module)
    return (LtsDefFate){fate.flags & ~(guint32)LTS_DEF_ALIASED, LTS_NONE, fate.linkage,
                        fate.visibility};
  const guint32 kept = LTS_DEF_READ_ONLY | LTS_DEF_WRITE_ONLY | LTS_DEF_DSO_LOCAL;
  return (LtsDefFate){(fate.flags & kept) | LTS_DEF_LIVE, LTS_NONE, LTS_LINKAGE_EXTERNAL};
}

static int compare_numbers(const void *a, const void *b) {
  guint64 left = *(const guint64 *)a;
  guint64 right = *(const guint64 *)b;
  return LTS_COMPARE(left, right);
}

static void mark_import(Planner *planner, LtsDefId def) {
  const LtsIndex *index = planner->link->index;
  LtsModuleId source = index->defs[def].module;
  planner->imported[def / 64] |= G_GUINT64_CONSTANT(1) << def % 64;
  if (planner->source_stamps[source] != planner->stamp) {
    planner->source_stamps[source] = planner->stamp;
    guint64 ranked = (guint64)index->modules[source].module->rank << 32 | source;
    g_array_append_val(planner->sources, ranked);
  }
}

/* Appends the source's marked definitions in order, and clears the marks. */
static LtsPlanSource collect_imports(Planner *planner, LtsPlan *plan, LtsModuleId id) {
  const LtsIndexModule *module = &planner->link->index->modules[id];
  LtsPlanSource source = {id, 0};
  LtsDefId end = module->first_def + module->summary.n_defs;
  for (LtsDefId def = module->first_def; def < end;) {
    guint64 ahead = planner->imported[def / 64] >> def % 64;
    def += ahead ? (guint)__builtin_ctzll(ahead) : 64 - def % 64;
    if (ahead && def < end) {
      planner->imported[def / 64] &= ~(G_GUINT64_CONSTANT(1) << def % 64);
      plan->imports[plan->n_imports++] = def;
      source.n_defs++;
    }
  }
  return source;
}

static void list_imports(Planner *planner, LtsPlan *plan) {
  const LtsImportList *list = &plan->link->imports[plan->module];
  GArray *sources = g_array_set_size(planner->sources, 0);
  for (const LtsImport *entry = list->entries; entry < list->entries + list->n_entries; entry++)
    if (lts_import_is_taken(entry))
      mark_import(planner, entry->copy);
  g_array_sort(sources, compare_numbers);
  plan->imports = g_new(LtsDefId, list->n_imported + 1);
  plan->sources = g_new(LtsPlanSource, sources->len + 1);
  plan->n_sources = sources->len;
  for (guint i = 0; i < sources->len; i++)
    plan->sources[i] = collect_imports(planner, plan, (guint32)g_array_index(sources, guint64, i));
}

static void add_fact(Planner *planner, guint64 fact) {
  g_array_append_val(planner->facts, fact);
}

static void add_def(Planner *planner, const LtsPlan *plan, LtsDefId def) {
  const LtsIndex *index = planner->link->index;
  LtsDefFate fate = lts_plan_get_fate(plan, def);
  planner->named[index->defs[def].symbol] = planner->stamp;
  guint64 facts[] = {index->symbols[index->defs[def].symbol].guid,
                     (guint64)fate.flags << 32 | (guint64)fate.linkage << 8 | fate.visibility};
  g_array_append_vals(planner->facts, facts, G_N_ELEMENTS(facts));
}

/* In a large link every import is far from the last, so we ask for its memory in good time: first
 * for the definition, then for what that points to. */
static void add_imports(Planner *planner, const LtsPlan *plan) {
  const LtsIndex *index = planner->link->index;
  for (guint32 i = 0; i < plan->n_imports; i++) {
    if (i + 2 * PREFETCH_DISTANCE < plan->n_imports) {
      LtsDefId far = plan->imports[i + 2 * PREFETCH_DISTANCE];
      const LtsDef *near = &index->defs[plan->imports[i + PREFETCH_DISTANCE]];
      __builtin_prefetch(&index->defs[far]);
      __builtin_prefetch(&planner->link->defs[far]);
      __builtin_prefetch(&index->symbols[near->symbol]);
      __builtin_prefetch(&planner->named[near->symbol]);
      __builtin_prefetch(lts_index_get_calls(index, near));
    }
    add_def(planner, plan, plan->imports[i]);
  }
}

static void add_declaration(Planner *planner, LtsSymbolId id) {
  if (planner->named[id] == planner->stamp)
    return;
  planner->named[id] = planner->stamp;
  if (lts_thin_link_is_direct(planner->link, id))
    g_array_append_val(planner->direct, id);
}

static void list_direct(Planner *planner, const LtsPlan *plan) {
  const LtsIndex *index = planner->link->index;
  const LtsIndexModule *own = &index->modules[plan->module];
  g_array_set_size(planner->direct, 0);
  for (guint32 i = 0; i < own->summary.n_values; i++)
    add_declaration(planner, own->symbols[i]);
  for (guint32 i = 0; i < plan->n_imports; i++) {
    const LtsDef *body = &index->defs[index->defs[plan->imports[i]].base];
    const LtsEdge *edges = lts_index_get_calls(index, body);
    for (guint32 edge = 0; edge < body->n_calls + body->n_refs; edge++)
      add_declaration(planner, edges[edge].target);
  }
  add_fact(planner, planner->direct->len);
  for (guint i = 0; i < planner->direct->len; i++)
    add_fact(planner, index->symbols[g_array_index(planner->direct, LtsSymbolId, i)].guid);
}

/* Importing from a module moves every variable that both name to the end of the importer, in the
 * source's order, even one that no import mentions. That is the order in which they are emitted. */
static void add_variable_order(Planner *planner, const LtsIndexModule *source) {
  const LtsSummary *summary = &source->summary;
  for (guint32 i = 0; i < summary->n_values && summary->values[i].kind == LTS_KIND_VARIABLE; i++)
    if (planner->named[source->symbols[i]] == planner->stamp)
      add_fact(planner, summary->values[i].guid);
  add_fact(planner, 0);
}

static guint32 get_index_flags(const LtsThinLink *link, const LtsIndexModule *own) {
  /* Our dso_local is settled for each symbol whether or not the link optimizes. */
  return LTS_INDEX_LINKAGE_SETTLED | LTS_INDEX_DSO_LOCAL_SETTLED |
         (link->stripped ? LTS_INDEX_DEAD_STRIPPED : 0) |
         (link->optimized ? LTS_INDEX_VARIABLES_ANALYSED : 0) |
         (own->summary.index_flags & (LTS_INDEX_SPLIT_UNIT | LTS_INDEX_UNIFIED));
}

static LtsPlan *make_plan(Planner *planner, LtsModuleId module) {
  const LtsIndex *index = planner->link->index;
  const LtsIndexModule *own = &index->modules[module];
  LtsPlan *plan = g_new(LtsPlan, 1);
  *plan = (LtsPlan){planner->link, module, .index_flags = get_index_flags(planner->link, own)};
  planner->stamp++;
  list_imports(planner, plan);

  g_array_set_size(planner->facts, 0);
  guint64 header[] = {plan->index_flags, index->n_blocks, own->identity, own->summary.n_defs,
                      plan->n_sources};
  g_array_append_vals(planner->facts, header, G_N_ELEMENTS(header));
  for (guint32 i = 0; i < own->summary.n_defs; i++)
    add_def(planner, plan, own->first_def + i);
  for (const LtsPlanSource *source = plan->sources; source < plan->sources + plan->n_sources;
       source++) {
    add_fact(planner, index->modules[source->module].identity);
    add_fact(planner, source->n_defs);
  }
  add_imports(planner, plan);
  list_direct(planner, plan);
  for (guint32 i = 0; i < plan->n_sources; i++)
    add_variable_order(planner, &index->modules[plan->sources[i].module]);
  plan->digest = lts_hash_data(planner->facts->data, planner->facts->len * sizeof(guint64));
  return plan;
}

static Planner start_planner(const LtsThinLink *link) {
  return (Planner){.link = link,
                   .named = g_new0(guint32, link->index->n_symbols + 1),
                   .source_stamps = g_new0(guint32, link->index->n_modules),
                   .imported = g_new0(guint64, link->index->n_defs / 64 + 1),
                   .sources = g_array_new(FALSE, FALSE, sizeof(guint64)),
                   .direct = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId)),
                   .facts = g_array_new(FALSE, FALSE, sizeof(guint64))};
}

static void clear_planner(Planner *planner) {
  g_free(planner->named);
  g_free(planner->source_stamps);
  g_free(planner->imported);
  g_array_unref(planner->sources);
  g_array_unref(planner->direct);
  g_array_unref(planner->facts);
}

LtsPlan *lts_plan_new(const LtsThinLink *link, LtsModuleId module) {
  Planner planner = start_planner(link);
  LtsPlan *plan = make_plan(&planner, module);
  clear_planner(&planner);
  return plan;
}

/* Few plans are ever written, so none keeps this list. */
GArray *lts_plan_list_direct(const LtsPlan *plan) {
  Planner planner = start_planner(plan->link);
  lts_plan_free(make_plan(&planner, plan->module));
  GArray *direct = g_array_ref(planner.direct);
  clear_planner(&planner);
  return direct;
}

void lts_plan_free(LtsPlan *plan) {
  g_free(plan->sources);
  g_free(plan->imports);
  g_bytes_unref(plan->adopted);
  g_free(plan);
}

typedef struct {
  Planner *planners;
  GPtrArray *plans;
} Planning;

static void plan_on_thread(guint module, guint thread, gpointer data) {
  Planning *planning = data;
  planning->plans->pdata[module] = make_plan(&planning->planners[thread], module);
}

GPtrArray *lts_plans_new(const LtsThinLink *link, guint n_threads) {
  g_autofree Planner *planners = g_new(Planner, n_threads);
  for (guint i = 0; i < n_threads; i++)
    planners[i] = start_planner(link);
  Planning planning = {planners, g_ptr_array_new_with_free_func((GDestroyNotify)lts_plan_free)};
  g_ptr_array_set_size(planning.plans, (int)link->index->n_modules);
  lts_parallel_for(link->index->n_modules, n_threads, plan_on_thread, &planning);
  for (guint i = 0; i < n_threads; i++)
    clear_planner(&planners[i]);
  return planning.plans;
}
