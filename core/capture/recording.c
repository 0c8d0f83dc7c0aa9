#include "core/capture/recording.h"

#include "core/base/i18n.h"
#include "core/base/order.h"
#include "core/base/paths.h"
#include "core/base/shell.h"
#include "core/capture/builds/builds.h"
#include "core/capture/command/build-system.h"
#include "core/capture/record/linker.h"
#include "core/capture/record/reproduce.h"
#include "core/capture/snapshot/survey.h"

#include <string.h>

static LtsTargetMatch match(const LtsRecipe *recipe, const char *target) {
  return target ? lts_build_system_match_target(recipe, recipe->command_directory, target)
                : LTS_MATCH_PATH;
}

static LtsTargetMatch find_best_match(GPtrArray *links, const char *target) {
  LtsTargetMatch best = LTS_MATCH_NONE;
  for (guint i = 0; i < links->len; i++) {
    LtsTargetMatch quality = match(links->pdata[i], target);
    best = MAX(best, quality);
  }
  return best;
}

static void fail_without_link(const LtsUserCommand *command, GError **error) {
  g_autofree char *text = lts_shell_join(command->words);
  lts_fail(
      error, LTS_ERROR_INPUT,
      lts_driver_is_lone_link(command->words, command->directory)
          ? _("“%s” linked no program. Record the command that links, not one that only compiles.")
          : _("“%s” linked no program, as when a build has nothing to do. Remove the program "
              "or touch one of its source files, and record again."),
      text);
}

/* Returns the links, unless there is a reason for the lack of the one that the user wants. */
static GPtrArray *settle(LtsLinkSearch *search, const char *target, GError **error) {
  if (!search->why_not || find_best_match(search->links, target) != LTS_MATCH_NONE)
    return g_ptr_array_ref(search->links);
  g_propagate_error(error, g_steal_pointer(&search->why_not));
  return NULL;
}

/* Asks each build tool that the command started, with the words and surroundings that it had. */
static gboolean ask_build_tools(LtsLinkSearch *search, GError **error) {
  /* Asking a tool can run it again, which adds to the calls. */
  for (guint i = 0, n_calls = search->build_calls->len; i < n_calls; i++) {
    const LtsBuildCall *call = search->build_calls->pdata[i];
    LtsUserCommand command = {(const char *const *)call->words, call->directory,
                              search->request->command.quiet, call->environment};
    /* A configure check's folder is gone by now. */
    if (g_file_test(call->directory, G_FILE_TEST_IS_DIR) &&
        !(call->tool == LTS_TOOL_MAKE    ? lts_make_find_links(search, &command, error)
          : call->tool == LTS_TOOL_CARGO ? lts_cargo_find_links(search, &command, error)
                                         : lts_ninja_find_links(search, &command, error)))
      return FALSE;
  }
  return TRUE;
}

GPtrArray *lts_record_command(const LtsRecordRequest *request, LtsCache *cache,
                              GCancellable *cancellable, GError **error) {
  g_autofree char *directory = lts_path_dup_physical(request->command.directory);
  LtsRecordRequest settled = *request;
  settled.command.directory = directory;
  g_auto(LtsLinkSearch) search = lts_link_search_start(&settled, cache, cancellable);
  if (!lts_watch_command(&search, &settled, error))
    return NULL;
  /* The build may have had nothing to do for the link that the user wants. */
  if ((request->wants_all ||
       (!search.why_not && find_best_match(search.links, request->target) == LTS_MATCH_NONE)) &&
      !ask_build_tools(&search, error))
    return NULL;
  if (search.links->len == 0 && !search.why_not)
    fail_without_link(&settled.command, &search.why_not);
  return settle(&search, request->target, error);
}

static GPtrArray *record_from_ninja(const char *path, const char *file, const char *target,
                                    LtsCache *cache, GCancellable *cancellable, GError **error) {
  g_autofree char *directory = lts_path_dup_physical(path);
  LtsRecordRequest request = {{(const char *[]){"ninja", "-f", file, NULL}, directory}, target};
  g_auto(LtsLinkSearch) search = lts_link_search_start(&request, cache, cancellable);
  g_autofree char *manifest = g_build_filename(directory, file, NULL);
  if (!g_file_test(manifest, G_FILE_TEST_EXISTS))
    lts_fail(
        &search.why_not, LTS_ERROR_INPUT,
        _("%s has no build.ninja. For another kind of build, use “ltoscope record -- COMMAND”."),
        path);
  else if (!lts_build_system_check_folder((const char *[]){NULL}, directory, error) ||
           !lts_ninja_find_links(&search, &request.command, error))
    return NULL;
  if (search.links->len == 0 && !search.why_not)
    lts_fail(&search.why_not, LTS_ERROR_INPUT, _("%s: the build in this folder links no program"),
             path);
  return settle(&search, NULL, error);
}

GPtrArray *lts_record_from(const char *path, const char *target, LtsCache *cache,
                           GCancellable *cancellable, GError **error) {
  if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
    lts_fail_errno(error, path);
    return NULL;
  }
  g_autofree char *name = g_path_get_basename(path);
  g_autofree char *folder = g_path_get_dirname(path);
  if (g_file_test(path, G_FILE_TEST_IS_DIR))
    return record_from_ninja(path, "build.ninja", target, cache, cancellable, error);
  if (g_str_has_suffix(name, ".ninja"))
    return record_from_ninja(folder, name, target, cache, cancellable, error);
  LtsRecipe *recipe = lts_reproduce_read(path, error);
  GPtrArray *links = recipe ? lts_recipe_array_new() : NULL;
  if (links)
    g_ptr_array_add(links, recipe);
  return links;
}

