#include "core/formats/elf.h"

#include <string.h>

static gboolean holds(const LtsElf *elf, guint64 offset, guint64 size) {
  return offset <= elf->size && size <= elf->size - offset;
}

Elf64_Shdr lts_elf_get_section(const LtsElf *elf, guint index) {
  Elf64_Shdr section;
  memcpy(&section, elf->data + elf->header.e_shoff + index * sizeof section, sizeof section);
  return section;
}

gboolean lts_elf_open(LtsElf *elf, const void *data, gsize size) {
  *elf = (LtsElf){.data = data, .size = size};
  if (size < sizeof elf->header || memcmp(data, ELFMAG, SELFMAG) != 0 ||
      elf->data[EI_CLASS] != ELFCLASS64 || elf->data[EI_DATA] != ELFDATA2LSB)
    return FALSE;
  memcpy(&elf->header, data, sizeof elf->header);
  if (elf->header.e_shoff == 0)
    return TRUE;
  if (!holds(elf, elf->header.e_shoff, sizeof(Elf64_Shdr)))
    return FALSE;

  /* Numbers that are too large for the header stand in the first section. */
  Elf64_Shdr first = lts_elf_get_section(elf, 0);
  guint64 count = elf->header.e_shnum ? elf->header.e_shnum : first.sh_size;
  guint names = elf->header.e_shstrndx == SHN_XINDEX ? first.sh_link : elf->header.e_shstrndx;
  if (count > G_MAXUINT || names >= count || !holds(elf, elf->header.e_shoff, count * sizeof first))
    return FALSE;
  for (guint i = 0; i < count; i++) {
    Elf64_Shdr section = lts_elf_get_section(elf, i);
    if (section.sh_type != SHT_NOBITS && !holds(elf, section.sh_offset, section.sh_size))
      return FALSE;
  }
  elf->n_sections = (guint)count;
  elf->names = lts_elf_get_section(elf, names);
  return TRUE;
}

const char *lts_elf_get_string(const LtsElf *elf, const Elf64_Shdr *table, guint64 offset) {
  if (table->sh_type != SHT_STRTAB || offset >= table->sh_size)
    return "";
  const char *text = (const char *)elf->data + table->sh_offset + offset;
  return memchr(text, '\0', table->sh_size - offset) ? text : "";
}

gboolean lts_elf_find_section(const LtsElf *elf, const char *prefix, Elf64_Shdr *section) {
  for (guint i = 0; i < elf->n_sections; i++) {
    *section = lts_elf_get_section(elf, i);
    if (section->sh_type != SHT_NOBITS &&
        g_str_has_prefix(lts_elf_get_string(elf, &elf->names, section->sh_name), prefix))
      return TRUE;
  }
  return FALSE;
}

LtsSizes lts_sizes_measure(const LtsElf *elf) {
  LtsSizes sizes = {0};
  for (guint i = 0; i < elf->n_sections; i++) {
    Elf64_Shdr section = lts_elf_get_section(elf, i);
    if (!(section.sh_flags & SHF_ALLOC))
      continue;
    if ((section.sh_flags & SHF_EXECINSTR) || !(section.sh_flags & SHF_WRITE))
      sizes.text += section.sh_size;
    else if (section.sh_type == SHT_NOBITS)
      sizes.bss += section.sh_size;
    else
      sizes.data += section.sh_size;
  }
  return sizes;
}
