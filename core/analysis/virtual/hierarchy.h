/* The class hierarchy of a link: its vtables, the classes that each serves, and what is in their
 * slots. It never changes, so threads can share it. */
#pragma once

#include "core/backend/workers/classes.h"
#include "core/thinlink/thinlink.h"

#include <gio/gio.h>

typedef struct {
  LtsDefId def; /* The copy that counts. Native code may have the real one. */
  const LtsVtableFacts *facts;
  gboolean is_live;
} LtsVtable;

typedef struct LtsHierarchy LtsHierarchy;

/* Reads the modules that have vtables, from the cache. It borrows `link`. */
LtsHierarchy *lts_hierarchy_read(const LtsThinLink *link, GCancellable *cancellable,
                                 GError **error);
void lts_hierarchy_free(LtsHierarchy *hierarchy);

typedef struct {
  guint64 type;          /* The GUID of a class's id, or 0 for any class. */
  gint64 offset;         /* Or LTS_ANY_SLOT. */
  const char *signature; /* Counts only where those two leave a choice. */
} LtsSlot;

typedef struct {
  const LtsVtable *vtable;
  LtsSymbolId function;
} LtsSlotEntry;

/* An LtsSlotEntry for each vtable, dead or alive, that has a function in the slot. */
GArray *lts_hierarchy_list_entries(const LtsHierarchy *hierarchy, LtsSlot slot);
/* The LtsSymbolId of those in live vtables, each once. */
GArray *lts_entries_list_targets(const GArray *entries);

/* The LtsSymbolId of all that the function's virtual calls can reach, as far as its summary lists
 * them and they were not made direct. Some can be there twice. */
GArray *lts_hierarchy_list_callees(const LtsHierarchy *hierarchy, LtsDefId function);
/* The LtsDefId of the functions whose list has `callee`. */
GArray *lts_hierarchy_list_callers(const LtsHierarchy *hierarchy, LtsSymbolId callee);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsHierarchy, lts_hierarchy_free)
