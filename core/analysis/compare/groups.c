/* Sums the changes of rows by where they happened. */
#include "core/analysis/compare/causes.h"

#include "core/base/order.h"

static void clear_group(gpointer group) {
  g_free(((LtsChangeGroup *)group)->name);
}

static int largest_first(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(ABS(((const LtsChangeGroup *)b)->bytes),
                     ABS(((const LtsChangeGroup *)a)->bytes));
}

/* rustc names a codegen unit's source after its crate: `NAME.HASH-cgu.N`. */
static void add_folders(GHashTable *folders, const LtsIndex *index) {
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    const char *source = index->modules[module].summary.source_file;
    gboolean is_crate = !strchr(source, '/') && strstr(source, "-cgu.");
    g_hash_table_insert(folders, index->modules[module].module->name,
                        is_crate ? g_strndup(source, strcspn(source, "."))
                                 : g_path_get_dirname(source));
  }
}

/* A native input has no source, so its own folder or its archive stands for that. */
static char *dup_folder(GHashTable *folders, const char *input) {
  const char *folder = g_hash_table_lookup(folders, input);
  if (folder || !*input)
    return g_strdup(folder ? folder : "");
  const char *member = g_str_has_suffix(input, ")") ? strrchr(input, '(') : NULL;
  return member ? g_strndup(input, (gsize)(member - input)) : g_path_get_dirname(input);
}

/* Rust's short names keep the arguments of a type, as in `<Vec<u8> as Drop>::drop`. */
static char *dup_template(const LtsNames *names, const char *symbol) {
  g_autofree char *brief = lts_names_dup_short(names, symbol);
  if (*brief != '<')
    return g_steal_pointer(&brief);
  GString *name = g_string_new(NULL);
  int depth = 0;
  for (const char *at = brief; *at; at++) {
    gboolean opens = *at == '<' && (depth > 0 || (at > brief && at[-1] != '<' && at[-1] != ' '));
    depth += opens;
    if (depth == 0)
      g_string_append_c(name, *at);
    depth -= depth > 0 && *at == '>' && at[-1] != '-';
  }
  return g_string_free(name, FALSE);
}

static char *dup_name(const LtsByteChange *change, LtsGrouping grouping, GHashTable *folders,
                      const LtsNames *names) {
  switch (grouping) {
  case LTS_BY_TEMPLATE:
    return dup_template(names, change->symbol);
  case LTS_BY_MODULE:
    return g_strdup(change->input);
  case LTS_BY_FOLDER:
    return dup_folder(folders, change->input);
  case LTS_BY_SECTION:
    return g_strdup(change->section);
  default:
    return g_strdup(change->symbol);
  }
}

/* A symbol's rows follow each other. */
GArray *lts_changes_group(const GArray *changes, LtsGrouping grouping, const LtsIndex *before,
                          const LtsNames *names) {
  g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
  add_folders(folders, before);
  add_folders(folders, names->index);
  GArray *groups = g_array_new(FALSE, FALSE, sizeof(LtsChangeGroup));
  g_array_set_clear_func(groups, clear_group);
  for (guint i = 0; i < changes->len; i++) {
    const LtsByteChange *change = &g_array_index(changes, LtsByteChange, i);
    g_autofree char *name = dup_name(change, grouping, folders, names);
    guint64 guid = grouping == LTS_BY_FUNCTION ? change->guid : 0;
    gpointer key = GSIZE_TO_POINTER(guid ? guid : lts_hash_data(name, strlen(name)).low);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
    if (!number) {
      number = g_array_append_val(groups, ((LtsChangeGroup){g_steal_pointer(&name), guid}))->len;
      g_hash_table_insert(numbers, key, GUINT_TO_POINTER(number));
    }
    LtsChangeGroup *group = &g_array_index(groups, LtsChangeGroup, number - 1);
    group->bytes += change->bytes;
    group->n_members += change->guid && (i == 0 || change[-1].guid != change->guid);
  }
  g_array_sort(groups, largest_first);
  guint n_changed = 0;
  while (n_changed < groups->len && g_array_index(groups, LtsChangeGroup, n_changed).bytes != 0)
    n_changed++;
  return g_array_set_size(groups, n_changed);
}
