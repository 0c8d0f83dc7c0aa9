/* The index's symbols: values with one GUID become one symbol, with the linker's word on all.
 *
 * In LLVM: LTO::addModuleToGlobalRes().
 */
#include "core/base/flat.h"
#include "core/formats/guid.h"
#include "core/summary/binding.h"
#include "core/summary/index.h"

#include <string.h>

typedef enum {
  ENVIRONMENT_GNU = 1 << 0,
  ENVIRONMENT_ANDROID = 1 << 1,
  ENVIRONMENT_OTHER = 1 << 2,
} Environment;

/* What the code generator may call, as LLVM lists it for x86-64 Linux. */
static const struct {
  const char *name;
  Environment environment;
} libcalls[] = {
#include "libcalls.inc"
};

/* What a module calls a symbol in its IR. */
typedef enum {
  SPELLING_NONE, /* Nothing: the symbol is its assembly's. */
  SPELLING_PLAIN,
  SPELLING_ESCAPED,
} Spelling;

/* What the modules so far have said of a symbol, beside its flags. */
typedef struct {
  guint8 spelling;     /* The prevailing module's, or else that of the first that has one. */
  guint8 environments; /* Of those that spell it plainly. */
} Mentions;

/* A GUID is a hash already. The table is open-addressed and at most two thirds full. */
static LtsSymbolId *find_slot(const LtsIndex *index, guint64 guid) {
  guint32 slot = guid & index->slot_mask;
  while (index->slots[slot] != LTS_NONE && index->symbols[index->slots[slot]].guid != guid)
    slot = (slot + 1) & index->slot_mask;
  return &index->slots[slot];
}

LtsSymbolId lts_index_find_symbol(const LtsIndex *index, guint64 guid) {
  return *find_slot(index, guid);
}

static void make_table(LtsIndex *index, guint64 n_symbols) {
  index->slot_mask = (1U << g_bit_storage(n_symbols + n_symbols / 2)) - 1;
  g_free(index->slots);
  index->slots = lts_flat_new0(LtsSymbolId, index->slot_mask + 1);
  memset(index->slots, 0xff, (index->slot_mask + 1) * sizeof *index->slots);
  for (LtsSymbolId id = 0; id < index->n_symbols; id++)
    *find_slot(index, index->symbols[id].guid) = id;
}

static LtsSymbolId intern(LtsIndex *index, guint64 guid) {
  if (index->n_symbols + index->n_symbols / 2 >= index->slot_mask)
    make_table(index, index->slot_mask + 1);
  LtsSymbolId *slot = find_slot(index, guid);
  if (*slot == LTS_NONE) {
    *slot = index->n_symbols++;
    index->symbols[*slot] =
        (LtsSymbol){.guid = guid, .name = "", .first_copy = LTS_NONE, .prevailing = LTS_NONE};
  }
  return *slot;
}

static Environment get_environment(const LtsSummary *summary) {
  if (summary->flags & LTS_SUMMARY_OTHER_ENVIRONMENT)
    return ENVIRONMENT_OTHER;
  return summary->flags & LTS_SUMMARY_ANDROID ? ENVIRONMENT_ANDROID : ENVIRONMENT_GNU;
}

static Spelling get_spelling(const LtsValue *value) {
  if (value->flags & LTS_VALUE_ASSEMBLY)
    return SPELLING_NONE;
  return value->flags & LTS_VALUE_ESCAPED ? SPELLING_ESCAPED : SPELLING_PLAIN;
}

/* LLVM keeps a symbol that a module spells otherwise than it has on record. The prevailing module
 * replaces the record unchecked, so the order of the modules counts. */
static void merge_spelling(LtsSymbol *symbol, Mentions *mentions, Spelling spelling, guint8 bound) {
  if ((bound & LTS_BOUND_PREVAILING) ||
      (mentions->spelling == SPELLING_NONE && !(symbol->flags & LTS_SYMBOL_PREVAILS)))
    mentions->spelling = (guint8)spelling;
  if (mentions->spelling != spelling)
    symbol->flags |= spelling == SPELLING_NONE ? LTS_SYMBOL_IN_ASSEMBLY : LTS_SYMBOL_ESCAPED;
}

static void merge_resolution(LtsSymbol *symbol, const LtsSummary *summary, guint8 bound) {
  guint flags = symbol->flags & LTS_SYMBOL_RESOLVED ? LTS_SYMBOL_CROSS_MODULE : LTS_SYMBOL_RESOLVED;
  flags |= bound & LTS_BOUND_PREVAILING ? LTS_SYMBOL_PREVAILS : 0;
  flags |= bound & LTS_BOUND_FINAL ? LTS_SYMBOL_FINAL : 0;
  flags |= bound & LTS_BOUND_VISIBLE ? LTS_SYMBOL_VISIBLE : 0;
  flags |= bound & LTS_BOUND_REDEFINED ? LTS_SYMBOL_REDEFINED : 0;
  flags |= bound & LTS_BOUND_USED ? LTS_SYMBOL_USED : 0;
  flags |= summary->flags & LTS_SUMMARY_NO_RECORDS ? LTS_SYMBOL_UNSUMMARIZED : 0;
  symbol->flags |= (guint16)flags;
}

