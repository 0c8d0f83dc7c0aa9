/* The facts about the symbol itself: who defines it, what keeps it alive, who can see it, and what
 * is left of it. */
#include "core/analysis/why/inquiry.h"

#include "core/formats/archive.h"
#include "core/formats/elf.h"

#include <string.h>

static gboolean elf_defines(const guint8 *data, gsize size, const char *name, LtsWhyFact *fact) {
  LtsElf elf;
  Elf64_Shdr table;
  if (!lts_elf_open(&elf, data, size) ||
      !lts_elf_find_section(&elf, elf.header.e_type == ET_DYN ? ".dynsym" : ".symtab", &table) ||
      table.sh_link >= elf.n_sections)
    return FALSE;
  Elf64_Shdr names = lts_elf_get_section(&elf, table.sh_link);
  for (gsize i = 0; i < table.sh_size / sizeof(Elf64_Sym); i++) {
    Elf64_Sym symbol;
    memcpy(&symbol, data + table.sh_offset + i * sizeof symbol, sizeof symbol);
    if (symbol.st_shndx == SHN_UNDEF || ELF64_ST_BIND(symbol.st_info) == STB_LOCAL ||
        !g_str_equal(lts_elf_get_string(&elf, &names, symbol.st_name), name))
      continue;
    Elf64_Shdr section;
    fact->kind = elf.header.e_type == ET_DYN                         ? LTS_WHY_SHARED_LIBRARY
                 : lts_elf_find_section(&elf, ".llvm.lto", &section) ? LTS_WHY_FAT_OBJECT
                                                                     : LTS_WHY_NATIVE_FILE;
    /* A compiler signs its objects; an assembler does not. */
    if (lts_elf_find_section(&elf, ".comment", &section))
      fact->language = memmem(data + section.sh_offset, section.sh_size, "rustc", 5)
                           ? LTS_LANGUAGE_RUST
                           : LTS_LANGUAGE_C;
    return TRUE;
  }
  return FALSE;
}

static gboolean input_defines(LtsCache *cache, const LtsInput *input, const char *name,
                              LtsWhyFact *fact) {
  g_autoptr(GBytes) file = lts_cache_load_file(cache, input->content);
  if (!file)
    return FALSE;
  const guint8 *data = g_bytes_get_data(file, NULL);
  if (input->kind != LTS_INPUT_ARCHIVE)
    return elf_defines(data, g_bytes_get_size(file), name, fact);
  g_autoptr(GArray) members = lts_archive_read_members(file, input->path, NULL);
  for (guint i = 0; members && i < members->len; i++) {
    const LtsMember *member = &g_array_index(members, LtsMember, i);
    if (elf_defines(data + member->offset, member->size, name, fact))
      return TRUE;
  }
  return FALSE;
}

/* The first object, archive or shared library that defines it, of those still in the cache. */
static const LtsInput *find_input(const LtsRun *run, const char *name, LtsWhyFact *fact) {
  /* An object's definition beats a library's, wherever it stands. */
  static const guint rounds[] = {1 << LTS_INPUT_NATIVE | 1 << LTS_INPUT_FAT,
                                 1 << LTS_INPUT_ARCHIVE | 1 << LTS_INPUT_SHARED};
  g_autoptr(LtsCache) cache = lts_cache_open(NULL);
  for (gsize round = 0; cache && round < G_N_ELEMENTS(rounds); round++)
    for (guint i = 0; i < run->inputs->len; i++) {
      const LtsInput *input = run->inputs->pdata[i];
      if ((rounds[round] >> input->kind & 1) && input_defines(cache, input, name, fact))
        return input;
    }
  return NULL;
}

