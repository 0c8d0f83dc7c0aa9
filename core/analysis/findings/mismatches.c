/* Each module's interface is held against the definitions that the linker chose. Two copies of an
 * inline function count as different only on evidence that optimizing cannot produce. */
#include "core/analysis/findings/mismatches.h"

#include "core/analysis/why/fact.h"
#include "core/backend/plan/backend-config.h"
#include "core/backend/workers/inspection.h"
#include "core/backend/workers/interfaces.h"
#include "core/capture/command/native-symbols.h"
#include "core/formats/guid.h"

#include <string.h>

#define MOST_MODULES_FOR_ONE_SYMBOL 32

static const LtsSchema side_schema =
    LTS_SCHEMA(LtsMismatchSide, LTS_MEMBER(LtsMismatchSide, input),
               LTS_MEMBER(LtsMismatchSide, type), LTS_MEMBER(LtsMismatchSide, size),
               LTS_MEMBER(LtsMismatchSide, file), LTS_MEMBER(LtsMismatchSide, line));
static const LtsSchema mismatch_schema =
    LTS_SCHEMA(LtsMismatch, LTS_MEMBER(LtsMismatch, kind), LTS_MEMBER(LtsMismatch, symbol),
               LTS_MEMBER_STRUCT(LtsMismatch, chosen, &side_schema),
               LTS_MEMBER_STRUCT(LtsMismatch, other, &side_schema), LTS_MEMBER(LtsMismatch, module),
               LTS_MEMBER(LtsMismatch, caller), LTS_MEMBER(LtsMismatch, n_more));
static const LtsSchema list_schema = LTS_SCHEMA(
    LtsMismatches, LTS_MEMBER_ARRAY(LtsMismatches, items, LtsMismatch, &mismatch_schema));

typedef struct {
  LtsUse use;
  const char *input;  /* NULL if the symbol has no known definition. */
  LtsModuleId module; /* LTS_NONE for native code. */
  gboolean is_library;
} Side;

typedef struct {
  const LtsIndex *index;
  Side *chosen;      /* For each symbol. */
  GHashTable *found; /* From what makes mismatches alike to the position of the first, plus one. */
  GArray *items;
} Check;

#define AGREES LTS_N_MISMATCH_KINDS

/* Whether a call of it is a call in any module but its own. The optimizer knows the C library by
 * heart, and may have had the body of any inline function. */
static gboolean is_opaque(const LtsIndex *index, guint64 guid, LtsModuleId module) {
  static const char *const known[] = {"str", "stp", "mem", "put", "fput", "fwrite", "printf"};
  LtsSymbolId id = lts_index_find_symbol(index, guid);
  const LtsSymbol *symbol = id == LTS_NONE ? NULL : &index->symbols[id];
  if (!symbol || symbol->prevailing == LTS_NONE || (symbol->flags & LTS_SYMBOL_LIBCALL))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(known); i++)
    if (g_str_has_prefix(symbol->name, known[i]))
      return FALSE;
  const LtsDef *def = &index->defs[symbol->prevailing];
  return def->linkage == LTS_LINKAGE_EXTERNAL && def->module != module;
}

static gboolean differ(guint64 a, guint64 b) {
  return a && b && a != b;
}

/* Whether what one does next cannot be the optimizer's way of doing what the other does. */
static gboolean goes_own_way(const LtsIndex *index, const LtsTrial *trial, guint step,
                             LtsModuleId other) {
  return trial->callees[step] ? is_opaque(index, trial->callees[step], other)
                              : trial->returned != 0;
}

static LtsMismatchKind compare_trial(const LtsIndex *index, const LtsTrial *a, LtsModuleId of_a,
                                     const LtsTrial *b, LtsModuleId of_b) {
  for (guint step = 0; step < LTS_TRIAL_CALLS; step++) {
    if (a->callees[step] != b->callees[step])
      return goes_own_way(index, a, step, of_b) && goes_own_way(index, b, step, of_a)
                 ? LTS_MISMATCH_COPY_CALLS
                 : AGREES;
    if (differ(a->arguments[step], b->arguments[step]))
      return LTS_MISMATCH_COPY_CALLS;
  }
  if (!a->returned || !b->returned)
    return AGREES;
  if (differ(a->result, b->result))
    return LTS_MISMATCH_COPY_RESULT;
  /* One may leave padding alone that the other writes, so only what both have stored counts. */
  for (guint i = 0; i < LTS_TRIAL_STORES && a->stores[i]; i++)
    for (guint k = 0; k < LTS_TRIAL_STORES && b->stores[k]; k++)
      if (a->stores[i] >> 8 == b->stores[k] >> 8 && a->stores[i] != b->stores[k])
        return LTS_MISMATCH_COPY_STORES;
  return AGREES;
}

