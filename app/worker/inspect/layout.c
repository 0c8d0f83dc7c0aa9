/* Graphviz: from DOT to coordinates or a picture. */
#include "app/worker/requests.h"
#include "core/base/error.h"
#include "core/base/i18n.h"

#include <gvc.h>

gboolean lts_serve_layout(gconstpointer data, gpointer answer, GError **error) {
  const LtsLayoutRequest *request = data;
  GVC_t *context = gvContext();
  Agraph_t *graph = agmemread(request->dot);
  char *output = NULL;
  unsigned int size = 0;
  if (!graph || gvLayout(context, graph, "dot") != 0 ||
      gvRenderData(context, graph, request->format, &output, &size) != 0)
    return lts_fail(error, LTS_ERROR_TOOL, _("the graph could not be laid out"));
  ((LtsBlob *)answer)->bytes = g_bytes_new_static(output, size);
  return TRUE;
}
