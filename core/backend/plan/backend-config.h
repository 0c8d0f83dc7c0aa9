/* A backend configuration: all that decides a backend's code, besides its plan, its bitcode and the
 * files that it opens. */
#pragma once

#include "core/backend/workers/llvm-config.h"
#include "core/backend/workers/thresholds.h"
#include "core/base/hash.h"
#include "core/capture/command/link-line.h"

typedef struct {
  LtsLlvmConfig llvm;
  const LtsLinkLine *line; /* Borrowed, as are the texts of `llvm`. */
  /* No plugin, sample profile or unknown option, so only the advisor reads the inliner's knobs. */
  gboolean is_usual;
  /* Covers `llvm` and the toolchain. In a usual one it leaves out the inliner's knobs, since a
   * product says which thresholds it stands under. */
  LtsHash key;
  /* The same, always without those knobs. Zero if a pass may read or do what we do not know of. */
  LtsHash function_key;
  LtsSettings knobs; /* Only which knobs are set, and their values. */
  LtsThresholds thresholds;
} LtsConfig;

LtsConfig *lts_config_new(const LtsLinkLine *line, const LtsSettings *settings);
void lts_config_free(LtsConfig *config);

/* Changes whenever LLVM, lld or the worker's way of using them does. */
LtsHash lts_toolchain_get_key(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsConfig, lts_config_free)
