#include "app/worker/backend/recorder.h"

#include <string.h>

GString *lts_listing_from_module(LLVMModuleRef module, const char *name, LtsRecorder *recorder) {
  GString *listing = g_string_new(NULL);
  g_autoptr(GPtrArray) globals = lts_llvm_list_globals(module);
  for (guint i = 0; i < globals->len; i++) {
    LLVMValueRef global = globals->pdata[i];
    if (!LLVMIsDeclaration(global) &&
        g_str_equal(lts_recorder_identify(recorder, lts_llvm_get_name(global))->name, name))
      g_string_append(listing, LLVMPrintValueToString(global));
  }
  return listing;
}

/* The symbol that a line such as `main:` or `"a b":  # comment` defines, or NULL. */
static char *dup_label(const char *line) {
  if (line[0] == '"') {
    const char *end = strstr(line + 1, "\":");
    g_autofree char *escaped = end ? g_strndup(line + 1, (gsize)(end - line - 1)) : NULL;
    return escaped ? g_strcompress(escaped) : NULL;
  }
  gsize length = strcspn(line, ": \t#");
  return length > 0 && line[length] == ':' ? g_strndup(line, length) : NULL;
}

/* Unwind and line tables, and the labels that only they use, would bury the instructions. */
static gboolean is_noise(const char *line) {
  static const char *const prefixes[] = {"\t.cfi_", "\t.loc",   "\t.file",     ".Ltmp",
                                         ".Lfunc_", "\t#DEBUG", "\t.prologue", "\t.size"};
  for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++)
    if (g_str_has_prefix(line, prefixes[i]))
      return TRUE;
  return FALSE;
}

GString *lts_listing_from_assembly(const char *assembly, const char *name, LtsRecorder *recorder) {
  GString *listing = g_string_new(NULL);
  g_auto(GStrv) lines = g_strsplit(assembly, "\n", -1);
  gboolean inside = FALSE;
  for (GStrv line = lines; *line; line++) {
    g_autofree char *label = inside ? NULL : dup_label(*line);
    inside |= label && g_str_equal(lts_recorder_identify(recorder, label)->name, name);
    if (inside && !is_noise(*line))
      g_string_append_printf(listing, "%s\n", *line);
    inside &= !g_str_has_prefix(*line, "\t.size");
  }
  return listing;
}
