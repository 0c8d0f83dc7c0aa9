/* rustc deletes a program's objects after the link, so its crate has to be compiled again. Cargo
 * links `deps/NAME-HASH`, and gives the user a hard link to it. With the first removed, Cargo
 * builds that crate alone, and the user's program is there all the while. */
#include "core/capture/builds/cargo.h"

#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/process.h"
#include "core/capture/builds/build-system.h"

#include <string.h>
#include <unistd.h>

/* `line` is one of Cargo's messages. A library is a program if C code can load it. */
static void add_programs(const char *line, GPtrArray *programs) {
  g_autoptr(JsonNode) root = json_from_string(line, NULL);
  g_autoptr(JsonNode) kinds = root ? json_path_query("$.target.kind[*]", root, NULL) : NULL;
  g_autoptr(JsonNode) files = root ? json_path_query("$.filenames[*]", root, NULL) : NULL;
  gboolean is_linked = FALSE;
  for (guint i = 0; kinds && i < json_array_get_length(json_node_get_array(kinds)); i++)
    is_linked |= g_strv_contains((const char *[]){"bin", "example", "cdylib", NULL},
                                 json_array_get_string_element(json_node_get_array(kinds), i));
  for (guint i = 0; is_linked && i < json_array_get_length(json_node_get_array(files)); i++) {
    const char *path = json_array_get_string_element(json_node_get_array(files), i);
    if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
      g_ptr_array_add(programs, g_strdup(path));
  }
}

static GPtrArray *list_programs(const LtsHunt *hunt, const char *const *cargo, GError **error) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, (const char **)cargo);
  g_strv_builder_add(builder, "--message-format=json");
  g_auto(GStrv) command = g_strv_builder_end(builder);
  LtsProcessSpec spec = {.argv = (const char *const *)command,
                         .directory = hunt->request->command.directory};
  g_auto(LtsProcessResult) result = {0};
  if (!lts_process_run(&spec, &result, hunt->cancellable, error))
    return NULL;
  GPtrArray *programs = g_ptr_array_new_with_free_func(g_free);
  g_auto(GStrv) lines = g_strsplit(result.output->str, "\n", -1);
  for (GStrv line = lines; *line; line++)
    add_programs(*line, programs);
  return programs;
}

/* An example is linked in its own folder, and not in deps/. */
static gboolean remove_original(const char *program) {
  g_autofree char *folder = g_path_get_dirname(program);
  g_autofree char *originals =
      g_build_filename(folder, g_str_has_suffix(folder, "/examples") ? NULL : "deps", NULL);
  g_auto(GStrv) names = lts_folder_list(originals, NULL);
  for (GStrv name = names; name && *name; name++) {
    g_autofree char *path = g_build_filename(originals, *name, NULL);
    if (!g_str_equal(path, program) && lts_file_is_same(path, program))
      return unlink(path) == 0;
  }
  return FALSE;
}

/* Says whether Cargo now has something to do. */
static gboolean outdate(GPtrArray *programs, const char *directory, const char *target) {
  gboolean removed = FALSE;
  for (guint i = 0; i < programs->len; i++) {
    LtsRecipe link = {.directory = (char *)directory,
                      .arguments = (char *[]){"-o", programs->pdata[i], NULL}};
    if (!target || lts_build_system_match_target(&link, directory, target) != LTS_MATCH_NONE)
      removed |= remove_original(programs->pdata[i]);
  }
  return removed;
}

/* Another subcommand, such as `run`, would do its work three times. */
static gboolean only_builds(const char *const *words) {
  while (!g_str_has_suffix(*words, "cargo") || strchr(*words, '='))
    words++;
  for (words++; *words && strchr("+-", **words);)
    words++;
  return g_strcmp0(*words, "build") == 0 || g_strcmp0(*words, "b") == 0;
}

gboolean lts_cargo_find_links(LtsHunt *hunt, const char *const *cargo, GError **error) {
  const LtsRecordRequest *request = hunt->request;
  const LtsUserCommand *build = &request->command;
  if (!only_builds(cargo))
    return TRUE;
  g_autoptr(GPtrArray) programs = list_programs(hunt, cargo, error);
  if (!programs)
    return FALSE;
  /* If the target names nothing, the user is to be shown what there is. */
  gboolean has_work = outdate(programs, build->directory, request->target) ||
                      (hunt->links->len == 0 && outdate(programs, build->directory, NULL));
  return !has_work || lts_watch_command(hunt, request, error);
}
