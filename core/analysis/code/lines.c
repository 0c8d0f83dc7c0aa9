#include "core/analysis/code/lines.h"

#include "core/formats/promotion.h"

/* What any change shifts. */
static const char numbering[] = "[ \\t]+[;#] .*"                  /* A comment. */
                                "|(?<=[%!#])[0-9]+"               /* A value or metadata. */
                                "|^[0-9]+(?=:)|(?<=%bb\\.)[0-9]+" /* A block. */
                                "|(?<=\\.L)[A-Za-z_.]*[0-9_]+"    /* A local label. */
                                "|(?<=" LTS_PROMOTION_PATTERN ")[0-9]+";

static GStrv split_without_numbers(const char *text) {
  g_autoptr(GRegex) numbers = g_regex_new(numbering, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
  g_autofree char *plain = g_regex_replace_literal(numbers, text, -1, 0, "", 0, NULL);
  return g_strsplit(plain ? plain : text, "\n", -1);
}

GArray *lts_lines_find_own(const char *text, const char *other) {
  g_auto(GStrv) ours = split_without_numbers(text);
  g_auto(GStrv) theirs = split_without_numbers(other);
  g_autoptr(GHashTable) unmatched = g_hash_table_new(g_str_hash, g_str_equal);
  for (GStrv line = theirs; *line; line++)
    g_hash_table_insert(
        unmatched, *line,
        GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(unmatched, *line)) + 1));
  GArray *own = g_array_new(FALSE, FALSE, sizeof(guint));
  for (guint i = 0; ours[i]; i++) {
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(unmatched, ours[i]));
    if (count)
      g_hash_table_insert(unmatched, ours[i], GUINT_TO_POINTER(count - 1));
    else if (*ours[i])
      g_array_append_val(own, i);
  }
  return own;
}
