/* Sections are cut at each symbol, and wherever a relocation points. The relocations then say who
 * uses each piece. */
#include "core/backend/sizes/pieces.h"

#include "core/base/order.h"

#include <stdlib.h>

#define RUST_HASH_DIGITS 32

typedef struct {
  guint section;
  guint rank; /* Of several at one place, the highest counts. 0 has no name. */
  guint64 offset;
  guint64 size;
  const char *name;
  gboolean is_local;
  gboolean is_function;
} Cut;

typedef struct {
  guint section;
  guint64 offset;
} Place;

typedef struct {
  Place from;
  Place to;
  const char *literal;
} Reference;

typedef struct {
  const char *name;
  Place place; /* Its section is 0 unless it is defined in a loaded one. */
  gboolean is_section;
  gboolean is_literal;
} Symbol;

typedef struct {
  LtsObject *object;
  GArray *symbols;    /* Symbol */
  GArray *cuts;       /* Cut */
  GArray *references; /* Reference */
} Cutter;

gboolean lts_name_is_literal(const char *name) {
  static const char *const prefixes[] = {
      "anon.",     "vtable.",       "str.",           "__const.",         "switch.table.",
      "__func__.", "__FUNCTION__.", "constinit.llvm", "GCC_except_table", "__PRETTY_FUNCTION__."};
  /* Compilers number these, so without a number it is a promoted static of the source's. */
  if (g_str_has_prefix(name, "anon.llvm.") || g_str_has_prefix(name, "vtable.llvm."))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++)
    if (name[0] == prefixes[i][0] && g_str_has_prefix(name, prefixes[i]))
      return TRUE;
  return name[0] == '.' || name[0] == '\0' ||
         (name[0] == 'a' && g_str_has_prefix(name, "alloc_") &&
          strspn(name + strlen("alloc_"), "0123456789abcdef") == RUST_HASH_DIGITS);
}

LtsByteKind lts_section_get_kind(const char *name, const Elf64_Shdr *header) {
  if (header->sh_flags & SHF_EXECINSTR)
    return LTS_BYTES_FUNCTION;
  if (g_str_has_prefix(name, ".eh_frame"))
    return LTS_BYTES_UNWIND;
  if (g_str_has_prefix(name, ".gcc_except_table"))
    return LTS_BYTES_EXCEPTIONS;
  if (header->sh_flags & SHF_STRINGS)
    return LTS_BYTES_STRING;
  return header->sh_type == SHT_NOTE ? LTS_BYTES_OTHER : LTS_BYTES_TABLE;
}

guint64 lts_pool_measure_entry(const Elf64_Shdr *header, const guint8 *data, guint64 size) {
  guint64 width = header->sh_entsize;
  if (!(header->sh_flags & SHF_STRINGS))
    return MIN(width, size);
  if (width == 1)
    return MIN(strnlen((const char *)data, size) + 1, size);
  guint64 n_zeros = 0;
  for (guint64 at = 0; at < size; at++) {
    n_zeros = data[at] ? 0 : n_zeros + 1;
    if (n_zeros >= width && (at + 1) % width == 0)
      return at + 1;
  }
  return size;
}

static gboolean is_loaded(const LtsObject *object, guint64 section) {
  return section < object->elf.n_sections &&
         (object->sections[section].header.sh_flags & SHF_ALLOC);
}

static const guint8 *get_data(const LtsObject *object, const Elf64_Shdr *header) {
  return object->elf.data + header->sh_offset;
}

static void add_cut(Cutter *cutter, Place place) {
  g_array_append_val(cutter->cuts, ((Cut){place.section, 0, place.offset}));
}

/* With more sections than a symbol has bits for, their numbers are in a table of their own. */
static guint find_section(const LtsObject *object, const Elf64_Sym *symbol, guint64 position,
                          const Elf64_Shdr *numbers) {
  guint32 section = symbol->st_shndx < SHN_LORESERVE ? symbol->st_shndx : 0;
  if (symbol->st_shndx == SHN_XINDEX && numbers && position < numbers->sh_size / sizeof section)
    memcpy(&section, get_data(object, numbers) + position * sizeof section, sizeof section);
  return is_loaded(object, section) ? section : 0;
}

