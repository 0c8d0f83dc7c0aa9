#include "core/formats/elf-sizes.h"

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