/* Which native input defines a symbol that no bitcode does, and what would make that bitcode? */
static void explain_foreign(LtsInquiry *inquiry) {
  const LtsSymbol *symbol = &inquiry->index->symbols[inquiry->request->symbol];
  gboolean is_in_link = (symbol->flags & LTS_SYMBOL_FINAL) || symbol->first_copy != LTS_NONE;
  LtsWhyFact fact = {is_in_link ? LTS_WHY_NATIVE : LTS_WHY_EXTERNAL};
  const LtsInput *input = NULL;
  if (symbol->kind == LTS_KIND_IFUNC)
    fact.kind = LTS_WHY_IFUNC;
  else if (inquiry->may_read && (input = find_input(inquiry->run, symbol->name, &fact)))
    fact.file = input->path;
  lts_why_add_fact(inquiry->why, inquiry->why->facts, fact);
  if (symbol->first_copy != LTS_NONE)
    lts_inquiry_add(inquiry, LTS_WHY_BITCODE_PASSED_OVER, LTS_ORIGIN_LINKER,
                    .module = inquiry->index->defs[symbol->first_copy].module);
  if (symbol->flags & LTS_SYMBOL_REDEFINED)
    lts_inquiry_add(inquiry, LTS_WHY_FROM_LINKER, LTS_ORIGIN_LINKER);
  else if (fact.kind == LTS_WHY_SHARED_LIBRARY)
    inquiry->foreign_remedy = (LtsWhyFact){LTS_WHY_LINK_STATICALLY};
  else if (fact.kind == LTS_WHY_FAT_OBJECT)
    inquiry->foreign_remedy = (LtsWhyFact){LTS_WHY_LINK_FAT_OBJECTS, LTS_ORIGIN_LINKER};
  else if (input && fact.language &&
           !strstr(input->path, "/lib/rustlib/")) /* That comes with rustc. */
    inquiry->foreign_remedy = (LtsWhyFact){LTS_WHY_COMPILE_FOR_THINLTO, LTS_ORIGIN_FLAG,
                                           fact.language, .attribute = "thinlto"};
}

/* The split-off part of a module has a body of each of its small virtual methods, to evaluate, and
 * a module can have one from a header just to inline it. The linker chooses among neither. */
static gboolean is_written_copy(const LtsIndex *index, LtsDefId copy) {
  return lts_def_get_written_linkage(index, copy) != LTS_LINKAGE_AVAILABLE_EXTERNALLY;
}

/* Whether the symbol's own file has a full-LTO part that names it, and no other file does. */
static gboolean is_named_by_own_part_only(const LtsIndex *index, const LtsDef *def) {
  guint n_mentions = 0;
  for (LtsModuleId id = 0; id < index->n_modules; id++)
    for (guint32 i = 0; i < index->modules[id].summary.n_values; i++)
      if (index->modules[id].symbols[i] == def->symbol) {
        if (id != def->module)
          return FALSE;
        n_mentions++;
      }
  return n_mentions > 1;
}

static void explain_definition(LtsInquiry *inquiry, LtsDefId home) {
  const LtsIndex *index = inquiry->index;
  const LtsDef *def = &index->defs[home];
  LtsWhyKind kind = def->base != home                ? LTS_WHY_ALIAS
                    : def->kind == LTS_KIND_FUNCTION ? LTS_WHY_FUNCTION
                                                     : LTS_WHY_VARIABLE;
  lts_inquiry_add(inquiry, kind, .language = lts_module_get_language(index, def->module),
                  .symbol = index->defs[def->base].symbol, .module = def->module,
                  .value = lts_linkage_get_name(lts_def_get_written_linkage(index, home)),
                  .size = def->instructions);
  guint n_copies = 0;
  LTS_FOR_EACH_COPY (copy, index, def->symbol)
    n_copies += (guint)is_written_copy(index, copy);
  if (n_copies > 1 && index->symbols[def->symbol].prevailing == home)
    lts_inquiry_add(inquiry, LTS_WHY_ONE_OF_COPIES, LTS_ORIGIN_LINKER, .count = n_copies);
}

LtsWhyKind lts_why_kind_of_liveness(LtsLiveness liveness) {
  static const LtsWhyKind kinds[] = {
      [LTS_DEAD] = LTS_WHY_DEAD,
      [LTS_LIVE_VISIBLE] = LTS_WHY_ROOT_VISIBLE,
      [LTS_LIVE_USED] = LTS_WHY_ROOT_USED,
      [LTS_LIVE_LIBCALL] = LTS_WHY_ROOT_LIBCALL,
      [LTS_LIVE_IN_ASSEMBLY] = LTS_WHY_ROOT_IN_ASSEMBLY,
      [LTS_LIVE_ESCAPED] = LTS_WHY_ROOT_ESCAPED,
      [LTS_LIVE_UNSUMMARIZED] = LTS_WHY_ROOT_UNSUMMARIZED,
      [LTS_LIVE_FLAGGED] = LTS_WHY_ROOT_FLAGGED,
      [LTS_LIVE_NO_ROOTS] = LTS_WHY_NO_ROOTS,
  };
  return kinds[liveness];
}

