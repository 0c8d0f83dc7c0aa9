#include "core/settings/call-rules.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/formats/promotion.h"

GHashTable *lts_rules_index(const char *const *rules) {
  GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
  for (; rules && *rules; rules++)
    g_hash_table_replace(index, (gpointer)lts_rule_get_call(*rules), (gpointer)*rules);
  return index;
}

const char *lts_rules_find(GHashTable *index, const char *callee, const char *site) {
  g_autofree char *call = g_strconcat(callee, "@", site, "*", NULL);
  char *end = call + strlen(call) - 1;
  *end = '\0';
  const char *rule = g_hash_table_lookup(index, call);
  for (; !rule && end; end = g_strrstr(call, LTS_SITE_SEPARATOR)) {
    end[0] = '*';
    end[1] = '\0';
    rule = g_hash_table_lookup(index, call);
  }
  return rule;
}

static guint32 cut_number(char *text) {
  char *colon = strrchr(text, ':');
  if (!colon)
    return 0;
  *colon = '\0';
  return (guint32)g_ascii_strtoull(colon + 1, NULL, 10);
}

LtsPlace lts_place_parse(char *step) {
  guint32 column = cut_number(step);
  return (LtsPlace){cut_number(step), column};
}

static void clear_entry(gpointer data) {
  LtsReplayEntry *entry = data;
  g_free(entry->rule);
  g_free(entry->symbol);
  g_free(entry->place);
  g_free(entry->note);
}

GArray *lts_replay_file_read(const char *path, GError **error) {
  g_autofree char *text = NULL;
  g_autoptr(GError) trouble = NULL;
  if (!g_file_get_contents(path, &text, NULL, &trouble)) {
    lts_fail(error, LTS_ERROR_INPUT, "%s", trouble->message);
    return NULL;
  }
  g_autoptr(GRegex) remark = g_regex_new(
      "^(.*): '(.+?)' (will not be )?inlined into '.+'.*? at callsite ([^;\r]+);?([^\r]*)",
      G_REGEX_RAW, 0, NULL);
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(LtsReplayEntry));
  g_array_set_clear_func(entries, clear_entry);
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (guint i = 0; lines[i]; i++) {
    if (!*lines[i] || g_str_equal(lines[i], "\r"))
      continue;
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(remark, lines[i], 0, &match)) {
      lts_fail(error, LTS_ERROR_INPUT,
               _("%s:%u: this is no entry of a list of calls, and lld would refuse it; “ltoscope "
                 "flags --calls FILE” writes such a list"),
               path, i + 1);
      return NULL;
    }
    if (entries->len == LTS_MAX_CALL_RULES) {
      lts_fail(error, LTS_ERROR_INPUT, _("%s: it has more than %d calls"), path,
               LTS_MAX_CALL_RULES);
      return NULL;
    }
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    LtsPromotion promotion = {(int)strlen(parts[2])};
    lts_name_find_promotion(parts[2], &promotion);
    LtsReplayEntry entry = {g_strdup_printf("%s%.*s@%s",
                                            *parts[3] ? LTS_KEEP_CALL : LTS_INLINE_CALL,
                                            promotion.stem_length, parts[2], parts[4]),
                            g_strdup(parts[2]), g_strdup(parts[1]), g_strdup(parts[5]), i + 1};
    g_array_append_val(entries, entry);
  }
  return g_steal_pointer(&entries);
}

gboolean lts_assignment_is_about_calls(const char *assignment) {
  return g_str_has_prefix(assignment, LTS_INLINE_CALL) ||
         g_str_has_prefix(assignment, LTS_KEEP_CALL) ||
         g_str_has_prefix(assignment, LTS_SINGLE_CALLS);
}

static void add_rule(LtsSettings *settings, const char *rule) {
  guint at = 0;
  for (; settings->calls && settings->calls[at]; at++)
    if (g_str_equal(lts_rule_get_call(settings->calls[at]), lts_rule_get_call(rule))) {
      g_free(settings->calls[at]);
      settings->calls[at] = g_strdup(rule);
      return;
    }
  settings->calls = g_renew(char *, settings->calls, at + 2);
  settings->calls[at] = g_strdup(rule);
  settings->calls[at + 1] = NULL;
}

gboolean lts_settings_assign_calls(LtsSettings *settings, const char *assignment, GError **error) {
  const char *value = lts_rule_get_call(assignment);
  if (!g_str_has_prefix(assignment, LTS_SINGLE_CALLS)) {
    if (*value == '@' || !strchr(value, '@') || !strchr(value, ':'))
      return lts_fail(error, LTS_ERROR_USAGE,
                      _("write a call as CALLEE@FUNCTION:LINE:COLUMN, not as “%s”"), value);
    add_rule(settings, assignment);
    return TRUE;
  }
  gboolean unsets = g_str_equal(value, "unset");
  g_autoptr(GArray) entries = NULL;
  if (!unsets && !g_str_equal(value, "none") && !(entries = lts_replay_file_read(value, error)))
    return FALSE;
  g_strfreev(settings->calls);
  settings->calls = unsets ? NULL : g_new0(char *, 1);
  settings->wants_sites = !unsets;
  for (guint i = 0; entries && i < entries->len; i++)
    add_rule(settings, g_array_index(entries, LtsReplayEntry, i).rule);
  return TRUE;
}
