#include "core/backend/plan/plan-types.h"

#include "core/base/order.h"
#include "core/formats/guid.h"
#include "core/formats/promotion.h"
#include "core/summary/resolutions.h"

/* LLVM's word for a test that was never compiled to anything. */
#define UNKNOWN_TEST 5

typedef struct {
  LtsTypeUse use;
  const char *name; /* Of the type, for a vtable. */
} Need;

typedef struct {
  const LtsThinLink *link;
  LtsBitWriter *writer;
  GString *strings;
  GPtrArray *jumps[LTS_N_JUMP_KINDS]; /* Names. */
} Output;

static void add_needs(const LtsIndex *index, LtsDefId def, GArray *needs) {
  const LtsIndexModule *module = &index->modules[index->defs[def].module];
  guint32 count;
  const LtsTypeUse *uses =
      lts_summary_find_type_uses(&module->summary, def - module->first_def, &count);
  for (guint32 i = 0; i < count; i++)
    g_array_append_vals(needs, &(Need){uses[i], module->summary.text + uses[i].name}, 1);
}

static int compare_needs(gconstpointer first, gconstpointer second) {
  LtsTypeUse a = ((const Need *)first)->use, b = ((const Need *)second)->use;
  return a.type != b.type ? LTS_COMPARE(a.type, b.type) : LTS_COMPARE(a.offset, b.offset);
}

static void add_jump(Output *output, guint64 guid) {
  for (LtsJumpKind kind = 0; kind < LTS_N_JUMP_KINDS; kind++) {
    gpointer name =
        g_hash_table_lookup(output->link->index->resolutions->jumps[kind], GSIZE_TO_POINTER(guid));
    if (name)
      g_ptr_array_add(output->jumps[kind], name);
  }
}

/* Whether a static is promoted depends on the imports, and so is our decision, not lld's. */
static char *dup_target_name(const LtsThinLink *link, const LtsSlotResolution *slot) {
  const LtsIndex *index = link->index;
  if (slot->target == LTS_NONE || !(index->symbols[slot->target].flags & LTS_SYMBOL_LOCAL))
    return g_strdup(slot->target_name);
  const LtsSymbol *target = &index->symbols[slot->target];
  guint64 digits = index->modules[index->defs[target->first_copy].module].summary.hash;
  return lts_linkage_is_local(link->defs[target->first_copy].linkage)
             ? g_strdup(target->name)
             : lts_name_dup_promoted(target->name, digits);
}

/* LLVM keeps its assumptions about a type that has a vtable in the module only if the type has a
 * record. lld's own backends see one for every such type, be it empty. */
static void write_type(Output *output, const Need *first, const Need *end) {
  const LtsResolutions *resolutions = output->link->index->resolutions;
  const LtsTypeResolution *whole =
      g_hash_table_lookup(resolutions->types, GSIZE_TO_POINTER(first->use.type));
  LtsTypeResolution type = whole ? *whole : (LtsTypeResolution){.test = {UNKNOWN_TEST}};
  g_autoptr(GArray) slots = type.slots = g_array_new(FALSE, FALSE, sizeof(LtsSlotResolution));
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  const LtsSlotResolution *previous = NULL;
  for (const Need *need = first; need < end; need++) {
    if (need->use.kind == LTS_TYPE_IMPLEMENTED)
      type.name = need->name;
    const LtsSlotResolution *slot =
        lts_resolutions_find_slot(resolutions, need->use.type, need->use.offset);
    if (need->use.kind != LTS_TYPE_CALLED || !slot || slot == previous)
      continue;
    previous = slot;
    LtsSlotResolution own = *slot;
    own.target_name = dup_target_name(output->link, slot);
    g_ptr_array_add(names, (gpointer)own.target_name);
    g_array_append_val(slots, own);
    add_jump(output, lts_guid_compute(own.target_name, NULL));
  }
  if (type.name)
    lts_type_resolution_write(&type, output->writer, output->strings);
}

void lts_plan_write_types(const LtsTypeUsers *users, LtsBitWriter *writer, GString *strings) {
  const LtsIndex *index = users->link->index;
  const LtsIndexModule *own = &index->modules[users->module];
  g_autoptr(GArray) needs = g_array_new(FALSE, FALSE, sizeof(Need));
  for (guint32 i = 0; i < own->n_thin_defs; i++)
    add_needs(index, own->first_def + i, needs);
  for (guint32 i = 0; i < users->n_imports; i++)
    add_needs(index, index->defs[users->imports[i]].base, needs);
  g_array_sort(needs, compare_needs);

  Output output = {users->link, writer, strings, {g_ptr_array_new(), g_ptr_array_new()}};
  const Need *all = (const Need *)needs->data;
  for (guint first = 0, end = 0; first < needs->len; first = end) {
    while (end < needs->len && all[end].use.type == all[first].use.type)
      end++;
    write_type(&output, all + first, all + end);
  }
  for (guint i = 0; i < users->named->len; i++) {
    const LtsSymbol *symbol = &index->symbols[g_array_index(users->named, LtsSymbolId, i)];
    if (symbol->flags & LTS_SYMBOL_IN_JUMP_TABLE)
      add_jump(&output, symbol->guid);
  }
  for (LtsJumpKind kind = 0; kind < LTS_N_JUMP_KINDS; kind++) {
    lts_jumps_write(kind, output.jumps[kind], writer, strings);
    g_ptr_array_unref(output.jumps[kind]);
  }
}