static gboolean is_same_place(const LtsUse *a, const LtsUse *b) {
  g_autofree char *first = g_path_get_basename(a->file);
  g_autofree char *second = g_path_get_basename(b->file);
  return a->line == b->line && g_str_equal(first, second);
}

static const LtsTrial *get_trials(const LtsUse *use) {
  return use->trials ? g_bytes_get_region(use->trials, sizeof(LtsTrial), 0, LTS_N_TRIALS) : NULL;
}

static LtsMismatchKind compare_copies(const LtsIndex *index, const Side *chosen,
                                      const Side *other) {
  const LtsUse *a = &chosen->use;
  const LtsUse *b = &other->use;
  if (!g_str_equal(a->type, b->type))
    return LTS_MISMATCH_COPY_TYPE;
  if (differ(a->size, b->size))
    return LTS_MISMATCH_COPY_OBJECT;
  /* The chosen definition may be an ordinary one, which has had no trials. */
  if (!(a->flags & LTS_USE_ODR))
    return AGREES;
  gboolean fare_alike = TRUE;
  for (guint i = 0; get_trials(a) && get_trials(b) && i < LTS_N_TRIALS; i++) {
    /* The bytes need not be aligned. */
    LtsTrial of_a;
    LtsTrial of_b;
    memcpy(&of_a, get_trials(a) + i, sizeof of_a);
    memcpy(&of_b, get_trials(b) + i, sizeof of_b);
    LtsMismatchKind kind = compare_trial(index, &of_a, chosen->module, &of_b, other->module);
    if (kind != AGREES)
      return kind;
    fare_alike &= memcmp(&of_a, &of_b, sizeof of_a) == 0 && of_a.returned;
  }
  if (a->style != b->style)
    return AGREES;
  if (a->shape == b->shape)
    return differ(a->constants, b->constants) ? LTS_MISMATCH_COPY_CONSTANTS : AGREES;
  return a->line && b->line && !is_same_place(a, b) && !fare_alike ? LTS_MISMATCH_COPY_PLACE
                                                                   : AGREES;
}

static LtsMismatchKind compare_variables(const LtsUse *chosen, const LtsUse *other) {
  gboolean are_copies = chosen->flags & other->flags & LTS_USE_ODR;
  gboolean may_be_larger = (other->flags & LTS_USE_AT_LEAST) || (chosen->flags & LTS_USE_AT_MOST);
  if (other->size > 0 &&
      (other->size > chosen->size ? !(other->flags & LTS_USE_AT_MOST)
                                  : other->size < chosen->size && !may_be_larger))
    return are_copies ? LTS_MISMATCH_COPY_SIZE : LTS_MISMATCH_VARIABLE_SIZE;
  return differ(chosen->constants, other->constants) ? LTS_MISMATCH_COPY_VALUE : AGREES;
}

/* Each language spells the same convention in types of its own. */
static gboolean is_same_language(const LtsIndex *index, LtsModuleId a, LtsModuleId b) {
  return (lts_module_get_language(index, a) == LTS_LANGUAGE_RUST) ==
         (lts_module_get_language(index, b) == LTS_LANGUAGE_RUST);
}

static LtsMismatchKind compare(const LtsIndex *index, const Side *chosen, const Side *other) {
  const LtsUse *use = &other->use;
  if (chosen->use.kind == LTS_USE_VARIABLE) {
    if (use->kind == LTS_USE_CALL)
      return LTS_MISMATCH_CALLED_VARIABLE;
    return use->kind == LTS_USE_FUNCTION || (use->flags & LTS_USE_WEAK)
               ? AGREES
               : compare_variables(&chosen->use, use);
  }
  if (use->kind == LTS_USE_CALL)
    return !g_str_equal(use->type, chosen->use.type) &&
                   is_same_language(index, chosen->module, other->module)
               ? LTS_MISMATCH_CALL_TYPE
               : AGREES;
  /* `extern char f[]` is an idiom for an address, and Rust declares any weak symbol as a byte. */
  if (use->kind == LTS_USE_DECLARED_VARIABLE && use->size > 1)
    return LTS_MISMATCH_FUNCTION_AS_VARIABLE;
  return use->kind == LTS_USE_FUNCTION && chosen->module != other->module &&
                 (use->flags & LTS_USE_ODR)
             ? compare_copies(index, chosen, other)
             : AGREES;
}

