#include "core/lessons/edit.h"

#include "core/analysis/code/diff.h"
#include "core/base/i18n.h"

GStrv lts_sources_dup_lines(const LtsSourceSet *sources, const char *name) {
  GBytes *content = g_hash_table_lookup(sources->files, name);
  gsize size = 0;
  const char *data = content ? g_bytes_get_data(content, &size) : NULL;
  g_autofree char *text = g_strndup(data, size);
  return size ? lts_text_split_lines(text) : g_new0(char *, 1);
}

static void add_line(GStrvBuilder *diff, const char *sign, const char *text) {
  g_autofree char *line = g_strconcat(sign, text, NULL);
  g_strv_builder_add(diff, line);
}

static gboolean is_changed(const GArray *rows, guint i) {
  return i < rows->len && g_array_index(rows, LtsDiffRow, i).kind != LTS_DIFF_SAME;
}

static void add_rows(GStrvBuilder *diff, const GArray *rows, const GStrv sides[2]) {
  const LtsDiffRow *row = (const LtsDiffRow *)rows->data;
  guint printed = 0;
  for (guint first = 0; first < rows->len; first++) {
    if (!is_changed(rows, first))
      continue;
    guint end = first;
    while (is_changed(rows, end))
      end++;
    if (printed > 0 && first > printed + 1)
      add_line(diff, " ", "⋮");
    if (first > printed && *sides[1][row[first - 1].lines[1]])
      add_line(diff, " ", sides[1][row[first - 1].lines[1]]);
    for (guint side = 0; side < 2; side++)
      for (guint i = first; i < end; i++)
        if (row[i].lines[side] != LTS_NO_LINE)
          add_line(diff, side ? "+" : "-", sides[side][row[i].lines[side]]);
    if (end < rows->len && *sides[1][row[end].lines[1]])
      add_line(diff, " ", sides[1][row[end].lines[1]]);
    first = end;
    printed = end + 1;
  }
}

static void add_flags(GStrvBuilder *diff, const char *title, const char *before,
                      const char *after) {
  if (g_str_equal(before, after))
    return;
  add_line(diff, "@", title);
  if (*before)
    add_line(diff, "-", before);
  if (*after)
    add_line(diff, "+", after);
}

GStrv lts_sources_diff(const LtsSourceSet *before, const LtsSourceSet *after,
                       GCancellable *cancellable, GError **error) {
  g_autoptr(GStrvBuilder) diff = g_strv_builder_new();
  for (guint gone = 0; gone < 2; gone++) {
    g_auto(GStrv) names = lts_source_set_list(gone ? before : after);
    for (GStrv name = names; *name; name++) {
      if (gone ? g_hash_table_contains(after->files, *name)
               : lts_source_sets_agree(before, after, *name))
        continue;
      g_auto(GStrv) old = lts_sources_dup_lines(before, *name);
      g_auto(GStrv) new = lts_sources_dup_lines(after, *name);
      g_autoptr(GArray) rows = lts_diff_align((const char *const *)old, (const char *const *)new,
                                              FALSE, cancellable, error);
      if (!rows)
        return NULL;
      add_line(diff, "@", *name);
      add_rows(diff, rows, (GStrv[]){old, new});
    }
  }
  add_flags(diff, _("Compile flags"), before->compile_flags, after->compile_flags);
  add_flags(diff, _("Link flags"), before->link_flags, after->link_flags);
  return g_strv_builder_end(diff);
}

GStrv lts_lesson_diff_step(const LtsLesson *lesson, guint position, GCancellable *cancellable,
                           GError **error) {
  g_autoptr(LtsSourceSet) before = lts_lesson_load_sources_before(lesson, position, error);
  g_autoptr(LtsSourceSet) after = before ? lts_lesson_load_sources(lesson, position, error) : NULL;
  return after ? lts_sources_diff(before, after, cancellable, error) : NULL;
}
