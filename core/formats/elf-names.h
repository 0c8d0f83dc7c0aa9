/* Changes the names in an object that LLVM wrote. */
#pragma once

#include <glib.h>

/* Returns the new name of a section or a symbol, to free; or NULL to give up. */
typedef char *(*LtsElfRenameFunc)(const char *name, gboolean undefined, gpointer data);

/* Returns, byte for byte, what LLVM would have written with those names. NULL if `rename` gives up,
 * or if the object is laid out in another way than LLVM's. */
GBytes *lts_elf_rename(GBytes *object, LtsElfRenameFunc rename, gpointer data);
