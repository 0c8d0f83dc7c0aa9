#include "core/backend/plan/plan.h"

#include "core/backend/plan/plan-types.h"
#include "core/base/flat.h"
#include "core/base/order.h"
#include "core/base/parallel.h"
#include "core/formats/bitcodes.h"
#include "core/summary/resolutions.h"

#include <string.h>

/* What a definition brings to every plan that imports it. A large link has ten million imports, so
 * this is worked out once for each definition, and kept small. */
typedef struct __attribute__((packed)) {
  guint64 digest;
  LtsModuleId module : LTS_INDEX_BITS;
  guint32 is_literal : 1;
} Cargo;

/* Scratch space for one plan after another. */
typedef struct {
  const LtsThinLink *link;
  const Cargo *cargo; /* For each definition; NULL where only one plan is made. */
  guint64 *imported;  /* A bit for each definition. */
  guint64 *is_source; /* A bit for each module. */
  GArray *sources;    /* guint64: a rank, then a module. */
  GArray *facts;      /* guint64: what the digest covers. */
} Planner;

/* Clang leaves the number off a file's first string. */
#define FIRST_STRING ".str"

gboolean lts_name_is_numbered(const char *name) {
  const char *dot = strrchr(name, '.');
  return dot && dot[1] &&
         (dot[1 + strspn(dot + 1, G_CSET_DIGITS)] == '\0' || g_str_has_suffix(name, FIRST_STRING));
}

gboolean lts_def_is_literal(const LtsIndex *index, LtsDefId def) {
  const LtsDef *copy = &index->defs[def];
  if (copy->kind != LTS_KIND_VARIABLE || !lts_linkage_is_local(copy->linkage) ||
      (copy->flags & (LTS_DEF_CONSTANT | LTS_DEF_NOT_ELIGIBLE)) != LTS_DEF_CONSTANT)
    return FALSE;
  /* A file of the same name, with a literal of the same number, would not import this one. */
  const LtsSymbol *symbol = &index->symbols[copy->symbol];
  return symbol->first_copy == def && copy->next_copy == LTS_NONE &&
         lts_name_is_numbered(symbol->name);
}

static guint64 *new_bits(guint32 count) {
  return g_new0(guint64, count / 64 + 1);
}

static gboolean get_bit(const guint64 *bits, guint32 position) {
  return bits[position / 64] >> position % 64 & 1;
}

static void flip_bit(guint64 *bits, guint32 position) {
  bits[position / 64] ^= G_GUINT64_CONSTANT(1) << position % 64;
}

static LtsDefFate get_own_fate(LtsDefFate fate) {
  /* It becomes internal only after the modules that name it have been joined to it. */
  guint8 linkage = fate.scope == LTS_SCOPE_MERGED ? LTS_LINKAGE_EXTERNAL : fate.linkage;
  return (LtsDefFate){fate.flags & ~(guint32)LTS_DEF_ALIASED, LTS_NONE, linkage, fate.visibility};
}

static LtsDefFate get_imported_fate(LtsDefFate fate) {
  const guint32 kept = LTS_DEF_READ_ONLY | LTS_DEF_WRITE_ONLY | LTS_DEF_DSO_LOCAL;
  return (LtsDefFate){(fate.flags & kept) | LTS_DEF_LIVE, LTS_NONE, LTS_LINKAGE_EXTERNAL};
}

LtsDefFate lts_plan_get_fate(const LtsPlan *plan, LtsDefId def) {
  LtsDefFate fate = plan->link->defs[def];
  return plan->link->index->defs[def].module == plan->module ? get_own_fate(fate)
                                                             : get_imported_fate(fate);
}

static guint64 pack_fate(LtsDefFate fate) {
  return (guint64)fate.flags << 32 | (guint64)fate.linkage << 8 | fate.visibility;
}

/* GUIDs are hashes, so their sum stands for a set of them. */
static guint64 get_guid_if_dso_local(const LtsThinLink *link, LtsSymbolId symbol) {
  return lts_thin_link_is_dso_local(link, symbol) ? link->index->symbols[symbol].guid : 0;
}

guint64 lts_plan_digest_import(const LtsThinLink *link, LtsDefId def) {
  const LtsIndex *index = link->index;
  const LtsDef *body = &index->defs[index->defs[def].base];
  const LtsEdge *edges = lts_index_get_calls(index, body);
  guint64 dso_local = 0;
  for (guint32 i = 0; i < body->n_calls + body->n_refs; i++)
    dso_local += get_guid_if_dso_local(link, edges[i].target);
  guint64 guid = lts_def_is_literal(index, def) ? 0 : lts_index_get_guid(index, def);
  guint64 facts[] = {guid, pack_fate(get_imported_fate(link->defs[def])), body->n_refs, dso_local};
  return lts_hash_data(facts, sizeof facts).low;
}

