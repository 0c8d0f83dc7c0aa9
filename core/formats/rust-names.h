/* Rust's symbol names, in the legacy scheme and in v0. */
#pragma once

#include <glib.h>

/* No demangled name is longer. A mangled one can refer to its own earlier parts, and so double its
 * length with every few bytes. */
#define LTS_MAX_DEMANGLED_BYTES 8192

/* The name as Rust writes it, without hashes; NULL if it is none of Rust's. One that is too long
 * ends in `…`. */
char *lts_name_demangle_rust(const char *name);

/* Cuts a demangled name that is too long. */
void lts_demangled_bound(GString *text);
