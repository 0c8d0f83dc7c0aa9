#include "core/analysis/virtual/native-classes.h"

#include "core/formats/archive.h"
#include "core/formats/elf.h"

#include <string.h>

/* A fat object names all that its bitcode does, so it says nothing. */
static void read_symbols(GHashTable *classes, const LtsInput *input, const guint8 *data,
                         gsize size) {
  LtsElf elf;
  Elf64_Shdr table;
  if (!lts_elf_open(&elf, data, size) || lts_elf_find_section(&elf, ".llvm.lto", &table) ||
      !lts_elf_find_section(&elf, input->kind == LTS_INPUT_SHARED ? ".dynsym" : ".symtab",
                            &table) ||
      table.sh_link >= elf.n_sections)
    return;
  Elf64_Shdr names = lts_elf_get_section(&elf, table.sh_link);
  for (gsize at = 0; at + sizeof(Elf64_Sym) <= table.sh_size; at += sizeof(Elf64_Sym)) {
    Elf64_Sym symbol;
    memcpy(&symbol, data + table.sh_offset + at, sizeof symbol);
    const char *name = lts_elf_get_string(&elf, &names, symbol.st_name);
    if ((g_str_has_prefix(name, "_ZTI") || g_str_has_prefix(name, "_ZTV")) &&
        ELF64_ST_BIND(symbol.st_info) != STB_LOCAL &&
        !g_hash_table_contains(classes, name + strlen("_ZTI")))
      g_hash_table_insert(classes, g_strdup(name + strlen("_ZTI")), (gpointer)input);
  }
}

GHashTable *lts_native_classes_read(const LtsRun *run) {
  GHashTable *classes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(LtsCache) cache = lts_cache_open(NULL);
  const guint kinds = 1 << LTS_INPUT_NATIVE | 1 << LTS_INPUT_ARCHIVE | 1 << LTS_INPUT_SHARED;
  for (guint i = 0; cache && i < run->inputs->len; i++) {
    const LtsInput *input = run->inputs->pdata[i];
    g_autoptr(GBytes) file = kinds >> input->kind & 1 ? lts_input_load(input, cache, NULL) : NULL;
    if (!file)
      continue;
    const guint8 *data = g_bytes_get_data(file, NULL);
    g_autoptr(GArray) members =
        input->kind == LTS_INPUT_ARCHIVE ? lts_archive_read_members(file, input->path, NULL) : NULL;
    if (!members)
      read_symbols(classes, input, data, g_bytes_get_size(file));
    for (guint at = 0; members && at < members->len; at++)
      read_symbols(classes, input, data + g_array_index(members, LtsMember, at).offset,
                   g_array_index(members, LtsMember, at).size);
  }
  return classes;
}
