/* A backend configuration: all that decides a backend's code, besides its plan and its bitcode. */
#pragma once

#include "core/cache/cache.h"
#include "core/capture/command/link-line.h"

/* The fields of LtsLlvmConfig that a link sets, and before them LLVM's options: (options, level,
 * codegen level, LtsOutputKind, passes, alias analyses, sample profile, CS profile, generate it,
 * warn of mismatches, block sections, block address map, unique block names, plugins). */
#define LTS_CONFIG_TYPE "(aayuuuayayayaybbaybbaay)"
#define LTS_CONFIG_FORMAT "(^aayuuu^ay^ay^ay^aybb^aybb^aay)"

typedef struct {
  GVariant *value;           /* LTS_CONFIG_TYPE. The files that it names are snapshots. */
  const char *dwo_directory; /* Borrowed from the link line. */
  LtsHash key;               /* Covers all of it, those files and the toolchain. */
  LtsHash codegen_key;       /* The same without the inliner's knobs. */
} LtsConfig;

/* `inputs` is the link's LtsInput array. `more_options` is for LLVM, and optional. */
LtsConfig *lts_config_new(const LtsLinkLine *line, const LtsSettings *settings, GPtrArray *inputs,
                          const char *const *more_options, LtsCache *cache);
void lts_config_free(LtsConfig *config);

/* Changes whenever LLVM or the worker's way of using it does. */
LtsHash lts_toolchain_get_key(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsConfig, lts_config_free)