/* Of aliases, the one that the section is named after has the code in the compiler's eyes. */
static void cut_at_symbol(Cutter *cutter, const Elf64_Sym *raw, const Symbol *symbol) {
  int type = ELF64_ST_TYPE(raw->st_info);
  gboolean is_local = ELF64_ST_BIND(raw->st_info) == STB_LOCAL;
  const LtsObjectSection *section = &cutter->object->sections[symbol->place.section];
  if (symbol->is_literal || (type == STT_NOTYPE && is_local && raw->st_size == 0)) {
    if (!lts_section_is_pooled(&section->header) && !(section->header.sh_flags & SHF_EXECINSTR))
      add_cut(cutter, symbol->place);
    return;
  }
  guint rank =
      1 + !is_local + 2 * g_str_has_suffix(section->name, symbol->name) + 4 * (raw->st_size > 0);
  Cut cut = {symbol->place.section,
             rank,
             raw->st_value,
             raw->st_size,
             symbol->name,
             is_local,
             (section->header.sh_flags & SHF_EXECINSTR) != 0};
  g_array_append_val(cutter->cuts, cut);
}

/* A function called `str`, and its statics, only have names like a literal's. */
static gboolean may_be_literal(const LtsObjectSection *section, const Elf64_Sym *raw) {
  int type = ELF64_ST_TYPE(raw->st_info);
  return type == STT_NOTYPE || g_str_has_prefix(section->name, ".data.rel.ro") ||
         !(section->header.sh_flags & (SHF_WRITE | SHF_EXECINSTR));
}

static void read_symbols(Cutter *cutter, const Elf64_Shdr *table, const Elf64_Shdr *numbers) {
  LtsObject *object = cutter->object;
  if (table->sh_link >= object->elf.n_sections)
    return;
  for (guint64 i = 0; i < table->sh_size / sizeof(Elf64_Sym); i++) {
    Elf64_Sym raw;
    memcpy(&raw, get_data(object, table) + i * sizeof raw, sizeof raw);
    const char *name =
        lts_elf_get_string(&object->elf, &object->sections[table->sh_link].header, raw.st_name);
    Symbol symbol = {name,
                     {find_section(object, &raw, i, numbers), raw.st_value},
                     ELF64_ST_TYPE(raw.st_info) == STT_SECTION,
                     lts_name_is_literal(name)};
    if (symbol.is_literal && symbol.place.section && g_ascii_isalpha(*name))
      symbol.is_literal = may_be_literal(&object->sections[symbol.place.section], &raw);
    g_array_append_val(cutter->symbols, symbol);
    if (symbol.place.section && !symbol.is_section)
      cut_at_symbol(cutter, &raw, &symbol);
    else if (raw.st_shndx == SHN_UNDEF)
      g_ptr_array_add(object->needs, (gpointer)name);
  }
}

/* An instruction counts from its own end, which is at least four bytes past the relocation. */
static Place find_target(const LtsObject *object, const Symbol *symbol,
                         const Elf64_Rela *relocation, gboolean is_in_code) {
  guint64 type = ELF64_R_TYPE(relocation->r_info);
  gboolean is_relative = type == R_X86_64_PC32 || type == R_X86_64_PLT32;
  if (!symbol->is_section)
    return symbol->place;
  gint64 offset = relocation->r_addend + (is_in_code && is_relative ? 4 : 0);
  guint64 size = object->sections[symbol->place.section].header.sh_size;
  return (Place){symbol->place.section,
                 offset < 0 || size == 0 ? 0 : MIN((guint64)offset, size - 1)};
}

/* An unwind entry begins with its length and its CIE. Then comes its function, which is said to
 * use the entry, and perhaps an exception table, which the entry uses. */
static void read_relocations(Cutter *cutter, const Elf64_Shdr *table) {
  const LtsObject *object = cutter->object;
  const LtsObjectSection *from = &object->sections[table->sh_info];
  gboolean is_unwind = g_str_equal(from->name, ".eh_frame");
  gboolean is_code = (from->header.sh_flags & SHF_EXECINSTR) != 0;
  for (guint64 at = 0; at + sizeof(Elf64_Rela) <= table->sh_size; at += sizeof(Elf64_Rela)) {
    Elf64_Rela relocation;
    memcpy(&relocation, get_data(object, table) + at, sizeof relocation);
    if (ELF64_R_SYM(relocation.r_info) >= cutter->symbols->len)
      continue;
    const Symbol *symbol = &g_array_index(cutter->symbols, Symbol, ELF64_R_SYM(relocation.r_info));
    Reference reference = {{table->sh_info, relocation.r_offset}};
    if (!symbol->place.section) {
      reference.literal = symbol->name;
      if (symbol->is_literal && *symbol->name)
        g_array_append_val(cutter->references, reference);
      continue;
    }
    reference.to = find_target(object, symbol, &relocation, is_code);
    const Elf64_Shdr *to = &object->sections[reference.to.section].header;
    if (to->sh_flags & SHF_EXECINSTR)
      reference = is_unwind ? (Reference){reference.to, reference.from} : reference;
    else if (!symbol->is_literal)
      continue;
    else if (!lts_section_is_pooled(to))
      add_cut(cutter, reference.to);
    g_array_append_val(cutter->references, reference);
  }
}

