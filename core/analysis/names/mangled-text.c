#include "core/analysis/names/mangled-text.h"

#include "core/backend/workers/demangle.h"
#include "core/summary/names/names-private.h"

#include <string.h>

static GRegex *new_pattern(void) {
  return g_regex_new("\\b_[ZR][\\w$]+", G_REGEX_RAW, 0, NULL);
}

static gboolean may_have_names(const char *text) {
  return text && (strstr(text, "_Z") || strstr(text, "_R"));
}

static gboolean append_short(const GMatchInfo *match, GString *text, gpointer names) {
  g_autofree char *name = g_match_info_fetch(match, 0);
  g_autofree char *brief = lts_names_dup_short(names, name);
  g_string_append(text, brief);
  return FALSE;
}

static char *shorten(const GRegex *pattern, const LtsNames *names, const char *text) {
  return g_regex_replace_eval(pattern, text, -1, 0, 0, append_short, (gpointer)names, NULL);
}

char *lts_names_shorten_text(const LtsNames *names, const char *text) {
  if (!may_have_names(text))
    return g_strdup(text);
  g_autoptr(GRegex) pattern = new_pattern();
  return shorten(pattern, names, text);
}

static GStrv list_names(const GRegex *pattern, const GPtrArray *texts) {
  g_autoptr(GStrvBuilder) names = g_strv_builder_new();
  for (guint i = 0; i < texts->len; i++) {
    if (!may_have_names(texts->pdata[i]))
      continue;
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, texts->pdata[i], 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
      g_autofree char *name = g_match_info_fetch(match, 0);
      g_strv_builder_add(names, name);
    }
  }
  return g_strv_builder_end(names);
}

GPtrArray *lts_texts_shorten(const GPtrArray *texts, GCancellable *cancellable, GError **error) {
  g_autoptr(GRegex) pattern = new_pattern();
  g_auto(GStrv) mangled = list_names(pattern, texts);
  g_auto(GStrv) full = lts_demangle_all((const char *const *)mangled, cancellable, error);
  if (!full)
    return NULL;
  g_autoptr(GHashTable) demangled = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; mangled[i]; i++)
    g_hash_table_insert(demangled, mangled[i], full[i]);
  LtsNames names = {.demangled = demangled};
  GPtrArray *shortened = g_ptr_array_new_full(texts->len, g_free);
  for (guint i = 0; i < texts->len; i++) {
    const char *text = texts->pdata[i];
    g_ptr_array_add(shortened,
                    may_have_names(text) ? shorten(pattern, &names, text) : g_strdup(text));
  }
  return shortened;
}
