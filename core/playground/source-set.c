#include "core/playground/source-set.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/order.h"

#include <stdlib.h>

static const struct {
  const char *suffix;
  LtsFileKind kind;
} kinds[] = {
    {".c", LTS_FILE_C},        {".cpp", LTS_FILE_CXX},    {".cc", LTS_FILE_CXX},
    {".cxx", LTS_FILE_CXX},    {".h", LTS_FILE_HEADER},   {".hpp", LTS_FILE_HEADER},
    {".hh", LTS_FILE_HEADER},  {".hxx", LTS_FILE_HEADER}, {".inc", LTS_FILE_HEADER},
    {".def", LTS_FILE_HEADER},
};

LtsFileKind lts_file_kind_of(const char *name) {
  for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (g_str_has_suffix(name, kinds[i].suffix))
      return kinds[i].kind;
  return LTS_FILE_OTHER;
}

char *lts_source_dup_object(const char *name) {
  return g_strdup_printf("%.*s.o", (int)(strrchr(name, '.') - name), name);
}

LtsSourceSet *lts_source_set_new(void) {
  LtsSourceSet set = {
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref),
      g_strdup(""), g_strdup("")};
  return g_memdup2(&set, sizeof set);
}

LtsSourceSet *lts_source_set_copy(const LtsSourceSet *set) {
  LtsSourceSet copy = {g_hash_table_new_similar(set->files), g_strdup(set->compile_flags),
                       g_strdup(set->link_flags)};
  g_auto(GStrv) names = lts_source_set_list(set);
  for (GStrv name = names; *name; name++)
    lts_source_set_put(&copy, *name, g_hash_table_lookup(set->files, *name));
  return g_memdup2(&copy, sizeof copy);
}

void lts_source_set_free(LtsSourceSet *set) {
  g_hash_table_unref(set->files);
  g_free(set->compile_flags);
  g_free(set->link_flags);
  g_free(set);
}

void lts_source_set_put(LtsSourceSet *set, const char *name, GBytes *content) {
  if (content)
    g_hash_table_insert(set->files, g_strdup(name), g_bytes_ref(content));
  else
    g_hash_table_remove(set->files, name);
}

static void replace_text(char **text, const char *next) {
  g_autofree char *former = *text;
  *text = g_strstrip(g_strdup(next ? next : former));
}

void lts_source_set_put_flags(LtsSourceSet *set, const char *compile, const char *link) {
  replace_text(&set->compile_flags, compile);
  replace_text(&set->link_flags, link);
}

gboolean lts_source_set_add_folder(LtsSourceSet *set, const char *folder, GError **error) {
  g_auto(GStrv) names = lts_folder_list(folder, error);
  for (GStrv name = names; name && *name; name++) {
    g_autofree char *path = g_build_filename(folder, *name, NULL);
    char *text;
    gsize size;
    if (lts_file_kind_of(*name) == LTS_FILE_OTHER || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
      continue;
    /* A mapping would change under an editor that writes in place. */
    if (!g_file_get_contents(path, &text, &size, error))
      return FALSE;
    g_autoptr(GBytes) content = g_bytes_new_take(text, size);
    lts_source_set_put(set, *name, content);
  }
  return names != NULL;
}

GStrv lts_source_set_list(const LtsSourceSet *set) {
  guint count;
  g_autofree GStrv names = (GStrv)g_hash_table_get_keys_as_array(set->files, &count);
  qsort(names, count, sizeof *names, lts_compare_texts);
  return g_strdupv(names);
}

gboolean lts_source_sets_agree(const LtsSourceSet *a, const LtsSourceSet *b, const char *name) {
  GBytes *one = g_hash_table_lookup(a->files, name), *other = g_hash_table_lookup(b->files, name);
  return one && other ? g_bytes_equal(one, other) : one == other;
}

gboolean lts_source_sets_are_equal(const LtsSourceSet *a, const LtsSourceSet *b) {
  g_auto(GStrv) names = lts_source_set_list(a);
  for (GStrv name = names; *name; name++)
    if (!lts_source_sets_agree(a, b, *name))
      return FALSE;
  return g_hash_table_size(a->files) == g_hash_table_size(b->files) &&
         g_str_equal(a->compile_flags, b->compile_flags) &&
         g_str_equal(a->link_flags, b->link_flags);
}

/* NULL if `theirs` stay. */
static const char *merge_flags(const char *base, const char *mine, const char *theirs,
                               gboolean *clashes) {
  if (g_str_equal(base, mine))
    return NULL;
  *clashes |= !g_str_equal(theirs, base) && !g_str_equal(theirs, mine);
  return mine;
}

LtsSourceSet *lts_source_sets_merge(const LtsSourceSet *base, const LtsSourceSet *mine,
                                    const LtsSourceSet *theirs, gboolean *clashes) {
  LtsSourceSet *merged = lts_source_set_copy(theirs);
  gboolean clash = FALSE;
  for (int side = 0; side < 2; side++) {
    g_auto(GStrv) names = lts_source_set_list(side ? mine : base);
    for (GStrv name = names; *name; name++) {
      if (lts_source_sets_agree(base, mine, *name))
        continue;
      clash |= !lts_source_sets_agree(theirs, base, *name) &&
               !lts_source_sets_agree(theirs, mine, *name);
      lts_source_set_put(merged, *name, g_hash_table_lookup(mine->files, *name));
    }
  }
  lts_source_set_put_flags(
      merged, merge_flags(base->compile_flags, mine->compile_flags, theirs->compile_flags, &clash),
      merge_flags(base->link_flags, mine->link_flags, theirs->link_flags, &clash));
  if (clashes)
    *clashes = clash;
  return merged;
}

static gboolean share_object(const char *one, const char *other) {
  if (lts_file_kind_of(one) < LTS_FILE_C || lts_file_kind_of(other) < LTS_FILE_C)
    return FALSE;
  gsize stem = (gsize)(strrchr(one, '.') - one);
  return strrchr(other, '.') == other + stem && strncmp(one, other, stem) == 0;
}

gboolean lts_source_set_check_name(const LtsSourceSet *set, const char *name, GError **error) {
  if (lts_file_kind_of(name) == LTS_FILE_OTHER)
    return lts_fail(error, LTS_ERROR_INPUT, _("“%s” does not end in .c, .cpp or .h"), name);
  /* clang would take the first two for an option and a response file. */
  if (strchr("-@.", *name) || strpbrk(name, "/\\\n"))
    return lts_fail(error, LTS_ERROR_INPUT,
                    _("“%s” has a slash or a line break, or begins with “-”, “@” or “.”"), name);
  if (g_hash_table_contains(set->files, name))
    return lts_fail(error, LTS_ERROR_INPUT, _("there is a file “%s” already"), name);
  GHashTableIter files;
  g_hash_table_iter_init(&files, set->files);
  for (gpointer other; g_hash_table_iter_next(&files, &other, NULL);)
    if (share_object(name, other))
      return lts_fail(error, LTS_ERROR_INPUT, _("“%s” and “%s” would compile to one object"),
                      (char *)other, name);
  return TRUE;
}
