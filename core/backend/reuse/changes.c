#include "core/backend/reuse/changes.h"

#include "core/backend/plan/plan.h"

/* Under one heading, and in all before a partition's other modules go unasked. */
#define MAX_NAMES 3
#define MAX_CAUSES 6

struct LtsChanges {
  const LtsThinLink *before;
  const LtsThinLink *after;
  GArray *for_all;      /* The causes that hold for every unit. */
  GStringChunk *values; /* Of their knobs. */
  GHashTable *modules;  /* From a name to its module in `before`, plus one. */
  guint32 *marks;       /* For each symbol of `after`; they count if they equal `stamp`. */
  guint32 stamp;
};

static GArray *new_causes(void) {
  return g_array_new(FALSE, FALSE, sizeof(LtsRebuildCause));
}

static void add_cause(GArray *causes, LtsRebuildKind kind, const char *name) {
  g_array_append_vals(causes, &(LtsRebuildCause){kind, name}, 1);
}

/* Adds the first few of `alike`, and the count of the rest. */
static void add_first(GArray *causes, const GArray *alike) {
  g_array_append_vals(causes, alike->data, MIN(alike->len, MAX_NAMES));
  if (alike->len > MAX_NAMES)
    g_array_index(causes, LtsRebuildCause, causes->len - 1).n_more = alike->len - MAX_NAMES;
}

/* A knob that is set to its default can still change the code, so that has to show. */
static void compare_knob(LtsChanges *changes, LtsKnob knob, GArray *causes) {
  const LtsSettings *before = changes->before->settings, *after = changes->after->settings;
  g_autofree char *old = lts_settings_dup_value(before, knob);
  g_autofree char *new = lts_settings_dup_value(after, knob);
  gboolean equal = g_str_equal(old, new);
  if (equal ? before->is_set[knob] == after->is_set[knob]
            : !before->is_set[knob] && !after->is_set[knob])
    return;
  LtsRebuildCause cause = {LTS_REBUILD_SETTING, lts_knob_get_info(knob)->name,
                           g_string_chunk_insert(changes->values, old),
                           g_string_chunk_insert(changes->values, new)};
  if (equal)
    cause.kind = after->is_set[knob] ? LTS_REBUILD_SETTING_GIVEN : LTS_REBUILD_SETTING_DROPPED;
  g_array_append_val(causes, cause);
}

static void compare_settings(LtsChanges *changes) {
  LtsMode before = changes->before->settings->mode, after = changes->after->settings->mode;
  g_autoptr(GArray) causes = new_causes();
  if (before != after)
    g_array_append_vals(causes,
                        &(LtsRebuildCause){LTS_REBUILD_SETTING, "mode", lts_mode_get_name(before),
                                           lts_mode_get_name(after)},
                        1);
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    if (lts_knob_reaches_backends(knob))
      compare_knob(changes, knob, causes);
  add_first(changes->for_all, causes);
}

LtsChanges *lts_changes_new(const LtsThinLink *before, const LtsThinLink *after,
                            gboolean options_changed) {
  LtsChanges *changes = g_new(LtsChanges, 1);
  *changes = (LtsChanges){before,
                          after,
                          new_causes(),
                          g_string_chunk_new(64),
                          g_hash_table_new(g_str_hash, g_str_equal),
                          g_new0(guint32, after->index->n_symbols + 1)};
  if (!before)
    return changes;
  compare_settings(changes);
  if (options_changed)
    add_cause(changes->for_all, LTS_REBUILD_LINK_OPTION, NULL);
  for (LtsModuleId module = 0; module < before->index->n_modules; module++)
    g_hash_table_insert(changes->modules, before->index->modules[module].module->name,
                        GUINT_TO_POINTER(module + 1));
  return changes;
}

void lts_changes_free(LtsChanges *changes) {
  g_array_unref(changes->for_all);
  g_string_chunk_free(changes->values);
  g_hash_table_unref(changes->modules);
  g_free(changes->marks);
  g_free(changes);
}

static const char *get_name(const LtsThinLink *link, LtsDefId def) {
  return link->index->symbols[link->index->defs[def].symbol].name;
}

/* The symbol of `after` that is `symbol` in `before`. */
static LtsSymbolId carry_over(const LtsChanges *changes, LtsSymbolId symbol) {
  const LtsIndex *index = changes->before->index;
  return index == changes->after->index
             ? symbol
             : lts_index_find_symbol(changes->after->index, index->symbols[symbol].guid);
}

