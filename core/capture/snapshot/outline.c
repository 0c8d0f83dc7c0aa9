#include "core/capture/snapshot/outline.h"

#include "config.h"
#include "core/formats/archive.h"

#include <string.h>

/* At the top of a bitcode file, after its magic number, there are only blocks. Each begins with
 * a word that holds its kind, and a word with its length in words. */
enum {
  WORD = 4,
  ENTER_BLOCK = 1,
  STRING_TABLE_BLOCK = 23,
  SYMBOL_TABLE_BLOCK = 25,
};

/* FALSE unless lld will trust the file's table. It makes its own from the IR if there is none, or
 * if another version of LLVM wrote it. */
static gboolean add_tables(LtsHasher *hasher, const guint8 *data, gsize size) {
  guint n_symbol_tables = 0;
  gboolean is_ours = FALSE;
  for (gsize at = WORD; at < size;) {
    guint32 header[2];
    if (size - at < sizeof header)
      return FALSE;
    memcpy(header, data + at, sizeof header);
    at += sizeof header;
    gsize length = (gsize)header[1] * WORD;
    if ((header[0] & 3) != ENTER_BLOCK || length > size - at)
      return FALSE;
    guint kind = (header[0] >> 2) & 0xff;
    lts_hasher_add_number(hasher, kind);
    if (kind == SYMBOL_TABLE_BLOCK || kind == STRING_TABLE_BLOCK)
      lts_hasher_add_data(hasher, data + at, length);
    n_symbol_tables += kind == SYMBOL_TABLE_BLOCK;
    if (kind == STRING_TABLE_BLOCK)
      is_ours = memmem(data + at, length, LTS_LLVM_VERSION, strlen(LTS_LLVM_VERSION)) != NULL;
    at += length;
  }
  return n_symbol_tables == 1 && is_ours;
}

static void add_object(LtsHasher *hasher, const guint8 *data, gsize size) {
  if (lts_input_identify(data, size) != LTS_INPUT_BITCODE || !add_tables(hasher, data, size))
    lts_hasher_add_data(hasher, data, size);
}

LtsHash lts_outline_compute(GBytes *bytes, LtsHash content) {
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
