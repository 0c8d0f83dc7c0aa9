/* An object, cut into *pieces*: every byte of its loaded sections is in exactly one.
 *
 * A piece is a symbol's bytes, or something without a name: a string, a jump table, an unwind
 * entry. One without a name is charged to a piece that uses it. Cutting needs no link, so it is
 * done while lld works. */
#pragma once

#include "core/backend/sizes/program-sizes.h"
#include "core/formats/elf.h"

typedef struct LtsAccount LtsAccount;

typedef struct {
  const char *name; /* As in the object, or NULL. */
  guint64 offset;   /* In its section. */
  guint64 size;
  guint section;
  LtsByteKind kind;
  gboolean is_local;
  gboolean is_used; /* Another piece of the object refers to it, or it is marked `retain`. */

  /* The link fills these in. */
  gboolean is_placed;
  LtsAccount *account;
} LtsPiece;

typedef struct {
  const char *name;
  Elf64_Shdr header;
  guint first_piece;
  guint n_pieces;
  guint next_namesake;   /* The next section of this name, or 0. */
  gboolean is_ambiguous; /* Another has its name too. */
  gboolean is_taken;     /* The link has said what became of it. */
} LtsObjectSection;

/* A reference to a piece without a name. */
typedef struct {
  LtsPiece *user;
  LtsPiece *used;      /* NULL if another object has it, */
  const char *literal; /* under this name. */
} LtsUse;

typedef struct {
  GBytes *bytes;
  LtsElf elf;
  LtsObjectSection *sections; /* By their numbers. One that is not loaded has no pieces. */
  GHashTable *by_name;        /* The number of the first loaded section of each name. */
  GArray *pieces;             /* LtsPiece, by section and offset. */
  GArray *uses;               /* LtsUse */
  GArray *literals;           /* LtsUse without a `user`: the pieces that other objects can name. */
  GPtrArray *needs;           /* Names that keep a function in use: see `is_used`. */
} LtsObject;

/* NULL unless the bytes are a relocatable ELF file. */
LtsObject *lts_object_cut(GBytes *bytes);
void lts_object_free(LtsObject *object);

static inline LtsPiece *lts_object_get_piece(const LtsObject *object, guint position) {
  return &g_array_index(object->pieces, LtsPiece, position);
}

/* The piece that has that byte of the section, or NULL. */
LtsPiece *lts_object_find_piece(const LtsObject *object, guint section, guint64 offset);

/* The linker pools the contents of such a section, so the map does not say where they went. */
static inline gboolean lts_section_is_pooled(const Elf64_Shdr *header) {
  return (header->sh_flags & SHF_MERGE) && header->sh_entsize > 0;
}

/* The length of the string or constant with which such a section's `data` begins. */
guint64 lts_pool_measure_entry(const Elf64_Shdr *header, const guint8 *data, guint64 size);

/* The kind of the bytes without a name in a section. */
LtsByteKind lts_section_get_kind(const char *name, const Elf64_Shdr *header);

/* Whether a compiler has made up the name, for a constant that has none in the source. */
gboolean lts_name_is_literal(const char *name);
