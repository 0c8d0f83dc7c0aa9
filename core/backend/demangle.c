#include "core/backend/demangle.h"

#include "core/backend/workers.h"
#include "core/base/i18n.h"

gboolean lts_name_is_mangled(const char *name) {
  return name[0] == '_' && (name[1] == 'Z' || name[1] == 'R');
}

GStrv lts_demangle_all(const char *const *names, GCancellable *cancellable, GError **error) {
  const char *const *mangled = names;
  while (*mangled && !lts_name_is_mangled(*mangled))
    mangled++;
  if (!*mangled)
    return g_strdupv((GStrv)names);
  LtsWorkerCall call = {"demangle", g_variant_new_bytestring_array(names, -1), _("Demangling")};
  g_autoptr(GVariant) result = lts_worker_call(&call, cancellable, error);
  return result ? g_variant_dup_bytestring_array(result, NULL) : NULL;
}
