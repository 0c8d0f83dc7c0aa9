#include "app/worker/llvm/helpers.h"
#include "app/worker/requests.h"
#include "core/formats/name-forms.h"

#include <string.h>

/* LLVM's parser takes stack for each level of nesting, and a level can be a single byte. */
#define MAX_MANGLED_BYTES 16384

/* A name that is too long gives up its template arguments first, so that its own name survives. */
static char *demangle_cxx(const char *name) {
  g_autoptr(GString) text = g_string_new(NULL);
  LtsLlvmDemangling whole = {LTS_MAX_DEMANGLED_BYTES, FALSE};
  LtsLlvmDemangling brief = {LTS_MAX_DEMANGLED_BYTES, TRUE};
  if (g_str_has_prefix(name, "_Z") && strlen(name) <= MAX_MANGLED_BYTES &&
      !lts_llvm_demangle(name, whole, lts_llvm_append, text) &&
      !lts_llvm_demangle(name, brief, lts_llvm_append, g_string_truncate(text, 0)))
    lts_demangled_bound(g_string_append(text, "…"));
  return g_strdup(text->len > 0 ? text->str : name);
}

gboolean lts_serve_demangle(gconstpointer request, gpointer answer, GError **error) {
  g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
  for (const char *const *name = ((const LtsNameList *)request)->names; *name; name++) {
    g_autofree char *rust = lts_name_demangle_rust(*name);
    g_autofree char *cxx = rust ? NULL : demangle_cxx(*name);
    g_strv_builder_add(texts, rust ? rust : cxx);
  }
  ((LtsNameList *)answer)->names = (const char *const *)g_strv_builder_end(texts);
  return TRUE;
}
