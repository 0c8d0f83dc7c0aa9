#include "core/backend/plan/unit.h"

#include "core/base/i18n.h"
#include "core/settings/call-rules.h"
#include "core/thinlink/overrides.h"
#include "core/thinlink/partition/partition.h"

static void free_unit(gpointer data) {
  LtsUnit *unit = data;
  g_ptr_array_unref(unit->plans);
  g_array_unref(unit->overrides);
  g_array_unref(unit->rulings);
  g_clear_pointer(&unit->calls, g_ptr_array_unref);
  g_clear_pointer(&unit->merged, g_array_unref);
  g_free(unit->dwarf_name);
  g_free(unit);
}

/* lld numbers the .dwo files as it does its tasks, of which the first are the full-LTO ones. */
static LtsUnit *new_unit(const LtsConfig *config, guint position, gboolean merged) {
  LtsUnit *unit = g_new0(LtsUnit, 1);
  unit->config = config;
  unit->plans = g_ptr_array_new();
  unit->overrides = g_array_new(FALSE, FALSE, sizeof(LtsJobOverride));
  unit->rulings = g_array_new(FALSE, FALSE, sizeof(LtsCallRuling));
  unit->merged = merged ? g_array_new(FALSE, FALSE, sizeof(guint64)) : NULL;
  const LtsBackendOptions *options = &config->line->backend;
  if (options->dwo_directory) {
    g_autofree char *file = g_strdup_printf("%u.dwo", options->n_full_partitions + position);
    unit->dwarf_name = g_build_filename(options->dwo_directory, file, NULL);
  }
  return unit;
}

static gboolean has_body(const LtsPlan *plan, LtsSymbolId symbol) {
  const LtsIndex *index = plan->link->index;
  for (guint32 i = 0; i < plan->n_imports; i++)
    if (index->defs[plan->imports[i]].symbol == symbol)
      return TRUE;
  return lts_index_find_copy(index, symbol, plan->module) != LTS_NONE;
}

static void add_overrides(LtsUnit *unit, const LtsPlan *plan, const GArray *overrides) {
  for (guint i = 0; i < overrides->len; i++) {
    const LtsBoundOverride *from = &g_array_index(overrides, LtsBoundOverride, i);
    gboolean force = from->kind == LTS_OVERRIDE_FORCE_INLINE;
    if ((force || from->kind == LTS_OVERRIDE_FORBID_INLINE) &&
        (from->module == LTS_NONE || from->module == plan->module) &&
        has_body(plan, from->symbol)) {
      LtsJobOverride to = {plan->link->index->symbols[from->symbol].guid,
                           force ? LTS_JOB_ALWAYS_INLINE : LTS_JOB_NOINLINE};
      g_array_append_val(unit->overrides, to);
    }
  }
}

static void add_calls(LtsUnit *unit, const LtsPlan *plan) {
  const LtsIndex *index = plan->link->index;
  const LtsIndexModule *own = &index->modules[plan->module];
  g_autoptr(GHashTable) bodies = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint32 i = 0; i < own->summary.n_defs + plan->n_imports; i++) {
    LtsDefId def = i < plan->n_imports ? plan->imports[i] : own->first_def + i - plan->n_imports;
    g_hash_table_add(bodies, (gpointer)index->symbols[index->defs[def].symbol].name);
  }
  if (!unit->calls)
    unit->calls = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  for (GStrv rule = plan->link->settings->calls; *rule; rule++) {
    const char *call = lts_rule_get_call(*rule);
    g_autofree char *callee = g_strndup(call, strcspn(call, "@"));
    if (g_hash_table_contains(bodies, callee))
      g_ptr_array_add(unit->calls, g_strdup(*rule));
  }
}

static void add_plan(LtsUnit *unit, LtsPlan *plan) {
  const LtsIndex *index = plan->link->index;
  const LtsIndexModule *own = &index->modules[plan->module];
  g_ptr_array_add(unit->plans, plan);
  if (plan->link->settings->calls)
    add_calls(unit, plan);
  /* An import is optimized too, but only what is inlined of it reaches the code generator. */
  unit->work += 2 * lts_thin_link_weigh_module(plan->link, plan->module) + 200 +
                plan->link->imports[plan->module].n_instructions;
  for (guint32 i = 0; unit->merged && i < own->summary.n_defs; i++)
    if (plan->link->defs[own->first_def + i].scope == LTS_SCOPE_MERGED)
      g_array_append_val(unit->merged, index->symbols[index->defs[own->first_def + i].symbol].guid);
}

