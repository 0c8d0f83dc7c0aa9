/* Writes LLVM's bitstream container. Plans are small, so records are written unabbreviated. */
#pragma once

#include <glib.h>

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
