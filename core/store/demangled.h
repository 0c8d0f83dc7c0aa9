/* The readable forms of C++ and Rust names. They are stored with the names, so that a workspace
 * needs no LLVM to be searched. */
#pragma once

#include "core/store/store.h"

/* A table from each mangled name to its readable form. Both live in `text`. */
GHashTable *lts_store_load_demangled(LtsStore *store, GStringChunk *text, GError **error);

/* Demangles the names above id `known`. Call it in the transaction that added them. */
void lts_store_add_demangled(LtsStore *store, gint64 known);
