/* The sizes of an ELF file, counted as `size` counts them. */
#pragma once

#include "core/formats/elf.h"

typedef struct {
  guint64 text; /* Code and read-only data. */
  guint64 data;
  guint64 bss;
} LtsSizes;

LtsSizes lts_sizes_measure(const LtsElf *elf);
