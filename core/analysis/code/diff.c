#include "core/analysis/code/diff.h"

#include "core/base/process.h"
#include "core/formats/promotion.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const char numbering[] = "(?<=[%!#])[0-9]+"             /* A value or metadata. */
                                "|^[0-9]+(?=:)"                /* A block. */
                                "|(?<=\\.L)[A-Za-z_.]*[0-9_]+" /* A local label. */
                                "|(?<=" LTS_PROMOTION_PATTERN ")[0-9]+";
static const char registers[] = "-?[0-9]*\\(%r[sb]p\\)|%[a-z][a-z0-9]*";

char *lts_line_dup_shown(const char *line, gsize length) {
  g_autofree char *valid = g_utf8_make_valid(line, (gssize)MIN(length, LTS_LINE_MOST_BYTES));
  GString *shown = g_string_new(valid);
  /* A text view would begin a new line at a paragraph separator. */
  g_string_replace(shown, "\u2029", " ", 0);
  return g_string_free(g_string_append(shown, length > LTS_LINE_MOST_BYTES ? "…" : ""), FALSE);
}

GStrv lts_text_split_lines(const char *text) {
  g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
  for (text += strncmp(text, "\uFEFF", 3) == 0 ? 3 : 0; *text;) {
    gsize length = strcspn(text, "\r\n");
    g_autofree char *line = lts_line_dup_shown(text, length);
    g_strv_builder_add(lines, line);
    text += length;
    text += *text == '\r';
    text += *text == '\n';
  }
  return g_strv_builder_end(lines);
}

static GStrv dup_without(const char *const *lines, const char *pattern) {
  g_autoptr(GRegex) regex =
      pattern ? g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL) : NULL;
  GStrv plain = g_new0(char *, g_strv_length((GStrv)lines) + 1);
  for (guint i = 0; lines[i]; i++) {
    plain[i] = regex ? g_regex_replace_literal(regex, lines[i], -1, 0, "", 0, NULL) : NULL;
    plain[i] = plain[i] ? plain[i] : g_strdup(lines[i]);
  }
  return plain;
}

static GBytes *join_keys(GStrv lines, gboolean are_listings) {
  g_auto(GStrv) keys = dup_without((const char *const *)lines, are_listings ? registers : NULL);
  GString *text = g_string_new(NULL);
  for (GStrv key = keys; *key; key++)
    g_string_append_c(g_string_append(text, *key), '\n');
  return g_string_free_to_bytes(text);
}

/* A character for each line: `=` if both have it, `-` if only the first does, and else `+`. */
static char *run_diff(GBytes *before, GBytes *after, GCancellable *cancellable, GError **error) {
  int file = memfd_create("before", MFD_CLOEXEC);
  gsize size;
  const void *data = g_bytes_get_data(before, &size);
  g_autofree char *path = g_strdup_printf("/proc/%d/fd/%d", getpid(), file);
  LtsProcessSpec spec = {(const char *[]){"diff", "--text",
                                          "--unchanged-line-format==", "--old-line-format=-",
                                          "--new-line-format=+", path, "-", NULL},
                         .input = after};
  g_auto(LtsProcessResult) result = {0};
  gboolean ran = (write(file, data, size) == (gssize)size || lts_fail_errno(error, "diff")) &&
                 lts_process_run(&spec, &result, cancellable, error);
  close(file);
  gboolean differ = WIFEXITED(result.wait_status) && WEXITSTATUS(result.wait_status) == 1;
  return ran && (differ || lts_process_check(&result, "diff", error)) ? g_strdup(result.output->str)
                                                                      : NULL;
}

GArray *lts_diff_align(const char *const *before, const char *const *after, gboolean are_listings,
                       GCancellable *cancellable, GError **error) {
  g_auto(GStrv) old = dup_without(before, are_listings ? numbering : NULL);
  g_auto(GStrv) new = dup_without(after, are_listings ? numbering : NULL);
  g_autoptr(GBytes) old_keys = join_keys(old, are_listings);
  g_autoptr(GBytes) new_keys = join_keys(new, are_listings);
  g_autofree char *script = run_diff(old_keys, new_keys, cancellable, error);
  if (!script)
    return NULL;
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(LtsDiffRow));
  guint at[2] = {0, 0};
  for (const char *step = script; *step;) {
    gsize n_removed = strspn(step, "-"), n_added = strspn(step + n_removed, "+");
    step += n_removed + n_added;
    for (gsize i = 0; i < MAX(n_removed, n_added); i++) {
      LtsDiffRow row = {
          {i < n_removed ? at[0]++ : LTS_NO_LINE, i < n_added ? at[1]++ : LTS_NO_LINE},
          LTS_DIFF_CHANGED};
      g_array_append_val(rows, row);
    }
    if (n_removed + n_added == 0) {
      LtsDiffKind kind = g_str_equal(old[at[0]], new[at[1]]) ? LTS_DIFF_SAME : LTS_DIFF_REGISTERS;
      LtsDiffRow row = {{at[0]++, at[1]++}, kind};
      g_array_append_val(rows, row);
      step++;
    }
  }
  return rows;
}
