#include "core/backend/reuse/rules.h"

#include "core/backend/workers/outcome.h"
#include "core/settings/call-rules.h"

/* Adds `CALLEE@COLUMN` for the rules that `others` lacks. A decision has that much without a site.
 */
static void add_marks(GHashTable *marks, const char *const *rules, GHashTable *others) {
  for (; rules && *rules; rules++) {
    const char *call = lts_rule_get_call(*rules);
    if (g_strcmp0(g_hash_table_lookup(others, call), *rules) == 0)
      continue;
    g_auto(GStrv) steps = g_strsplit(call, LTS_SITE_SEPARATOR, 2);
    guint32 column = lts_place_parse(steps[0]).column;
    g_hash_table_add(marks, g_strdup_printf("%.*s@%u", (int)strcspn(call, "@"), call, column));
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
  if (!before && !after)
    return TRUE;
  g_autoptr(GHashTable) old = lts_rules_index(before);
  g_autoptr(GHashTable) new = lts_rules_index(after);
  g_autoptr(GHashTable) marks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  add_marks(marks, before, new);
  add_marks(marks, after, old);
  if (g_hash_table_size(marks) == 0)
    return TRUE;
  g_autoptr(GBytes) packed = cache ? lts_cache_load_file(cache, outcome) : NULL;
  g_autoptr(LtsOutcome) decided =
      packed ? lts_outcome_unpack(packed, &unit->config->thresholds, NULL) : NULL;
  if (!decided || decided->standing.is_rigid)
    return FALSE;
  for (guint i = 0; i < decided->inlines->len; i++) {
    const LtsInline *call = &g_array_index(decided->inlines, LtsInline, i);
    g_autofree char *mark = g_strdup_printf("%s@%u", call->callee, call->column);
    if (g_hash_table_contains(marks, mark) &&
        (!*call->site || get_ruling(old, call) != get_ruling(new, call)))
      return FALSE;
  }
  return TRUE;
}
