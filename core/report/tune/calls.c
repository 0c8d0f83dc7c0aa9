#include "core/report/tune/calls.h"

#include "core/base/paths.h"
#include "core/store/measurements.h"

static LtsField name_action(const char *rule) {
  return lts_rule_inlines(rule) ? lts_word("action", "inline", _("inline"))
                                : lts_word("action", "keep", _("keep"));
}

LtsDoc *lts_report_calls(LtsDoc *parent, LtsStore *store, const LtsCallList *list,
                         const LtsNames *names) {
  LtsDoc *section = lts_doc_section(parent, NULL, NULL);
  LtsDoc *table = lts_doc_table(section, "calls", _("At"), _("Action"), _("Callee"), _("Caller"),
                                _("Calls"), _("Saves"), _("Bytes"));
  g_autoptr(GHashTable) priced = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < list->calls->len; i++) {
    const LtsListedCall *listed = list->calls->pdata[i];
    const LtsInline *call = listed->call;
    if (!listed->is_followed)
      continue;
    /* A rule that follows its call into other functions is paid for once. */
    LtsCallPrice price = {LTS_UNMEASURED, LTS_UNMEASURED, 0};
    gboolean has_price = lts_store_find_price(store, listed->rule, &price);
    if (has_price && !g_hash_table_add(priced, (gpointer)listed->rule))
      price = (LtsCallPrice){LTS_UNMEASURED, LTS_UNMEASURED, 0};
    g_autofree char *file = lts_path_dup_readable(call->file);
    g_autofree char *name = g_path_get_basename(file);
    g_autofree char *place = g_strdup_printf("%s:%u:%u", name, call->line, call->column);
    LtsDoc *row = lts_doc_row(
        table, lts_code(NULL, place), name_action(listed->rule),
        lts_symbol_named("callee", names, call->callee),
        lts_symbol_named("caller", names, call->caller), lts_measured("calls", price.calls),
        lts_measured("instructions_saved", price.instructions),
        has_price ? lts_change("bytes", price.bytes) : lts_missing("bytes"), lts_text("file", file),
        lts_id("line", call->line), lts_id("column", call->column), lts_text("site", call->site));
    lts_doc_linked(row, lts_index_find_symbol(names->index, call->callee_guid),
                   lts_index_find_symbol(names->index, call->caller_guid), LTS_NONE);
  }
  if (g_hash_table_size(priced) > 0)
    lts_doc_note(section, _("Instructions saved and bytes added are estimates: each call's share "
                            "of what a step of the search measured."));
  return section;
}

LtsDoc *lts_report_replay_check(const LtsReplayCheck *check, const LtsNames *names,
                                gboolean is_refreshed) {
  static const char *const states[] = {N_("matches"), N_("renamed"), N_("moved"), N_("gone"),
                                       N_("unsafe")};
  const guint *counts = check->counts;
  guint n_stale = counts[LTS_ENTRY_RENAMED] + counts[LTS_ENTRY_MOVED] + counts[LTS_ENTRY_GONE];
  LtsDoc *doc = lts_doc_section(NULL, NULL, NULL, lts_id("run", check->run->info->id),
                                lts_flag("refreshed", is_refreshed));
  lts_doc_say(doc, NULL,
              _("Entries that match: {matching}. That no longer match: {stale}. Unsafe: {unsafe}."),
              lts_count("matching", counts[LTS_ENTRY_MATCHES]), lts_count("stale", n_stale),
              lts_count("unsafe", counts[LTS_ENTRY_UNSAFE]));
  LtsDoc *table =
      lts_doc_table(doc, "entries", _("Line"), _("Was at"), _("Callee"), _("State"), _("Because"));
  for (guint i = 0; i < check->entries->len; i++) {
    const LtsReplayEntry *entry = &g_array_index(check->entries, LtsReplayEntry, i);
    const LtsEntryCheck *own = &check->checks[i];
    const char *call = lts_rule_get_call(entry->rule);
    g_autofree char *callee = g_strndup(call, strcspn(call, "@"));
    if (own->state != LTS_ENTRY_MATCHES)
      lts_doc_row(table, lts_id("line", entry->line), lts_code("place", entry->place),
                  lts_symbol_named("callee", names, callee),
                  lts_word("state", states[own->state], _(states[own->state])),
                  lts_text("reason", own->hazard));
  }
  if (is_refreshed)
    lts_doc_note(doc, _("The list is refreshed. Replace its flags with these, which tell lld's "
                        "cache of the change."));
  else if (counts[LTS_ENTRY_MATCHES] < check->entries->len)
    lts_doc_note(doc, _("--refresh follows the calls that are renamed or moved, and drops those "
                        "that are gone or unsafe."));
  return doc;
}
