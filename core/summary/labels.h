/* Labels for modules and other files: as little of each name as tells it from the others.
 *
 * That is its file's name if no other has it, and else as many of the folders, or the archive,
 * before that as it takes. rustc's `APP.CRATE.HASH-cgu.N.rcgu.o` can be as short as `CRATE-cgu.N`.
 */
#pragma once

#include <glib.h>

/* A table from each of the names, which it borrows, to its label. */
GHashTable *lts_labels_new(const char *const *names, guint n_names);

/* Without its archive and folders, whatever other names there are. */
char *lts_module_name_shorten(const char *name);
