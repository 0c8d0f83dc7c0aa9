#include "core/formats/name-forms.h"

#include "core/base/format.h"
#include "core/formats/promotion.h"

#include <libiberty/demangle.h>
#include <setjmp.h>
#include <string.h>

#define MOST_LEVELS_KEPT 3 /* Of brackets, in a name that is too long. */

char *lts_name_tidy(const char *name) {
  static const char *const changes[][2] = {
      {"> >", ">>"},
      {"> >", ">>"}, /* The first round leaves every other space of a row. */
      {"std::__cxx11::", "std::"},
      {"std::__1::", "std::"},
      {"std::basic_string<char, std::char_traits<char>, std::allocator<char>>", "std::string"},
  };
  GString *text = g_string_new(name);
  for (gsize i = 0; i < G_N_ELEMENTS(changes); i++)
    g_string_replace(text, changes[i][0], changes[i][1], 0);
  return g_string_free(text, FALSE);
}

/* The length of a stretch whose brackets and spaces are part of a name; 0 if none starts here. */
static gsize measure_verbatim(const char *name, const char *at) {
  if (g_str_has_prefix(at, LTS_ANONYMOUS))
    return strlen(LTS_ANONYMOUS);
  if (!g_str_has_prefix(at, "operator") ||
      (at > name && (g_ascii_isalnum(at[-1]) || at[-1] == '_')))
    return 0;
  const char *end = at + strlen("operator");
  if (g_str_has_prefix(end, "()"))
    return (gsize)(end + 2 - at);
  if (*end == ' ')
    return (gsize)(strchrnul(end, '(') - at);
  /* In `operator<<<T>` and `operator<<T>`, the last `<` opens the template's arguments. */
  gsize length = strspn(end, "+-*/%^&|~!=<>,[]");
  if (length > 1 && end[length - 1] == '<' && end[length] != '(' && end[length] != '\0')
    length--;
  return length ? (gsize)(end + length - at) : 0;
}

/* Just past the bracket that closes the one at `at`. */
static const char *skip_brackets(const char *name, const char *at) {
  for (int depth = 0; *at;) {
    gsize verbatim = measure_verbatim(name, at);
    if (verbatim || g_str_has_prefix(at, "->")) {
      at += verbatim ? verbatim : 2;
      continue;
    }
    depth += (strchr("(<[{", *at) != NULL) - (strchr(")>]}", *at) != NULL);
    at++;
    if (depth == 0)
      break;
  }
  return at;
}

/* The ` as ` of `<TYPE as TRAIT>`, or else the closing bracket. */
static const char *find_trait(const char *name) {
  const char *at = name + 1;
  while (*at && *at != '>' && !g_str_has_prefix(at, " as "))
    at = strchr("(<[{", *at) ? skip_brackets(name, at) : at + 1 + g_str_has_prefix(at, "->");
  return at;
}

/* Rust's `<TYPE as TRAIT>::f` and `<TYPE>::f` begin with brackets that are no template's. The
 * second kind people write without them. Returns what follows. */
static const char *strip_qualifier(const char *source, gboolean keep_templates, char **out) {
  const char *end = skip_brackets(source, source);
  gboolean is_plain = *find_trait(source) == '>' && g_ascii_isalpha(source[1]);
  for (const char *at = source + is_plain; at < end - is_plain;) {
    if (*at == '<' && at > source && g_ascii_isalnum(at[-1]) && !keep_templates)
      at = skip_brackets(source, at);
    else
      *(*out)++ = *at++;
  }
  return end;
}

void lts_name_strip(char *name, gboolean keep_templates) {
  g_autofree char *source = g_strdup(name);
  char *out = name;
  const char *start = *source == '<' ? strip_qualifier(source, keep_templates, &out) : source;
  gboolean is_special = strstr(source, "thunk to ") || strstr(source, " for ");
  char *after_space = name;
  for (const char *at = start, *end; *at; at = end) {
    gsize verbatim = measure_verbatim(source, at);
    end = verbatim ? at + verbatim : strchr("(<[{", *at) ? skip_brackets(source, at) : at + 1;
    if (!verbatim && *at == '(') {
      /* What came before the last space is the return type. */
      memmove(name, after_space, (gsize)(out - after_space));
      out -= after_space - name;
      after_space = name;
      /* The function may be the scope of a lambda or a static. */
      end += strspn(end, " const&");
      if (*end != ':')
        break;
      continue;
    }
    gboolean is_template = !verbatim && *at == '<' && !keep_templates;
    if (is_template && out - name >= 2 && out[-1] == ':')
      out -= 2;
    if (!is_template && *at != '[' && *at != '(')
      out = mempcpy(out, at, (gsize)(end - at));
    if (*at == ' ' && !is_special)
      after_space = out;
  }
  *out = '\0';
}

