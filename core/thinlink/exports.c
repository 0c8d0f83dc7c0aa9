/* Exports: what must a module keep reachable by name, because others import from it?
 *
 * An imported function is only a copy for inlining, so its original stays. So does all that it
 * calls or refers to in its own module, since the copy will name those from elsewhere.
 *
 * In LLVM: the end of ComputeCrossModuleImport().
 */
#include "core/thinlink/passes.h"

#include "core/base/flat.h"

/* `latest_copy` has each symbol's copy in the module of `id`, or else a stale one. */
static void export_targets(LtsThinLink *link, LtsDefId id, const LtsDefId *latest_copy,
                           GArray *trace) {
  const LtsIndex *index = link->index;
  LtsDefId base = index->defs[id].base;
  if (link->defs[base].flags & LTS_DEF_WRITE_ONLY)
    return;
  const LtsDef *body = &index->defs[base];
  const LtsEdge *edges = lts_index_get_calls(index, body);
  for (guint32 i = 0; i < body->n_calls + body->n_refs; i++) {
    LtsDefId copy = latest_copy[edges[i].target];
    if (index->defs[copy].symbol == edges[i].target && index->defs[copy].module == body->module &&
        link->defs[copy].exported_for == LTS_NONE) {
      link->defs[copy].exported_for = id;
      lts_trace_add(trace, LTS_TRACE_NEEDED, 0, copy, id);
    }
  }
}

void lts_find_exports(LtsThinLink *link, GArray *trace) {
  const LtsIndex *index = link->index;
  for (LtsModuleId importer = 0; importer <= index->n_modules; importer++)
    for (guint32 i = 0; i < link->imports[importer].n_imported; i++) {
      LtsDefId copy = link->imports[importer].copies[i];
      if (trace && link->defs[copy].exported_for == LTS_NONE)
        lts_trace_add(trace, LTS_TRACE_EXPORTED, 0, copy, importer);
      link->defs[copy].exported_for = copy;
    }

  g_autofree LtsDefId *latest_copy = lts_flat_new0(LtsDefId, index->n_symbols);
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    LtsDefId first = index->modules[module].first_def;
    LtsDefId end = first + index->modules[module].n_thin_defs;
    for (LtsDefId id = first; id < end; id++)
      latest_copy[index->defs[id].symbol] = id;
    for (LtsDefId id = first; id < end; id++)
      if (link->defs[id].exported_for == id)
        export_targets(link, id, latest_copy, trace);
  }
}
