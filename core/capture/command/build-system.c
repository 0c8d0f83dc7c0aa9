#include "core/capture/command/build-system.h"

#include "core/base/files.h"
#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/capture/command/intercept-protocol.h"

#include <fnmatch.h>
#include <string.h>

#define CMAKE_OBJECT "*CMakeFiles/*.dir/*"
#define CMAKE_FOLDER_ENTRY "\nCMAKE_CACHEFILE_DIR:INTERNAL="

static const char *find_argument(const LtsRecipe *recipe, const char *pattern) {
  for (GStrv word = recipe->arguments; *word; word++)
    if (fnmatch(pattern, *word, 0) == 0)
      return *word;
  return NULL;
}

gboolean lts_build_system_is_rust(const LtsRecipe *recipe) {
  return find_argument(recipe, "*.rcgu.o") != NULL;
}

/* Cargo links `deps/NAME-HASH`. */
static char *dup_output_without_hash(const LtsRecipe *recipe) {
  char *output = lts_recipe_dup_output(recipe);
  char *dash = strrchr(output, '-');
  if (dash && g_regex_match_simple("^-[0-9a-f]{16}$", dash, G_REGEX_RAW, 0) &&
      lts_build_system_is_rust(recipe))
    *dash = '\0';
  return output;
}

gboolean lts_build_system_is_same_target(const LtsRecipe *a, const LtsRecipe *b) {
  g_autofree char *first = dup_output_without_hash(a);
  g_autofree char *second = dup_output_without_hash(b);
  return g_str_equal(first, second);
}

/* CMake keeps a target's objects in CMakeFiles/NAME.dir, whatever the output is called. Those of
 * an object library come after the target's own. */
char *lts_build_system_dup_cmake_target(const LtsRecipe *recipe) {
  const char *object = find_argument(recipe, CMAKE_OBJECT);
  if (!object)
    return NULL;
  const char *name = strstr(object, "CMakeFiles/") + strlen("CMakeFiles/");
  return g_strndup(name, (gsize)(strstr(name, ".dir/") - name));
}

LtsTargetMatch lts_build_system_match_target(const LtsRecipe *recipe, const char *directory,
                                             const char *typed) {
  /* Meson writes NAME:TYPE where two targets have one name. */
  static const char *const types[] = {":executable", ":shared_library", ":shared_module", NULL};
  g_autofree char *target = g_strdup(typed);
  char *type = strrchr(target, ':');
  if (type && g_strv_contains(types, type))
    *type = '\0';
  g_autofree char *output = lts_recipe_dup_output(recipe);
  g_autofree char *path = g_canonicalize_filename(target, directory);
  if (g_str_equal(output, path))
    return LTS_MATCH_PATH;
  g_autofree char *tail = g_strconcat("/", target, NULL);
  g_autofree char *plain = dup_output_without_hash(recipe);
  const char *file = strrchr(plain, '/') + 1;
  /* A crate's name has `_` where its target has `-`, and Cargo copies it out of deps/. */
  g_autofree char *name = lts_build_system_is_rust(recipe)
                              ? g_strdelimit(g_path_get_basename(target), "-", '_')
                              : g_strdup(target);
  g_autofree char *cmake_target = lts_build_system_dup_cmake_target(recipe);
  if (g_str_has_suffix(output, tail) || g_str_equal(file, name) ||
      g_strcmp0(cmake_target, target) == 0)
    return LTS_MATCH_NAME;
  g_autofree char *library = g_strconcat("lib", name, ".so", NULL);
  gboolean is_library = g_str_has_prefix(file, library) &&
                        (file[strlen(library)] == '\0' || file[strlen(library)] == '.');
  return is_library ? LTS_MATCH_LIBRARY : LTS_MATCH_NONE;
}

static gboolean matches_any(const char *text, const char *const *patterns) {
  for (; *patterns; patterns++)
    if (fnmatch(*patterns, text, 0) == 0)
      return TRUE;
  return FALSE;
}

gboolean lts_build_system_is_probe(const LtsRecipe *recipe) {
  static const char *const probes[] = {"*/conftest",
                                       "*/conftest.*",
                                       "*/CMakeFiles/*",
                                       "*/meson-private/*",
                                       "*/build/*/build_script_*-*",
                                       "/dev/null",
                                       NULL};
  g_autofree char *output = lts_recipe_dup_output(recipe);
  return matches_any(output, probes);
}