static void cut_into_entries(Cutter *cutter, guint number) {
  const LtsObjectSection *section = &cutter->object->sections[number];
  const Elf64_Shdr *header = &section->header;
  const guint8 *data = get_data(cutter->object, header);
  gboolean is_unwind = g_str_equal(section->name, ".eh_frame");
  add_cut(cutter, (Place){number, 0});
  if (header->sh_type == SHT_NOBITS || (!is_unwind && !lts_section_is_pooled(header)))
    return;
  for (guint64 at = 0; at < header->sh_size;) {
    guint32 length = 0;
    if (is_unwind)
      memcpy(&length, data + at, MIN(sizeof length, header->sh_size - at));
    at += is_unwind ? sizeof length + length
                    : lts_pool_measure_entry(header, data + at, header->sh_size - at);
    add_cut(cutter, (Place){number, at});
  }
}

static int compare_cuts(gconstpointer first, gconstpointer second) {
  const Cut *a = first, *b = second;
  if (a->section != b->section)
    return LTS_COMPARE(a->section, b->section);
  return a->offset != b->offset ? LTS_COMPARE(a->offset, b->offset) : LTS_COMPARE(b->rank, a->rank);
}

static void add_piece(LtsObject *object, LtsPiece piece) {
  LtsObjectSection *section = &object->sections[piece.section];
  if (section->n_pieces++ == 0)
    section->first_piece = object->pieces->len;
  g_array_append_val(object->pieces, piece);
}

/* A symbol with a size has all of it, whatever points inside. One without reaches to the next cut.
 */
static void make_pieces(LtsObject *object, const Cut *cut, const Cut *end) {
  const LtsObjectSection *section = &object->sections[cut->section];
  guint64 size = section->header.sh_size;
  LtsByteKind nameless = lts_section_get_kind(section->name, &section->header);
  while (cut < end && cut->offset < size) {
    guint64 sized_end = cut->offset + MIN(cut->size, size - cut->offset);
    const Cut *next = cut + 1;
    while (next < end && (next->offset == cut->offset || next->offset < sized_end))
      next++;
    guint64 limit = next < end ? MIN(next->offset, size) : size;
    guint64 own_end = cut->size > 0 ? sized_end : limit;
    LtsByteKind named = cut->is_function ? LTS_BYTES_FUNCTION : LTS_BYTES_VARIABLE;
    add_piece(object, (LtsPiece){cut->name, cut->offset, own_end - cut->offset, cut->section,
                                 cut->name ? named : nameless, cut->is_local,
                                 .is_used = (section->header.sh_flags & SHF_GNU_RETAIN) != 0});
    if (own_end < limit) {
      gboolean is_padding = limit - own_end < section->header.sh_addralign;
      add_piece(object, (LtsPiece){NULL, own_end, limit - own_end, cut->section,
                                   is_padding ? LTS_BYTES_PADDING : nameless});
    }
    cut = next;
  }
}

LtsPiece *lts_object_find_piece(const LtsObject *object, guint section, guint64 offset) {
  const LtsObjectSection *found = &object->sections[section];
  if (found->n_pieces == 0 || offset >= found->header.sh_size)
    return NULL;
  guint low = found->first_piece, high = low + found->n_pieces;
  while (high - low > 1) {
    guint middle = (low + high) / 2;
    *(lts_object_get_piece(object, middle)->offset <= offset ? &low : &high) = middle;
  }
  return lts_object_get_piece(object, low);
}

static LtsPiece *find_piece(const LtsObject *object, Place place) {
  return lts_object_find_piece(object, place.section, place.offset);
}

