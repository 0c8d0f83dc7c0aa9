#include "core/playground/commands.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/base/shell.h"

#define USUAL_COMPILE_FLAGS "-O2 -g -flto=thin -c"

static const char *const usual_link_flags[] = {"-O2", "-flto=thin", "-fuse-ld=lld", NULL};

const char *lts_playground_find(const LtsRecipe *recipe) {
  g_autofree char *path = g_build_filename(recipe->directory, LTS_PLAYGROUND_FILE, NULL);
  GStrv command = recipe->command;
  if (!command || !*command || !g_path_is_absolute(*command))
    return NULL;
  for (guint i = 0; usual_link_flags[i]; i++)
    if (g_strcmp0(command[i + 1], usual_link_flags[i]) != 0)
      return NULL;
  return g_file_test(path, G_FILE_TEST_EXISTS) ? recipe->directory : NULL;
}

static gboolean add_flags(GStrvBuilder *command, const char *flags, GError **error) {
  g_auto(GStrv) words = NULL;
  g_autoptr(GError) mistake = NULL;
  if (g_shell_parse_argv(flags, NULL, &words, &mistake))
    g_strv_builder_addv(command, (const char **)words);
  return !mistake || g_error_matches(mistake, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING) ||
         lts_fail(error, LTS_ERROR_INPUT, _("the flags “%s” have a quote that is not closed"),
                  flags);
}

GStrv lts_playground_dup_compile_command(const LtsPlayground *playground, const char *source,
                                         GError **error) {
  g_autofree char *clang = lts_paths_dup_llvm_tool("clang");
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  g_strv_builder_add(command, clang);
  if (!add_flags(command, USUAL_COMPILE_FLAGS, error) ||
      !add_flags(command, playground->fixed_flags, error) ||
      !add_flags(command, playground->sources->compile_flags, error))
    return NULL;
  g_strv_builder_add(command, source);
  return g_strv_builder_end(command);
}

GStrv lts_playground_list_sources(const LtsPlayground *playground, GError **error) {
  g_auto(GStrv) names = lts_source_set_list(playground->sources);
  g_autoptr(LtsSourceSet) seen = lts_source_set_new();
  for (GStrv name = names; *name; name++) {
    if (lts_file_kind_of(*name) < LTS_FILE_C)
      continue;
    if (!lts_source_set_check_name(seen, *name, error)) {
      g_prefix_error(error, "%s: ", playground->folder);
      return NULL;
    }
    lts_source_set_put(seen, *name, g_hash_table_lookup(playground->sources->files, *name));
  }
  if (g_hash_table_size(seen->files) > 0)
    return lts_source_set_list(seen);
  lts_fail(error, LTS_ERROR_INPUT, _("%s has no .c or .cpp file"), playground->folder);
  return NULL;
}

GStrv lts_playground_dup_link_command(const LtsPlayground *playground, GError **error) {
  g_auto(GStrv) sources = lts_playground_list_sources(playground, error);
  if (!sources)
    return NULL;
  gboolean is_cxx = FALSE;
  for (GStrv source = sources; *source; source++)
    is_cxx |= lts_file_kind_of(*source) == LTS_FILE_CXX;
  g_autofree char *driver = lts_paths_dup_llvm_tool(is_cxx ? "clang++" : "clang");
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  g_strv_builder_add(command, driver);
  g_strv_builder_addv(command, (const char **)usual_link_flags);
  for (GStrv source = sources; *source; source++) {
    g_autofree char *object = lts_source_dup_object(*source);
    g_strv_builder_add(command, object);
  }
  if (!add_flags(command, playground->sources->link_flags, error))
    return NULL;
  g_strv_builder_add_many(command, "-o", *playground->output ? playground->output : "program",
                          NULL);
  return g_strv_builder_end(command);
}

static void outline(GString *text, const LtsPlayground *playground, const LtsSourceSet *sources) {
  g_autofree char *usual = lts_shell_join(usual_link_flags);
  g_string_append_printf(text, "clang " USUAL_COMPILE_FLAGS " %s %s FILE\n",
                         playground->fixed_flags, sources->compile_flags);
  g_string_append_printf(text, "clang %s OBJECTS %s -o %s", usual, sources->link_flags,
                         playground->output);
}

char *lts_playground_dup_commands(const LtsRecipe *recipe) {
  const char *folder = lts_playground_find(recipe);
  g_autoptr(LtsPlayground) playground = folder ? lts_playground_load(folder, NULL) : NULL;
  if (!playground)
    return NULL;
  GString *text = g_string_new(NULL);
  const LtsSourceSet *sources = playground->sources;
  outline(text, playground, sources);
  g_autoptr(LtsSourceSet) original = lts_playground_load_original(folder, NULL);
  if (original && (!g_str_equal(original->compile_flags, sources->compile_flags) ||
                   !g_str_equal(original->link_flags, sources->link_flags))) {
    g_string_append_printf(text, "\n# %s\n", _("After Reset:"));
    outline(text, playground, original);
  }
  return g_string_free(text, FALSE);
}
