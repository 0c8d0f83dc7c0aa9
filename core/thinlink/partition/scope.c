/* Internalization in partitions: a global that only one partition names becomes a static of the
 * merged module. A partition names what its modules do, and what its imports bring with them. */
#include "core/thinlink/passes.h"

#include "core/base/flat.h"

#define NAMED_BY_MANY LTS_NONE

/* `users` has, for each symbol: 0, the one partition that names it plus one, or NAMED_BY_MANY. */
static void note_use(guint32 *users, LtsSymbolId symbol, guint32 partition) {
  users[symbol] = !users[symbol] || users[symbol] == partition + 1 ? partition + 1 : NAMED_BY_MANY;
}

static void note_module(const LtsThinLink *link, LtsModuleId module, guint32 *users) {
  const LtsIndex *index = link->index;
  guint32 partition = link->partition_of[module];
  for (guint32 i = 0; i < index->modules[module].summary.n_values; i++)
    note_use(users, index->modules[module].symbols[i], partition);
  const LtsImportList *list = &link->imports[module];
  for (const LtsDefId *copy = list->copies; copy < list->copies + list->n_imported; copy++) {
    const LtsDef *body = &index->defs[index->defs[*copy].base];
    note_use(users, index->defs[*copy].symbol, partition);
    for (guint32 i = 0; i < body->n_calls + body->n_refs; i++)
      note_use(users, lts_index_get_calls(index, body)[i].target, partition);
  }
}

void lts_internalize_in_partitions(LtsThinLink *link, GArray *trace) {
  const LtsIndex *index = link->index;
  if (!link->partition_of)
    return;
  g_autofree guint32 *users = lts_flat_new0(guint32, index->n_symbols);
  for (LtsModuleId module = 0; module < index->n_modules; module++)
    note_module(link, module, users);
  for (LtsSymbolId symbol = 0; symbol < index->n_symbols; symbol++) {
    LtsDefId copy = index->symbols[symbol].prevailing;
    if (copy == LTS_NONE || users[symbol] == NAMED_BY_MANY ||
        (index->symbols[symbol].flags & LTS_SYMBOL_REDEFINED))
      continue;
    LtsDefFate *fate = &link->defs[copy];
    if (fate->scope == LTS_SCOPE_CROSS_MODULE || fate->scope == LTS_SCOPE_EXPORTED) {
      fate->scope = LTS_SCOPE_MERGED;
      fate->linkage = LTS_LINKAGE_INTERNAL;
      lts_trace_add(trace, LTS_TRACE_MERGED, fate->scope, copy, LTS_NONE);
    }
  }
}
