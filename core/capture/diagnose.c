#include "core/capture/diagnose.h"

#include "core/base/elf.h"
#include "core/base/i18n.h"
#include "core/base/paths.h"
#include "core/capture/archive.h"

#include <string.h>

gboolean lts_diagnose_paths(const LtsRecipe *recipe, GArray *arguments, const LtsLedger *ledger,
                            GError **error) {
  for (guint i = 0; i < arguments->len; i++) {
    const LtsArgument *argument = &g_array_index(arguments, LtsArgument, i);
    if (argument->role != LTS_ARGUMENT_INPUT && argument->role != LTS_ARGUMENT_BLOB &&
        argument->role != LTS_ARGUMENT_FILE)
      continue;
    if (strchr(argument->value, '\n'))
      return lts_fail(error, LTS_ERROR_UNSUPPORTED,
                      _("%s: lld cannot report on a file with a line break in its name; rename it"),
                      argument->value);
    if (!lts_ledger_has_file(ledger, argument->value))
      return lts_input_fail_missing(recipe->directory, argument->value, error);
  }
  return TRUE;
}

static gboolean check_object(const char *name, const void *data, gsize size, GError **error) {
  LtsElf elf;
  Elf64_Shdr section;
  if (lts_elf_open(&elf, data, size) && lts_elf_find_section(&elf, ".gnu.lto_", &section))
    return lts_fail(error, LTS_ERROR_UNSUPPORTED,
                    _("%s was compiled by GCC with -flto, and only GCC can read that; compile it "
                      "with clang -flto=thin"),
                    name);
  return TRUE;
}

static gboolean check_input(const LtsInput *input, LtsCache *cache, GError **error) {
  g_autoptr(GBytes) bytes = lts_input_load(input, cache, error);
  if (!bytes)
    return FALSE;
  const char *data = g_bytes_get_data(bytes, NULL);
  if (input->kind != LTS_INPUT_ARCHIVE)
    return check_object(input->path, data, input->size, error);
  g_autoptr(GArray) members = lts_archive_read_members(bytes, input->path, error);
  for (guint i = 0; members && i < members->len; i++) {
    const LtsMember *member = &g_array_index(members, LtsMember, i);
    g_autofree char *name = g_strdup_printf("%s(%s)", input->path, member->name);
    if (!check_object(name, data + member->offset, member->size, error))
      return FALSE;
  }
  return members != NULL;
}

gboolean lts_diagnose_inputs(GPtrArray *inputs, LtsCache *cache, GError **error) {
  for (guint i = 0; i < inputs->len; i++)
    if (!check_input(inputs->pdata[i], cache, error))
      return FALSE;
  return TRUE;
}

gboolean lts_diagnose_no_bitcode(const LtsRecipe *recipe, GPtrArray *inputs, LtsCache *cache,
                                 GError **error) {
  return lts_diagnose_inputs(inputs, cache, error) &&
         lts_fail(error, LTS_ERROR_INPUT,
                  _("the link has no LLVM bitcode; compile with clang -flto=thin"));
}
