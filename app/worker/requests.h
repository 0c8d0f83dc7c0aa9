/* The kinds of work that the worker does. core/backend/workers/requests.h has their structs.
 *
 * Each runs in a fork of its own, which ends right after, so none of them frees LLVM's objects or
 * its answer. The answer comes filled with zeros.
 */
#pragma once

#include "core/backend/workers/requests.h"
#include "core/base/error.h"
#include "core/base/i18n.h"

typedef gboolean LtsServeFunc(gconstpointer request, gpointer answer, GError **error);

LtsServeFunc lts_serve_classes, lts_serve_compile, lts_serve_costs, lts_serve_demangle,
    lts_serve_facts, lts_serve_fingerprint, lts_serve_interface, lts_serve_layout, lts_serve_list,
    lts_serve_remarks;
