#include "core/analysis/code/listing-text.h"

#include "core/backend/workers/workers.h"

#define MNEMONIC_COLUMNS 7
#define NAME_COLUMNS 72

/* Where the first `mark` outside of quotes begins, or else the line's end. */
static const char *find_unquoted(const char *line, const char *mark, gboolean has_escapes) {
  for (gboolean is_quoted = FALSE; *line && (is_quoted || strncmp(line, mark, strlen(mark)) != 0);
       line++) {
    is_quoted ^= *line == '"';
    line += is_quoted && has_escapes && line[0] == '\\' && line[1];
  }
  return line;
}

static char *clean_assembly(const char *line) {
  static const char *const directives[] = {".p2align", ".section", ".text",      ".type", ".globl",
                                           ".weak",    ".hidden",  ".prefalign", NULL};
  const char *comment = find_unquoted(line, "#", TRUE);
  g_autofree char *code = g_strstrip(g_strndup(line, (gsize)(comment - line)));
  if (*line != '\t' && *line != ' ')
    return *code && !g_str_has_suffix(code, "$local:") ? g_steal_pointer(&code) : NULL;
  char *operands = code + strcspn(code, "\t ");
  if (*operands)
    *operands++ = '\0';
  if (!*code || g_strv_contains(directives, code))
    return NULL;
  /* Nothing else tells that a jump is a call. */
  return g_strchomp(g_strdup_printf("  %-*s %s%s", MNEMONIC_COLUMNS, code,
                                    g_strdelimit(operands, "\t", ' '),
                                    g_str_equal(comment, "# TAILCALL") ? "  # TAILCALL" : ""));
}

static char *clean_ir(const char *line) {
  if (!*line || *line == ';')
    return *line ? g_strdup(line) : NULL;
  GString *code = g_string_new_len(line, find_unquoted(line, ";", FALSE) - line);
  /* Attachments are `, !name !N` or `!name !N`, and a group of attributes is `#N`. */
  for (gsize at = 0;
       (at = (gsize)(find_unquoted(code->str + at, " !", FALSE) - code->str)) < code->len;) {
    gsize end = at + 2 + strcspn(code->str + at + 2, " ");
    if (!g_ascii_isalpha(code->str[at + 2]) || strncmp(code->str + end, " !", 2) != 0) {
      at++;
      continue;
    }
    end += 2 + strspn(code->str + end + 2, "0123456789");
    at -= at > 0 && code->str[at - 1] == ',';
    g_string_erase(code, (gssize)at, (gssize)(end - at));
  }
  const char *group = find_unquoted(code->str, " #", FALSE);
  if (*group)
    g_string_erase(code, group - code->str, (gssize)(2 + strspn(group + 2, "0123456789")));
  return g_strchomp(g_string_free(code, FALSE));
}

char *lts_listing_line_clean(const char *line, gboolean is_assembly) {
  return is_assembly ? clean_assembly(line) : clean_ir(line);
}

/* Rust's older names have `$` and `..` in them, and end in a hash. */
static const char mangled[] = "(?<![\\w$])(_ZN[\\w$.]*?17h[0-9a-f]{16}E|_[ZR]\\w+)";

static gboolean replace_name(const GMatchInfo *match, GString *result, gpointer readable) {
  g_autofree char *name = g_match_info_fetch(match, 0);
  g_string_append(result, g_hash_table_lookup(readable, name));
  return FALSE;
}

static char *dup_readable(const char *full, gboolean has_arguments) {
  g_autoptr(GString) name = g_string_new(full);
  g_string_replace(name, LTS_ANONYMOUS, "", 0);
  if (!has_arguments)
    lts_name_strip(name->str, FALSE);
  return lts_name_shorten(*name->str ? name->str : full, NAME_COLUMNS);
}

gboolean lts_texts_demangle(GPtrArray *texts, gboolean are_lines, const LtsNames *names,
                            GCancellable *cancellable, GError **error) {
  g_autoptr(GRegex) regex = g_regex_new(mangled, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
  g_autoptr(GHashTable) readable = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr(GPtrArray) unknown = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  for (guint i = 0; i < texts->len; i++) {
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, texts->pdata[i], 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
      g_autofree char *name = g_match_info_fetch(match, 0);
      if (g_hash_table_contains(readable, name))
        continue;
      const char *full = names ? lts_names_demangle(names, name) : name;
      if (full == name)
        g_ptr_array_add(unknown, name);
      char *text = dup_readable(full, are_lines);
      g_hash_table_insert(readable, g_steal_pointer(&name), text);
    }
  }
  /* What was inlined before the link is in no summary. */
  g_auto(GStrv) more = lts_demangle_all((const char *const *)unknown->pdata, cancellable, error);
  for (guint i = 0; more && more[i]; i++)
    g_hash_table_insert(readable, g_strdup(unknown->pdata[i]), dup_readable(more[i], are_lines));
  for (guint i = 0; more && g_hash_table_size(readable) > 0 && i < texts->len; i++) {
    char *text =
        g_regex_replace_eval(regex, texts->pdata[i], -1, 0, 0, replace_name, readable, NULL);
    if (text) {
      g_free(texts->pdata[i]);
      texts->pdata[i] = text;
    }
  }
  return more != NULL;
}

char *lts_listing_dup_text(const LtsListing *listing) {
  const GArray *lines = listing->assembly ? listing->assembly : listing->ir;
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < lines->len; i++)
    g_string_append_printf(text, "%s\n", g_array_index(lines, LtsListedLine, i).text);
  return g_string_free(text, FALSE);
}
