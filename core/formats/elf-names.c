/* LLVM ends an object with one table of all its names, and then the section headers. Nothing else
 * depends on a name's length. The table is sorted by the names' endings, so that a name which ends
 * another can share its bytes.
 */
#include "core/formats/elf.h"

#include <string.h>

/* A name, and the header or symbol that has it. Both begin with its offset in the table. */
typedef struct {
  char *text;
  gsize length;
  guint8 *owner;
} Name;

typedef struct {
  LtsElf elf;
  LtsElfRenameFunc rename;
  gpointer data;
  GArray *names;
} Renamer;

static void clear_name(gpointer name) {
  g_free(((Name *)name)->text);
}

static gboolean add_name(Renamer *renamer, guint8 *owner, Elf64_Word offset, gboolean undefined) {
  const char *before = lts_elf_get_string(&renamer->elf, &renamer->elf.names, offset);
  if (!*before)
    return TRUE;
  char *text = renamer->rename(before, undefined, renamer->data);
  Name name = {text, text ? strlen(text) : 0, owner};
  g_array_append_val(renamer->names, name);
  return text != NULL;
}

static gboolean add_symbols(Renamer *renamer, guint8 *table, gsize size) {
  for (gsize at = 0; at + sizeof(Elf64_Sym) <= size; at += sizeof(Elf64_Sym)) {
    Elf64_Sym symbol;
    memcpy(&symbol, table + at, sizeof symbol);
    if (!add_name(renamer, table + at, symbol.st_name, symbol.st_shndx == SHN_UNDEF))
      return FALSE;
  }
  return TRUE;
}

static gboolean list_names(Renamer *renamer, guint8 *contents, Elf64_Shdr *headers) {
  const LtsElf *elf = &renamer->elf;
  for (guint i = 1; i < elf->n_sections; i++) {
    Elf64_Shdr *section = &headers[i];
    if (!add_name(renamer, (guint8 *)section, section->sh_name, FALSE))
      return FALSE;
    if (i == elf->header.e_shstrndx || section->sh_type == SHT_NOBITS)
      continue;
    if (section->sh_offset + section->sh_size > elf->names.sh_offset)
      return FALSE;
    if (section->sh_type == SHT_SYMTAB &&
        (section->sh_link != elf->header.e_shstrndx ||
         !add_symbols(renamer, contents + section->sh_offset, section->sh_size)))
      return FALSE;
  }
  return TRUE;
}

/* From the last byte to the first, descending; a name comes before its own ending. */
static int compare_endings(gconstpointer a, gconstpointer b) {
  const Name *left = a;
  const Name *right = b;
  for (gsize back = 1; back <= MIN(left->length, right->length); back++) {
    int order = (guchar)right->text[right->length - back] - (guchar)left->text[left->length - back];
    if (order)
      return order;
  }
  return (right->length > left->length) - (right->length < left->length);
}

/* Tells each owner where its name is. */
static GString *lay_out_table(GArray *names) {
  g_array_sort(names, compare_endings);
  GString *table = g_string_new_len("", 1);
  const char *latest = "";
  for (guint i = 0; i < names->len; i++) {
    const Name *name = &g_array_index(names, Name, i);
    if (!g_str_has_suffix(latest, name->text)) {
      g_string_append_len(table, name->text, (gssize)name->length + 1);
      latest = name->text;
    }
    Elf64_Word offset = (Elf64_Word)(table->len - name->length - 1);
    memcpy(name->owner, &offset, sizeof offset);
  }
  return table;
}

GBytes *lts_elf_rename(GBytes *object, LtsElfRenameFunc rename, gpointer data) {
  g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(Name));
  g_array_set_clear_func(names, clear_name);
  Renamer renamer = {.rename = rename, .data = data, .names = names};
  const LtsElf *elf = &renamer.elf;
  if (!lts_elf_open(&renamer.elf, g_bytes_get_data(object, NULL), g_bytes_get_size(object)) ||
      elf->header.e_shstrndx >= elf->n_sections || elf->names.sh_offset < sizeof(Elf64_Ehdr))
    return NULL;
  g_autoptr(GString) file = g_string_new_len((const char *)elf->data, (gssize)elf->names.sh_offset);
  gsize headers_size = elf->n_sections * sizeof(Elf64_Shdr);
  g_autofree Elf64_Shdr *headers = g_memdup2(elf->data + elf->header.e_shoff, headers_size);
  if (!list_names(&renamer, (guint8 *)file->str, headers))
    return NULL;

  g_autoptr(GString) table = lay_out_table(names);
  headers[elf->header.e_shstrndx].sh_size = table->len;
  g_string_append_len(file, table->str, (gssize)table->len);
  while (file->len % _Alignof(Elf64_Shdr) != 0)
    g_string_append_c(file, '\0');
  Elf64_Ehdr header = elf->header;
  header.e_shoff = file->len;
  memcpy(file->str, &header, sizeof header);
  g_string_append_len(file, (const char *)headers, (gssize)headers_size);
  return g_string_free_to_bytes(g_steal_pointer(&file));
}
