#include "core/analysis/call-list.h"

#include "core/base/i18n.h"
#include "core/base/order.h"
#include "core/formats/promotion.h"

gboolean lts_call_is_listable(const LtsRun *run, const LtsInline *call) {
  const LtsIndex *index = run->link->index;
  return *call->site && !strpbrk(call->callee, "@'\r\n") &&
         lts_symbol_get_module(index, lts_index_find_symbol(index, call->callee_guid)) != LTS_NONE;
}

static char *dup_symbol(const LtsThinLink *link, const LtsInline *call) {
  const LtsIndex *index = link->index;
  LtsSymbolId symbol = lts_index_find_symbol(index, call->callee_guid);
  LtsDefId home = symbol == LTS_NONE ? LTS_NONE : lts_symbol_get_home(index, symbol);
  if (home == LTS_NONE || link->defs[home].scope != LTS_SCOPE_PROMOTED)
    return g_strdup(call->callee);
  return lts_name_dup_promoted(call->callee, index->modules[index->defs[home].module].summary.hash);
}

static void free_call(gpointer data) {
  g_free(((LtsListedCall *)data)->symbol);
  g_free(data);
}

static int by_position(gconstpointer first, gconstpointer second) {
  const LtsListedCall *one = *(LtsListedCall *const *)first;
  const LtsListedCall *other = *(LtsListedCall *const *)second;
  const LtsInline *a = one->call, *b = other->call;
  int order = strcmp(a->file, b->file);
  order = order ? order : LTS_COMPARE(a->line, b->line);
  order = order ? order : LTS_COMPARE(a->column, b->column);
  order = order ? order : strcmp(a->site, b->site);
  return order ? order : strcmp(one->symbol, other->symbol);
}

LtsCallList *lts_call_list_new(LtsStore *store, const LtsRun *run, GError **error) {
  LtsDecisions *decisions =
      lts_store_load_decisions(store, run, (LtsDecisionFilter){NULL, LTS_NONE}, error);
  if (!decisions)
    return NULL;
  LtsCallList list = {decisions, g_ptr_array_new_with_free_func(free_call)};
  g_autoptr(GHashTable) rules = lts_rules_index((const char *const *)run->info->settings->calls);
  g_autoptr(GHashTable) met = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < decisions->items->len; i++) {
    const LtsInline *call = &g_array_index(decisions->items, LtsDecision, i).call;
    const char *rule = *call->site ? lts_rules_find(rules, call->callee, call->site) : NULL;
    if (!rule)
      continue;
    g_autofree char *symbol = dup_symbol(run->link, call);
    g_autofree char *key = g_strconcat(symbol, "@", call->site, NULL);
    LtsListedCall *listed = g_hash_table_lookup(met, key);
    if (!listed) {
      listed = g_memdup2(&(LtsListedCall){rule, g_steal_pointer(&symbol), call}, sizeof *listed);
      g_ptr_array_add(list.calls, listed);
      g_hash_table_insert(met, g_steal_pointer(&key), listed);
    }
    if (lts_rule_inlines(rule) && call->verdict == LTS_INLINE_NEVER)
      listed->hazard = call->reason;
    else
      listed->is_followed = TRUE;
  }
  g_ptr_array_sort(list.calls, by_position);
  return g_memdup2(&list, sizeof list);
}

void lts_call_list_free(LtsCallList *list) {
  lts_decisions_free(list->decisions);
  g_ptr_array_unref(list->calls);
  g_free(list);
}

gboolean lts_call_list_check_lines(const LtsCallList *list, GError **error) {
  const GArray *decisions = list->decisions->items;
  for (guint i = 0; i < decisions->len; i++)
    if (g_array_index(decisions, LtsDecision, i).call.line > 0)
      return TRUE;
  return decisions->len == 0 ||
         lts_fail(
             error, LTS_ERROR_INPUT,
             _("lld finds single calls by their lines, and this bitcode has none; compile with "
               "-gline-tables-only, or Rust with -Cdebuginfo=line-tables-only"));
}
