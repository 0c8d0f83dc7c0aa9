#include "core/formats/bitstream.h"

#include "core/formats/bitcodes.h"

#include <string.h>

typedef enum {
  LITERAL,
  FIXED,
  VARIABLE,
  ARRAY,
  CHAR6,
  BLOB,
} Encoding;

typedef struct {
  Encoding encoding;
  guint64 value; /* A literal, or a width. */
} Operation;

typedef struct {
  guint first;
  guint length;
} Abbreviation;

enum {
  TOP_LEVEL_ID_WIDTH = 2,
  MAX_WIDTH = 32,
  MAX_ABBREVIATION_LENGTH = 1024,
};

static guint64 give_up(LtsBitCursor *cursor) {
  cursor->damaged = TRUE;
  cursor->position = cursor->end;
  return 0;
}

static inline guint64 bits_left(const LtsBitCursor *cursor) {
  return cursor->end - cursor->position;
}

static inline guint64 read_fixed(LtsBitCursor *cursor, guint width) {
  guint64 word = 0;
  const guint8 *bytes = cursor->data + cursor->position / 8;
  if (G_LIKELY(bits_left(cursor) >= 64))
    memcpy(&word, bytes, sizeof word);
  else if (bits_left(cursor) >= width)
    memcpy(&word, bytes, (cursor->position % 8 + width + 7) / 8);
  else
    return give_up(cursor);
  word >>= cursor->position % 8;
  cursor->position += width;
  return word & ((G_GUINT64_CONSTANT(1) << width) - 1);
}

/* Chunks of `width` bits, lowest first; a chunk's top bit says that another follows. */
static inline guint64 read_variable(LtsBitCursor *cursor, guint width) {
  guint64 more = G_GUINT64_CONSTANT(1) << (width - 1);
  guint64 value = 0;
  for (guint shift = 0; shift < 64; shift += width - 1) {
    guint64 chunk = read_fixed(cursor, width);
    value |= (chunk & (more - 1)) << shift;
    if (!(chunk & more))
      return value;
  }
  return give_up(cursor);
}

static void skip(LtsBitCursor *cursor, guint64 bits) {
  if (bits > bits_left(cursor))
    give_up(cursor);
  else
    cursor->position += bits;
}

static void align_to_word(LtsBitCursor *cursor) {
  skip(cursor, -cursor->position % 32);
}