static Cargo make_cargo(const LtsThinLink *link, LtsDefId def) {
  return (Cargo){lts_plan_digest_import(link, def), link->index->defs[def].module,
                 lts_def_is_literal(link->index, def)};
}

static Cargo get_cargo(const Planner *planner, LtsDefId def) {
  return planner->cargo ? planner->cargo[def] : make_cargo(planner->link, def);
}

static int compare_numbers(const void *a, const void *b) {
  guint64 left = *(const guint64 *)a;
  guint64 right = *(const guint64 *)b;
  return LTS_COMPARE(left, right);
}

static void mark_import(Planner *planner, LtsDefId def) {
  LtsModuleId source = get_cargo(planner, def).module;
  if (!get_bit(planner->imported, def))
    flip_bit(planner->imported, def);
  if (!get_bit(planner->is_source, source)) {
    flip_bit(planner->is_source, source);
    guint64 ranked = (guint64)planner->link->index->modules[source].rank << 32 | source;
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
      flip_bit(planner->imported, def);
      plan->imports[plan->n_imports++] = def;
      source.n_defs++;
      source.n_literals += get_cargo(planner, def).is_literal;
    }
  }
  flip_bit(planner->is_source, id);
  return source;
}

static void list_imports(Planner *planner, LtsPlan *plan) {
  const LtsImportList *list = &plan->link->imports[plan->module];
  GArray *sources = g_array_set_size(planner->sources, 0);
  for (guint32 i = 0; i < list->n_imported; i++)
    mark_import(planner, list->copies[i]);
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

static void add_own_module(Planner *planner, const LtsIndexModule *own) {
  for (guint32 i = 0; i < own->n_thin_defs; i++)
    add_fact(planner, pack_fate(get_own_fate(planner->link->defs[own->first_def + i])));
  guint64 dso_local = 0;
  for (guint32 i = 0; i < own->summary.n_values; i++)
    dso_local += get_guid_if_dso_local(planner->link, own->symbols[i]);
  add_fact(planner, dso_local);
}

static LtsHash make_digest(Planner *planner, const LtsPlan *plan) {
  const LtsIndex *index = planner->link->index;
  const LtsIndexModule *own = &index->modules[plan->module];
  guint64 header[] = {plan->index_flags, index->n_blocks, lts_plan_get_digits(plan, plan->module),
                      own->n_thin_defs,  plan->n_imports, plan->n_sources,
                      plan->types.low,   plan->types.high};
  g_array_append_vals(g_array_set_size(planner->facts, 0), header, G_N_ELEMENTS(header));
  add_own_module(planner, own);
  for (guint32 i = 0; i < plan->n_sources; i++)
    add_fact(planner, plan->sources[i].n_defs);
  guint first = planner->facts->len;
  guint64 *digests =
      &g_array_index(g_array_set_size(planner->facts, first + plan->n_imports), guint64, first);
  for (guint32 i = 0; i < plan->n_imports; i++)
    digests[i] = get_cargo(planner, plan->imports[i]).digest;
  return lts_hash_data(planner->facts->data, planner->facts->len * sizeof(guint64));
}

static guint32 get_index_flags(const LtsThinLink *link, const LtsIndexModule *own) {
  /* Our dso_local is settled for each symbol whether or not the link optimizes. */
  return LTS_INDEX_LINKAGE_SETTLED | LTS_INDEX_DSO_LOCAL_SETTLED |
         (link->stripped ? LTS_INDEX_DEAD_STRIPPED : 0) |
         (link->optimized ? LTS_INDEX_VARIABLES_ANALYSED : 0) |
         (link->index->is_partly_split ? LTS_INDEX_PARTLY_SPLIT : 0) |
         (link->index->resolutions ? link->index->resolutions->index_flags : 0) |
         (own->summary.index_flags & (LTS_INDEX_SPLIT_UNIT | LTS_INDEX_UNIFIED));
}

void lts_plan_add_types(const LtsPlan *plan, LtsBitWriter *writer, GString *strings) {
  if (!plan->link->index->resolutions)
    return;
  g_autoptr(GArray) named = lts_plan_list_named(plan);
  LtsTypeUsers users = {plan->link, plan->module, plan->imports, plan->n_imports, named};
  lts_plan_write_types(&users, writer, strings);
}

/* It has the whole name of a static target, so an edit of that one's module rebuilds its callers.
 */
static LtsHash digest_types(const LtsPlan *plan) {
  LtsBitWriter *writer = lts_bit_writer_new();
  g_autoptr(GString) strings = g_string_new(NULL);
  lts_plan_add_types(plan, writer, strings);
  lts_bit_writer_add_blob_block(writer, LTS_BLOCK_STRINGS, strings->str, strings->len);
  g_autoptr(GBytes) records = lts_bit_writer_finish(writer);
  return strings->len > 0 ? lts_hash_bytes(records) : (LtsHash){0};
}

static LtsPlan *make_plan(Planner *planner, LtsModuleId module) {
  const LtsThinLink *link = planner->link;
  LtsPlan *plan = g_new(LtsPlan, 1);
  *plan =
      (LtsPlan){link, module, .index_flags = get_index_flags(link, &link->index->modules[module])};
  list_imports(planner, plan);
  if (link->index->resolutions)
    plan->types = digest_types(plan);
  plan->digest = make_digest(planner, plan);
  return plan;
}

static Planner start_planner(const LtsThinLink *link, const Cargo *cargo) {
  return (Planner){.link = link,
                   .cargo = cargo,
                   .imported = new_bits(link->index->n_defs),
                   .is_source = new_bits(link->index->n_modules),
                   .sources = g_array_new(FALSE, FALSE, sizeof(guint64)),
                   .facts = g_array_new(FALSE, FALSE, sizeof(guint64))};
}

static void clear_planner(Planner *planner) {
  g_free(planner->imported);
  g_free(planner->is_source);
  g_array_unref(planner->sources);
  g_array_unref(planner->facts);
}

LtsPlan *lts_plan_new(const LtsThinLink *link, LtsModuleId module) {
  Planner planner = start_planner(link, NULL);
  LtsPlan *plan = make_plan(&planner, module);
  clear_planner(&planner);
  return plan;
}

GArray *lts_plan_list_named(const LtsPlan *plan) {
  const LtsIndex *index = plan->link->index;
  const LtsIndexModule *own = &index->modules[plan->module];
  GArray *named = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId));
  g_array_append_vals(named, own->symbols, own->summary.n_values);
  for (guint32 i = 0; i < plan->n_imports; i++) {
    const LtsDef *import = &index->defs[plan->imports[i]];
    const LtsDef *body = &index->defs[import->base];
    g_array_append_vals(named, &import->symbol, 1);
    for (guint32 edge = 0; edge < body->n_calls + body->n_refs; edge++)
      g_array_append_vals(named, &lts_index_get_calls(index, body)[edge].target, 1);
  }
  return named;
}

