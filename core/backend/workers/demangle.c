#include "core/backend/workers/demangle.h"

#include "core/backend/workers/workers.h"
#include "core/base/i18n.h"

gboolean lts_name_is_mangled(const char *name) {
  return name[0] == '_' && (name[1] == 'Z' || name[1] == 'R');
}

char *lts_name_tidy(const char *name) {
  static const char *const changes[][2] = {
      {"> >", ">>"},
      {"> >", ">>"}, /* The first round leaves every other space of a row. */
      {"std::__cxx11::", "std::"},
      {"std::__1::", "std::"},
      {"std::basic_string<char, std::char_traits<char>, std::allocator<char>>", "std::string"},
  };
  GString *text = g_string_new(name);
  for (gsize i = 0; i < G_N_ELEMENTS(changes); i++)
    g_string_replace(text, changes[i][0], changes[i][1], 0);
  return g_string_free(text, FALSE);
}

GStrv lts_demangle_all(const char *const *names, GCancellable *cancellable, GError **error) {
  const char *const *mangled = names;
  while (*mangled && !lts_name_is_mangled(*mangled))
    mangled++;
  if (!*mangled)
    return g_strdupv((GStrv)names);
  LtsWorkerCall call = {&lts_request_demangle, &(LtsNameList){names}, _("Demangling")};
  g_autoptr(LtsReply) reply = lts_worker_call(&call, cancellable, error);
  return reply ? g_strdupv((GStrv)((LtsNameList *)reply->answer)->names) : NULL;
}
