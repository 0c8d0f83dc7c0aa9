/* A plan's share of the link's resolutions: the types that its module and its imports test or call
 * through, with only the slots that they call, and the jump table's entries for what they name. So
 * a new override rebuilds only the modules that call its slot. */
#pragma once

#include "core/formats/bitstream.h"
#include "core/thinlink/thinlink.h"

typedef struct {
  const LtsThinLink *link;
  LtsModuleId module;
  const LtsDefId *imports;
  guint32 n_imports;
  const GArray *named; /* LtsSymbolId: all that those define or refer to. */
} LtsTypeUsers;

/* Adds the records to a summary block, and their names to the file's `strings`. The link must have
 * resolutions. */
void lts_plan_write_types(const LtsTypeUsers *users, LtsBitWriter *writer, GString *strings);
