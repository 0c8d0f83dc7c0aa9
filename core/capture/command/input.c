#include "core/capture/command/input.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/formats/archive.h"
#include "core/formats/bitcodes.h"
#include "core/formats/bitstream.h"
#include "core/formats/elf.h"

#include <string.h>

#define FAT_SECTION ".llvm.lto"

static void free_input(gpointer data) {
  LtsInput *input = data;
  g_free(input->path);
  g_free(input);
}

GPtrArray *lts_input_array_new(void) {
  return g_ptr_array_new_with_free_func(free_input);
}

void lts_input_array_add(GPtrArray *inputs, const LtsInput *input) {
  LtsInput *copy = g_memdup2(input, sizeof *input);
  copy->path = g_strdup(input->path);
  g_ptr_array_add(inputs, copy);
}

GHashTable *lts_input_array_index(GPtrArray *inputs) {
  GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < inputs->len; i++)
    g_hash_table_insert(table, ((LtsInput *)inputs->pdata[i])->path, inputs->pdata[i]);
  return table;
}

gboolean lts_input_fail_missing(const char *directory, const char *path, GError **error) {
  g_autofree char *place = lts_path_resolve(directory, path);
  return lts_fail(error, LTS_ERROR_INPUT,
                  _("%s: this input of the link is missing; build it again, or record again if the "
                    "link has changed"),
                  place);
}

GBytes *lts_input_load(const LtsInput *input, LtsCache *cache, GError **error) {
  GBytes *bytes = lts_cache_load_file(cache, input->content);
  if (!bytes)
    lts_fail_uncached(error, input->path);
  return bytes;
}

static gboolean begins_with(const void *data, gsize size, const char *magic) {
  return size >= strlen(magic) && memcmp(data, magic, strlen(magic)) == 0;
}

LtsInputKind lts_input_identify(const void *data, gsize size) {
  if (begins_with(data, size, "BC\xc0\xde") || begins_with(data, size, "\xde\xc0\x17\x0b"))
    return LTS_INPUT_BITCODE;
  if (begins_with(data, size, LTS_ARCHIVE_MAGIC))
    return LTS_INPUT_ARCHIVE;
  if (begins_with(data, size, LTS_THIN_ARCHIVE_MAGIC))
    return LTS_INPUT_THIN_ARCHIVE;
  LtsElf elf;
  if (!lts_elf_open(&elf, data, size))
    return begins_with(data, size, ELFMAG) ? LTS_INPUT_NATIVE : LTS_INPUT_OTHER;
  if (elf.header.e_type == ET_DYN)
    return LTS_INPUT_SHARED;
  Elf64_Shdr section;
  return lts_elf_find_section(&elf, FAT_SECTION, &section) ? LTS_INPUT_FAT : LTS_INPUT_NATIVE;
}

void lts_input_narrow_to_bitcode(const guint8 *data, guint64 *offset, guint64 *size) {
  LtsElf elf;
  Elf64_Shdr section;
  if (lts_elf_open(&elf, data + *offset, *size) &&
      lts_elf_find_section(&elf, FAT_SECTION, &section)) {
    *offset += section.sh_offset;
    *size = section.sh_size;
  }
}

/* FALSE unless lld will trust the file's table. It makes its own from the IR if there is none, or
 * if another version of LLVM wrote it. */
static gboolean add_tables(LtsHasher *hasher, const guint8 *data, gsize size) {
  g_auto(LtsBitCursor) cursor = lts_bit_cursor_start(data, size);
  g_auto(LtsBitEntry) block = {0};
  guint n_symbol_tables = 0;
  gboolean is_ours = FALSE;
  while (lts_bit_cursor_next(&cursor, &block) == LTS_BIT_BLOCK) {
    const guint8 *inside = data + block.inside.position / 8;
    gsize length = (block.inside.end - block.inside.position) / 8;
    lts_hasher_add_number(hasher, block.code);
    if (block.code == LTS_BLOCK_SYMBOL_TABLE || block.code == LTS_BLOCK_STRINGS)
      lts_hasher_add_data(hasher, inside, length);
    n_symbol_tables += block.code == LTS_BLOCK_SYMBOL_TABLE;
    if (block.code == LTS_BLOCK_STRINGS)
      is_ours = memmem(inside, length, LTS_LLVM_VERSION, strlen(LTS_LLVM_VERSION)) != NULL;
  }
  return n_symbol_tables == 1 && is_ours && !cursor.damaged && cursor.position == cursor.end;
}

static void add_object(LtsHasher *hasher, const guint8 *data, gsize size) {
  if (lts_input_identify(data, size) != LTS_INPUT_BITCODE || !add_tables(hasher, data, size))
    lts_hasher_add_data(hasher, data, size);
}

LtsHash lts_input_compute_outline(GBytes *bytes, LtsHash content) {
  gsize size;
  const guint8 *data = g_bytes_get_data(bytes, &size);
  LtsInputKind kind = lts_input_identify(data, size);
  gboolean is_archive = kind == LTS_INPUT_ARCHIVE || kind == LTS_INPUT_THIN_ARCHIVE;
  g_autoptr(GArray) members = is_archive ? lts_archive_read_members(bytes, "", NULL) : NULL;
  if (!members && kind != LTS_INPUT_BITCODE)
    return content;

  LtsHasher *hasher = lts_hasher_new("outline");
  lts_hasher_add_number(hasher, kind);
  if (!members)
    add_object(hasher, data, size);
  for (guint i = 0; members && i < members->len; i++) {
    const LtsMember *member = &g_array_index(members, LtsMember, i);
    lts_hasher_add_text(hasher, member->name);
    /* A thin archive's members are inputs of their own. */
    if (kind == LTS_INPUT_ARCHIVE)
      add_object(hasher, data + member->offset, member->size);
  }
  return lts_hasher_finish(hasher);
}