/* A function's own jump table does not keep it in use. */
static void note_uses(Cutter *cutter) {
  LtsObject *object = cutter->object;
  for (guint i = 0; i < cutter->references->len; i++) {
    const Reference *reference = &g_array_index(cutter->references, Reference, i);
    LtsUse use = {find_piece(object, reference->from), find_piece(object, reference->to),
                  reference->literal};
    if (!use.user || use.user == use.used || (!use.used && !use.literal))
      continue;
    if (!use.used || (!use.used->name && use.used->kind != LTS_BYTES_PADDING))
      g_array_append_val(object->uses, use);
    else if (use.user->name || reference->to.offset == use.used->offset)
      use.used->is_used = TRUE;
  }
  for (guint i = 0; i < cutter->symbols->len; i++) {
    const Symbol *symbol = &g_array_index(cutter->symbols, Symbol, i);
    LtsPiece *piece = symbol->is_section ? NULL : find_piece(object, symbol->place);
    if (piece && symbol->is_literal && !g_str_has_prefix(symbol->name, ".L"))
      g_array_append_val(object->literals, ((LtsUse){NULL, piece, symbol->name}));
    /* An alias may be what others name. */
    else if (piece && !symbol->is_literal && piece->name != symbol->name)
      piece->is_used = TRUE;
  }
}

static void list_sections(LtsObject *object) {
  object->sections = g_new0(LtsObjectSection, object->elf.n_sections + 1);
  for (guint i = object->elf.n_sections; i-- > 1;) {
    LtsObjectSection *section = &object->sections[i];
    section->header = lts_elf_get_section(&object->elf, i);
    section->name = lts_elf_get_string(&object->elf, &object->elf.names, section->header.sh_name);
    if (!is_loaded(object, i))
      continue;
    section->next_namesake = GPOINTER_TO_UINT(g_hash_table_lookup(object->by_name, section->name));
    section->is_ambiguous = section->next_namesake != 0;
    object->sections[section->next_namesake].is_ambiguous = TRUE;
    g_hash_table_insert(object->by_name, (gpointer)section->name, GUINT_TO_POINTER(i));
  }
}

static const Elf64_Shdr *find_table(const LtsObject *object, guint32 type) {
  for (guint i = 1; i < object->elf.n_sections; i++)
    if (object->sections[i].header.sh_type == type)
      return &object->sections[i].header;
  return NULL;
}

static void cut_sections(Cutter *cutter) {
  LtsObject *object = cutter->object;
  const Elf64_Shdr *symbols = find_table(object, SHT_SYMTAB);
  if (symbols)
    read_symbols(cutter, symbols, find_table(object, SHT_SYMTAB_SHNDX));
  for (guint i = 1; i < object->elf.n_sections; i++) {
    const Elf64_Shdr *header = &object->sections[i].header;
    if (is_loaded(object, i))
      cut_into_entries(cutter, i);
    else if (header->sh_type == SHT_RELA && is_loaded(object, header->sh_info))
      read_relocations(cutter, header);
  }
  g_array_sort(cutter->cuts, compare_cuts);
  const Cut *cuts = (const Cut *)cutter->cuts->data;
  for (guint first = 0, end = 0; first < cutter->cuts->len; first = end) {
    while (end < cutter->cuts->len && cuts[end].section == cuts[first].section)
      end++;
    make_pieces(object, cuts + first, cuts + end);
  }
}

LtsObject *lts_object_cut(GBytes *bytes) {
  LtsElf elf;
  if (!bytes || !lts_elf_open(&elf, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) ||
      elf.header.e_type != ET_REL)
    return NULL;
  LtsObject *object = g_new(LtsObject, 1);
  *object = (LtsObject){.bytes = g_bytes_ref(bytes),
                        .elf = elf,
                        .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                        .pieces = g_array_new(FALSE, FALSE, sizeof(LtsPiece)),
                        .uses = g_array_new(FALSE, FALSE, sizeof(LtsUse)),
                        .literals = g_array_new(FALSE, FALSE, sizeof(LtsUse)),
                        .needs = g_ptr_array_new()};
  g_autoptr(GArray) symbols = g_array_new(FALSE, FALSE, sizeof(Symbol));
  g_autoptr(GArray) cuts = g_array_new(FALSE, FALSE, sizeof(Cut));
  g_autoptr(GArray) references = g_array_new(FALSE, FALSE, sizeof(Reference));
  Cutter cutter = {object, symbols, cuts, references};
  list_sections(object);
  cut_sections(&cutter);
  note_uses(&cutter);
  return object;
}

void lts_object_free(LtsObject *object) {
  g_bytes_unref(object->bytes);
  g_free(object->sections);
  g_hash_table_unref(object->by_name);
  g_array_unref(object->pieces);
  g_array_unref(object->uses);
  g_array_unref(object->literals);
  g_ptr_array_unref(object->needs);
  g_free(object);
}
