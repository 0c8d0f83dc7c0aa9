/* Why a module was compiled, or reused: a list of causes. */
#pragma once

#include <glib.h>

typedef enum {
  LTS_REBUILD_NOT_CACHED, /* Nothing else is known to have changed. */
  /* It was reused. */
  LTS_REBUILD_UNCHANGED,
  LTS_REBUILD_SAME_DECISIONS,
  LTS_REBUILD_SAME_IMPORTS,
  LTS_REBUILD_NEW_CHECKSUM,
  LTS_REBUILD_RENUMBERED,
  /* It was compiled. */
  LTS_REBUILD_FIRST_BUILD,
  LTS_REBUILD_NO_REUSE,
  LTS_REBUILD_UNCOMPARED,
  LTS_REBUILD_FULL_LTO,
  LTS_REBUILD_SETTING,
  LTS_REBUILD_SETTING_GIVEN, /* These two are about a knob's default value. */
  LTS_REBUILD_SETTING_DROPPED,
  LTS_REBUILD_LINK_OPTION,
  LTS_REBUILD_WHAT_IF,
  LTS_REBUILD_NEW_MODULE, /* These two name a module only in a partition. */
  LTS_REBUILD_OWN_BITCODE,
  LTS_REBUILD_IMPORT_GAINED,
  LTS_REBUILD_IMPORT_LOST,
  LTS_REBUILD_EXPORT_GAINED,
  LTS_REBUILD_EXPORT_LOST,
  LTS_REBUILD_NOW_LIVE,
  LTS_REBUILD_NOW_DEAD,
  LTS_REBUILD_NOW_READ_ONLY,
  LTS_REBUILD_NOT_READ_ONLY,
  LTS_REBUILD_NOW_WRITE_ONLY,
  LTS_REBUILD_NOT_WRITE_ONLY,
  LTS_REBUILD_ATTRIBUTES,
  LTS_REBUILD_RESOLUTION,
  LTS_REBUILD_REFERENCES,
  LTS_REBUILD_IMPORTED_FUNCTION,
  LTS_REBUILD_IMPORTED_VARIABLE,
  LTS_REBUILD_IMPORTED_LITERALS,
  LTS_REBUILD_IMPORTED_MODULE,
  LTS_REBUILD_IMPORTED_NAMES,
  LTS_REBUILD_CHECKSUM,
  LTS_REBUILD_FILE,
  LTS_REBUILD_DEVIRTUALIZATION,
  LTS_REBUILD_PARTITION,
  LTS_REBUILD_TEXT, /* Format 1 kept only words, which are its name. */
} LtsRebuildKind;

/* Texts that a kind lacks are NULL, and come back from a reason as empty. */
typedef struct {
  LtsRebuildKind kind;
  const char *name;   /* A symbol's linker name, a module, a file or a knob. */
  const char *before; /* A knob's values. */
  const char *after;
  guint n_more; /* Causes under the same heading that are left out after this one. */
} LtsRebuildCause;

/* Its word in JSON and in the workspace. */
const char *lts_rebuild_kind_get_name(LtsRebuildKind kind);
gboolean lts_rebuild_kind_names_symbol(LtsRebuildKind kind);

/* It never changes. Use g_variant_ref(), g_variant_unref() and g_variant_equal(). */
typedef GVariant LtsReason;

LtsReason *lts_reason_new(const LtsRebuildCause *causes, gsize count);
#define lts_reason_new_plain(kind) lts_reason_new(&(LtsRebuildCause){kind}, 1)
/* From what g_variant_get_data_as_bytes() gave, which is how the workspace keeps it. */
LtsReason *lts_reason_load(GBytes *bytes);

#define lts_reason_count_causes g_variant_n_children
/* It borrows from the reason. */
LtsRebuildCause lts_reason_get_cause(LtsReason *reason, gsize position);

/* Returns a symbol's name for people, to free. */
typedef char *(*LtsReadableFunc)(gconstpointer data, const char *name);

/* The reason in the user's language. Without `readable` it is in English, with linker's names, as
 * the view `backends` and JSON have it. */
char *lts_reason_dup_words(LtsReason *reason, LtsReadableFunc readable, gconstpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsReason, g_variant_unref)
