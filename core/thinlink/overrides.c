#include "core/thinlink/overrides.h"

#include "core/base/paths.h"
#include "core/formats/guid.h"

#include <string.h>

LtsSymbolId lts_override_find_function(const LtsIndex *index, const char *written) {
  const char *colon = strrchr(written, ':');
  const char *name = colon ? colon + 1 : written;
  g_autofree char *file = colon ? g_strndup(written, (gsize)(colon - written)) : NULL;
  LtsSymbolId found = lts_index_find_symbol(index, lts_guid_compute(written, NULL));
  if (found == LTS_NONE && file)
    found = lts_index_find_symbol(index, lts_guid_compute(name, file));
  if (found != LTS_NONE)
    return found;
  for (const LtsDef *def = index->defs; def < index->defs + index->n_defs; def++) {
    if (def->symbol == found || !g_str_equal(index->symbols[def->symbol].name, name) ||
        (file && !lts_path_is_named(index->modules[def->module].summary.source_file, file)))
      continue;
    if (found != LTS_NONE)
      return LTS_NONE;
    found = def->symbol;
  }
  return found;
}

GArray *lts_overrides_bind(const LtsIndex *index, const LtsSettings *settings) {
  GArray *bound = g_array_new(FALSE, FALSE, sizeof(LtsBoundOverride));
  for (guint i = 0; i < settings->overrides->len; i++) {
    const LtsOverride *override = &g_array_index(settings->overrides, LtsOverride, i);
    LtsBoundOverride entry = {override->kind, lts_override_find_function(index, override->function),
                              override->module ? lts_index_find_module(index, override->module)
                                               : LTS_NONE};
    if (entry.symbol != LTS_NONE && (!override->module || entry.module != LTS_NONE))
      g_array_append_val(bound, entry);
  }
  return bound;
}
