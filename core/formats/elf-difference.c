/* Names differ in length, so string tables and file offsets cannot be compared. Everything else
 * refers to sections and symbols by number, relocations and groups too, and is compared as bytes.
 */
#include "core/formats/elf-difference.h"

#include "core/base/i18n.h"
#include "core/formats/elf.h"
#include "core/formats/promotion.h"

#include <string.h>

/* One section of one of the two files. */
typedef struct {
  const LtsElf *elf;
  Elf64_Shdr header;
  const char *name;
  const guint8 *data; /* NULL if it takes no room in the file. */
} Section;

typedef char *(*Compare)(const Section *ours, const Section *theirs);

static gboolean same_name(const char *a, const char *b) {
  for (; *a == *b; a++, b++) {
    if (*a == '.' && g_str_has_prefix(a, LTS_PROMOTION) && g_str_has_prefix(b, LTS_PROMOTION)) {
      a += strlen(LTS_PROMOTION) + strspn(a + strlen(LTS_PROMOTION), G_CSET_DIGITS) - 1;
      b += strlen(LTS_PROMOTION) + strspn(b + strlen(LTS_PROMOTION), G_CSET_DIGITS) - 1;
    } else if (*a == '\0') {
      return TRUE;
    }
  }
  return FALSE;
}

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
    if (!same_name(our_name, their_name))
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
  if (same_name(ours->name, theirs->name))
    return NULL;
  return g_strdup_printf(_("ours has section “%s” where lld's has “%s”"), ours->name, theirs->name);
}

static char *compare_sections(const Section *ours, const Section *theirs) {
  const Elf64_Shdr *our = &ours->header;
  const Elf64_Shdr *their = &theirs->header;
  if (our->sh_type != their->sh_type || our->sh_flags != their->sh_flags ||
      our->sh_addralign != their->sh_addralign || our->sh_entsize != their->sh_entsize)
    return g_strdup_printf(_("section “%s” differs in type, flags or alignment"), ours->name);
  if (our->sh_type == SHT_STRTAB && !(our->sh_flags & SHF_ALLOC))
    return NULL;

  char *difference = NULL;
  if (our->sh_type == SHT_SYMTAB)
    difference = compare_symbols(ours, theirs);
  else if (!g_str_equal(ours->name, ".note.gnu.build-id"))
    difference = compare_bytes(ours, theirs);
  if (!difference && our->sh_size != their->sh_size)
    return g_strdup_printf(_("section “%s” has %zu bytes in ours and %zu in lld's"), ours->name,
                           (gsize)our->sh_size, (gsize)their->sh_size);
  if (!difference && (our->sh_addr != their->sh_addr || our->sh_link != their->sh_link ||
                      our->sh_info != their->sh_info))
    return g_strdup_printf(_("section “%s” differs in its address, or in what it belongs to"),
                           ours->name);
  return difference;
}

static char *compare_unless_debug(const Section *ours, const Section *theirs) {
  gboolean is_debug = g_str_has_prefix(ours->name, ".debug_") ||
                      g_str_has_prefix(ours->name, ".rela.debug_") ||
                      g_str_equal(ours->name, ".gdb_index");
  return is_debug ? NULL : compare_sections(ours, theirs);
}

static gboolean same_segments(const LtsElf *ours, const LtsElf *theirs) {
  guint64 start = ours->header.e_phoff;
  guint64 size = ours->header.e_phnum * sizeof(Elf64_Phdr);
  guint64 shorter = MIN(ours->size, theirs->size);
  return start == theirs->header.e_phoff && ours->header.e_phnum == theirs->header.e_phnum &&
         start <= shorter && size <= shorter - start &&
         memcmp(ours->data + start, theirs->data + start, size) == 0;
}

static char *compare_each(const LtsElf *ours, const LtsElf *theirs, Compare compare) {
  char *difference = NULL;
  for (guint i = 1; !difference && i < MAX(ours->n_sections, theirs->n_sections); i++) {
    Section our = get_section(ours, i);
    Section their = get_section(theirs, i);
    difference = compare(&our, &their);
  }
  return difference;
}

static char *compare_files(GBytes *ours, GBytes *theirs, Compare compare) {
  if (g_bytes_equal(ours, theirs))
    return NULL;
  LtsElf our;
  LtsElf their;
  if (!lts_elf_open(&our, g_bytes_get_data(ours, NULL), g_bytes_get_size(ours)) ||
      !lts_elf_open(&their, g_bytes_get_data(theirs, NULL), g_bytes_get_size(theirs)) ||
      our.n_sections == 0)
    return g_strdup(_("the bytes differ, and they are not both ELF files with sections"));
  /* One section more or less renumbers the others, so it is the difference to name. */
  char *difference = compare_each(&our, &their, compare_names);
  if (difference || (difference = compare_each(&our, &their, compare)))
    return difference;
  if (memcmp(&our.header, &their.header, G_STRUCT_OFFSET(Elf64_Ehdr, e_phoff)) != 0 ||
      !same_segments(&our, &their))
    return g_strdup(_("the file headers or the segments differ"));
  return NULL;
}

char *lts_elf_dup_difference(GBytes *ours, GBytes *theirs) {
  return compare_files(ours, theirs, compare_sections);
}

char *lts_elf_dup_code_difference(GBytes *ours, GBytes *theirs) {
  return compare_files(ours, theirs, compare_unless_debug);
}
