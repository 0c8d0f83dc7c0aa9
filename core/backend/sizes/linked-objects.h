/* The objects of a final link, found by the names that lld has for them. */
#pragma once

#include "core/backend/plan/plan.h"
#include "core/backend/sizes/ledger.h"
#include "core/backend/sizes/link-map.h"
#include "core/capture/snapshot/stage.h"

typedef struct LtsLinkedObject {
  const char *input;  /* Its name in the rows. */
  LtsModuleId module; /* Whose backend made it; LTS_NONE for a native one. */
  LtsObject *object;
  struct LtsLinkedObject *namesake; /* An archive can have two members of one name. */
} LtsLinkedObject;

typedef struct {
  const LtsSnapshot *snapshot;
  const GPtrArray *plans; /* LtsPlan, one for each module. */
  LtsCache *cache;
} LtsLinkContents;

typedef struct LtsLinkedObjects LtsLinkedObjects;

/* `hashes` has the LtsHash of each backend's object, in link order. It cuts those at once, and
 * native ones when they are first asked for. */
LtsLinkedObjects *lts_linked_objects_new(const LtsStage *stage, const GArray *hashes,
                                         const LtsLinkContents *contents);
void lts_linked_objects_free(LtsLinkedObjects *objects);

/* All that have been cut: LtsLinkedObject, the backends' first. */
const GPtrArray *lts_linked_objects_get_all(const LtsLinkedObjects *objects);

/* The first object of that name. NULL for the linker itself, and for what it compiled. */
LtsLinkedObject *lts_linked_objects_find(LtsLinkedObjects *objects, const char *file);

/* The account of a symbol, named as in the object. Without an `object`, `file` is the map's name
 * for one that lld compiled. */
LtsAccount *lts_linked_objects_open(const LtsLinkedObjects *objects, LtsLedger *ledger,
                                    const LtsLinkedObject *object, const char *file,
                                    const char *name, gboolean is_local);

/* Whether the linker has to keep the symbol for a use that no object shows. */
gboolean lts_linked_objects_must_keep(const LtsLinkedObjects *objects, guint64 guid);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsLinkedObjects, lts_linked_objects_free)