static inline guint64 read_scalar(LtsBitCursor *cursor, const Operation *operation) {
  static const char char6[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
  switch (operation->encoding) {
  case LITERAL:
    return operation->value;
  case FIXED:
    return read_fixed(cursor, (guint)operation->value);
  case VARIABLE:
    return read_variable(cursor, (guint)operation->value);
  case CHAR6:
    return (guint64)char6[read_fixed(cursor, 6)];
  default:
    return give_up(cursor);
  }
}

static gboolean make_room(LtsBitCursor *cursor, LtsBitEntry *entry, guint64 count) {
  guint64 needed = entry->n_operands + count;
  if (count > LTS_MAX_RECORD_OPERANDS || needed > LTS_MAX_RECORD_OPERANDS)
    return (gboolean)give_up(cursor);
  if (needed > entry->capacity) {
    entry->capacity = (guint32)MAX(needed, 2 * (guint64)entry->capacity);
    entry->operands = g_renew(guint64, entry->operands, entry->capacity);
  }
  return TRUE;
}

/* Each element takes a bit at least, so a false count is caught before memory is taken for it. */
static void read_array(LtsBitCursor *cursor, const Operation *element, LtsBitEntry *entry) {
  guint64 count = read_variable(cursor, 6);
  if (count > bits_left(cursor) || element->encoding == LITERAL)
    give_up(cursor);
  else if (make_room(cursor, entry, count))
    for (guint64 i = 0; i < count; i++)
      entry->operands[entry->n_operands++] = read_scalar(cursor, element);
}

static void read_blob(LtsBitCursor *cursor, LtsBitEntry *entry) {
  guint64 size = read_variable(cursor, 6);
  align_to_word(cursor);
  if (size > bits_left(cursor) / 8) {
    give_up(cursor);
    return;
  }
  entry->blob = cursor->data + cursor->position / 8;
  entry->blob_size = size;
  skip(cursor, size * 8);
  align_to_word(cursor);
}

static void read_abbreviated(LtsBitCursor *cursor, guint64 number, LtsBitEntry *entry) {
  if (!cursor->abbreviations || number >= cursor->abbreviations->len) {
    give_up(cursor);
    return;
  }
  Abbreviation abbreviation = g_array_index(cursor->abbreviations, Abbreviation, number);
  const Operation *operations = &g_array_index(cursor->operations, Operation, abbreviation.first);
  entry->code = read_scalar(cursor, &operations[0]);
  if (!make_room(cursor, entry, abbreviation.length))
    return;
  for (guint i = 1; i < abbreviation.length; i++) {
    if (operations[i].encoding == ARRAY && i + 2 == abbreviation.length)
      read_array(cursor, &operations[++i], entry);
    else if (operations[i].encoding == BLOB)
      read_blob(cursor, entry);
    else
      entry->operands[entry->n_operands++] = read_scalar(cursor, &operations[i]);
  }
}

static Operation read_operation(LtsBitCursor *cursor) {
  if (read_fixed(cursor, 1))
    return (Operation){LITERAL, read_variable(cursor, 8)};
  guint64 encoding = read_fixed(cursor, 3);
  if (encoding == ARRAY || encoding == CHAR6 || encoding == BLOB)
    return (Operation){(Encoding)encoding, 0};
  guint64 width = read_variable(cursor, 5);
  if (width == 0)
    return (Operation){LITERAL, 0};
  if (width > MAX_WIDTH || !(encoding == FIXED || (encoding == VARIABLE && width > 1)))
    return (Operation){LITERAL, give_up(cursor)};
  return (Operation){(Encoding)encoding, width};
}

static void define_abbreviation(LtsBitCursor *cursor) {
  guint64 length = read_variable(cursor, 5);
  if (length == 0 || length > MAX_ABBREVIATION_LENGTH) {
    give_up(cursor);
    return;
  }
  if (!cursor->abbreviations) {
    cursor->abbreviations = g_array_sized_new(FALSE, FALSE, sizeof(Abbreviation), 16);
    cursor->operations = g_array_sized_new(FALSE, FALSE, sizeof(Operation), 128);
  }
  Abbreviation abbreviation = {cursor->operations->len, (guint)length};
  g_array_append_val(cursor->abbreviations, abbreviation);
  for (guint64 i = 0; i < length; i++) {
    Operation operation = read_operation(cursor);
    g_array_append_val(cursor->operations, operation);
  }
}

static void step_over_block(LtsBitCursor *cursor, LtsBitEntry *entry) {
  entry->code = read_variable(cursor, 8);
  guint64 id_width = read_variable(cursor, 4);
  align_to_word(cursor);
  guint64 n_words = read_fixed(cursor, 32);
  guint64 start = cursor->position;
  skip(cursor, n_words * 32);
  if (id_width < TOP_LEVEL_ID_WIDTH || id_width > MAX_WIDTH)
    give_up(cursor);
  entry->inside = (LtsBitCursor){.data = cursor->data,
                                 .position = start,
                                 .end = cursor->position,
                                 .id_width = (guint)id_width};
}

LtsBitCursor lts_bit_cursor_start(const guint8 *data, gsize size) {
  guint64 end = (guint64)size * 8;
  return (LtsBitCursor){
      .data = data, .position = MIN(32, end), .end = end, .id_width = TOP_LEVEL_ID_WIDTH};
}

LtsBitEntryKind lts_bit_cursor_next(LtsBitCursor *cursor, LtsBitEntry *entry) {
  static const Operation plain_operand = {VARIABLE, 6};
  /* The top level has no end mark, and archivers pad it. */
  if (cursor->id_width == TOP_LEVEL_ID_WIDTH && bits_left(cursor) <= 64)
    return LTS_BIT_END;
  guint64 id = read_fixed(cursor, cursor->id_width);
  for (; id == LTS_ID_DEFINE_ABBREVIATION; id = read_fixed(cursor, cursor->id_width))
    define_abbreviation(cursor);

  entry->n_operands = 0;
  entry->blob = NULL;
  entry->blob_size = 0;
  if (id == LTS_ID_END_BLOCK)
    return LTS_BIT_END;
  if (id == LTS_ID_ENTER_BLOCK) {
    step_over_block(cursor, entry);
    return cursor->damaged ? LTS_BIT_END : LTS_BIT_BLOCK;
  }
  if (id == LTS_ID_PLAIN_RECORD) {
    entry->code = read_variable(cursor, 6);
    read_array(cursor, &plain_operand, entry);
  } else {
    read_abbreviated(cursor, id - LTS_ID_FIRST_ABBREVIATION, entry);
  }
  return cursor->damaged ? LTS_BIT_END : LTS_BIT_RECORD;
}

void lts_bit_cursor_clear(LtsBitCursor *cursor) {
  g_clear_pointer(&cursor->abbreviations, g_array_unref);
  g_clear_pointer(&cursor->operations, g_array_unref);
}

void lts_bit_entry_clear(LtsBitEntry *entry) {
  g_free(entry->operands);
}

/* For writing. */
enum {
  ID_WIDTH = 3,
  MAX_DEPTH = 4,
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

static void put_padding(LtsBitWriter *writer) {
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
  put_padding(writer);
  put_fixed(writer, 0, 32); /* The length, once it is known. */
  writer->starts[writer->depth++] = writer->words->len;
}

void lts_bit_writer_end_block(LtsBitWriter *writer) {
  put_id(writer, LTS_ID_END_BLOCK);
  put_padding(writer);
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
  put_fixed(writer, BLOB, 3);

  put_id(writer, LTS_ID_FIRST_ABBREVIATION);
  put_variable(writer, size, 6);
  put_padding(writer);
  put_bytes(writer, data, size);
  put_padding(writer);
  lts_bit_writer_end_block(writer);
}