static void merge_value(LtsSymbol *symbol, const LtsSummary *summary, const LtsValue *value) {
  /* A declaration cannot tell an alias from a function. */
  if (!*symbol->name || (value->flags & LTS_VALUE_DEFINED)) {
    symbol->name = summary->text + value->name;
    symbol->kind = (guint8)value->kind;
  }
  symbol->thread_local |= (value->flags & LTS_VALUE_THREAD_LOCAL) != 0;
  symbol->flags |= value->flags & LTS_VALUE_LOCAL ? LTS_SYMBOL_LOCAL : 0;
}

/* In a large link each slot, and each symbol that is there already, is far from the last. Asking
 * for a whole module's at once overlaps the waits, and saves a quarter of the time to make an
 * index. */
static void prefetch_symbols(const LtsIndex *index, const LtsSummary *summary) {
  for (guint32 i = 0; i < summary->n_values; i++) {
    LtsSymbolId found = index->slots[summary->values[i].guid & index->slot_mask];
    __builtin_prefetch(&index->symbols[found == LTS_NONE ? 0 : found]);
  }
}

static void add_values(LtsIndex *index, const LtsIndexModule *module, LtsSymbolId *ids,
                       Mentions *mentions) {
  const LtsSummary *summary = &module->summary;
  const guint8 *bound = g_bytes_get_data(module->module->binding, NULL);
  for (guint32 i = 0; i < summary->n_values; i++) {
    const LtsValue *value = &summary->values[i];
    LtsSymbolId id = ids[i] = intern(index, value->guid);
    if (!(value->flags & LTS_VALUE_GUID_ONLY))
      merge_value(&index->symbols[id], summary, value);
    if (!(bound[i] & LTS_BOUND_LISTED))
      continue;
    merge_spelling(&index->symbols[id], &mentions[id], get_spelling(value), bound[i]);
    merge_resolution(&index->symbols[id], summary, bound[i]);
    if ((summary->flags & LTS_SUMMARY_THIN_LTO) && !(value->flags & LTS_VALUE_FULL_PART))
      index->symbols[id].flags |= LTS_SYMBOL_IN_THIN_LTO;
    if (get_spelling(value) == SPELLING_PLAIN)
      mentions[id].environments |= (guint8)get_environment(summary);
  }
  for (guint32 i = 0; i < summary->n_defs; i++)
    if (bound[summary->defs[i].value] & LTS_BOUND_PREVAILING)
      index->symbols[ids[summary->defs[i].value]].prevailing = module->first_def + i;
}

/* Where the chosen copy is assembly, LLVM loses track of the resolution. */
static void mark_assembly_name(LtsSymbol *symbol, gboolean prevails) {
  const guint16 lost = LTS_SYMBOL_RESOLVED | LTS_SYMBOL_PREVAILS | LTS_SYMBOL_ESCAPED;
  symbol->flags = (symbol->flags & (guint16) ~(prevails ? lost : 0)) | LTS_SYMBOL_IN_ASSEMBLY;
}

/* A definition in assembly that lost is no use of the symbol; any other mention is. */
static void mark_assembly_names(LtsIndex *index, const LtsIndexModule *module) {
  gsize size;
  const guint8 *binding = g_bytes_get_data(module->module->binding, &size);
  for (guint32 i = 0; i < module->summary.n_values; i++)
    if ((module->summary.values[i].flags & LTS_VALUE_ASSEMBLY) &&
        (binding[i] & LTS_BOUND_PREVAILING))
      mark_assembly_name(&index->symbols[module->symbols[i]], TRUE);
  for (gsize at = module->summary.n_values; at + sizeof(LtsAssemblyName) <= size;
       at += sizeof(LtsAssemblyName)) {
    const LtsAssemblyName *name = (const LtsAssemblyName *)(binding + at);
    LtsSymbolId id = lts_index_find_symbol(index, name->guid);
    if (id != LTS_NONE)
      mark_assembly_name(&index->symbols[id], name->flags & LTS_BOUND_PREVAILING);
  }
}

static void mark_libcalls(LtsIndex *index, const Mentions *mentions) {
  for (gsize i = 0; i < G_N_ELEMENTS(libcalls); i++) {
    LtsSymbolId id = lts_index_find_symbol(index, lts_guid_compute(libcalls[i].name, NULL));
    if (id != LTS_NONE && (mentions[id].environments & libcalls[i].environment))
      index->symbols[id].flags |= LTS_SYMBOL_LIBCALL;
  }
}

void lts_index_gather_symbols(LtsIndex *index) {
  g_autofree Mentions *mentions = lts_flat_new0(Mentions, index->n_values);
  make_table(index, index->n_defs + 8);
  LtsSymbolId *symbols = index->value_symbols;
  for (LtsModuleId id = 0; id < index->n_modules; id++) {
    LtsIndexModule *module = &index->modules[id];
    prefetch_symbols(index, &module->summary);
    add_values(index, module, symbols, mentions);
    module->symbols = symbols;
    symbols += module->summary.n_values;
  }
  for (LtsModuleId id = 0; id < index->n_modules; id++)
    mark_assembly_names(index, &index->modules[id]);
  mark_libcalls(index, mentions);
}