GPtrArray *lts_record_files(const char *const *paths, LtsCache *cache, GCancellable *cancellable,
                            GError **error) {
  g_autofree char *first = g_canonicalize_filename(paths[0], NULL);
  g_autofree char *directory = g_path_get_dirname(first);
  g_autoptr(GFile) folder = g_file_new_for_path(directory);
  g_autofree char *driver = lts_paths_dup_llvm_tool("clang++");
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  /* The C++ library is there for a program that needs it, and leaves no trace in another. */
  g_strv_builder_add_many(builder, driver, "-O2", "-flto=thin", "-fuse-ld=lld", "-Wl,--as-needed",
                          NULL);
  for (; *paths; paths++) {
    g_autoptr(GFile) file = g_file_new_for_path(*paths);
    g_autofree char *near = g_file_get_relative_path(folder, file);
    /* Straight to the linker, or the driver would compile a .bc file itself. */
    g_strv_builder_add_many(builder, "-Xlinker",
                            near && !strchr("-@", *near) ? near : g_file_peek_path(file), NULL);
  }
  g_auto(GStrv) words = g_strv_builder_end(builder);
  LtsRecordRequest request = {.command = {(const char *const *)words, directory, .quiet = TRUE},
                              .skip_link = TRUE};
  return lts_record_command(&request, cache, cancellable, error);
}

char *lts_record_dup_name(const LtsRecipe *recipe) {
  g_autofree char *output = lts_recipe_dup_output(recipe);
  g_autofree char *folder = g_strconcat(recipe->command_directory, "/", NULL);
  return g_strdup(g_str_has_prefix(output, folder) ? output + strlen(folder) : output);
}

LtsRecipe *lts_record_choose(GPtrArray *links, const char *target, GError **error) {
  LtsTargetMatch best = find_best_match(links, target);
  LtsRecipe *chosen = NULL;
  g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(links->len, g_free, TRUE);
  for (guint i = 0; i < links->len; i++) {
    if (match(links->pdata[i], target) == best) {
      chosen = links->pdata[i];
      g_ptr_array_add(names, lts_record_dup_name(chosen));
    }
  }
  if (names->len == 1 && best != LTS_MATCH_NONE)
    return chosen;
  g_ptr_array_sort(names, lts_compare_texts);
  g_autofree char *list = g_strjoinv("\n  ", (GStrv)names->pdata);
  if (best == LTS_MATCH_NONE)
    lts_fail(error, LTS_ERROR_NOT_FOUND,
             _("the build ran no LTO link for “%s”. Its LTO links are:\n  %s"), target, list);
  else
    lts_fail(error, LTS_ERROR_INPUT,
             _("there are several LTO links. Record again with --all, or with --target and one "
               "of:\n  %s"),
             list);
  return NULL;
}

/* lld takes GCC's LTO objects for empty ones, and fails only when it has compiled all the rest. */
static gboolean check_objects(const LtsRecipe *recipe, GPtrArray *inputs, LtsCache *cache,
                              GError **error) {
  g_autoptr(GPtrArray) objects = g_ptr_array_new();
  for (guint i = 0; i < inputs->len; i++)
    if (((const LtsInput *)inputs->pdata[i])->kind == LTS_INPUT_NATIVE)
      g_ptr_array_add(objects, inputs->pdata[i]);
  g_auto(LtsSurvey) survey = lts_survey_inputs(objects, cache);
  return lts_survey_check(&survey, recipe, error);
}

LtsRecording *lts_recording_new(LtsRecipe *recipe, LtsCache *cache, GCancellable *cancellable,
                                GError **error) {
  lts_linker_identify(recipe, NULL);
  g_autoptr(LtsRecording) recording = g_new0(LtsRecording, 1);
  recording->caveat = lts_linker_dup_caveat(recipe);
  recording->line = lts_link_line_parse((const char *const *)recipe->arguments, error);
  if (recording->line)
    recording->snapshot = lts_snapshot_take(recipe, cache, cancellable, error);
  return recording->snapshot && check_objects(recipe, recording->snapshot->inputs, cache, error)
             ? g_steal_pointer(&recording)
             : NULL;
}

char *lts_recording_dup_replacement(const LtsRecipe *recipe, const LtsRecipe *earlier) {
  if (!earlier || lts_build_system_is_same_target(recipe, earlier))
    return NULL;
  g_autofree char *output = lts_recipe_dup_output(earlier);
  return g_strdup_printf(_("This replaces the link of another program, %s. Its runs stay in the "
                           "workspace; “ltoscope record -w FILE” gives each program a workspace "
                           "of its own."),
                         output);
}

void lts_recording_free(LtsRecording *recording) {
  g_clear_pointer(&recording->line, lts_link_line_free);
  g_clear_pointer(&recording->snapshot, lts_snapshot_free);
  g_free(recording->caveat);
  g_free(recording);
}
