/* Response files: `@FILE` on a linker's command line stands for the words in FILE. */
#include "core/capture/command/arguments.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"

#include <string.h>

enum {
  MAX_FILES = 10000, /* Also ends a file that includes itself. */
  MAX_DEPTH = 32,
  MAX_COMMAND_BYTES = 100 * 1024, /* Linux allows at least 128 KiB, with the environment. */
};

GStrv lts_response_file_split(const char *text, gsize size) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_autoptr(GString) word = g_string_new(NULL);
  char quote = '\0';
  for (gsize i = 0; i < size; i++) {
    if (text[i] == '\\' && i + 1 < size) {
      g_string_append_c(word, text[++i]);
    } else if (quote && text[i] == quote) {
      quote = '\0';
    } else if (!quote && (text[i] == '"' || text[i] == '\'')) {
      quote = text[i];
    } else if (quote || !strchr(" \t\r\n", text[i])) {
      g_string_append_c(word, text[i]);
    } else if (word->len) {
      g_strv_builder_add(words, word->str);
      g_string_truncate(word, 0);
    }
  }
  if (word->len)
    g_strv_builder_add(words, word->str);
  return g_strv_builder_end(words);
}

/* Like lld, this heeds a byte order mark, and otherwise takes the bytes as they are. */
static GStrv read_words(const char *path, GError **error) {
  g_autofree char *text = NULL;
  gsize size;
  if (!g_file_get_contents(path, &text, &size, error))
    return NULL;
  if (g_str_has_prefix(text, "\xff\xfe") || g_str_has_prefix(text, "\xfe\xff")) {
    g_autofree char *converted =
        g_convert(text, (gssize)size, "UTF-8", "UTF-16", NULL, &size, error);
    if (!converted)
      g_prefix_error(error, "%s: ", path);
    return converted ? lts_response_file_split(converted, size) : NULL;
  }
  gsize mark = g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
  return lts_response_file_split(text + mark, size - mark);
}

typedef struct {
  const char *directory;
  GStrvBuilder *words;
  guint n_files;
  gboolean is_whole;
} Expansion;

static gboolean expand(Expansion *expansion, const char *const *words, guint depth, GError **error);

/* LLVM reads a file's words together, so a value can stand apart from its option there. */
static gboolean expand_for_llvm(Expansion *expansion, const char *const *words, guint depth,
                                GError **error) {
  GStrvBuilder *outer = expansion->words;
  g_autoptr(GStrvBuilder) inner = g_strv_builder_new();
  expansion->words = inner;
  gboolean is_read = expand(expansion, words, depth, error);
  expansion->words = outer;
  g_auto(GStrv) options = g_strv_builder_end(inner);
  for (GStrv option = options; *option; option++) {
    const char *next = strchr(*option, '=') ? NULL : option[1];
    const char *value = next && (*next != '-' || g_ascii_isdigit(next[1])) ? next : NULL;
    g_autofree char *word = g_strconcat("-mllvm=", *option, value ? "=" : NULL, value, NULL);
    g_strv_builder_add(outer, word);
    option += value != NULL;
  }
  return is_read;
}

static gboolean expand(Expansion *expansion, const char *const *words, guint depth,
                       GError **error) {
  for (; *words; words++) {
    gboolean for_llvm =
        g_str_has_prefix(*words, "-mllvm=@") || g_str_has_prefix(*words, "--mllvm=@");
    g_autofree char *path = for_llvm || **words == '@'
                                ? lts_path_resolve(expansion->directory, strchr(*words, '@') + 1)
                                : NULL;
    if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
      expansion->is_whole &= !path;
      g_strv_builder_add(expansion->words, *words);
      continue;
    }
    if (depth == MAX_DEPTH || ++expansion->n_files > MAX_FILES)
      return lts_fail(error, LTS_ERROR_INPUT,
                      _("%s: response files include each other without end, or too often"), path);
    g_auto(GStrv) inner = read_words(path, error);
    if (!inner || !(for_llvm ? expand_for_llvm : expand)(expansion, (const char *const *)inner,
                                                         depth + 1, error))
      return FALSE;
  }
  return TRUE;
}

GStrv lts_response_files_expand(const char *const *words, const char *directory, gboolean *is_whole,
                                GError **error) {
  g_autoptr(GStrvBuilder) expanded = g_strv_builder_new();
  Expansion expansion = {.directory = directory, .words = expanded, .is_whole = TRUE};
  if (!expand(&expansion, words, 0, error))
    return NULL;
  if (expansion.n_files && g_strv_contains(words, "--rsp-quoting=windows")) {
    lts_fail(error, LTS_ERROR_UNSUPPORTED,
             _("the link option “--rsp-quoting=windows” is not supported; quote the response "
               "files as GNU tools do"));
    return NULL;
  }
  if (is_whole)
    *is_whole = expansion.is_whole;
  return g_strv_builder_end(expanded);
}

GStrv lts_response_file_shorten(GStrv command, const char *folder, GError **error) {
  g_auto(GStrv) words = command;
  gsize size = 0;
  for (GStrv word = words; *word; word++)
    size += strlen(*word) + 1 + sizeof *word;
  if (size <= MAX_COMMAND_BYTES)
    return g_steal_pointer(&words);

  g_autoptr(GString) text = g_string_sized_new(size);
  for (GStrv word = words + 1; *word; word++) {
    for (const char *c = *word; *c; c++) {
      if (strchr(" \t\r\n\"'\\", *c))
        g_string_append_c(text, '\\');
      g_string_append_c(text, *c);
    }
    g_string_append_c(text, '\n');
  }
  g_autofree char *option = g_strdup_printf("@%s/arguments-%08x", folder, g_string_hash(text));
  if (!g_file_set_contents_full(option + 1, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_NONE,
                                0600, error))
    return NULL;
  return g_strdupv((char *[]){words[0], option, NULL});
}
