/* Every loaded byte of a finished program, in one row each, and what the linker removed.
 *
 * The rows are kept by *input*: a bitcode module, a native object, or the linker itself. An input
 * whose rows did not change has the same hash in every run, so runs share and skip it. */
#pragma once

#include "core/base/hash.h"

/* These numbers are part of the workspace format: see views.sql. */
typedef enum {
  LTS_BYTES_FUNCTION,
  LTS_BYTES_VARIABLE,
  LTS_BYTES_TABLE, /* Constants without a name: jump tables, initializers, floating-point numbers.
                    */
  LTS_BYTES_STRING,
  LTS_BYTES_UNWIND,
  LTS_BYTES_EXCEPTIONS,
  LTS_BYTES_RELOCATION,
  LTS_BYTES_DYNAMIC_SYMBOL, /* With its name, its version and its place in hash tables. */
  LTS_BYTES_LINKAGE,        /* Entries of the PLT and the GOT. */
  LTS_BYTES_PADDING,
  LTS_BYTES_OTHER,
  LTS_N_BYTE_KINDS,
} LtsByteKind;

typedef enum {
  LTS_KEPT,
  LTS_KEPT_UNUSED, /* A function that nothing in the program refers to. */
  LTS_DROPPED,     /* By gc-sections. These two are not in the program. */
  LTS_FOLDED,      /* By icf. */
} LtsLinkFate;

typedef struct {
  const char *section; /* Of the program. Empty for what was removed. */
  const char *symbol;  /* Whom the bytes are charged to, without `.llvm.N`; empty for nobody. */
  const char *twin;    /* What it was folded into, or empty. */
  guint64 guid;        /* As in the index, which need not have it. 0 without a symbol. */
  guint64 bytes;
  LtsByteKind kind;
  LtsLinkFate fate;
  guint64 twin_guid;
} LtsSizeRow;

static inline gboolean lts_size_row_is_loaded(const LtsSizeRow *row) {
  return row->fate < LTS_DROPPED;
}

typedef struct {
  GArray *rows; /* LtsSizeRow */
} LtsSizeRows;

GBytes *lts_size_rows_pack(const GArray *rows);
/* NULL if the bytes are damaged. */
LtsSizeRows *lts_size_rows_unpack(GBytes *packed);
void lts_size_rows_free(LtsSizeRows *rows);

typedef struct {
  const char
      *name; /* Empty for the linker, which also has padding and shared libraries' symbols. */
  LtsHash hash;
  GBytes *packed; /* LtsSizeRows */
} LtsSizedInput;

typedef struct {
  GArray *inputs; /* LtsSizedInput, each name once. */
} LtsProgramSizes;

GBytes *lts_program_sizes_pack(const GArray *inputs);
LtsProgramSizes *lts_program_sizes_unpack(GBytes *packed);
void lts_program_sizes_free(LtsProgramSizes *sizes);

/* An empty array of LtsSizedInput that owns their names and bytes. */
GArray *lts_sized_inputs_new(void);
void lts_sized_inputs_add(GArray *inputs, const char *name, const GArray *rows);

/* The word that the `sizes` view and JSON use. To show it, pass it through _(). */
const char *lts_byte_kind_get_name(LtsByteKind kind);

/* lld fills the last page of what becomes read-only with this section, which `size` takes for BSS.
 */
#define LTS_PAGE_PADDING ".relro_padding"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsSizeRows, lts_size_rows_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsProgramSizes, lts_program_sizes_free)
