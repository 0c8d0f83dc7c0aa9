/* What a link sets of LLVM's lto::Config. The worker's C++ reads it too, so it needs no GLib. */
#pragma once

#include <stdbool.h>

typedef enum {
  LTS_RELOCATION_OF_MODULE,
  LTS_RELOCATION_STATIC,
  LTS_RELOCATION_PIC,
} LtsRelocation;

/* What is not set is NULL. Paths are as the link has them. */
typedef struct {
  const char *const *options; /* LLVM's own, which are process-wide. */
  unsigned level;
  unsigned codegen_level;
  LtsRelocation relocation;
  const char *passes;
  const char *alias_analyses;
  const char *sample_profile;
  const char *cs_profile;
  bool cs_profile_generate;
  bool pgo_warn_mismatch;
  const char *block_sections;
  bool block_address_map;
  bool unique_block_section_names;
  const char *const *pass_plugins;
} LtsLlvmConfig;