static void explain_liveness(LtsInquiry *inquiry, LtsSymbolId symbol) {
  const LtsSymbolFate *fates = inquiry->link->symbols;
  g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(LtsSymbolId));
  for (g_array_append_val(path, symbol); fates[symbol].liveness == LTS_LIVE_REACHED;
       g_array_append_val(path, symbol))
    symbol = inquiry->index->defs[fates[symbol].reached_from].symbol;
  LtsWhyKind kind = lts_why_kind_of_liveness(fates[symbol].liveness);
  if (kind == LTS_WHY_NO_ROOTS && inquiry->link->settings->mode == LTS_MODE_NONE)
    kind = LTS_WHY_LIVE_IN_MODE_NONE;
  lts_inquiry_add(inquiry, kind, .symbol = symbol);
  if (path->len > 1)
    lts_inquiry_add(inquiry, LTS_WHY_REACHED, .path = lts_inquiry_keep_path(inquiry, path));
}

static LtsWhyKind find_outside_use(const LtsInquiry *inquiry, const LtsDef *def) {
  guint flags = inquiry->index->symbols[def->symbol].flags;
  gboolean exports = inquiry->run->line->output_kind == LTS_OUTPUT_SHARED &&
                     def->visibility != LTS_VISIBILITY_HIDDEN;
  if (flags & LTS_SYMBOL_VISIBLE)
    return exports ? LTS_WHY_GLOBAL_EXPORTED : LTS_WHY_GLOBAL_FOR_NATIVE;
  return flags & LTS_SYMBOL_USED           ? LTS_WHY_GLOBAL_USED
         : flags & LTS_SYMBOL_LIBCALL      ? LTS_WHY_GLOBAL_LIBCALL
         : flags & LTS_SYMBOL_ESCAPED      ? LTS_WHY_GLOBAL_ESCAPED
         : flags & LTS_SYMBOL_UNSUMMARIZED ? LTS_WHY_GLOBAL_UNSUMMARIZED
                                           : LTS_WHY_GLOBAL_IN_ASSEMBLY;
}

LtsWhyFact lts_why_find_scope(const LtsInquiry *inquiry, LtsDefId id) {
  /* The second kind of each names the definition that needs it. */
  static const LtsWhyKind kinds[][2] = {
      [LTS_SCOPE_STATIC] = {LTS_WHY_STATIC},
      [LTS_SCOPE_PROMOTED] = {LTS_WHY_PROMOTED, LTS_WHY_PROMOTED_FOR_USER},
      [LTS_SCOPE_INTERNALIZED] = {LTS_WHY_INTERNALIZED},
      [LTS_SCOPE_REDEFINED] = {LTS_WHY_GLOBAL_REDEFINED},
      [LTS_SCOPE_CROSS_MODULE] = {LTS_WHY_GLOBAL_FOR_MODULE, LTS_WHY_GLOBAL_FOR_USER},
      [LTS_SCOPE_EXPORTED] = {LTS_WHY_GLOBAL_FOR_MODULE, LTS_WHY_GLOBAL_FOR_IMPORT},
      [LTS_SCOPE_NOT_PREVAILING] = {LTS_WHY_GLOBAL_WITH_COPIES},
      [LTS_SCOPE_SPECIAL] = {LTS_WHY_GLOBAL_SPECIAL},
      [LTS_SCOPE_SEPARATE] = {LTS_WHY_GLOBAL_IN_MODE_NONE},
      [LTS_SCOPE_MERGED] = {LTS_WHY_INTERNALIZED_BY_MERGING},
      [LTS_SCOPE_DEVIRTUALIZED] = {LTS_WHY_GLOBAL_DEVIRTUALIZED},
      [LTS_SCOPE_JUMP_TABLE] = {LTS_WHY_GLOBAL_IN_JUMP_TABLE},
  };
  const LtsDef *defs = inquiry->index->defs;
  const LtsDefFate *fate = &inquiry->link->defs[id];
  if (fate->scope == LTS_SCOPE_OUTSIDE)
    return (LtsWhyFact){find_outside_use(inquiry, &defs[id])};
  if (fate->scope == LTS_SCOPE_CROSS_MODULE && is_named_by_own_part_only(inquiry->index, &defs[id]))
    return (LtsWhyFact){LTS_WHY_GLOBAL_FOR_OWN_PART, .module = defs[id].module};
  LtsDefId user = fate->scope == LTS_SCOPE_CROSS_MODULE
                      ? lts_inquiry_find_user(inquiry, defs[id].symbol, G_MAXUINT,
                                              inquiry->run->backends[defs[id].module].leader)
                      : fate->exported_for;
  if (!kinds[fate->scope][1] || user == LTS_NONE ||
      (user == id && fate->scope == LTS_SCOPE_PROMOTED))
    return (LtsWhyFact){kinds[fate->scope][0]};
  return (LtsWhyFact){kinds[fate->scope][1], .symbol = defs[user].symbol,
                      .module = defs[user].module};
}

