#include "core/backend/reuse/rivals.h"

#include "core/formats/promotion.h"

#include <string.h>

/* The name with the other digits, if the unit has a module with these. */
static char *swap_digits(const char *name, const LtsUnit *unit, gboolean to_lld) {
  const char *promotion = g_strrstr(name, LTS_PROMOTION);
  if (!promotion)
    return g_strdup(name);
  const char *digits = promotion + strlen(LTS_PROMOTION);
  char *rest;
  guint64 number = g_ascii_strtoull(digits, &rest, 10);
  const LtsPlan *plan = lts_unit_get_plan(unit, 0);
  for (guint32 i = 0; i <= plan->n_sources; i++) {
    LtsModuleId module = i < plan->n_sources ? plan->sources[i].module : plan->module;
    guint64 ours = plan->link->index->modules[module].identity;
    guint64 theirs = lts_plan_get_identity(plan, module, LTS_NAMING_OF_LLD);
    if (number == (to_lld ? ours : theirs))
      return g_strdup_printf("%.*s%" G_GUINT64_FORMAT "%s", (int)(digits - name), name,
                             to_lld ? theirs : ours, rest);
  }
  return g_strdup(name);
}

gboolean lts_rivals_are_in_order(GBytes *rivals, const LtsUnit *unit) {
  gsize size;
  const char *names = g_bytes_get_data(rivals, &size);
  g_autofree char *previous = g_strdup("");
  for (const char *name = names; name < names + size; name += strlen(name) + 1) {
    g_autofree char *earlier = g_steal_pointer(&previous);
    previous = swap_digits(name, unit, TRUE);
    if (*name && strcmp(earlier, previous) >= 0)
      return FALSE;
  }
  return TRUE;
}

GBytes *lts_rivals_rename(GBytes *rivals, LtsElfRenameFunc rename, gpointer data) {
  gsize size;
  const char *names = g_bytes_get_data(rivals, &size);
  g_autoptr(GString) renamed = g_string_new(NULL);
  for (const char *name = names; name < names + size; name += strlen(name) + 1) {
    g_autofree char *now = rename(name, TRUE, data);
    if (!now)
      return NULL;
    g_string_append_len(renamed, now, (gssize)strlen(now) + 1);
  }
  return g_string_free_to_bytes(g_steal_pointer(&renamed));
}

char *lts_rename_from_lld(const char *name, gboolean undefined, gpointer unit) {
  return swap_digits(name, unit, FALSE);
}

static gboolean append_our_digits(const GMatchInfo *match, GString *text, gpointer unit) {
  g_autofree char *theirs = g_match_info_fetch(match, 0);
  g_autofree char *ours = swap_digits(theirs, unit, FALSE);
  g_string_append(text, ours);
  return FALSE;
}

GBytes *lts_text_rename_from_lld(GBytes *text, const LtsUnit *unit) {
  g_autoptr(GRegex) promotion = g_regex_new("\\Q" LTS_PROMOTION "\\E[0-9]+", G_REGEX_RAW, 0, NULL);
  gsize size;
  const char *data = g_bytes_get_data(text, &size);
  char *renamed = g_regex_replace_eval(promotion, size ? data : "", (gssize)size, 0, 0,
                                       append_our_digits, (gpointer)unit, NULL);
  return g_bytes_new_take(renamed, strlen(renamed));
}
