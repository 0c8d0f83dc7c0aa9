/* Graphviz: from DOT to coordinates or a picture. The request is the DOT and an output format. */
#include "app/worker/requests.h"
#include "core/backend/workers/channel.h"
#include "core/base/i18n.h"

#include <gvc.h>

GVariant *lts_serve_layout(GVariant *request, GError **error) {
  const char *dot, *format;
  g_variant_get(request, "(^&ay&s)", &dot, &format);
  GVC_t *context = gvContext();
  Agraph_t *graph = agmemread(dot);
  char *output = NULL;
  unsigned int size = 0;
  if (!graph || gvLayout(context, graph, "dot") != 0 ||
      gvRenderData(context, graph, format, &output, &size) != 0) {
    lts_fail(error, LTS_ERROR_TOOL, _("the graph could not be laid out"));
    return NULL;
  }
  return lts_variant_new_data(output, size);
}
