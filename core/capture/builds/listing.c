/* Only the compiler driver knows the linker's arguments. So each link command is run with its
 * linker spared, and without the steps before and after it. */
#include "core/capture/builds/builds.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/base/process.h"
#include "core/base/shell.h"
#include "core/capture/command/build-system.h"

#include <string.h>

/* CMake's makefiles keep a link in a file: `cmake -E cmake_link_script FILE`. */
static char *dup_link_script(GStrv words, const char *directory) {
  if (g_strv_length(words) < 4 || !g_str_equal(words[2], "cmake_link_script"))
    return NULL;
  g_autofree char *path = lts_path_resolve(directory, words[3]);
  char *script = NULL;
  g_file_get_contents(path, &script, NULL, NULL);
  return script;
}

static void add_line(GPtrArray *listing, const char *start, GStrv environment, const char *line) {
  g_autofree char *directory = g_strdup(start);
  g_auto(GStrv) commands = lts_shell_split(line);
  for (GStrv text = commands; *text; text++) {
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(*text, NULL, &words, NULL))
      continue;
    g_autofree char *script = dup_link_script(words, directory);
    if (script && !strstr(script, "cmake_link_script")) {
      lts_listing_add(listing, directory, environment, script);
    } else if (g_str_equal(words[0], "cd") && words[1]) {
      g_autofree char *previous = directory;
      directory = g_canonicalize_filename(words[1], previous);
    } else if (lts_driver_is_command((const char *const *)words)) {
      LtsBuildCall step = {LTS_TOOL_OTHER, g_steal_pointer(&words), g_strdup(directory),
                           g_strdupv(environment), g_strdup(*text)};
      g_ptr_array_add(listing, g_memdup2(&step, sizeof step));
    }
  }
}

void lts_listing_add(GPtrArray *listing, const char *directory, GStrv environment,
                     const char *script) {
  g_autoptr(GString) joined = g_string_new(script);
  g_string_replace(joined, "\\\n", "", 0);
  g_auto(GStrv) lines = g_strsplit(joined->str, "\n", -1);
  for (GStrv line = lines; *line; line++)
    add_line(listing, directory, environment, *line);
}

static gboolean is_link_of(const LtsBuildCall *step, const char *directory, const char *target) {
  static const char *const others[] = {"-c", "-S", "-E", "-M", "-MM", "-MF", "-fsyntax-only", NULL};
  for (GStrv word = step->words; *word; word++)
    if (g_strv_contains(others, *word))
      return FALSE;
  /* A driver's arguments name the output and the objects as the linker's do. */
  LtsRecipe link = {.directory = step->directory, .arguments = step->words + 1};
  return !target || lts_build_system_match_target(&link, directory, target) != LTS_MATCH_NONE;
}

/* A shell expands `*.o` and `$(pkg-config …)`, and prints the words. A variable that is not
 * set may be one that an earlier step sets, so it is an error. */
GStrv lts_listing_expand(const LtsBuildCall *step, GCancellable *cancellable, GError **error) {
  g_autofree char *script = g_strconcat("printf '%s\\0' env ", step->text, NULL);
  g_autoptr(GBytes) input = g_bytes_new(script, strlen(script));
  LtsProcessSpec spec = {(const char *[]){"sh", "-u", NULL}, step->directory,
                         (const char *const *)step->environment, input};
  g_auto(LtsProcessResult) result = {0};
  if (!lts_process_run(&spec, &result, cancellable, error) ||
      !lts_process_check(&result, "sh", error))
    return NULL;
  return lts_words_unpack(result.output->str, result.output->len);
}

static gboolean try_link(const LtsBuildCall *step, LtsLinkSearch *search, GError **error) {
  g_auto(GStrv) words = lts_listing_expand(step, search->cancellable, error);
  if (!words)
    return FALSE;
  LtsUserCommand command = {(const char *const *)words, step->directory, .quiet = TRUE,
                            step->environment};
  return lts_watch_command(search, &(LtsRecordRequest){command, .skip_link = TRUE}, error);
}

static void try_links(GPtrArray *listing, LtsLinkSearch *search, const char *target) {
  for (guint i = 0; i < listing->len && !g_cancellable_is_cancelled(search->cancellable); i++) {
    const LtsBuildCall *step = listing->pdata[i];
    g_autoptr(GError) failure = NULL;
    if (is_link_of(step, search->request->command.directory, target) &&
        !try_link(step, search, &failure) && !search->why_not)
      lts_fail(&search->why_not, LTS_ERROR_TOOL,
               _("%s: a link cannot run yet; build the folder first. %s"), step->directory,
               failure->message);
  }
}

/* The last -O of a compile for LTO, without the -O; otherwise NULL. */
static const char *get_compile_level(const LtsBuildCall *step) {
  const char *level = NULL;
  gboolean for_lto = FALSE;
  for (GStrv word = step->words; *word; word++) {
    for_lto |= g_str_has_prefix(*word, "-flto");
    level = g_str_has_prefix(*word, "-O") ? *word + 2 : level;
  }
  return for_lto && g_strv_contains((const char *const *)step->words, "-c") ? level : NULL;
}

static const char *find_highest_compile_level(GPtrArray *listing) {
  static const char *const levels[] = {LTS_COMPILE_LEVELS};
  for (gsize level = 0; level < G_N_ELEMENTS(levels); level++)
    for (guint i = 0; i < listing->len; i++)
      if (g_strcmp0(get_compile_level(listing->pdata[i]), levels[level]) == 0)
        return levels[level];
  return NULL;
}

gboolean lts_listing_find_links(GPtrArray *listing, LtsLinkSearch *search, GError **error) {
  guint first = search->links->len;
  try_links(listing, search, search->request->target);
  /* If the target names nothing, the user is to be shown what there is. */
  if (search->request->target && search->links->len == 0 && !search->why_not)
    try_links(listing, search, NULL);
  const char *level = find_highest_compile_level(listing);
  for (guint i = first; level && i < search->links->len; i++) {
    LtsRecipe *recipe = search->links->pdata[i];
    g_free(recipe->compile_level);
    recipe->compile_level = g_strdup(level);
  }
  return !g_cancellable_set_error_if_cancelled(search->cancellable, error);
}
