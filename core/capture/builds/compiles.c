#include "core/capture/builds/compiles.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/base/shell.h"
#include "core/capture/builds/builds.h"
#include "core/capture/command/build-system.h"

#define SOURCE "^[^-].*\\.(c|cc|cp|cpp|cxx|c\\+\\+|C|CPP|m|mm)$"
#define OUTPUT_FLAG "^(-c|-M[DP]|-MMD|-M[FTQJ].+|-Wp,-M.*|--?save-temps.*|-ftime-trace=.*)$"

static void free_compile(gpointer data) {
  g_autofree LtsCompile *compile = data;
  g_strfreev(compile->words);
  g_free(compile->source);
  g_free(compile->object);
  g_free(compile->directory);
  g_strfreev(compile->environment);
}

static gboolean is_among(const char *word, const char *const *list) {
  return g_strv_contains(list, word);
}

static char *dup_object(const LtsBuildCall *step, const char *output, const char *source) {
  g_autofree char *name = g_path_get_basename(source);
  g_autofree char *usual = g_strdup_printf("%.*s.o", (int)(strrchr(name, '.') - name), name);
  return lts_path_resolve(step->directory, output ? output : usual);
}

static void add_compiles(GPtrArray *compiles, const LtsBuildCall *step, GStrv words) {
  static const char *const outputs[] = {"-MF", "-MT", "-MQ", "-MJ", "--serialize-diagnostics",
                                        NULL};
  static const char *const with_values[] = {"-include", "-Xclang", "-Xlinker", "-I", NULL};
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_autoptr(GPtrArray) sources = g_ptr_array_new();
  const char *output = NULL;
  for (GStrv word = words; *word; word++) {
    if (is_among(*word, (const char *[]){"-E", "-S", "-M", "-MM", "-fsyntax-only", NULL}))
      return;
    gboolean is_value = word > words && is_among(word[-1], with_values);
    if (!is_value && g_str_has_prefix(*word, "-o") && ((*word)[2] || word[1]))
      output = (*word)[2] ? *word + 2 : *++word;
    else if (is_among(*word, outputs) && word[1])
      word++;
    else if (!is_value && g_regex_match_simple(SOURCE, *word, G_REGEX_RAW, 0))
      g_ptr_array_add(sources, *word);
    else if (is_value || !g_regex_match_simple(OUTPUT_FLAG, *word, G_REGEX_RAW, 0))
      g_strv_builder_add(builder, *word);
  }
  g_auto(GStrv) options = g_strv_builder_end(builder);
  gboolean links = !is_among("-c", (const char *const *)words);
  for (guint i = 0; i < sources->len; i++) {
    LtsCompile compile = {g_strdupv(options), g_strdup(sources->pdata[i]),
                          links ? NULL : dup_object(step, output, sources->pdata[i]),
                          g_strdup(step->directory), g_strdupv(step->environment)};
    g_ptr_array_add(compiles, g_memdup2(&compile, sizeof compile));
  }
}

/* The tool is only noted, and ends at once. */
static LtsVerdict note_tool(const LtsToolCall *call, gpointer calls) {
  lts_build_call_array_add(calls, call);
  return LTS_VERDICT_SUCCEED;
}

static gboolean ask_tools(const LtsUserCommand *build, GPtrArray *listing, LtsLinkSearch *search,
                          GError **error) {
  LtsUserCommand quiet = *build;
  quiet.quiet = TRUE;
  if (!lts_intercept(&quiet, search->cache, note_tool, search->build_calls, search->cancellable,
                     error))
    return FALSE;
  for (guint i = 0; i < search->build_calls->len; i++) {
    const LtsBuildCall *call = search->build_calls->pdata[i];
    LtsUserCommand tool = {(const char *const *)call->words, call->directory, TRUE,
                           call->environment};
    if ((call->tool == LTS_TOOL_MAKE && !lts_make_list_compiles(search, &tool, listing, error)) ||
        (call->tool == LTS_TOOL_NINJA && !lts_ninja_list_steps(search, &tool, listing, error)))
      return FALSE;
  }
  return TRUE;
}

/* Only a command that does nothing but start Make or Ninja is run at all. */
static gboolean list_steps(const LtsUserCommand *build, GPtrArray *listing, LtsLinkSearch *search,
                           GError **error) {
  const char *const *words = build->words;
  if (!*words)
    return TRUE;
  while (words[1] &&
         (is_among(*words, (const char *[]){"env", "nice", NULL}) || strchr(*words, '=')))
    words++;
  g_autofree char *name = g_path_get_basename(*words);
  if (is_among(name, (const char *[]){"make", "gmake", "ninja", "ninja-build", NULL}) ||
      (g_str_equal(name, "cmake") && g_strcmp0(words[1], "--build") == 0) ||
      (g_str_equal(name, "meson") && g_strcmp0(words[1], "compile") == 0))
    return ask_tools(build, listing, search, error);
  gboolean is_shell = is_among(name, (const char *[]){"sh", "bash", "dash", NULL}) && words[1];
  g_autofree char *path = lts_path_resolve(build->directory, words[is_shell]);
  g_autofree char *script = NULL;
  if (lts_driver_is_command(build->words))
    script = lts_shell_join(build->words);
  else if (is_shell && g_str_equal(words[1], "-c"))
    script = g_strdup(words[2]);
  else if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
    g_file_get_contents(path, &script, NULL, NULL);
  if (script)
    lts_listing_add(listing, build->directory, build->environment, script);
  return TRUE;
}

GPtrArray *lts_compiles_list(const LtsUserCommand *build, LtsCache *cache,
                             GCancellable *cancellable, GError **error) {
  LtsRecordRequest request = {*build};
  g_auto(LtsLinkSearch) search = lts_link_search_start(&request, cache, cancellable);
  g_autoptr(GPtrArray) listing = lts_build_call_array_new();
  if (!list_steps(build, listing, &search, error))
    return NULL;
  g_autoptr(GPtrArray) compiles = g_ptr_array_new_with_free_func(free_compile);
  for (guint i = 0; i < listing->len; i++) {
    g_auto(GStrv) words = lts_listing_expand(listing->pdata[i], cancellable, NULL);
    if (words)
      add_compiles(compiles, listing->pdata[i], words);
  }
  if (compiles->len > 0)
    return g_steal_pointer(&compiles);
  g_autofree char *text = lts_shell_join(build->words);
  lts_fail(error, LTS_ERROR_UNSUPPORTED,
           _("“%s” shows no compile of C or C++ without being run. Make, Ninja, “cmake --build”, "
             "“meson compile” and plain compiler commands do"),
           text);
  return NULL;
}
