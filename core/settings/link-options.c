#include "core/settings/link-options.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/base/process.h"

#include <string.h>

/* clang passes on what follows as it is, commas included. */
#define VERBATIM "--for-linker="

static const char *skip_dashes(const char *word) {
  return word + strspn(word, "-");
}

static gboolean is_named(const char *word, const char *name) {
  word = skip_dashes(word);
  return g_str_has_prefix(word, name) && strchr("=, ", word[strlen(name)]);
}

gboolean lts_link_options_are_addressed(const char *text) {
  text += strspn(text, " \t");
  return is_named(text, "Wl") || is_named(text, "Xlinker") || is_named(text, "for-linker") ||
         is_named(text, "mllvm") || is_named(text, "plugin-opt");
}

/* Takes clang's wrappers off. */
static GStrv unwrap(const char *text) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_auto(GStrv) typed = g_strsplit_set(text, " \t\r\n", -1);
  for (GStrv word = typed; *word; word++) {
    gboolean is_list = is_named(*word, "Wl") || g_str_has_prefix(skip_dashes(*word), "mllvm,");
    g_auto(GStrv) parts = g_strsplit(*word, ",", is_list ? -1 : 1);
    for (GStrv part = parts; *part; part++)
      if (**part && !is_named(*part, "Wl") && !g_str_equal(*part, "-Xlinker"))
        g_strv_builder_add(words, *part);
  }
  return g_strv_builder_end(words);
}

static char *join_value(const char *option, const char *value) {
  /* Joined to its value, such a letter could spell another option. */
  static const char *const long_forms[][2] = {
      {"-u", "--undefined"},    {"-e", "--entry"},  {"-T", "--script"}, {"-h", "--soname"},
      {"-y", "--trace-symbol"}, {"-o", "--output"}, {"-R", "--rpath"},  {"-f", "--auxiliary"},
      {"-F", "--filter"},       {"-b", "--format"}};
  for (gsize i = 0; i < G_N_ELEMENTS(long_forms); i++)
    if (g_str_equal(option, long_forms[i][0]))
      option = long_forms[i][1];
  return g_strconcat(option, strlen(option) == 2 ? "" : "=", value, NULL);
}

/* `request` has lld print one of its lists. */
static gboolean is_listed(const char *request, const char *option) {
  g_autofree char *lld = lts_paths_dup_llvm_tool("ld.lld");
  LtsProcessSpec spec = {.argv = (const char *[]){lld, request, NULL}};
  g_auto(LtsProcessResult) result = {0};
  option = skip_dashes(option);
  g_autofree char *name = g_regex_escape_string(option, (int)strcspn(option, "="));
  g_autofree char *line = g_strdup_printf("^  --?%s(?:[=[<]|\\s)", name);
  return *name && lts_process_run(&spec, &result, NULL, NULL) &&
         g_regex_match_simple(line, result.output->str, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

/* NULL for an option that neither has. */
static char *address(const char *option) {
  const char *name = skip_dashes(option);
  gboolean is_letter = name == option + 1 && strcspn(name, "=") == 1;
  if (is_listed("--help", option))
    return g_strconcat(is_letter || strlen(name) == 1 ? "-" : "--", name, NULL);
  if (is_listed("-mllvm=--help-list-hidden", option))
    return g_strconcat("-mllvm=-", name, NULL);
  gboolean is_joined =
      name == option + 1 && (*name == 'z' || *name == 'L' || (*name == 'l' && !strchr(name, '=')));
  return is_joined ? g_strdup(option) : NULL;
}

GStrv lts_link_options_parse(const char *text, GError **error) {
  g_autoptr(GStrvBuilder) options = g_strv_builder_new();
  if (g_str_has_prefix(text, VERBATIM "-")) {
    g_strv_builder_add(options, text + strlen(VERBATIM));
    return g_strv_builder_end(options);
  }
  gboolean is_addressed = lts_link_options_are_addressed(text);
  g_auto(GStrv) words = unwrap(text);
  for (GStrv word = words; *word; word++) {
    gboolean passes_on = is_named(*word, "mllvm") || is_named(*word, "plugin-opt");
    if (**word != '-' && (is_addressed ? !passes_on : word > words)) {
      lts_fail(error, LTS_ERROR_USAGE,
               _("“%s” in “%s” is not an option; write one whose value has a space or a comma as "
                 "--for-linker=OPTION=VALUE"),
               *word, text);
      return NULL;
    }
    g_autofree char *option = is_addressed || passes_on
                                  ? g_strconcat(**word == '-' ? "" : "-", *word, NULL)
                                  : address(*word);
    if (!option)
      return NULL;
    gboolean has_value = !strchr(*word, '=') && word[1] && (passes_on || *word[1] != '-');
    g_autofree char *whole = has_value ? join_value(option, *++word) : NULL;
    g_strv_builder_add(options, whole ? whole : option);
  }
  return *words ? g_strv_builder_end(options) : NULL;
}

char *lts_link_option_format(const char *word) {
  return g_strconcat(strpbrk(word, ", \t\r\n") ? VERBATIM : "-Wl,", word, NULL);
}