/* Literals come and go with what refers to them, and their names say nothing. */
static void compare_imports(LtsChanges *changes, LtsModuleId earlier, const LtsPlan *plan,
                            GArray *causes) {
  const LtsIndex *index = changes->after->index;
  guint32 imported_now = ++changes->stamp;
  guint32 imported_in_both = ++changes->stamp;
  for (guint32 i = 0; i < plan->n_imports; i++)
    changes->marks[index->defs[plan->imports[i]].symbol] = imported_now;

  g_autoptr(GArray) imports = new_causes();
  const LtsImportList *list = &changes->before->imports[earlier];
  for (const LtsDefId *copy = list->copies; copy < list->copies + list->n_imported; copy++) {
    LtsSymbolId symbol = carry_over(changes, changes->before->index->defs[*copy].symbol);
    if (symbol != LTS_NONE && changes->marks[symbol] >= imported_now)
      changes->marks[symbol] = imported_in_both;
    else if (!lts_def_is_literal(changes->before->index, *copy))
      add_cause(imports, LTS_REBUILD_IMPORT_LOST, get_name(changes->before, *copy));
  }
  for (guint32 i = 0; i < plan->n_imports; i++)
    if (changes->marks[index->defs[plan->imports[i]].symbol] == imported_now &&
        !lts_def_is_literal(index, plan->imports[i]))
      add_cause(imports, LTS_REBUILD_IMPORT_GAINED, get_name(changes->after, plan->imports[i]));
  add_first(causes, imports);
}

/* Adds how the thin link's results for one definition differ, scope aside, if they do. */
static void compare_fates(LtsDefFate before, LtsDefFate after, const char *name, GArray *causes) {
  static const struct {
    guint32 flags;
    LtsRebuildKind gained;
    LtsRebuildKind lost;
  } results[] = {
      {LTS_DEF_LIVE, LTS_REBUILD_NOW_LIVE, LTS_REBUILD_NOW_DEAD},
      {LTS_DEF_READ_ONLY, LTS_REBUILD_NOW_READ_ONLY, LTS_REBUILD_NOT_READ_ONLY},
      {LTS_DEF_WRITE_ONLY, LTS_REBUILD_NOW_WRITE_ONLY, LTS_REBUILD_NOT_WRITE_ONLY},
      {LTS_DEF_NO_UNWIND | LTS_DEF_NO_RECURSE, LTS_REBUILD_ATTRIBUTES, LTS_REBUILD_ATTRIBUTES},
  };
  guint32 flipped = before.flags ^ after.flags;
  for (gsize i = 0; i < G_N_ELEMENTS(results); i++) {
    if (flipped & results[i].flags) {
      add_cause(causes, after.flags & results[i].flags ? results[i].gained : results[i].lost, name);
      return;
    }
  }
  if (flipped || before.linkage != after.linkage || before.visibility != after.visibility)
    add_cause(causes, LTS_REBUILD_RESOLUTION, name);
}

/* With equal bitcode, a module's definitions come in the same order in both. */
static void compare_results(LtsChanges *changes, LtsModuleId earlier, const LtsPlan *plan,
                            GArray *causes) {
  const LtsThinLink *before = changes->before;
  const LtsThinLink *after = changes->after;
  const LtsIndexModule *own = &after->index->modules[plan->module];
  g_autoptr(GArray) exports = new_causes();
  g_autoptr(GArray) results = new_causes();
  for (guint32 i = 0; i < own->n_thin_defs; i++) {
    LtsDefFate old = before->defs[before->index->modules[earlier].first_def + i];
    LtsDefFate new = after->defs[own->first_def + i];
    gboolean exported = !lts_linkage_is_local(new.linkage);
    const char *name = get_name(after, own->first_def + i);
    if ((old.flags & new.flags & LTS_DEF_LIVE) && exported == lts_linkage_is_local(old.linkage))
      add_cause(exports, exported ? LTS_REBUILD_EXPORT_GAINED : LTS_REBUILD_EXPORT_LOST, name);
    else
      compare_fates(old, new, name, results);
  }
  const LtsImportList *list = &before->imports[earlier];
  for (const LtsImport *entry = list->entries; entry < list->entries + list->n_entries; entry++) {
    LtsSymbolId symbol = entry->by_reference ? carry_over(changes, entry->symbol) : LTS_NONE;
    LtsDefId copy = symbol == LTS_NONE ? LTS_NONE : after->index->symbols[symbol].first_copy;
    if (copy == LTS_NONE || !lts_import_is_taken(entry) ||
        lts_def_is_literal(before->index, entry->copy))
      continue;
    const guint32 access = LTS_DEF_READ_ONLY | LTS_DEF_WRITE_ONLY;
    compare_fates((LtsDefFate){before->defs[entry->copy].flags & access},
                  (LtsDefFate){after->defs[copy].flags & access}, get_name(after, copy), results);
  }
  add_first(causes, exports);
  add_first(causes, results);
}

/* The module of that name in `before`, or LTS_NONE. */
static LtsModuleId find_earlier(const LtsChanges *changes, const LtsModule *module) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(changes->modules, module->name)) - 1;
}