LtsHash lts_plan_digest_variable_order(const LtsPlan *plan) {
  const LtsIndex *index = plan->link->index;
  g_autoptr(GArray) symbols = lts_plan_list_named(plan);
  g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < symbols->len; i++)
    g_hash_table_add(named, GUINT_TO_POINTER(g_array_index(symbols, LtsSymbolId, i)));
  LtsHasher *hasher = lts_hasher_new("order of variables");
  for (guint32 i = 0; i < plan->n_sources; i++) {
    const LtsIndexModule *source = &index->modules[plan->sources[i].module];
    const LtsValue *values = source->summary.values;
    lts_hasher_add_number(hasher, i);
    for (guint32 at = 0; at < source->summary.n_values && values[at].kind == LTS_KIND_VARIABLE;
         at++) {
      LtsDefId copy = index->symbols[source->symbols[at]].first_copy;
      if (g_hash_table_contains(named, GUINT_TO_POINTER(source->symbols[at])))
        lts_hasher_add_number(
            hasher, copy != LTS_NONE && lts_def_is_literal(index, copy) ? 0 : values[at].guid);
    }
  }
  return lts_hasher_finish(hasher);
}

void lts_plan_free(LtsPlan *plan) {
  g_free(plan->sources);
  g_free(plan->imports);
  g_free(plan);
}

typedef struct {
  const LtsThinLink *link;
  Cargo *cargo;
  Planner *planners;
  GPtrArray *plans;
} Planning;

static void load_cargo_on_thread(guint module, guint thread, gpointer data) {
  Planning *planning = data;
  const LtsIndexModule *own = &planning->link->index->modules[module];
  for (LtsDefId def = own->first_def; def < own->first_def + own->summary.n_defs; def++)
    if (planning->link->defs[def].exported_for == def)
      planning->cargo[def] = make_cargo(planning->link, def);
}

static void plan_on_thread(guint module, guint thread, gpointer data) {
  Planning *planning = data;
  planning->plans->pdata[module] = make_plan(&planning->planners[thread], module);
}

GPtrArray *lts_plans_new(const LtsThinLink *link, guint n_threads) {
  g_autofree Cargo *cargo = lts_flat_new0(Cargo, link->index->n_defs);
  g_autofree Planner *planners = g_new(Planner, n_threads);
  for (guint i = 0; i < n_threads; i++)
    planners[i] = start_planner(link, cargo);
  Planning planning = {link, cargo, planners,
                       g_ptr_array_new_with_free_func((GDestroyNotify)lts_plan_free)};
  g_ptr_array_set_size(planning.plans, (int)link->index->n_modules);
  lts_parallel_for(link->index->n_modules, n_threads, load_cargo_on_thread, &planning);
  lts_parallel_for(link->index->n_modules, n_threads, plan_on_thread, &planning);
  for (guint i = 0; i < n_threads; i++)
    clear_planner(&planners[i]);
  return planning.plans;
}
