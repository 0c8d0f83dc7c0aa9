/* The kinds of work that the worker does. Each runs in a fork of its own, which ends right after,
 * so none of them frees LLVM's objects. Each returns its result floating, or sets `error`. */
#pragma once

#include "core/base/error.h"

GVariant *lts_serve_compile(GVariant *job, GError **error);
GVariant *lts_serve_costs(GVariant *request, GError **error);
GVariant *lts_serve_demangle(GVariant *names, GError **error);
GVariant *lts_serve_facts(GVariant *bitcode, GError **error);
GVariant *lts_serve_fingerprint(GVariant *request, GError **error);
GVariant *lts_serve_profile_marks(GVariant *request, GError **error);
GVariant *lts_serve_layout(GVariant *request, GError **error);
GVariant *lts_serve_locate(GVariant *request, GError **error);