static gboolean is_edited(const LtsChanges *changes, LtsModuleId earlier, const LtsModule *module) {
  return !lts_hash_equal(changes->before->index->modules[earlier].module->bitcode.content,
                         module->bitcode.content);
}

static void compare_module(LtsChanges *changes, const LtsPlan *plan, gboolean merged,
                           GArray *causes) {
  const LtsModule *module = changes->after->index->modules[plan->module].module;
  LtsModuleId earlier = find_earlier(changes, module);
  if (earlier == LTS_NONE) {
    add_cause(causes, LTS_REBUILD_NEW_MODULE, merged ? module->name : NULL);
  } else if (is_edited(changes, earlier, module)) {
    add_cause(causes, LTS_REBUILD_OWN_BITCODE, merged ? module->name : NULL);
  } else if (changes->before->settings->mode == changes->after->settings->mode) {
    compare_imports(changes, earlier, plan, causes);
    compare_results(changes, earlier, plan, causes);
  }
}

/* An import from an edited module that now refers to other things, and so is in no variant. */
static LtsDefId find_changed_import(const LtsChanges *changes, const LtsPlan *plan) {
  const LtsIndex *before = changes->before->index;
  const LtsIndex *after = changes->after->index;
  for (guint32 i = 0; before != after && i < plan->n_imports; i++) {
    LtsDefId def = plan->imports[i];
    const LtsModule *source = after->modules[after->defs[def].module].module;
    LtsModuleId earlier = find_earlier(changes, source);
    if (earlier == LTS_NONE || !is_edited(changes, earlier, source) ||
        lts_def_is_literal(after, def))
      continue;
    LtsSymbolId symbol = lts_index_find_symbol(before, lts_index_get_guid(after, def));
    LtsDefId copy = symbol == LTS_NONE ? LTS_NONE : lts_index_find_copy(before, symbol, earlier);
    if (copy != LTS_NONE && lts_plan_digest_import(changes->before, copy) !=
                                lts_plan_digest_import(changes->after, def))
      return def;
  }
  return LTS_NONE;
}

/* When nothing plainer has changed. */
static LtsRebuildCause find_remaining_cause(const LtsChanges *changes, const LtsUnit *unit) {
  const LtsPlan *plan = lts_unit_get_plan(unit, 0);
  LtsDefId import = find_changed_import(changes, plan);
  if (import != LTS_NONE)
    return lts_import_get_cause(changes->after->index, import);
  if (unit->overrides->len > 0 || changes->before->settings->overrides->len > 0 || unit->calls ||
      changes->before->settings->calls)
    return (LtsRebuildCause){LTS_REBUILD_WHAT_IF};
  if (unit->merged)
    return (LtsRebuildCause){LTS_REBUILD_PARTITION};
  const LtsModule *module = changes->after->index->modules[plan->module].module;
  g_autoptr(LtsPlan) earlier = lts_plan_new(changes->before, find_earlier(changes, module));
  if (!lts_hash_equal(earlier->types, plan->types))
    return (LtsRebuildCause){changes->before->index->resolutions ? LTS_REBUILD_DEVIRTUALIZATION
                                                                 : LTS_REBUILD_NOT_CACHED};
  gboolean same =
      lts_hash_equal(earlier->digest, plan->digest) &&
      lts_hash_equal(lts_plan_digest_variable_order(earlier), lts_plan_digest_variable_order(plan));
  return (LtsRebuildCause){same ? LTS_REBUILD_NOT_CACHED : LTS_REBUILD_REFERENCES};
}

LtsReason *lts_changes_explain(LtsChanges *changes, const LtsTask *task) {
  const LtsUnit *unit = task->unit;
  if (task->cause.kind == LTS_REBUILD_NO_REUSE || task->cause.kind == LTS_REBUILD_UNCOMPARED)
    return lts_reason_new(&task->cause, 1);
  if (!changes->before)
    return lts_reason_new_plain(LTS_REBUILD_FIRST_BUILD);
  g_autoptr(GArray) causes = g_array_copy(changes->for_all);
  for (guint i = 0; i < unit->plans->len && causes->len < MAX_CAUSES; i++)
    compare_module(changes, lts_unit_get_plan(unit, i), unit->merged != NULL, causes);
  /* Under other settings, the product that could not serve is not the earlier run's. */
  if (task->cause.kind != LTS_REBUILD_NOT_CACHED && changes->for_all->len == 0)
    g_array_append_val(causes, task->cause);
  if (causes->len > 0)
    return lts_reason_new((LtsRebuildCause *)causes->data, causes->len);
  LtsRebuildCause remaining = find_remaining_cause(changes, unit);
  return lts_reason_new(&remaining, 1);
}
