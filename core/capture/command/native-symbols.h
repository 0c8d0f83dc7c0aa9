/* The symbols of an input's native code: of an object, a shared library, or each member of an
 * archive. */
#pragma once

#include "core/capture/command/input.h"
#include "core/formats/elf.h"

typedef struct {
  const char *name;
  Elf64_Sym entry;
} LtsNativeSymbol;

/* An LtsNativeSymbol for each entry of the full table, or of the dynamic one if that is wanted or
 * the only one. The names are the file's. */
GArray *lts_elf_list_symbols(const LtsElf *elf, gboolean wants_dynamic);

typedef void (*LtsNativeFunc)(const LtsInput *input, const LtsElf *elf, const GArray *symbols,
                              gpointer data);

/* Passes over bitcode, fat objects, and an input that has left the cache. */
void lts_input_visit_native(const LtsInput *input, LtsCache *cache, LtsNativeFunc visit,
                            gpointer data);
