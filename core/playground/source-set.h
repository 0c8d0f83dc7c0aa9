/* A program as it is written: its C and C++ files, its headers, and its flags. It is a plain value;
 * playground.h keeps one in a folder. */
#pragma once

#include "core/base/error.h"

typedef struct {
  GHashTable *files;   /* From a name, without folders, to GBytes. */
  char *compile_flags; /* Both are words for a shell, and never NULL. */
  char *link_flags;
} LtsSourceSet;

LtsSourceSet *lts_source_set_new(void);
LtsSourceSet *lts_source_set_copy(const LtsSourceSet *set);
void lts_source_set_free(LtsSourceSet *set);

/* With NULL for `content`, it removes the file. */
void lts_source_set_put(LtsSourceSet *set, const char *name, GBytes *content);
/* NULL leaves those flags as they are. */
void lts_source_set_put_flags(LtsSourceSet *set, const char *compile, const char *link);
/* Adds the sources and headers of a folder, in place of those with their names. */
gboolean lts_source_set_add_folder(LtsSourceSet *set, const char *folder, GError **error);
/* The names of the files, sorted. */
GStrv lts_source_set_list(const LtsSourceSet *set);

/* Whether both have the file with one content, or both lack it. */
gboolean lts_source_sets_agree(const LtsSourceSet *a, const LtsSourceSet *b, const char *name);
gboolean lts_source_sets_are_equal(const LtsSourceSet *a, const LtsSourceSet *b);

/* Two sets that stem from `base`, joined: each file and each of the two sets of flags is `mine`'s
 * if that has changed it, and else `theirs`. `clashes` is optional, and gets whether a change of
 * `theirs` was left out. */
LtsSourceSet *lts_source_sets_merge(const LtsSourceSet *base, const LtsSourceSet *mine,
                                    const LtsSourceSet *theirs, gboolean *clashes);

typedef enum {
  LTS_FILE_OTHER,
  LTS_FILE_HEADER,
  LTS_FILE_C,
  LTS_FILE_CXX,
} LtsFileKind;

LtsFileKind lts_file_kind_of(const char *name);
/* The name of a source's object. */
char *lts_source_dup_object(const char *name);
/* Whether a file of this name can join the set. */
gboolean lts_source_set_check_name(const LtsSourceSet *set, const char *name, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsSourceSet, lts_source_set_free)
