#include "core/capture/command/native-symbols.h"

#include "core/formats/archive.h"

#include <string.h>

GArray *lts_elf_list_symbols(const LtsElf *elf, gboolean wants_dynamic) {
  GArray *symbols = g_array_new(FALSE, FALSE, sizeof(LtsNativeSymbol));
  Elf64_Shdr table;
  if (((wants_dynamic || !lts_elf_find_section(elf, ".symtab", &table)) &&
       !lts_elf_find_section(elf, ".dynsym", &table)) ||
      table.sh_type == SHT_NOBITS || table.sh_link >= elf->n_sections)
    return symbols;
  Elf64_Shdr names = lts_elf_get_section(elf, table.sh_link);
  for (gsize at = 0; at + sizeof(Elf64_Sym) <= table.sh_size; at += sizeof(Elf64_Sym)) {
    LtsNativeSymbol symbol;
    memcpy(&symbol.entry, elf->data + table.sh_offset + at, sizeof symbol.entry);
    symbol.name = lts_elf_get_string(elf, &names, symbol.entry.st_name);
    g_array_append_val(symbols, symbol);
  }
  return symbols;
}

static void visit_file(const LtsInput *input, const guint8 *bytes, gsize size, LtsNativeFunc visit,
                       gpointer data) {
  LtsElf elf;
  Elf64_Shdr bitcode;
  if (!lts_elf_open(&elf, bytes, size) || lts_elf_find_section(&elf, ".llvm.lto", &bitcode))
    return;
  g_autoptr(GArray) symbols = lts_elf_list_symbols(&elf, input->kind == LTS_INPUT_SHARED);
  visit(input, &elf, symbols, data);
}

void lts_input_visit_native(const LtsInput *input, LtsCache *cache, LtsNativeFunc visit,
                            gpointer data) {
  const guint kinds = 1 << LTS_INPUT_NATIVE | 1 << LTS_INPUT_ARCHIVE | 1 << LTS_INPUT_SHARED;
  g_autoptr(GBytes) file = kinds >> input->kind & 1 ? lts_input_load(input, cache, NULL) : NULL;
  if (!file)
    return;
  const guint8 *bytes = g_bytes_get_data(file, NULL);
  g_autoptr(GArray) members =
      input->kind == LTS_INPUT_ARCHIVE ? lts_archive_read_members(file, input->path, NULL) : NULL;
  if (!members)
    visit_file(input, bytes, g_bytes_get_size(file), visit, data);
  for (guint at = 0; members && at < members->len; at++)
    visit_file(input, bytes + g_array_index(members, LtsMember, at).offset,
               g_array_index(members, LtsMember, at).size, visit, data);
}
