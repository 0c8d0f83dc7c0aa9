#include "core/formats/bitstream.h"

#include "core/formats/bitcodes.h"

enum {
  TOP_LEVEL_ID_WIDTH = 2,
  ID_WIDTH = 3,
  MAX_DEPTH = 4,
  BLOB_ENCODING = 5,
  BLOB_CODE = 1,
};

struct LtsBitWriter {
  GArray *words;
  guint64 pending; /* Bits that do not fill a word yet. */
  guint n_pending;
  guint starts[MAX_DEPTH]; /* For each open block, its first word. */
  guint depth;
};

static void put_fixed(LtsBitWriter *writer, guint32 value, guint width) {
  writer->pending |= (guint64)value << writer->n_pending;
  writer->n_pending += width;
  if (writer->n_pending >= 32) {
    guint32 word = (guint32)writer->pending;
    g_array_append_val(writer->words, word);
    writer->pending >>= 32;
    writer->n_pending -= 32;
  }
}

static void put_variable(LtsBitWriter *writer, guint64 value, guint width) {
  guint32 more = 1U << (width - 1);
  for (; value >= more; value >>= width - 1)
    put_fixed(writer, (value & (more - 1)) | more, width);
  put_fixed(writer, (guint32)value, width);
}

static void put_id(LtsBitWriter *writer, guint32 id) {
  put_fixed(writer, id, writer->depth ? ID_WIDTH : TOP_LEVEL_ID_WIDTH);
}

static void align_to_word(LtsBitWriter *writer) {
  put_fixed(writer, 0, -writer->n_pending % 32);
}

static void put_bytes(LtsBitWriter *writer, const guint8 *data, gsize size) {
  for (gsize i = 0; i < size; i++)
    put_fixed(writer, data[i], 8);
}

LtsBitWriter *lts_bit_writer_new(void) {
  LtsBitWriter *writer = g_new0(LtsBitWriter, 1);
  writer->words = g_array_sized_new(FALSE, FALSE, sizeof(guint32), 1024);
  put_bytes(writer, (const guint8 *)LTS_BITCODE_MAGIC, 4);
  return writer;
}

GBytes *lts_bit_writer_finish(LtsBitWriter *writer) {
  g_assert(writer->depth == 0);
  gsize size = writer->words->len * sizeof(guint32);
  GBytes *bytes = g_bytes_new_take(g_array_free(writer->words, FALSE), size);
  g_free(writer);
  return bytes;
}

void lts_bit_writer_begin_block(LtsBitWriter *writer, guint id) {
  g_assert(writer->depth < MAX_DEPTH);
  put_id(writer, LTS_ID_ENTER_BLOCK);
  put_variable(writer, id, 8);
  put_variable(writer, ID_WIDTH, 4);
  align_to_word(writer);
  put_fixed(writer, 0, 32); /* The length, once it is known. */
  writer->starts[writer->depth++] = writer->words->len;
}

void lts_bit_writer_end_block(LtsBitWriter *writer) {
  put_id(writer, LTS_ID_END_BLOCK);
  align_to_word(writer);
  guint start = writer->starts[--writer->depth];
  g_array_index(writer->words, guint32, start - 1) = writer->words->len - start;
}

void lts_bit_writer_add_record(LtsBitWriter *writer, guint code, const guint64 *operands,
                               gsize n_operands) {
  put_id(writer, LTS_ID_PLAIN_RECORD);
  put_variable(writer, code, 6);
  put_variable(writer, n_operands, 6);
  for (gsize i = 0; i < n_operands; i++)
    put_variable(writer, operands[i], 6);
}

void lts_bit_writer_add_blob_block(LtsBitWriter *writer, guint id, const void *data, gsize size) {
  lts_bit_writer_begin_block(writer, id);
  /* A blob needs an abbreviation: a literal code, then the blob. */
  put_id(writer, LTS_ID_DEFINE_ABBREVIATION);
  put_variable(writer, 2, 5);
  put_fixed(writer, TRUE, 1);
  put_variable(writer, BLOB_CODE, 8);
  put_fixed(writer, FALSE, 1);
  put_fixed(writer, BLOB_ENCODING, 3);

  put_id(writer, LTS_ID_FIRST_ABBREVIATION);
  put_variable(writer, size, 6);
  align_to_word(writer);
  put_bytes(writer, data, size);
  align_to_word(writer);
  lts_bit_writer_end_block(writer);
}
