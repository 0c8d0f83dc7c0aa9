#include "core/analysis/virtual/hierarchy.h"

#include "core/backend/workers/inspection.h"
#include "core/base/order.h"
#include "core/formats/guid.h"
#include "core/summary/resolutions.h"

/* The part of a split unit that has the vtables declares every function so. */
#define NO_SIGNATURE "void ()"

/* A vtable as one of its classes sees it. */
typedef struct {
  const LtsVtable *vtable;
  guint64 offset;
} AddressPoint;

struct LtsHierarchy {
  const LtsThinLink *link;
  GPtrArray *modules;     /* LtsClassFacts, or NULL. */
  GPtrArray *vtables;     /* LtsVtable */
  GHashTable *points;     /* From the GUID of a class to an array of AddressPoint. */
  GHashTable *signatures; /* From an LtsSymbolId. */
};

static void add_vtable(LtsHierarchy *hierarchy, LtsModuleId module, const LtsVtableFacts *facts) {
  const LtsIndex *index = hierarchy->link->index;
  LtsSymbolId symbol = lts_index_find_named(index, module, facts->name);
  LtsDefId def = symbol == LTS_NONE ? LTS_NONE : lts_index_find_copy(index, symbol, module);
  if (def == LTS_NONE || (!(index->symbols[symbol].flags & LTS_SYMBOL_LOCAL) &&
                          def != lts_symbol_get_home(index, symbol)))
    return;
  LtsVtable *vtable = g_new(LtsVtable, 1);
  *vtable = (LtsVtable){def, facts, hierarchy->link->symbols[symbol].liveness != LTS_DEAD};
  g_ptr_array_add(hierarchy->vtables, vtable);
  for (guint i = 0; i < facts->classes->len; i++) {
    const LtsClassTag *tag = &g_array_index(facts->classes, LtsClassTag, i);
    gpointer type = GSIZE_TO_POINTER(lts_guid_compute(tag->id, NULL));
    if (!g_hash_table_contains(hierarchy->points, type))
      g_hash_table_insert(hierarchy->points, type, g_array_new(FALSE, FALSE, sizeof(AddressPoint)));
    g_array_append_vals(g_hash_table_lookup(hierarchy->points, type),
                        &(AddressPoint){vtable, tag->offset}, 1);
  }
}

static void add_signatures(LtsHierarchy *hierarchy, LtsModuleId module, const GArray *functions) {
  for (guint i = 0; i < functions->len; i++) {
    const LtsPrototype *function = &g_array_index(functions, LtsPrototype, i);
    LtsSymbolId symbol = lts_index_find_named(hierarchy->link->index, module, function->name);
    if (!g_str_equal(function->signature, NO_SIGNATURE))
      g_hash_table_insert(hierarchy->signatures, GUINT_TO_POINTER(symbol),
                          (gpointer)function->signature);
  }
}

static void want_vtable(const LtsIndex *index, const LtsDef *vtable, guint8 *wanted) {
  wanted[vtable->module] = TRUE;
  for (guint32 i = 0; (vtable->flags & LTS_DEF_FULL_LTO) && i < vtable->n_refs; i++) {
    LtsModuleId home = lts_symbol_get_module(index, lts_index_get_refs(index, vtable)[i].target);
    if (home != LTS_NONE)
      wanted[home] = TRUE;
  }
}

LtsHierarchy *lts_hierarchy_read(const LtsThinLink *link, GCancellable *cancellable,
                                 GError **error) {
  const LtsIndex *index = link->index;
  g_autofree guint8 *wanted = g_new0(guint8, index->n_modules);
  for (LtsDefId def = 0; def < index->n_defs; def++) {
    const LtsSymbol *symbol = &index->symbols[index->defs[def].symbol];
    if (lts_name_may_be_vtable(symbol->name) && index->defs[def].n_refs > 0 &&
        (symbol->prevailing == def || symbol->prevailing == LTS_NONE))
      want_vtable(index, &index->defs[def], wanted);
  }
  GPtrArray *modules = lts_modules_inspect(&lts_request_classes, index, wanted, cancellable, error);
  if (!modules)
    return NULL;
  LtsHierarchy *hierarchy = g_new(LtsHierarchy, 1);
  *hierarchy =
      (LtsHierarchy){link, modules, g_ptr_array_new_with_free_func(g_free),
                     g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                     g_hash_table_new(NULL, NULL)};
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    const LtsClassFacts *facts = modules->pdata[module];
    if (facts && (index->flags & LTS_SUMMARY_FULL_LTO))
      add_signatures(hierarchy, module, facts->functions);
    for (guint i = 0; facts && i < facts->vtables->len; i++)
      add_vtable(hierarchy, module, &g_array_index(facts->vtables, LtsVtableFacts, i));
  }
  return hierarchy;
}

void lts_hierarchy_free(LtsHierarchy *hierarchy) {
  g_hash_table_unref(hierarchy->points);
  g_hash_table_unref(hierarchy->signatures);
  g_ptr_array_unref(hierarchy->vtables);
  g_ptr_array_unref(hierarchy->modules);
  g_free(hierarchy);
}

/* No correct program calls what stands in for a pure or deleted function. */
static void add_entry(const LtsHierarchy *hierarchy, const LtsVtable *vtable,
                      const LtsPrototype *entry, GArray *entries) {
  const LtsIndex *index = hierarchy->link->index;
  LtsSlotEntry found = {vtable,
                        lts_index_find_named(index, index->defs[vtable->def].module, entry->name)};
  if (found.function != LTS_NONE && !g_str_equal(entry->name, "__cxa_pure_virtual") &&
      !g_str_equal(entry->name, "__cxa_deleted_virtual"))
    g_array_append_val(entries, found);
}

