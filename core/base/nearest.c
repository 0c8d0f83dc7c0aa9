#include "core/base/nearest.h"

#include "core/base/error.h"
#include "core/base/i18n.h"

#include <string.h>

static gboolean same_letter(char a, char b) {
  return g_ascii_tolower(a) == g_ascii_tolower(b);
}

guint lts_edit_distance(const char *a, const char *b) {
  gsize n_rows = strlen(a) + 1;
  gsize width = strlen(b) + 1;
  /* A row of the table depends on the two before it only. */
  g_autofree guint *rows = g_new0(guint, 3 * width);
  for (gsize i = 0; i < n_rows; i++) {
    guint *row = rows + i % 3 * width;
    const guint *above = rows + (i + 2) % 3 * width;
    const guint *two_above = rows + (i + 1) % 3 * width;
    for (gsize j = 0; j < width; j++) {
      if (i == 0 || j == 0) {
        row[j] = (guint)(i + j);
        continue;
      }
      row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
        row[j] = MIN(row[j], two_above[j - 2] + 1);
    }
  }
  return rows[(n_rows - 1) % 3 * width + width - 1];
}

const char *lts_nearest_word(const char *typed, const char *const *words) {
  const char *nearest = NULL;
  guint least = G_MAXUINT;
  for (; *words; words++) {
    guint distance = lts_edit_distance(typed, *words);
    if (!strcasestr(*words, typed))
      distance += G_MAXUINT / 2;
    if (distance < least) {
      least = distance;
      nearest = *words;
    }
  }
  return nearest;
}

gboolean lts_choose_word(const char *typed, const char *const *words, guint *position,
                         GError **error) {
  for (*position = 0; words[*position]; (*position)++)
    if (g_ascii_strcasecmp(words[*position], typed) == 0)
      return TRUE;
  g_autofree char *all = g_strjoinv(", ", (char **)words);
  return lts_fail(error, LTS_ERROR_USAGE, _("“%s” is not one of %s; did you mean “%s”?"), typed,
                  all, lts_nearest_word(typed, words));
}
