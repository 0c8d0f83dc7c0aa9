#include "app/worker/llvm.h"
#include "app/worker/requests.h"

gboolean lts_serve_demangle(gconstpointer request, gpointer answer, GError **error) {
  g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
  g_autoptr(GString) text = g_string_new(NULL);
  for (const char *const *name = ((const LtsNameList *)request)->names; *name; name++) {
    lts_llvm_demangle(*name, lts_llvm_append, g_string_truncate(text, 0));
    g_strv_builder_add(texts, text->str);
  }
  ((LtsNameList *)answer)->names = (const char *const *)g_strv_builder_end(texts);
  return TRUE;
}