static LtsMismatchSide describe(const Side *side) {
  return (LtsMismatchSide){side->input, side->use.type, side->use.size, side->use.file,
                           side->use.line};
}

static void check_use(Check *check, LtsSymbolId symbol, const Side *other) {
  const Side *chosen = &check->chosen[symbol];
  LtsMismatchKind kind = chosen->input ? compare(check->index, chosen, other) : AGREES;
  /* A module's calls of its own copy of an inline function add nothing. */
  LtsDefId own = kind == LTS_MISMATCH_CALL_TYPE && other->module != chosen->module
                     ? lts_index_find_copy(check->index, symbol, other->module)
                     : LTS_NONE;
  if (kind == AGREES ||
      (own != LTS_NONE && check->index->defs[own].linkage == LTS_LINKAGE_LINKONCE_ODR))
    return;
  char *key = g_strdup_printf("%u %u %" G_GUINT64_FORMAT " %s", kind, symbol, other->use.size,
                              other->use.type ? other->use.type : "");
  guint position = GPOINTER_TO_UINT(g_hash_table_lookup(check->found, key));
  LtsMismatch mismatch = {kind,
                          symbol,
                          describe(chosen),
                          describe(other),
                          other->module,
                          other->use.caller
                              ? lts_index_find_named(check->index, other->module, other->use.caller)
                              : LTS_NONE};
  if (position)
    g_array_index(check->items, LtsMismatch, position - 1).n_more++;
  else
    g_array_append_val(check->items, mismatch);
  g_hash_table_insert(check->found, key, GUINT_TO_POINTER(position ? position : check->items->len));
}

static void choose_definition(Check *check, LtsSymbolId symbol, const Side *side) {
  const LtsIndex *index = check->index;
  LtsDefId chosen = index->symbols[symbol].prevailing;
  if ((side->use.kind == LTS_USE_FUNCTION || side->use.kind == LTS_USE_VARIABLE) &&
      chosen != LTS_NONE && index->defs[chosen].module == side->module)
    check->chosen[symbol] = *side;
}

/* What --wrap and --defsym redefine is another symbol to its users than to its own module. */
static void for_each_use(Check *check, const GPtrArray *interfaces,
                         void (*visit)(Check *check, LtsSymbolId symbol, const Side *side)) {
  const LtsIndex *index = check->index;
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    const LtsInterface *interface = interfaces->pdata[module];
    for (guint i = 0; interface && i < interface->uses->len; i++) {
      Side side = {g_array_index(interface->uses, LtsUse, i), index->modules[module].module->name,
                   module};
      LtsSymbolId symbol = lts_index_find_symbol(index, lts_guid_compute(side.use.name, NULL));
      if (symbol != LTS_NONE && !(index->symbols[symbol].flags & LTS_SYMBOL_REDEFINED))
        visit(check, symbol, &side);
    }
  }
}

/* Native code says nothing of types, but how large its variables are. An object's definition is
 * the one that counts. Among libraries, which the linker may pass over, all have to agree. */
static void add_native_variables(const LtsInput *input, const LtsElf *elf, const GArray *symbols,
                                 gpointer data) {
  Check *check = data;
  Elf64_Shdr section;
  /* An assembler's sizes are whatever its user wrote. */
  if (!lts_elf_find_section(elf, ".comment", &section))
    return;
  guint flags = lts_elf_find_section(elf, "asan_globals", &section) ? LTS_USE_AT_MOST : 0;
  for (guint i = 0; i < symbols->len; i++) {
    const LtsNativeSymbol *native = &g_array_index(symbols, LtsNativeSymbol, i);
    const Elf64_Sym *entry = &native->entry;
    guint type = ELF64_ST_TYPE(entry->st_info);
    if (entry->st_shndx == SHN_UNDEF || entry->st_shndx == SHN_COMMON || entry->st_size == 0 ||
        ELF64_ST_BIND(entry->st_info) != STB_GLOBAL || (type != STT_OBJECT && type != STT_TLS))
      continue;
    LtsSymbolId symbol = lts_index_find_symbol(check->index, lts_guid_compute(native->name, NULL));
    if (symbol == LTS_NONE || check->index->symbols[symbol].prevailing != LTS_NONE)
      continue;
    Side *chosen = &check->chosen[symbol];
    gboolean is_library = input->kind != LTS_INPUT_NATIVE;
    if (!is_library || chosen->use.kind != LTS_USE_VARIABLE)
      *chosen = (Side){{.kind = LTS_USE_VARIABLE, .flags = flags, .size = entry->st_size},
                       input->path,
                       LTS_NONE,
                       is_library};
    else if (chosen->is_library && chosen->use.size != entry->st_size)
      chosen->input = NULL;
  }
}

