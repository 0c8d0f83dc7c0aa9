#include "core/capture/snapshot/stage.h"

#include "core/base/paths.h"
#include "core/base/shell.h"
#include "core/capture/command/arguments.h"
#include "core/capture/command/response-file.h"

#include <unistd.h>

/* Any option's value may be a path that lld writes to. */
static GPtrArray *list_outputs(GArray *arguments) {
  GPtrArray *paths = g_ptr_array_new();
  for (guint i = 0; i < arguments->len; i++) {
    const LtsArgument *argument = &g_array_index(arguments, LtsArgument, i);
    if (argument->value && argument->role != LTS_ARGUMENT_FOLDER)
      g_ptr_array_add(paths, (gpointer)argument->value);
  }
  return paths;
}

static gboolean add_private_files(const LtsMirror *mirror, GError **error) {
  g_autofree char *library = lts_paths_dup_program("ltoscope-stage.so");
  g_autofree char *folder = lts_mirror_dup_place(mirror, LTS_STAGE_PRIVATE);
  g_autofree char *link = lts_mirror_dup_place(mirror, LTS_STAGE_LIBRARY);
  g_autofree char *journal = lts_mirror_dup_place(mirror, LTS_STAGE_JOURNAL);
  g_autofree char *guard = lts_mirror_dup_place(mirror, LTS_STAGE_GUARD);
  if (access(library, R_OK) != 0)
    return lts_fail_errno(error, library);
  if (g_mkdir_with_parents(folder, 0700) != 0 || symlink(library, link) != 0)
    return lts_fail_errno(error, link);
  return g_file_set_contents_full(journal, "", 0, G_FILE_SET_CONTENTS_NONE, 0600, error) &&
         g_file_set_contents_full(guard, "", 0, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

/* Relative paths keep the cache's own path from lld and from the loader, which would each take
 * some of its characters for syntax. */
static GStrv dup_variables(const char *directory) {
  g_autoptr(GString) root = g_string_new(".");
  for (const char *letter = directory; *letter; letter++)
    if (letter[0] == '/' && letter[1])
      g_string_append(root, "/..");
  char *variables[] = {g_strconcat("LD_PRELOAD=", root->str, LTS_STAGE_LIBRARY, NULL),
                       g_strconcat(LTS_STAGE_ROOT_VARIABLE "=", root->str, NULL),
                       g_strconcat("PWD=", directory, NULL), NULL};
  return g_memdup2((const void *)variables, sizeof variables);
}

LtsStage *lts_stage_new(const LtsRecipe *recipe, GPtrArray *inputs, LtsCache *cache,
                        GError **error) {
  g_autoptr(GArray) arguments = lts_arguments_split((const char *const *)recipe->arguments, error);
  if (!arguments)
    return NULL;
  /* Only in this form does the directory have as many steps in the mirror as it shows. */
  g_autofree char *directory = g_canonicalize_filename(recipe->directory, "/");
  g_autoptr(GPtrArray) outputs = list_outputs(arguments);
  g_autoptr(LtsMirror) mirror = lts_mirror_new(directory, inputs, outputs, cache, error);
  if (!mirror || !add_private_files(mirror, error))
    return NULL;
  const char *output = lts_arguments_get_output(arguments);
  if (lts_stage_is_system_path(output) || g_str_equal(output, "-"))
    output = LTS_STAGE_PRIVATE "/output";
  LtsStage *stage = g_new(LtsStage, 1);
  *stage = (LtsStage){.output_name = g_strdup(output),
                      .output = lts_mirror_dup_place(mirror, output),
                      .variables = dup_variables(directory)};
  stage->mirror = g_steal_pointer(&mirror);
  return stage;
}

void lts_stage_free(LtsStage *stage) {
  lts_mirror_free(stage->mirror);
  g_free(stage->output_name);
  g_free(stage->output);
  g_strfreev(stage->variables);
  g_free(stage);
}

static GStrv dup_environment(const LtsStage *stage, LtsStageView view) {
  GStrv environment = g_environ_unsetenv(g_get_environ(), "LLD_REPRODUCE");
  for (GStrv variable = stage->variables; *variable; variable++) {
    g_auto(GStrv) halves = g_strsplit(*variable, "=", 2);
    environment = g_environ_setenv(environment, halves[0], halves[1], TRUE);
  }
  return view == LTS_STAGE_LIVE ? g_environ_setenv(environment, LTS_STAGE_LIVE_VARIABLE, "1", TRUE)
                                : g_environ_unsetenv(environment, LTS_STAGE_LIVE_VARIABLE);
}

LtsProcess *lts_stage_start_lld(const LtsStage *stage, const LtsConsent *consent, LtsStageView view,
                                const char *const *words, const char *const *extra,
                                GError **error) {
  if (!lts_consent_require(consent, error))
    return NULL;
  g_autofree char *lld = lts_paths_dup_llvm_tool("ld.lld");
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add_many(builder, lld, "@" LTS_STAGE_GUARD, NULL);
  g_strv_builder_addv(builder, (const char **)words);
  g_strv_builder_add_many(builder, "-o", stage->output_name, NULL);
  g_strv_builder_addv(builder, (const char **)extra);
  g_autofree char *folder =
      g_strconcat(LTS_STAGE_OUTSIDE, lts_scratch_get_path(stage->mirror->scratch), NULL);
  g_auto(GStrv) command = lts_response_file_shorten(g_strv_builder_end(builder), folder, error);
  g_auto(GStrv) environment = dup_environment(stage, view);
  LtsProcessSpec spec = {.argv = (const char *const *)command,
                         .directory = stage->mirror->directory,
                         .environment = (const char *const *)environment,
                         .channel = TRUE};
  return command ? lts_process_start(&spec, error) : NULL;
}

GPtrArray *lts_stage_list_files(const LtsStage *stage, LtsFileUse use, GError **error) {
  g_autofree char *journal = lts_mirror_dup_place(stage->mirror, LTS_STAGE_JOURNAL);
  g_autofree char *text = NULL;
  gsize size;
  if (!g_file_get_contents(journal, &text, &size, error))
    return NULL;
  g_auto(GStrv) entries = lts_words_unpack(text, size);
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  for (GStrv entry = entries; *entry; entry++)
    if (**entry == (char)use && !g_str_has_prefix(*entry + 1, LTS_STAGE_PRIVATE "/"))
      g_ptr_array_add(paths, g_strdup(*entry + 1));
  return paths;
}
