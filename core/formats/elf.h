/* A checked view of a 64-bit little-endian ELF file in memory. The file need not be aligned, as an
 * archive's members are not. */
#pragma once

#include <elf.h>
#include <glib.h>

typedef struct {
  const guint8 *data;
  gsize size;
  Elf64_Ehdr header;
  guint n_sections;
  Elf64_Shdr names; /* The section that holds the sections' names. */
} LtsElf;

/* FALSE unless the data is such a file, with every section inside it. */
gboolean lts_elf_open(LtsElf *elf, const void *data, gsize size);
Elf64_Shdr lts_elf_get_section(const LtsElf *elf, guint index);
/* The text at `offset` in a string table; empty if there is none. */
const char *lts_elf_get_string(const LtsElf *elf, const Elf64_Shdr *table, guint64 offset);
/* The first section whose name begins with `prefix`. */
gboolean lts_elf_find_section(const LtsElf *elf, const char *prefix, Elf64_Shdr *section);

/* As `size` counts them. */
typedef struct {
  guint64 text; /* Code and read-only data. */
  guint64 data;
  guint64 bss;
} LtsSizes;

LtsSizes lts_sizes_measure(const LtsElf *elf);

/* Returns the new name of a section or a symbol, to free; or NULL to give up. */
typedef char *(*LtsElfRenameFunc)(const char *name, gboolean undefined, gpointer data);

/* Returns, byte for byte, what LLVM would have written with those names. NULL if `rename` gives up,
 * or if the object is laid out in another way than LLVM's. */
GBytes *lts_elf_rename(GBytes *object, LtsElfRenameFunc rename, gpointer data);

/* The most telling difference of two objects or programs, as a translated phrase that speaks of
 * "ours" and "lld's". NULL if the bytes are the same. */
char *lts_elf_dup_difference(GBytes *ours, GBytes *theirs);
