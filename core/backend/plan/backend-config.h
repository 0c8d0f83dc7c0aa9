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
  gboolean is_usual;       /* No option makes anything but the advisor read the inliner's knobs. */
  /* Covers `llvm` and the toolchain. In a usual one it leaves out the inliner's knobs, since a
   * product says which thresholds it stands under. */
  LtsHash key;
  LtsHash codegen_key; /* The same, always without the inliner's knobs. */
  LtsSettings knobs;   /* Only which knobs are set, and their values. */
  LtsThresholds thresholds;
} LtsConfig;

LtsConfig *lts_config_new(const LtsLinkLine *line, const LtsSettings *settings);
void lts_config_free(LtsConfig *config);

/* Changes whenever LLVM, lld or the worker's way of using them does. */
LtsHash lts_toolchain_get_key(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsConfig, lts_config_free)
