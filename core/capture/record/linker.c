#include "core/capture/record/linker.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/base/process.h"
#include "core/capture/command/arguments.h"

#include <string.h>

#define PATIENCE_SECONDS 10

LtsLinkerKind lts_linker_get_kind(const LtsRecipe *recipe) {
  const char *version = recipe->linker_version;
  const char *ours = strstr(version, "LLD " LTS_LLVM_VERSION);
  if (ours && !g_ascii_isdigit(ours[strlen("LLD " LTS_LLVM_VERSION)]))
    return LTS_LINKER_OURS;
  if (strstr(version, "LLD "))
    return LTS_LINKER_OTHER_LLD;
  gboolean has_plugin = FALSE;
  for (GStrv word = recipe->arguments; *word; word++)
    has_plugin |= strstr(*word, "LLVMgold") != NULL;
  if (!has_plugin || !*version)
    return LTS_LINKER_UNKNOWN;
  return g_str_has_prefix(version, "GNU ld") ? LTS_LINKER_GNU : LTS_LINKER_GOLD;
}

gboolean lts_linker_is_generic(const char *linker) {
  return g_str_has_suffix(linker, "/lld") || g_str_has_suffix(linker, "/rust-lld");
}

char *lts_linker_dup_version(const char *linker) {
  const char *generic[] = {linker, "-flavor", "gnu", "--version", NULL};
  const char *plain[] = {linker, "--version", NULL};
  LtsProcessSpec spec = {.argv = lts_linker_is_generic(linker) ? generic : plain,
                         .deadline_seconds = PATIENCE_SECONDS};
  g_auto(LtsProcessResult) result = {0};
  if (!lts_process_run(&spec, &result, NULL, NULL))
    return g_strdup("");
  return g_strndup(result.output->str, strcspn(result.output->str, "\n"));
}

static void add_folders_of_gnu_ld(GStrv *arguments) {
  if (!*arguments || g_strv_contains((const char *const *)*arguments, "-nostdlib"))
    return;
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_addv(words, (const char **)*arguments);
  g_strv_builder_add_many(words, "-L=/usr/local/lib/x86_64-linux-gnu", "-L=/lib/x86_64-linux-gnu",
                          "-L=/usr/lib/x86_64-linux-gnu", "-L=/usr/local/lib64",
                          "-L=/usr/local/lib", "-L=/lib", "-L=/usr/lib", NULL);
  g_strfreev(*arguments);
  *arguments = g_strv_builder_end(words);
}

void lts_linker_identify(LtsRecipe *recipe, const LtsRecipe *earlier) {
  if (recipe->linker_version)
    return;
  recipe->linker_version = earlier && g_str_equal(earlier->linker, recipe->linker)
                               ? g_strdup(earlier->linker_version)
                               : lts_linker_dup_version(recipe->linker);
  if (g_str_has_prefix(recipe->linker_version, "GNU ld")) {
    add_folders_of_gnu_ld(&recipe->arguments);
    add_folders_of_gnu_ld(&recipe->written);
  }
}

/* Asks the loader, as ldd does, which runs none of the library's code. NULL if it finds none. */
static char *dup_library_path(const char *name, const char *directory, GStrv own) {
  g_autofree char *lld = lts_paths_dup_llvm_tool("ld.lld");
  g_auto(GStrv) environment = g_environ_setenv(g_strdupv(own), "LD_PRELOAD", name, TRUE);
  environment = g_environ_setenv(environment, "LD_TRACE_LOADED_OBJECTS", "1", TRUE);
  LtsProcessSpec spec = {(const char *[]){lld, NULL}, directory, (const char *const *)environment,
                         .deadline_seconds = PATIENCE_SECONDS};
  g_auto(LtsProcessResult) result = {0};
  g_autofree char *opening = g_strconcat("\t", name, " ", NULL);
  const char *line =
      lts_process_run(&spec, &result, NULL, NULL) ? strstr(result.output->str, opening) : NULL;
  if (!line)
    return NULL;
  line += strlen(opening);
  const char *end = strstr(line, " (0x");
  /* It shows no path for a library in the current directory. */
  return g_str_has_prefix(line, "=> ") && end ? g_strndup(line + 3, (gsize)(end - line - 3))
                                              : g_strconcat("./", name, NULL);
}

void lts_linker_locate_plugins(GStrv words, const char *directory, GStrv environment) {
  g_autoptr(GArray) arguments = lts_arguments_split((const char *const *)words, NULL);
  for (guint i = 0; arguments && i < arguments->len; i++) {
    const LtsArgument *plugin = &g_array_index(arguments, LtsArgument, i);
    g_autofree char *path = g_str_equal(plugin->name, "pass-plugin") && !strchr(plugin->value, '/')
                                ? dup_library_path(plugin->value, directory, environment)
                                : NULL;
    if (!path)
      continue;
    while (*words != (plugin->next_word ? plugin->next_word : plugin->word))
      words++;
    g_autofree char *old = *words;
    *words = g_strdup_printf("%.*s%s", (int)(plugin->value - old), old, path);
  }
}

char *lts_linker_dup_caveat(const LtsRecipe *recipe) {
  const char *version = *recipe->linker_version ? recipe->linker_version : recipe->linker;
  if (lts_linker_get_kind(recipe) == LTS_LINKER_OURS)
    return NULL;
  return g_strdup_printf(
      strstr(version, "LLD ")
          ? _("The build links with “%s”, and ltoscope with lld %s. Runs show what this version "
              "makes "
              "of the same bitcode: your own program’s decisions, sizes and best settings can "
              "differ.")
          : _("The build links with “%s”, and ltoscope with lld %s. Layout, sizes and some "
              "decisions can "
              "differ from your own program’s until you link with -fuse-ld=lld."),
      version, LTS_LLVM_VERSION);
}

gboolean lts_linker_check_bitcode(const LtsRecipe *recipe, const LtsSurvey *survey,
                                  GError **error) {
  g_autofree char *version = lts_linker_dup_version(recipe->linker);
  const char *lld = strstr(version, "LLD ");
  if (lld && g_ascii_strtoull(lld + strlen("LLD "), NULL, 10) < survey->newest_llvm)
    return lts_fail(error, LTS_ERROR_INPUT,
                    _("The linker, “%s”, is older than the LLVM %u that compiled %s, and cannot be "
                      "relied on to read its bitcode. Link with -fuse-ld=lld-22."),
                    version, survey->newest_llvm, survey->newest_object);
  if (lld || !*version || !survey->has_bitcode ||
      g_strv_contains((const char *const *)recipe->arguments, "-plugin"))
    return TRUE;
  return lts_fail(error, LTS_ERROR_INPUT,
                  _("The linker, “%s”, was given no plugin with which to read LLVM bitcode. Link "
                    "with clang-22 -flto=thin -fuse-ld=lld."),
                  version);
}
