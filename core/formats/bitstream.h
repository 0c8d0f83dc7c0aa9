/* Reads and writes LLVM's bitstream container: nested blocks of records, packed by abbreviations.
 * A cursor never reads past its data. After any fault it stays `damaged`; callers check once. */
#pragma once

#include <glib.h>

/* The most operands in one record: far above any function's calls or any module's assembly. */
#define LTS_MAX_RECORD_OPERANDS (1U << 26)

typedef struct {
  const guint8 *data;
  guint64 position; /* In bits, as is `end`. */
  guint64 end;
  guint id_width;
  gboolean damaged;
  GArray *abbreviations; /* Where each begins in `operations`, and how long it is. */
  GArray *operations;
} LtsBitCursor;

typedef enum {
  LTS_BIT_END, /* Of the block, or of what can be read. */
  LTS_BIT_BLOCK,
  LTS_BIT_RECORD,
} LtsBitEntryKind;

typedef struct {
  guint64 code; /* A record's code, or a block's id. */
  /* A record. */
  guint64 *operands;
  guint32 n_operands;
  guint32 capacity;
  const guint8 *blob;
  guint64 blob_size;
  /* A block: a cursor over its inside, for the caller to copy and clear. */
  LtsBitCursor inside;
} LtsBitEntry;

/* The top level of a file, past its four bytes of magic. */
LtsBitCursor lts_bit_cursor_start(const guint8 *data, gsize size);
void lts_bit_cursor_clear(LtsBitCursor *cursor);

/* Reads the next record, or steps over the next block. */
LtsBitEntryKind lts_bit_cursor_next(LtsBitCursor *cursor, LtsBitEntry *entry);

void lts_bit_entry_clear(LtsBitEntry *entry);

/* Plans are small, so records are written unabbreviated. */
typedef struct LtsBitWriter LtsBitWriter;

LtsBitWriter *lts_bit_writer_new(void);
/* Frees the writer. */
GBytes *lts_bit_writer_finish(LtsBitWriter *writer);

void lts_bit_writer_begin_block(LtsBitWriter *writer, guint id);
void lts_bit_writer_end_block(LtsBitWriter *writer);
void lts_bit_writer_add_record(LtsBitWriter *writer, guint code, const guint64 *operands,
                               gsize n_operands);
/* A block whose one record is a blob: the form of a string table. */
void lts_bit_writer_add_blob_block(LtsBitWriter *writer, guint id, const void *data, gsize size);

#define LTS_ADD_RECORD(writer, code, ...)                                 \
  lts_bit_writer_add_record(writer, code, (const guint64[]){__VA_ARGS__}, \
                            sizeof((const guint64[]){__VA_ARGS__}) / sizeof(guint64))

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsBitCursor, lts_bit_cursor_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsBitEntry, lts_bit_entry_clear)