/* A function's imports are in the chains of its calls. */
static void explain_variable_imports(LtsInquiry *inquiry, LtsSymbolId symbol) {
  const LtsImport *example = NULL;
  guint count = 0;
  for (LtsModuleId module = 0; module < inquiry->index->n_modules; module++) {
    const LtsImport *import = lts_thin_link_find_import(inquiry->link, module, symbol);
    if (import && (!example || import->reason == example->reason)) {
      example = import;
      count++;
    }
  }
  if (example)
    lts_inquiry_add(inquiry,
                    lts_import_is_taken(example) ? LTS_WHY_VARIABLE_IMPORTED
                                                 : LTS_WHY_VARIABLE_REFUSED,
                    .value = lts_import_reason_get_name(example->reason), .count = count);
}

static void explain_remains(LtsInquiry *inquiry, LtsDefId home) {
  const LtsDef *body = &inquiry->index->defs[inquiry->index->defs[home].base];
  g_autoptr(GArray) sizes =
      lts_store_load_sizes(inquiry->store, inquiry->run, body->symbol, &inquiry->failure);
  const LtsSize *size = NULL;
  for (guint i = 0; sizes && i < sizes->len; i++) {
    const LtsSize *next = &g_array_index(sizes, LtsSize, i);
    if (!size || next->module == inquiry->run->backends[body->module].leader)
      size = next;
  }
  if (size)
    lts_inquiry_add(inquiry, LTS_WHY_EMITTED, .module = size->module, .bytes = (gint64)size->bytes);
  else if (!(inquiry->link->defs[home].flags & LTS_DEF_LIVE))
    lts_inquiry_add(inquiry, LTS_WHY_REMOVED);
  else if (body->flags & LTS_DEF_FULL_LTO)
    lts_inquiry_add(inquiry, LTS_WHY_LEFT_TO_LLD);
  else if (body->linkage == LTS_LINKAGE_PRIVATE)
    lts_inquiry_add(inquiry, LTS_WHY_NAMELESS);
  else
    lts_inquiry_add(inquiry, body->kind == LTS_KIND_FUNCTION ? LTS_WHY_FUNCTION_DISSOLVED
                                                             : LTS_WHY_VARIABLE_DISSOLVED);
}

void lts_why_explain_symbol(LtsInquiry *inquiry) {
  LtsSymbolId symbol = inquiry->request->symbol;
  if (!lts_symbol_is_bitcode(inquiry->index, symbol)) {
    explain_foreign(inquiry);
    return;
  }
  LtsDefId home = lts_symbol_get_home(inquiry->index, symbol);
  explain_definition(inquiry, home);
  explain_liveness(inquiry, symbol);
  LtsWhyFact scope = lts_why_find_scope(inquiry, home);
  if (scope.kind)
    g_array_append_val(inquiry->why->facts, scope);
  if (inquiry->index->defs[home].kind == LTS_KIND_VARIABLE)
    explain_variable_imports(inquiry, symbol);
  if (lts_run_has_outcome(inquiry->run, inquiry->index->defs[home].module))
    explain_remains(inquiry, home);
}