static LtsHash make_key(const LtsUnit *unit) {
  LtsHasher *hasher = lts_hasher_new(unit->merged ? "merged unit" : "unit");
  lts_hasher_add_hash(hasher, unit->config->key);
  lts_hasher_add_text(hasher, unit->dwarf_name);
  lts_hasher_add_data(hasher, unit->overrides->data, unit->overrides->len * sizeof(LtsJobOverride));
  lts_hasher_add_data(hasher, unit->rulings->data, unit->rulings->len * sizeof(LtsCallRuling));
  lts_hasher_add_number(hasher,
                        unit->calls && lts_unit_get_plan(unit, 0)->link->settings->wants_sites);
  if (unit->merged)
    lts_hasher_add_data(hasher, unit->merged->data, unit->merged->len * sizeof(guint64));
  for (guint i = 0; i < unit->plans->len; i++) {
    const LtsPlan *plan = lts_unit_get_plan(unit, i);
    lts_hasher_add_hash(hasher, plan->link->index->modules[plan->module].module->bitcode.content);
    lts_hasher_add_hash(hasher, plan->digest);
  }
  return lts_hasher_finish(hasher);
}

/* The position of each module's unit among all of the link's, or LTS_NONE. */
static guint *number_units(const LtsThinLink *link) {
  guint *positions = g_new(guint, link->index->n_modules), n_units = 0;
  for (LtsModuleId module = 0; module < link->index->n_modules; module++)
    positions[module] = !lts_index_has_backend(link->index, module) ? LTS_NONE
                        : link->partition_of                        ? link->partition_of[module]
                                                                    : n_units++;
  return positions;
}

GPtrArray *lts_unit_make_plans(const LtsThinLink *link, LtsModuleId member) {
  g_autofree guint *positions = number_units(link);
  GPtrArray *plans = g_ptr_array_new_with_free_func((GDestroyNotify)lts_plan_free);
  for (LtsModuleId module = 0; module < link->index->n_modules; module++)
    if (module == member ||
        (positions[module] == positions[member] && positions[module] != LTS_NONE))
      g_ptr_array_add(plans, lts_plan_new(link, module));
  return plans;
}

GPtrArray *lts_units_new(GPtrArray *plans, const LtsConfig *config) {
  const LtsThinLink *link = ((LtsPlan *)plans->pdata[0])->link;
  g_autoptr(GArray) overrides = lts_overrides_bind(link->index, link->settings);
  g_autofree guint *positions = number_units(link);
  g_autofree LtsUnit **by_position = g_new0(LtsUnit *, link->index->n_modules);
  GPtrArray *units = g_ptr_array_new_with_free_func(free_unit);
  for (guint i = 0; i < plans->len; i++) {
    LtsPlan *plan = plans->pdata[i];
    guint position = positions[plan->module];
    if (position == LTS_NONE)
      continue;
    if (!by_position[position])
      g_ptr_array_add(units, by_position[position] =
                                 new_unit(config, position, link->partition_of != NULL));
    add_plan(by_position[position], plan);
    add_overrides(by_position[position], plan, overrides);
  }
  for (guint i = 0; i < units->len; i++)
    ((LtsUnit *)units->pdata[i])->key = make_key(units->pdata[i]);
  return units;
}

void lts_unit_add_rulings(LtsUnit *unit, const LtsCallRuling *rulings, guint count) {
  g_array_append_vals(unit->rulings, rulings, count);
  unit->key = make_key(unit);
}

void lts_unit_add_override(LtsUnit *unit, LtsJobOverride override) {
  g_array_append_val(unit->overrides, override);
  unit->key = make_key(unit);
}

char *lts_unit_dup_name(const LtsUnit *unit) {
  const LtsPlan *first = lts_unit_get_plan(unit, 0);
  const char *name = first->link->index->modules[first->module].module->name;
  guint n_more = unit->plans->len - 1;
  if (n_more == 0)
    return g_strdup(name);
  return g_strdup_printf(
      lts_plural("%s, merged with %u more module", "%s, merged with %u more modules", n_more), name,
      n_more);
}