/* A function of unknown type fits any call. */
static gboolean fits(const LtsHierarchy *hierarchy, const LtsVtable *vtable,
                     const LtsPrototype *entry, LtsSlot slot) {
  const LtsIndex *index = hierarchy->link->index;
  const char *signature = entry->signature;
  if (slot.offset != LTS_ANY_SLOT && entry->slot_offset != (guint64)slot.offset)
    return FALSE;
  if (g_str_equal(signature, NO_SIGNATURE)) {
    LtsSymbolId symbol = lts_index_find_named(index, index->defs[vtable->def].module, entry->name);
    signature = g_hash_table_lookup(hierarchy->signatures, GUINT_TO_POINTER(symbol));
  }
  return !signature || g_str_equal(signature, slot.signature);
}

static void add_fitting(const LtsHierarchy *hierarchy, const LtsVtable *vtable, LtsSlot slot,
                        GArray *entries) {
  for (guint i = 0; i < vtable->facts->entries->len; i++) {
    const LtsPrototype *entry = &g_array_index(vtable->facts->entries, LtsPrototype, i);
    if (fits(hierarchy, vtable, entry, slot))
      add_entry(hierarchy, vtable, entry, entries);
  }
}

static int compare_offsets(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(((const LtsPrototype *)a)->offset, ((const LtsPrototype *)b)->offset);
}

GArray *lts_hierarchy_list_entries(const LtsHierarchy *hierarchy, LtsSlot slot) {
  GArray *entries = g_array_new(FALSE, FALSE, sizeof(LtsSlotEntry));
  for (guint i = 0; !slot.type && i < hierarchy->vtables->len; i++)
    add_fitting(hierarchy, hierarchy->vtables->pdata[i], slot, entries);
  const GArray *points = g_hash_table_lookup(hierarchy->points, GSIZE_TO_POINTER(slot.type));
  for (guint i = 0; points && i < points->len; i++) {
    const AddressPoint *point = &g_array_index(points, AddressPoint, i);
    GArray *all = point->vtable->facts->entries;
    LtsPrototype wanted = {.offset = point->offset + (guint64)slot.offset};
    guint at;
    if (slot.offset == LTS_ANY_SLOT)
      add_fitting(hierarchy, point->vtable, slot, entries);
    else if (g_array_binary_search(all, &wanted, compare_offsets, &at) &&
             g_array_index(all, LtsPrototype, at).slot_offset == (guint64)slot.offset)
      add_entry(hierarchy, point->vtable, &g_array_index(all, LtsPrototype, at), entries);
  }
  return entries;
}

GArray *lts_entries_list_targets(const GArray *entries) {
  GArray *targets = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId));
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < entries->len; i++) {
    const LtsSlotEntry *entry = &g_array_index(entries, LtsSlotEntry, i);
    if (entry->vtable->is_live && g_hash_table_add(seen, GUINT_TO_POINTER(entry->function)))
      g_array_append_val(targets, entry->function);
  }
  return targets;
}

/* NULL unless the use is a call that has no edge of its own. */
static GArray *list_targets(const LtsHierarchy *hierarchy, LtsTypeUse use) {
  const LtsSlotResolution *slot =
      lts_resolutions_find_slot(hierarchy->link->index->resolutions, use.type, use.offset);
  if (use.kind != LTS_TYPE_CALLED || (slot && slot->target != LTS_NONE))
    return NULL;
  g_autoptr(GArray) entries =
      lts_hierarchy_list_entries(hierarchy, (LtsSlot){use.type, (gint64)use.offset, ""});
  return lts_entries_list_targets(entries);
}

GArray *lts_hierarchy_list_callees(const LtsHierarchy *hierarchy, LtsDefId function) {
  const LtsIndex *index = hierarchy->link->index;
  const LtsIndexModule *module = &index->modules[index->defs[function].module];
  GArray *callees = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId));
  guint32 count;
  const LtsTypeUse *uses =
      lts_summary_find_type_uses(&module->summary, function - module->first_def, &count);
  for (guint32 i = 0; i < count; i++) {
    g_autoptr(GArray) targets = list_targets(hierarchy, uses[i]);
    if (targets)
      g_array_append_vals(callees, targets->data, targets->len);
  }
  return callees;
}

GArray *lts_hierarchy_list_callers(const LtsHierarchy *hierarchy, LtsSymbolId callee) {
  const LtsIndex *index = hierarchy->link->index;
  GArray *callers = g_array_new(FALSE, FALSE, sizeof(LtsDefId));
  /* Whether each slot has the callee. A type's GUID is a hash, so a sum is a key. */
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  for (const LtsIndexModule *module = index->modules; module < index->modules + index->n_modules;
       module++) {
    for (guint32 i = 0; i < module->summary.n_type_uses; i++) {
      LtsTypeUse use = module->summary.type_uses[i];
      gpointer key = GSIZE_TO_POINTER(use.type + use.offset);
      if (use.kind != LTS_TYPE_CALLED)
        continue;
      if (!g_hash_table_contains(known, key)) {
        g_autoptr(GArray) targets = list_targets(hierarchy, use);
        g_hash_table_insert(known, key,
                            GINT_TO_POINTER(targets && lts_ids_contain(targets, callee)));
      }
      LtsDefId caller = module->first_def + use.def;
      if (g_hash_table_lookup(known, key) &&
          (callers->len == 0 || g_array_index(callers, LtsDefId, callers->len - 1) != caller))
        g_array_append_val(callers, caller);
    }
  }
  return callers;
}
