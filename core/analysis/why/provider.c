#include "core/analysis/why/provider.h"

#include "core/formats/archive.h"
#include "core/formats/elf.h"

#include <string.h>

static gboolean table_defines(const LtsElf *elf, const Elf64_Shdr *table, const char *name) {
  Elf64_Shdr names = lts_elf_get_section(elf, table->sh_link);
  for (gsize i = 0; i < table->sh_size / sizeof(Elf64_Sym); i++) {
    Elf64_Sym symbol;
    memcpy(&symbol, elf->data + table->sh_offset + i * sizeof symbol, sizeof symbol);
    if (symbol.st_shndx != SHN_UNDEF && ELF64_ST_BIND(symbol.st_info) != STB_LOCAL &&
        g_str_equal(lts_elf_get_string(elf, &names, symbol.st_name), name))
      return TRUE;
  }
  return FALSE;
}

/* A compiler signs its objects; an assembler does not. */
static void describe(const LtsElf *elf, LtsProvider *provider) {
  Elf64_Shdr section;
  provider->has_bitcode = lts_elf_find_section(elf, ".llvm.lto", &section);
  if (lts_elf_find_section(elf, ".comment", &section))
    provider->language = memmem(elf->data + section.sh_offset, section.sh_size, "rustc", 5)
                             ? LTS_LANGUAGE_RUST
                             : LTS_LANGUAGE_C;
}

static gboolean elf_defines(const guint8 *data, gsize size, const char *name,
                            LtsProvider *provider) {
  LtsElf elf;
  if (!lts_elf_open(&elf, data, size))
    return FALSE;
  guint type = elf.header.e_type == ET_DYN ? SHT_DYNSYM : SHT_SYMTAB;
  for (guint i = 0; i < elf.n_sections; i++) {
    Elf64_Shdr section = lts_elf_get_section(&elf, i);
    if (section.sh_type == type && section.sh_link < elf.n_sections &&
        table_defines(&elf, &section, name)) {
      describe(&elf, provider);
      return TRUE;
    }
  }
  return FALSE;
}

static gboolean input_defines(LtsCache *cache, const LtsInput *input, const char *name,
                              LtsProvider *provider) {
  g_autoptr(GBytes) file = lts_cache_load_file(cache, input->content);
  if (!file)
    return FALSE;
  const guint8 *data = g_bytes_get_data(file, NULL);
  if (input->kind != LTS_INPUT_ARCHIVE)
    return elf_defines(data, g_bytes_get_size(file), name, provider);
  g_autoptr(GArray) members = lts_archive_read_members(file, input->path, NULL);
  for (guint i = 0; members && i < members->len; i++) {
    const LtsMember *member = &g_array_index(members, LtsMember, i);
    if (elf_defines(data + member->offset, member->size, name, provider))
      return TRUE;
  }
  return FALSE;
}

gboolean lts_find_provider(const LtsRun *run, const char *name, LtsProvider *provider) {
  /* An object's definition beats a library's, wherever it stands. */
  static const guint rounds[] = {1 << LTS_INPUT_NATIVE | 1 << LTS_INPUT_FAT,
                                 1 << LTS_INPUT_ARCHIVE | 1 << LTS_INPUT_SHARED};
  g_autoptr(LtsCache) cache = lts_cache_open(NULL);
  for (gsize round = 0; cache && round < G_N_ELEMENTS(rounds); round++)
    for (guint i = 0; i < run->inputs->len; i++) {
      const LtsInput *input = run->inputs->pdata[i];
      if ((rounds[round] >> input->kind & 1) && input_defines(cache, input, name, provider)) {
        provider->input = input;
        provider->is_prebuilt = strstr(input->path, "/lib/rustlib/") != NULL;
        return TRUE;
      }
    }
  return FALSE;
}
