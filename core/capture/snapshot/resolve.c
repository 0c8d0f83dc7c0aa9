#include "core/capture/snapshot/resolve.h"

#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/process.h"
#include "core/capture/command/arguments.h"
#include "core/capture/command/response-file.h"
#include "core/capture/snapshot/mirror.h"
#include "core/capture/snapshot/resolution.h"

#include <string.h>
#include <unistd.h>

#define LOG_PREFIX "ld.lld: "

/* Where lld runs, and where it finds kept files. */
typedef struct {
  const char *directory;
  const char *absolute_prefix;
  char *relative_prefix; /* A link to the mirror's directory, so that the two cannot be confused. */
  GHashTable *kept;      /* The paths that take a prefix, and their folders. */
} Site;

static void clear_site(Site *site) {
  g_free(site->relative_prefix);
  g_clear_pointer(&site->kept, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Site, clear_site)

static gboolean prepare_site(Site *site, const char *directory, const LtsMirror *mirror,
                             GPtrArray *kept, GError **error) {
  g_autofree char *link = g_build_filename(lts_scratch_get_path(mirror->scratch), "here", NULL);
  gboolean in_place = g_file_test(directory, G_FILE_TEST_IS_DIR);
  *site = (Site){.directory = in_place ? directory : mirror->directory,
                 .absolute_prefix = mirror->root,
                 .relative_prefix = g_strconcat(link, "/", NULL),
                 .kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  for (guint i = 0; i < kept->len; i++) {
    const char *path = ((const LtsInput *)kept->pdata[i])->path;
    if (in_place || g_path_is_absolute(path)) {
      g_hash_table_add(site->kept, g_strdup(path));
      g_hash_table_add(site->kept, g_path_get_dirname(path));
    }
  }
  return symlink(mirror->directory, link) == 0 || lts_fail_errno(error, link);
}

static const char *get_prefix(const Site *site, const char *path) {
  return g_path_is_absolute(path) ? site->absolute_prefix : site->relative_prefix;
}

static char *dup_without_prefixes(const Site *site, const char *text) {
  GString *result = g_string_new(text);
  g_string_replace(result, site->relative_prefix, "", 0);
  g_string_replace(result, site->absolute_prefix, "", 0);
  return g_string_free(result, FALSE);
}

static void add_argument(const Site *site, const LtsArgument *argument, GStrvBuilder *command) {
  const char *path = lts_argument_get_path(argument);
  if (path && g_hash_table_contains(site->kept, path)) {
    lts_argument_append(argument, path, get_prefix(site, path), command);
    return;
  }
  lts_argument_append(argument, NULL, NULL, command);
  if (argument->role != LTS_ARGUMENT_FOLDER)
    return;
  g_autofree char *inside = g_build_filename(argument->value, "library", NULL);
  g_autofree char *folder = g_path_get_dirname(inside);
  if (g_hash_table_contains(site->kept, folder))
    lts_argument_append(argument, argument->value, get_prefix(site, folder), command);
}

static GStrv dup_command(const Site *site, GArray *arguments, const char *output) {
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  g_autofree char *lld = lts_paths_dup_llvm_tool("ld.lld");
  g_strv_builder_add(command, lld);
  for (guint i = 0; i < arguments->len; i++) {
    const LtsArgument *argument = &g_array_index(arguments, LtsArgument, i);
    if (!lts_argument_is_incidental(argument))
      add_argument(site, argument, command);
  }
  /* No module has a line break in its name, so none is compiled. The rest spares lld its own
   * choice of imports, and the compiling of full-LTO modules. */
  g_strv_builder_add_many(command, "--verbose", "--save-temps=resolution",
                          "--thinlto-single-module=\n", "--mllvm=-import-instr-limit=0", "--lto-O0",
                          "--lto-emit-llvm", "--no-fatal-warnings", "-o", output, NULL);
  return g_strv_builder_end(command);
}

/* Takes the files that lld names out of `log`, and leaves its complaints. */
static GPtrArray *take_paths(const Site *site, GString *log) {
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *text = dup_without_prefixes(site, log->str);
  g_string_truncate(log, 0);
  char *rest = NULL;
  for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
    if (!g_str_has_prefix(line, LOG_PREFIX) || g_str_has_prefix(line, LOG_PREFIX "error: ") ||
        g_str_has_prefix(line, LOG_PREFIX "warning: "))
      g_string_append_printf(log, "%s\n", line);
    else
      g_ptr_array_add(paths, g_strdup(line + strlen(LOG_PREFIX)));
  }
  return paths;
}

static GPtrArray *read_resolution(const Site *site, const char *output, GError **error) {
  g_autofree char *path = g_strconcat(output, ".resolution.txt", NULL);
  g_autoptr(GBytes) text = lts_file_map(path, NULL);
  /* Without bitcode, lld writes none. */
  if (!text)
    text = g_bytes_new(NULL, 0);
  GPtrArray *files = lts_resolution_parse(text, error);
  for (guint i = 0; files && i < files->len; i++) {
    LtsResolvedFile *resolved = files->pdata[i];
    g_autofree char *name = resolved->name;
    resolved->name = dup_without_prefixes(site, name);
  }
  return files;
}

gboolean lts_resolve(const LtsRecipe *recipe, GArray *arguments, GPtrArray *kept, LtsCache *cache,
                     LtsResolved *resolved, GCancellable *cancellable, GError **error) {
  g_autoptr(LtsMirror) mirror =
      lts_mirror_new(kept->len ? recipe->directory : "", kept, cache, error);
  g_auto(Site) site = {0};
  if (!mirror || !prepare_site(&site, recipe->directory, mirror, kept, error))
    return FALSE;
  const char *folder = lts_scratch_get_path(mirror->scratch);
  g_autofree char *output = g_build_filename(folder, "output", NULL);
  g_auto(GStrv) command =
      lts_response_file_shorten(dup_command(&site, arguments, output), folder, error);
  if (!command)
    return FALSE;

  g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "LLD_REPRODUCE");
  LtsProcessSpec spec = {.argv = (const char *const *)command,
                         .directory = site.directory,
                         .environment = (const char *const *)environment};
  g_auto(LtsProcessResult) result = {0};
  if (!lts_process_run(&spec, &result, cancellable, error))
    return FALSE;
  resolved->usage = result.usage;
  resolved->paths = take_paths(&site, result.errors);
  if (!lts_process_check(&result, "lld", error))
    return FALSE;
  resolved->resolution = read_resolution(&site, output, error);
  return resolved->resolution != NULL;
}

void lts_resolved_clear(LtsResolved *resolved) {
  g_clear_pointer(&resolved->paths, g_ptr_array_unref);
  g_clear_pointer(&resolved->resolution, g_ptr_array_unref);
}
