#include "core/playground/diagnostics.h"

#include <gio/gio.h>

#define MOST_DIAGNOSTICS 200

/* `main.c:3:7: error: …`, or `clang: error: …`. The lines of source below it begin with a space. */
#define MESSAGE                           \
  "^(?:(\\S.*?):(\\d+):(\\d+): |\\S+: )?" \
  "(fatal error|error|warning|note): (.*)$"
/* lld's `>>> referenced by main.c:3 (/folder/main.c:3)`. */
#define LINKER_PLACE "^>>> (?:referenced by|defined at) (.+?):(\\d+)(?: \\((.+):\\d+\\))?$"

static void free_diagnostic(gpointer data) {
  LtsDiagnostic *diagnostic = data;
  g_free(diagnostic->file);
  g_free(diagnostic->message);
  g_free(diagnostic);
}

GPtrArray *lts_diagnostics_new(void) {
  return g_ptr_array_new_with_free_func(free_diagnostic);
}

static guint fetch_number(const GMatchInfo *match, int group) {
  g_autofree char *digits = g_match_info_fetch(match, group);
  return digits ? (guint)g_ascii_strtoull(digits, NULL, 10) : 0;
}

/* The first place that is in the playground wins. */
static void offer_place(LtsDiagnostic *diagnostic, const char *path, guint line, guint column,
                        const char *folder) {
  if (!diagnostic || !*path || *path == '<' ||
      (diagnostic->file && !g_path_is_absolute(diagnostic->file)))
    return;
  g_autoptr(GFile) base = g_file_new_for_path(folder);
  g_autoptr(GFile) file = g_file_resolve_relative_path(base, path);
  char *near = g_file_get_relative_path(base, file);
  if (!near && diagnostic->file)
    return;
  g_free(diagnostic->file);
  diagnostic->file = near ? near : g_file_get_path(file);
  diagnostic->line = line;
  diagnostic->column = column;
}

static gboolean are_alike(gconstpointer one, gconstpointer other) {
  const LtsDiagnostic *a = one, *b = other;
  return g_strcmp0(a->file, b->file) == 0 && a->line == b->line && a->column == b->column &&
         g_str_equal(a->message, b->message);
}

/* Takes it. clang's remark that lld has failed adds nothing to lld's own. */
static void add(GPtrArray *diagnostics, LtsDiagnostic *diagnostic) {
  if (!diagnostic)
    return;
  if (diagnostics->len >= MOST_DIAGNOSTICS ||
      g_str_has_prefix(diagnostic->message, "linker command failed") ||
      g_ptr_array_find_with_equal_func(diagnostics, diagnostic, are_alike, NULL))
    free_diagnostic(diagnostic);
  else
    g_ptr_array_add(diagnostics, diagnostic);
}

void lts_diagnostics_parse(GPtrArray *diagnostics, const char *printed, const char *folder) {
  g_autoptr(GRegex) message = g_regex_new(MESSAGE, 0, 0, NULL);
  g_autoptr(GRegex) linker_place = g_regex_new(LINKER_PLACE, 0, 0, NULL);
  g_autofree char *valid = g_utf8_make_valid(printed, -1);
  g_auto(GStrv) lines = g_strsplit(valid, "\n", -1);
  LtsDiagnostic *latest = NULL;
  for (GStrv line = lines; *line; line++) {
    g_autoptr(GMatchInfo) match = NULL;
    gboolean is_place = g_str_has_prefix(*line, ">>>");
    if (!g_regex_match(is_place ? linker_place : message, *line, 0, &match))
      continue;
    g_autofree char *path = g_match_info_fetch(match, 1);
    if (is_place) {
      g_autofree char *whole = g_match_info_fetch(match, 3);
      offer_place(latest, whole && *whole ? whole : path, fetch_number(match, 2), 0, folder);
      continue;
    }
    g_autofree char *severity = g_match_info_fetch(match, 4);
    if (!g_str_equal(severity, "note")) {
      add(diagnostics, latest);
      latest = g_new(LtsDiagnostic, 1);
      *latest = (LtsDiagnostic){!g_str_equal(severity, "warning"),
                                .message = g_match_info_fetch(match, 5)};
    }
    offer_place(latest, path, fetch_number(match, 2), fetch_number(match, 3), folder);
  }
  add(diagnostics, latest);
}

void lts_diagnostics_add_failure(GPtrArray *diagnostics, const GError *failure,
                                 const char *folder) {
  lts_diagnostics_parse(diagnostics, failure->message, folder);
  for (guint i = 0; i < diagnostics->len; i++)
    if (((const LtsDiagnostic *)diagnostics->pdata[i])->is_error)
      return;
  LtsDiagnostic whole = {TRUE, .message = g_utf8_make_valid(failure->message, -1)};
  g_ptr_array_insert(diagnostics, 0, g_memdup2(&whole, sizeof whole));
}