static char *dup_build_folder(const char *const *arguments, const char *directory) {
  char *folder = g_strdup(directory);
  for (const char *const *word = arguments; *word; word++) {
    const char *value = NULL;
    if (g_str_equal(*word, "-C") || g_str_equal(*word, "--directory"))
      value = word[1];
    else if (g_str_has_prefix(*word, "-C") || g_str_has_prefix(*word, "--directory="))
      value = *word + ((*word)[1] == 'C' ? strlen("-C") : strlen("--directory="));
    if (value) {
      g_autofree char *previous = folder;
      folder = g_canonicalize_filename(value, previous);
    }
  }
  return folder;
}

gboolean lts_build_system_check_folder(const char *const *arguments, const char *directory,
                                       GError **error) {
  g_autofree char *folder = dup_build_folder(arguments, directory);
  g_autofree char *path = g_build_filename(folder, "CMakeCache.txt", NULL);
  g_autofree char *text = NULL;
  char *original =
      g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, CMAKE_FOLDER_ENTRY) : NULL;
  if (!original)
    return TRUE;
  original += strlen(CMAKE_FOLDER_ENTRY);
  original[strcspn(original, "\r\n")] = '\0';
  return !g_file_test(original, G_FILE_TEST_IS_DIR) || lts_file_is_same(original, folder) ||
         lts_fail(error, LTS_ERROR_INPUT,
                  _("%s is a copy of the CMake folder %s, and would still build that project. "
                    "Remove its CMakeCache.txt and configure it again."),
                  folder, original);
}

const char *lts_build_system_get_lto_advice(const LtsRecipe *recipe) {
  if (lts_build_system_is_rust(recipe))
    return _("With Cargo, build with --release and RUSTFLAGS=\"-Clinker-plugin-lto "
             "-Clinker=clang-22 -Clink-arg=-fuse-ld=lld\".");
  if (find_argument(recipe, CMAKE_OBJECT))
    return _("With CMake, configure a new build folder with CC=clang-22 CXX=clang++-22 "
             "LDFLAGS=-fuse-ld=lld and -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON "
             "-DCMAKE_POLICY_DEFAULT_CMP0069=NEW. Without that policy, a project that asks for a "
             "CMake older than 3.9 ignores the option.");
  if (find_argument(recipe, "*.p/*.o"))
    return _("With Meson, set up a new build folder with CC=clang-22 CXX=clang++-22 CC_LD=lld "
             "CXX_LD=lld AR=llvm-ar-22 and -Db_lto=true -Db_lto_mode=thin.");
  return _("Compile with clang-22 -O2 -flto=thin (CC and CFLAGS, for Make), link with -flto=thin "
           "-fuse-ld=lld (LDFLAGS), and rebuild everything.");
}

static const char *const drivers[] = {
    "cc",   "*-cc",        "c++",    "*-c++",         "*gcc",  "*gcc-[0-9]*",
    "*g++", "*g++-[0-9]*", "*clang", "*clang-[0-9]*", "rustc", LTS_LINKER_PATTERNS,
    NULL,
};
static const char *const launchers[] = {"env",     "nice",   "time", "ccache",
                                        "sccache", "distcc", "exec", NULL};
static const char *const shells[] = {"sh", "bash", "dash", NULL};

static gboolean is_one_of(const char *program, const char *const *patterns) {
  g_autofree char *name = g_path_get_basename(program);
  return matches_any(name, patterns);
}

gboolean lts_driver_is_command(const char *const *words) {
  while (*words && (is_one_of(*words, launchers) || strchr(*words, '=')))
    words++;
  return *words && is_one_of(*words, drivers);
}

gboolean lts_driver_is_lone_link(const char *const *words, const char *directory) {
  if (!is_one_of(words[0], shells) || !words[1])
    return lts_driver_is_command(words);
  gboolean is_inline = g_str_equal(words[1], "-c");
  g_autofree char *text = is_inline ? g_strdup(words[2]) : NULL;
  g_autofree char *path = lts_path_resolve(directory, words[1]);
  if (!is_inline && g_file_test(path, G_FILE_TEST_IS_REGULAR))
    g_file_get_contents(path, &text, NULL, NULL);
  g_auto(GStrv) inner = NULL;
  return text && !strpbrk(g_strstrip(text), "\n;&|(`") &&
         g_shell_parse_argv(text, NULL, &inner, NULL) &&
         lts_driver_is_command((const char *const *)inner);
}
