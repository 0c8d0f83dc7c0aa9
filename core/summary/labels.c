#include "core/summary/labels.h"

#include <string.h>

/* The bracket of `ARCHIVE(MEMBER)`, or NULL. */
static const char *find_member(const char *name) {
  return g_str_has_suffix(name, ")") ? strrchr(name, '(') : NULL;
}

/* The last `n_parts` folders, archives and files of a name; NULL if it has fewer. */
static char *dup_tail(const char *name, guint n_parts) {
  const char *member = find_member(name), *end = name + strlen(name);
  for (const char *at = end; at >= name; at--)
    if ((at == name || at[-1] == '/' || at - 1 == member) && --n_parts == 0)
      return g_strndup(at, (gsize)(end - at) - (member && at > member));
  return NULL;
}

char *lts_module_name_shorten(const char *name) {
  return dup_tail(name, 1);
}

static char *dup_shortest(const char *name) {
  g_autofree char *file = lts_module_name_shorten(name);
  const char *unit = g_str_has_suffix(file, ".rcgu.o") ? g_strrstr(file, "-cgu.") : NULL;
  const char *hash = unit ? g_strrstr_len(file, unit - file, ".") : NULL;
  if (!hash)
    return g_steal_pointer(&file);
  const char *dot = g_strrstr_len(file, hash - file, ".");
  const char *crate = dot ? dot + 1 : file;
  return g_strdup_printf("%.*s%.*s", (int)(hash - crate), crate,
                         (int)(strlen(unit) - strlen(".rcgu.o")), unit);
}

/* In each round, the names whose candidate is theirs alone settle on it. */
GHashTable *lts_labels_new(const char *const *names, guint n_names) {
  GHashTable *labels = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  g_autoptr(GHashTable) waiting = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < n_names; i++)
    g_hash_table_insert(waiting, (gpointer)names[i], dup_shortest(names[i]));
  for (guint n_parts = 1; g_hash_table_size(waiting) > 0; n_parts++) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) shared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter iter;
    gpointer name, candidate;
    for (g_hash_table_iter_init(&iter, waiting); g_hash_table_iter_next(&iter, NULL, &candidate);)
      if (!g_hash_table_add(seen, candidate) || g_hash_table_contains(taken, candidate))
        g_hash_table_add(shared, g_strdup(candidate));
    for (g_hash_table_iter_init(&iter, waiting);
         g_hash_table_iter_next(&iter, &name, &candidate);) {
      char *longer = g_hash_table_contains(shared, candidate) ? dup_tail(name, n_parts) : NULL;
      if (longer) {
        g_hash_table_iter_replace(&iter, longer);
      } else {
        g_hash_table_iter_steal(&iter);
        g_hash_table_insert(labels, name, candidate);
        g_hash_table_add(taken, candidate);
      }
    }
  }
  return labels;
}
