/* The window's views, in the order of its switcher. Each has a name, a title and a key to go with
 * Alt. The view NAME is `lts_NAME_view` in ui/views/, and its icon is lts-NAME-symbolic. */
#pragma once

#include "core/base/i18n.h"

#define LTS_FOR_EACH_VIEW(X)         \
  X(overview, N_("Overview"), '1')   \
  X(functions, N_("Functions"), 'f') \
  X(graph, N_("Graph"), '2')         \
  X(decisions, N_("Decisions"), '3') \
  X(code, N_("Code"), '4')           \
  X(timeline, N_("Timeline"), '5')   \
  X(size, N_("Size"), '6')           \
  X(compare, N_("Compare"), '7')     \
  X(tune, N_("Tune"), '8')           \
  X(modes, N_("Modes"), '9')         \
  X(steps, N_("Steps"), '0')
