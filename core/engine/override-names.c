#include "core/engine/state.h"

#include "core/backend/workers/workers.h"
#include "core/summary/names/names.h"
#include "core/thinlink/overrides.h"

/* The workspace may not know these names yet. */
static LtsNames *demangle_index(LtsIndex *index, GCancellable *cancellable, GError **error) {
  g_autofree const char **mangled = g_new0(const char *, index->n_symbols + 1);
  for (LtsSymbolId symbol = 0; symbol < index->n_symbols; symbol++)
    mangled[symbol] = index->symbols[symbol].name;
  g_auto(GStrv) readable = lts_demangle_all(mangled, cancellable, error);
  if (!readable)
    return NULL;
  GStringChunk *text = g_string_chunk_new(1 << 16);
  GHashTable *demangled = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; mangled[i] && readable[i]; i++)
    if (!g_str_equal(mangled[i], readable[i]))
      g_hash_table_insert(demangled, (gpointer)mangled[i],
                          g_string_chunk_insert(text, readable[i]));
  return lts_names_new(index, demangled, text);
}

static void assign(LtsSettings *settings, LtsOverride override) {
  g_autofree char *assignment = lts_override_format(&override);
  lts_settings_assign(settings, assignment, NULL);
}

/* To people, a function and its aliases are one, as a constructor is under both of its symbols. */
static void assign_with_aliases(LtsSettings *settings, const LtsIndex *index, const LtsNames *names,
                                LtsSymbolId function, LtsOverride override) {
  for (const LtsDef *def = index->defs; def < index->defs + index->n_defs; def++) {
    if (def->symbol != function && index->defs[def->base].symbol == function) {
      g_autofree char *alias = lts_names_dup_unique(names, def->symbol);
      assign(settings, (LtsOverride){override.kind, alias, override.module});
    }
  }
  g_autofree char *name = lts_names_dup_unique(names, function);
  assign(settings, (LtsOverride){override.kind, name, override.module});
}

static gboolean resolve(LtsSettings *settings, const LtsIndex *index, const LtsNames *names,
                        LtsOverride override, GError **error) {
  if (override.module) {
    LtsModuleId module = lts_names_find_module(names, override.module, error);
    if (module == LTS_NONE)
      return FALSE;
    override.module = index->modules[module].module->name;
  }
  if (lts_override_find_function(index, override.function) != LTS_NONE) {
    assign(settings, override);
    return TRUE;
  }
  LtsSymbolId function = lts_names_find_symbol(names, override.function, error);
  if (function != LTS_NONE)
    assign_with_aliases(settings, index, names, function, override);
  return function != LTS_NONE;
}

LtsSettings *lts_settings_dup_resolved(const LtsSettings *settings, LtsIndex *index,
                                       GCancellable *cancellable, GError **error) {
  g_autoptr(LtsSettings) resolved = lts_settings_copy(settings);
  g_autoptr(GArray) bound = lts_overrides_bind(index, settings);
  if (bound->len == settings->overrides->len)
    return g_steal_pointer(&resolved);
  g_autoptr(LtsNames) names = demangle_index(index, cancellable, error);
  if (!names)
    return NULL;
  g_array_set_size(resolved->overrides, 0);
  for (guint i = 0; i < settings->overrides->len; i++)
    if (!resolve(resolved, index, names, g_array_index(settings->overrides, LtsOverride, i), error))
      return NULL;
  return g_steal_pointer(&resolved);
}
