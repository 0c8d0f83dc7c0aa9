/* What a linker's arguments mean for LTO. */
#pragma once

#include "core/capture/command/arguments.h"
#include "core/settings/settings.h"

typedef enum {
  LTS_OUTPUT_EXECUTABLE, /* -no-pie or -static: static relocation. */
  LTS_OUTPUT_PIE,
  LTS_OUTPUT_SHARED,
  LTS_OUTPUT_RELOCATABLE,
} LtsOutputKind;

/* lld's options, other than knobs, that reach the backends. Unset text is NULL. Paths are as
 * written, and each is one of the snapshot's inputs (`dwo_directory` aside). */
typedef struct {
  GStrv llvm_options;      /* From -mllvm and -plugin-opt=-..., with -mcpu=, in lld's order. */
  int codegen_level;       /* --lto-CGO, or -1. */
  guint n_full_partitions; /* --lto-partitions. lld numbers the thin backends after them. */
  char *passes;
  char *alias_analyses;
  char *sample_profile;
  char *cs_profile;
  gboolean cs_profile_generate;
  gboolean pgo_warn_mismatch;
  char *dwo_directory;
  char *block_sections; /* "all", "none" or a path. */
  gboolean block_address_map;
  gboolean unique_block_section_names;
  GStrv pass_plugins;
  gboolean whole_program_visibility;
} LtsBackendOptions;

typedef enum {
  LTS_WARNINGS_SHOWN,
  LTS_WARNINGS_FATAL,
  LTS_WARNINGS_HIDDEN,
} LtsWarningPolicy;

typedef struct {
  char *output;
  LtsOutputKind output_kind;
  LtsSettings *settings; /* The knobs that the link line sets. */
  LtsBackendOptions backend;
  LtsWarningPolicy warnings;
  gboolean has_reports; /* It asks for side outputs, such as a map. */
  GStringChunk *texts;  /* Owns the backend's single texts. */
} LtsLinkLine;

/* Refuses, by name, an option that changes the code and that ltoscope does not honour. */
LtsLinkLine *lts_link_line_parse(const char *const *words, GError **error);
void lts_link_line_free(LtsLinkLine *line);

/* Whether the argument sets a knob, and to what. */
gboolean lts_link_line_find_knob(const LtsArgument *argument, LtsKnob *knob, const char **value);

typedef enum {
  LTS_KEEP_ESSENTIALS, /* What decides the program. */
  LTS_KEEP_REPORTS,    /* Side outputs too. */
  LTS_KEEP_ALL,        /* Caches, job counts and the like too. */
} LtsKeep;

/* The words of a link that parses, under other `settings`, or under its own if that is NULL. Only a
 * knob whose value differs is spelled anew: for the rest, lld reads what the user wrote. */
GStrv lts_link_line_rewrite(const char *const *words, const LtsSettings *settings, LtsKeep keep);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsLinkLine, lts_link_line_free)
