/* A backend configuration: all that decides a backend's code, besides its plan, its bitcode and the
 * files that it opens. */
#pragma once

#include "core/backend/workers/llvm-config.h"
#include "core/base/hash.h"
#include "core/capture/command/link-line.h"

typedef struct {
  LtsLlvmConfig llvm;
  const LtsLinkLine *line; /* Borrowed, as are the texts of `llvm`. */
  LtsHash key;             /* Covers `llvm` and the toolchain. */
  LtsHash codegen_key;     /* The same without the inliner's knobs. */
} LtsConfig;

/* `more_options` is for LLVM, and optional. */
LtsConfig *lts_config_new(const LtsLinkLine *line, const LtsSettings *settings,
                          const char *const *more_options);
void lts_config_free(LtsConfig *config);

/* Changes whenever LLVM, lld or the worker's way of using them does. */
LtsHash lts_toolchain_get_key(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsConfig, lts_config_free)
