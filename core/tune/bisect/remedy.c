/* What each attribute does to a link: `noinline` and `optnone` keep a function from being imported
 * or inlined, `used` and `weak` keep a symbol global, and `weak` also keeps it from being imported.
 */
#include "core/tune/bisect/session.h"

#include "core/backend/workers/inspection.h"

static LtsSymbolId find_subject(LtsBisectSession *session, const LtsSuspect *culprit) {
  if (culprit->kind != LTS_SUSPECT_PASS)
    return lts_suspect_get_symbol(culprit, session->index);
  LtsModuleId module;
  const char *function = lts_suspect_find_function(session, culprit, &module);
  return function ? lts_index_find_named(session->index, module, function) : LTS_NONE;
}

static void forbid_inlining(LtsSettings *settings, const LtsIndex *index, LtsSymbolId symbol) {
  const LtsSymbol *callee = &index->symbols[symbol];
  const char *file = index->modules[lts_symbol_get_module(index, symbol)].summary.source_file;
  char *name = callee->flags & LTS_SYMBOL_LOCAL ? g_strconcat(file, ":", callee->name, NULL)
                                                : g_strdup(callee->name);
  g_array_append_val(settings->overrides, ((LtsOverride){LTS_OVERRIDE_FORBID_INLINE, name}));
}

gboolean lts_bisect_try_remedy(LtsBisectSession *session, const LtsSuspect *culprit,
                               LtsRemedyResult *outcome, GError **error) {
  const LtsIndex *index = session->index;
  LtsSymbolId symbol = find_subject(session, culprit);
  *outcome = LTS_REMEDY_UNTRIED;
  if (symbol == LTS_NONE || lts_symbol_get_module(index, symbol) == LTS_NONE)
    return TRUE;
  g_autoptr(LtsSettings) settings = lts_settings_copy(session->run->link->settings);
  g_auto(LtsBisectVariant) variant = {settings};
  if (culprit->kind == LTS_SUSPECT_PASS)
    variant.optnone = &index->symbols[symbol];
  if (culprit->kind == LTS_SUSPECT_IMPORT &&
      index->defs[index->defs[culprit->def].base].kind == LTS_KIND_VARIABLE)
    variant.weak = &index->symbols[symbol];
  if (variant.optnone || culprit->kind == LTS_SUSPECT_CALL ||
      (culprit->kind == LTS_SUSPECT_IMPORT && !variant.weak))
    forbid_inlining(settings, index, symbol);
  else
    variant.kept = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof symbol), &symbol, 1);
  LtsTestResult result;
  session->step = (LtsBisectStep){.stage = LTS_STAGE_REMEDY};
  if (!lts_tester_try(session->tester, &variant, (LtsHash){culprit->kind + 1U, symbol}, TRUE,
                      &result, error))
    return FALSE;
  *outcome = result == LTS_TEST_PASSED ? LTS_REMEDY_WORKS : LTS_REMEDY_FALLS_SHORT;
  return TRUE;
}
