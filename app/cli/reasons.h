/* The list of modules that are rebuilt, with why, as `plan` and `build` print it. */
#pragma once

#include "core/base/json.h"

/* `names` has each module's name, and `reasons` why it is rebuilt, or NULL. */
void lts_reasons_print(const GPtrArray *names, const GPtrArray *reasons, gboolean all);
/* Adds the member "rebuilt". */
void lts_reasons_add_json(JsonBuilder *json, const GPtrArray *names, const GPtrArray *reasons);

#define LTS_ALL_REASONS_OPTION(flag) \
  {"all", 'a', 0, G_OPTION_ARG_NONE, flag, N_("List every module that is rebuilt"), NULL}
