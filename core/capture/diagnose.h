/* What is wrong with a link's inputs, in plainer words than lld has for it. Each function returns
 * FALSE with an error that names the file, the cause and the remedy, if it finds one. */
#pragma once

#include "core/capture/arguments.h"
#include "core/capture/ledger.h"

/* Inputs that are missing, or whose names lld cannot report. */
gboolean lts_diagnose_paths(const LtsRecipe *recipe, GArray *arguments, const LtsLedger *ledger,
                            GError **error);

/* Inputs that lld cannot use. For when a link has failed. */
gboolean lts_diagnose_inputs(GPtrArray *inputs, LtsCache *cache, GError **error);

/* Why a link has no bitcode, and which flags give it some. Always fails. */
gboolean lts_diagnose_no_bitcode(const LtsRecipe *recipe, GPtrArray *inputs, LtsCache *cache,
                                 GError **error);
