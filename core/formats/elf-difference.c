/* Where two objects, or two programs, differ. */

#include "core/base/i18n.h"
#include "core/formats/elf.h"

#include <string.h>

/* One section of one of the two files. */
typedef struct {
  const LtsElf *elf;
  Elf64_Shdr header;
  const char *name;
  const guint8 *data; /* NULL if it takes no room in the file. */
} Section;

typedef char *(*Compare)(const Section *ours, const Section *theirs);

static Section get_section(const LtsElf *elf, guint index) {
  Section section = {.elf = elf, .name = ""};
  if (index >= elf->n_sections)
    return section;
  section.header = lts_elf_get_section(elf, index);
  section.name = lts_elf_get_string(elf, &elf->names, section.header.sh_name);
  if (section.header.sh_type != SHT_NOBITS && section.header.sh_type != SHT_NULL)
    section.data = elf->data + section.header.sh_offset;
  return section;
}

static const char *read_symbol(const Section *table, gsize index, Elf64_Sym *symbol) {
  memcpy(symbol, table->data + index * sizeof *symbol, sizeof *symbol);
  Section strings = get_section(table->elf, table->header.sh_link);
  return lts_elf_get_string(table->elf, &strings.header, symbol->st_name);
}

static char *compare_symbols(const Section *ours, const Section *theirs) {
  gsize count = MIN(ours->header.sh_size, theirs->header.sh_size) / sizeof(Elf64_Sym);
  for (gsize i = 0; i < count; i++) {
    Elf64_Sym our;
    Elf64_Sym their;
    const char *our_name = read_symbol(ours, i, &our);
    const char *their_name = read_symbol(theirs, i, &their);
    if (!g_str_equal(our_name, their_name))
      return g_strdup_printf(_("symbol %zu is “%s” in ours and “%s” in lld's"), i, our_name,
                             their_name);
    if (our.st_info != their.st_info || our.st_other != their.st_other)
      return g_strdup_printf(_("symbol “%s” differs in binding, type or visibility"), our_name);
    if (our.st_shndx != their.st_shndx || our.st_value != their.st_value ||
        our.st_size != their.st_size)
      return g_strdup_printf(_("symbol “%s” differs in place or size"), our_name);
  }
  return NULL;
}

static char *compare_bytes(const Section *ours, const Section *theirs) {
  gsize size = ours->header.sh_size;
  if (!ours->data || size != theirs->header.sh_size || memcmp(ours->data, theirs->data, size) == 0)
    return NULL;
  gsize at = 0;
  while (ours->data[at] == theirs->data[at])
    at++;
  if (ours->header.sh_type == SHT_RELA)
    return g_strdup_printf(_("relocation %zu of section “%s” differs"), at / sizeof(Elf64_Rela),
                           ours->name);
  return g_strdup_printf(_("section “%s” has 0x%02x in ours and 0x%02x in lld's, at offset 0x%zx"),
                         ours->name, ours->data[at], theirs->data[at], at);
}

static char *compare_names(const Section *ours, const Section *theirs) {
  if (g_str_equal(ours->name, theirs->name))
    return NULL;
  return g_strdup_printf(_("ours has section “%s” where lld's has “%s”"), ours->name, theirs->name);
}

static char *compare_sections(const Section *ours, const Section *theirs) {
  const Elf64_Shdr *our = &ours->header;
  const Elf64_Shdr *their = &theirs->header;
  if (our->sh_type != their->sh_type || our->sh_flags != their->sh_flags ||
      our->sh_addralign != their->sh_addralign || our->sh_entsize != their->sh_entsize)
    return g_strdup_printf(_("section “%s” differs in type, flags or alignment"), ours->name);
  /* The build id and the names follow from the rest, which says more. */
  if (our->sh_type == SHT_STRTAB || g_str_equal(ours->name, ".note.gnu.build-id"))
    return NULL;
  char *difference =
      our->sh_type == SHT_SYMTAB ? compare_symbols(ours, theirs) : compare_bytes(ours, theirs);
  if (!difference && our->sh_size != their->sh_size)
    return g_strdup_printf(_("section “%s” has %zu bytes in ours and %zu in lld's"), ours->name,
                           (gsize)our->sh_size, (gsize)their->sh_size);
  return difference;
}

/* One section more or less renumbers the others, so it is the first difference to name. */
static char *compare_files(const LtsElf *ours, const LtsElf *theirs) {
  static const Compare passes[] = {compare_names, compare_sections, compare_bytes};
  char *difference = NULL;
  for (gsize pass = 0; pass < G_N_ELEMENTS(passes); pass++)
    for (guint i = 1; !difference && i < MAX(ours->n_sections, theirs->n_sections); i++) {
      Section our = get_section(ours, i);
      Section their = get_section(theirs, i);
      difference = passes[pass](&our, &their);
    }
  return difference;
}

char *lts_elf_dup_difference(GBytes *ours, GBytes *theirs) {
  if (g_bytes_equal(ours, theirs))
    return NULL;
  /* A view has its data and size even if the file is not ELF. */
  LtsElf our;
  LtsElf their;
  gboolean are_elf = lts_elf_open(&our, g_bytes_get_data(ours, NULL), g_bytes_get_size(ours));
  are_elf &= lts_elf_open(&their, g_bytes_get_data(theirs, NULL), g_bytes_get_size(theirs));
  char *difference = are_elf ? compare_files(&our, &their) : NULL;
  if (difference)
    return difference;
  gsize at = 0;
  while (at < MIN(our.size, their.size) && our.data[at] == their.data[at])
    at++;
  return g_strdup_printf(_("the files differ from offset 0x%zx"), at);
}
