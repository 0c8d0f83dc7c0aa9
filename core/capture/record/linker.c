#include "core/capture/record/linker.h"

#include "core/base/i18n.h"
#include "core/base/process.h"

#include <string.h>

enum {
  PATIENCE_SECONDS = 10
};

static char *ask_version(const char *linker) {
  /* Under these names lld has to be told which linker to be. */
  gboolean is_generic = g_str_has_suffix(linker, "/lld") || g_str_has_suffix(linker, "/rust-lld");
  const char *generic[] = {linker, "-flavor", "gnu", "--version", NULL};
  const char *plain[] = {linker, "--version", NULL};
  LtsProcessSpec spec = {.argv = is_generic ? generic : plain,
                         .deadline_seconds = PATIENCE_SECONDS};
  g_auto(LtsProcessResult) result = {0};
  if (!lts_process_run(&spec, &result, NULL, NULL))
    return g_strdup("");
  return g_strndup(result.output->str, strcspn(result.output->str, "\n"));
}

static void add_folders_of_gnu_ld(LtsRecipe *recipe) {
  if (g_strv_contains((const char *const *)recipe->arguments, "-nostdlib"))
    return;
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_addv(words, (const char **)recipe->arguments);
  g_strv_builder_add_many(words, "-L=/usr/local/lib/x86_64-linux-gnu", "-L=/lib/x86_64-linux-gnu",
                          "-L=/usr/lib/x86_64-linux-gnu", "-L=/usr/local/lib64",
                          "-L=/usr/local/lib", "-L=/lib", "-L=/usr/lib", NULL);
  g_strfreev(recipe->arguments);
  recipe->arguments = g_strv_builder_end(words);
}

void lts_linker_identify(LtsRecipe *recipe, const LtsRecipe *earlier) {
  if (recipe->linker_version)
    return;
  recipe->linker_version = earlier && g_str_equal(earlier->linker, recipe->linker)
                               ? g_strdup(earlier->linker_version)
                               : ask_version(recipe->linker);
  if (g_str_has_prefix(recipe->linker_version, "GNU ld"))
    add_folders_of_gnu_ld(recipe);
}

char *lts_linker_dup_caveat(const LtsRecipe *recipe) {
  const char *version = *recipe->linker_version ? recipe->linker_version : recipe->linker;
  const char *ours = strstr(version, "LLD " LTS_LLVM_VERSION);
  if (ours && !g_ascii_isdigit(ours[strlen("LLD " LTS_LLVM_VERSION)]))
    return NULL;
  if (strstr(version, "LLD "))
    return g_strdup_printf(
        _("The build links with “%s”, and ltoscope with lld %s. Runs show what this version makes "
          "of the same bitcode: your own program’s decisions, sizes and best settings can differ."),
        version, LTS_LLVM_VERSION);
  return g_strdup_printf(
      _("The build links with “%s”, and ltoscope with lld %s. Layout, sizes and some decisions can "
        "differ from your own program’s until you link with -fuse-ld=lld."),
      version, LTS_LLVM_VERSION);
}
