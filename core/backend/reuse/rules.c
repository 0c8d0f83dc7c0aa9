#include "core/backend/reuse/rules.h"

#include "core/backend/workers/outcome.h"
#include "core/settings/call-rules.h"

/* Adds the callees of the rules that `others` lacks. */
static void add_callees(GHashTable *callees, const char *const *rules, GHashTable *others) {
  for (; *rules; rules++) {
    const char *call = lts_rule_get_call(*rules);
    if (g_strcmp0(g_hash_table_lookup(others, call), *rules) != 0)
      g_hash_table_add(callees, g_strndup(call, strcspn(call, "@")));
  }
}

/* -1 to keep it, 1 to inline it, and 0 to leave it to the inliner. */
static int get_ruling(GHashTable *rules, const LtsInline *call) {
  const char *rule = lts_rules_find(rules, call->callee, call->site);
  return !rule ? 0 : lts_rule_inlines(rule) ? 1 : -1;
}

gboolean lts_unit_rules_stand(const LtsUnit *unit, const char *const *before, LtsHash outcome,
                              LtsCache *cache) {
  const char *const *after = lts_unit_get_calls(unit);
  if (!before || !after || g_strv_equal(before, after))
    return !before == !after;
  g_autoptr(GHashTable) old = lts_rules_index(before);
  g_autoptr(GHashTable) new = lts_rules_index(after);
  g_autoptr(GHashTable) callees = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  add_callees(callees, before, new);
  add_callees(callees, after, old);
  g_autoptr(GBytes) packed = cache ? lts_cache_load_file(cache, outcome) : NULL;
  g_autoptr(LtsOutcome) decided =
      packed ? lts_outcome_unpack(packed, &unit->config->thresholds, NULL) : NULL;
  if (!decided || decided->standing.is_rigid)
    return FALSE;
  for (guint i = 0; i < decided->inlines->len; i++) {
    const LtsInline *call = &g_array_index(decided->inlines, LtsInline, i);
    if (*call->site && g_hash_table_contains(callees, call->callee) &&
        get_ruling(old, call) != get_ruling(new, call))
      return FALSE;
  }
  return TRUE;
}