static int compare_kinds(gconstpointer a, gconstpointer b) {
  return (int)((const LtsMismatch *)a)->kind - (int)((const LtsMismatch *)b)->kind;
}

/* Returns LtsMismatches, encoded. `wanted` is as for lts_modules_inspect(). */
static GBytes *check_modules(const LtsIndex *index, const GPtrArray *inputs, const guint8 *wanted,
                             LtsCache *cache, GCancellable *cancellable, GError **error) {
  g_autoptr(GPtrArray) interfaces =
      lts_modules_inspect(&lts_request_interface, index, wanted, cancellable, error);
  if (!interfaces)
    return NULL;
  g_autofree Side *chosen = g_new0(Side, index->n_symbols + 1);
  g_autoptr(GHashTable) found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(LtsMismatch));
  Check check = {index, chosen, found, items};
  for_each_use(&check, interfaces, choose_definition);
  for (guint i = 0; i < inputs->len; i++)
    lts_input_visit_native(inputs->pdata[i], cache, add_native_variables, &check);
  for_each_use(&check, interfaces, check_use);
  g_array_sort(items, compare_kinds);
  return lts_encode(&list_schema, &(LtsMismatches){items});
}

static LtsHash make_key(const LtsIndex *index, const GPtrArray *inputs) {
  LtsHasher *hasher = lts_hasher_new("mismatches");
  lts_hasher_add_hash(hasher, lts_toolchain_get_key());
  for (const LtsIndexModule *own = index->modules; own < index->modules + index->n_modules; own++) {
    lts_hasher_add_text(hasher, own->module->name);
    lts_hasher_add_hash(hasher, own->module->bitcode.content);
    lts_hasher_add_hash(hasher, lts_hash_bytes(own->module->binding));
    /* Symbols are numbered as the summaries have them, which a revision may change. */
    lts_hasher_add_number(hasher, own->summary.n_values);
  }
  for (guint i = 0; i < inputs->len; i++) {
    const LtsInput *input = inputs->pdata[i];
    lts_hasher_add_text(hasher, input->path);
    lts_hasher_add_hash(hasher, input->content);
  }
  return lts_hasher_finish(hasher);
}

LtsMismatches *lts_mismatches_find(const LtsIndex *index, const GPtrArray *inputs,
                                   gboolean may_read, GCancellable *cancellable, GError **error) {
  g_autoptr(LtsCache) cache = lts_cache_open(may_read ? error : NULL);
  if (!cache)
    return NULL;
  LtsHash key = make_key(index, inputs);
  g_autoptr(GBytes) note = lts_cache_load_note(cache, key);
  if (!note && may_read && (note = check_modules(index, inputs, NULL, cache, cancellable, error)))
    lts_cache_save_note(cache, key, note, NULL);
  return lts_decode(&list_schema, note);
}

LtsMismatches *lts_mismatches_find_of(const LtsIndex *index, const GPtrArray *inputs,
                                      LtsSymbolId symbol, GCancellable *cancellable) {
  if (!(index->symbols[symbol].flags & LTS_SYMBOL_CROSS_MODULE))
    return NULL;
  LtsMismatches *known = lts_mismatches_find(index, inputs, FALSE, cancellable, NULL);
  if (known)
    return known;
  g_autofree guint8 *wanted = g_new0(guint8, index->n_modules);
  guint n_wanted = 0;
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    for (guint32 i = 0; !wanted[module] && i < index->modules[module].summary.n_values; i++)
      wanted[module] = index->modules[module].symbols[i] == symbol;
    n_wanted += wanted[module];
  }
  g_autoptr(LtsCache) cache = n_wanted <= MOST_MODULES_FOR_ONE_SYMBOL ? lts_cache_open(NULL) : NULL;
  g_autoptr(GBytes) bytes =
      cache ? check_modules(index, inputs, wanted, cache, cancellable, NULL) : NULL;
  return lts_decode(&list_schema, bytes);
}
