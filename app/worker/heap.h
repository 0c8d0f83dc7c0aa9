/* The heap of LLVM's objects: C++'s operators new and delete, under their mangled names.
 *
 * A backend makes and drops millions of objects, and ends within seconds. So freed blocks are never
 * merged or given back: each waits in a list for the next object of its size class. Very large
 * objects, and those that find no room in the region, go to malloc().
 *
 * The C++ library builds the operators' other forms on these.
 */
#pragma once

#include <glib.h>

void *lts_new(gsize size) __asm__("_Znwm");
void *lts_new_or_null(gsize size, const void *tag) __asm__("_ZnwmRKSt9nothrow_t");
void *lts_new_aligned_or_null(gsize size, gsize alignment,
                              const void *tag) __asm__("_ZnwmSt11align_val_tRKSt9nothrow_t");
void lts_delete(void *object) __asm__("_ZdlPv");
void lts_delete_sized(void *object, gsize size) __asm__("_ZdlPvm");
void lts_delete_aligned(void *object, gsize alignment) __asm__("_ZdlPvSt11align_val_t");
void lts_delete_sized_aligned(void *object, gsize size,
                              gsize alignment) __asm__("_ZdlPvmSt11align_val_t");
