
#include "core/backend/workers/workers.h"
#include "core/base/i18n.h"
#include "core/formats/name-forms.h"

gboolean lts_name_is_mangled(const char *name) {
  return name[0] == '_' && (name[1] == 'Z' || name[1] == 'R');
}

GStrv lts_demangle_all(const char *const *names, GCancellable *cancellable, GError **error) {
  const char *const *mangled = names;
  while (*mangled && !lts_name_is_mangled(*mangled))
    mangled++;
  if (!*mangled)
    return g_strdupv((GStrv)names);
  LtsWorkerCall call = {&lts_request_demangle, &(LtsNameList){names}, _("Demangling")};
  g_autoptr(LtsReply) reply = lts_worker_call(&call, cancellable, error);
  if (!reply)
    return NULL;
  g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
  for (const char *const *name = ((LtsNameList *)reply->answer)->names; *name; name++) {
    g_autofree char *tidy = lts_name_tidy(*name);
    g_strv_builder_add(texts, tidy);
  }
  return g_strv_builder_end(texts);
}
