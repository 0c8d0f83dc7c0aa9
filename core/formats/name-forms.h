/* Demangled names: Rust's, the shorter forms of any, and what tools and people add to one. */
#pragma once

#include <glib.h>

#define LTS_ANONYMOUS "(anonymous namespace)::"

/* The name in one spelling, whichever demangler wrote it, and with `std::string` so named. */
char *lts_name_tidy(const char *name);

/* Cuts a name down to its scopes and its own name, in place. */
void lts_name_strip(char *name, gboolean keep_templates);

/* The name in at most `width` columns, with `…` for what is left out: first the inner brackets,
 * then the outer ones, then its outer scopes, and only then a part of its own name. */
char *lts_name_shorten(const char *name, int width);

/* Drops the paths within brackets, in place, and Rust's `::` before them: `<a::B<c::D> as
 * e::F>::g::<H>` becomes `<B<D> as F>::g<H>`. */
void lts_name_drop_inner_scopes(char *name);

/* Rust's `<TYPE as TRAIT>::method` as `TYPE::method`, or as `TRAIT::method`. NULL for others. */
char *lts_name_dup_unqualified(const char *name, gboolean by_trait);

/* Cuts off what compilers, profilers and disassemblers add to a name, such as `.llvm.N`. */
void lts_name_drop_decorations(char *name);
/* What follows `file.c:`, or all of `typed`. */
const char *lts_name_skip_file(const char *typed);

/* No demangled name is longer. A mangled one can refer to its own earlier parts, and so double its
 * length with every few bytes. */
#define LTS_MAX_DEMANGLED_BYTES 8192

/* The name as Rust writes it, without hashes; NULL if it is none of Rust's. One that is too long
 * ends in `…`. */
char *lts_name_demangle_rust(const char *name);

/* Cuts a demangled name that is too long. */
void lts_demangled_bound(GString *text);
