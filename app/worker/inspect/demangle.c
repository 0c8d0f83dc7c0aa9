#include "app/worker/llvm.h"
#include "app/worker/requests.h"

GVariant *lts_serve_demangle(GVariant *names, GError **error) {
  g_autofree const char **mangled = g_variant_get_bytestring_array(names, NULL);
  GVariantBuilder texts = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_BYTESTRING_ARRAY);
  g_autoptr(GString) text = g_string_new(NULL);
  for (const char **name = mangled; *name; name++) {
    lts_llvm_demangle(*name, lts_llvm_append, g_string_truncate(text, 0));
    g_variant_builder_add(&texts, "^ay", text->str);
  }
  return g_variant_builder_end(&texts);
}
