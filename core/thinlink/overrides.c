#include "core/thinlink/overrides.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/formats/guid.h"

#include <string.h>

static LtsSymbolId find_function(const LtsIndex *index, const char *written, GError **error) {
  LtsSymbolId found = lts_index_find_symbol(index, lts_guid_compute(written, NULL));
  if (found != LTS_NONE)
    return found;
  const char *colon = strrchr(written, ':');
  g_autofree char *file = colon ? g_strndup(written, (gsize)(colon - written)) : NULL;
  for (const LtsDef *def = index->defs; def < index->defs + index->n_defs; def++) {
    const char *source_file = index->modules[def->module].summary.source_file;
    if (def->symbol == found || (file && !lts_path_is_named(source_file, file)) ||
        !g_str_equal(index->symbols[def->symbol].name, colon ? colon + 1 : written))
      continue;
    if (found != LTS_NONE) {
      lts_fail(error, LTS_ERROR_NOT_FOUND,
               _("several statics are named “%s”; write it with its file, as in “%s:%s”"), written,
               source_file, index->symbols[found].name);
      return LTS_NONE;
    }
    found = def->symbol;
  }
  if (found == LTS_NONE)
    lts_fail(error, LTS_ERROR_NOT_FOUND,
             _("the link has no function “%s”; “ltoscope why” shows a function's symbol name"),
             written);
  return found;
}

static gboolean bind_one(const LtsIndex *index, const LtsOverride *override, GArray *bound,
                         GError **error) {
  LtsModuleId module = override->module ? lts_index_find_module(index, override->module) : LTS_NONE;
  if (override->module && module == LTS_NONE)
    return lts_fail(error, LTS_ERROR_NOT_FOUND, _("the link has no module “%s”"), override->module);
  LtsBoundOverride entry = {override->kind, find_function(index, override->function, error),
                            module};
  if (entry.symbol != LTS_NONE)
    g_array_append_val(bound, entry);
  return entry.symbol != LTS_NONE;
}

GArray *lts_overrides_bind(const LtsIndex *index, const LtsSettings *settings, GError **error) {
  g_autoptr(GArray) bound = g_array_new(FALSE, FALSE, sizeof(LtsBoundOverride));
  for (guint i = 0; i < settings->overrides->len; i++)
    if (!bind_one(index, &g_array_index(settings->overrides, LtsOverride, i), bound, error) &&
        error)
      return NULL;
  return g_steal_pointer(&bound);
}

gboolean lts_overrides_contain(const GArray *overrides, LtsOverrideKind kind, LtsSymbolId symbol,
                               LtsModuleId module) {
  for (guint i = 0; i < overrides->len; i++) {
    const LtsBoundOverride *override = &g_array_index(overrides, LtsBoundOverride, i);
    if (override->kind == kind && override->symbol == symbol &&
        (override->module == LTS_NONE || override->module == module))
      return TRUE;
  }
  return FALSE;
}