/* The name with `…` in all brackets that lie within `levels` others. */
static char *dup_elided(const char *name, int levels) {
  GString *text = g_string_new(NULL);
  int level = 0;
  for (const char *at = name, *end; *at; at = end) {
    gsize verbatim = g_str_has_prefix(at, "->") ? 2 : measure_verbatim(name, at);
    end = at + MAX(verbatim, 1);
    gboolean opens = !verbatim && strchr("(<[{", *at);
    /* Braces hold a closure's name, and leading brackets the type of a Rust method. */
    if (opens && level >= levels && *at != '{' && at > name && !strchr(")>]", at[1])) {
      end = skip_brackets(name, at);
      g_string_append_printf(text, "%c…%c", *at, end[-1]);
      continue;
    }
    level += opens - (!verbatim && strchr(")>]}", *at));
    g_string_append_len(text, at, end - at);
  }
  return g_string_free(text, FALSE);
}

/* Just past the first `::` outside brackets, or NULL. */
static const char *skip_scope(const char *name) {
  for (const char *at = name; *at; at = strchr("(<[{", *at) ? skip_brackets(name, at) : at + 1)
    if (g_str_has_prefix(at, "::"))
      return at + 2;
  return NULL;
}

char *lts_name_shorten(const char *name, int width) {
  g_autofree char *text = g_strdup(name);
  for (int levels = MOST_LEVELS_KEPT; levels >= 0 && lts_text_measure(text) > width; levels--) {
    g_free(text);
    text = dup_elided(name, levels);
  }
  if (lts_text_measure(text) > width)
    lts_name_strip(text, FALSE);
  if (lts_text_measure(text) > width)
    lts_name_drop_inner_scopes(text);
  const int mark = lts_text_measure("…::");
  if (lts_text_measure(text) > width)
    for (const char *tail = skip_scope(text); tail; tail = skip_scope(tail))
      if (mark + lts_text_measure(tail) <= width)
        return g_strconcat("…::", tail, NULL);
  return lts_text_cut(text, width);
}

void lts_name_drop_inner_scopes(char *name) {
  char *out = name;
  char *word = name; /* Where the last word of the output begins. */
  int level = 0;
  for (const char *at = name; *at; at++) {
    if (g_str_has_prefix(at, "::<")) {
      at++;
    } else if (level > 0 && g_str_has_prefix(at, "::")) {
      out = word;
      at++;
    } else {
      level += (*at == '<' || *at == '(') -
               ((*at == '>' && !(out > name && out[-1] == '-')) || *at == ')');
      *out++ = *at;
      word = g_ascii_isalnum(*at) || *at == '_' ? word : out;
    }
  }
  *out = '\0';
}

char *lts_name_dup_unqualified(const char *name, gboolean by_trait) {
  const char *as = *name == '<' ? find_trait(name) : "";
  if (*as != ' ')
    return NULL;
  const char *rest = skip_brackets(name, name);
  const char *from = by_trait ? as + strlen(" as ") : name + 1;
  const char *to = by_trait ? MAX(rest - 1, from) : as;
  return g_strdup_printf("%.*s%s", (int)(to - from), from, rest);
}

const char *lts_name_skip_file(const char *typed) {
  for (const char *at = typed; *at; at++) {
    if (*at == ':' && at[1] == ':')
      at++;
    else if (*at == ':' && at > typed && !g_str_has_prefix(at - MIN(4, at - typed), "[abi"))
      return at + 1;
  }
  return typed;
}

void lts_name_drop_decorations(char *name) {
  static const char *const endings[] = {LTS_PROMOTION, " (" LTS_PROMOTION, " [clone " LTS_PROMOTION,
                                        "@plt", "@@"};
  for (gsize i = G_N_ELEMENTS(endings); i-- > 0;)
    if (strstr(name, endings[i]))
      *strstr(name, endings[i]) = '\0';
  /* Other tools end a legacy Rust name in its hash. */
  char *hash = g_strrstr(name, "::h");
  if (hash && g_regex_match_simple("^::h[0-9a-f]{16}$", hash, G_REGEX_RAW, 0))
    *hash = '\0';
}

typedef struct {
  GString *text;
  jmp_buf full; /* The demangler has no other way to be stopped. */
} Output;

static void append(const char *part, size_t size, void *data) {
  Output *output = data;
  g_string_append_len(output->text, part, (gssize)size);
  if (output->text->len > LTS_MAX_DEMANGLED_BYTES)
    longjmp(output->full, 1);
}

static gboolean demangle_into(Output *output, const char *name) {
  if (setjmp(output->full))
    return TRUE;
  return rust_demangle_callback(name, 0, append, output);
}

char *lts_name_demangle_rust(const char *name) {
  Output output = {.text = g_string_new(NULL)};
  gboolean is_rust = demangle_into(&output, name);
  lts_demangled_bound(output.text);
  return g_string_free(output.text, !is_rust);
}

void lts_demangled_bound(GString *text) {
  if (text->len <= LTS_MAX_DEMANGLED_BYTES)
    return;
  const char *cut =
      g_utf8_find_prev_char(text->str, text->str + LTS_MAX_DEMANGLED_BYTES - strlen("…") + 1);
  g_string_append(g_string_truncate(text, cut ? (gsize)(cut - text->str) : 0), "…");
}
