/* A symbol that no bitcode defines: which native input does, and what would make that bitcode? */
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

void lts_why_explain_foreign(LtsInquiry *inquiry) {
  const LtsSymbol *symbol = &inquiry->index->symbols[inquiry->request->symbol];
  gboolean is_in_link = (symbol->flags & LTS_SYMBOL_FINAL) || symbol->first_copy != LTS_NONE;
  LtsWhyFact fact = {is_in_link ? LTS_WHY_NATIVE : LTS_WHY_EXTERNAL};
  const LtsInput *input = NULL;
  if (symbol->kind == LTS_KIND_IFUNC)
    fact.kind = LTS_WHY_IFUNC;
  else if (inquiry->may_read && (input = find_input(inquiry->run, symbol->name, &fact)))
    fact.file = lts_inquiry_keep_file(inquiry, input->path);
  inquiry->resolution = fact.kind;
  g_array_append_val(inquiry->why->facts, fact);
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
